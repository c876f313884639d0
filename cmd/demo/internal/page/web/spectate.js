/** @import {Camera, Frame, GameEvent, Request, Vec} from "./types.js" */
/** @import {Sound} from "./sound.js" */
import { Follower } from "./camera.js";
import { byId, nameOf, render } from "./dom.js";
import { UP, add, axes, clamp } from "./math.js";
import { NetGraph } from "./netgraph.js";

const metresASecond = 10;

/** A live match, seen through a player's eyes or from the air. Its counterparts are Play and Replay. */
export class Spectate {
  state = "spectating";
  now = 0;
  elapsed = 0;
  wantsRoster = false;
  follower = new Follower();
  /** The player that is followed, unless the camera flies. */
  #player = 0;
  #flying = false;
  /** @type {number[]} */
  #players = [];
  /** @type {Camera} */
  #camera = { eye: [0, 18, -26], yaw: 0, pitch: -0.65 };
  /** @type {Set<string>} */
  #down = new Set();
  #graph = new NetGraph("spectator");

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Sound} sound
   */
  constructor(canvas, sound) {
    /** @type {[button: string, code: string, act: () => void][]} */
    const acts = [
      ["previous", "ArrowLeft", () => this.#step(-1)], ["next", "ArrowRight", () => this.#step(1)],
      ["fly", "KeyF", () => (this.#flying = !this.#flying)], ["table", "KeyT", () => (this.wantsRoster = !this.wantsRoster)],
    ];
    for (const [id, , act] of acts) byId(id).addEventListener("click", act);
    addEventListener("click", () => sound.wake());
    addEventListener("keydown", ({ code, repeat }) => {
      this.#down.add(code);
      if (!repeat) acts.find(([, key]) => key === code)?.[2]();
    });
    addEventListener("keyup", ({ code }) => this.#down.delete(code));
    addEventListener("blur", () => this.#down.clear());
    canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons === 0) return;
      this.#camera.yaw -= movementX * 0.004;
      this.#camera.pitch = clamp(this.#camera.pitch - movementY * 0.004, -1.5, 1.5);
    });
  }

  /** @param {number} by */
  #step(by) {
    this.#flying = false;
    this.#player = this.#players.at((this.#players.indexOf(this.#player) + by) % this.#players.length) ?? 0;
  }

  /** @returns {Request} */
  request() {
    return { follow: this.#flying ? 0 : this.#player };
  }

  /** @type {(frame: Frame, events: GameEvent[], dt: number) => Camera} */
  direct({ self, characters, movers, players = [], net }, _events, dt) {
    this.now += this.elapsed = dt;
    this.follower.movers = movers ?? [];
    this.#players = players.map(({ id }) => id).sort((a, b) => a - b);
    if (!this.#players.includes(this.#player)) this.#player = this.#players[0] ?? 0;
    if (net) this.#graph.update(net, performance.now() / 1000);
    const own = characters?.find((c) => c.id === self?.id), who = players.find(({ id }) => id === self?.player);
    render(byId("watched"), who && { name: who.name, team: who.team }, (name) => (name ? [nameOf(name)] : ["Flying free"]));
    byId("fly").ariaPressed = `${this.#flying}`;
    byId("table").ariaPressed = `${this.wantsRoster}`;
    if (self && own) return (this.#camera = this.follower.follow(self, own.position[1], { behind: own.down || Boolean(self.combo), lazy: false }, dt));
    this.follower.out = 1;
    const { forward, right } = axes(this.#camera);
    for (const [more, less, way] of /** @type {[string, string, Vec][]} */ ([["KeyW", "KeyS", forward], ["KeyD", "KeyA", right], ["KeyE", "KeyQ", UP]])) {
      this.#camera.eye = add(this.#camera.eye, way, (Number(this.#down.has(more)) - Number(this.#down.has(less))) * metresASecond * dt);
    }
    return this.#camera;
  }
}
