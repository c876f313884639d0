/** @import {Capsule, Request, Send, Setup, Shot, Summary, Vec} from "./types.js" */
import { nameOf } from "./board.js";
import { Orbit } from "./camera.js";
import { byId, make, write } from "./dom.js";
import { Scene } from "./gl/scene.js";
import { UP, add, cross, direction, ends, length, mix, scale, sub } from "./math.js";
import { colours, teamColour } from "./palette.js";

/** @type {Record<string, string>} */
const modes = { nth: "Every Nth", ondemand: "On demand", capsule: "Capsule", off: "Off" };
const layers = /** @type {const} */ (["drawn", "rewound", "present"]);

/** @type {(metres: number) => string} */
const millimetres = (metres) => `${(1000 * metres).toFixed(metres < 0.1 ? 1 : 0)} mm`;
/** @type {(body: Capsule[]) => Vec} */
const middle = (body) => scale(body.flatMap(ends).reduce((sum, end) => add(sum, end)), 0.5 / body.length);

/** A list of recent shots, and one of them frozen. */
export class Inspector {
  open = false;
  #ownOnly = true;
  /** @type {Summary[]} */
  #shots = [];
  #picked = 0;
  /** @type {Shot | undefined} */
  #shot;

  /**
   * @param {Setup} setup
   * @param {Send} send
   * @param {HTMLCanvasElement} canvas
   * @param {() => Request} context says where a replay is
   */
  constructor(setup, send, canvas, context) {
    this.remote = setup.mode === "remote";
    this.ask = (/** @type {Request} */ request) => send({ ...context(), ...request });
    this.orbit = new Orbit(canvas, setup.solids);
    const [own, all, refresh] = byId("whose").querySelectorAll("button");
    if (setup.mode === "replay") write(own, "This player's");
    refresh.hidden = setup.mode === "replay";
    all.hidden = this.remote;
    refresh.addEventListener("click", () => this.ask({ list: true }));
    for (const button of [own, all]) {
      button.addEventListener("click", () => {
        this.#ownOnly = button === own;
        this.#showList();
      });
    }
    addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.code], listed = this.#listed();
      const next = step && listed[listed.findIndex(({ id }) => id === this.#picked) + step];
      if (!this.open || !next) return;
      event.preventDefault();
      this.#pick(next.id);
    });
  }

  toggle() {
    this.open = this.orbit.active = !this.open;
    if (this.open) this.ask({ list: true });
  }

  #listed() {
    return this.#shots.filter(({ own }) => own || !this.#ownOnly);
  }

  /** @param {Summary[]} shots the newest first */
  list(shots) {
    this.#shots = shots;
    this.#ownOnly = shots.some(({ own }) => own) || this.remote;
    const listed = this.#listed(), first = listed.find(({ outcome, disputed }) => outcome === "hit" || disputed) ?? listed[0];
    if (first) {
      this.#pick(first.id);
      return;
    }
    this.#showList();
    this.#shot = undefined;
    write(byId("outcome"), "No shots yet");
    write(byId("reason"), "Shots from the rifle are listed here.");
    byId("figures").replaceChildren();
  }

  /** @param {number} id */
  #pick(id) {
    this.#picked = id;
    this.ask({ shot: id });
    this.#showList();
  }

  #showList() {
    const [own, all] = byId("whose").querySelectorAll("button");
    own.ariaPressed = `${this.#ownOnly}`;
    all.ariaPressed = `${!this.#ownOnly}`;
    byId("shot-list").replaceChildren(...this.#listed().map(({ id, shooter, team, outcome, hitbox, disputed }) => {
      const words = (hitbox || outcome) + (disputed ? ", disputed" : "");
      const button = make("button", "", nameOf({ name: shooter, team }), make("span", disputed ? "disputed" : outcome, words));
      button.ariaPressed = `${id === this.#picked}`;
      button.addEventListener("click", () => this.#pick(id));
      return make("li", "", button);
    }));
    byId("shot-list").querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Shot} shot */
  show(shot) {
    this.#shot = shot;
    write(byId("outcome"), shot.outcome);
    byId("outcome").className = shot.disputed ? "disputed" : shot.outcome;
    write(byId("reason"), shot.reason);
    /** @type {[string, string | false][]} */
    const figures = [
      ["Shooter", shot.shooter],
      ["Target", shot.target],
      ["Range", `${length(sub(shot.drawn ? middle(shot.drawn) : shot.to, shot.from)).toFixed(1)} m`],
      ["Rewind mode", modes[shot.mode]],
      ["Rewound by", shot.depth !== undefined && `${shot.depth.toFixed(0)} ms`],
      ["Target had moved", shot.moved !== undefined && millimetres(shot.moved)],
      ["Error, drawn to rewound", shot.error !== undefined && millimetres(shot.error)],
    ];
    byId("figures").replaceChildren(...figures.flatMap(([name, value]) => (value ? [make("dt", "", name), make("dd", "", value)] : [])));
    for (const layer of layers) byId(`show-${layer}`, HTMLInputElement).disabled = !shot[layer] && !(layer === "present" && shot.feet);
    write(byId("verdict-note"), this.remote
      ? "This server runs elsewhere, so what it rewound is not available here. Replay its recording to see that."
      : "Drag to orbit, scroll to zoom, ↑ ↓ for other shots. The error is that of the worst hitbox.");
    this.#aim(shot);
  }

  /**
   * Looks at the target from the shooter's side, where there is room and its two places are apart.
   * @param {Shot} shot
   */
  #aim({ from, to, drawn, rewound, present, movers }) {
    const { orbit } = this, body = drawn ?? rewound, along = sub(to, from), yaw = Math.atan2(along[0], along[2]);
    orbit.movers = movers ?? [];
    const then = body ? middle(body) : mix(to, from, 0.4 / (length(along) || 1)), now = present ? middle(present) : then;
    const apart = length(sub(now, then)) < 4 ? length(sub(now, then)) : 0;
    Object.assign(orbit, { focus: apart ? mix(then, now, 0.5) : then, pitch: -0.24, distance: 2.1 + 0.45 * apart });
    const worth = (/** @type {number} */ side) => 3 * orbit.room(side) + length(cross(sub(now, then), direction(side, 0))) - 0.1 * Math.abs(side - yaw);
    orbit.yaw = [0.6, -0.6, 1, -1, 1.4, -1.4].map((turn) => yaw + turn).reduce((best, side) => (worth(side) > worth(best) ? side : best));
  }

  compose() {
    const scene = new Scene(this.orbit.camera()), shot = this.#shot;
    if (!shot) return scene;
    scene.movers = shot.movers ?? [];
    const [drawn, rewound, present] = layers.map((layer) => (byId(`show-${layer}`, HTMLInputElement).checked ? shot[layer] ?? [] : []));
    for (const { body, team } of shot.others ?? []) {
      if (length(sub(middle(body), scene.camera.eye)) < 1.2) continue;
      for (const part of body) scene.solid.capsule(...ends(part), part[6], mix(teamColour(team), colours.steel, 0.7));
    }
    for (const part of drawn) scene.solid.capsule(...ends(part), part[6], colours.drawn, 0.1);
    // A rewound body may be the drawn one to the bit, so it is drawn a little proud.
    for (const part of rewound) scene.ghosts.capsule(...ends(part), part[6] + 0.004, colours.rewound, 0.75, 0.03);
    for (const part of present) scene.ghosts.capsule(...ends(part), part[6] - 0.002, colours.present, 0, 0.25);
    if (shot.feet && byId("show-present", HTMLInputElement).checked) scene.ring(add(shot.feet, UP, 0.02), 0.45, 0.04, colours.present, 1.4);

    const colour = shot.outcome === "hit" ? colours.heal : colours.fire;
    scene.shadowless.capsule(shot.from, shot.to, 0.003, colour, 3);
    scene.beam(shot.from, shot.to, 0.016, colour, 0.7);
    scene.shadowless.capsule(shot.to, shot.to, 0.022, colours.white, 3);
    scene.spark(mix(shot.to, scene.camera.eye, 0.08), 0.14, colour, 1.2);
    return scene;
  }
}
