import { component, type Frame } from "afterblow";

import { byId, fill, make, nameOf, render, who, write } from "./dom";
import { ownCharacter, roundOf, teams } from "./heroes";

/** Shows the round: its clock, the payload's progress, its result and the scores. */
export function showBoard(frame: Frame, wantsScores: boolean) {
  const round = roundOf(frame), team = ownCharacter(frame)?.team, left = Math.max(Math.ceil(round.Seconds - frame.phaseElapsed), 0);
  const task = team === 1 ? "Push the payload to the finish" : "Stop the payload until time runs out";
  write("clock", `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
  for (const side of [1, 2]) write(`wins${side}`, `${round[`Wins[${side}]`]}`);
  fill(byId("progress"), round.Progress);
  write("payload", `${Math.floor(100 * round.Progress)}% · ${round.Winner ? "Round over" : !round.Attacked ? task : round.Defended ? "Contested" : "The payload is moving"}`);

  const result = [
    `${team === round.Winner ? "Victory" : "Defeat"}: ${teams[round.Winner].name} win round ${round.Number}`,
    `${round.Winner === 1 ? "The payload reached the finish" : "Time ran out"}. The next round starts in ${left} s.`,
  ];
  render("banner", round.Winner ? result : frame.phaseElapsed < 4 ? [`Round ${round.Number}`, task] : [], ([title, text]) => (title ? [make("h1", "", title), text] : []));

  const rows = (round.Winner || wantsScores ? frame.players : []).map(({ id }) => {
    const { Kills = 0, Deaths = 0 } = component(frame, id, "score") ?? {};
    return { ...who(frame, id)!, own: id === frame.player, kills: Kills, deaths: Deaths };
  }).sort((a, b) => b.kills - a.kills);
  const row = (className: string, first: Node, ...cells: (string | number)[]) => make("p", className, first, ...cells.map((cell) => make("span", "", `${cell}`)));
  render("scores", rows, () => (rows.length === 0 ? [] : [1, 2].map((side) => make(
    "section", `team${side}`, row("", make("b", "", teams[side].name), "Kills", "Deaths"),
    ...rows.filter((r) => r.team === side).map((r) => row(r.own ? "own" : "", nameOf(r), r.kills, r.deaths)),
  ))));
}
