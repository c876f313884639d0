import type { Character, Event, Frame, Vec3 } from "afterblow";
import { type Material, type Object3D, Vector3 } from "three";

import { grip } from "./gear";
import { heroes } from "./heroes";
import { glow, paint, steel } from "./materials";
import { ball, box, group, ring, tube } from "./shapes";
import type { Stage } from "./stage";

const chain = paint("#c9d1de"), flame = glow("#ffd257", 0.8), healing = glow(heroes.medic.colour, 0.75);

/** Each shot's line: its radius in metres, and for how many milliseconds it shows. */
const tracers: Record<string, [material: Material, radius: number, lasts: number]> = {
  rifle: [glow(heroes.sniper.colour, 0.9), 0.05, 450], pistol: [glow("#fff3b0"), 0.015, 90], beam: [healing, 0.07, 200],
  hook: [chain, 0.045, 350], turret: [glow(heroes.engineer.colour), 0.025, 120],
};

/** Each blast's radius is that of its splash in the kit. */
const blasts: Record<string, [material: Material, radius: number]> = {
  rocket: [glow(heroes.rocketeer.colour, 0.4), 3], grenade: [glow("#ff6a3d", 0.4), 4], mine: [glow(heroes.engineer.colour, 0.4), 3], dart: [healing, 0.7],
};

/** Each flies along Z. */
const projectiles: Record<string, () => Object3D> = {
  rocket: () => group(tube(0.1, 0.45, [0, 0, 0], steel), tube(0.11, 0.2, [0, 0, 0.32], glow(heroes.rocketeer.colour), 0), tube(0, 1.3, [0, 0, -0.9], flame, 0.13)),
  grenade: () => group(ball(0.13, [0, 0, 0], steel), tube(0.14, 0.06, [0, 0, 0], glow("#ff6a3d"))),
  dart: () => group(tube(0, 1.2, [0, 0, -0.5], healing, 0.07), box([0.34, 0.1, 0.1], [0, 0, 0.1], healing), box([0.1, 0.34, 0.1], [0, 0, 0.1], healing)),
};

const vector = (v: Vec3) => new Vector3().copy(v);
const muzzle = (c: Character) => vector(grip).setZ(0.7).applyAxisAngle(new Vector3(0, 1, 0), c.yaw).add(c.position);

/** Lays a line of length one from one point to another. */
function stretch<T extends Object3D>(line: T, from: Vector3, to: Vector3): T {
  line.position.copy(from);
  line.lookAt(to);
  line.scale.z = Math.max(from.distanceTo(to), 0.01);
  return line;
}

function burst(stage: Stage, key: string, at: Vec3, radius: number, lasts: number, material: Material) {
  stage.flash(key, lasts, () => group(ball(0.35, [0, 0, 0], material), ring(1, 0.1, material)), (object, age) => {
    object.position.copy(at);
    object.scale.setScalar(radius * (0.3 + 0.7 * Math.sqrt(age)));
  });
}

function drawImpact(stage: Stage, frame: Frame, e: Event, i: number) {
  const source = frame.characters.find((c) => c.id === e.source), key = `${frame.number} ${i}`;
  // A blast has an impact for each victim, and may come both as predicted and as judged.
  if (e.name in blasts) burst(stage, `${e.name} ${e.source} ${e.generation}`, e.point, blasts[e.name][1], 300, blasts[e.name][0]);
  if (e.blocked && e.target && !e.predicted && frame.phase === 0) burst(stage, `block ${key}`, e.point, 0.6, 250, glow(heroes.duelist.colour, 0.8));
  // One's own shots and swings are drawn as predicted, and the rest as judged.
  if (e.name in blasts || e.predicted !== (e.source === frame.self)) return;
  if (e.name in tracers) {
    const [material, radius, lasts] = tracers[e.name], from = source ? muzzle(source) : vector(e.origin);
    stage.flash(`tracer ${key}`, lasts, () => stretch(tube(radius, 1, [0, 0, 0.5], material), from, vector(e.point)), (line, age) => (line.scale.x = line.scale.y = 1 - 0.8 * age));
  }
  burst(stage, `spark ${key}`, e.point, e.attack === "swing" ? 0.6 : 0.22, 140, e.name === "beam" ? healing : flame);
}

/** Draws what abilities put in the air. */
export function drawEffects(stage: Stage, frame: Frame) {
  for (const p of frame.projectiles) {
    const object = stage.keep(`projectile ${p.shooter} ${p.generation} ${p.index}`, projectiles[p.name]);
    object.position.copy(p.position);
    object.lookAt(vector(p.position).add(p.velocity));
  }
  for (const c of frame.characters) {
    const holder = c.attached && frame.characters.find(({ id }) => id === c.base);
    if (holder) stretch(stage.keep(`chain ${c.id}`, () => tube(0.045, 1, [0, 0, 0.5], chain)), muzzle(holder), new Vector3(0, 1.1, 0).add(c.position));
  }
  frame.events.forEach((e, i) => e.kind === "impact" && drawImpact(stage, frame, e, i));
}
