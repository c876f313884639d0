import type { Capsule, Mesh, Pose } from "afterblow";
import { BufferGeometry, CapsuleGeometry, Object3D, Quaternion, Vector3 } from "three";

export function capsuleGeometry({ a, b, radius }: Capsule): BufferGeometry {
  const axis = new Vector3().subVectors(b, a), middle = new Vector3().copy(a).addScaledVector(axis, 0.5), length = axis.length();
  const turn = length > 0 ? new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), axis.normalize()) : new Quaternion();
  return new CapsuleGeometry(radius, length, 3, 8).applyQuaternion(turn).translate(middle.x, middle.y, middle.z);
}

export function meshGeometry({ vertices, indices }: Mesh): BufferGeometry {
  const geometry = new BufferGeometry().setFromPoints(indices.map((i) => new Vector3().copy(vertices[i])));
  geometry.computeVertexNormals();
  return geometry;
}

export function setPose<T extends Object3D>(object: T, { translation, rotation: { x, y, z, w }, scale }: Pose): T {
  object.position.copy(translation);
  object.quaternion.set(x, y, z, w);
  object.scale.copy(scale);
  return object;
}
