/** @import {Capsule, Setup, Shot, Vec} from "./types.js" */
import { Orbit } from "./camera.js";
import { byId, fineClock, make, write } from "./dom.js";
import { Scene } from "./gl/scene.js";
import { UP, add, clamp, cross, direction, dot, ends, length, mix, scale, sub } from "./math.js";
import { colours, teamColour } from "./palette.js";

/** @type {Record<string, string>} */
const modes = { nth: "Every Nth", ondemand: "On demand", capsule: "Capsule", off: "Off" };
const layers = /** @type {const} */ (["drawn", "rewound", "present"]);

/** @type {(metres: number) => string} */
const millimetres = (metres) => `${(1000 * metres).toFixed(metres < 0.1 ? 1 : 0)} mm`;
/** @type {(body: Capsule[]) => Vec} */
const middle = (body) => scale(body.flatMap(ends).reduce((sum, end) => add(sum, end)), 0.5 / body.length);

/**
 * Whether any of a body is at the eye, or would cover any of someone who stands at a point.
 * @type {(body: Capsule[], eye: Vec, point: Vec) => boolean}
 */
export function inTheWay(body, eye, point) {
  const line = sub(point, eye);
  return body.flatMap(ends).some((end) => {
    const along = dot(sub(end, eye), line) / dot(line, line);
    return along < 1.15 && length(sub(end, add(eye, line, clamp(along, 0, 1)))) < 0.9;
  });
}

/** One shot, frozen. */
export class Inspector {
  /** @type {Shot | undefined} */
  #shot;

  /**
   * @param {Setup} setup
   * @param {HTMLCanvasElement} canvas
   */
  constructor(setup, canvas) {
    this.remote = setup.mode === "remote";
    this.orbit = new Orbit(canvas, true);
    byId("refresh").hidden = setup.mode === "replay";
  }

  /** @type {(heading: string, why: string) => void} */
  clear(heading, why) {
    this.#shot = undefined;
    write(byId("outcome"), heading);
    byId("outcome").className = "";
    write(byId("reason"), why);
    byId("figures").replaceChildren();
  }

  /** @param {Shot} shot */
  show(shot) {
    this.#shot = shot;
    write(byId("outcome"), shot.outcome);
    byId("outcome").className = shot.disputed ? "disputed" : shot.outcome;
    write(byId("reason"), shot.reason);
    const range = length(sub(shot.drawn ? middle(shot.drawn) : shot.to, shot.from));
    /** @type {[string, string | false][]} */
    const figures = [
      ["Time", fineClock(shot.time)],
      [shot.swing ? "Attacker" : "Shooter", shot.shooter.name],
      ["Target", shot.target.name],
      ["Range", range > 0 && `${range.toFixed(1)} m`],
      ["Rewind mode", modes[shot.mode]],
      ["Rewound by", shot.depth !== undefined && `${shot.depth.toFixed(0)} ms`],
      ["Target had moved", shot.moved !== undefined && millimetres(shot.moved)],
      ["Waited for the target", shot.waited !== undefined && `${shot.waited.toFixed(0)} ms`],
      ["The target's guard", shot.defence],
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
    const subjects = [this.orbit.focus, ...[drawn, rewound, present].filter((body) => body.length > 0).map(middle)];
    for (const { body, team } of shot.others ?? []) {
      if (subjects.some((point) => inTheWay(body, scene.camera.eye, point))) continue;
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
