/** @import {Vec, Camera, Mover} from "./types.js" */
import { reach } from "./level.js";
import { UP, add, axes, clamp, direction, ease, length, scale, unit, wrap } from "./math.js";

/** Keeps a camera this far from what it would run into. */
const margin = 0.2;

/** A camera at a character's eyes, or over its shoulder, or on the way between. */
export class Follower {
  /** From 0, at the eyes, to 1. */
  out = 1;
  /** @type {Mover[]} */
  movers = [];
  #yaw = 0;
  #pitch = 0;
  #height = 0;

  /**
   * @param {Camera} head where the character looks from, and which way
   * @param {number} feet their height
   * @param {{behind: boolean, lazy: boolean}} how a lazy camera turns late, which hides a bot's jerks
   * @param {number} dt or Infinity, to go straight there
   * @returns {Camera}
   */
  follow(head, feet, { behind, lazy }, dt) {
    this.out = clamp(this.out + (behind ? 7 : -7) * dt, 0, 1);
    const turn = lazy ? ease(4, dt) : 1;
    const pitch = lazy ? head.pitch / 2 - 0.14 : head.pitch, height = head.eye[1] - feet;
    this.#yaw = head.yaw + wrap(this.#yaw - head.yaw) * (1 - turn);
    this.#pitch = pitch + (this.#pitch - pitch) * (1 - turn);
    // A crouch moves the eye at once. The camera takes a moment, and is otherwise where shots start.
    this.#height = height + (this.#height - height) * (1 - ease(30, dt));
    /** @type {Camera} */
    const camera = { eye: [head.eye[0], feet + this.#height, head.eye[2]], yaw: this.#yaw, pitch: this.#pitch };
    const { forward, right } = axes(camera);
    const boom = scale(add(add(scale(forward, -2.7), right, 0.65), UP, 0.25), this.out * this.out * (3 - 2 * this.out));
    const room = reach(this.movers, camera.eye, unit(boom), length(boom) + margin) - margin;
    return { ...camera, eye: add(camera.eye, unit(boom), Math.max(room, 0)) };
  }
}

/** A camera that is dragged round a point, and zoomed with the wheel. */
export class Orbit {
  /** @type {Vec} */
  focus = [0, 0, -4];
  yaw = 0;
  pitch = -1.05;
  distance = 30;
  /** Whether it answers the mouse. */
  active = false;
  /** @type {Mover[]} */
  movers = [];

  /**
   * @param {HTMLElement} surface
   * @param {boolean} indoors whether it must stay in front of the level's walls
   */
  constructor(surface, indoors) {
    this.indoors = indoors;
    surface.addEventListener("pointermove", (event) => {
      if (!this.active || event.buttons === 0) return;
      this.yaw -= event.movementX * 0.006;
      this.pitch = clamp(this.pitch - event.movementY * 0.006, -1.5, 0.3);
    });
    surface.addEventListener("wheel", (event) => {
      if (this.active) this.distance = clamp(this.distance * Math.exp(event.deltaY * 0.001), 0.6, 45);
    }, { passive: true });
  }

  /** @param {number} yaw */
  room(yaw) {
    if (!this.indoors) return this.distance;
    return reach(this.movers, this.focus, scale(direction(yaw, this.pitch), -1), this.distance + margin) - margin;
  }

  /** @returns {Camera} */
  camera() {
    return { eye: add(this.focus, direction(this.yaw, this.pitch), -this.room(this.yaw)), yaw: this.yaw, pitch: this.pitch };
  }
}
