import { type Event, type Frame, values } from "afterblow";

import { byId, emblem, fill, make, nameOf, render, who, type Who, write } from "./dom";
import { ownCharacter } from "./heroes";
import { fullHealth } from "./plates";

/** The JSON of rules.Kill. */
type Kill = { Killer: number; Victim: number; Cause: string; Hitbox: string; Seconds: number };
/** A line of the feed. Its times are the match's, in seconds. */
type Line = { killer?: Who; victim: Who; cause: string; at: number; back: number };

const feedSeconds = 7, feedLines = 5;

function pulse(id: string, milliseconds: number, className = "") {
  Object.assign(byId(id), { className }).animate([{ opacity: 1 }, { opacity: 1 }, { opacity: 0 }], milliseconds);
}

/** The own hero's state, and what came of each blow. */
export class Hud {
  #feed: Line[] = [];
  #death?: Line;

  /** picked is the hero that the player has asked for, if any. */
  show(frame: Frame, picked: string | undefined) {
    for (const event of frame.events) this.#hear(frame, event);
    this.#feed = this.#feed.filter(({ at }) => at <= frame.elapsed && frame.elapsed - at < feedSeconds).slice(-feedLines);
    render("feed", this.#feed, (lines) => lines.map(({ killer, cause, victim }) => make("li", "", killer ? nameOf(killer) : "", cause, nameOf(victim))));

    const self = ownCharacter(frame);
    if (!self) return;
    const hero = frame.kinds[self.kind].name, { Health, Armour } = values(self.attributes), down = self.stance === "down";
    write("hero", hero);
    write("health", `${Math.ceil(Health)}${Armour > 0 ? ` + ${Math.ceil(Armour)} armour` : ""}`);
    fill(byId("vitals"), Health / fullHealth);
    byId("cross").className = down ? "gone" : frame.camera.covered ? "covered" : frame.camera.target ? "on" : "";
    const gauges = frame.gauges.map((g, i) => ({
      // A model with no combo leaves the duelist only its secondary.
      key: i === frame.gauges.length - 1 ? "Right click" : "Left click", name: g.ability, share: g.fraction.toFixed(2),
      state: down ? "down" : g.remaining > 0 ? `${g.remaining.toFixed(1)} s` : g.refusal ? "wait" : "ready",
    }));
    render("gauges", gauges, () => gauges.map(({ key, name, state, share }) => {
      return fill(make("div", state === "ready" ? "ready" : "", make("kbd", "", key), make("b", "", name), state), Number(share));
    }));
    render("picks", [hero, picked], () => frame.kinds.map(({ name }, i) => {
      return make("div", name === hero ? "own" : name === picked ? "next" : "", make("kbd", "", `${i + 1}`), emblem(name), make("span", "", name));
    }));
    // After a reload the page does not know how the hero fell.
    const death = down && this.#death && { ...this.#death, left: Math.max(Math.ceil(this.#death.back - frame.elapsed), 1) };
    render("death", death, (d) => (d ? [make("p", "", "Killed by ", d.killer ? nameOf(d.killer) : "", ` (${d.cause})`), `Back in ${d.left} s`] : d === undefined ? ["You are down"] : []));
  }

  #hear(frame: Frame, e: Event) {
    if (e.kind === "message" && e.name === "kill") {
      const kill: Kill = JSON.parse(e.detail), victim = who(frame, kill.Victim);
      if (!victim) return;
      const line = { killer: who(frame, kill.Killer), victim, cause: kill.Cause + (kill.Hitbox === "head" ? ", head" : ""), at: frame.elapsed, back: frame.elapsed + kill.Seconds };
      this.#feed.push(line);
      if (kill.Victim === frame.player) this.#death = line;
      else if (kill.Killer === frame.player) pulse("marker", 800, "kill");
    } else if (e.kind === "impact" && !e.predicted && e.target === frame.self) {
      if (e.amount > 0 && !e.blocked) pulse("wound", 400);
    } else if (e.kind === "impact" && !e.predicted && e.source === frame.self && e.target && !e.blocked && !e.killed) {
      pulse("marker", 350, e.healed > 0 ? "heal" : e.detail === "head" ? "head" : "hit");
    }
  }
}

/** Writes the line about the link. socketGap is in metres. */
export function showNet(frame: Frame, socketGap: number | undefined) {
  write("net", [
    socketGap === undefined ? "" : `drawn hands are within ${(1000 * socketGap).toFixed(1)} mm of the sockets\n`,
    frame.fallback && "fell back to ",
    `${frame.transport}, ${Math.round(1000 * frame.stats.rtt)} ms, ${frame.stats.corrections} corrections`,
  ].join(""));
}
