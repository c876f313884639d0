/** @import {Frame, Send, Setup} from "./types.js" */
import { byId, write } from "./dom.js";

/** @type {Record<string, string>} */
const modeNotes = {
  nth: "The server stores a pose every Nth tick, and blends two. Close, at a fixed cost.",
  ondemand: "The server poses the target again at the moment that you drew. Exact.",
  capsule: "The server rewinds one capsule for each body, with no animation.",
  off: "The server tests the present. Raise the round trip, and you must lead your shots.",
};

/** The sliders that spoil the link, and the switches for the server's rewind and its map. */
export class Lab {
  #modes = [...byId("modes").querySelectorAll("button")];
  #maps = [...byId("maps").querySelectorAll("button")];

  /**
   * @param {Setup} setup
   * @param {Send} send
   */
  constructor({ link, mode }, send) {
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
    for (const button of [...this.#modes, ...this.#maps]) {
      button.disabled = this.remote;
      button.addEventListener("click", () => send(this.#maps.includes(button) ? { map: button.value } : { rewind: button.value }));
    }
  }

  /** @param {Frame} frame which says what is in force */
  update({ rewind, level }) {
    for (const button of this.#modes) button.ariaPressed = `${button.value === rewind}`;
    for (const button of this.#maps) button.ariaPressed = `${button.value === (level || "arena")}`;
    write(byId("mode-note"), this.remote ? "This server runs elsewhere, so its rewind mode cannot be switched from here." : modeNotes[rewind] ?? "");
  }
}
