import type { Capsule, Pose } from "afterblow";
import { BoxGeometry, type BufferGeometry, CapsuleGeometry, CylinderGeometry, Group, type Material, Mesh, type Object3D, Quaternion, RingGeometry, SphereGeometry, Vector3 } from "three";

type Triple = [x: number, y: number, z: number];

export const group = (...parts: Object3D[]) => new Group().add(...parts);
export const box = (size: Triple, at: Triple, material: Material) => new Mesh(new BoxGeometry(...size).translate(...at), material);
export const ball = (radius: number, at: Triple, material: Material) => new Mesh(new SphereGeometry(radius, 14, 10).translate(...at), material);

/** Returns a tube along Z, which narrows to a radius of tip at its front. */
export function tube(radius: number, length: number, at: Triple, material: Material, tip = radius) {
  return new Mesh(new CylinderGeometry(tip, radius, length, 12).rotateX(Math.PI / 2).translate(...at), material);
}

/** Returns a ring that lies on the ground. */
export function ring(radius: number, width: number, material: Material) {
  return new Mesh(new RingGeometry(radius - width, radius, 40).rotateX(-Math.PI / 2).translate(0, 0.03, 0), material);
}

export function capsuleGeometry({ a, b, radius }: Capsule): BufferGeometry {
  const axis = new Vector3().subVectors(b, a), middle = new Vector3().copy(a).addScaledVector(axis, 0.5), length = axis.length();
  const turn = length > 0 ? new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), axis.normalize()) : new Quaternion();
  return new CapsuleGeometry(radius, length, 3, 8).applyQuaternion(turn).translate(middle.x, middle.y, middle.z);
}

export function setPose<T extends Object3D>(object: T, { translation, rotation: { x, y, z, w }, scale }: Pose): T {
  object.position.copy(translation);
  object.quaternion.set(x, y, z, w);
  object.scale.copy(scale);
  return object;
}
