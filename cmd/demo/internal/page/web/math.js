/** @import {Vec, Capsule, Camera} from "./types.js" */

/** @type {Vec} */
export const UP = [0, 1, 0];

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @type {(a: Vec, b: Vec) => Vec} */
export const sub = (a, b) => add(a, b, -1);
/** @type {(a: Vec, times: number) => Vec} */
export const scale = (a, times) => [a[0] * times, a[1] * times, a[2] * times];
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec) => number} */
export const length = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vec) => Vec} */
export const unit = (a) => scale(a, 1 / (length(a) || 1));
/** @type {(a: Vec, b: Vec, t: number) => Vec} */
export const mix = (a, b, t) => add(a, sub(b, a), t);
/** @type {(x: number, low: number, high: number) => number} */
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
/** @type {(angle: number) => number} */
export const wrap = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));
/**
 * The share of the way to a goal that is covered in dt, at any frame rate.
 * @type {(rate: number, dt: number) => number}
 */
export const ease = (rate, dt) => 1 - Math.exp(-rate * dt);
/** @type {(c: Capsule) => [Vec, Vec]} */
export const ends = (c) => [[c[0], c[1], c[2]], [c[3], c[4], c[5]]];
/**
 * A number from 0 to 1 that looks random, and is the same for the same seed.
 * @type {(seed: number) => number}
 */
export const noise = (seed) => Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1;

/**
 * As geom.Direction: a yaw of zero faces +Z, and pitch is upward.
 * @type {(yaw: number, pitch: number) => Vec}
 */
export const direction = (yaw, pitch) => [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];

/** @param {Camera} camera */
export function axes({ yaw, pitch }) {
  const forward = direction(yaw, pitch), right = direction(yaw - Math.PI / 2, 0);
  return { forward, right, up: cross(right, forward) };
}

/**
 * Returns the column-major matrix whose rows are the given planes.
 * @param {[Vec, number][]} rows
 */
export function matrix(rows) {
  return new Float32Array([0, 1, 2, 3].flatMap((column) => rows.map(([normal, offset]) => normal[column] ?? offset)));
}
