package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
)

// A game may write an Identity, but clients rely on a character's kind and on who
// controls it. A field of those that is left zero keeps its value, and any other
// change to one is a mistake, which is undone.

type identified struct {
	identity  *components.Identity
	character *Character            `ecs:"optional"`
	player    *Player               `ecs:"optional"`
	animation *components.Animation `ecs:"optional"`
}

type identities struct {
	w   *World
	all *ecs.Query[identified]
}

func (ids *identities) start(w *World) {
	ids.w, ids.all = w, ecs.NewQuery[identified](w.Entities())
	w.core.Store.Check(rules.Identity, func(id uint32) {
		if e, ok := ids.all.Get(ecs.ID(id)); ok {
			e.restore(w)
		}
	})
}

// checkIfLent is check, if the game's code can have had one in hand.
func (ids *identities) checkIfLent() {
	if s := ids.w.core.Store; s.Asked.Has(rules.Identity) || s.Queried.Has(rules.Identity) {
		s.Asked = store.Mask{}
		ids.check()
	}
}

// check finds what was written through pointers.
func (ids *identities) check() {
	for e := range ids.all.All() {
		e.restore(ids.w)
	}
}

func (e *identified) restore(w *World) {
	is, player := e.identity, e.player
	switch c := e.character; {
	case c != nil:
		if is.Kind != c.kindIndex && is.Kind != 0 {
			w.caller.Mistake("it gave character %d the Identity.Kind %d: to change a kind, spawn another character", c.id, is.Kind)
		}
		is.Kind, player = c.kindIndex, c.player
	case e.animation != nil && int(is.Kind) >= len(w.rules.Kinds.All):
		w.caller.Mistake("it gave an animated entity the Identity.Kind %d, and the game has %d kinds", is.Kind, len(w.rules.Kinds.All))
		is.Kind = 0
	}
	if player != nil && is.Player != player.id {
		if is.Player != 0 {
			w.caller.Mistake("it changed the Identity.Player of player %d or its character: use SpawnCharacter", player.id)
		}
		is.Player = player.id
	}
}
