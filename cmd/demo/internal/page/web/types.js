// The messages between the page and its Go client. ../message.go and the packages screen and inspector explain the fields.

/** @typedef {[number, number, number]} Vec */
/** @typedef {[number, number, number, number, number, number, number]} Capsule Two ends and a radius. */
/** @typedef {{eye: Vec, yaw: number, pitch: number}} Camera */

/** @typedef {{rtt: number, jitter: number, loss: number}} Link */
/** @typedef {{material: string, team: number, min: Vec, max: Vec, triangles: Vec[]}} Solid */
/** @typedef {Solid & {position: Vec, axes: [Vec, Vec, Vec]}} Mover A body of the level, in a frame of its own. */
/** @typedef {{name: string, position: Vec, half: Vec, radius: number}} Prop */
/**
 * @typedef {object} Setup
 * @property {"local" | "remote" | "spectator" | "replay"} mode
 * @property {Record<string, number>} buttons
 * @property {string[]} perks
 * @property {string[]} hitboxes
 * @property {Link} link
 * @property {number} seconds
 * @property {number} roundsToWin
 * @property {string} level
 * @property {boolean} standIn
 */

/** @typedef {{id: number, name: string, team: number}} Who */
/** @typedef {Who & {active: boolean, kills: number, deaths: number, assists: number}} Player */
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
 * @property {string} holding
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
 * @property {string} defence
 * @property {number} age
 * @property {boolean} fresh
 * @property {number} yaw
 */
/** @typedef {{name: string, button: number, charges: number, fraction: number, remaining: number, why: string, kept: boolean}} Gauge */
/** @typedef {{name: string, progress: number, opens: number, closes: number, buffered: boolean}} Meter */
/**
 * @typedef {object} Self
 * @property {number} id
 * @property {number} player
 * @property {boolean} watched
 * @property {{killer: Who, left: number}} [death]
 * @property {Vec} eye
 * @property {number} yaw
 * @property {number} pitch
 * @property {number} [ammo]
 * @property {Gauge[]} [gauges]
 * @property {{name: string, stacks: number, left: number}[]} [effects]
 * @property {Meter} [cast]
 * @property {Meter} [combo]
 */
/** @typedef {{rtt: number, sendWait: number, serverWait: number, drawWait: number, behind: number, packets: number, lost: number, up: number, down: number, corrections: number, silent: boolean}} Net */
/**
 * @typedef {object} Frame
 * @property {number} serial
 * @property {number} at
 * @property {string} level
 * @property {Solid[]} [solids]
 * @property {string} banner
 * @property {boolean} sight
 * @property {boolean} swords
 * @property {string[]} [perks]
 * @property {boolean} horde
 * @property {boolean} shop
 * @property {boolean} final
 * @property {{killer: Who, victim: Who, cause: string, hitbox: string}[]} [feed]
 * @property {string} notice
 * @property {string} phase
 * @property {number} left
 * @property {number[]} rounds
 * @property {number[]} kills
 * @property {Player[]} [players]
 * @property {string} rewind
 * @property {Character[]} [characters]
 * @property {Mover[]} [movers]
 * @property {Prop[]} [props]
 * @property {{name: string, position: Vec, velocity: Vec}[]} [grenades]
 * @property {Vec[]} [medkits]
 * @property {GameEvent[]} [events]
 * @property {Self} [self]
 * @property {Net} [net]
 */

/** @typedef {{id: number, time: number, shooter: Who, target: Who, outcome: string, hitbox: string, disputed: boolean, swing: boolean, defence: string, waited?: number}} Row */
/** @typedef {{refresh?: boolean, player?: number, page?: number, at?: number}} ShotQuery */
/** @typedef {{rows: Row[], page: number, first: number, total: number, picked: number, shooters: Who[], from: number, to: number}} ShotList */
/**
 * @typedef {object} Explanation
 * @property {string} reason
 * @property {string} mode
 * @property {Vec} from
 * @property {Vec} to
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
/** @typedef {Row & Explanation} Shot */

/** @typedef {{seen: number, forward: number, strafe: number, yaw: number, pitch: number, held: number, pressed: number}} Input */
/**
 * @typedef {object} Request
 * @property {boolean} [draw]
 * @property {string} [level]
 * @property {ShotQuery} [list]
 * @property {number} [shot]
 * @property {Input} [input]
 * @property {string} [buy]
 * @property {Link} [link]
 * @property {string} [rewind]
 * @property {string} [map]
 * @property {boolean} [sight]
 * @property {boolean} [horde]
 * @property {boolean} [swords]
 * @property {boolean} [skip]
 * @property {number} [at]
 * @property {number} [follow]
 */
/** @typedef {{why: string, reload: boolean}} End */
/** @typedef {{setup?: Setup, frame?: Frame, list?: ShotList, shot?: Shot, noShots?: string, end?: End}} Reply */
/** @typedef {(request: Request) => void} Send */

export {};
