/** @import {Frame, Send, Setup} from "./types.js" */
import { byId, make, write } from "./dom.js";
import { experiments } from "./experiments.js";

/** @type {Record<string, string>} */
const modeNotes = {
  nth: "The server stores a pose every Nth tick, and blends two. Close, at a fixed cost.",
  ondemand: "The server poses the target again at the moment that you drew. Exact.",
  capsule: "The server rewinds one capsule for each body, with no animation.",
  off: "The server tests the present. Raise the round trip, and you must lead your shots.",
};

/** The sliders that spoil the link, and the switches for the server's rewind, its mode, its map and its line of sight. */
export class Lab {
  #modes = [...byId("modes").querySelectorAll("button")];
  #sights = [...byId("sight").querySelectorAll("button")];
  #games = [...byId("games").querySelectorAll("button")];
  #maps = [...byId("maps").querySelectorAll("button")];
  #swords = false;

  /**
   * @param {Setup} setup
   * @param {Send} send
   */
  constructor({ link, mode, level }, send) {
    Object.assign(byId("own-map"), { value: level, hidden: !level });
    this.remote = mode === "remote";
    for (const name of /** @type {const} */ (["rtt", "jitter", "loss"])) {
      const slider = byId(name, HTMLInputElement), output = /** @type {HTMLElement} */ (slider.previousElementSibling);
      const show = () => write(output, `${this.remote ? "+" : ""}${link[name]}${name === "loss" ? "%" : " ms"}`);
      slider.valueAsNumber = link[name];
      link[name] = slider.valueAsNumber;
      slider.addEventListener("input", () => {
        link[name] = slider.valueAsNumber;
        send({ link });
        show();
      });
      show();
    }
    for (const button of [...this.#modes, ...this.#games, ...this.#maps, ...this.#sights]) {
      button.disabled = this.remote;
      button.addEventListener("click", () => {
        const { value } = button;
        if (this.#games.includes(button)) send({ horde: value === "horde" });
        else send(this.#maps.includes(button) ? { map: value } : this.#sights.includes(button) ? { sight: value === "on" } : { rewind: value });
      });
    }
    const swords = Object.assign(byId("swords", HTMLInputElement), { disabled: this.remote });
    swords.addEventListener("change", () => send({ swords: swords.checked }));
    byId("lab").addEventListener("input", () => write(byId("tip"), ""));
    byId("modes").addEventListener("click", () => write(byId("tip"), ""));

    byId("experiments").hidden = this.remote;
    for (const { title, tip, rtt, hack, request } of experiments) {
      const button = Object.assign(make("button", "", title), { title: tip });
      byId("experiments").append(button);
      button.addEventListener("click", () => {
        for (const [name, value] of Object.entries({ rtt, jitter: 0, loss: 0 })) {
          Object.assign(byId(name, HTMLInputElement), { valueAsNumber: value }).dispatchEvent(new Event("input"));
        }
        byId("hack", HTMLInputElement).checked = hack;
        send({ ...request, horde: false });
        write(byId("tip"), tip);
      });
    }
  }

  /** @param {Frame} frame which says what is in force */
  update({ rewind, level, sight, swords, horde, self, players = [], characters = [] }) {
    const team = players.find(({ id }) => id === self?.player)?.team, enemies = (/** @type {{team: number}[]} */ all) => all.filter((one) => one.team !== team).length;
    if (!self?.watched) write(byId("sent"), `This client is sent ${enemies(characters)} ${horde ? "monsters" : `of ${enemies(players)} enemies`}.`);
    if (swords !== this.#swords) byId("swords", HTMLInputElement).checked = this.#swords = swords;
    for (const button of this.#games) button.ariaPressed = `${(button.value === "horde") === horde}`;
    for (const button of this.#sights) button.ariaPressed = `${(button.value === "on") === sight}`;
    for (const button of this.#modes) button.ariaPressed = `${button.value === rewind}`;
    for (const button of this.#maps) button.ariaPressed = `${button.value === (level || "arena")}`;
    write(byId("mode-note"), this.remote ? "This server runs elsewhere, so its rewind mode cannot be switched from here." : modeNotes[rewind] ?? "");
  }
}
