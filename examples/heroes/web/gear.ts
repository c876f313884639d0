import type { Character } from "afterblow";
import { CircleGeometry, ExtrudeGeometry, Group, type Material, Mesh, type Object3D, RingGeometry, Shape, Vector2 } from "three";

import { corners, heroes, teams } from "./heroes";
import { glow, paint, steel } from "./materials";
import { ball, box, capsuleGeometry, group, ring, tube } from "./shapes";

/** Where a weapon is held, from the feet. */
export const grip = { x: -0.33, y: 1.25, z: 0.1 };

/** The duelist's blade is not here, since it follows a bone. */
const weapons: Record<string, (trim: Material) => Object3D[]> = {
  sniper: (trim) => [box([0.08, 0.14, 0.6], [0, 0, 0.1], steel), tube(0.025, 0.9, [0, 0.02, 0.8], steel), tube(0.045, 0.3, [0, 0.12, 0.2], trim)],
  rocketeer: (trim) => [tube(0.13, 1.1, [0, 0.22, 0.05], steel), tube(0.14, 0.2, [0, 0.22, 0.6], trim, 0.19), tube(0.16, 0.1, [0, 0.22, -0.5], trim)],
  medic: (trim) => [tube(0.05, 0.6, [0, 0, 0.25], paint("#f2f5fa")), ball(0.11, [0, 0, 0.6], trim)],
  guardian: (trim) => [tube(0.12, 0.5, [0, 0, 0.2], steel), tube(0.13, 0.25, [0, 0, 0.55], trim, 0), box([0.08, 0.85, 0.55], [0.72, -0.15, 0.05], paint("#c9d1de"))],
  engineer: (trim) => [box([0.06, 0.06, 0.6], [0, 0, 0.25], steel), box([0.1, 0.26, 0.16], [0, 0, 0.58], trim), box([0.42, 0.42, 0.2], [0.33, -0.05, -0.45], paint("#b59a1e"))],
};

/** What tells a hero and its team at a distance, whatever the model: a ring, a weapon and an emblem. */
export class Gear extends Group {
  #weapon = new Group();
  #deflection: Object3D;

  /** armless is true for a figure that needs arms to hold its weapon. */
  constructor(hero: string, team: number, armless: boolean) {
    super();
    const trim = glow(heroes[hero].colour), outline = new Shape(corners(hero).map(([x, y]) => new Vector2(x - 50, 100 - y).multiplyScalar(0.003)));
    const emblem = new Mesh(new ExtrudeGeometry(outline, { depth: 0.05, bevelEnabled: false }).translate(0, 1.86, 0), trim);
    for (const part of weapons[hero]?.(trim) ?? []) this.#weapon.add(part);
    for (const x of armless && hero in weapons ? [0.06, 0.6] : []) {
      const shoulder = { x, y: 0.1, z: -0.08 }, elbow = { x: 1.2 * x - 0.06, y: -0.2, z: 0.12 }, hand = { x: x / 10, y: -0.05, z: 0.2 + x / 3 };
      for (const end of [shoulder, hand]) this.#weapon.add(new Mesh(capsuleGeometry({ a: end, b: elbow, radius: 0.07 }), paint(teams[team].colour)));
    }
    this.#weapon.position.copy(grip);
    this.#deflection = group(new Mesh(new CircleGeometry(1, 6), glow(heroes.duelist.colour, 0.3)), new Mesh(new RingGeometry(0.92, 1, 6), trim));
    this.#deflection.position.set(0, 1.15, 0.7);
    this.add(ring(0.55, 0.1, glow(teams[team].colour)), ring(0.45, 0.45, glow("#000000", 0.3)), emblem, this.#weapon, this.#deflection);
  }

  pose(c: Character) {
    this.#weapon.rotation.x = -c.pitch;
    this.#deflection.visible = c.tags.includes("State.Deflecting");
    this.#deflection.rotation.z = performance.now() / 400;
  }
}
