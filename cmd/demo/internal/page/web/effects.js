/** @import {Vec, Character} from "./types.js" */
/** @import {Scene} from "./gl/scene.js" */
import { UP, add, direction, ends, length, mix, scatter, sub } from "./math.js";
import { colours, teamColour } from "./palette.js";

const trailSeconds = 0.2;

/** Short-lived lights: tracers, sparks, blasts and trails. */
export class Effects {
  /** @type {{born: number, life: number, draw: (scene: Scene, t: number) => void}[]} t runs from 0 to 1 */
  #running = [];
  /** @type {Map<number, {at: number, hilt: Vec, tip: Vec}[]>} where each swinging sword has been */
  #blades = new Map();
  now = 0;

  /** @type {(life: number, draw: (scene: Scene, t: number) => void) => void} */
  #start(life, draw) {
    this.#running.push({ born: this.now, life, draw });
  }

  /** @type {(from: Vec, to: Vec, team: number, size: number) => void} */
  tracer(from, to, team, size) {
    const colour = mix(teamColour(team), colours.white, 0.12), streak = Math.min(7 / length(sub(to, from)), 1);
    this.#start(0.06, (scene, t) => scene.spark(from, size * (1 - 0.4 * t), colours.fire, 2));
    this.#start(0.16, (scene, t) => {
      const head = Math.min(0.4 + 1.5 * t, 1);
      scene.beam(mix(from, to, 0.02), to, 0.014, colour, 0.2 * (1 - t), 0.9 * (1 - t));
      scene.beam(mix(from, to, Math.max(head - streak, 0.02, t)), mix(from, to, head), 0.045, colour, 0, 2);
    });
  }

  /** @type {(at: Vec, colour: Vec, count: number, speed: number) => void} */
  sparks(at, colour, count, speed) {
    this.#start(0.12, (scene, t) => scene.spark(at, 0.07 * speed, colour, 1.6 * (1 - t)));
    for (let i = 0; i < count; i++) {
      const way = scatter(), life = 0.2 + 0.25 * Math.random();
      const after = (/** @type {number} */ seconds) => add(add(at, way, speed * seconds), UP, seconds - 6 * seconds * seconds);
      this.#start(life, (scene, t) => scene.beam(after(t * life), after(t * life + 0.035), 0.016, colour, 0.4 * (1 - t), 2 * (1 - t)));
    }
  }

  /** @param {Vec} at */
  blast(at) {
    this.sparks(at, colours.poison, 26, 9);
    this.#start(0.45, (scene, t) => {
      const grown = 1 - (1 - t) ** 3;
      scene.spark(add(at, UP, 0.4), 1 + 2 * grown, colours.poison, 1.8 * (1 - t) ** 2);
      scene.ring(add(at, UP, 0.05), 3 * grown, 0.25, colours.poison, 1.4 * (1 - t));
    });
  }

  /** @type {(at: Vec, colour: Vec) => void} */
  halo(at, colour) {
    this.#start(0.6, (scene, t) => {
      for (const lag of [1, 0.6]) scene.ring(add(at, UP, 0.05 + 1.3 * t * lag), 0.6, 0.06, colour, 1.5 * (1 - t));
    });
  }

  /**
   * Draws speed lines from where a dash began to where the character now is.
   * @type {(from: Vec, where: () => Vec, team: number) => void}
   */
  dash(from, where, team) {
    for (let i = 0; i < 6; i++) {
      const offset = add(direction(i * 2.4, 0), UP, 1 + i);
      this.#start(0.35, (scene, t) => {
        scene.beam(add(mix(from, where(), t * t), offset, 0.24), add(where(), offset, 0.24), 0.03, teamColour(team), 0, 1.5 * (1 - t));
      });
    }
  }

  /** @param {Vec} at */
  ember(at) {
    this.#start(0.35, (scene, t) => scene.spark(at, 0.16 * (1 - t), colours.poison, 0.8));
  }

  /** @type {(scene: Scene, character: Character) => void} */
  trail(scene, { id, team, sword, montage }) {
    const path = (this.#blades.get(id) ?? []).filter(({ at }) => at <= this.now && this.now - at < trailSeconds);
    if (sword && montage === "combo" && path.at(-1)?.at !== this.now) {
      const [hilt, tip] = ends(sword);
      path.push({ at: this.now, hilt, tip });
    }
    if (path.length > 0) this.#blades.set(id, path);
    else this.#blades.delete(id);
    for (let i = 1; i < path.length; i++) {
      const p = path[i - 1], q = path[i], steps = 4;
      // The blade turns between two frames, so its tip is kept at a blade's length.
      const [from, ...rest] = Array.from({ length: steps + 1 }, (_, step) => {
        const t = step / steps, hilt = mix(p.hilt, q.hilt, t), blade = sub(mix(p.tip, q.tip, t), hilt);
        const tip = add(hilt, blade, length(sub(q.tip, q.hilt)) / (length(blade) || 1));
        return { hilt, tip, strength: 1.8 * (1 - (this.now - p.at - t * (q.at - p.at)) / trailSeconds) };
      });
      rest.reduce((a, b) => {
        scene.patch(teamColour(team), [[a.hilt, 1, 0, a.strength], [a.tip, 0, 0, a.strength], [b.tip, 0, 0, b.strength], [b.hilt, 1, 0, b.strength]]);
        return b;
      }, from);
    }
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#running = this.#running.filter(({ born, life }) => born <= this.now && this.now < born + life);
    for (const { born, life, draw } of this.#running) draw(scene, (this.now - born) / life);
  }
}
