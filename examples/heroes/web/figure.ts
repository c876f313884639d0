import type { Character, Kind } from "afterblow";
import { Bone, Float32BufferAttribute, Group, Mesh, type Object3D, Skeleton, SkinnedMesh, Uint16BufferAttribute, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { Gear } from "./gear";
import { heroes, teams } from "./heroes";
import { dyed, glow, paint } from "./materials";
import { box, capsuleGeometry, setPose } from "./shapes";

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
  #gear: Gear;

  constructor(kind: Kind, team: number, model?: Object3D) {
    super();
    this.#kind = kind;
    const space = setPose(new Group(), kind.model);
    this.add(space, (this.#gear = new Gear(kind.name, team, !model)));
    if (model) clone(model).traverse((node) => this.#adopt(node, team));
    kind.joints.forEach((joint, i) => setPose((this.#bones[i] ??= new Bone()), joint.rest));
    kind.joints.forEach((joint, i) => (this.#bones[joint.parent] ?? space).add(this.#bones[i]));
    if (!model) this.#generateSkin(team);
    for (const { joint, capsule } of kind.name === "duelist" ? kind.sockets.slice(0, 1) : []) {
      this.#bones[joint].add(new Mesh(capsuleGeometry({ ...capsule, radius: Math.min(capsule.radius, 0.03) }), glow(heroes.duelist.colour)));
      if (!model) this.#bones[joint].add(new Mesh(capsuleGeometry({ a: new Vector3(), b: capsule.a, radius: 0.07 }), paint(teams[team].colour)));
    }
    this.traverse((node) => (node.frustumCulled = false));
  }

  #adopt(node: Object3D, team: number) {
    if ("joint" in node.userData) this.#bones[node.userData.joint] = node;
    if (node instanceof Mesh) node.material = Array.isArray(node.material) ? node.material.map((m) => dyed(m, team)) : dyed(node.material, team);
  }

  /** Makes a skin of the rig's own hitboxes. */
  #generateSkin(team: number) {
    this.updateMatrixWorld(true);
    const parts = this.#kind.hitboxes.map(({ joint, capsule }) => {
      const part = capsuleGeometry(capsule).applyMatrix4(this.#bones[joint].matrixWorld), count = part.getAttribute("position").count;
      part.setAttribute("skinIndex", new Uint16BufferAttribute(Array(count).fill([joint, 0, 0, 0]).flat(), 4));
      return part.setAttribute("skinWeight", new Float32BufferAttribute(Array(count).fill([1, 0, 0, 0]).flat(), 4));
    });
    const skin = new SkinnedMesh(mergeGeometries(parts), paint(teams[team].colour));
    this.add(skin);
    skin.bind(new Skeleton(this.#bones as Bone[]));
    const head = this.#kind.hitboxes.find(({ name }) => name === "head");
    if (head) this.#bones[head.joint].add(box([0.24, 0.08, 0.14], [0, 0.02, 0.1], glow(heroes[this.#kind.name].colour)));
  }

  pose(c: Character) {
    const down = c.stance === "down";
    this.position.copy(c.position);
    this.rotation.set(down ? -1.45 : 0, c.yaw, 0, "YXZ");
    this.#gear.visible = !down;
    this.#gear.pose(c);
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
