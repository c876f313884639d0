/** @import {Vec, Camera, Mover} from "../types.js" */
import { UP, add, axes, cross, direction, sub, unit } from "../math.js";

/** Instances for shapeVertex. */
export class Shapes {
  /** @type {number[]} */
  capsules = [];
  /** @type {number[]} */
  bars = [];

  /** @type {(a: Vec, b: Vec, radius: number, colour: Vec, glow?: number, cover?: number) => void} */
  capsule(a, b, radius, colour, glow = 0, cover = 1) {
    this.capsules.push(...a, radius, ...b, radius, ...UP, glow, ...colour, cover);
  }

  /** @type {(a: Vec, b: Vec, up: Vec, width: number, height: number, colour: Vec, glow?: number) => void} */
  bar(a, b, up, width, height, colour, glow = 0) {
    this.bars.push(...a, width / 2, ...b, height / 2, ...up, glow, ...colour, 1);
  }
}

/** One picture's worth of things to draw, besides the part of the level that stands still. */
export class Scene {
  solid = new Shapes();
  /** One's own body, which only casts a shadow. */
  unseen = new Shapes();
  /** One's own weapon, and the inspector's ray. */
  shadowless = new Shapes();
  ghosts = new Shapes();
  /** Ghosts that show through everything. */
  xray = new Shapes();
  /** @type {Mover[]} */
  movers = [];
  /** @type {number[]} vertices for lightVertex */
  light = [];

  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
    this.axes = axes(camera);
  }

  /**
   * Adds a patch of light. Each corner has a place, an offset from the bright middle, and a strength.
   * @param {Vec} colour
   * @param {[Vec, number, number, number][]} corners four, in order round the patch
   */
  patch(colour, corners) {
    for (const i of [0, 1, 2, 0, 2, 3]) {
      const [at, u, v, strength] = corners[i];
      this.light.push(...at, 0, u, v, 0, 0, ...colour, strength);
    }
  }

  /** @type {(at: Vec, radius: number, colour: Vec, strength: number) => void} */
  spark(at, radius, colour, strength) {
    const { right, up } = this.axes;
    this.patch(colour, [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([u, v]) => [add(add(at, right, u * radius), up, v * radius), u, v, strength]));
  }

  /** @type {(a: Vec, b: Vec, radius: number, colour: Vec, atA: number, atB?: number) => void} */
  beam(a, b, radius, colour, atA, atB = atA) {
    const side = unit(cross(sub(b, a), sub(a, this.camera.eye)));
    this.patch(colour, [
      [add(a, side, -radius), -1, 0, atA], [add(a, side, radius), 1, 0, atA], [add(b, side, radius), 1, 0, atB], [add(b, side, -radius), -1, 0, atB],
    ]);
  }

  /**
   * Adds a level ring.
   * @type {(centre: Vec, radius: number, width: number, colour: Vec, strength: number) => void}
   */
  ring(centre, radius, width, colour, strength) {
    const sides = 28;
    /** @type {(i: number, u: number) => [Vec, number, number, number]} */
    const corner = (i, u) => [add(centre, direction((2 * Math.PI * i) / sides, 0), radius + u * width), u, 0, strength];
    for (let i = 0; i < sides; i++) this.patch(colour, [corner(i, -1), corner(i, 1), corner(i + 1, 1), corner(i + 1, -1)]);
  }
}
