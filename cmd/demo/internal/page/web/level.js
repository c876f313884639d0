/** @import {Vec, Mover, Solid} from "./types.js" */
import { dot, sub } from "./math.js";

/** The map that is being played. */
export const level = { name: /** @type {string | undefined} */ (undefined), solids: /** @type {Solid[]} */ ([]) };

/**
 * Returns how far a ray gets among the level's boxes, up to a limit. It serves
 * cameras and name tags; shots are the Go client's business.
 * @param {Mover[]} movers
 * @param {Vec} from
 * @param {Vec} way of length one
 * @param {number} limit
 * @returns {number}
 */
export function reach(movers, from, way, limit, solids = level.solids) {
  for (const mover of movers) {
    const local = (/** @type {Vec} */ v) => /** @type {Vec} */ (mover.axes.map((axis) => dot(axis, v)));
    limit = reach([], local(sub(from, mover.position)), local(way), limit, [mover]);
  }
  for (const { material, min, max } of solids) {
    let near = -Infinity, far = limit;
    for (let i = 0; i < 3; i++) {
      const a = (min[i] - from[i]) / way[i], b = (max[i] - from[i]) / way[i];
      near = Math.max(near, Math.min(a, b));
      far = Math.min(far, Math.max(a, b));
    }
    if (near > 0 && near < far && material !== "trim" && material !== "ramp") limit = near;
  }
  return limit;
}
