// Code generated from bindings/internal/layout. DO NOT EDIT.

export const VERSION = 3;

/** @typedef {import("./memory.js").Memory} Memory */

/**
 * State is how far a client has come.
 * @typedef {"connecting" | "playing" | "ended"} State
 */
/** @type {State[]} */
const states = ["connecting", "playing", "ended"];

/**
 * Ending is why a client has ended. After TimedOut, a new one may resume the seat.
 * - Exited is for a client whose child process has died or hung. A new one may resume the seat.
 * - Refused is a lobby's refusal of the credential, the mode or the party.
 * @typedef {"none" | "unreachable" | "closed" | "full" | "ticket" | "protocol" | "rules" | "noMatch" | "kicked" | "shuttingDown" | "matchEnded" | "matchCrashed" | "replaced" | "timedOut" | "violation" | "panicked" | "exited" | "refused"} Ending
 */
/** @type {Ending[]} */
const endings = ["none", "unreachable", "closed", "full", "ticket", "protocol", "rules", "noMatch", "kicked", "shuttingDown", "matchEnded", "matchCrashed", "replaced", "timedOut", "violation", "panicked", "exited", "refused"];

/**
 * Transport is what a client is connected by.
 * @typedef {"none" | "quic" | "webTransport" | "webSocket"} Transport
 */
/** @type {Transport[]} */
const transports = ["none", "quic", "webTransport", "webSocket"];

/**
 * Stance is how a character holds itself.
 * @typedef {"standing" | "crouching" | "down"} Stance
 */
/** @type {Stance[]} */
const stances = ["standing", "crouching", "down"];

/**
 * EventKind says which of an Event's fields are set.
 * - Cue has Name, Source, Generation, Index and Point. Detail is "started", "confirmed" or "cancelled".
 * - Impact has its cause in Name, its hitbox in Detail, and all of the fields from Source on.
 * - Refusal has the ability in Name and the reason in Detail. It is Predicted if it was never sent.
 * - Message has its declared Name, and its JSON in Detail.
 * - Roster has the player in Source and Name. Detail is "joined", "left", "dropped", "resumed" or "team".
 * - TagGained has the character in Source, and the tag in Name.
 * - Entered has the entity in Source.
 * - Teleport has in Amount the yaw that the server would have the player take.
 * - Retune has the revision in Index.
 * - Misprediction is described in Detail. Name is "stall" if a stall explains it.
 * @typedef {"cue" | "impact" | "refusal" | "message" | "roster" | "tagGained" | "tagLost" | "entered" | "left" | "teleport" | "retune" | "misprediction"} EventKind
 */
/** @type {EventKind[]} */
const eventKinds = ["cue", "impact", "refusal", "message", "roster", "tagGained", "tagLost", "entered", "left", "teleport", "retune", "misprediction"];

/**
 * Attack is what sort of thing made an impact.
 * @typedef {"shot" | "swing" | "burst" | "projectile" | "effect" | "other"} Attack
 */
/** @type {Attack[]} */
const attacks = ["shot", "swing", "burst", "projectile", "effect", "other"];

/**
 * Vec3 is in metres. Y is up, a yaw of zero faces along Z, and the axes are right-handed.
 * @typedef {object} Vec3
 * @property {number} x
 * @property {number} y
 * @property {number} z
 */

/** @type {(m: Memory, at: number) => Vec3} */
const readVec3 = (m, at) => ({
  x: m.float32(at + 0),
  y: m.float32(at + 4),
  z: m.float32(at + 8),
});

/**
 * ThirdPerson is a camera on a boom. Shots still start at the character's eye.
 * @typedef {object} ThirdPerson
 * @property {number} back Back, Right and Up are the metres from the eye to the camera, along the camera's own axes.
 * @property {number} right
 * @property {number} up
 * @property {number} radius Radius is how far the camera stays from walls. Zero is 0.2 m.
 * @property {boolean} passAllies PassAllies and PassEnemies let the crosshair through those characters, for a weapon that passes them.
 * @property {boolean} passEnemies
 */

/**
 * Input is what the player asks for. All zeros is to stand still.
 * @typedef {object} Input
 * @property {number} forward Forward and Strafe run from -1 to 1. Strafe is to the right.
 * @property {number} strafe
 * @property {number} yaw Yaw and Pitch are in radians. Pitch is positive upward.
 * @property {number} pitch
 * @property {Vec3} target Target is a point in the world, for abilities that are aimed at one.
 * @property {number} held Held has a bit for each button that is down, and Pressed for each that went down since the last frame.
 * @property {number} pressed
 * @property {number[]} axes Axes are the game's own.
 * @property {number} seen Seen is the Number of the frame that was on the screen, which is one of the last 16. Zero is the last.
 * @property {boolean} joints Joints, Capsules and Clips ask for those lists of each character, which cost a pose each.
 * @property {boolean} capsules
 * @property {boolean} clips
 * @property {number} follow Follow is the player or the character that a spectator watches. Zero flies free.
 * @property {boolean} cam Cam asks for any kill-cam or followed teammate in place of the live match, and Skip ends that.
 * @property {boolean} skip
 * @property {ThirdPerson} thirdPerson ThirdPerson, unless it is all zeros, makes Yaw and Pitch those of a camera behind the character. The character then aims at what the crosshair is on in the last frame, and that point replaces Target.
 */

export const INPUT_SIZE = 120;

/** @type {(out: DataView, input: Partial<Input>) => void} */
export const writeInput = (out, input) => {
  out.setFloat32(0, Number(input.forward ?? 0), true);
  out.setFloat32(4, Number(input.strafe ?? 0), true);
  out.setFloat32(8, Number(input.yaw ?? 0), true);
  out.setFloat32(12, Number(input.pitch ?? 0), true);
  out.setFloat32(16, Number(input.target?.x ?? 0), true);
  out.setFloat32(20, Number(input.target?.y ?? 0), true);
  out.setFloat32(24, Number(input.target?.z ?? 0), true);
  out.setUint32(28, Number(input.held ?? 0), true);
  out.setUint32(32, Number(input.pressed ?? 0), true);
  out.setFloat32(36, Number(input.axes?.[0] ?? 0), true);
  out.setFloat32(40, Number(input.axes?.[1] ?? 0), true);
  out.setFloat32(44, Number(input.axes?.[2] ?? 0), true);
  out.setFloat32(48, Number(input.axes?.[3] ?? 0), true);
  out.setFloat32(52, Number(input.axes?.[4] ?? 0), true);
  out.setFloat32(56, Number(input.axes?.[5] ?? 0), true);
  out.setFloat32(60, Number(input.axes?.[6] ?? 0), true);
  out.setFloat32(64, Number(input.axes?.[7] ?? 0), true);
  out.setUint32(68, Number(input.seen ?? 0), true);
  out.setUint32(72, Number(input.joints ?? 0), true);
  out.setUint32(76, Number(input.capsules ?? 0), true);
  out.setUint32(80, Number(input.clips ?? 0), true);
  out.setUint32(84, Number(input.follow ?? 0), true);
  out.setUint32(88, Number(input.cam ?? 0), true);
  out.setUint32(92, Number(input.skip ?? 0), true);
  out.setFloat32(96, Number(input.thirdPerson?.back ?? 0), true);
  out.setFloat32(100, Number(input.thirdPerson?.right ?? 0), true);
  out.setFloat32(104, Number(input.thirdPerson?.up ?? 0), true);
  out.setFloat32(108, Number(input.thirdPerson?.radius ?? 0), true);
  out.setUint32(112, Number(input.thirdPerson?.passAllies ?? 0), true);
  out.setUint32(116, Number(input.thirdPerson?.passEnemies ?? 0), true);
};

/**
 * Quat is a rotation.
 * @typedef {object} Quat
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} w
 */

/** @type {(m: Memory, at: number) => Quat} */
const readQuat = (m, at) => ({
  x: m.float32(at + 0),
  y: m.float32(at + 4),
  z: m.float32(at + 8),
  w: m.float32(at + 12),
});

/**
 * Pose is a joint in its parent's space.
 * @typedef {object} Pose
 * @property {Vec3} translation
 * @property {Quat} rotation
 * @property {Vec3} scale
 */

/** @type {(m: Memory, at: number) => Pose} */
const readPose = (m, at) => ({
  translation: readVec3(m, at + 0),
  rotation: readQuat(m, at + 12),
  scale: readVec3(m, at + 28),
});

/**
 * Joint is a bone. A rig from a glTF file has one for each of its nodes, in their order.
 * @typedef {object} Joint
 * @property {string} name
 * @property {number} parent Parent is an index, or -1.
 * @property {Pose} rest
 */

/** @type {(m: Memory, at: number) => Joint} */
const readJoint = (m, at) => ({
  name: m.text(at + 0),
  parent: m.int32(at + 8),
  rest: readPose(m, at + 12),
});

/**
 * Capsule is all that lies within Radius of the line from A to B.
 * @typedef {object} Capsule
 * @property {Vec3} a
 * @property {Vec3} b
 * @property {number} radius
 */

/** @type {(m: Memory, at: number) => Capsule} */
const readCapsule = (m, at) => ({
  a: readVec3(m, at + 0),
  b: readVec3(m, at + 12),
  radius: m.float32(at + 24),
});

/**
 * Shape is a capsule in a joint's space.
 * @typedef {object} Shape
 * @property {string} name
 * @property {number} joint
 * @property {Capsule} capsule
 */

/** @type {(m: Memory, at: number) => Shape} */
const readShape = (m, at) => ({
  name: m.text(at + 0),
  joint: m.uint32(at + 8),
  capsule: readCapsule(m, at + 12),
});

/**
 * Kind is one sort of character. With no rig it has no joints, and is one capsule.
 * @typedef {object} Kind
 * @property {string} name
 * @property {Pose} model Model is the space in which the joints with no parent lie.
 * @property {Joint[]} joints
 * @property {Shape[]} hitboxes
 * @property {Shape[]} sockets
 */

/** @type {(m: Memory, at: number) => Kind} */
const readKind = (m, at) => ({
  name: m.text(at + 0),
  model: readPose(m, at + 8),
  joints: m.list(at + 48, 52, readJoint),
  hitboxes: m.list(at + 56, 40, readShape),
  sockets: m.list(at + 64, 40, readShape),
});

/**
 * Mesh has three Indices for each triangle, anticlockwise as seen from its front.
 * @typedef {object} Mesh
 * @property {Vec3[]} vertices
 * @property {number[]} indices
 */

/** @type {(m: Memory, at: number) => Mesh} */
const readMesh = (m, at) => ({
  vertices: m.list(at + 0, 12, readVec3),
  indices: m.list(at + 8, 4, (m, at) => m.uint32(at)),
});

/**
 * Level is a place to play in.
 * @typedef {object} Level
 * @property {string} name
 * @property {Mesh} static Static is the part that never moves, if that is a mesh.
 */

/** @type {(m: Memory, at: number) => Level} */
const readLevel = (m, at) => ({
  name: m.text(at + 0),
  static: readMesh(m, at + 8),
});

/**
 * Camera is where a third-person camera is, and what its crosshair is on.
 * @typedef {object} Camera
 * @property {Vec3} position Position is where to draw from, looking along the input's Yaw and Pitch, or those of the Watched character.
 * @property {Vec3} point Point is what the crosshair is on, or is a kilometre away. Target is the character there, or zero.
 * @property {number} target
 * @property {boolean} covered Covered is true if the camera sees Point, but something would stop a shot from the eye to there.
 */

/** @type {(m: Memory, at: number) => Camera} */
const readCamera = (m, at) => ({
  position: readVec3(m, at + 0),
  point: readVec3(m, at + 12),
  target: m.uint32(at + 24),
  covered: m.bool(at + 28),
});

/**
 * Value is a named number. A bool is zero or one, and an integer is exact up to 2^53.
 * @typedef {object} Value
 * @property {string} name
 * @property {number} value
 */

/** @type {(m: Memory, at: number) => Value} */
const readValue = (m, at) => ({
  name: m.text(at + 0),
  value: m.float64(at + 8),
});

/**
 * Clip is one that shows in a pose, for an engine that plays the clips itself.
 * @typedef {object} Clip
 * @property {string} name
 * @property {number} seconds Weight is how far the blend of those before it moves towards it.
 * @property {number} weight
 * @property {boolean} masked Masked is true if it moves only some joints.
 * @property {boolean} additive Additive is true if Weight is instead how much of it is added, less the first frame of its layer.
 */

/** @type {(m: Memory, at: number) => Clip} */
const readClip = (m, at) => ({
  name: m.text(at + 0),
  seconds: m.float32(at + 8),
  weight: m.float32(at + 12),
  masked: m.bool(at + 16),
  additive: m.bool(at + 20),
});

/**
 * Character is one as it is drawn, and so as it is hit.
 * @typedef {object} Character
 * @property {number} id Player owns it, and is zero for a monster.
 * @property {number} player
 * @property {number} team
 * @property {number} kind Kind is an index in the frame's Kinds.
 * @property {Vec3} position Position is that of its feet. Velocity leaves out that of its Base.
 * @property {Vec3} velocity
 * @property {number} yaw
 * @property {number} pitch
 * @property {Stance} stance
 * @property {boolean} grounded
 * @property {number} base Base is what it stands on or, if it is Attached, what carries it.
 * @property {boolean} attached
 * @property {string} state State is that of its graph. Montage and Section are what it is playing, if anything.
 * @property {string} montage
 * @property {string} section
 * @property {number} sectionTime SectionTime is in seconds.
 * @property {string[]} tags Tags includes their parents.
 * @property {Value[]} attributes
 * @property {Pose[]} joints Joints are in the order of its kind's.
 * @property {Capsule[]} hitboxes Hitboxes and Sockets are in the world, in the order of its kind's.
 * @property {Capsule[]} sockets
 * @property {Clip[]} clips Clips are in the order in which they are blended.
 */

/** @type {(m: Memory, at: number) => Character} */
const readCharacter = (m, at) => ({
  id: m.uint32(at + 0),
  player: m.uint32(at + 4),
  team: m.uint32(at + 8),
  kind: m.uint32(at + 12),
  position: readVec3(m, at + 16),
  velocity: readVec3(m, at + 28),
  yaw: m.float32(at + 40),
  pitch: m.float32(at + 44),
  stance: stances[m.uint32(at + 48)],
  grounded: m.bool(at + 52),
  base: m.uint32(at + 56),
  attached: m.bool(at + 60),
  state: m.text(at + 64),
  montage: m.text(at + 72),
  section: m.text(at + 80),
  sectionTime: m.float32(at + 88),
  tags: m.list(at + 92, 8, (m, at) => m.text(at)),
  attributes: m.list(at + 100, 16, readValue),
  joints: m.list(at + 108, 40, readPose),
  hitboxes: m.list(at + 116, 28, readCapsule),
  sockets: m.list(at + 124, 28, readCapsule),
  clips: m.list(at + 132, 24, readClip),
});

/**
 * Body is a part of the level that can move. Its shape is its Mesh, or else a box grown by Radius.
 * @typedef {object} Body
 * @property {number} id ID is zero for one that is Predicted: placed by the own character, and not yet confirmed.
 * @property {number} team
 * @property {string} name
 * @property {Vec3} position
 * @property {Quat} rotation
 * @property {Vec3} halfSize
 * @property {number} radius
 * @property {number} health
 * @property {Mesh} mesh
 * @property {boolean} off
 * @property {boolean} predicted
 * @property {number} node Node is the index of the glTF node that it was read from, or -1.
 */

/** @type {(m: Memory, at: number) => Body} */
const readBody = (m, at) => ({
  id: m.uint32(at + 0),
  team: m.uint32(at + 4),
  name: m.text(at + 8),
  position: readVec3(m, at + 16),
  rotation: readQuat(m, at + 28),
  halfSize: readVec3(m, at + 44),
  radius: m.float32(at + 56),
  health: m.float32(at + 60),
  mesh: readMesh(m, at + 64),
  off: m.bool(at + 80),
  predicted: m.bool(at + 84),
  node: m.int32(at + 88),
});

/**
 * Projectile is one in flight. Shooter, Generation and Index together name it.
 * @typedef {object} Projectile
 * @property {string} name
 * @property {number} shooter
 * @property {number} generation
 * @property {number} index
 * @property {Vec3} position
 * @property {Vec3} velocity
 * @property {number} deflector Deflector is the last character to deflect it, or zero.
 */

/** @type {(m: Memory, at: number) => Projectile} */
const readProjectile = (m, at) => ({
  name: m.text(at + 0),
  shooter: m.uint32(at + 8),
  generation: m.uint32(at + 12),
  index: m.uint32(at + 16),
  position: readVec3(m, at + 20),
  velocity: readVec3(m, at + 32),
  deflector: m.uint32(at + 44),
});

/**
 * Player is one line of the roster.
 * @typedef {object} Player
 * @property {number} id Character is zero while this client cannot see it.
 * @property {number} team
 * @property {number} character
 * @property {string} name Name is another player's text. Show it as text.
 * @property {boolean} active Active is false for one who has dropped, and may still resume.
 */

/** @type {(m: Memory, at: number) => Player} */
const readPlayer = (m, at) => ({
  id: m.uint32(at + 0),
  team: m.uint32(at + 4),
  character: m.uint32(at + 8),
  name: m.text(at + 12),
  active: m.bool(at + 20),
});

/**
 * Component has a Value for each scalar, with a name such as "Aim.X" or "Slots[2]".
 * @typedef {object} Component
 * @property {string} name
 * @property {Value[]} fields
 */

/** @type {(m: Memory, at: number) => Component} */
const readComponent = (m, at) => ({
  name: m.text(at + 0),
  fields: m.list(at + 8, 16, readValue),
});

/**
 * Entity is a thing with components of the game's own.
 * @typedef {object} Entity
 * @property {number} id
 * @property {number} owner
 * @property {number} team
 * @property {number} parent
 * @property {string} name Name is that of the level's node or the prop that it was made from.
 * @property {Vec3} position
 * @property {number} yaw
 * @property {Component[]} components
 * @property {number} node Node is the index of the glTF node that it was read from, or -1.
 */

/** @type {(m: Memory, at: number) => Entity} */
const readEntity = (m, at) => ({
  id: m.uint32(at + 0),
  owner: m.uint32(at + 4),
  team: m.uint32(at + 8),
  parent: m.uint32(at + 12),
  name: m.text(at + 16),
  position: readVec3(m, at + 24),
  yaw: m.float32(at + 36),
  components: m.list(at + 40, 16, readComponent),
  node: m.int32(at + 48),
});

/**
 * Event is one thing that happened. Later releases may add kinds.
 * @typedef {object} Event
 * @property {EventKind} kind
 * @property {number} tick
 * @property {string} name
 * @property {string} detail
 * @property {number} source
 * @property {number} generation
 * @property {number} index
 * @property {Vec3} point
 * @property {Attack} attack
 * @property {number} target Target and Body are zero for a miss.
 * @property {number} body
 * @property {Vec3} origin Origin is set for the client's own test, and for an attack that did not start at its source's eye.
 * @property {number} amount
 * @property {number} healed
 * @property {boolean} blocked
 * @property {boolean} killed
 * @property {boolean} predicted
 * @property {boolean} guarded Guarded, Parried and GuardBroken say what the target's guard made of an impact.
 * @property {boolean} parried
 * @property {boolean} guardBroken
 */

/** @type {(m: Memory, at: number) => Event} */
const readEvent = (m, at) => ({
  kind: eventKinds[m.uint32(at + 0)],
  tick: m.uint32(at + 4),
  name: m.text(at + 8),
  detail: m.text(at + 16),
  source: m.uint32(at + 24),
  generation: m.uint32(at + 28),
  index: m.uint32(at + 32),
  point: readVec3(m, at + 36),
  attack: attacks[m.uint32(at + 48)],
  target: m.uint32(at + 52),
  body: m.uint32(at + 56),
  origin: readVec3(m, at + 60),
  amount: m.float32(at + 72),
  healed: m.float32(at + 76),
  blocked: m.bool(at + 80),
  killed: m.bool(at + 84),
  predicted: m.bool(at + 88),
  guarded: m.bool(at + 92),
  parried: m.bool(at + 96),
  guardBroken: m.bool(at + 100),
});

/**
 * Gauge is an ability that the character has.
 * @typedef {object} Gauge
 * @property {string} ability
 * @property {number} charges Charges is how many uses are ready.
 * @property {number} remaining Remaining is the seconds until the next is, at a Rate of one, and Fraction is that as a share.
 * @property {number} fraction
 * @property {number} rate
 * @property {string} refusal Refusal is why a press would be refused now, or empty.
 */

/** @type {(m: Memory, at: number) => Gauge} */
const readGauge = (m, at) => ({
  ability: m.text(at + 0),
  charges: m.uint32(at + 8),
  remaining: m.float32(at + 12),
  fraction: m.float32(at + 16),
  rate: m.float32(at + 20),
  refusal: m.text(at + 24),
});

/**
 * Effect is a lasting one.
 * @typedef {object} Effect
 * @property {string} name
 * @property {number} stacks
 * @property {number} left Left is in seconds, and below zero for one that is endless.
 */

/** @type {(m: Memory, at: number) => Effect} */
const readEffect = (m, at) => ({
  name: m.text(at + 0),
  stacks: m.uint32(at + 8),
  left: m.float32(at + 12),
});

/**
 * Slot is a place for an ability, which is empty if it holds none.
 * @typedef {object} Slot
 * @property {string} name
 * @property {string} ability
 */

/** @type {(m: Memory, at: number) => Slot} */
const readSlot = (m, at) => ({
  name: m.text(at + 0),
  ability: m.text(at + 8),
});

/**
 * Cast is the newest running ability that is not a combo. Ability is empty for none.
 * @typedef {object} Cast
 * @property {string} ability
 * @property {boolean} channelling
 * @property {number} elapsed
 * @property {number} progress
 */

/** @type {(m: Memory, at: number) => Cast} */
const readCast = (m, at) => ({
  ability: m.text(at + 0),
  channelling: m.bool(at + 8),
  elapsed: m.float32(at + 12),
  progress: m.float32(at + 16),
});

/**
 * Combo is the step of a running combo. Ability is empty for none.
 * @typedef {object} Combo
 * @property {string} ability
 * @property {string} section
 * @property {number} length
 * @property {number} progress Progress, Opens and Closes are shares of the section's length.
 * @property {number} opens
 * @property {number} closes
 * @property {boolean} buffered
 * @property {boolean} hit
 */

/** @type {(m: Memory, at: number) => Combo} */
const readCombo = (m, at) => ({
  ability: m.text(at + 0),
  section: m.text(at + 8),
  length: m.uint32(at + 16),
  progress: m.float32(at + 20),
  opens: m.float32(at + 24),
  closes: m.float32(at + 28),
  buffered: m.bool(at + 32),
  hit: m.bool(at + 36),
});

/**
 * Stats describes the link and the prediction. Times are in seconds, and counts wrap.
 * @typedef {object} Stats
 * @property {number} rtt
 * @property {number} delay
 * @property {number} sendWait
 * @property {number} serverWait
 * @property {number} drawWait
 * @property {number} packetsSent
 * @property {number} packetsLost
 * @property {number} bytesSent
 * @property {number} bytesReceived
 * @property {number} snapshots
 * @property {number} corrections
 * @property {number} resyncs
 * @property {number} buffered
 * @property {number} lag
 * @property {number} beyondCap BeyondCap is by how much the view is older than the server will rewind. Above zero, hits are denied: tell the player.
 */

/** @type {(m: Memory, at: number) => Stats} */
const readStats = (m, at) => ({
  rtt: m.float32(at + 0),
  delay: m.float32(at + 4),
  sendWait: m.float32(at + 8),
  serverWait: m.float32(at + 12),
  drawWait: m.float32(at + 16),
  packetsSent: m.uint32(at + 20),
  packetsLost: m.uint32(at + 24),
  bytesSent: m.uint32(at + 28),
  bytesReceived: m.uint32(at + 32),
  snapshots: m.uint32(at + 36),
  corrections: m.uint32(at + 40),
  resyncs: m.uint32(at + 44),
  buffered: m.uint32(at + 48),
  lag: m.uint32(at + 52),
  beyondCap: m.float32(at + 56),
});

/**
 * Frame is what to draw.
 * @typedef {object} Frame
 * @property {number} size Size is that of the whole buffer. Its bytes from the end of this struct up to Fixed never change.
 * @property {number} fixed
 * @property {number} number Number counts the frames from one.
 * @property {State} state
 * @property {Ending} ending
 * @property {string} reason Reason puts the Ending in words, which may be the server's. Show it as text.
 * @property {Transport} transport
 * @property {string} fallback Fallback is what was wrong with the first choice of transport, if it fell back.
 * @property {string} resume Resume lets a new client take this one's seat.
 * @property {Kind[]} kinds Kinds and Levels are the game's, and are there from the first frame.
 * @property {Level[]} levels
 * @property {number} tick Tick and Fraction are the moment that is drawn.
 * @property {number} fraction
 * @property {number} player Player is this client's, and Self its character, or zero.
 * @property {number} self
 * @property {number} watched Watched is the character whose view a spectator or a cam has, or zero. Player, Self and Eye are then that one's.
 * @property {boolean} spectator Cam is true if the frame is a cam's, and Past if it is a kill-cam's or a replay's.
 * @property {boolean} cam
 * @property {boolean} past
 * @property {Vec3} eye Eye is where to put a first-person camera.
 * @property {Camera} camera Camera is set if the input has a ThirdPerson.
 * @property {number} turned Turned is by how much the own character's base has turned since the last frame.
 * @property {number} level Level is an index in Levels.
 * @property {number} match Match is the match's entity, and Phase means what the game says it does.
 * @property {number} phase
 * @property {number} elapsed Elapsed and PhaseElapsed are in seconds.
 * @property {number} phaseElapsed
 * @property {Character[]} characters
 * @property {Body[]} bodies
 * @property {Projectile[]} projectiles
 * @property {Player[]} players
 * @property {Entity[]} entities Entities are those with a trigger, or with any of the game's own components.
 * @property {Event[]} events Events are those since the last frame.
 * @property {Event[]} camEvents CamEvents are the cam's. Events are always those of the live match.
 * @property {Gauge[]} gauges Gauges, Effects, Slots, Cast and Combo are the own character's.
 * @property {Effect[]} effects
 * @property {Slot[]} slots
 * @property {Cast} cast
 * @property {Combo} combo
 * @property {Stats} stats
 */

/** @type {(m: Memory, at: number) => Frame} */
export const readFrame = (m, at) => ({
  size: m.uint32(at + 0),
  fixed: m.uint32(at + 4),
  number: m.uint32(at + 8),
  state: states[m.uint32(at + 12)],
  ending: endings[m.uint32(at + 16)],
  reason: m.text(at + 20),
  transport: transports[m.uint32(at + 28)],
  fallback: m.text(at + 32),
  resume: m.text(at + 40),
  kinds: m.list(at + 48, 72, readKind),
  levels: m.list(at + 56, 24, readLevel),
  tick: m.uint32(at + 64),
  fraction: m.float32(at + 68),
  player: m.uint32(at + 72),
  self: m.uint32(at + 76),
  watched: m.uint32(at + 80),
  spectator: m.bool(at + 84),
  cam: m.bool(at + 88),
  past: m.bool(at + 92),
  eye: readVec3(m, at + 96),
  camera: readCamera(m, at + 108),
  turned: m.float32(at + 140),
  level: m.uint32(at + 144),
  match: m.uint32(at + 148),
  phase: m.uint32(at + 152),
  elapsed: m.float32(at + 156),
  phaseElapsed: m.float32(at + 160),
  characters: m.list(at + 164, 140, readCharacter),
  bodies: m.list(at + 172, 92, readBody),
  projectiles: m.list(at + 180, 48, readProjectile),
  players: m.list(at + 188, 24, readPlayer),
  entities: m.list(at + 196, 52, readEntity),
  events: m.list(at + 204, 104, readEvent),
  camEvents: m.list(at + 212, 104, readEvent),
  gauges: m.list(at + 220, 32, readGauge),
  effects: m.list(at + 228, 16, readEffect),
  slots: m.list(at + 236, 16, readSlot),
  cast: readCast(m, at + 244),
  combo: readCombo(m, at + 264),
  stats: readStats(m, at + 304),
});
