/** @import {Vec, Camera, Character, Frame, GameEvent, Setup} from "./types.js" */
/** @import {Sound} from "./sound.js" */
import { Effects } from "./effects.js";
import { Scene } from "./gl/scene.js";
import { UP, add, clamp, ease, ends, length, sub, wrap } from "./math.js";
import { drawAuras, drawCharacter, drawGrenade, drawHands, drawMedkit } from "./models.js";
import { colours, teamColour } from "./palette.js";

/** An event this many seconds old has nothing left to show. */
const stale = 0.5;

/** Turns frames into scenes. */
export class Arena {
  #effects = new Effects();
  /** @type {Map<number, Character>} */
  #characters = new Map();
  /** @type {Map<number, number>} when each character was last hit */
  #hurt = new Map();
  /** The first-person rifle, and what it remembers of the last frame. */
  #hands = { sway: /** @type {Vec} */ ([0, 0, 0]), kick: 0, lowered: 0, stride: 0, pace: 0, turn: 0, yaw: 0 };

  /**
   * @param {Setup} setup
   * @param {Sound} sound
   */
  constructor(setup, sound) {
    this.setup = setup;
    this.sound = sound;
  }

  /**
   * @param {Frame} frame
   * @param {GameEvent[]} events those not yet shown
   * @param {Camera} camera
   * @param {number} now in seconds; effects stand still while it does
   */
  compose(frame, events, camera, now) {
    const scene = new Scene(camera), effects = this.#effects, dt = clamp(now - effects.now, 0, 0.1), before = this.#characters;
    effects.now = now;
    scene.movers = frame.movers ?? [];
    this.#characters = new Map(frame.characters?.map((c) => [c.id, c]));
    /** @type {Vec | undefined} */
    let ownMuzzle;
    for (const c of this.#characters.values()) {
      const inside = c.id === frame.self?.id && length(sub(camera.eye, frame.self.eye)) < 0.7;
      const age = now - (this.#hurt.get(c.id) ?? -1);
      drawCharacter(inside ? scene.unseen : scene.solid, c, this.setup.hitboxes, age < 0 ? 0 : Math.max(1 - age / 0.12, 0));
      effects.trail(scene, c);
      if (inside) {
        this.#moveHands(camera, length(sub(c.position, (before.get(c.id) ?? c).position)), Boolean(frame.self?.cast), dt);
        ownMuzzle = drawHands(scene, c.team, this.#hands);
      } else {
        drawAuras(scene, c, now);
      }
    }
    for (const at of frame.medkits ?? []) drawMedkit(scene, at, now);
    for (const at of frame.grenades ?? []) {
      if (length(sub(at, camera.eye)) < 1) continue;
      drawGrenade(scene, at);
      if (dt > 0) effects.ember(at);
    }
    for (const event of events.filter(({ age }) => age < stale)) {
      effects.now = now - event.age;
      this.#show(event, event.source === frame.self?.id ? ownMuzzle : undefined, frame, camera);
    }
    effects.now = now;
    effects.draw(scene);
    return scene;
  }

  /** @type {(camera: Camera, moved: number, casting: boolean, dt: number) => void} */
  #moveHands({ yaw }, moved, casting, dt) {
    const hands = this.#hands;
    if (dt === 0) return;
    hands.pace += (Math.min(moved / dt / 6, 1) - hands.pace) * ease(8, dt);
    hands.stride += hands.pace * dt * 10;
    hands.turn += (clamp((wrap(yaw - hands.yaw) / dt) * 0.005, -0.03, 0.03) - hands.turn) * ease(12, dt);
    hands.yaw = yaw;
    hands.sway = [Math.sin(hands.stride) * 0.01 * hands.pace + hands.turn, -Math.abs(Math.cos(hands.stride)) * 0.012 * hands.pace, 0];
    hands.kick -= hands.kick * ease(18, dt);
    hands.lowered += (Number(casting) - hands.lowered) * ease(14, dt);
  }

  /** @type {(event: GameEvent, ownMuzzle: Vec | undefined, frame: Frame, camera: Camera) => void} */
  #show({ type, name, source, target, point, predicted }, ownMuzzle, frame, camera) {
    const effects = this.#effects, by = this.#characters.get(source), victim = this.#characters.get(target);
    const away = length(sub(type === "blast" || !by ? point : by.position, camera.eye));
    if (type === "cue" && by) this.#cue(name, by, away);
    if (type === "blast" && !predicted) {
      effects.blast(point);
      this.sound.play("blast", away);
    }
    // One's own attack comes twice, and is shown as predicted.
    const repeated = !predicted && source === frame.self?.id && this.setup.mode !== "replay";
    if ((type !== "shot" && type !== "swing") || repeated) return;
    if (type === "shot" && by) {
      effects.tracer(ownMuzzle ?? (by.rifle ? ends(by.rifle)[1] : add(by.position, UP, 1.4)), point, by.team, ownMuzzle ? 0.04 : 0.2);
      this.sound.play("shot", away);
      if (ownMuzzle) this.#hands.kick = 1;
    }
    if (victim) this.#hurt.set(target, effects.now);
    if ((victim || type === "shot") && length(sub(point, camera.eye)) > 1.2) {
      effects.sparks(point, victim ? teamColour(victim.team) : colours.fire, type === "swing" ? 16 : 5, type === "swing" ? 6 : 3);
    }
  }

  /** @type {(name: string, by: Character, away: number) => void} */
  #cue(name, by, away) {
    const halo = { heal: colours.heal, shield: colours.frost, haste: colours.gold }[name];
    if (halo) this.#effects.halo(by.position, halo);
    if (name === "dash") this.#effects.dash(by.position, () => (this.#characters.get(by.id) ?? by).position, by.team);
    this.sound.play(halo ? "boon" : name === "dash" ? "dash" : "swing", away);
  }
}
