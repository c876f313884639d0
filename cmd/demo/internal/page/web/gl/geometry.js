/** @import {Vec, Solid} from "../types.js" */
import { add, clamp, cross, sub, unit } from "../math.js";
import { teamColour } from "../palette.js";

/**
 * A unit capsule along Z, for shapeVertex.
 * @param {number} sides
 * @param {number} rings in each cap
 */
export function capsule(sides, rings) {
  const vertices = [], indices = [];
  for (let row = 0; row <= 2 * rings + 1; row++) {
    const end = row > rings ? 1 : 0, latitude = ((row - end) / rings - 1) * Math.PI / 2;
    for (let i = 0; i < sides; i++) {
      const angle = (2 * Math.PI * i) / sides;
      const p = [Math.cos(angle) * Math.cos(latitude), Math.sin(angle) * Math.cos(latitude), Math.sin(latitude)];
      vertices.push(...p, end, ...p, 0);
      const a = row * sides + i, b = row * sides + ((i + 1) % sides);
      if (row > 0) indices.push(a - sides, b - sides, b, a - sides, b, a);
    }
  }
  return { vertices, indices };
}

/** A unit bar along Z with its long edges bevelled, for shapeVertex. */
export function bar() {
  /** @type {number[]} */
  const vertices = [];
  /** @type {number[]} */
  const indices = [];
  const k = 0.68;
  const outline = [[1, -k], [1, k], [k, 1], [-k, 1], [-1, k], [-1, -k], [-k, -1], [k, -1]];
  /** @type {(normal: Vec, corners: number[][]) => void} */
  const face = (normal, corners) => {
    const first = vertices.length / 8;
    for (const [x, y, end] of corners) vertices.push(x, y, 0, end, ...normal, 0);
    for (let i = 2; i < corners.length; i++) indices.push(first, first + i - 1, first + i);
  };
  outline.forEach((p, i) => {
    const q = outline[(i + 1) % outline.length];
    face(unit([q[1] - p[1], p[0] - q[0], 0]), [[...p, 0], [...q, 0], [...q, 1], [...p, 1]]);
  });
  face([0, 0, 1], outline.map((p) => [...p, 1]));
  face([0, 0, -1], outline.map((p) => [...p, 0]).reverse());
  return { vertices, indices };
}

/** In the order of levelFragment's constants. */
const materials = {
  floor: [0.155, 0.17, 0.185], wall: [0.46, 0.45, 0.43], cover: [0.12, 0.27, 0.25], ramp: [0.2, 0.21, 0.24],
  step: [0.24, 0.25, 0.28], trim: [1, 1, 1], tower: [0.08, 0.15, 0.28],
};

/**
 * The level's triangles, for levelVertex.
 * @param {Solid[]} solids
 */
export function level(solids) {
  const vertices = [];
  for (const { material, team, min, max, triangles } of solids) {
    const index = Object.keys(materials).indexOf(material), tint = team ? teamColour(team) : Object.values(materials)[index];
    for (let i = 0; i < triangles.length; i += 3) {
      const corners = triangles.slice(i, i + 3);
      const normal = unit(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
      for (const corner of corners) vertices.push(...corner, index, ...normal, 0, ...tint, 0, ...min, 0, ...max, 0);
    }
  }
  return { vertices };
}

/**
 * Towers far outside the walls, which are scenery only.
 * @returns {Solid[]}
 */
export function skyline() {
  // Bits 0, 1 and 2 of a corner choose the far side in X, Y and Z.
  const corners = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6]].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  return Array.from({ length: 46 }, (_, i) => {
    const random = (/** @type {number} */ salt) => Math.abs(Math.sin(i * 91.7 + salt * 17.3) * 437.5) % 1;
    const angle = (i / 46) * 2 * Math.PI, away = 105 + 70 * random(1), half = 5 + 5 * random(2);
    /** @type {Vec} */
    const min = [Math.sin(angle) * away - half, -60, Math.cos(angle) * away - half];
    const max = add(min, [2 * half, 78 + 44 * random(3) ** 2, 2 * half]);
    const triangles = corners.map((bits) => /** @type {Vec} */ (min.map((low, axis) => ((bits >> axis) & 1 ? max[axis] : low))));
    return { material: "tower", team: 0, min, max, triangles };
  });
}

/**
 * Bakes, for each spot of the floor, how open the surface over it is to the sky
 * and how high that surface is, as a share of 8 m: levelFragment's ground.
 * @param {Solid[]} solids the floor first
 */
export function bakeGround([floor, ...solids]) {
  const perMetre = 6, area = [floor.min[0], floor.min[2], floor.max[0] - floor.min[0], floor.max[2] - floor.min[2]];
  const width = area[2] * perMetre, height = area[3] * perMetre, pixels = new Uint8Array(4 * width * height);
  // A map from a file is one piece with no bounds, and open everywhere.
  if (pixels.length === 0) return { area: [0, 0, 1, 1], width: 1, height: 1, pixels: new Uint8Array([255, 0, 0, 0]) };
  const blocks = solids.filter((s) => s.material !== "trim" && s.material !== "ramp");
  for (let i = 0; i < width * height; i++) {
    const x = area[0] + ((i % width) + 0.5) / perMetre, z = area[1] + (Math.floor(i / width) + 0.5) / perMetre;
    const away = blocks.map(({ min, max }) => Math.hypot(x - clamp(x, min[0], max[0]), z - clamp(z, min[2], max[2])));
    const top = blocks.reduce((y, { min, max }, j) => (away[j] === 0 && min[1] <= y ? Math.max(y, max[1]) : y), 0);
    // Walls are not walked on, and their feet must be as dark as the floor beside them.
    const surface = top > 2.8 ? 0 : top;
    const open = blocks.reduce((share, { max }, j) => {
      const rise = Math.min(max[1] - surface, 2.2);
      return rise > 0 ? share * (1 - 0.45 * Math.exp((-2.4 * away[j]) / rise)) : share;
    }, 1);
    pixels.set([255 * open, (255 * surface) / 8], 4 * i);
  }
  return { area, width, height, pixels };
}
