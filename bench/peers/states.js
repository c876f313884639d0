// Turns a match's recorded states, from ../colyseus.go, into changes to a @colyseus/schema state.
//
// The peer has every advantage that knowing the whole match gives: each field is
// of the type that takes the fewest bytes, and is assigned only when it changes.

import { StateView, schema, t } from "@colyseus/schema";

/** @typedef {{Entity: number, Shape: number, Viewers: number[] | null, Row: number[]}} Part */
/** @typedef {Record<string, number>} Fields */
/** @typedef {{type: any, viewers: number[] | null, fields: Fields}} Piece as much of a part as one schema holds */
/** @typedef {{key: string, slot: number, spawn?: Piece, assign?: (fields: Fields) => void, gone?: Piece}} Change */

const mostFields = 63;

/**
 * @param {number[]} values those that a field is sent
 * @returns {"number" | "int8" | "uint8" | "int16" | "uint16" | "int32"}
 */
function shortestType(values) {
  const within = (/** @type {number} */ low, /** @type {number} */ high) => values.filter((v) => v >= low && v <= high).length;
  const all = values.length;
  if (within(-128, 127) === all) return "int8";
  if (within(0, 255) === all) return "uint8";
  const variable = 5 * all - 2 * within(-32768, 65535) - within(-128, 255) - within(-32, 127);
  if (variable > 2 * all && within(-32768, 32767) === all) return "int16";
  if (variable > 2 * all && within(0, 65535) === all) return "uint16";
  return variable > 4 * all ? "int32" : "number";
}

/**
 * Turns states into the changes between them.
 * @param {Part[][]} sends
 */
export function prepare(sends) {
  /** @type {Map<string, {class: any, sent: Map<string, number[]>}>} */
  const types = new Map();
  /** @type {Map<string, Piece & {slot: number}>} */
  let was = new Map();
  let slots = 0;
  const changes = sends.map((parts) => {
    /** @type {Change[]} */
    const list = [];
    /** @type {typeof was} */
    const is = new Map();
    for (const { Entity, Shape, Viewers, Row } of parts) {
      for (let first = 0; first < Row.length; first += mostFields) {
        const name = `${Shape}.${first}`;
        const type = types.get(name) ?? { class: null, sent: new Map() };
        types.set(name, type);
        const fields = Object.fromEntries(Row.slice(first, first + mostFields).map((v, i) => [`f${i}`, v]));
        const key = `${Entity}.${name}`;
        const old = was.get(key);
        const piece = { type, viewers: Viewers, fields, slot: old?.slot ?? slots++ };
        const changed = Object.entries(fields).filter(([field, v]) => v !== old?.fields[field]);
        for (const [field, v] of changed) type.sent.get(field)?.push(v) ?? type.sent.set(field, [v]);
        is.set(key, piece);
        if (!old) list.push({ key: `${piece.slot}`, slot: piece.slot, spawn: piece });
        else if (changed.length > 0) list.push({ key: "", slot: piece.slot, assign: assigner(name, changed) });
      }
    }
    for (const [key, gone] of was) if (!is.has(key)) list.push({ key: `${gone.slot}`, slot: gone.slot, gone });
    was = is;
    return list;
  });
  /** @type {Record<string, any>} */
  const maps = {};
  for (const [name, type] of types) {
    type.class = schema(Object.fromEntries([...type.sent].map(([field, values]) => [field, t[shortestType(values)]()])), name);
  }
  for (const { spawn } of changes.flat()) {
    if (spawn) maps[mapOf(spawn)] = spawn.viewers ? t.map(spawn.type.class).view() : t.map(spawn.type.class);
  }
  return { changes, last: [...was.values()], State: schema(maps, "State") };
}

/** @param {Piece} piece */
export const mapOf = (piece) => `m${piece.type.class.name}`;

/** @type {Map<string, Function>} */
const assigners = new Map();

/**
 * Returns plain assignments, such as a game would write. Through computed keys,
 * V8 would take several times as long to reach the peer's setters.
 * @param {string} type
 * @param {[string, number][]} changed
 * @returns {(fields: Fields) => void}
 */
function assigner(type, changed) {
  let assign = assigners.get(type);
  if (!assign) {
    const cases = Array.from({ length: mostFields }, (_, i) => `case ${i}: o.f${i} = list[i + 1]; break;`).join("");
    assign = new Function("list", "o", `/* ${type} */ for (let i = 0; i < list.length; i += 2) switch (list[i]) { ${cases} }`);
    assigners.set(type, assign);
  }
  return assign.bind(null, changed.flatMap(([field, v]) => [Number(field.slice(1)), v]));
}

/**
 * Returns a new state, each player's view of it, and a function that makes one send's changes.
 * @param {ReturnType<typeof prepare>} match
 * @param {number} players
 */
export function begin({ State }, players) {
  /** @type {any} */
  const state = new State();
  const views = Array.from({ length: players }, () => new StateView());
  /** @type {any[]} */
  const live = [];
  /** @param {Change[]} list */
  const apply = (list) => {
    for (const { key, slot, spawn, assign, gone } of list) {
      if (assign) assign(live[slot]);
      else if (gone) state[mapOf(gone)].delete(key);
      else if (spawn) {
        state[mapOf(spawn)].set(key, (live[slot] = new spawn.type.class(spawn.fields)));
        for (const viewer of spawn.viewers ?? []) views[viewer].add(live[slot]);
      }
    }
  };
  return { state, views, apply };
}
