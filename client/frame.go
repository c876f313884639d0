package client

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/systems"
)

// Frame is what to draw. The own character is predicted. Everything else is as
// it was at one Moment, a little behind the newest snapshot.
type Frame struct {
	// Ready is false, and the rest empty, until the first snapshot. From then on
	// every ID in the fields below is zero or one of Entities, and Player and
	// Match are never zero, but for Player in a frame that is watched.
	Ready  bool
	View   View
	Moment history.Moment
	// Events are those since the last frame.
	Events []Event

	// Game is Config.Game, with the server's numbers if it is Tunable. Do not change it.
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
	// It has its own entities and events.
	Cam *Frame
	// Watched is set in a Cam, and in a Spectator's frame unless that flies free. It is the
	// character whose view this is: take the camera's angles from it. Player, Self and Eye are
	// then that one's. Self is nil for a monster, and in a replay.
	Watched ecs.ID
	// Past is true in a kill-cam and in a replay.
	Spectator, Past bool

	// Characters includes the own one. They are in order of ID.
	Characters  []Character
	Projectiles []Projectile
	// Level is the name of the one being played. Bodies are its parts that can move,
	// in order of ID, and then those that are Predicted.
	Level  string
	Bodies []Body
	// Entities has everything that this client is sent, for package ecs. It is
	// the same world in every frame, so a query on it can be kept.
	Entities *ecs.World

	// Players are the active ones, and Dropped those who may still resume.
	Players, Dropped []Player

	// Match is the match's entity. Elapsed is the time since it began, and
	// PhaseElapsed since its Phase did.
	Match                 ecs.ID
	Phase                 uint8
	Elapsed, PhaseElapsed time.Duration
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
	Name               string
	Shooter            ecs.ID
	Generation         components.Generation
	Index              int
	Position, Velocity geom.Vec3
	// Deflector is the last character to deflect it, and the Source of its impacts, or zero.
	Deflector ecs.ID
}

// Character is one as it is drawn. A copy stays good after the frame. Its pose
// is evaluated only when asked for, on the goroutine that calls Frame.
type Character struct {
	ID ecs.ID
	// Player owns it, and is zero for a monster. The one that a player controls
	// is its Player.Character.
	Player   ecs.ID
	Team     uint8
	Kind     string
	Position geom.Vec3
	Yaw      float32
	Stance   components.Stance
	// Pitch is that of its aim. Velocity leaves out that of its Base.
	Pitch    float32
	Velocity geom.Vec3
	Grounded bool
	// State is that of its rig's graph.
	State string
	// Base is what it stands on, or if Attached is true what carries it, or zero.
	Base     ecs.ID
	Attached bool
	// Montage and Section are what it is playing, if anything, and SectionTime
	// is how far in.
	Montage, Section string
	SectionTime      time.Duration
	// Lag is how far behind the frame's Moment it is drawn, and hit. It is above zero if the
	// link has lately had no room for its updates, and below as it comes into line of sight.
	Lag time.Duration

	client     *Client
	kind       *rules.Kind
	from, to   components.PoseRecord
	fraction   float32
	feet       geom.Vec3
	attributes components.Attributes
	overflow   *components.Overflow // never written to
}

func (c *Character) drawn() engine.Drawn {
	d := engine.NewDrawn(c.ID, c.kind, &c.from, &c.to, c.fraction)
	d.MoveTo(c.feet)
	return d
}

// Has reports whether the character has a tag, or one under it.
func (c *Character) Has(tag string) bool {
	var tags rules.TagSet
	tags.Load(&c.from.Tags, c.overflow)
	i, ok := c.client.rules.Tags.Index[tag]
	return ok && tags.Has(i)
}

// Attribute returns an attribute. One that this client may not see is at the
// nearest to zero that its limits allow.
func (c *Character) Attribute(name string) float32 {
	r := c.client.rules
	return rules.Values{Rules: r, Kind: c.kind, First: &c.attributes, More: c.overflow}.Value(r.Attributes.Must(name))
}

// Hitboxes appends the hitboxes, in the world, in the order of the kind's rig.
// They are what the server rewinds to. A kind with no rig has one.
func (c *Character) Hitboxes(out []geom.Capsule) []geom.Capsule {
	d := c.drawn()
	return d.Hitboxes(c.client.core.Posers, out)
}

// Socket returns one of the rig's sockets, in the world.
func (c *Character) Socket(name string) (geom.Capsule, bool) {
	if d := c.drawn(); c.kind.Animated() {
		if i := slices.IndexFunc(c.kind.Rig.Sockets(), func(s anim.Shape) bool { return s.Name == name }); i >= 0 {
			return d.Socket(c.client.core.Posers, i), true
		}
	}
	return geom.Capsule{}, false
}

// Joints appends the whole skeleton, to skin a mesh with. It is in model
// space: turn it by Yaw, then move it to Position.
func (c *Character) Joints(out []anim.JointPose) []anim.JointPose {
	if !c.kind.Animated() {
		return out
	}
	d, at := c.drawn(), len(out)
	out = append(out, make([]anim.JointPose, len(c.kind.Rig.Joints()))...)
	c.client.core.Posers.For(c.kind).Joints(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, out[at:])
	return out
}

// Locals appends each joint relative to its parent, in the order of the rig's Joints, whose
// names are the glTF's. Those with no parent lie in the rig's Model.
func (c *Character) Locals(out []anim.LocalPose) []anim.LocalPose {
	if !c.kind.Animated() {
		return out
	}
	d, at := c.drawn(), len(out)
	out = append(out, make([]anim.LocalPose, len(c.kind.Rig.Joints()))...)
	c.client.core.Posers.For(c.kind).Locals(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, out[at:])
	return out
}

// Playing appends the clips that make up its pose.
func (c *Character) Playing(out []anim.Playing) []anim.Playing {
	if d := c.drawn(); c.kind.Animated() {
		out = c.client.core.Posers.For(c.kind).Playing(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, out)
	}
	return out
}
