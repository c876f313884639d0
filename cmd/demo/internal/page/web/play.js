/** @import {Camera, Frame, GameEvent, Request, Send, Setup} from "./types.js" */
/** @import {Sound} from "./sound.js" */
import { Follower } from "./camera.js";
import { Controls, bindings } from "./controls.js";
import { byId, make, write } from "./dom.js";
import { Lab } from "./lab.js";
import { wrap } from "./math.js";
import { NetGraph } from "./netgraph.js";

/** A live match. Its counterpart is Replay. */
export class Play {
  /** The clock for effects, in seconds. */
  now = 0;
  /** The seconds of the match that the last picture took. */
  elapsed = 0;
  /** False until the first click, while the Go side has the seat. */
  #seated = false;
  /** The serial of the frame on the screen, which shots are judged against. */
  #seen = 0;
  #graph = new NetGraph("player");
  follower = new Follower();

  /**
   * @param {Setup} setup
   * @param {Send} send
   * @param {HTMLCanvasElement} canvas
   * @param {Sound} sound
   */
  constructor(setup, send, canvas, sound) {
    this.lab = new Lab(setup, send);
    this.controls = new Controls(canvas, setup.buttons, () => send(this.request()));
    /** @type {Record<string, string>} */
    const names = { fire: "rifle", light: "combo", throw: "grenade", left: "lean left", right: "lean right", take: "take a gun" };
    const keys = [["WASD", "move"], ["Tab", "scores"], ...bindings.map(([action, , label]) => [label, names[action] ?? action]), ["M", "mute"]];
    byId("keys").append(...keys.map(([label, action]) => make("li", "", make("kbd", "", label), ` ${action}`)));
    const greeting = setup.mode === "remote" ? "You have joined a remote server." : "The match goes on without you.";
    write(byId("stand-in"), setup.standIn ? "A bot keeps your seat until you take it, and you start from zero." : greeting);

    for (const target of [byId("play"), ...byId("experiments").querySelectorAll("button"), canvas]) {
      target.addEventListener("click", async () => {
        if (document.body.dataset.state !== "paused") return;
        try {
          sound.wake();
          await canvas.requestPointerLock();
        } catch {
          write(byId("stand-in"), "The browser kept the pointer. Click again."); // as it does just after Esc
        }
      });
    }
    document.addEventListener("pointerlockchange", () => {
      this.#seated ||= this.controls.locked;
      write(byId("stand-in"), "The match goes on without you.");
    });
    addEventListener("keydown", (event) => {
      const perk = setup.perks[Number(event.code.replace("Digit", "")) - 1];
      if (event.repeat) return;
      if (perk && this.controls.locked) send({ buy: perk });
      if (event.code === "Space" && this.controls.locked) send({ skip: true });
    });
  }

  get state() {
    return this.controls.locked ? "playing" : "paused";
  }

  get wantsRoster() {
    return this.controls.holds("Tab");
  }

  /** @returns {Request} */
  request() {
    return this.#seated ? { input: this.controls.take(this.#seen) } : {};
  }

  /**
   * Takes in the frame that is about to be drawn, and says where from.
   * @type {(frame: Frame, events: GameEvent[], dt: number) => Camera}
   */
  direct(frame, events, dt) {
    const { serial, self, characters, movers, net } = frame;
    const { controls } = this, own = characters?.find((c) => c.id === self?.id);
    this.now += this.elapsed = dt;
    this.#seen = serial;
    this.follower.movers = movers ?? [];
    this.lab.update(frame);
    if (net) this.#graph.update(net, performance.now() / 1000);
    if (!self || !own) return { eye: [0, 18, -26], yaw: 0, pitch: -0.65 };
    if (!this.#seated) Object.assign(controls, { yaw: self.yaw, pitch: self.pitch });
    for (const { type, yaw } of events) {
      if (type === "teleport") Object.assign(controls, { yaw, pitch: 0 });
      if (type === "turn" && this.#seated) controls.yaw = wrap(controls.yaw + yaw);
    }
    if (self.watched) return this.follower.follow(self, own.position[1], { behind: Boolean(self.combo), lazy: false }, dt);
    // The aim is the mouse's own, and does not wait for the Go client.
    const head = { eye: self.eye, yaw: controls.yaw, pitch: controls.pitch };
    return this.follower.follow(head, own.position[1], { behind: !this.#seated || own.down || Boolean(self.combo), lazy: !this.#seated }, dt);
  }
}
