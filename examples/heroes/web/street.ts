import { type Body, type Frame, type Mesh as Triangles, values } from "afterblow";
import {
  BufferGeometry, CanvasTexture, Float32BufferAttribute, Group, Mesh, MeshLambertMaterial, type Object3D, PlaneGeometry, RepeatWrapping, SRGBColorSpace, Triangle, Vector3,
} from "three";

import { heroes, roundOf, teams } from "./heroes";
import { glow, paint, steel } from "./materials";
import { ball, box, group, ring, tube } from "./shapes";
import type { Stage } from "./stage";

type Patch = [colour: string, x: number, y: number, width: number, height: number];

/** Returns a material that repeats some rectangles in a square of 128. */
function tiled(...patches: Patch[]) {
  const canvas = new OffscreenCanvas(128, 128), pen = canvas.getContext("2d")!;
  for (const [colour, ...where] of patches) Object.assign(pen, { fillStyle: colour }).fillRect(...where);
  const map = Object.assign(new CanvasTexture(canvas), { wrapS: RepeatWrapping, wrapT: RepeatWrapping, colorSpace: SRGBColorSpace, anisotropy: 4 });
  return new MeshLambertMaterial({ map });
}

const surfaces = {
  paving: tiled(["#6c7076", 0, 0, 128, 128], ["#83878c", 1, 1, 62, 62], ["#7c8086", 65, 1, 62, 62], ["#7a7e84", 1, 65, 62, 62], ["#868a8e", 65, 65, 62, 62]),
  house: tiled(["#d9c9a8", 0, 0, 128, 128], ["#b9a684", 0, 120, 128, 8], ["#f3ecdc", 38, 22, 52, 70], ["#4d6178", 42, 26, 20, 62], ["#586f88", 66, 26, 20, 62]),
  wood: tiled(["#5e4123", 0, 0, 128, 128], ...Array.from({ length: 12 }, (_, i): Patch => [i % 2 ? "#a5773f" : "#966a36", i * 10.67, 0, 9.6, 128])),
  stone: tiled(["#70757d", 0, 0, 128, 128], ...Array.from({ length: 36 }, (_, i): Patch => ["#a4a9b0", (i % 5) * 32 - (Math.floor(i / 5) % 2) * 16, 112 - Math.floor(i / 5) * 16, 30, 14])),
};
const chequers = tiled(["#ffffff", 0, 0, 128, 128], ["#15181d", 0, 0, 64, 64], ["#15181d", 64, 64, 64, 64]);

/** Returns the level. The low walls on the side of -X are the wood of rules/street.go. */
export function streetOf({ vertices, indices }: Triangles): Group {
  const parts = new Map<keyof typeof surfaces, { points: Vector3[]; uv: number[] }>();
  for (let i = 0; i < indices.length; i += 3) {
    const points = indices.slice(i, i + 3).map((n) => new Vector3().copy(vertices[n])), top = Math.max(...points.map((p) => p.y));
    const normal = new Triangle(...points).getNormal(new Vector3());
    const surface = top <= 0 ? "paving" : top > 3 ? "house" : points[0].x < 0 ? "wood" : "stone", part = parts.get(surface) ?? { points: [], uv: [] };
    part.points.push(...points);
    part.uv.push(...points.flatMap(({ x, y, z }) => (Math.abs(normal.y) > 0.5 ? [x / 4, z / 4] : [(Math.abs(normal.x) > 0.5 ? z : x) / 4, y / 4])));
    parts.set(surface, part);
  }
  return group(...[...parts].map(([surface, { points, uv }]) => {
    const geometry = new BufferGeometry().setFromPoints(points).setAttribute("uv", new Float32BufferAttribute(uv, 2));
    geometry.computeVertexNormals();
    return new Mesh(geometry, surfaces[surface]);
  }));
}

function chequered(width: number, height: number) {
  const geometry = new PlaneGeometry(width, height);
  geometry.getAttribute("uv").array.forEach((value, i, all) => (all[i] = value * (i % 2 ? height : width)));
  return geometry;
}

function finish() {
  const banners = [0, Math.PI].map((turn) => new Mesh(chequered(28, 1.5).rotateY(turn).translate(0, 6, 0), chequers));
  return group(new Mesh(chequered(28, 1.5).rotateX(-Math.PI / 2).translate(0, 0.02, 0), chequers), ...banners);
}

function bodyOf({ name, team, radius, halfSize: { x, y, z } }: Body): Object3D {
  const { colour } = teams[team];
  switch (name) {
    case "barrier":
      return group(
        box([2 * x, 2 * y, 2 * z], [0, 0, 0], glow(colour, 0.3)),
        ...[-1, 1].flatMap((side) => [box([2 * x, 0.07, 0.14], [0, side * y, 0], glow(colour)), box([0.07, 2 * y, 0.14], [side * x, 0, 0], glow(colour))]),
      );
    case "turret":
      return group(ball(radius * 0.8, [0, 0.08, 0], paint(colour)), box([0.55, 0.3, 0.55], [0, -0.35, 0], steel), tube(0.06, 0.6, [0, 0.1, 0.45], glow(heroes.engineer.colour)));
    default: {
      const wheels = [-1, 1].flatMap((side) => [-1, 1].map((end) => tube(0.33, 0.14, [end * z * 0.6, 0.33 - y, side * x], steel).rotateY(Math.PI / 2)));
      return group(box([2 * x, 1.6 * y, 2 * z], [0, 0.2 * y, 0], paint(colour)), box([2.02 * x, 0.14, 2.02 * z], [0, 0.55 * y, 0], glow("#fff3c4")), ...wheels);
    }
  }
}

/** Draws the payload with its way and its finish, and what heroes have put down. */
export function drawProps(stage: Stage, frame: Frame) {
  for (const body of frame.bodies.filter((b) => !b.off)) {
    const object = stage.keep(`body ${body.id} ${body.name}`, () => bodyOf(body)), { x, y, z, w } = body.rotation;
    object.position.copy(body.position);
    object.quaternion.set(x, y, z, w);
  }
  const round = roundOf(frame), payload = frame.bodies.find((b) => b.name === "payload");
  for (const { id, name, team, position, components } of frame.entities) {
    if (name === "mine") {
      stage.keep(`mine ${id}`, () => group(tube(0.3, 0.1, [0, 0, 0], steel, 0.22).rotateX(-Math.PI / 2), ball(0.1, [0, 0.06, 0], glow(teams[team].colour)))).position.copy(position);
    } else if (name === "escort") {
      const { colour } = teams[round.Attacked === round.Defended ? 0 : round.Attacked ? 1 : 2], radius = values(components[0].fields).Radius;
      stage.keep(`escort ${colour}`, () => ring(radius, 0.15, glow(colour))).position.set(position.x, 0, position.z);
    } else if (name === "finish" && payload) {
      stage.keep("finish", finish).position.copy(position);
      const way = stage.keep("way", () => box([0.35, 0.02, 1], [0, 0.01, -0.5], glow(teams[0].colour)));
      way.position.copy(position);
      way.scale.z = Math.max(position.z - payload.position.z, 0.01);
    }
  }
}
