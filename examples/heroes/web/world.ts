import type { Body, Frame } from "afterblow";
import {
  BoxGeometry, BufferGeometry, Color, DirectionalLight, Fog, GridHelper, HemisphereLight, Line, LineBasicMaterial, Mesh, MeshBasicMaterial,
  MeshLambertMaterial, type Object3D, PerspectiveCamera, Scene, SphereGeometry, Vector3, WebGLRenderer,
} from "three";

import { Figure } from "./figure";
import { capsuleGeometry, meshGeometry } from "./shapes";

const sky = new Color("#a9cbe8"), teams = ["#d8b45a", "#3f8cff", "#ff5a4a"].map((c) => new Color(c));
const wire = new MeshBasicMaterial({ color: "#39ff88", wireframe: true, depthTest: false });
const fire = new MeshBasicMaterial({ color: "#ffd257" });
const tracers = { hurt: new LineBasicMaterial({ color: "#fff3b0" }), heal: new LineBasicMaterial({ color: "#52ff9a" }) };

/** Draws frames with three.js. */
export class World {
  /** The farthest that a drawn socket has been from the client's, while hitboxes are shown. */
  socketGap: number | undefined;
  #renderer: WebGLRenderer;
  #scene = new Scene();
  #camera = new PerspectiveCamera(70, 1, 0.1, 200);
  #model?: Object3D;
  /** What is in the scene, by a key, and the time until which it stays. */
  #shown = new Map<string, { object: Object3D; until: number }>();
  #now = 0;

  constructor(canvas: HTMLCanvasElement, model?: Object3D) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#model = model;
    const sun = new DirectionalLight("#fff4e0", 2), grid = new GridHelper(80, 40, "#5d6672", "#5d6672");
    sun.position.set(2, 3, -1);
    grid.position.y = 0.01;
    Object.assign(this.#scene, { background: sky, fog: new Fog(sky, 30, 140) }).add(sun, grid, new HemisphereLight("#ffffff", "#556070", 1.6));
  }

  /** Keeps an object in the scene for this frame and some milliseconds, making it if it is new. */
  #keep<T extends Object3D>(key: string, make: () => T, lasts = 0): T {
    const object = (this.#shown.get(key)?.object as T | undefined) ?? make();
    if (!object.parent) this.#scene.add(object);
    this.#shown.set(key, { object, until: this.#now + lasts });
    return object;
  }

  draw(frame: Frame, yaw: number, pitch: number) {
    this.#now = performance.now();
    this.#keep(`level ${frame.level}`, () => new Mesh(meshGeometry(frame.levels[frame.level].static), new MeshLambertMaterial({ color: "#8a929c" })));
    this.#drawCharacters(frame);
    for (const body of frame.bodies.filter((b) => !b.off)) {
      const mesh = this.#keep(`body ${body.id} ${body.name}`, () => bodyMesh(body)), { x, y, z, w } = body.rotation;
      mesh.position.copy(body.position);
      mesh.quaternion.set(x, y, z, w);
    }
    for (const mine of frame.entities.filter((e) => e.name === "mine")) {
      this.#keep(`mine ${mine.id}`, () => new Mesh(new SphereGeometry(0.2), new MeshLambertMaterial({ color: teams[mine.team] }))).position.copy(mine.position);
    }
    for (const p of frame.projectiles) {
      this.#keep(`projectile ${p.shooter} ${p.generation} ${p.index}`, () => new Mesh(new SphereGeometry(0.14, 8, 6), fire)).position.copy(p.position);
    }
    this.#drawImpacts(frame);
    this.#sweep();
    this.#render(frame, yaw, pitch);
  }

  #drawCharacters(frame: Frame) {
    const gaps: number[] = [];
    for (const c of frame.characters) {
      const figure = this.#keep(`character ${c.id}`, () => new Figure(frame.kinds[c.kind], teams[c.team], this.#model));
      figure.pose(c);
      if (c.sockets.length > 0) gaps.push(figure.socketGap(c));
      // Each is made afresh, from the very capsule that the server will test.
      c.hitboxes.forEach((capsule, i) => figure.visible && this.#keep(`hitbox ${frame.number} ${c.id} ${i}`, () => new Mesh(capsuleGeometry(capsule), wire)));
    }
    this.socketGap = gaps.length > 0 ? Math.max(this.socketGap ?? 0, ...gaps) : undefined;
  }

  #drawImpacts(frame: Frame) {
    frame.events.forEach((e, i) => {
      // One's own shots are drawn as predicted, and the rest as judged.
      if (e.kind !== "impact" || e.predicted !== (e.source === frame.self && e.attack === "shot")) return;
      const key = `impact ${frame.number} ${i}`, source = frame.characters.find((c) => c.id === e.source);
      if (e.attack === "shot") {
        const from = source ? new Vector3(0, 1.3, 0).add(source.position) : new Vector3().copy(e.origin);
        this.#keep(key, () => new Line(new BufferGeometry().setFromPoints([from, new Vector3().copy(e.point)]), tracers[e.name === "beam" ? "heal" : "hurt"]), 130);
      } else {
        this.#keep(key, () => new Mesh(new SphereGeometry(e.attack === "projectile" ? 0.8 : 0.15, 10, 8), fire), 100).position.copy(e.point);
      }
    });
  }

  /** Removes what was not kept. A model's geometry is shared, so it stays. */
  #sweep() {
    for (const [key, { object, until }] of this.#shown) {
      if (until >= this.#now) continue;
      this.#shown.delete(key);
      object.removeFromParent();
      for (const part of [object, ...object.children]) {
        if (part instanceof Mesh || part instanceof Line) part.geometry.dispose();
      }
    }
  }

  /** Looks from above and behind the eye, at the point that it aims at from 15 m. */
  #render(frame: Frame, yaw: number, pitch: number) {
    const aim = new Vector3().setFromSphericalCoords(1, Math.PI / 2 - pitch, yaw), at = this.#camera.position;
    at.copy(frame.eye).addScaledVector(aim, -3.2);
    at.y = Math.max(at.y + 0.9, 0.2);
    this.#camera.lookAt(aim.multiplyScalar(15).add(frame.eye));
    if (this.#renderer.domElement.width !== innerWidth || this.#renderer.domElement.height !== innerHeight) {
      this.#renderer.setSize(innerWidth, innerHeight);
      this.#camera.aspect = innerWidth / innerHeight;
      this.#camera.updateProjectionMatrix();
    }
    this.#renderer.render(this.#scene, this.#camera);
  }
}

function bodyMesh({ name, team, radius, halfSize, predicted }: Body): Mesh {
  const geometry = radius > 0 ? new SphereGeometry(radius) : new BoxGeometry(2 * halfSize.x, 2 * halfSize.y, 2 * halfSize.z);
  return new Mesh(geometry, new MeshLambertMaterial({ color: teams[team], transparent: predicted || name === "barrier", opacity: predicted ? 0.2 : 0.4 }));
}
