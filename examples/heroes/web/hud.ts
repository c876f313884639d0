import { component, values, type Frame } from "afterblow";

function show(id: string, lines: string[]) {
  const box = document.getElementById(id)!, text = lines.filter(Boolean).join("\n");
  if (box.textContent !== text) box.textContent = text;
}

/** Writes the page's text. socketGap is in metres. */
export function showHud(frame: Frame, socketGap: number | undefined) {
  const self = frame.characters.find((c) => c.id === frame.self);
  const dead = self?.tags.includes("State.Dead") ? "You are down" : "";
  show("status", [{ connecting: "Connecting…", playing: dead, ended: frame.reason }[frame.state]]);
  show("gauges", self ? [
    `${frame.kinds[self.kind].name}: ${Math.ceil(values(self.attributes).Health)} health`,
    ...frame.gauges.map((g) => `${g.ability}: ${g.remaining > 0 ? `${g.remaining.toFixed(1)} s` : g.refusal || "ready"}`),
  ] : []);
  const kills = (team: number) => frame.players.reduce((sum, p) => sum + (p.team === team ? (component(frame, p.id, "score")?.Kills ?? 0) : 0), 0);
  show("scores", self ? [self.team === 1 ? "Push the payload" : "Stop the payload", `Kills: ${kills(self.team)} to ${kills(3 - self.team)}`] : []);
  show("net", self ? [
    socketGap === undefined ? "" : `drawn hands are within ${(1000 * socketGap).toFixed(1)} mm of the sockets`,
    frame.fallback && `fell back: ${frame.fallback}`,
    `${frame.transport}, ${Math.round(1000 * frame.stats.rtt)} ms, ${frame.stats.corrections} corrections`,
  ] : []);
}
