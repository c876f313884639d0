// Package frame is what a renderer draws. One [Frame] serves live play, spectators and
// kill-cams, which package client returns, and recordings, which package record does. Package
// client has each of these names too.
package frame

import (
	"iter"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/systems"
)

// Frame is what to draw. The own character is predicted. Everything else is as it was at one
// Moment, which on a client is a little behind the newest snapshot. A frame belongs to one goroutine.
type Frame struct {
	// Ready is false, and the rest empty, until the first snapshot. From then on
	// every ID in the fields below is zero or one of Entities, and Player and
	// Match are never zero, but for Player in a frame that is watched.
	Ready  bool
	View   View
	Moment history.Moment
	// Missing is true in a recording's gap, where the frame holds the last snapshot before
	// it, and in a recording that has no snapshot at all.
	Missing bool
	// Events are those since the last frame. A recording's frame has none: see record.Reader.Events.
	Events []Event

	// Game is the client's, with the server's numbers if it is Tunable, or the one that
	// record.Reader.For was given. Do not change it.
	Game *afterblow.Game

	// Player is this client's own entity.
	Player ecs.ID
	// Self is the own character, or nil while there is none. Read its
	// cooldowns, cast, combo and attributes; do not change it.
	Self *systems.Character
	// Eye is where to put a first-person camera.
	Eye geom.Vec3
	// Turned is by how much the own character's base has turned since the last frame.
	// Add it to the yaw, and the player turns with a platform.
	Turned float32

	// Cam, if not nil, is a kill-cam or a followed teammate, to draw in place of this frame.
	// It has its own entities and events. It is nil while the one to watch has no character.
	Cam *Frame
	// Watched is set in a Cam, and in a Spectator's frame unless that flies free. It is the
	// character whose view this is: take the camera's angles from it. Player, Self and Eye are
	// then that one's. Self is nil for a monster, and in a replay.
	Watched ecs.ID
	// Past is true in a kill-cam, a replay and a recording.
	Spectator, Past bool

	// Characters includes the own one. They are in order of ID.
	Characters  []Character
	Projectiles []Projectile
	// Level names the level being played. Bodies are its parts that can move,
	// in order of ID, and then those that are Predicted.
	Level  string
	Bodies []Body
	// Entities has everything that this client is sent, for package ecs. A client has
	// the same world in every frame, so a query on it can be kept.
	Entities *ecs.World
	// ByName reads the same components without their Go types.
	ByName

	// Players are those who are connected, and Dropped those who may still resume.
	Players, Dropped []Player

	// Match is the match's entity. Elapsed is the time since it began, and
	// PhaseElapsed since its Phase did.
	Match                 ecs.ID
	Phase                 uint8
	Elapsed, PhaseElapsed time.Duration
	// CombatOff and Rewind are as the server has set them.
	CombatOff bool
	Rewind    systems.RewindMode

	hitboxes []geom.Capsule // room for a ThirdPerson's tests
}

// View names exactly what one frame showed. Hand it back with the input that
// the player gave while looking at that frame. Views can be compared with ==.
type View engine.Seen

// ByName finds a component by the name that it was declared with, and a field by its
// path, such as "Position.X" or "Timers[2].Left".
type ByName interface {
	// Has reports whether an entity has a component, which may have no fields.
	Has(entity ecs.ID, component string) bool
	Field(entity ecs.ID, component, name string) (Field, bool)
	// Fields visits every field of an entity.
	Fields(entity ecs.ID) iter.Seq[Field]
}

// Field is one scalar of one component.
type Field struct {
	Component, Name string
	// Value is the number, 0 or 1 for a bool, or an ecs.ID. A float is blended
	// between snapshots if clients blend it.
	Value float64
	// Int is exact where Value cannot be, in an int64 or a uint64. It is zero
	// for a float.
	Int int64
}

// Character returns the character with an ID, or nil.
func (f *Frame) Character(id ecs.ID) *Character {
	if i := slices.IndexFunc(f.Characters, func(c Character) bool { return c.ID == id }); i >= 0 {
		return &f.Characters[i]
	}
	return nil
}

// Team returns the active players of a team, in a new slice.
func (f *Frame) Team(team uint8) []Player {
	return slices.DeleteFunc(slices.Clone(f.Players), func(p Player) bool { return p.Team != team })
}

// Player is one line of the roster.
type Player struct {
	ID ecs.ID
	// Name is another player's text. Show it as text.
	Name   string
	Team   uint8
	Active bool
	// Character is zero while this client cannot see it.
	Character ecs.ID
}

// Projectile is one in flight. Shooter, Generation and Index together name it,
// from its predicted launch to its end.
type Projectile struct {
	// ID is zero while it is predicted.
	ID                 ecs.ID
	Name               string
	Shooter            ecs.ID
	Generation         components.Generation
	Index              int
	Position, Velocity geom.Vec3
	Radius             float32
	// Deflector is the last character to deflect it, and the Source of its impacts, or zero.
	Deflector ecs.ID
}

// Body is one as it is drawn, which is where commands and shots meet it.
type Body struct {
	// ID is zero for one that is Predicted.
	ID ecs.ID
	// Name is that of the level's node or the prop that it was made from, or empty.
	Name     string
	Team     uint8
	Position geom.Vec3
	// Rotation is its Transform's Yaw and its Collider's own, together.
	Rotation geom.Quat
	// Collider has its shape, unless Mesh is set, and its state.
	Collider components.Body
	Mesh     *geom.Mesh
	// Predicted is true for a prop that the own character has placed, until the
	// server's takes its place, or the server passes it by. It stops nothing.
	Predicted bool
}

// Body returns the body with an ID, or nil.
func (f *Frame) Body(id ecs.ID) *Body {
	if i := slices.IndexFunc(f.Bodies, func(b Body) bool { return b.ID == id }); i >= 0 && id != 0 {
		return &f.Bodies[i]
	}
	return nil
}
