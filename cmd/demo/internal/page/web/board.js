/** @import {Frame, Player} from "./types.js" */
/** @import {Renderer} from "./gl/renderer.js" */
/** @import {Scene} from "./gl/scene.js" */
import { byId, clock, fill, make, nameOf, render, write } from "./dom.js";
import { reach } from "./level.js";
import { UP, add, length, sub, unit } from "./math.js";
import { smoked } from "./props.js";

/**
 * Shows everyone's state: the score, the banner, the kill feed and the roster.
 * @type {(frame: Frame, roundsToWin: number, wantsRoster: boolean) => void}
 */
export function showBoard({ phase, left, banner, final, horde, kills, rounds, players = [], feed = [], self }, roundsToWin, wantsRoster) {
  write(byId("phase"), phase);
  write(byId("left"), clock(Math.ceil(left)));
  write(byId("banner"), banner);
  for (const team of [1, 2]) {
    write(byId(`kills${team}`), horde ? "" : `${kills[team]}`);
    write(byId(`rounds${team}`), horde ? "" : "●".repeat(rounds[team]).padEnd(roundsToWin, "○"));
  }
  render(byId("feed"), feed, () => feed.map(({ killer, victim, cause, hitbox }) => {
    return make("li", "", nameOf(killer), make("span", "note", hitbox === "head" ? `${cause}, head` : cause), nameOf(victim));
  }));
  const listed = final || wantsRoster ? players : [];
  render(byId("roster"), [listed, self?.player], () => (listed.length > 0 ? (horde ? [1] : [1, 2]).map((team) => table(team, listed, self?.player)) : []));
}

/** @type {(team: number, players: Player[], own: number | undefined) => HTMLElement} */
function table(team, players, own) {
  /** @type {(className: string, first: Node, cells: (string | number)[]) => HTMLElement} */
  const row = (className, first, cells) => make("div", className, first, ...cells.map((cell) => make("span", "", `${cell}`)));
  return make(
    "section", `team${team}`, row("", make("b", "", team === 1 ? "Blue" : "Orange"), ["K", "D", "A"]),
    ...players.filter((p) => p.team === team).map((p) => row(p.id === own ? "own" : p.active ? "" : "dropped", nameOf(p), [p.kills, p.deaths, p.assists])),
  );
}

/**
 * Hangs a name over each other character whose head is in sight.
 * @type {(frame: Frame, scene: Scene, renderer: Renderer) => void}
 */
export function hangTags({ characters = [], players, self, props = [] }, scene, renderer) {
  const { eye } = scene.camera, tags = byId("tags");
  const hung = characters.flatMap(({ id, player, team, position, body, down, health }) => {
    if (!player) return [];
    const head = add(position, UP, Math.max(...body.map((part) => part[4] - position[1])));
    const to = sub(head, eye), at = renderer.project(scene, add(head, UP, 0.24));
    if (!at || down || smoked(props, eye, head) || (id === self?.id && length(to) < 5) || reach(scene.movers, eye, unit(to), length(to)) < length(to)) return [];
    return [{ name: players?.find((p) => p.id === player)?.name ?? "", team, at, health }];
  });
  render(tags, hung.map(({ name, team }) => [name, team]), () => hung.map((who) => make("div", `team${who.team}`, nameOf(who), make("i", ""))));
  hung.forEach(({ at, health }, i) => {
    const tag = /** @type {HTMLElement} */ (tags.children[i]);
    fill(tag, health / 100);
    tag.style.translate = `calc(${(100 * at[0]).toFixed(2)}vw - 50%) calc(${(100 * at[1]).toFixed(2)}vh - 100%)`;
  });
}
