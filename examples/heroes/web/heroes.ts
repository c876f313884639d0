import { component, type Frame } from "afterblow";

/** By the numbers of rules/game.go. */
export const teams = [{ name: "", colour: "#d8b45a" }, { name: "Attackers", colour: "#2f86ff" }, { name: "Defenders", colour: "#ff4436" }];

/** A hero's emblem is a polygon in a square of 100, with Y downward. It is worn on the head, and shown beside each name. */
export const heroes: Record<string, { colour: string; emblem: number[] }> = {
  sniper: { colour: "#7df3ff", emblem: [50, 0, 62, 38, 100, 50, 62, 62, 50, 100, 38, 62, 0, 50, 38, 38] },
  rocketeer: { colour: "#ffa126", emblem: [50, 0, 72, 30, 72, 62, 94, 100, 50, 82, 6, 100, 28, 62, 28, 30] },
  medic: { colour: "#5dff8f", emblem: [34, 0, 66, 0, 66, 34, 100, 34, 100, 66, 66, 66, 66, 100, 34, 100, 34, 66, 0, 66, 0, 34, 34, 34] },
  guardian: { colour: "#f2f5fa", emblem: [8, 0, 92, 0, 92, 58, 50, 100, 8, 58] },
  engineer: { colour: "#ffe53d", emblem: [10, 0, 36, 0, 36, 28, 64, 28, 64, 0, 90, 0, 90, 48, 64, 62, 64, 100, 36, 100, 36, 62, 10, 48] },
  duelist: { colour: "#e58bff", emblem: [0, 0, 22, 4, 50, 34, 78, 4, 100, 0, 96, 22, 66, 50, 96, 84, 84, 96, 50, 66, 16, 96, 4, 84, 34, 50, 4, 22] },
};

export function corners(hero: string): [x: number, y: number][] {
  const { emblem } = heroes[hero];
  return emblem.flatMap((x, i) => (i % 2 ? [] : [[x, emblem[i + 1]]]));
}

export const ownCharacter = (frame: Frame) => frame.characters.find((c) => c.id === frame.self);

/** Returns the fields of rules.Round. */
export const roundOf = (frame: Frame) => component(frame, frame.match, "round") ?? {};
