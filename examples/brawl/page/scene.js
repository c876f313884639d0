// Draws the floe from above, in metres.
import { component } from "afterblow";

import { colour, element, rules } from "./shared.js";

/** @typedef {import("afterblow").Frame} Frame */
/** @typedef {{x: number, z: number}} Place */

const ink = "#14273a", shadow = "#14273a30", snow = "#ffffff", beak = "#ffa62b", danger = "#e5484d";
const canvas = /** @type {HTMLCanvasElement} */ (element("floe"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** zoom is CSS pixels to a metre, and self is where the own penguin was last drawn. */
export const camera = { zoom: 1, self: { x: 0, z: 0 } };

/** @type {{at: Place, radius: number, stroke: string, began: number}[]} */
let ripples = [];
/** @type {Map<number, {text: string, until: number}>} */
const shouts = new Map();
/**
 * Each character's in the frame before, since a slam has spent its rush by the time that its cue is seen.
 * @type {Map<number, number>}
 */
const reaches = new Map();

/** @param {Frame} frame */
export function draw(frame) {
  const now = performance.now(), living = frame.characters.filter((c) => !c.tags.includes("State.Dead"));
  react(frame, now);
  fit();
  floe(frame);
  ripples = ripples.filter((r) => now - r.began < 400);
  for (const r of ripples) {
    const age = (now - r.began) / 400;
    pen.globalAlpha = 1 - age;
    ring(r.at, r.radius * Math.min(1, 0.4 + 2 * age), 1, 0.14, r.stroke);
  }
  pen.globalAlpha = 1;
  reaches.clear();
  for (const c of living) character(frame, c);
  for (const { position: at } of frame.projectiles) {
    oval(at.x + 0.1, at.z + 0.25, 0.25, 0.22, shadow);
    oval(at.x, at.z, 0.25, 0.25, snow);
    ring(at, 0.25, 1, 0.05, "#6fa3c4");
  }
  for (const p of frame.players) {
    const at = living.find((c) => c.id === p.character)?.position, said = shouts.get(p.id);
    if (at) caption(at, 1.35, p.active ? p.name : `${p.name} (away)`, ink, snow);
    if (at && said && now < said.until) caption(at, -1.2, said.text, snow, ink);
  }
}

/**
 * Turns the frame's events into things to draw for a while.
 * @param {Frame} frame
 * @param {number} began
 */
function react(frame, began) {
  for (const e of frame.events) {
    const source = frame.characters.find((c) => c.id === e.source);
    if (e.kind === "cue" && e.detail === "started") {
      ripples.push({ at: e.point, radius: reaches.get(e.source) ?? 0, stroke: "#2b8cf0", began });
    } else if (e.kind === "impact" && !e.predicted && e.target) {
      ripples.push({ at: e.point, radius: 0.8, stroke: beak, began });
    } else if (e.kind === "tagGained" && e.name === "State.Dead" && source) {
      ripples.push({ at: source.position, radius: 1.6, stroke: snow, began });
    } else if (e.kind === "message") {
      const { Player, Text } = JSON.parse(e.detail);
      shouts.set(Player, { text: Text, until: began + 4000 });
    } else if (e.kind === "roster") {
      shouts.delete(e.source);
    }
  }
}

/** Clears the canvas, and centres the floe in the window. */
function fit() {
  const width = Math.floor(innerWidth * devicePixelRatio), height = Math.floor(innerHeight * devicePixelRatio);
  if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
  camera.zoom = Math.min(innerWidth, innerHeight) / (2 * rules.floe + 2.5);
  pen.reset();
  pen.setTransform(camera.zoom * devicePixelRatio, 0, 0, camera.zoom * devicePixelRatio, width / 2, height / 2);
  pen.lineCap = "round";
}

/** @param {Frame} frame */
function floe(frame) {
  ring({ x: 0, z: 0.2 }, rules.floe + 0.6 + 0.15 * Math.sin(frame.elapsed), 1, 0.12, "#ffffff28");
  oval(0, 0.4, rules.floe, rules.floe, "#7db7d8");
  oval(0, 0, rules.floe, rules.floe, "#f4fbff");
  oval(0, 0, rules.floe - 0.6, rules.floe - 0.6, "#d9eefa");
  pen.save();
  for (let i = 0; i < 14; i++) { // old skate marks
    pen.rotate(2.4);
    ring({ x: 2 + 0.33 * i, z: 0 }, 2 + (i % 3), 0.16, 0.05, "#ffffffb0");
  }
  pen.restore();

  // The hole takes the colour of whoever has it alone.
  const anglers = frame.characters.filter((c) => c.player && Math.hypot(c.position.x, c.position.z) < rules.hole);
  oval(0, 0, rules.hole, rules.hole, "#c4e2f4");
  ring({ x: 0, z: 0 }, rules.hole, 1, 0.14, anglers.length > 1 ? ink : anglers.length ? colour(frame, anglers[0].player) : "#9cc6df");
  oval(0, 0, 0.9, 0.9, "#7db7d8");
  oval(0, 0.08, 0.82, 0.8, "#17587f");
  pen.save();
  pen.rotate(1.5 * frame.elapsed);
  oval(0, 0.42, 0.26, 0.11, beak);
  oval(0.29, 0.42, 0.06, 0.14, beak);
  pen.restore();
}

/**
 * @param {Frame} frame
 * @param {import("afterblow").Character} c
 */
function character(frame, c) {
  const at = c.position, scarf = colour(frame, c.player), rush = component(frame, c.id, "rush")?.Level ?? 0;
  const reach = rules.leastReach + (rules.mostReach - rules.leastReach) * rush;
  reaches.set(c.id, reach);
  if (c.tags.includes("State.Rearing")) oval(at.x, at.z, reach, reach, danger + "50");
  else if (rush > 0 && c.player) oval(at.x, at.z, reach, reach, scarf + "24");
  if (c.id === frame.self) {
    camera.self = at;
    ring(at, 0.82, 1 - (frame.gauges.find((g) => g.ability === "slam")?.fraction ?? 0), 0.1, scarf);
  }

  // In a body's own space it faces down the screen.
  pen.save();
  pen.translate(at.x, at.z);
  if (frame.kinds[c.kind].name === "walrus") {
    oval(0.08, 0.2, 0.95, 0.95, shadow);
    pen.rotate(-c.yaw);
    oval(0, -0.92, 0.48, 0.2, "#6e4b3a");
    oval(0, 0.15, 1.1, 0.22, "#6e4b3a");
    oval(0, 0, 0.78, rules.walrus, "#94684f");
    pair(0.17, 0.98, 0.09, 0.33, "#6e4b3a");
    pair(0.17, 0.98, 0.06, 0.3, "#fff3d6");
    pair(0.17, 0.66, 0.23, 0.18, "#c9a184");
    pair(0.27, 0.33, 0.07, 0.07, ink);
  } else {
    oval(0.06, 0.16, 0.56, 0.56, shadow);
    pen.rotate(-c.yaw);
    oval(0, -0.03, 0.7, 0.15, ink);
    oval(0, 0, rules.penguin, rules.penguin, ink);
    oval(0, 0.06, 0.42, 0.42, scarf);
    oval(0, 0.54, 0.1, 0.19, beak);
    oval(0, 0.16, 0.31, 0.31, ink);
    pair(0.13, 0.28, 0.1, 0.11, snow);
    pair(0.12, 0.31, 0.045, 0.045, ink);
  }
  pen.restore();
}

/** @typedef {(x: number, y: number, rx: number, ry: number, fill: string) => void} Oval */

/** @type {Oval} */
function oval(x, y, rx, ry, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.ellipse(x, y, rx, ry, 0, 0, 2 * Math.PI);
  pen.fill();
}

/** @type {Oval} */
function pair(x, y, rx, ry, fill) {
  oval(-x, y, rx, ry, fill);
  oval(x, y, rx, ry, fill);
}

/**
 * Strokes a share of a circle, clockwise from the top.
 * @type {(at: Place, radius: number, share: number, width: number, stroke: string) => void}
 */
function ring(at, radius, share, lineWidth, strokeStyle) {
  Object.assign(pen, { lineWidth, strokeStyle });
  pen.beginPath();
  pen.arc(at.x, at.z, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
  pen.stroke();
}

/**
 * Writes outlined text, at one size whatever the zoom.
 * @type {(at: Place, below: number, text: string, fill: string, outline: string) => void}
 */
function caption(at, below, text, fillStyle, strokeStyle) {
  pen.save();
  pen.translate(at.x, at.z + below);
  pen.scale(1 / camera.zoom, 1 / camera.zoom);
  Object.assign(pen, { font: "600 13px system-ui, sans-serif", textAlign: "center", lineJoin: "round", lineWidth: 4, fillStyle, strokeStyle });
  pen.strokeText(text, 0, 0);
  pen.fillText(text, 0, 0);
  pen.restore();
}
