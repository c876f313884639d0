export const VERSION: 3;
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
export const INPUT_SIZE: 120;
/** @type {(out: DataView, input: Partial<Input>) => void} */
export const writeInput: (out: DataView, input: Partial<Input>) => void;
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
export const readFrame: (m: Memory, at: number) => Frame;
export type Memory = import("./memory.js").Memory;
/**
 * State is how far a client has come.
 */
export type State = "connecting" | "playing" | "ended";
/**
 * Ending is why a client has ended. After TimedOut, a new one may resume the seat.
 * - Exited is for a client whose child process has died or hung. A new one may resume the seat.
 * - Refused is a lobby's refusal of the credential, the mode or the party.
 */
export type Ending = "none" | "unreachable" | "closed" | "full" | "ticket" | "protocol" | "rules" | "noMatch" | "kicked" | "shuttingDown" | "matchEnded" | "matchCrashed" | "replaced" | "timedOut" | "violation" | "panicked" | "exited" | "refused";
/**
 * Transport is what a client is connected by.
 */
export type Transport = "none" | "quic" | "webTransport" | "webSocket";
/**
 * Stance is how a character holds itself.
 */
export type Stance = "standing" | "crouching" | "down";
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
 */
export type EventKind = "cue" | "impact" | "refusal" | "message" | "roster" | "tagGained" | "tagLost" | "entered" | "left" | "teleport" | "retune" | "misprediction";
/**
 * Attack is what sort of thing made an impact.
 */
export type Attack = "shot" | "swing" | "burst" | "projectile" | "effect" | "other";
/**
 * Vec3 is in metres. Y is up, a yaw of zero faces along Z, and the axes are right-handed.
 */
export type Vec3 = {
    x: number;
    y: number;
    z: number;
};
/**
 * ThirdPerson is a camera on a boom. Shots still start at the character's eye.
 */
export type ThirdPerson = {
    /**
     * Back, Right and Up are the metres from the eye to the camera, along the camera's own axes.
     */
    back: number;
    right: number;
    up: number;
    /**
     * Radius is how far the camera stays from walls. Zero is 0.2 m.
     */
    radius: number;
    /**
     * PassAllies and PassEnemies let the crosshair through those characters, for a weapon that passes them.
     */
    passAllies: boolean;
    passEnemies: boolean;
};
/**
 * Input is what the player asks for. All zeros is to stand still.
 */
export type Input = {
    /**
     * Forward and Strafe run from -1 to 1. Strafe is to the right.
     */
    forward: number;
    strafe: number;
    /**
     * Yaw and Pitch are in radians. Pitch is positive upward.
     */
    yaw: number;
    pitch: number;
    /**
     * Target is a point in the world, for abilities that are aimed at one.
     */
    target: Vec3;
    /**
     * Held has a bit for each button that is down, and Pressed for each that went down since the last frame.
     */
    held: number;
    pressed: number;
    /**
     * Axes are the game's own.
     */
    axes: number[];
    /**
     * Seen is the Number of the frame that was on the screen, which is one of the last 16. Zero is the last.
     */
    seen: number;
    /**
     * Joints, Capsules and Clips ask for those lists of each character, which cost a pose each.
     */
    joints: boolean;
    capsules: boolean;
    clips: boolean;
    /**
     * Follow is the player or the character that a spectator watches. Zero flies free.
     */
    follow: number;
    /**
     * Cam asks for any kill-cam or followed teammate in place of the live match, and Skip ends that.
     */
    cam: boolean;
    skip: boolean;
    /**
     * ThirdPerson, unless it is all zeros, makes Yaw and Pitch those of a camera behind the character. The character then aims at what the crosshair is on in the last frame, and that point replaces Target.
     */
    thirdPerson: ThirdPerson;
};
/**
 * Quat is a rotation.
 */
export type Quat = {
    x: number;
    y: number;
    z: number;
    w: number;
};
/**
 * Pose is a joint in its parent's space.
 */
export type Pose = {
    translation: Vec3;
    rotation: Quat;
    scale: Vec3;
};
/**
 * Joint is a bone. A rig from a glTF file has one for each of its nodes, in their order.
 */
export type Joint = {
    name: string;
    /**
     * Parent is an index, or -1.
     */
    parent: number;
    rest: Pose;
};
/**
 * Capsule is all that lies within Radius of the line from A to B.
 */
export type Capsule = {
    a: Vec3;
    b: Vec3;
    radius: number;
};
/**
 * Shape is a capsule in a joint's space.
 */
export type Shape = {
    name: string;
    joint: number;
    capsule: Capsule;
};
/**
 * Kind is one sort of character. With no rig it has no joints, and is one capsule.
 */
export type Kind = {
    name: string;
    /**
     * Model is the space in which the joints with no parent lie.
     */
    model: Pose;
    joints: Joint[];
    hitboxes: Shape[];
    sockets: Shape[];
};
/**
 * Mesh has three Indices for each triangle, anticlockwise as seen from its front.
 */
export type Mesh = {
    vertices: Vec3[];
    indices: number[];
};
/**
 * Level is a place to play in.
 */
export type Level = {
    name: string;
    /**
     * Static is the part that never moves, if that is a mesh.
     */
    static: Mesh;
};
/**
 * Camera is where a third-person camera is, and what its crosshair is on.
 */
export type Camera = {
    /**
     * Position is where to draw from, looking along the input's Yaw and Pitch, or those of the Watched character.
     */
    position: Vec3;
    /**
     * Point is what the crosshair is on, or is a kilometre away. Target is the character there, or zero.
     */
    point: Vec3;
    target: number;
    /**
     * Covered is true if the camera sees Point, but something would stop a shot from the eye to there.
     */
    covered: boolean;
};
/**
 * Value is a named number. A bool is zero or one, and an integer is exact up to 2^53.
 */
export type Value = {
    name: string;
    value: number;
};
/**
 * Clip is one that shows in a pose, for an engine that plays the clips itself.
 */
export type Clip = {
    name: string;
    /**
     * Weight is how far the blend of those before it moves towards it.
     */
    seconds: number;
    weight: number;
    /**
     * Masked is true if it moves only some joints.
     */
    masked: boolean;
    /**
     * Additive is true if Weight is instead how much of it is added, less the first frame of its layer.
     */
    additive: boolean;
};
/**
 * Character is one as it is drawn, and so as it is hit.
 */
export type Character = {
    /**
     * Player owns it, and is zero for a monster.
     */
    id: number;
    player: number;
    team: number;
    /**
     * Kind is an index in the frame's Kinds.
     */
    kind: number;
    /**
     * Position is that of its feet. Velocity leaves out that of its Base.
     */
    position: Vec3;
    velocity: Vec3;
    yaw: number;
    pitch: number;
    stance: Stance;
    grounded: boolean;
    /**
     * Base is what it stands on or, if it is Attached, what carries it.
     */
    base: number;
    attached: boolean;
    /**
     * State is that of its graph. Montage and Section are what it is playing, if anything.
     */
    state: string;
    montage: string;
    section: string;
    /**
     * SectionTime is in seconds.
     */
    sectionTime: number;
    /**
     * Tags includes their parents.
     */
    tags: string[];
    attributes: Value[];
    /**
     * Joints are in the order of its kind's.
     */
    joints: Pose[];
    /**
     * Hitboxes and Sockets are in the world, in the order of its kind's.
     */
    hitboxes: Capsule[];
    sockets: Capsule[];
    /**
     * Clips are in the order in which they are blended.
     */
    clips: Clip[];
};
/**
 * Body is a part of the level that can move. Its shape is its Mesh, or else a box grown by Radius.
 */
export type Body = {
    /**
     * ID is zero for one that is Predicted: placed by the own character, and not yet confirmed.
     */
    id: number;
    team: number;
    name: string;
    position: Vec3;
    rotation: Quat;
    halfSize: Vec3;
    radius: number;
    health: number;
    mesh: Mesh;
    off: boolean;
    predicted: boolean;
    /**
     * Node is the index of the glTF node that it was read from, or -1.
     */
    node: number;
};
/**
 * Projectile is one in flight. Shooter, Generation and Index together name it.
 */
export type Projectile = {
    name: string;
    shooter: number;
    generation: number;
    index: number;
    position: Vec3;
    velocity: Vec3;
    /**
     * Deflector is the last character to deflect it, or zero.
     */
    deflector: number;
};
/**
 * Player is one line of the roster.
 */
export type Player = {
    /**
     * Character is zero while this client cannot see it.
     */
    id: number;
    team: number;
    character: number;
    /**
     * Name is another player's text. Show it as text.
     */
    name: string;
    /**
     * Active is false for one who has dropped, and may still resume.
     */
    active: boolean;
};
/**
 * Component has a Value for each scalar, with a name such as "Aim.X" or "Slots[2]".
 */
export type Component = {
    name: string;
    fields: Value[];
};
/**
 * Entity is a thing with components of the game's own.
 */
export type Entity = {
    id: number;
    owner: number;
    team: number;
    parent: number;
    /**
     * Name is that of the level's node or the prop that it was made from.
     */
    name: string;
    position: Vec3;
    yaw: number;
    components: Component[];
    /**
     * Node is the index of the glTF node that it was read from, or -1.
     */
    node: number;
};
/**
 * Event is one thing that happened. Later releases may add kinds.
 */
export type Event = {
    kind: EventKind;
    tick: number;
    name: string;
    detail: string;
    source: number;
    generation: number;
    index: number;
    point: Vec3;
    attack: Attack;
    /**
     * Target and Body are zero for a miss.
     */
    target: number;
    body: number;
    /**
     * Origin is set for the client's own test, and for an attack that did not start at its source's eye.
     */
    origin: Vec3;
    amount: number;
    healed: number;
    blocked: boolean;
    killed: boolean;
    predicted: boolean;
    /**
     * Guarded, Parried and GuardBroken say what the target's guard made of an impact.
     */
    guarded: boolean;
    parried: boolean;
    guardBroken: boolean;
};
/**
 * Gauge is an ability that the character has.
 */
export type Gauge = {
    ability: string;
    /**
     * Charges is how many uses are ready.
     */
    charges: number;
    /**
     * Remaining is the seconds until the next is, at a Rate of one, and Fraction is that as a share.
     */
    remaining: number;
    fraction: number;
    rate: number;
    /**
     * Refusal is why a press would be refused now, or empty.
     */
    refusal: string;
};
/**
 * Effect is a lasting one.
 */
export type Effect = {
    name: string;
    stacks: number;
    /**
     * Left is in seconds, and below zero for one that is endless.
     */
    left: number;
};
/**
 * Slot is a place for an ability, which is empty if it holds none.
 */
export type Slot = {
    name: string;
    ability: string;
};
/**
 * Cast is the newest running ability that is not a combo. Ability is empty for none.
 */
export type Cast = {
    ability: string;
    channelling: boolean;
    elapsed: number;
    progress: number;
};
/**
 * Combo is the step of a running combo. Ability is empty for none.
 */
export type Combo = {
    ability: string;
    section: string;
    length: number;
    /**
     * Progress, Opens and Closes are shares of the section's length.
     */
    progress: number;
    opens: number;
    closes: number;
    buffered: boolean;
    hit: boolean;
};
/**
 * Stats describes the link and the prediction. Times are in seconds, and counts wrap.
 */
export type Stats = {
    rtt: number;
    delay: number;
    sendWait: number;
    serverWait: number;
    drawWait: number;
    packetsSent: number;
    packetsLost: number;
    bytesSent: number;
    bytesReceived: number;
    snapshots: number;
    corrections: number;
    resyncs: number;
    buffered: number;
    lag: number;
    /**
     * BeyondCap is by how much the view is older than the server will rewind. Above zero, hits are denied: tell the player.
     */
    beyondCap: number;
};
/**
 * Frame is what to draw.
 */
export type Frame = {
    /**
     * Size is that of the whole buffer. Its bytes from the end of this struct up to Fixed never change.
     */
    size: number;
    fixed: number;
    /**
     * Number counts the frames from one.
     */
    number: number;
    state: State;
    ending: Ending;
    /**
     * Reason puts the Ending in words, which may be the server's. Show it as text.
     */
    reason: string;
    transport: Transport;
    /**
     * Fallback is what was wrong with the first choice of transport, if it fell back.
     */
    fallback: string;
    /**
     * Resume lets a new client take this one's seat.
     */
    resume: string;
    /**
     * Kinds and Levels are the game's, and are there from the first frame.
     */
    kinds: Kind[];
    levels: Level[];
    /**
     * Tick and Fraction are the moment that is drawn.
     */
    tick: number;
    fraction: number;
    /**
     * Player is this client's, and Self its character, or zero.
     */
    player: number;
    self: number;
    /**
     * Watched is the character whose view a spectator or a cam has, or zero. Player, Self and Eye are then that one's.
     */
    watched: number;
    /**
     * Cam is true if the frame is a cam's, and Past if it is a kill-cam's or a replay's.
     */
    spectator: boolean;
    cam: boolean;
    past: boolean;
    /**
     * Eye is where to put a first-person camera.
     */
    eye: Vec3;
    /**
     * Camera is set if the input has a ThirdPerson.
     */
    camera: Camera;
    /**
     * Turned is by how much the own character's base has turned since the last frame.
     */
    turned: number;
    /**
     * Level is an index in Levels.
     */
    level: number;
    /**
     * Match is the match's entity, and Phase means what the game says it does.
     */
    match: number;
    phase: number;
    /**
     * Elapsed and PhaseElapsed are in seconds.
     */
    elapsed: number;
    phaseElapsed: number;
    characters: Character[];
    bodies: Body[];
    projectiles: Projectile[];
    players: Player[];
    /**
     * Entities are those with a trigger, or with any of the game's own components.
     */
    entities: Entity[];
    /**
     * Events are those since the last frame.
     */
    events: Event[];
    /**
     * CamEvents are the cam's. Events are always those of the live match.
     */
    camEvents: Event[];
    /**
     * Gauges, Effects, Slots, Cast and Combo are the own character's.
     */
    gauges: Gauge[];
    effects: Effect[];
    slots: Slot[];
    cast: Cast;
    combo: Combo;
    stats: Stats;
};
