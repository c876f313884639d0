// What the things in a frame look like.

/** @import {Vec, Character} from "./types.js" */
/** @import {Scene, Shapes} from "./gl/scene.js" */
import { UP, add, cross, direction, ends, length, mix, scale, sub, unit } from "./math.js";
import { colours, teamColour } from "./palette.js";

/** @type {(hitbox: string, team: Vec) => Vec} */
function paint(hitbox, team) {
  if (/head|forearm|lowerarm|shin/.test(hitbox)) return colours.shell;
  return /belly|hips|hand|foot/.test(hitbox) ? colours.suit : team;
}

/**
 * A body is its hitboxes and nothing more, but for a visor to show where it looks.
 * @param {Shapes} shapes
 * @param {Character} character
 * @param {string[]} hitboxes their names
 * @param {number} hurt from 0 to 1, to flash it white
 */
export function drawCharacter(shapes, { team, body, yaw, down, sword, rifle, montage, holding }, hitboxes, hurt) {
  const colour = scale(teamColour(team), down ? 0.25 : 0.8);
  body.forEach((part, i) => {
    const [a, b] = ends(part), radius = part[6], name = hitboxes[i] ?? "";
    shapes.capsule(a, b, radius, mix(paint(name, colour), colours.white, 0.25 * hurt), 0.06 + 0.8 * hurt);
    if (name === "head" && !down) {
      const middle = add(mix(a, b, 0.6), direction(yaw, 0), 0.56 * radius), side = direction(yaw + Math.PI / 2, 0);
      shapes.capsule(add(middle, side, 0.3 * radius), add(middle, side, -0.3 * radius), 0.5 * radius, colour, 1.6);
    }
  });
  if (rifle) drawRifle(shapes, ...ends(rifle), UP, colour, holding === "marksman");
  if (sword) drawSword(shapes, ...ends(sword), colour, montage === "combo");
}

/** @type {(shapes: Shapes, butt: Vec, muzzle: Vec, upward: Vec, colour: Vec, scoped: boolean) => void} */
export function drawRifle(shapes, butt, muzzle, upward, colour, scoped) {
  const along = sub(muzzle, butt), size = length(along), up = unit(cross(cross(along, upward), along));
  /** @type {(t: number, y: number) => Vec} */
  const at = (t, y) => add(add(butt, along, t), up, y * size);
  /** @type {(a: Vec, b: Vec, width: number, height: number, colour: Vec, glow?: number) => void} */
  const part = (a, b, width, height, tint, glow) => shapes.bar(a, b, add(up, along, 0.01), width * size, height * size, tint, glow);
  part(at(0, -0.025), at(0.22, -0.005), 0.045, 0.09, colours.suit);
  part(at(0.2, 0), at(0.56, 0), 0.062, 0.1, colours.steel);
  part(at(0.54, 0.002), at(0.82, 0.002), 0.07, 0.082, colours.shell);
  part(at(0.57, 0.008), at(0.79, 0.008), 0.074, 0.012, colour, 2);
  part(at(0.27, 0.012), at(0.5, 0.012), 0.066, 0.022, colour, 0.2);
  part(at(0.24, 0.054), at(0.78, 0.05), 0.024, 0.014, colours.suit);
  part(at(0.33, 0.078), at(0.43, 0.078), 0.038, 0.04, colours.suit);
  part(at(0.328, 0.08), at(0.432, 0.08), 0.022, 0.022, colour, 2.5);
  part(at(0.47, -0.03), at(0.5, -0.2), 0.04, 0.075, colours.suit);
  part(at(0.8, 0.005), at(0.95, 0.005), 0.026, 0.026, colours.suit);
  part(at(0.93, 0.005), at(1, 0.005), 0.04, 0.04, colours.steel);
  if (!scoped) return;
  part(at(0.26, 0.1), at(0.6, 0.1), 0.056, 0.056, colours.gold, 0.3);
  part(at(1, 0.005), at(1.3, 0.005), 0.03, 0.03, colours.gold, 0.3);
}

/** @type {(shapes: Shapes, hilt: Vec, tip: Vec, colour: Vec, swinging: boolean) => void} */
function drawSword(shapes, hilt, tip, colour, swinging) {
  shapes.capsule(mix(hilt, tip, -0.16), hilt, 0.02, colours.suit);
  shapes.bar(hilt, mix(hilt, tip, 0.025), UP, 0.04, 0.13, colours.steel);
  shapes.bar(hilt, mix(hilt, tip, 0.96), UP, 0.012, 0.052, colours.shell, swinging ? 1 : 0);
  shapes.capsule(hilt, tip, 0.011, colour, swinging ? 5 : 1);
}

/**
 * Draws the rifle and arms of a first-person view, and returns the muzzle. They
 * are shrunk towards the eye, so that they never poke into a wall.
 * @param {Scene} scene
 * @param {Character} character
 * @param {{sway: Vec, kick: number, lowered: number}} pose
 */
export function drawHands(scene, { team, holding }, { sway, kick, lowered }) {
  const { forward, right, up } = scene.axes, shrink = 0.3, colour = scale(teamColour(team), 0.8);
  /** @type {(x: number, y: number, z: number) => Vec} */
  const at = (x, y, z) => {
    const across = x + sway[0] - lowered * 0.25 * z, above = y + sway[1] + kick * 0.025 * z - lowered * (0.04 + 0.3 * z);
    return add(scene.camera.eye, add(add(scale(right, across), up, above), forward, z - kick * 0.04), shrink);
  };
  const muzzle = at(0.21, -0.2, 1.14);
  drawRifle(scene.shadowless, at(0.26, -0.25, 0.32), muzzle, up, colour, holding === "marksman");
  for (const [hand, wrist, elbow] of [
    [at(0.21, -0.26, 0.92), at(0.18, -0.295, 0.87), at(0.06, -0.5, 0.6)],
    [at(0.25, -0.31, 0.58), at(0.26, -0.35, 0.53), at(0.36, -0.5, 0.3)],
  ]) {
    scene.shadowless.capsule(hand, wrist, 0.04 * shrink, colours.suit);
    scene.shadowless.capsule(mix(wrist, elbow, 0.08), mix(wrist, elbow, 0.14), 0.046 * shrink, colour, 0.2);
    scene.shadowless.capsule(mix(wrist, elbow, 0.2), elbow, 0.047 * shrink, colours.shell);
  }
  return muzzle;
}

/**
 * Draws what a character's tags say of it.
 * @type {(scene: Scene, character: Character, now: number) => void}
 */
export function drawAuras(scene, { position, yaw, tags = [] }, now) {
  /** @type {(height: number) => Vec} */
  const over = (height) => add(position, UP, height);
  for (const tag of tags) {
    if (tag === "State.Shielded") scene.ghosts.capsule(over(0.65), over(1.25), 0.72, colours.frost, 0.12, 0.05);
    for (let turn = -0.9; tag === "State.Guarding" && turn < 1; turn += 0.45) {
      const ahead = direction(yaw + turn, 0);
      scene.ghosts.capsule(add(over(0.8), ahead, 0.6), add(over(1.55), ahead, 0.6), 0.11, colours.gold, 0.35, 0.1);
    }
    if (tag === "State.Hasted") scene.ring(over(0.05 + ((now * 2) % 1) * 0.5), 0.5, 0.06, colours.gold, 1 - ((now * 2) % 1));
    if (tag === "State.Ailing.Slowed") scene.ring(over(0.06), 0.5, 0.12, colours.frost, 0.9);
    for (let i = 0; i < 5; i++) {
      const rise = (now * 0.8 + i / 5) % 1;
      if (tag === "State.Stunned") scene.spark(add(over(1.98), direction(now * 6 + i * 1.257, 0), 0.24), 0.07, colours.gold, 1.5);
      if (tag === "State.Ailing.Poisoned") scene.spark(add(over(0.7 + rise), direction(i * 2.5, 0), 0.3), 0.1, colours.poison, 1.4 * (1 - rise));
    }
  }
}

/** @type {(scene: Scene, at: Vec, now: number) => void} */
export function drawMedkit(scene, at, now) {
  const middle = add(at, UP, 0.06 * Math.sin(now * 2.5)), side = direction(now * 1.5, 0);
  scene.solid.bar(add(middle, side, -0.24), add(middle, side, 0.24), UP, 0.15, 0.15, colours.heal, 0.7);
  scene.solid.bar(add(middle, UP, -0.24), add(middle, UP, 0.24), side, 0.151, 0.15, colours.heal, 0.7);
  scene.spark(middle, 0.75, colours.heal, 0.35);
  scene.ring(add(at, UP, -0.57), 0.55, 0.07, colours.heal, 1);
}

/** @type {(scene: Scene, at: Vec, velocity: Vec, colour: Vec) => void} */
export function drawGrenade(scene, at, velocity, colour) {
  scene.beam(add(at, velocity, -Math.min(0.12, length(sub(at, scene.camera.eye)) / 40)), at, 0.12, colour, 0, 0.9);
  scene.solid.capsule(add(at, UP, -0.03), add(at, UP, 0.03), 0.075, colours.steel);
  scene.solid.capsule(at, at, 0.085, colour, 2);
  scene.spark(at, 0.32, colour, 0.7);
}
