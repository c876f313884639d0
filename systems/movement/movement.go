// Package movement holds the built-in character controller. It uses only what a game can use. To
// change it, copy the package and name "afterblow.movement" in systems.System.Replaces.
package movement

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// terminal is the fastest fall, in metres a second.
const terminal = 55

type walker struct {
	transform *components.Transform
	motion    *components.Motion
}

// Walk is afterblow.movement, a Predicted system. It steers, crouches, jumps and falls.
func Walk(w *systems.World) func(*systems.Character) {
	walkers := ecs.NewQuery[walker](w.Entities())
	return func(c *systems.Character) {
		k := c.Controller()
		if k.Off {
			return
		}
		e, _ := walkers.Get(c.ID())
		in, speed := c.Input(), float32(0)
		if c.Alive() {
			if in.Held&k.Crouch != 0 {
				e.transform.Stance = components.Crouching
			} else if e.transform.Stance == components.Crouching && c.CanStand() {
				e.transform.Stance = components.Standing
			}
			if speed = k.Speed; e.transform.Stance == components.Crouching {
				speed *= k.CrouchSpeed
			}
		}
		m, pushEnds := e.motion, e.motion.PushFor == 1
		if c.Slide(velocity(m, &k, &in, speed)); pushEnds {
			m.Velocity = m.Velocity.Flat().Shorten(speed).Add(geom.Vec3{Y: m.Velocity.Y})
		}
	}
}

// velocity returns root motion's, or else one that approaches what the input asks for.
func velocity(m *components.Motion, k *systems.Controller, in *ability.Input, speed float32) geom.Vec3 {
	v, gain := k.RootMotion, k.AirGain
	if m.Grounded {
		gain = k.GroundGain
	}
	if v == (geom.Vec3{}) && !k.Warping {
		v = m.Velocity.Flat()
		v = v.Add(in.Heading().Scale(speed).Sub(v).Shorten(gain))
	}
	switch v.Y = 0; {
	case !m.Grounded:
		v.Y = max(m.Velocity.Y-k.Gravity, -terminal)
	case speed > 0 && in.Pressed&k.Jump != 0:
		v.Y = k.JumpSpeed
	}
	return v
}
