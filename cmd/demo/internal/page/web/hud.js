/** @import {Frame, GameEvent, Self, Setup} from "./types.js" */
/** @import {Sound} from "./sound.js" */
import { bindings } from "./controls.js";
import { byId, fill, flash, make, write } from "./dom.js";

/** @type {Record<string, string>} */
const perkNotes = { boots: "Run 10% faster", trigger: "Fire 15% faster", focus: "20% off cooldowns" };
const ailments = ["slow", "poison", "stun"];

/** The own character's state: health, gauges, casts, and what came of each press. */
export class Hud {
  /** @type {Map<string, HTMLElement>} */
  #gauges = new Map();
  #last = { id: 0, health: 0 };

  /**
   * @param {Setup} setup
   * @param {Sound} sound
   */
  constructor(setup, sound) {
    this.setup = setup;
    this.sound = sound;
    byId("shop").append(...setup.perks.map((perk, i) => make("div", "", make("kbd", "", `${i + 1}`), make("b", "", perk), make("span", "note", perkNotes[perk] ?? ""))));
  }

  /**
   * @param {Frame} frame
   * @param {GameEvent[]} events
   * @param {boolean} aiming whether the camera is at the character's eyes
   */
  update(frame, events, aiming) {
    const { self } = frame, own = frame.characters?.find((c) => c.id === self?.id);
    byId("crosshair").hidden = !aiming;
    byId("vitals").hidden = !own;
    if (!self || !own) return;
    write(byId("health"), `${Math.ceil(own.health)}`);
    fill(byId("health-bar"), own.health / 100);
    byId("vitals").classList.toggle("low", own.health < 35);
    if (own.id === this.#last.id && own.health < this.#last.health && aiming) flash(byId("wound"), 450, 0.8);
    this.#last = own;
    write(byId("ammo"), `${self.ammo ?? ""}`);
    this.#showGauges(self);
    this.#showActs(self);
    this.#showEffects(self, frame.phase);
    if (document.body.dataset.state === "paused") return;
    for (const event of events.filter(({ age }) => age < 1)) this.#react(event, own.id, own.player);
  }

  /** @param {Self} self */
  #showGauges({ gauges = [] }) {
    for (const { name, charges, fraction, remaining } of gauges) {
      let gauge = this.#gauges.get(name);
      if (!gauge) {
        gauge = make("div", "gauge", make("kbd", "", bindings.find(([action]) => action === name)?.[2] ?? ""), make("b", ""), name);
        gauge.id = `gauge-${name}`;
        this.#gauges.set(name, gauge);
        byId("kit").append(gauge);
      }
      // The rifle's gauge would only flicker.
      const ready = charges > 0 || name === "rifle";
      gauge.classList.toggle("ready", ready);
      fill(gauge, name === "rifle" ? 0 : fraction);
      write(/** @type {HTMLElement} */ (gauge.children[1]), ready ? "●".repeat(charges || 1) : (Math.ceil(remaining * 10) / 10).toFixed(1));
    }
  }

  /** @param {Self} self */
  #showActs({ cast, combo }) {
    const castBar = byId("cast"), comboBar = byId("combo");
    castBar.hidden = !cast;
    comboBar.hidden = !combo;
    if (cast) {
      write(byId("cast-name"), cast.name);
      fill(castBar, cast.progress);
    }
    if (combo) {
      const next = combo.opens >= 1 ? "" : combo.hit ? " · RMB, or F for the heavy" : " · RMB in the window";
      write(byId("combo-name"), combo.section + next);
      fill(comboBar, combo.progress);
      fill(comboBar, combo.opens, "--opens");
      fill(comboBar, combo.closes, "--closes");
      comboBar.classList.toggle("buffered", combo.buffered);
    }
  }

  /** @type {(self: Self, phase: string) => void} */
  #showEffects({ effects = [] }, phase) {
    const chips = effects.map(({ name, stacks, left }) => {
      return make("span", ailments.includes(name) ? "ailing" : "", name + (stacks > 1 ? ` ×${stacks}` : "") + (left > 0 ? ` ${left.toFixed(1)}` : ""));
    });
    if (byId("effects").textContent !== chips.map((chip) => chip.textContent).join("")) byId("effects").replaceChildren(...chips);
    const shop = byId("shop");
    shop.hidden = phase !== "Buy phase" || document.body.dataset.state !== "playing";
    this.setup.perks.forEach((perk, i) => shop.children[i].classList.toggle("owned", effects.some(({ name }) => name === perk)));
  }

  /** @type {(event: GameEvent, character: number, player: number) => void} */
  #react({ type, name, source, target, detail, predicted }, character, player) {
    const marker = byId("marker");
    if (type === "refusal") {
      write(byId("refusal"), `${name}: ${detail}${predicted ? "" : ", said the server"}`);
      flash(byId("refusal"), 1400);
      this.sound.play("refusal");
    } else if (type === "kill" && source === player) {
      marker.className = "kill";
      flash(marker, 600);
      this.sound.play("kill");
    } else if (type !== "kill" && source === character && target !== 0) {
      // Faint when predicted, and in full when the server agrees.
      marker.className = detail === "head" ? "head" : "";
      flash(marker, 220, predicted ? 0.45 : 1);
      if (!predicted) this.sound.play("hit");
    }
  }
}
