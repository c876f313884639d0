/**
 * The numbers of rules/rules.go that the page needs. Lengths are in metres.
 * @type {Record<"floe" | "hole" | "penguin" | "walrus" | "leastReach" | "mostReach" | "fishToWin" | "maxShout" | "won" | "slam" | "throw", number>}
 */
export const rules = await (await fetch("rules.json")).json();

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const scarves = ["#f2555a", "#2fa66a", "#9b6bf2", "#f5b014", "#2b8cf0", "#f06fb5", "#12b5b0"];

/**
 * A player's colour goes by the order of joining, which every page agrees on.
 * @type {(frame: import("afterblow").Frame, player: number) => string}
 */
export const colour = (frame, player) => scarves[frame.players.filter((p) => p.id < player).length % scarves.length];
