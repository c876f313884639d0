package systems

import (
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// quantiseSystem ends a command. It rounds the predicted state as it is sent, so
// that both sides go on from the same bits.
func quantiseSystem(w *World) func(*Character) {
	return func(c *Character) {
		c.mover.EndCommand()
		c.sighted.MeasureCommand()
		c.figure.Clock.Lowered = c.decay.end(c.locate(), c.figure.Clock.Command, c.figure.Clock.Lowered)
		if c.round(); !w.core.Server {
			w.out.Command = c.command
		}
	}
}

// rounding is what rounds any character.
type rounding struct {
	// activations is part of what its owner is sent.
	activations *wire.Layout
	// owned is the rest of the owner's, less the modifiers, which are exact
	// already; games is the part of it that the game declared.
	owned, games store.Mask
	pointers     store.Pointers
}

func (r *rounding) start(w *World) {
	r.activations = w.core.Layouts.Get(store.MaskOf(rules.Abilities), ecs.Owner)
	r.owned = w.rules.Predicted.Without(store.MaskOf(rules.Abilities, rules.Modifiers))
	r.games = r.owned.Without(r.owned.Below(rules.Parent))
}

// locate returns the addresses of the character's predicted components that hold floats.
func (c *Character) locate() *store.Pointers {
	r, h := &c.w.rounding, c.figure.Handle()
	if c.rounded.mask != h.Mask {
		c.rounded.mask, c.rounded.layout = h.Mask, c.w.core.Layouts.Get(h.Mask.And(r.owned), ecs.Owner)
		c.decay.reshape(c.rounded.layout)
	}
	p := &r.pointers
	p[rules.Transform], p[rules.Animation], p[rules.Base] = unsafe.Pointer(c.figure.Transform), unsafe.Pointer(c.figure.Animation), unsafe.Pointer(c.figure.Base)
	p[rules.Motion], p[rules.Attributes], p[rules.Abilities] = unsafe.Pointer(c.figure.Motion), unsafe.Pointer(c.abilities.Attributes), unsafe.Pointer(c.abilities.Abilities)
	c.w.core.Store.Locate(h, h.Mask.And(r.games), p)
	return p
}

func (c *Character) round() {
	r, p := &c.w.rounding, c.locate()
	c.rounded.layout.Round(p)
	for slot := range c.w.rules.Slots {
		if c.abilities.Abilities.Running[slot].Generation != 0 {
			r.activations.Round(p)
			return
		}
	}
}
