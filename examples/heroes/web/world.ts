import type { Frame, Vec3 } from "afterblow";
import { Color, DirectionalLight, Fog, HemisphereLight, Mesh, type Object3D, PerspectiveCamera, Raycaster, Vector3, WebGLRenderer } from "three";

import { drawEffects } from "./effects";
import { Figure } from "./figure";
import { wire } from "./materials";
import { capsuleGeometry } from "./shapes";
import { Stage } from "./stage";
import { drawProps, streetOf } from "./street";

const sky = new Color("#a9cbe8");

/** Draws frames with three.js. */
export class World {
  /** The farthest that a drawn socket has been from the client's, while hitboxes are shown. */
  socketGap: number | undefined;
  #renderer: WebGLRenderer;
  #stage = new Stage();
  #camera = new PerspectiveCamera(65, 1, 0.1, 200);
  #model?: Object3D;
  #street?: Object3D;

  constructor(canvas: HTMLCanvasElement, model?: Object3D) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#model = model;
    const sun = new DirectionalLight("#fff4e0", 1.8);
    sun.position.set(2, 3, -1.4);
    Object.assign(this.#stage, { background: sky, fog: new Fog(sky, 40, 220) }).add(sun, new HemisphereLight("#ffffff", "#667080", 1.6));
  }

  draw(frame: Frame, yaw: number, pitch: number) {
    this.#stage.update(() => {
      this.#street = this.#stage.keep(`level ${frame.level}`, () => streetOf(frame.levels[frame.level].static));
      this.#drawCharacters(frame);
      drawProps(this.#stage, frame);
      drawEffects(this.#stage, frame);
    });
    this.#camera.position.copy(frame.camera.position);
    this.#camera.rotation.set(pitch, yaw + Math.PI, 0, "YXZ"); // a camera of three.js looks along -Z
    if (this.#renderer.domElement.width !== innerWidth || this.#renderer.domElement.height !== innerHeight) {
      this.#renderer.setSize(innerWidth, innerHeight);
      this.#camera.aspect = innerWidth / innerHeight;
      this.#camera.updateProjectionMatrix();
    }
    this.#renderer.render(this.#stage, this.#camera);
  }

  /** Returns where a point was drawn, in pixels, unless that is off the screen or behind a wall. */
  project(point: Vec3): { x: number; y: number; metres: number } | undefined {
    const { x, y, z } = new Vector3().copy(point).project(this.#camera), from = this.#camera.position, way = new Vector3().subVectors(point, from), metres = way.length();
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1 || !this.#street) return;
    if (new Raycaster(from, way.normalize(), 0, metres).intersectObject(this.#street).length > 0) return;
    return { x: ((1 + x) * innerWidth) / 2, y: ((1 - y) * innerHeight) / 2, metres };
  }

  #drawCharacters(frame: Frame) {
    const gaps: number[] = [];
    for (const c of frame.characters) {
      const figure = this.#stage.keep(`character ${c.id} ${c.team}`, () => new Figure(frame.kinds[c.kind], c.team, this.#model));
      figure.pose(c);
      // A wall can press the camera into the own hero.
      figure.visible = c.id !== frame.self || new Vector3().copy(frame.camera.position).distanceTo(frame.eye) > 0.8;
      if (c.stance === "down") continue;
      if (c.sockets.length > 0) gaps.push(figure.socketGap(c));
      // Each is made afresh, from the very capsule that the server will test.
      c.hitboxes.forEach((capsule, i) => figure.visible && (this.#stage.keep(`hitbox ${frame.number} ${c.id} ${i}`, () => new Mesh(capsuleGeometry(capsule), wire)).renderOrder = 1));
    }
    this.socketGap = gaps.length > 0 ? Math.max(this.socketGap ?? 0, ...gaps) : undefined;
  }
}
