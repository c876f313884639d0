/** @import {Frame, GameEvent, Gauge, Meter, Self, Setup} from "./types.js" */
/** @import {Sound} from "./sound.js" */
import { bindings } from "./controls.js";
import { byId, fill, make, nameOf, render, write } from "./dom.js";
import { UP, add, length, sub } from "./math.js";

const ailments = ["slow", "poison", "stun"], guns = ["rifle", "marksman"];

/** The own character's state: health, gauges, casts, and what came of each press. */
export class Hud {
  /**
   * @param {Setup} setup
   * @param {Sound} sound
   */
  constructor(setup, sound) {
    this.setup = setup;
    this.sound = sound;
    this.playing = setup.mode === "local" || setup.mode === "remote";
    byId("shop").append(...setup.perks.map((perk, i) => make("div", "", make("kbd", "", `${i + 1}`), make("b", "", perk), make("span", "note"))));
  }

  /**
   * @param {Frame} frame
   * @param {GameEvent[]} fresh
   * @param {boolean} aiming whether the camera is at the character's eyes
   */
  update({ self, characters, events = [], shop, perks = [], props = [] }, fresh, aiming) {
    const own = characters?.find((c) => c.id === self?.id), health = own?.health ?? 0;
    /** @type {NonNullable<Self["effects"]>} */
    const effects = self?.effects ?? [];
    byId("crosshair").hidden = !aiming;
    const cam = Boolean(self?.watched) && this.playing; // whose character is the killer's
    byId("vitals").hidden = !own || cam;
    const gun = own && !self?.watched && !own.down && props.find(({ name, position }) => guns.includes(name) && length(sub(position, add(own.position, UP, 0.9))) < 1.9);
    render(byId("prompt"), gun && gun.name, (name) => (name ? [make("kbd", "", "T"), ` takes the ${name === "marksman" ? "marksman's rifle" : name}`] : []));
    write(byId("health"), `${Math.ceil(health)}`);
    fill(byId("health-bar"), health / 100);
    byId("vitals").classList.toggle("low", health < 35);
    write(byId("ammo"), `${self?.ammo ?? ""}`);
    render(byId("effects"), effects.map(({ name, stacks, left }) => [name, name + (stacks > 1 ? ` ×${stacks}` : "") + (left > 0 ? ` ${left.toFixed(1)}` : "")]), (chips) => {
      return chips.map(([name, text]) => make("span", ailments.includes(name) ? "ailing" : "", text));
    });
    render(byId("death"), self?.death && { by: self.death.killer, left: Math.max(Math.ceil(self.death.left), 1), cam }, (death) => {
      return death ? [make("p", "", "Taken down", ...(death.by.name ? [" by ", nameOf(death.by)] : [])), make("b", "", `Respawn in ${death.left}`), ...(death.cam ? [skip()] : [])] : [];
    });
    byId("shop").hidden = !shop;
    this.setup.perks.forEach((perk, i) => byId("shop").children[i].classList.toggle("owned", effects.some(({ name }) => name === perk)));
    perks.forEach((note, i) => write(/** @type {HTMLElement} */ (byId("shop").children[i].lastElementChild), note));
    this.#showGauges(self?.gauges ?? []);
    showMeter(byId("cast"), self?.cast);
    showMeter(byId("combo"), self?.combo);

    const landed = (/** @type {GameEvent} */ e) => (e.type === "kill" ? e.source === self?.player : e.source === self?.id && e.target !== 0);
    const mark = events.findLast((e) => landed(e) && e.type === "kill") ?? events.findLast(landed), wound = events.findLast(({ type, target, predicted, defence }) => {
      return target === self?.id && !["parried", "guarded"].includes(defence) && (type !== "swing" || predicted || self.watched);
    });
    // A defender knows at once what its guard did, and an attacker once the defender has seen the blow.
    const defended = events.findLast(({ source, target, predicted, defence }) => defence && (predicted ? target : source) === self?.id);
    write(byId("defence"), defended?.defence ?? "");
    fill(byId("defence"), defended ? fade(defended.age, 0.6) : 0);
    byId("marker").className = mark?.type === "kill" ? "kill" : mark?.detail === "head" ? "head" : "";
    // Faint when predicted, and in full when the server agrees.
    fill(byId("marker"), mark && !cam ? fade(mark.age, mark.type === "kill" ? 0.6 : 0.22) * (mark.predicted ? 0.45 : 1) : 0);
    fill(byId("wound"), wound && aiming && !cam ? fade(wound.age, 0.45) * 0.8 : 0);
    for (const event of document.body.dataset.state === "playing" ? fresh : []) {
      if (event.type === "refusal") this.#refuse(event.detail);
      else if (landed(event) && !event.predicted && !cam) this.sound.play(event.type === "kill" ? "kill" : "hit");
    }
  }

  /** @param {Gauge[]} gauges */
  #showGauges(gauges) {
    const label = (/** @type {number} */ button) => bindings.find(([action]) => this.setup.buttons[action] === button)?.[2] ?? "";
    render(byId("kit"), gauges.map(({ name }) => name), () => gauges.map(({ name, button }) => {
      return Object.assign(make("div", "gauge", make("kbd", "", label(button)), make("b", ""), name), { id: `gauge-${name}` });
    }));
    for (const { name, charges, fraction, remaining, why, kept } of gauges) {
      const gauge = byId(`gauge-${name}`), waiting = charges === 0 && remaining > 0 && why !== "dead";
      gauge.className = `gauge ${!why ? "ready" : kept ? "kept" : waiting ? "waiting" : "barred"}`;
      fill(gauge, fraction);
      write(/** @type {HTMLElement} */ (gauge.children[1]), !why ? "●".repeat(charges || 1) : waiting ? (Math.ceil(remaining * 10) / 10).toFixed(1) : why);
    }
  }

  /** @param {string} words */
  #refuse(words) {
    write(byId("refusal"), words);
    byId("refusal").animate([{ opacity: 1 }, { opacity: 1, offset: 0.6 }, { opacity: 0 }], 1800);
    this.sound.play("refusal");
  }
}

const skip = () => make("p", "note", "Kill-cam: your killer's view. ", make("span", "only-playing", make("kbd", "", "Space"), " skips"));

/** @type {(age: number, life: number) => number} */
const fade = (age, life) => Math.max(Math.min((1 - age / life) / 0.6, 1), 0);

/** @type {(bar: HTMLElement, meter: Meter | undefined) => void} */
function showMeter(bar, meter) {
  bar.hidden = !meter;
  if (!meter) return;
  write(/** @type {HTMLElement} */ (bar.firstElementChild), meter.name);
  fill(bar, meter.progress);
  fill(bar, meter.opens, "--opens");
  fill(bar, meter.closes, "--closes");
  bar.classList.toggle("buffered", meter.buffered);
}
