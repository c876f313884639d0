package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// movementSystem is the character controller: it steers, crouches, jumps and falls.
func movementSystem(*World) func(*Character) { return move }

func move(c *Character) {
	if c.kind.Still || c.held() {
		return
	}
	c.crouch()
	speed := c.topSpeed()
	v := c.steer(speed)
	v.Y = c.fall(speed > 0)
	m := c.motion
	pushEnds := m.PushFor == 1
	if c.Slide(v); pushEnds {
		m.Velocity = shorten(flat(m.Velocity), speed).Add(geom.Vec3{Y: m.Velocity.Y})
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
	case t.Stance == components.Crouching:
		if around, _ := c.surroundings(k.Standing.Height); walk.CanGrow(ground(around), k.Crouching, t.Position, k.Standing.Height) {
			t.Stance = components.Standing
		}
	}
}

func (c *Character) topSpeed() float32 {
	if c.life.Dead {
		return 0
	}
	speed := max(c.abilities.Value(rules.MoveSpeed), 0) * c.abilities.Modifiers.Products[rules.MoveSpeedModifier]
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
	gain, v := k.AirGain, flat(m.Velocity)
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
