/** @import {Camera, Frame, GameEvent, Request, Setup} from "./types.js" */
import { Follower, Orbit } from "./camera.js";
import { byId, clock, write } from "./dom.js";
import { clamp } from "./math.js";

/** A recording. Its counterpart is Play. */
export class Replay {
  state = "replay";
  /** The place in the recording, in seconds. */
  now = 0;
  #paused = false;
  #seek = byId("seek", HTMLInputElement);
  #follow = byId("follow", HTMLSelectElement);
  #roster = "";

  /**
   * @param {Setup} setup
   * @param {HTMLCanvasElement} canvas
   */
  constructor({ seconds, solids }, canvas) {
    this.seconds = seconds;
    this.follower = new Follower(solids);
    this.orbit = new Orbit(canvas, []);
    this.#seek.max = `${seconds}`;
    this.#seek.addEventListener("input", () => (this.now = this.#seek.valueAsNumber));
    const toggle = () => {
      this.#paused = !this.#paused;
      if (this.now >= seconds) this.now = 0;
    };
    byId("pause").addEventListener("click", toggle);
    addEventListener("keydown", (event) => {
      const skip = { ArrowLeft: -5, ArrowRight: 5 }[event.code];
      if (document.body.dataset.state !== "replay" || (!skip && event.code !== "Space")) return;
      event.preventDefault();
      if (skip) this.now = clamp(this.now + skip, 0, seconds);
      else toggle();
    });
  }

  /** @returns {Request} */
  request() {
    return { at: this.now, follow: Number(this.#follow.value) };
  }

  context() {
    return this.request();
  }

  /** @type {(frame: Frame, events: GameEvent[], dt: number) => Camera} */
  direct({ self, characters, movers, players = [] }, _events, dt) {
    this.follower.movers = movers ?? [];
    const watching = document.body.dataset.state === "replay", angle = byId("angle", HTMLSelectElement).value;
    if (watching && !this.#paused) this.now = Math.min(this.now + dt * Number(byId("speed", HTMLSelectElement).value), this.seconds);
    this.#paused ||= this.now >= this.seconds;
    this.#seek.valueAsNumber = this.now;
    write(byId("pause"), this.#paused ? "Play" : "Pause");
    write(byId("time"), `${clock(this.now)} / ${clock(this.seconds)}`);

    const everyone = [...players].sort((p, q) => p.id - q.id), roster = everyone.map(({ id }) => id).join();
    if (roster !== this.#roster && everyone.length > 0) {
      const followed = this.#follow.value;
      this.#follow.replaceChildren(...everyone.map(({ id, name }) => new Option(name, `${id}`, false, `${id}` === followed)));
      this.#roster = roster;
    }
    const own = characters?.find((c) => c.id === self?.id), above = angle === "above" || !self || !own;
    this.orbit.active = above && watching;
    if (!above) return this.follower.follow(self, own.position[1], { behind: angle === "behind" || own.down, lazy: angle === "behind" }, dt);
    this.follower.out = 1;
    return this.orbit.camera();
  }
}
