// Package layout is the one description of what passes between a client and another
// language. The C header and the C# and TypeScript types are generated from this file.
//
// A frame is one buffer that starts with a Frame. Every field takes four bytes, but for
// a float64, which must come at a multiple of eight. Any change needs a new Version.
package layout

//go:generate go run ../generate

// Version is that of this layout.
const Version = 3

// Bool is zero or one.
type Bool uint32

// Text is UTF-8 at an offset from the start of the frame. A zero byte follows it.
type Text struct{ Offset, Length uint32 }

// List is an array at an offset from the start of the frame.
type List[T any] struct{ Offset, Count uint32 }

// Vec3 is in metres. Y is up, a yaw of zero faces along Z, and the axes are right-handed.
type Vec3 struct{ X, Y, Z float32 }

// Quat is a rotation.
type Quat struct{ X, Y, Z, W float32 }

// Input is what the player asks for. All zeros is to stand still.
type Input struct {
	// Forward and Strafe run from -1 to 1. Strafe is to the right.
	Forward, Strafe float32
	// Yaw and Pitch are in radians. Pitch is positive upward.
	Yaw, Pitch float32
	// Target is a point in the world, for abilities that are aimed at one.
	Target Vec3
	// Held has a bit for each button that is down, and Pressed for each that went down since the last frame.
	Held, Pressed uint32
	// Axes are the game's own.
	Axes [8]float32
	// Seen is the Number of the frame that was on the screen, which is one of the last 16. Zero is the last.
	Seen uint32
	// Joints, Capsules and Clips ask for those lists of each character, which cost a pose each.
	Joints, Capsules, Clips Bool
	// Follow is the player or the character that a spectator watches. Zero flies free.
	Follow uint32
	// Cam asks for any kill-cam or followed teammate in place of the live match, and Skip ends that.
	Cam, Skip Bool
	// ThirdPerson, unless it is all zeros, makes Yaw and Pitch those of a camera behind the character. The
	// character then aims at what the crosshair is on in the last frame, and that point replaces Target.
	ThirdPerson ThirdPerson
}

// ThirdPerson is a camera on a boom. Shots still start at the character's eye.
type ThirdPerson struct {
	// Back, Right and Up are the metres from the eye to the camera, along the camera's own axes.
	Back, Right, Up float32
	// Radius is how far the camera stays from walls. Zero is 0.2 m.
	Radius float32
	// PassAllies and PassEnemies let the crosshair through those characters, for a weapon that passes them.
	PassAllies, PassEnemies Bool
}

// Camera is where a third-person camera is, and what its crosshair is on.
type Camera struct {
	// Position is where to draw from, looking along the input's Yaw and Pitch, or those of the Watched character.
	Position Vec3
	// Point is what the crosshair is on, or is a kilometre away. Target is the character there, or zero.
	Point  Vec3
	Target uint32
	// Covered is true if the camera sees Point, but something would stop a shot from the eye to there.
	Covered Bool
}

// State is how far a client has come.
type State uint32

// The states.
const (
	StateConnecting State = iota
	StatePlaying
	StateEnded
)

// Ending is why a client has ended. After TimedOut, a new one may resume the seat.
type Ending uint32

// The endings.
const (
	EndingNone Ending = iota
	EndingUnreachable
	EndingClosed
	EndingFull
	EndingTicket
	EndingProtocol
	EndingRules
	EndingNoMatch
	EndingKicked
	EndingShuttingDown
	EndingMatchEnded
	EndingMatchCrashed
	EndingReplaced
	EndingTimedOut
	EndingViolation
	EndingPanicked
	// EndingExited is for a client whose child process has died or hung. A new one may resume the seat.
	EndingExited
	// EndingRefused is a lobby's refusal of the credential, the mode or the party.
	EndingRefused
)

// Transport is what a client is connected by.
type Transport uint32

// The transports.
const (
	TransportNone Transport = iota
	TransportQuic
	TransportWebTransport
	TransportWebSocket
)

// Frame is what to draw.
type Frame struct {
	// Size is that of the whole buffer. Its bytes from the end of this struct up to Fixed never change.
	Size, Fixed uint32
	// Number counts the frames from one.
	Number uint32
	State  State
	Ending Ending
	// Reason puts the Ending in words, which may be the server's. Show it as text.
	Reason    Text
	Transport Transport
	// Fallback is what was wrong with the first choice of transport, if it fell back.
	Fallback Text
	// Resume lets a new client take this one's seat.
	Resume Text

	// Kinds and Levels are the game's, and are there from the first frame.
	Kinds  List[Kind]
	Levels List[Level]

	// The rest is empty until the State is Playing.

	// Tick and Fraction are the moment that is drawn.
	Tick     uint32
	Fraction float32
	// Player is this client's, and Self its character, or zero.
	Player, Self uint32
	// Watched is the character whose view a spectator or a cam has, or zero. Player, Self and Eye are then that one's.
	Watched uint32
	// Cam is true if the frame is a cam's, and Past if it is a kill-cam's or a replay's.
	Spectator, Cam, Past Bool
	// Eye is where to put a first-person camera.
	Eye Vec3
	// Camera is set if the input has a ThirdPerson.
	Camera Camera
	// Turned is by how much the own character's base has turned since the last frame.
	Turned float32
	// Level is an index in Levels.
	Level uint32
	// Match is the match's entity, and Phase means what the game says it does.
	Match, Phase uint32
	// Elapsed and PhaseElapsed are in seconds.
	Elapsed, PhaseElapsed float32

	Characters  List[Character]
	Bodies      List[Body]
	Projectiles List[Projectile]
	Players     List[Player]
	// Entities are those with a trigger, or with any of the game's own components.
	Entities List[Entity]
	// Events are those since the last frame.
	Events List[Event]
	// CamEvents are the cam's. Events are always those of the live match.
	CamEvents List[Event]

	// Gauges, Effects, Slots, Cast and Combo are the own character's.
	Gauges  List[Gauge]
	Effects List[Effect]
	Slots   List[Slot]
	Cast    Cast
	Combo   Combo
	Stats   Stats
}

// Kind is one sort of character. With no rig it has no joints, and is one capsule.
type Kind struct {
	Name Text
	// Model is the space in which the joints with no parent lie.
	Model             Pose
	Joints            List[Joint]
	Hitboxes, Sockets List[Shape]
}

// Pose is a joint in its parent's space.
type Pose struct {
	Translation Vec3
	Rotation    Quat
	Scale       Vec3
}

// Joint is a bone. A rig from a glTF file has one for each of its nodes, in their order.
type Joint struct {
	Name Text
	// Parent is an index, or -1.
	Parent int32
	Rest   Pose
}

// Shape is a capsule in a joint's space.
type Shape struct {
	Name    Text
	Joint   uint32
	Capsule Capsule
}

// Capsule is all that lies within Radius of the line from A to B.
type Capsule struct {
	A, B   Vec3
	Radius float32
}

// Level is a place to play in.
type Level struct {
	Name Text
	// Static is the part that never moves, if that is a mesh.
	Static Mesh
}

// Mesh has three Indices for each triangle, anticlockwise as seen from its front.
type Mesh struct {
	Vertices List[Vec3]
	Indices  List[uint32]
}

// Stance is how a character holds itself.
type Stance uint32

// The stances.
const (
	StanceStanding Stance = iota
	StanceCrouching
	StanceDown
)

// Character is one as it is drawn, and so as it is hit.
type Character struct {
	// Player owns it, and is zero for a monster.
	ID, Player, Team uint32
	// Kind is an index in the frame's Kinds.
	Kind uint32
	// Position is that of its feet. Velocity leaves out that of its Base.
	Position, Velocity Vec3
	Yaw, Pitch         float32
	Stance             Stance
	Grounded           Bool
	// Base is what it stands on or, if it is Attached, what carries it.
	Base     uint32
	Attached Bool
	// State is that of its graph. Montage and Section are what it is playing, if anything.
	State, Montage, Section Text
	// SectionTime is in seconds.
	SectionTime float32
	// Tags includes their parents.
	Tags       List[Text]
	Attributes List[Value]
	// Joints are in the order of its kind's.
	Joints List[Pose]
	// Hitboxes and Sockets are in the world, in the order of its kind's.
	Hitboxes, Sockets List[Capsule]
	// Clips are in the order in which they are blended.
	Clips List[Clip]
}

// Value is a named number. A bool is zero or one, and an integer is exact up to 2^53.
type Value struct {
	Name  Text
	Value float64
}

// Clip is one that shows in a pose, for an engine that plays the clips itself.
type Clip struct {
	Name Text
	// Weight is how far the blend of those before it moves towards it.
	Seconds, Weight float32
	// Masked is true if it moves only some joints.
	Masked Bool
	// Additive is true if Weight is instead how much of it is added, less the first frame of its layer.
	Additive Bool
}

// Body is a part of the level that can move. Its shape is its Mesh, or else a box grown by Radius.
type Body struct {
	// ID is zero for one that is Predicted: placed by the own character, and not yet confirmed.
	ID, Team       uint32
	Name           Text
	Position       Vec3
	Rotation       Quat
	HalfSize       Vec3
	Radius, Health float32
	Mesh           Mesh
	Off, Predicted Bool
	// Node is the index of the glTF node that it was read from, or -1.
	Node int32
}

// Projectile is one in flight. Shooter, Generation and Index together name it.
type Projectile struct {
	Name                       Text
	Shooter, Generation, Index uint32
	Position, Velocity         Vec3
	// Deflector is the last character to deflect it, or zero.
	Deflector uint32
}

// Player is one line of the roster.
type Player struct {
	// Character is zero while this client cannot see it.
	ID, Team, Character uint32
	// Name is another player's text. Show it as text.
	Name Text
	// Active is false for one who has dropped, and may still resume.
	Active Bool
}

// Entity is a thing with components of the game's own.
type Entity struct {
	ID, Owner, Team, Parent uint32
	// Name is that of the level's node or the prop that it was made from.
	Name       Text
	Position   Vec3
	Yaw        float32
	Components List[Component]
	// Node is the index of the glTF node that it was read from, or -1.
	Node int32
}

// Component has a Value for each scalar, with a name such as "Aim.X" or "Slots[2]".
type Component struct {
	Name   Text
	Fields List[Value]
}

// Gauge is an ability that the character has.
type Gauge struct {
	Ability Text
	// Charges is how many uses are ready.
	Charges uint32
	// Remaining is the seconds until the next is, at a Rate of one, and Fraction is that as a share.
	Remaining, Fraction, Rate float32
	// Refusal is why a press would be refused now, or empty.
	Refusal Text
}

// Effect is a lasting one.
type Effect struct {
	Name   Text
	Stacks uint32
	// Left is in seconds, and below zero for one that is endless.
	Left float32
}

// Slot is a place for an ability, which is empty if it holds none.
type Slot struct{ Name, Ability Text }

// Cast is the newest running ability that is not a combo. Ability is empty for none.
type Cast struct {
	Ability           Text
	Channelling       Bool
	Elapsed, Progress float32
}

// Combo is the step of a running combo. Ability is empty for none.
type Combo struct {
	Ability, Section Text
	Length           uint32
	// Progress, Opens and Closes are shares of the section's length.
	Progress, Opens, Closes float32
	Buffered, Hit           Bool
}

// Stats describes the link and the prediction. Times are in seconds, and counts wrap.
type Stats struct {
	RTT, Delay, SendWait, ServerWait, DrawWait         float32
	PacketsSent, PacketsLost, BytesSent, BytesReceived uint32
	Snapshots, Corrections, Resyncs, Buffered, Lag     uint32
	// BeyondCap is by how much the view is older than the server will rewind. Above zero, hits are denied: tell the player.
	BeyondCap float32
}

// EventKind says which of an Event's fields are set.
type EventKind uint32

// The kinds of event.
const (
	// EventKindCue has Name, Source, Generation, Index and Point. Detail is "started", "confirmed" or "cancelled".
	EventKindCue EventKind = iota
	// EventKindImpact has its cause in Name, its hitbox in Detail, and all of the fields from Source on.
	EventKindImpact
	// EventKindRefusal has the ability in Name and the reason in Detail. It is Predicted if it was never sent.
	EventKindRefusal
	// EventKindMessage has its declared Name, and its JSON in Detail.
	EventKindMessage
	// EventKindRoster has the player in Source and Name. Detail is "joined", "left", "dropped", "resumed" or "team".
	EventKindRoster
	// EventKindTagGained has the character in Source, and the tag in Name.
	EventKindTagGained
	EventKindTagLost
	// EventKindEntered has the entity in Source.
	EventKindEntered
	EventKindLeft
	// EventKindTeleport has in Amount the yaw that the server would have the player take.
	EventKindTeleport
	// EventKindRetune has the revision in Index.
	EventKindRetune
	// EventKindMisprediction is described in Detail. Name is "stall" if a stall explains it.
	EventKindMisprediction
)

// Attack is what sort of thing made an impact.
type Attack uint32

// The attacks.
const (
	AttackShot Attack = iota
	AttackSwing
	AttackBurst
	AttackProjectile
	AttackEffect
	AttackOther
)

// Event is one thing that happened. Later releases may add kinds.
type Event struct {
	Kind                      EventKind
	Tick                      uint32
	Name, Detail              Text
	Source, Generation, Index uint32
	Point                     Vec3
	Attack                    Attack
	// Target and Body are zero for a miss.
	Target, Body uint32
	// Origin is set for the client's own test, and for an attack that did not start at its source's eye.
	Origin                     Vec3
	Amount, Healed             float32
	Blocked, Killed, Predicted Bool
	// Guarded, Parried and GuardBroken say what the target's guard made of an impact.
	Guarded, Parried, GuardBroken Bool
}
