// Short-lived lights. Each is drawn from its age alone, so a moment always looks the same.

/** @import {Vec, Character} from "./types.js" */
/** @import {Scene} from "./gl/scene.js" */
import { UP, add, direction, ends, length, mix, noise, sub, unit } from "./math.js";
import { colours, teamColour } from "./palette.js";

/** @type {(age: number, life: number, draw: (t: number) => void) => void} t runs from 0 to 1 */
function during(age, life, draw) {
  if (age < life) draw(age / life);
}

/** @type {(scene: Scene, age: number, from: Vec, to: Vec, team: number, size: number) => void} */
export function tracer(scene, age, from, to, team, size) {
  const colour = mix(teamColour(team), colours.white, 0.12), streak = Math.min(7 / length(sub(to, from)), 1);
  during(age, 0.06, (t) => scene.spark(from, size * (1 - 0.4 * t), colours.fire, 2));
  during(age, 0.16, (t) => {
    const head = Math.min(0.4 + 1.5 * t, 1);
    scene.beam(mix(from, to, 0.02), to, 0.014, colour, 0.2 * (1 - t), 0.9 * (1 - t));
    scene.beam(mix(from, to, Math.max(head - streak, 0.02, t)), mix(from, to, head), 0.045, colour, 0, 2);
  });
}

/** @type {(scene: Scene, age: number, at: Vec, colour: Vec, count: number, speed: number) => void} */
export function sparks(scene, age, at, colour, count, speed) {
  during(age, 0.12, (t) => scene.spark(at, 0.07 * speed, colour, 1.6 * (1 - t)));
  for (let i = 0; i < count; i++) {
    const [x, y, z, life] = [0, 1, 2, 3].map((n) => noise(at[0] + 3 * at[1] + 7 * at[2] + 4 * i + n)), way = unit([x - 0.5, y - 0.5, z - 0.5]);
    const after = (/** @type {number} */ seconds) => add(add(at, way, speed * seconds), UP, seconds - 6 * seconds * seconds);
    during(age, 0.2 + 0.25 * life, (t) => scene.beam(after(age), after(age + 0.035), 0.016, colour, 0.4 * (1 - t), 2 * (1 - t)));
  }
}

/** @type {(scene: Scene, age: number, at: Vec) => void} */
export function blast(scene, age, at) {
  sparks(scene, age, at, colours.poison, 26, 9);
  during(age, 0.45, (t) => {
    const grown = 1 - (1 - t) ** 3;
    scene.spark(add(at, UP, 0.4), 1 + 2 * grown, colours.poison, 1.8 * (1 - t) ** 2);
    scene.ring(add(at, UP, 0.05), 3 * grown, 0.25, colours.poison, 1.4 * (1 - t));
  });
}

/** @type {(scene: Scene, age: number, at: Vec, colour: Vec) => void} */
export function halo(scene, age, at, colour) {
  for (const lag of [1, 0.6]) during(age, 0.6, (t) => scene.ring(add(at, UP, 0.05 + 1.3 * t * lag), 0.6, 0.06, colour, 1.5 * (1 - t)));
}

/**
 * A step that is seen stirs the dust. One that is only heard shows through walls, at the rough place that the server gives.
 * @type {(scene: Scene, age: number, at: Vec, seen: boolean) => void}
 */
export function footstep(scene, age, at, seen) {
  if (seen) during(age, 0.35, (t) => scene.ring(add(at, UP, 0.03), 0.2 + 0.4 * t, 0.05, colours.shell, 0.35 * (1 - t)));
  else during(age, 0.5, (t) => scene.xray.capsule(at, at, 0.08 + 0.2 * t, colours.gold, 0, 0));
}

/**
 * Draws speed lines from where a dash began to where the character now is.
 * @type {(scene: Scene, age: number, from: Vec, character: Character) => void}
 */
export function dash(scene, age, from, { position, team }) {
  for (let i = 0; i < 6; i++) {
    const offset = add(direction(i * 2.4, 0), UP, 1 + i);
    during(age, 0.35, (t) => scene.beam(add(mix(from, position, t * t), offset, 0.24), add(position, offset, 0.24), 0.03, teamColour(team), 0, 1.5 * (1 - t)));
  }
}

const trailSeconds = 0.2;

/** Where each swinging sword has been. They alone need the frames before, and so show only while time runs. */
export class Trails {
  /** @type {Map<number, {at: number, hilt: Vec, tip: Vec}[]>} */
  blades = new Map();

  /** @type {(scene: Scene, character: Character, now: number) => void} */
  draw(scene, { id, team, sword, montage }, now) {
    const path = (this.blades.get(id) ?? []).filter(({ at }) => at <= now && now - at < trailSeconds);
    if (sword && montage === "combo" && path.at(-1)?.at !== now) {
      const [hilt, tip] = ends(sword);
      path.push({ at: now, hilt, tip });
    }
    if (path.length > 0) this.blades.set(id, path);
    else this.blades.delete(id);
    for (let i = 1; i < path.length; i++) {
      const p = path[i - 1], q = path[i], steps = 4;
      // The blade turns between two frames, so its tip is kept at a blade's length.
      const [from, ...rest] = Array.from({ length: steps + 1 }, (_, step) => {
        const t = step / steps, hilt = mix(p.hilt, q.hilt, t), blade = sub(mix(p.tip, q.tip, t), hilt);
        const tip = add(hilt, blade, length(sub(q.tip, q.hilt)) / (length(blade) || 1));
        return { hilt, tip, strength: 1.8 * (1 - (now - p.at - t * (q.at - p.at)) / trailSeconds) };
      });
      rest.reduce((a, b) => {
        scene.patch(teamColour(team), [[a.hilt, 1, 0, a.strength], [a.tip, 0, 0, a.strength], [b.tip, 0, 0, b.strength], [b.hilt, 1, 0, b.strength]]);
        return b;
      }, from);
    }
  }
}
