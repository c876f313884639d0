/** @import {Vec, Camera, Character, Frame, GameEvent, Setup} from "./types.js" */
/** @import {Sound} from "./sound.js" */
import { byId } from "./dom.js";
import * as effects from "./effects.js";
import { Scene } from "./gl/scene.js";
import { UP, add, clamp, dot, ease, ends, length, sub, wrap } from "./math.js";
import { drawAuras, drawCharacter, drawGrenade, drawHands, drawMedkit } from "./models.js";
import { colours, teamColour } from "./palette.js";
import { drawProp, smoked } from "./props.js";

/** @type {Record<string, Vec | undefined>} by cue */
const halos = { heal: colours.heal, shield: colours.frost, haste: colours.gold };

/** Turns frames into scenes. */
export class Arena {
  #trails = new effects.Trails();
  /** What the first-person rifle remembers of the last frame. */
  #gait = { lowered: 0, stride: 0, pace: 0, turn: 0, yaw: 0, position: UP };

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
   * @param {GameEvent[]} fresh those not yet heard
   * @param {Camera} camera
   * @param {number} now in seconds
   * @param {number} dt which is zero while time stands still
   */
  compose(frame, fresh, camera, now, dt) {
    const scene = new Scene(camera), { self } = frame, characters = new Map(frame.characters?.map((c) => [c.id, c]));
    // One's own attack comes twice: a shot or a swing is shown as predicted, and a blast as judged.
    // So does a swing at oneself.
    const shown = (/** @type {GameEvent} */ { type, predicted, source, target }) => {
      const twice = !self?.watched && type !== "cue" && (source === self?.id || (type === "swing" && target === self?.id));
      return type === "blast" ? !predicted : predicted || !twice;
    };
    const events = frame.events?.filter(shown) ?? [];
    /** @type {(seconds: number, which: (event: GameEvent) => boolean) => number} from 1, just after such an event, to 0 */
    const glow = (seconds, which) => Math.max(0, ...events.filter(which).map(({ age }) => 1 - age / seconds));
    const hack = byId("hack", HTMLInputElement).checked;
    scene.movers = frame.movers ?? [];
    if (dt === 0) this.#trails.blades.clear();
    /** @type {Vec | undefined} */
    let ownMuzzle;
    for (const c of characters.values()) {
      const inside = c.id === self?.id && length(sub(camera.eye, self.eye)) < 0.7;
      drawCharacter(inside ? scene.unseen : scene.solid, c, this.setup.hitboxes, glow(0.12, ({ target, defence }) => target === c.id && !["parried", "guarded"].includes(defence)));
      this.#trails.draw(scene, c, now);
      if (hack && c.team !== characters.get(self?.id ?? 0)?.team && !c.down) {
        for (const part of c.body) scene.xray.capsule(...ends(part), part[6], colours.present, 0, 0.35);
      }
      if (inside) {
        const kick = glow(0.15, ({ type, source }) => type === "shot" && source === c.id) ** 2;
        ownMuzzle = drawHands(scene, c, { ...this.#sway(camera.yaw, c.position, Boolean(self.cast), dt), kick });
      } else {
        drawAuras(scene, c, now);
      }
    }
    for (const at of frame.medkits ?? []) drawMedkit(scene, at, now);
    for (const { name, position, velocity } of frame.grenades ?? []) {
      if (length(sub(position, camera.eye)) > 1) drawGrenade(scene, position, velocity, name === "smoke" ? colours.smoke : colours.poison);
    }
    for (const prop of frame.props ?? []) drawProp(scene, prop, now);
    byId("smoke").hidden = !smoked(frame.props ?? [], camera.eye, camera.eye);
    for (const event of events) draw(scene, event, characters, event.source === self?.id ? ownMuzzle : undefined);
    for (const { type, name, source, point } of fresh.filter((event) => shown(event) && event.age < 0.5)) {
      const voice = type !== "cue" ? type : halos[name] ? "boon" : name === "dash" || name === "step" ? name : "swing";
      const from = (type !== "blast" && characters.get(source)?.position) || point;
      const way = sub(from, camera.eye), metres = length(way);
      if (["cue", "shot", "blast"].includes(type)) this.sound.play(voice, metres, dot(way, scene.axes.right) / (metres + 1));
    }
    return scene;
  }

  /** @type {(yaw: number, position: Vec, casting: boolean, dt: number) => {sway: Vec, lowered: number}} */
  #sway(yaw, position, casting, dt) {
    const gait = this.#gait;
    if (dt === 0) return { sway: [0, 0, 0], lowered: Number(casting) };
    gait.pace += (Math.min(length(sub(position, gait.position)) / dt / 6, 1) - gait.pace) * ease(8, dt);
    gait.stride += gait.pace * dt * 10;
    gait.turn += (clamp((wrap(yaw - gait.yaw) / dt) * 0.005, -0.03, 0.03) - gait.turn) * ease(12, dt);
    gait.lowered += (Number(casting) - gait.lowered) * ease(14, dt);
    Object.assign(gait, { yaw, position });
    return { sway: [Math.sin(gait.stride) * 0.01 * gait.pace + gait.turn, -Math.abs(Math.cos(gait.stride)) * 0.012 * gait.pace, 0], lowered: gait.lowered };
  }
}

/** @type {(scene: Scene, event: GameEvent, characters: Map<number, Character>, ownMuzzle: Vec | undefined) => void} */
function draw(scene, { type, name, source, target, point, age, defence }, characters, ownMuzzle) {
  const by = characters.get(source), victim = characters.get(target), halo = halos[name];
  if (type === "cue" && by && halo) effects.halo(scene, age, by.position, halo);
  if (type === "cue" && by && name === "dash") effects.dash(scene, age, point, by);
  if (type === "cue" && name === "step") effects.footstep(scene, age, by?.position ?? point, Boolean(by));
  if (type === "blast") effects.blast(scene, age, point);
  if (type === "shot" && by) effects.tracer(scene, age, ownMuzzle ?? (by.rifle ? ends(by.rifle)[1] : add(by.position, UP, 1.4)), point, by.team, ownMuzzle ? 0.04 : 0.2);
  if ((type === "shot" || (type === "swing" && victim)) && length(sub(point, scene.camera.eye)) > 1.2) {
    effects.sparks(scene, age, point, defence ? colours.gold : victim ? teamColour(victim.team) : colours.fire, type === "swing" ? 16 : 5, type === "swing" ? 6 : 3);
  }
}
