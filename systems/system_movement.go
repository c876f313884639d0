package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// movementSystem is the character controller: it steers, crouches, jumps and falls.
func movementSystem(*World) func(*Character) { return move }

func move(c *Character) {
	if c.figure.Kind.Still || c.mover.Held() {
		return
	}
	c.crouch()
	speed := c.topSpeed()
	v := c.steer(speed)
	v.Y = c.fall(speed > 0)
	m := c.figure.Motion
	pushEnds := m.PushFor == 1
	if c.Slide(v); pushEnds {
		m.Velocity = m.Velocity.Flat().Shorten(speed).Add(geom.Vec3{Y: m.Velocity.Y})
	}
}

func (c *Character) crouch() {
	t, k := c.figure.Transform, c.figure.Kind
	switch {
	case c.figure.Life.Dead:
	case c.input.Held&k.Crouch != 0:
		t.Stance = components.Crouching
	case t.Stance == components.Crouching:
		if c.mover.CanStand() {
			t.Stance = components.Standing
		}
	}
}

func (c *Character) topSpeed() float32 {
	if c.figure.Life.Dead {
		return 0
	}
	speed := max(c.abilities.Value(rules.MoveSpeed), 0) * c.abilities.Modifiers.Products[rules.MoveSpeedModifier]
	if c.figure.Transform.Stance == components.Crouching {
		speed *= c.figure.Kind.CrouchSpeed
	}
	return speed
}

// steer returns the horizontal velocity: root motion's, or else one that
// approaches what the input asks for.
func (c *Character) steer(speed float32) geom.Vec3 {
	m, k, r := c.figure.Motion, c.figure.Kind, c.w.rules
	if ahead := c.figure.Animation.State; ahead.Montage != 0 && k.Rig != nil {
		if travel := k.Rig.Advance(&ahead, 0, r.Tick).RootMotion; travel != (geom.Vec3{}) {
			return travel.Turn(c.figure.Transform.Yaw).Scale(float32(r.TickRate))
		}
	}
	gain, v := k.AirGain, m.Velocity.Flat()
	if m.Grounded {
		gain = k.GroundGain
	}
	return v.Add(c.input.Heading().Scale(speed).Sub(v).Shorten(gain))
}

// fall returns the vertical velocity.
func (c *Character) fall(mayJump bool) float32 {
	const terminal = 55
	switch m := c.figure.Motion; {
	case !m.Grounded:
		return max(m.Velocity.Y-c.figure.Kind.Gravity, -terminal)
	case mayJump && c.input.Pressed&c.figure.Kind.Jump != 0:
		return c.figure.Kind.JumpSpeed
	}
	return 0
}
