package frame

import (
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Character is a character as it is drawn. A copy stays good after the frame. Its pose
// is evaluated only when asked for, on the frame's goroutine.
type Character struct {
	ID ecs.ID
	// Player owns the character, and is zero for a monster. The character that a player controls
	// is its Player.Character.
	Player ecs.ID
	Team   uint8
	Kind   string
	// Position is where the feet are. Eye, Yaw and Pitch place a first-person camera.
	Position, Eye geom.Vec3
	Yaw           float32
	Stance        components.Stance
	// Pitch is the aim's, in radians upward. Velocity is relative to the character's Base.
	Pitch    float32
	Velocity geom.Vec3
	Grounded bool
	// State names the present state of the rig's graph.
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

	posers   engine.Posers
	kind     *rules.Kind
	from, to components.PoseRecord
	fraction float32
	feet     geom.Vec3
	traits   engine.Traits
}

// NewCharacter is for packages client and record. d has been put on its base, and perSecond is
// how many times the interval between its two records goes into a second.
func NewCharacter(s *engine.Scene, d *engine.Drawn, identity components.Identity, kind string, traits *engine.Traits, perSecond float32) Character {
	from, to, feet := &d.From.Animation.State, &d.To.Animation.State, d.Position()
	c := Character{
		ID: d.ID, Player: identity.Player, Team: identity.Team, Kind: kind,
		Position: feet, Eye: d.Eye(), Velocity: s.Travel(d).Scale(perSecond),
		Yaw: d.Yaw(), Pitch: from.Params[anim.Pitch] + (to.Params[anim.Pitch]-from.Params[anim.Pitch])*d.Fraction,
		Stance: d.From.Transform.Stance, Grounded: !d.From.Transform.Airborne,
		posers: s.Posers, kind: d.Kind, from: *d.From, to: *d.To, fraction: d.Fraction, feet: feet, traits: *traits,
	}
	if base := &d.From.Base; base.Entity == d.To.Base.Entity && base.Entity != 0 {
		c.Base, c.Attached = base.Entity, base.Attached
	}
	rig := d.Kind.Rig
	if rig == nil {
		return c
	}
	if c.State = rig.StateName(from); from.Montage > 0 && int(from.Montage) <= len(rig.Montages()) {
		if m := rig.Montages()[from.Montage-1]; int(from.Section) < len(m.Sections) {
			at := from.MontageTime
			if to.Plays == from.Plays && to.Montage == from.Montage {
				at += anim.Time(float32(to.MontageTime-at) * d.Fraction)
			}
			c.Montage, c.Section, c.SectionTime = m.Name, m.Sections[from.Section].Name, at.Duration()
		}
	}
	return c
}

func (c *Character) drawn() engine.Drawn {
	d := engine.Drawn{ID: c.ID, Kind: c.kind, From: &c.from, To: &c.to, Fraction: c.fraction}
	d.MoveTo(c.feet)
	return d
}

// Has reports whether the character has a tag, or one under it.
func (c *Character) Has(tag string) bool { return c.traits.Has(c.from.Tags, tag) }

// Holding returns the name of the ability.Item in the character's hand, or "". Of several, it is the
// first that the game declares: ask for the others with Has.
func (c *Character) Holding() string {
	return strings.TrimPrefix(c.traits.Under(c.from.Tags, ability.Holding+"."), ability.Holding+".")
}

// Attribute returns an attribute. One that this client may not see is at the
// nearest to zero that its limits allow. One that a recorded game did not have is zero.
func (c *Character) Attribute(name string) float32 { return c.traits.Attribute(c.kind, name) }

// Hitboxes appends the hitboxes, in the world, in the order of the kind's rig.
// They are what the server rewinds to. A kind with no rig has one.
func (c *Character) Hitboxes(out []geom.Capsule) []geom.Capsule {
	d := c.drawn()
	return d.Hitboxes(c.posers, out)
}

// Socket returns one of the rig's sockets, in the world.
func (c *Character) Socket(name string) (geom.Capsule, bool) {
	if d := c.drawn(); c.kind.Animated() {
		if i := slices.IndexFunc(c.kind.Rig.Sockets(), func(s anim.Shape) bool { return s.Name == name }); i >= 0 {
			return d.Socket(c.posers, i), true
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
	c.posers.For(c.kind).Joints(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, out[at:])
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
	c.posers.For(c.kind).Locals(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, out[at:])
	return out
}

// Playing appends the clips that make up its pose.
func (c *Character) Playing(out []anim.Playing) []anim.Playing {
	if d := c.drawn(); c.kind.Animated() {
		out = c.posers.For(c.kind).Playing(&d.From.Animation.State, &d.To.Animation.State, d.Fraction, out)
	}
	return out
}
