/**
 * Loads a game's client.
 * @param {string | URL | BufferSource} wasm The program whose main calls wasm.Serve.
 * @param {string | URL} runtime The wasm_exec.js of the Go that built it.
 * @returns {Promise<Game>}
 */
export function load(wasm: string | URL | BufferSource, runtime: string | URL): Promise<Game>;
/**
 * Returns a character's attributes, or a component's fields, by name.
 * @param {Value[]} list
 * @returns {Record<string, number>}
 */
export function values(list: Value[]): Record<string, number>;
/**
 * Returns the fields of one of the game's components, if an entity has it.
 * @param {Frame} frame
 * @param {number} entity
 * @param {string} name
 */
export function component(frame: Frame, entity: number, name: string): Record<string, number> | undefined;
/**
 * Returns the forward and strafe that move a character in a direction of the world.
 * @param {number} yaw
 * @param {{x: number, z: number}} direction
 */
export function heading(yaw: number, { x, z }: {
    x: number;
    z: number;
}): {
    forward: number;
    strafe: number;
};
export * from "./axes.js";
/** Game makes clients. Get one from load. */
export class Game {
    /** @param {Exports} exports */
    constructor(exports: Exports);
    /**
     * Starts to connect, and returns at once. The frames say how that goes.
     * @param {JoinOptions} options
     */
    join({ address, pin, websocket, name, ticket, resume, data, spectate, lobby, credential, mode, party, partySize }: JoinOptions): Client;
    #private;
}
/** Client is one player's connection to a match. Get one from Game.join. */
export class Client {
    /** @param {Session} session */
    constructor(session: Session);
    /**
     * Runs the client with some input, and returns what to draw, which is the caller's to keep.
     * @param {Partial<Input>} [input]
     * @returns {Frame}
     */
    frame(input?: Partial<Input>): Frame;
    /**
     * Sends one of the game's messages.
     * @param {string} name
     * @param {object} message Its keys are the Go struct's fields.
     */
    send(name: string, message: object): void;
    /** Leaves the match for good. */
    close(): void;
    #private;
}
export type Frame = import("./layout.js").Frame;
export type Input = import("./layout.js").Input;
export type ThirdPerson = import("./layout.js").ThirdPerson;
export type Camera = import("./layout.js").Camera;
export type Character = import("./layout.js").Character;
export type Body = import("./layout.js").Body;
export type Projectile = import("./layout.js").Projectile;
export type Player = import("./layout.js").Player;
export type Entity = import("./layout.js").Entity;
export type Event = import("./layout.js").Event;
export type Gauge = import("./layout.js").Gauge;
export type Kind = import("./layout.js").Kind;
export type Mesh = import("./layout.js").Mesh;
export type Pose = import("./layout.js").Pose;
export type Capsule = import("./layout.js").Capsule;
export type Value = import("./layout.js").Value;
export type Vec3 = import("./layout.js").Vec3;
export type Quat = import("./layout.js").Quat;
export type Ending = import("./layout.js").Ending;
/**
 * Says what to join. It needs a lobby, or else an address, a websocket or both.
 */
export type JoinOptions = {
    /**
     * The UDP "host:port", for WebTransport.
     */
    address?: string | undefined;
    /**
     * The pins of its certificate.
     */
    pin?: string | undefined;
    /**
     * The URL to fall back to, which may be relative to the page.
     */
    websocket?: string | undefined;
    name?: string | undefined;
    ticket?: string | undefined;
    /**
     * An earlier frame's, in place of a ticket.
     */
    resume?: string | undefined;
    /**
     * Handed to the game's own loader.
     */
    data?: Uint8Array<ArrayBufferLike> | undefined;
    /**
     * Asks an open server to watch. Elsewhere the ticket says.
     */
    spectate?: boolean | undefined;
    /**
     * A lobby's URL, which may be relative to the page, in place of a server and a ticket.
     */
    lobby?: string | undefined;
    /**
     * Tells the lobby who the player is.
     */
    credential?: string | undefined;
    /**
     * What to ask the lobby for.
     */
    mode?: string | undefined;
    /**
     * Players who give the same code play on one team.
     */
    party?: string | undefined;
    /**
     * How many give that code.
     */
    partySize?: number | undefined;
};
/**
 * What the WebAssembly gives for each client. A string is an error.
 */
export type Session = {
    frame: (input: Uint8Array) => Uint8Array<ArrayBuffer>;
    send: (name: string, json: string) => string | null;
    close: () => void;
};
export type Exports = {
    version: number;
    join: (options: Required<JoinOptions>) => Session | string;
};
export type Runtime = new () => {
    importObject: WebAssembly.Imports;
    argv: string[];
    run(instance: WebAssembly.Instance): Promise<void>;
};
