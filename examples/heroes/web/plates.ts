import { type Frame, values } from "afterblow";

import { byId, fill, make, nameOf, render, who } from "./dom";
import type { World } from "./world";

/** As in rules/kit.yaml. */
export const fullHealth = 200;

/** Hangs an emblem and a health bar over each other hero in sight, and a name over those who are near or under the crosshair. */
export function showPlates(frame: Frame, world: World) {
  const plates = frame.characters.flatMap((c) => {
    const at = c.id !== frame.self && c.stance !== "down" && world.project({ ...c.position, y: c.position.y + 2.25 });
    return at ? [{ at, c, owner: { name: "", ...who(frame, c.player), team: c.team, hero: frame.kinds[c.kind].name } }] : [];
  });
  render("plates", plates.map(({ owner }) => owner), (owners) => owners.map((owner) => make("div", `team${owner.team}`, nameOf(owner), make("span", "bar"))));
  plates.forEach(({ at, c }, i) => {
    const plate = fill(byId("plates").children[i] as HTMLElement, values(c.attributes).Health / fullHealth);
    plate.classList.toggle("far", at.metres > 18 && c.id !== frame.camera.target);
    plate.style.translate = `calc(${at.x.toFixed(1)}px - 50%) calc(${at.y.toFixed(1)}px - 100%)`;
  });
}
