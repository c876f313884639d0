import type { Character, Kind } from "afterblow";
import {
  Bone, type Color, Float32BufferAttribute, Group, Mesh, MeshBasicMaterial, MeshLambertMaterial, type Object3D, RingGeometry, Skeleton, SkinnedMesh,
  Uint16BufferAttribute, Vector3,
} from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { capsuleGeometry, setPose } from "./shapes";

/** Loads a glTF character. Its nodes are marked with their indices, which are our joints'. */
export async function loadModel(url: string): Promise<Object3D> {
  const gltf = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).loadAsync(url);
  const nodes: Object3D[] = await gltf.parser.getDependencies("node");
  nodes.forEach((node, i) => (node.userData.joint = i));
  return gltf.scene;
}

/** One character's skinned mesh, posed by the client's joints and by no clip of three.js. */
export class Figure extends Group {
  #kind: Kind;
  #bones: Object3D[] = [];

  constructor(kind: Kind, colour: Color, model?: Object3D) {
    super();
    this.#kind = kind;
    const space = setPose(new Group(), kind.model);
    this.add(space, new Mesh(new RingGeometry(0.45, 0.55, 24).rotateX(-Math.PI / 2).translate(0, 0.02, 0), new MeshBasicMaterial({ color: colour })));
    if (model) clone(model).traverse((node) => "joint" in node.userData && (this.#bones[node.userData.joint] = node));
    kind.joints.forEach((joint, i) => setPose((this.#bones[i] ??= new Bone()), joint.rest));
    kind.joints.forEach((joint, i) => (this.#bones[joint.parent] ?? space).add(this.#bones[i]));
    if (!model) this.#generateSkin(colour);
    this.traverse((node) => (node.frustumCulled = false));
  }

  /** Makes a skin of the rig's own capsules. */
  #generateSkin(color: Color) {
    this.updateMatrixWorld(true);
    const parts = [...this.#kind.hitboxes, ...this.#kind.sockets].map(({ joint, capsule }) => {
      const part = capsuleGeometry(capsule).applyMatrix4(this.#bones[joint].matrixWorld), count = part.getAttribute("position").count;
      part.setAttribute("skinIndex", new Uint16BufferAttribute(Array(count).fill([joint, 0, 0, 0]).flat(), 4));
      return part.setAttribute("skinWeight", new Float32BufferAttribute(Array(count).fill([1, 0, 0, 0]).flat(), 4));
    });
    const skin = new SkinnedMesh(mergeGeometries(parts), new MeshLambertMaterial({ color }));
    this.add(skin);
    skin.bind(new Skeleton(this.#bones as Bone[]));
  }

  pose(c: Character) {
    this.position.copy(c.position);
    this.rotation.y = c.yaw;
    this.visible = c.stance !== "down";
    c.joints.forEach((joint, i) => setPose(this.#bones[i], joint));
  }

  /** Returns how far the bones that hold sockets put them from where the client has them. */
  socketGap(c: Character): number {
    const gaps = c.sockets.map(({ a }, i) => {
      const { joint, capsule } = this.#kind.sockets[i];
      return this.#bones[joint].localToWorld(new Vector3().copy(capsule.a)).distanceTo(a);
    });
    return Math.max(0, ...gaps);
  }
}
