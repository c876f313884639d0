// The client of a game that is built on Afterblow. docs/clients.md is its manual.

import { INPUT_SIZE, VERSION, readFrame, writeInput } from "./layout.js";
import { Memory } from "./memory.js";

export * from "./axes.js";

/** @typedef {import("./layout.js").Frame} Frame */
/** @typedef {import("./layout.js").Input} Input */
/** @typedef {import("./layout.js").ThirdPerson} ThirdPerson */
/** @typedef {import("./layout.js").Camera} Camera */
/** @typedef {import("./layout.js").Character} Character */
/** @typedef {import("./layout.js").Body} Body */
/** @typedef {import("./layout.js").Projectile} Projectile */
/** @typedef {import("./layout.js").Player} Player */
/** @typedef {import("./layout.js").Entity} Entity */
/** @typedef {import("./layout.js").Event} Event */
/** @typedef {import("./layout.js").Gauge} Gauge */
/** @typedef {import("./layout.js").Kind} Kind */
/** @typedef {import("./layout.js").Mesh} Mesh */
/** @typedef {import("./layout.js").Pose} Pose */
/** @typedef {import("./layout.js").Capsule} Capsule */
/** @typedef {import("./layout.js").Value} Value */
/** @typedef {import("./layout.js").Vec3} Vec3 */
/** @typedef {import("./layout.js").Quat} Quat */
/** @typedef {import("./layout.js").Ending} Ending */

/**
 * Says what to join. It needs a lobby, or else an address, a websocket or both.
 * @typedef {object} JoinOptions
 * @property {string} [address] The UDP "host:port", for WebTransport.
 * @property {string} [pin] The pins of its certificate.
 * @property {string} [websocket] The URL to fall back to, which may be relative to the page.
 * @property {string} [name]
 * @property {string} [ticket]
 * @property {string} [resume] An earlier frame's, in place of a ticket.
 * @property {Uint8Array} [data] Handed to the game's own loader.
 * @property {boolean} [spectate] Asks an open server to watch. Elsewhere the ticket says.
 * @property {string} [lobby] A lobby's URL, which may be relative to the page, in place of a server and a ticket.
 * @property {string} [credential] Tells the lobby who the player is.
 * @property {string} [mode] What to ask the lobby for.
 * @property {string} [party] Players who give the same code play on one team.
 * @property {number} [partySize] How many give that code.
 */

/**
 * What the WebAssembly gives for each client. A string is an error.
 * @typedef {object} Session
 * @property {(input: Uint8Array) => Uint8Array<ArrayBuffer>} frame
 * @property {(name: string, json: string) => string | null} send
 * @property {() => void} close
 */

/** @typedef {{version: number, join: (options: Required<JoinOptions>) => Session | string}} Exports */
/** @typedef {new () => {importObject: WebAssembly.Imports, argv: string[], run(instance: WebAssembly.Instance): Promise<void>}} Runtime */

let loads = 0;

/**
 * Loads a game's client.
 * @param {string | URL | BufferSource} wasm The program whose main calls wasm.Serve.
 * @param {string | URL} runtime The wasm_exec.js of the Go that built it.
 * @returns {Promise<Game>}
 */
export async function load(wasm, runtime) {
  await import(/* @vite-ignore */ new URL(runtime, globalThis.location?.href).href);
  const go = new (/** @type {Runtime} */ (Reflect.get(globalThis, "Go")))();
  if (typeof wasm === "string" || wasm instanceof URL) {
    const response = await fetch(wasm);
    if (!response.ok) throw new Error(`${wasm} could not be fetched: status ${response.status}`);
    wasm = await response.arrayBuffer();
  }
  const { instance } = await WebAssembly.instantiate(wasm, go.importObject);
  // A Go program can hand nothing back but by a global, whose name is its argument.
  const name = `afterblow ${loads++}`;
  go.argv = ["js", name];
  /** @type {Exports} */
  const exports = await new Promise((resolve, reject) => {
    Reflect.set(globalThis, name, resolve);
    go.run(instance).then(() => reject(new Error("the WebAssembly ended without calling wasm.Serve")), reject);
  }).finally(() => Reflect.deleteProperty(globalThis, name));
  if (exports.version !== VERSION) throw new Error(`this package expects layout version ${VERSION}, and the WebAssembly has version ${exports.version}`);
  return new Game(exports);
}

/** Game makes clients. Get one from load. */
export class Game {
  #exports;

  /** @param {Exports} exports */
  constructor(exports) {
    this.#exports = exports;
  }

  /**
   * Starts to connect, and returns at once. The frames say how that goes.
   * @param {JoinOptions} options
   */
  join({ address, pin, websocket, name, ticket, resume, data, spectate, lobby, credential, mode, party, partySize }) {
    const text = (/** @type {string | undefined} */ value) => String(value ?? "");
    const session = this.#exports.join({
      address: text(address), pin: text(pin), websocket: websocket ? new URL(websocket, globalThis.location?.href).href.replace(/^http/, "ws") : "",
      name: text(name), ticket: text(ticket), resume: text(resume),
      data: new Uint8Array(data ?? []), spectate: Boolean(spectate),
      lobby: lobby ? new URL(lobby, globalThis.location?.href).href : "",
      credential: text(credential), mode: text(mode), party: text(party), partySize: Number(partySize ?? 0),
    });
    if (typeof session === "string") throw new Error(session);
    return new Client(session);
  }
}

/** Client is one player's connection to a match. Get one from Game.join. */
export class Client {
  /** @type {Session | undefined} */
  #session;
  #memory = new Memory();
  #input = new Uint8Array(INPUT_SIZE);

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  #open() {
    if (!this.#session) throw new Error("the client has been closed");
    return this.#session;
  }

  /**
   * Runs the client with some input, and returns what to draw, which is the caller's to keep.
   * @param {Partial<Input>} [input]
   * @returns {Frame}
   */
  frame(input = {}) {
    writeInput(new DataView(this.#input.buffer), input);
    return readFrame(this.#memory.open(this.#open().frame(this.#input)), 0);
  }

  /**
   * Sends one of the game's messages.
   * @param {string} name
   * @param {object} message Its keys are the Go struct's fields.
   */
  send(name, message) {
    const error = this.#open().send(String(name), String(JSON.stringify(message)));
    if (error) throw new Error(error);
  }

  /** Leaves the match for good. */
  close() {
    this.#session?.close();
    this.#session = undefined;
  }
}

/**
 * Returns a character's attributes, or a component's fields, by name.
 * @param {Value[]} list
 * @returns {Record<string, number>}
 */
export function values(list) {
  return Object.fromEntries(list.map(({ name, value }) => [name, value]));
}

/**
 * Returns the fields of one of the game's components, if an entity has it.
 * @param {Frame} frame
 * @param {number} entity
 * @param {string} name
 */
export function component(frame, entity, name) {
  const found = frame.entities.find((e) => e.id === entity)?.components.find((c) => c.name === name);
  return found && values(found.fields);
}

/**
 * Returns the forward and strafe that move a character in a direction of the world.
 * @param {number} yaw
 * @param {{x: number, z: number}} direction
 */
export function heading(yaw, { x, z }) {
  const length = Math.max(Math.hypot(x, z), 1), sin = Math.sin(yaw) / length, cos = Math.cos(yaw) / length;
  return { forward: x * sin + z * cos, strafe: z * sin - x * cos };
}
