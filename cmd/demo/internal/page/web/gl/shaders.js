// Colours are linear until develop() tone-maps them.

const header = `#version 300 es
precision highp float;
uniform mat4 toScreen;
`;

const lighting = `
uniform vec3 eye, sun;
const vec3 sunColour = vec3(2.15, 1.8, 1.28), haze = vec3(0.6, 0.64, 0.72);

vec3 develop(vec3 c) {
  c *= 0.68;
  c = c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14);
  return pow(clamp(c, 0.0, 1.0), vec3(1.0 / 2.2));
}
`;

const surface = `${lighting}
uniform mat4 toSun;
uniform highp sampler2DShadow shadows;
out vec4 pixel;

float sunlight(vec3 at, vec3 normal) {
  float texel = 1.0 / float(textureSize(shadows, 0).x);
  vec3 s = (toSun * vec4(at + normal * texel * 110.0, 1.0)).xyz * 0.5 + 0.5;
  if (s != clamp(s, 0.0, 1.0)) return 1.0;
  float lit = 0.0;
  for (int i = 0; i < 4; i++) {
    lit += texture(shadows, s + vec3((vec2(i & 1, i >> 1) - 0.5) * texel * 1.3, -0.0004));
  }
  return lit / 4.0;
}

vec3 shade(vec3 albedo, vec3 at, vec3 normal, float lit, float open, float gloss) {
  vec3 view = normalize(eye - at);
  vec3 ambient = mix(vec3(0.36, 0.32, 0.30), vec3(0.42, 0.56, 0.80), normal.y * 0.5 + 0.5);
  ambient += vec3(0.10, 0.07, 0.04) * max(dot(normal, -sun * vec3(1, 0, 1)), 0.0);
  float direct = max(dot(normal, sun), 0.0) * lit;
  float glint = pow(max(dot(normal, normalize(view + sun)), 0.0), 44.0) * gloss;
  vec3 c = albedo * ambient * open + (albedo * mix(open, 1.0, 0.6) + glint) * sunColour * direct;
  return mix(haze, c, exp(-pow(distance(eye, at) / 190.0, 1.7)) * smoothstep(-60.0, -2.0, at.y));
}
`;

export const levelVertex = `${header}
layout(location = 0) in vec4 corner; // w is the material
layout(location = 1) in vec4 facing;
layout(location = 2) in vec4 tint;
layout(location = 3) in vec4 boxLow;
layout(location = 4) in vec4 boxHigh;
uniform mat4 place; // from a mover's frame, in which it is painted, to the world
out vec3 at, local;
flat out vec3 normal, side, albedo, low, high;
flat out int material;
void main() {
  local = corner.xyz; side = facing.xyz; at = (place * vec4(local, 1.0)).xyz; normal = mat3(place) * side;
  albedo = tint.rgb; low = boxLow.xyz; high = boxHigh.xyz;
  material = int(corner.w);
  gl_Position = toScreen * vec4(at, 1.0);
}`;

export const levelFragment = `${header}${surface}
uniform sampler2D ground; // how open each spot is to the sky, and its height
uniform vec4 groundArea;
in vec3 at, local;
flat in vec3 normal, side, albedo, low, high;
flat in int material;
const int FLOOR = 0, WALL = 1, COVER = 2, RAMP = 3, STEP = 4, TRIM = 5, TOWER = 6;

float noise(vec2 cell) { return fract(sin(dot(cell, vec2(12.9898, 78.233))) * 43758.5453); }

// 1 on the lines of a grid. They fade where they are thinner than a pixel.
float grid(vec2 p, vec2 size, float width) {
  vec2 blur = fwidth(p) + 1e-5, d = abs(fract(p / size + 0.5) - 0.5) * size;
  vec2 line = (1.0 - smoothstep(width - blur, width + blur, d)) * min(width * 2.0 / blur, 1.0);
  return max(line.x, line.y);
}

vec2 flatten(vec3 p) { return abs(side.y) > 0.5 ? p.xz : abs(side.x) > 0.5 ? p.zy : p.xy; }

void main() {
  vec2 p = flatten(local), inset = min(p - flatten(low), flatten(high) - p);
  float edge = min(inset.x, inset.y), blur = fwidth(edge) + 1e-4, glow = 0.0;
  vec3 c = albedo;
  if (material == FLOOR) {
    c *= 0.88 + 0.2 * noise(floor(p / 2.0));
    c *= (1.0 - 0.55 * grid(p, vec2(2.0), 0.018)) * (1.0 - 0.13 * grid(p, vec2(0.5), 0.007));
    c = mix(c, vec3(0.62, 0.58, 0.5), 0.8 * (1.0 - smoothstep(0.07, 0.07 + length(fwidth(p)), abs(length(p) - 10.3))));
  } else if (material == WALL) {
    c *= 0.92 + 0.14 * noise(floor(p / vec2(2.0, 1.1)));
    c *= 1.0 - 0.4 * grid(p, vec2(2.0, 1.1), 0.012);
    if (abs(normal.y) < 0.5) c *= mix(vec3(0.3, 0.33, 0.4), vec3(1.0), smoothstep(0.33, 0.34, inset.y));
  } else if (material == COVER) {
    float panel = smoothstep(0.11 - blur, 0.11 + blur, edge);
    c = mix(vec3(0.07, 0.08, 0.1), c * (1.0 - 0.4 * grid(p, vec2(0.25, 99.0), 0.016)), panel);
  } else if (material == RAMP || material == STEP) {
    c *= 1.0 - 0.35 * grid(p, material == RAMP ? vec2(0.33, 99.0) : vec2(1.0), 0.014);
    float rim = material == RAMP ? inset.y : edge;
    vec3 hazard = mix(vec3(0.03), vec3(0.75, 0.5, 0.04), smoothstep(0.2, 0.3, abs(fract((p.x + p.y) * 2.5) - 0.5)));
    if (normal.y > 0.5) c = mix(hazard, c, smoothstep(0.1 - blur, 0.1 + blur, rim));
  } else if (material == TRIM) {
    glow = 0.75;
  } else {
    vec2 cell = p / vec2(1.6, 2.4);
    c *= 1.0 - 0.5 * step(0.45, fract(cell.y)) * (0.5 + 0.5 * noise(floor(cell)));
  }
  if (material != TRIM) c *= 1.0 + 0.5 * (1.0 - smoothstep(0.015, 0.02 + blur, edge));

  vec2 beside = texture(ground, (at.xz + normal.xz * 0.2 - groundArea.xy) / groundArea.zw).rg;
  float above = at.y - beside.y * 8.0;
  float open = normal.y > 0.5 ? beside.x : above < -0.1 ? 1.0 : mix(0.55, 1.0, smoothstep(0.0, 1.1, above));
  pixel = vec4(develop(shade(c, at, normal, sunlight(at, normal), open, 0.05) + c * glow), 1.0);
}`;

// A shape is a unit capsule or box, stretched from a to b.
export const shapeVertex = `${header}
layout(location = 0) in vec4 corner; // w says which end it belongs to
layout(location = 1) in vec4 facing;
layout(location = 2) in vec4 a;      // w is half the width
layout(location = 3) in vec4 b;      // w is half the height
layout(location = 4) in vec4 up;     // w is the glow
layout(location = 5) in vec4 tint;
out vec3 at, normal;
flat out vec4 albedo;
flat out float glow;
invariant gl_Position;
void main() {
  vec3 z = normalize(b.xyz - a.xyz + vec3(0, 1e-5, 0));
  vec3 x = normalize(cross(up.xyz + vec3(1e-3, 0, 2e-3), z));
  mat3 turn = mat3(x, cross(z, x), z);
  at = mix(a.xyz, b.xyz, corner.w) + turn * (corner.xyz * vec3(a.w, b.w, a.w));
  normal = turn * facing.xyz; albedo = tint; glow = up.w;
  gl_Position = toScreen * vec4(at, 1.0);
}`;

const shapeInputs = `
in vec3 at, normal;
flat in vec4 albedo;
flat in float glow;
`;

export const shapeFragment = `${header}${surface}${shapeInputs}
uniform float lift; // towards the sun, out of one's own shadow
void main() {
  vec3 n = normalize(normal);
  float rim = pow(1.0 - max(dot(n, normalize(eye - at)), 0.0), 3.0);
  vec3 c = shade(albedo.rgb, at, n, sunlight(at + sun * (0.08 + lift), n), 1.25, 0.35);
  pixel = vec4(develop(c + albedo.rgb * (glow + 0.5 * rim) + vec3(0.04, 0.05, 0.08) * rim), 1.0);
}`;

// A ghost is a shell that shows most at its outline. Its glow draws contour lines.
export const ghostFragment = `${header}${lighting}${shapeInputs}
out vec4 pixel;
void main() {
  float rim = pow(1.0 - abs(dot(normalize(normal), normalize(eye - at))), 2.0);
  float contour = 1.0 - smoothstep(0.06, 0.08 + fwidth(at.y * 18.0), abs(fract(at.y * 18.0) - 0.5));
  float cover = min(albedo.a + rim * 0.9 + contour * glow, 1.0);
  pixel = vec4(pow(albedo.rgb, vec3(1.0 / 2.2)) * cover, cover);
}`;

export const depthFragment = `${header}
void main() {}`;

export const lightVertex = `${header}
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 offset; // from the bright middle, where 1 is the edge
layout(location = 2) in vec4 tint;
out vec2 spread;
out vec4 colour;
void main() {
  spread = offset.xy; colour = tint;
  gl_Position = toScreen * vec4(corner.xyz, 1.0);
}`;

export const lightFragment = `${header}
in vec2 spread;
in vec4 colour;
out vec4 pixel;
void main() {
  float near = max(1.0 - length(spread), 0.0), strength = near * near * colour.a;
  vec3 c = pow(colour.rgb, vec3(1.0 / 2.2)) + pow(near, 6.0) * 0.5;
  pixel = vec4(c * strength * 1.3, min(strength * 0.75, 1.0));
}`;

export const skyVertex = `${header}
uniform vec3 forward, right, up;
out vec3 ray;
void main() {
  vec2 p = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  ray = forward + right * p.x + up * p.y;
  gl_Position = vec4(p, 1.0, 1.0);
}`;

export const skyFragment = `${header}${lighting}
in vec3 ray;
out vec4 pixel;

float noise(vec2 p) {
  vec2 cell = floor(p), t = smoothstep(0.0, 1.0, fract(p));
  vec4 n = fract(sin(dot(cell, vec2(7.0, 57.0)) + vec4(0.0, 7.0, 57.0, 64.0)) * 4375.85);
  return mix(mix(n.x, n.y, t.x), mix(n.z, n.w, t.x), t.y);
}

void main() {
  vec3 d = normalize(ray);
  float height = max(d.y, 0.0), near = max(dot(d, sun), 0.0);
  vec3 c = mix(haze, mix(vec3(0.2, 0.42, 0.85), vec3(0.05, 0.16, 0.55), height), smoothstep(0.0, 0.36, height));
  vec2 p = d.xz / (height + 0.12) * vec2(0.9, 1.7);
  float cloud = noise(p) * 0.55 + noise(p * 2.3) * 0.3 + noise(p * 5.9) * 0.15;
  c = mix(c, vec3(1.45, 1.2, 1.0), smoothstep(0.52, 0.9, cloud) * smoothstep(0.02, 0.25, height) * 0.75);
  c += sunColour * (pow(near, 10.0) * 0.16 + pow(near, 200.0) * 0.5 + smoothstep(0.9993, 0.9996, near) * 4.0);
  pixel = vec4(develop(c), 1.0);
}`;
