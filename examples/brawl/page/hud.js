// The page's text: the scores, the banner and the state of the link.
import { component } from "afterblow";

import { colour, element, rules } from "./shared.js";

// Corrections are expected only when someone else shoves this player, and stalls when
// the page or the link has stood still.
let corrections = 0, stalls = 0, shownScores = "";

/** @type {(id: string, text: string) => void} */
const show = (id, text) => {
  if (element(id).textContent !== text) element(id).textContent = text;
};

/** @param {string} text */
export const showStatus = (text) => show("status", text);

/** @type {(tag: string, text: string) => HTMLElement} */
const labelled = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

/** @param {import("afterblow").Frame} frame */
export function updateHud(frame) {
  const scores = frame.players
    .filter((p) => p.active)
    .map((p) => ({ name: p.name, scarf: colour(frame, p.id), fish: component(frame, p.id, "catch")?.Fish ?? 0 }))
    .sort((a, b) => b.fish - a.fish);
  if (shownScores !== (shownScores = JSON.stringify(scores))) {
    element("scores").replaceChildren(...scores.map(({ name, scarf, fish }) => {
      const row = document.createElement("li");
      row.style.borderColor = scarf;
      row.append(labelled("bdi", name), labelled("b", `${fish} / ${rules.fishToWin}`));
      return row;
    }));
  }
  const swimming = frame.characters.find((c) => c.id === frame.self)?.tags.includes("State.Dead");
  showStatus(frame.phase === rules.won && scores[0]?.fish === rules.fishToWin ? `${scores[0].name} wins!` : swimming ? "Splash!" : "");
  for (const e of frame.events.filter(({ kind }) => kind === "misprediction")) {
    console.debug(e.detail);
    if (e.name === "stall") stalls++;
    else corrections++;
  }
  const route = frame.fallback ? "\nby WebSocket, since WebTransport failed" : "";
  show("net", `ping: ${Math.round(1000 * frame.stats.rtt)} ms\ncorrections: ${corrections}\nafter stalls: ${stalls}${route}`);
}
