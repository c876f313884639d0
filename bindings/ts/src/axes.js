// Unity's axes are ours with X reversed, and Unreal's have Y and Z exchanged, in centimetres.
// Their yaws are in degrees. The axes of three.js are ours.

/** @typedef {import("./layout.js").Vec3} Vec3 */
/** @typedef {import("./layout.js").Quat} Quat */

const degrees = 180 / Math.PI;

export const toUnity = {
  /** @type {(v: Vec3) => Vec3} */
  point: ({ x, y, z }) => ({ x: -x, y, z }),
  /** @type {(q: Quat) => Quat} */
  rotation: ({ x, y, z, w }) => ({ x, y: -y, z: -z, w }),
  /** @type {(yaw: number) => number} */
  yaw: (yaw) => -yaw * degrees,
};

export const toUnreal = {
  /** @type {(v: Vec3) => Vec3} */
  point: ({ x, y, z }) => ({ x: 100 * x, y: 100 * z, z: 100 * y }),
  /** @type {(v: Vec3) => Vec3} */
  direction: ({ x, y, z }) => ({ x, y: z, z: y }),
  /** @type {(v: Vec3) => Vec3} */
  scale: ({ x, y, z }) => ({ x, y: z, z: y }),
  /** @type {(q: Quat) => Quat} */
  rotation: ({ x, y, z, w }) => ({ x: -x, y: -z, z: -y, w }),
  /** @type {(yaw: number) => number} */
  yaw: (yaw) => 90 - yaw * degrees,
};
