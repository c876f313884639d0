package systems

import (
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// quantiseSystem ends a command. It rounds the predicted state as it is sent, so
// that both sides go on from the same bits.
func quantiseSystem(w *World) func(*Character) {
	return func(c *Character) {
		var shoved geom.Vec3
		c.motion.Step = geom.Vec3{}
		if c.transform.Teleports == c.started.Teleports {
			c.motion.Step, shoved = c.transform.Position.Sub(c.started.Position), c.shoved
		}
		if at := c.transform.Position; w.core.Server {
			c.path.n = len(append(c.steps(), step{at.Sub(c.motion.Step).Sub(shoved), at}))
		}
		c.keepPlace()
		c.measureCommand()
		c.clock.Lowered = c.decay.end(c.locate(), c.clock.Command, c.clock.Lowered)
		if c.round(); !w.core.Server {
			*w.core.Predicting.Command = c.command
		}
	}
}

// rounding is what rounds any character.
type rounding struct {
	// activations is part of what its owner is sent, and shown and base what others are.
	activations, shown, base *wire.Layout
	// owned is the rest of the owner's, less the modifiers, which are exact
	// already; games is the part of it that the game declared.
	owned, games store.Mask
	pointers     store.Pointers
}

func (r *rounding) start(w *World) {
	r.activations = w.core.Layouts.Get(store.MaskOf(rules.Abilities), ecs.Owner)
	r.shown = w.core.Layouts.Get(store.MaskOf(rules.Transform, rules.Animation), ecs.Everyone)
	r.base = w.core.Layouts.Get(store.MaskOf(rules.Base), ecs.Everyone)
	r.owned = w.rules.Predicted.Without(store.MaskOf(rules.Abilities, rules.Modifiers))
	r.games = r.owned.Without(r.owned.Below(rules.Parent))
}

// locate returns the addresses of the character's predicted components that hold floats.
func (c *Character) locate() *store.Pointers {
	r, h := c.w.rounding, c.row.Handle()
	if c.rounded.mask != h.Mask {
		c.rounded.mask, c.rounded.layout = h.Mask, c.w.core.Layouts.Get(h.Mask.And(r.owned), ecs.Owner)
		c.decay.reshape(c.rounded.layout)
	}
	p := &r.pointers
	p[rules.Transform], p[rules.Animation], p[rules.Base] = unsafe.Pointer(c.transform), unsafe.Pointer(c.animation), unsafe.Pointer(c.base)
	p[rules.Motion], p[rules.Attributes], p[rules.Abilities] = unsafe.Pointer(c.motion), unsafe.Pointer(c.abilities.Attributes), unsafe.Pointer(c.abilities.Abilities)
	p[rules.Overflow] = unsafe.Pointer(c.abilities.Overflow)
	c.w.core.Store.Locate(h, h.Mask.And(r.games), p)
	return p
}

func (c *Character) round() {
	r, p := c.w.rounding, c.locate()
	c.rounded.layout.Round(p)
	for slot := range c.w.rules.Slots {
		if c.abilities.Abilities.Running[slot].Generation != 0 {
			r.activations.Round(p)
			return
		}
	}
}
