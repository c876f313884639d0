/** @import {Send, ShotList, ShotQuery} from "./types.js" */
import { byId, fineClock, make, nameOf, render, write } from "./dom.js";

/** The inspector's list, which stands still until it is refreshed. */
export class Shots {
  /** @type {ShotList | undefined} */
  #list;
  #picked = 0;
  /** Whose shots are listed, or zero for everyone's. */
  #player = 0;
  #own = 0;
  /** True until the first answer since it was opened. */
  #opening = false;
  #whose = byId("whose", HTMLSelectElement);
  #when = byId("when", HTMLInputElement);

  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.#whose.addEventListener("input", () => {
      this.#player = Number(this.#whose.value);
      this.#ask({ at: this.#when.valueAsNumber });
    });
    this.#when.addEventListener("input", () => write(byId("when-time"), fineClock(this.#when.valueAsNumber)));
    this.#when.addEventListener("change", () => this.#ask({ at: this.#when.valueAsNumber }));
    byId("refresh").addEventListener("click", () => this.#ask({ refresh: true }));
    byId("newer").addEventListener("click", () => this.#ask({ page: (this.#list?.page ?? 0) - 1 }));
    byId("older").addEventListener("click", () => this.#ask({ page: (this.#list?.page ?? 0) + 1 }));
    addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.code], rows = this.#list?.rows ?? [];
      const next = step && rows[rows.findIndex(({ id }) => id === this.#picked) + step];
      if (document.body.dataset.state !== "inspecting" || !next || event.target === this.#whose) return;
      event.preventDefault();
      this.#pick(next.id);
    });
  }

  /**
   * @param {number} player whose shots to begin with, if there are any
   * @param {number | undefined} at the second to begin at, or else the latest
   */
  open(player, at) {
    this.#player = this.#own = player;
    this.#opening = true;
    this.at = at;
    this.#ask({ refresh: true, at });
  }

  /** @param {ShotQuery} query */
  #ask(query) {
    this.send({ list: { player: this.#player, ...query } });
  }

  /** @param {ShotList} list */
  show(list) {
    const { rows, first, total, shooters, picked } = list, opening = this.#opening;
    this.#opening = false;
    if (opening && total === 0 && shooters.length > 0) {
      this.#player = 0;
      this.#ask({ at: this.at });
      return;
    }
    this.#list = list;
    const names = [{ id: 0, name: "Everyone's" }, ...shooters.map(({ id, name }) => ({ id, name: id === this.#own && this.at === undefined ? "Mine" : name }))];
    if (!names.some(({ id }) => id === this.#player)) names.push({ id: this.#player, name: "None kept" });
    render(this.#whose, names, () => names.map(({ id, name }) => new Option(name, `${id}`)));
    this.#whose.value = `${this.#player}`;
    Object.assign(this.#when, { min: list.from, max: list.to });
    write(byId("shot-count"), total > 0 ? `${first + 1} to ${first + rows.length} of ${total}` : "");
    byId("newer", HTMLButtonElement).disabled = first === 0;
    byId("older", HTMLButtonElement).disabled = first + rows.length >= total;
    byId("shot-list").replaceChildren(...rows.map(({ id, time, shooter, target, outcome, hitbox, disputed, swing, defence }) => {
      const button = make(
        "button", "", make("time", "note", fineClock(time)), nameOf(shooter), make("span", "note", target.name && "→"), nameOf(target),
        make("span", disputed ? "disputed" : outcome, disputed ? "disputed" : (swing ? "⚔ " : "") + (defence || hitbox || outcome)),
      );
      button.addEventListener("click", () => this.#pick(id));
      return make("li", "", Object.assign(button, { value: `${id}` }));
    }));
    const start = rows.find(({ id }) => id === picked) ?? rows.find(({ outcome, disputed }) => outcome === "hit" || disputed) ?? rows[0];
    if (start) this.#pick(start.id);
  }

  /** @param {number} id */
  #pick(id) {
    const time = this.#list?.rows.find((row) => row.id === id)?.time ?? 0;
    this.#picked = id;
    this.#when.valueAsNumber = time;
    write(byId("when-time"), fineClock(time));
    this.send({ shot: id });
    for (const button of byId("shot-list").querySelectorAll("button")) button.ariaPressed = `${button.value === `${id}`}`;
    byId("shot-list").querySelector('[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
  }
}
