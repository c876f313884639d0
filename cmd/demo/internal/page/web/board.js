/** @import {Frame, GameEvent, Player, Solid} from "./types.js" */
/** @import {Renderer} from "./gl/renderer.js" */
/** @import {Scene} from "./gl/scene.js" */
import { byId, clock, fill, flash, make, write } from "./dom.js";
import { UP, add, length, reach, sub, unit } from "./math.js";

const roundsToWin = 3, feedLines = 5, feedMilliseconds = 7000;
/** @type {Record<string, string>} */
const banners = { "Buy phase": "Pick a perk", Round: "Fight" };

/** @type {(player: {name: string, team: number} | undefined) => HTMLElement} */
export const nameOf = (player) => make("span", `name team${player?.team}`, player?.name ?? "");

/** Everyone's state: the score, the kill feed, the roster and the name tags. */
export class Board {
  /** @type {Map<number, HTMLElement>} by character */
  #tags = new Map();
  #phase = "";

  /** @param {Solid[]} solids */
  constructor(solids) {
    this.solids = solids;
    for (const type of /** @type {const} */ (["keydown", "keyup"])) {
      addEventListener(type, (event) => {
        // With the pointer free, Tab moves between the controls once one has the focus.
        const wanted = type === "keydown" && (document.pointerLockElement !== null || document.activeElement === document.body);
        if (event.code !== "Tab") return;
        if (wanted) event.preventDefault();
        byId("roster").hidden = !wanted;
      });
    }
    addEventListener("blur", () => (byId("roster").hidden = true));
  }

  /** @type {(frame: Frame, events: GameEvent[]) => void} */
  update({ phase, left, kills, rounds, players = [], characters, self }, events) {
    write(byId("phase"), phase);
    write(byId("left"), clock(Math.ceil(left)));
    for (const team of [1, 2]) {
      write(byId(`kills${team}`), `${kills[team]}`);
      write(byId(`rounds${team}`), "●".repeat(rounds[team]).padEnd(roundsToWin, "○"));
    }
    const winner = ["", "Blue", "Orange"][rounds.findIndex((won) => won >= roundsToWin)];
    if (this.#phase && phase !== this.#phase && banners[phase]) this.#announce(winner ? `${winner} wins the match` : banners[phase]);
    this.#phase = phase;

    const own = characters?.find((c) => c.id === self?.id)?.player, feed = byId("feed");
    for (const { source, target, name, detail } of events.filter(({ type, age }) => type === "kill" && age < 3)) {
      const [killer, victim] = [source, target].map((id) => players.find((p) => p.id === id));
      const line = make("li", "", nameOf(killer), make("span", "note", detail === "head" ? `${name}, head` : name), nameOf(victim));
      feed.append(line);
      setTimeout(() => line.remove(), feedMilliseconds);
      if (feed.children.length > feedLines) feed.children[0].remove();
      if (target === own) this.#announce("Taken down", ...(killer ? [" by ", nameOf(killer)] : []));
    }
    if (!byId("roster").hidden) this.#showRoster(players, own);
  }

  /** @param {...(string | Node)} words */
  #announce(...words) {
    byId("banner").replaceChildren(...words);
    flash(byId("banner"), 3000);
  }

  /** @type {(players: Player[], own: number | undefined) => void} */
  #showRoster(players, own) {
    /** @type {(className: string, first: Node, cells: (string | number)[]) => HTMLElement} */
    const row = (className, first, cells) => make("div", className, first, ...cells.map((cell) => make("span", "", `${cell}`)));
    byId("roster").replaceChildren(...["Blue", "Orange"].map((name, i) => make(
      "section", `team${i + 1}`, row("", make("b", "", name), ["K", "D", "A"]),
      ...players.filter((p) => p.team === i + 1).map((p) => row(p.id === own ? "own" : p.active ? "" : "dropped", nameOf(p), [p.kills, p.deaths, p.assists])),
    )));
  }

  /**
   * Hangs a name over each other character whose head is in sight.
   * @type {(frame: Frame, scene: Scene, renderer: Renderer) => void}
   */
  hangTags({ characters = [], players, self }, scene, renderer) {
    const shown = new Set(), { eye } = scene.camera;
    for (const { id, player, team, position, body, down, health } of characters) {
      const head = add(position, UP, Math.max(...body.map((part) => part[4] - position[1])));
      const to = sub(head, eye), at = renderer.project(scene, add(head, UP, 0.24));
      if (!at || down || (id === self?.id && length(to) < 5) || reach(this.solids, scene.movers, eye, unit(to), length(to)) < length(to)) continue;
      let tag = this.#tags.get(id);
      if (!tag) {
        tag = make("div", "", make("span", "name"), make("i", ""));
        this.#tags.set(id, tag);
        byId("tags").append(tag);
      }
      tag.className = `team${team}`;
      write(/** @type {HTMLElement} */ (tag.children[0]), players?.find((p) => p.id === player)?.name ?? "");
      fill(tag, health / 100);
      tag.style.translate = `calc(${(100 * at[0]).toFixed(2)}vw - 50%) calc(${(100 * at[1]).toFixed(2)}vh - 100%)`;
      shown.add(id);
    }
    for (const [id, tag] of this.#tags) {
      if (shown.has(id)) continue;
      tag.remove();
      this.#tags.delete(id);
    }
  }
}
