package afterblow

import (
	"reflect"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/systems/abilities"
	"github.com/afterblow/afterblow/systems/combat"
	"github.com/afterblow/afterblow/systems/movement"
)

// Game declares a game to the server, the client and tests. It is only read,
// so any number of matches and clients may share one. A mistake in it is an
// error when a server or a client starts.
//
// The handshake compares a hash of everything here that is data. It cannot see
// into functions: change Version when predicted code changes.
type Game struct {
	Name, Version string

	// TickRate is ticks, and commands, per second, from 10 to 256. The default is 128.
	TickRate int
	// SendEvery is ticks per send, each way. The default is 2.
	SendEvery int

	// Level stops characters and shots. Nil is an endless floor at height zero.
	Level geom.Level
	// Levels are those that a match may choose, or change to, by name. They may have
	// parts that move. The first is the default, unless Level is set.
	Levels []level.Def
	// Props are bodies and triggers that can be put in any level, by
	// systems.World.SpawnProp or by ability.Place. Their Position and Yaw are not used.
	Props []level.Node
	// Kinds are the sorts of character. A game that lists none gets a plain capsule
	// that has every ability.
	Kinds []Kind

	Axes        []ability.Axis
	Slots       []ability.Slot
	Attributes  []ability.Attribute
	Abilities   []ability.Def
	Effects     []ability.Effect
	Projectiles []ability.Projectile
	Combat      Combat
	// Tunable lets a server change the numbers in Attributes, Abilities, Effects,
	// Projectiles and Kinds while it runs. Clients then take those from the server, and
	// the handshake leaves them out. A game that has a kit is always Tunable.
	Tunable bool

	Components []ecs.Component
	Messages   []Message
	Systems    []systems.System
	// SystemsOff names systems that do not run, such as "afterblow.triggers".
	SystemsOff []string

	// ViewDistance, in metres, is how far from its systems.Player.Viewpoint an entity
	// with a Transform is still sent to a player. Zero is no limit.
	// systems.World.OnInterest adds the game's own rule.
	ViewDistance float32
	// DetailDistance, in metres, applies once a match has 32 monsters. One that is further than this
	// from a player is sent to that player 8 times a second or less, and one that is as far from all
	// players moves about 15 times a second. Among more than 64 players in one view, it also says which
	// of them are sent less often. The default is 20. The handshake leaves it out.
	DetailDistance float32
	// Sight keeps from each player the enemies that it could not see.
	Sight Sight
	// KillCam is how much of the past systems.Player.Replay can show, up to 30 s.
	// Like Sight it is the server's affair, which the handshake leaves out.
	KillCam time.Duration
}

// Sight is line of sight. An enemy is sent only while the player could see some part of
// it, or could before the news would arrive. systems.World.OnSight makes exceptions.
type Sight struct {
	On bool
	// Shared lets a player have what any living teammate could see.
	Shared bool
	// Margin, in metres, is how much further than the server has measured an eye may move:
	// the reach of a move that needs a pickup, say, and so does nothing in the server's rehearsal.
	Margin float32
	// Bearings is how many directions, up to 64, a victim can tell apart when a hidden
	// attacker hits it. With none it learns only that it was hit.
	Bearings int
	// SoundGrid, in metres, is the side of the cells by which a player is told where an
	// ability.Sound came from, if it does not see the source. The default is 4. It applies to
	// whatever hides the source, even with Sight off.
	SoundGrid float32
}

// Schedule returns the game's systems and the built-in ones, in the order in
// which they run. Print it to see that order.
func (g *Game) Schedule() (*systems.Schedule, error) {
	return systems.NewSchedule([]systems.System{
		{Name: "afterblow.effects", Predicted: abilities.Effects}, {Name: "afterblow.activations", Predicted: abilities.Activations},
		{Name: "afterblow.presses", Predicted: abilities.Presses},
		{Name: "afterblow.modes", Predicted: movement.Modes}, {Name: "afterblow.movement", Predicted: movement.Walk},
		{Name: "afterblow.shots", Shared: combat.Shots}, {Name: "afterblow.swings", Shared: combat.Swings},
		{Name: "afterblow.projectiles", Server: combat.Projectiles}, {Name: "afterblow.damage", Shared: combat.Damage},
	}, g.Systems, g.SystemsOff)
}

// Kind is one sort of character: a class of hero, or a monster.
type Kind struct {
	Name string
	// Rig gives the kind animation and hitboxes. A kind with no Rig is hit as a single capsule.
	Rig      *anim.Rig
	Movement Movement
	// Abilities names those that a character of the kind spawns with. Nil grants all of the game's.
	Abilities []string
	// Slots names the ability that each slot holds when a character spawns.
	Slots map[string]string
	// Attributes replaces initial values for the kind, and lists the PerKind attributes that the kind has.
	Attributes ability.Amounts
	// Predicted names ecs.Predicted components that only this kind spawns with,
	// and any other that lists them.
	Predicted []string
}

// Movement tunes the character controller, in metres, seconds and radians. A field that
// is unset takes the default; in Go, ability.Zero says zero. Speed is the
// ability.MoveSpeed attribute.
type Movement struct {
	// Off leaves movement to a predicted system of the game's own: steering,
	// gravity, jumping, crouching and root motion. It can still use the level,
	// pushes and Solid through systems.Character.Slide.
	Off bool
	// A character with no Jump or Crouch button does not jump or crouch.
	Jump, Crouch ability.Button
	// Solid characters cannot walk into each other.
	Solid bool
	// Layer puts a solid kind in a group, and Passes names the groups that it walks through, and that
	// walk through it. PassesAllies does the same for those on its own team.
	Layer        string
	Passes       []string
	PassesAllies bool

	Radius          float32 `unset:"0.35" tune:"fixed"`                     // 0.35
	Height          float32 `unset:"1.8" tune:"fixed"`                      // 1.8; the eye is at nine tenths of the height
	CrouchHeight    float32 `unset:"two thirds of the height" tune:"fixed"` // two thirds of Height
	CrouchSpeed     float32 `unset:"0.5" zero:"1"`                          // 0.5, as a share of full speed
	StepHeight      float32 `unset:"0.35" zero:"1"`                         // 0.35
	MaxSlope        float32 `unset:"0.8" zero:"1"`                          // 0.8, about 46 degrees
	Acceleration    float32 `unset:"50" zero:"1"`                           // 50
	AirAcceleration float32 `unset:"10" zero:"1"`                           // 10
	JumpSpeed       float32 `unset:"6.5" zero:"1"`                          // 6.5
	Gravity         float32 `unset:"20" zero:"1"`                           // 20
	// ClimbSpeed is on a level.Ladder, and up a ledge. SwimSpeed, in level.Water, is a share of full
	// speed. At zero the kind does not climb, or does not swim.
	ClimbSpeed float32 `unset:"3" zero:"1"`
	SwimSpeed  float32 `unset:"0.6" zero:"1"`
	// Mantle is the height of the highest ledge that the character pulls itself onto as it jumps at
	// a wall. Unset, it mantles only inside a level.Ledge, and out of water.
	Mantle float32
	// Lean is how far the eye and the head move sideways, up to 1 m, while LeanLeft or LeanRight is
	// held. A wall stops the lean short.
	Lean                float32 `tune:"fixed"`
	LeanLeft, LeanRight ability.Button
	// Twist is how far the upper body turns, up to pi, before a character that stands still turns
	// its legs. Its Rig needs a waist.
	Twist float32 `tune:"fixed"`
}

// Combat is the rules on which games differ.
type Combat struct {
	// FriendlyFire lets characters hurt their own team.
	FriendlyFire bool
	// ProtectionAsSeen judges ability.Invulnerable, and whatever a damage hook
	// asks of systems.Damage.TargetHas, by the tags that the attacker saw. By
	// default a shield counts as it is now, which favours the defender.
	ProtectionAsSeen bool
	// TradeWindow lets two players kill each other: for up to this long after
	// a death, instant abilities still fire if their player had not yet been
	// told of it. At zero, the dead land no shot or swing, even in the tick of
	// their death. Projectiles in flight land either way.
	TradeWindow time.Duration
	// CooldownTolerance is how early the server accepts an activation, which
	// covers a change of rate that the client has not heard of. It is at most
	// a tenth of the cooldown, and is added to the next. The default is 100 ms, and
	// ability.ZeroTime is none.
	CooldownTolerance time.Duration
}

// Message declares a type that travels reliably and in order. It is a struct
// of exported plain data, strings and slices. An ecs.ID in it is a reference.
type Message struct {
	Name string
	Type reflect.Type
	// ToServer is false for a message that goes to clients.
	ToServer bool
}

// ToServer declares a message for client.Send and systems.OnMessage.
func ToServer[T any](name string) Message { return Message{name, reflect.TypeFor[T](), true} }

// ToClient declares a message for systems.Send, which arrives as a client.Message.
func ToClient[T any](name string) Message { return Message{name, reflect.TypeFor[T](), false} }
