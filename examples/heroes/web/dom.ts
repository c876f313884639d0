import type { Frame } from "afterblow";

import { corners, heroes } from "./heroes";

export const byId = (id: string) => document.getElementById(id)!;

/** Makes an element. Strings become text and never markup, as players' names must. */
export function make(tag: string, className: string, ...children: (string | Node)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function write(id: string, text: string) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

const built = new WeakMap<HTMLElement, string>();

/** Gives an element new children, but only if what they are made from has changed. */
export function render<T>(id: string, data: T, build: (data: T) => (string | Node)[]) {
  const element = byId(id), key = JSON.stringify([data]);
  if (built.get(element) !== key) element.replaceChildren(...build(data));
  built.set(element, key);
}

/** Sets the share, from 0 to 1, that the style sheet draws a bar from. */
export function fill(element: HTMLElement, share: number): HTMLElement {
  element.style.setProperty("--share", share.toFixed(3));
  return element;
}

export function emblem(hero: string): HTMLElement {
  const element = make("i", "emblem");
  if (hero) Object.assign(element.style, { background: heroes[hero].colour, clipPath: `polygon(${corners(hero).map(([x, y]) => `${x}% ${y}%`)})` });
  return element;
}

/** A player, as the page names one. */
export type Who = { name: string; team: number; hero: string };

export function who(frame: Frame, id: number): Who | undefined {
  const player = frame.players.find((p) => p.id === id), character = frame.characters.find((c) => c.id === player?.character);
  return player && { name: player.name, team: player.team, hero: character ? frame.kinds[character.kind].name : "" };
}

export const nameOf = ({ name, team, hero }: Who) => make("span", `who team${team}`, emblem(hero), make("b", "", name));
