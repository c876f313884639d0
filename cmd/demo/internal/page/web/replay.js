/** @import {Camera, Frame, GameEvent, Request, Setup} from "./types.js" */
import { Follower, Orbit } from "./camera.js";
import { byId, clock, fineClock, render, write } from "./dom.js";
import { clamp } from "./math.js";

/** A recording. Its counterpart is Play. */
export class Replay {
  state = "replay";
  /** The place in the recording of the frame on the screen, in seconds, and how far it has just moved. */
  now = 0;
  elapsed = 0;
  wantsRoster = false;
  follower = new Follower();
  #playhead = 0;
  #paused = false;
  /** The player that was chosen, who need not be there at every moment. */
  #chosen = 0;
  #seek = byId("seek", HTMLInputElement);
  #follow = byId("follow", HTMLSelectElement);

  /**
   * @param {Setup} setup
   * @param {HTMLCanvasElement} canvas
   */
  constructor({ seconds }, canvas) {
    this.seconds = seconds;
    this.orbit = new Orbit(canvas, false);
    this.#seek.max = `${seconds}`;
    this.#seek.addEventListener("input", () => (this.#playhead = this.#seek.valueAsNumber));
    this.#follow.addEventListener("input", () => (this.#chosen = Number(this.#follow.value)));
    const toggle = () => {
      this.#paused = !this.#paused;
      if (this.#playhead >= seconds) this.#playhead = 0;
    };
    byId("pause").addEventListener("click", toggle);
    byId("scores").addEventListener("click", () => (byId("scores").ariaPressed = `${(this.wantsRoster = !this.wantsRoster)}`));
    addEventListener("keydown", (event) => {
      const skip = { ArrowLeft: -5, ArrowRight: 5 }[event.code];
      if (document.body.dataset.state !== "replay" || (!skip && event.code !== "Space")) return;
      event.preventDefault();
      if (skip) this.#playhead = clamp(this.#playhead + skip, 0, seconds);
      else toggle();
    });
  }

  /** @returns {Request} */
  request() {
    return { at: this.#playhead, follow: this.#chosen || Number(this.#follow.options[0]?.value ?? 0) };
  }

  /** @type {(frame: Frame, events: GameEvent[], dt: number) => Camera} */
  direct({ at, self, characters, movers, players = [] }, _events, dt) {
    this.follower.movers = movers ?? [];
    const watching = document.body.dataset.state === "replay", angle = byId("angle", HTMLSelectElement).value;
    this.now = at;
    this.elapsed = watching && !this.#paused ? dt * Number(byId("speed", HTMLSelectElement).value) : 0;
    this.#playhead = Math.min(this.#playhead + this.elapsed, this.seconds);
    this.#paused ||= this.#playhead >= this.seconds;
    this.#seek.valueAsNumber = this.#playhead;
    write(byId("pause"), this.#paused ? "Play" : "Pause");
    write(byId("time"), `${fineClock(at)} / ${clock(this.seconds)}`);

    const everyone = players.map(({ id, name }) => ({ id, name })).sort((p, q) => p.id - q.id);
    render(this.#follow, everyone, () => everyone.map(({ id, name }) => new Option(name, `${id}`, false, id === this.#chosen)));
    const own = characters?.find((c) => c.id === self?.id), above = angle === "above" || !self || !own;
    this.orbit.active = above && watching;
    if (!above) return this.follower.follow(self, own.position[1], { behind: angle === "behind" || own.down, lazy: angle === "behind" }, this.#paused ? Infinity : dt);
    this.follower.out = 1;
    return this.orbit.camera();
  }
}
