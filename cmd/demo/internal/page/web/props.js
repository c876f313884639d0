// The things that stop neither feet nor shots: ladders, guns on the ground, and smoke.

/** @import {Prop, Vec} from "./types.js" */
/** @import {Scene} from "./gl/scene.js" */
import { UP, add, clamp, direction, dot, length, noise, sub } from "./math.js";
import { drawRifle } from "./models.js";
import { colours } from "./palette.js";

/** @type {(scene: Scene, prop: Prop, now: number) => void} */
export function drawProp(scene, { name, position, half, radius }, now) {
  if (name === "ladder") drawLadder(scene, position, half);
  else if (name === "cloud") drawCloud(scene, position, radius, now);
  else if (name === "rifle" || name === "marksman") {
    const middle = add(position, UP, 0.35), along = direction(now, 0), colour = name === "marksman" ? colours.gold : colours.shell;
    drawRifle(scene.solid, add(middle, along, -0.5), add(middle, along, 0.5), UP, colour, name === "marksman");
    scene.ring(add(position, UP, -0.05), 0.6, 0.06, colour, 1);
  }
}

/** @type {(scene: Scene, middle: Vec, half: Vec) => void} */
function drawLadder(scene, middle, [x, y, z]) {
  /** @type {(side: number, height: number) => Vec} */
  const at = (side, height) => add(add(middle, x > z ? [x, 0, 0] : [0, 0, z], side), UP, height);
  for (const side of [-1, 1]) scene.solid.capsule(at(side, -y), at(side, y + 0.5), 0.035, colours.gold, 0.15);
  for (let height = 0.3 - y; height <= y; height += 0.3) scene.solid.capsule(at(-1, height), at(1, height), 0.025, colours.gold, 0.15);
}

/**
 * Its core is the whole ball that blocks sight, so that nobody is seen to vanish.
 * @type {(scene: Scene, middle: Vec, radius: number, now: number) => void}
 */
function drawCloud(scene, middle, radius, now) {
  scene.shadowless.capsule(middle, middle, radius, colours.smoke, 0.25);
  for (let i = 0; i < 26; i++) {
    const at = add(middle, direction(i * 2.4 + now * 0.08, Math.asin(i / 20 - 0.3)), 0.8 * radius);
    scene.shadowless.capsule(at, at, radius * (0.3 + 0.14 * noise(i) + 0.02 * Math.sin(now + i)), colours.smoke, 0.25);
  }
}

/**
 * Whether the line between two points meets a cloud.
 * @type {(props: Prop[], from: Vec, to: Vec) => boolean}
 */
export function smoked(props, from, to) {
  const line = sub(to, from);
  return props.some(({ name, position, radius }) => {
    return name === "cloud" && length(sub(position, add(from, line, clamp(dot(sub(position, from), line) / (dot(line, line) || 1), 0, 1)))) < radius;
  });
}
