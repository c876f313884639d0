// The messages between the page and its Go client. ../message.go explains the fields.

/** @typedef {[number, number, number]} Vec */
/** @typedef {[number, number, number, number, number, number, number]} Capsule Two ends and a radius. */
/** @typedef {{eye: Vec, yaw: number, pitch: number}} Camera */

/** @typedef {{rtt: number, jitter: number, loss: number}} Link */
/** @typedef {{material: string, team: number, min: Vec, max: Vec, triangles: Vec[]}} Solid */
/** @typedef {Solid & {position: Vec, axes: [Vec, Vec, Vec]}} Mover A body of the level, in a frame of its own. */
/**
 * @typedef {object} Setup
 * @property {"local" | "remote" | "replay"} mode
 * @property {Solid[]} solids
 * @property {Record<string, number>} buttons
 * @property {string[]} perks
 * @property {string[]} hitboxes
 * @property {Link} link
 * @property {number} seconds
 * @property {string} notice
 */

/** @typedef {{id: number, name: string, team: number, active: boolean, kills: number, deaths: number, assists: number}} Player */
/**
 * @typedef {object} Character
 * @property {number} id
 * @property {number} player
 * @property {number} team
 * @property {Vec} position
 * @property {number} yaw
 * @property {number} health
 * @property {boolean} down
 * @property {string} montage
 * @property {string[]} [tags]
 * @property {Capsule[]} body
 * @property {Capsule} [sword]
 * @property {Capsule} [rifle]
 */
/**
 * @typedef {object} GameEvent
 * @property {"shot" | "swing" | "blast" | "cue" | "refusal" | "kill" | "teleport" | "turn"} type
 * @property {string} name
 * @property {number} source
 * @property {number} target
 * @property {Vec} point
 * @property {string} detail
 * @property {boolean} predicted
 * @property {number} age
 * @property {number} yaw
 */
/**
 * @typedef {object} Self
 * @property {number} id
 * @property {Vec} eye
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} [ammo]
 * @property {{name: string, charges: number, fraction: number, remaining: number}[]} [gauges]
 * @property {{name: string, stacks: number, left: number}[]} [effects]
 * @property {{name: string, progress: number}} [cast]
 * @property {{section: string, progress: number, opens: number, closes: number, buffered: boolean, hit: boolean}} [combo]
 */
/** @typedef {{rtt: number, sendWait: number, serverWait: number, drawWait: number, packets: number, lost: number, up: number, down: number, corrections: number}} Net */
/**
 * @typedef {object} Frame
 * @property {number} serial
 * @property {string} notice
 * @property {string} phase
 * @property {number} left
 * @property {number[]} rounds
 * @property {number[]} kills
 * @property {Player[]} [players]
 * @property {string} rewind
 * @property {Character[]} [characters]
 * @property {Mover[]} [movers]
 * @property {Vec[]} [grenades]
 * @property {Vec[]} [medkits]
 * @property {GameEvent[]} [events]
 * @property {Self} [self]
 * @property {Net} [net]
 */

/** @typedef {{id: number, own: boolean, shooter: string, team: number, outcome: string, hitbox: string, disputed: boolean}} Summary */
/**
 * @typedef {object} Explanation
 * @property {string} reason
 * @property {string} mode
 * @property {Vec} from
 * @property {Vec} to
 * @property {string} target
 * @property {Capsule[]} [drawn]
 * @property {Capsule[]} [rewound]
 * @property {Capsule[]} [present]
 * @property {Vec} [feet]
 * @property {Character[]} [others]
 * @property {Mover[]} [movers]
 * @property {number} [error]
 * @property {number} [moved]
 * @property {number} [depth]
 */
/** @typedef {Summary & Explanation} Shot */

/** @typedef {{seen: number, forward: number, strafe: number, yaw: number, pitch: number, held: number, pressed: number}} Input */
/** @typedef {{input?: Input, draw?: boolean, list?: boolean, shot?: number, buy?: string, link?: Link, rewind?: string, at?: number, follow?: number}} Request */
/** @typedef {{setup?: Setup, frame?: Frame, shots?: Summary[], shot?: Shot}} Reply */
/** @typedef {(request: Request) => void} Send */

export {};
