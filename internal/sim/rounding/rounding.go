// Package rounding keeps predicted state to the bits that are sent, so that a client and its
// server go on from the same ones.
package rounding

import (
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/internal/store"
)

// World is what rounds any character of one world.
type World struct {
	core *engine.State
	// activations is part of what its owner is sent.
	activations *wire.Layout
	// owned is the rest of the owner's, less the modifiers, which are exact
	// already; games is the part of it that the game declared.
	owned, games store.Mask
	pointers     store.Pointers
	Unpredicted  Unpredicted
}

// New returns a world's.
func New(core *engine.State, s *scene.World) *World {
	w := &World{core: core, activations: core.Layouts.Get(store.MaskOf(rules.Abilities), ecs.Owner)}
	w.owned = core.Rules.Predicted.Without(store.MaskOf(rules.Abilities, rules.Modifiers, rules.Effects))
	w.games = w.owned.Without(w.owned.Below(rules.Parent))
	w.Unpredicted.watch(core, s)
	return w
}

// Character rounds one.
type Character struct {
	w         *World
	figure    *scene.Figure
	abilities *abilities.Machine
	// layout is that of a character with the components in mask.
	mask   store.Mask
	layout *wire.Layout
	decay  decay
	// plain is true if none of those components is the game's.
	plain bool
}

// Start ties it to the rest of its character.
func (c *Character) Start(w *World, f *scene.Figure, m *abilities.Machine) {
	c.w, c.figure, c.abilities = w, f, m
}

// BeginCommand notes the values that may decay.
func (c *Character) BeginCommand() { c.decay.begin(c.locate()) }

// EndCommand lets them, and rounds.
func (c *Character) EndCommand() {
	clock := c.figure.Clock
	clock.Lowered = c.decay.end(c.locate(), clock.Command, clock.Lowered)
	c.Round()
}

// Plain reports whether it has no predicted components but the built-in ones.
func (c *Character) Plain() bool { return c.plain && c.mask == c.figure.Handle().Mask }

// EndIfPlain is EndCommand for a Plain one that runs no ability, and whose figure is rounded already.
func (c *Character) EndIfPlain() bool {
	if !c.Plain() {
		return false
	}
	if c.abilities.TakeTouched() {
		c.layout.Round(c.locate())
	}
	return true
}

// Round rounds the predicted state as it is sent.
func (c *Character) Round() {
	p := c.locate()
	c.layout.Round(p)
	for slot := range c.w.core.Rules.Slots {
		if c.abilities.Abilities.Running[slot].Generation != 0 {
			c.w.activations.Round(p)
			return
		}
	}
}

// locate returns the addresses of the character's predicted components that hold floats.
func (c *Character) locate() *store.Pointers {
	w, f, h := c.w, c.figure, c.figure.Handle()
	if c.mask != h.Mask {
		c.mask, c.layout = h.Mask, w.core.Layouts.Get(h.Mask.And(w.owned), ecs.Owner)
		c.plain = h.Mask.And(w.games) == store.Mask{}
		c.decay.reshape(c.layout)
	}
	p := &w.pointers
	p[rules.Transform], p[rules.Animation], p[rules.Base] = unsafe.Pointer(f.Transform), unsafe.Pointer(f.Animation), unsafe.Pointer(f.Base)
	p[rules.Motion], p[rules.Attributes], p[rules.Abilities] = unsafe.Pointer(f.Motion), unsafe.Pointer(c.abilities.Attributes), unsafe.Pointer(c.abilities.Abilities)
	w.core.Store.Locate(h, h.Mask.And(w.games), p)
	return p
}
