/** @import {Net} from "./types.js" */
import { byId, make, write } from "./dom.js";

const sampleSeconds = 0.25, samples = 48;
/** Rates are taken over this many samples, and loss over more, since it is a matter of chance. */
const span = 8, longSpan = 32;

/**
 * Each row's scale starts at `full`, and grows to fit.
 * @type {{label: string, unit: string, digits: number, full: number, colour: string, long?: boolean, only?: "player" | "spectator", read: (now: Net, then: Net, seconds: number) => number}[]}
 */
const rows = [
  { label: "RTT", unit: " ms", digits: 0, full: 100, colour: "#4da3ff", read: (now) => now.rtt },
  { label: "Loss", unit: "%", digits: 1, full: 5, colour: "#ff5d6c", long: true, read: (now, then) => (100 * (now.lost - then.lost)) / (now.packets - then.packets || 1) },
  { label: "Delay", only: "player", unit: " ms", digits: 0, full: 100, colour: "#63e6a0", read: (now) => now.sendWait + now.serverWait + now.drawWait },
  { label: "Send", only: "player", unit: " ms", digits: 0, full: 100, colour: "#3fae7a", read: (now) => now.sendWait },
  { label: "Server", only: "player", unit: " ms", digits: 0, full: 100, colour: "#3fae7a", read: (now) => now.serverWait },
  { label: "Draw", only: "player", unit: " ms", digits: 0, full: 100, colour: "#3fae7a", read: (now) => now.drawWait },
  { label: "Behind", only: "spectator", unit: " ms", digits: 0, full: 100, colour: "#63e6a0", read: (now) => now.behind },
  { label: "Down", unit: " kB/s", digits: 1, full: 40, colour: "#b79bff", read: (now, then, seconds) => (now.down - then.down) / seconds / 1000 },
  { label: "Up", unit: " kB/s", digits: 1, full: 40, colour: "#b79bff", read: (now, then, seconds) => (now.up - then.up) / seconds / 1000 },
  { label: "Corrections", only: "player", unit: "/s", digits: 1, full: 5, colour: "#ffd84a", read: (now, then, seconds) => (now.corrections - then.corrections) / seconds },
];

/** The link's last few seconds. */
export class NetGraph {
  /** @type {{at: number, net: Net}[]} */
  #past = [];
  #rows;

  /** @param {"player" | "spectator"} viewer A spectator sends no commands, and predicts nothing. */
  constructor(viewer) {
    this.#rows = rows.filter(({ only = viewer }) => only === viewer).map((row) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 4 * samples, height: 32 }), figure = make("b", "");
      figure.id = `net-${row.label.toLowerCase()}`;
      byId("net").append(make("span", "", row.label), canvas, figure);
      return { ...row, canvas, figure, values: /** @type {number[]} */ ([]) };
    });
  }

  /** @type {(net: Net, now: number) => void} */
  update(net, now) {
    if (now - (this.#past.at(-1)?.at ?? -Infinity) < sampleSeconds) return;
    const past = this.#past.filter((then) => then.net.packets <= net.packets); // totals start again with a resumed connection
    this.#past = [...past.slice(1 - longSpan), { at: now, net }];
    byId("net").hidden = false;
    byId("net").classList.toggle("silent", net.silent);
    for (const { read, values, figure, digits, unit, canvas, full, colour, long } of this.#rows) {
      const then = past.at(long ? 0 : -span) ?? past[0] ?? { at: now - 1, net };
      // A packet that was thought lost may turn up.
      const value = net.silent ? 0 : Math.max(read(net, then.net, now - then.at), 0);
      if (values.push(value) > samples) values.shift();
      write(figure, net.silent ? "no signal" : value.toFixed(digits) + unit);
      const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), top = Math.max(full, ...values);
      pen.clearRect(0, 0, canvas.width, canvas.height);
      pen.fillStyle = colour;
      values.forEach((v, i) => pen.fillRect(4 * (samples - values.length + i), canvas.height, 3, -2 - (v / top) * (canvas.height - 4)));
    }
  }
}
