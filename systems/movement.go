package systems

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Push takes over the character's horizontal velocity for a time, as a dash
// or a knockback does. An upward part launches it.
func (c *Character) Push(velocity geom.Vec3, d time.Duration) {
	m := c.motion
	m.Push, m.PushFor = level(velocity), uint16(min(c.w.rules.Ticks(d), 1<<16-1))
	if velocity.Y > 0 {
		m.Velocity.Y, m.Grounded = velocity.Y, false
	}
}

// Slide moves the character through the level for one command, along walls,
// up slopes and steps, and around solid characters. A Push replaces the
// horizontal velocity. What remains of the velocity is the next Velocity. The
// controller calls it itself, so it is for a game whose Movement is Off, to
// call once for each command.
func (c *Character) Slide(velocity geom.Vec3) {
	if m := c.motion; m.PushFor > 0 {
		velocity.X, velocity.Z = m.Push.X, m.Push.Z
		if m.PushFor--; m.PushFor == 0 {
			m.Push = geom.Vec3{}
		}
	}
	if c.kind.Solid && !c.life.Dead {
		velocity = c.avoid(velocity)
	}
	t, m, r := c.transform, c.motion, c.w.rules
	t.Position, m.Velocity, m.Grounded = walk.Move(r.Level, c.kind.Body(t.Stance), t.Position, velocity, m.Grounded, r.Seconds)
}

func level(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }

// move is the movement stage.
func (c *Character) move() {
	if c.kind.Still {
		return
	}
	c.crouch()
	speed := c.topSpeed()
	v := c.steer(speed)
	v.Y = c.fall(speed > 0)
	m := c.motion
	pushEnds := m.PushFor == 1
	if c.Slide(v); pushEnds {
		m.Velocity = shorten(level(m.Velocity), speed).Add(geom.Vec3{Y: m.Velocity.Y})
	}
}

func shorten(v geom.Vec3, limit float32) geom.Vec3 {
	if l := v.Len(); l > limit {
		return v.Scale(limit / l)
	}
	return v
}

func (c *Character) crouch() {
	t, k := c.transform, c.kind
	switch {
	case c.life.Dead:
	case c.input.Held&k.Crouch != 0:
		t.Stance = components.Crouching
	case t.Stance == components.Crouching && walk.CanGrow(c.w.rules.Level, k.Crouching, t.Position, k.Standing.Height):
		t.Stance = components.Standing
	}
}

func (c *Character) topSpeed() float32 {
	if c.life.Dead {
		return 0
	}
	speed := max(c.value(rules.MoveSpeed), 0) * c.modifiers.Products[rules.MoveSpeedModifier]
	if c.transform.Stance == components.Crouching {
		speed *= c.kind.CrouchSpeed
	}
	return speed
}

// steer returns the horizontal velocity: root motion's, or else one that
// approaches what the input asks for.
func (c *Character) steer(speed float32) geom.Vec3 {
	m, k, r := c.motion, c.kind, c.w.rules
	if ahead := c.animation.State; ahead.Montage != 0 && k.Rig != nil {
		if travel := k.Rig.Advance(&ahead, 0, r.Tick).RootMotion; travel != (geom.Vec3{}) {
			return travel.Turn(c.transform.Yaw).Scale(float32(r.TickRate))
		}
	}
	gain, v := k.AirGain, level(m.Velocity)
	if m.Grounded {
		gain = k.GroundGain
	}
	return v.Add(shorten(c.input.Heading().Scale(speed).Sub(v), gain))
}

// fall returns the vertical velocity.
func (c *Character) fall(mayJump bool) float32 {
	const terminal = 55
	switch m := c.motion; {
	case !m.Grounded:
		return max(m.Velocity.Y-c.kind.Gravity, -terminal)
	case mayJump && c.input.Pressed&c.kind.Jump != 0:
		return c.kind.JumpSpeed
	}
	return 0
}

// avoid bends a velocity around other solid characters, where the player saw
// them. Both sides know that exactly, so a bump needs no correction.
func (c *Character) avoid(v geom.Vec3) geom.Vec3 {
	const parting = 3 // metres a second, for two who already overlap
	body, feet := c.kind.Body(c.transform.Stance), c.transform.Position
	c.w.rewind.open(c, &c.view)
	for i := range c.w.rewind.seen {
		other := &c.w.rewind.seen[i]
		apart, theirs := feet.Sub(other.Position()), other.Kind.Body(other.From.Transform.Stance)
		if !other.Kind.Solid || other.From.Transform.Stance == components.Down || apart.Y >= theirs.Height || -apart.Y >= body.Height {
			continue
		}
		away := level(apart).Unit()
		if away == (geom.Vec3{}) {
			away.X = 1
			if c.id < other.ID {
				away.X = -1
			}
		}
		gap := level(apart).Len() - (body.Radius + theirs.Radius)
		if least, has := min(float32(-gap*float32(c.w.rules.TickRate)), parting), v.Dot(away); has < least {
			v = v.Add(away.Scale(least - has))
		}
	}
	return v
}
