package scene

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
	id        ecs.ID
	figure    *Figure                 `ecs:"optional"`
	player    *components.PlayerState `ecs:"optional"`
	animation *components.Animation   `ecs:"optional"`
}

// Identities undoes those.
type Identities struct {
	w   *World
	all *ecs.Query[identified]
}

// Start begins to watch a server's world.
func (ids *Identities) Start(w *World) {
	ids.w, ids.all = w, ecs.NewQuery[identified](w.core.Entities())
	w.core.Store.Check(rules.Identity, func(id uint32) {
		if e, ok := ids.all.Get(ecs.ID(id)); ok {
			e.restore(w)
		}
	})
}

// CheckIfLent is Check, if the game's code can have had one in hand.
func (ids *Identities) CheckIfLent() {
	if s := ids.w.core.Store; s.Asked.Has(rules.Identity) || s.Queried.Has(rules.Identity) {
		s.Asked = s.Asked.Without(store.MaskOf(rules.Identity))
		ids.Check()
	}
}

// Check finds what was written through pointers.
func (ids *Identities) Check() {
	for e := range ids.all.All() {
		e.restore(ids.w)
	}
}

func (e *identified) restore(w *World) {
	is, player := e.identity, ecs.ID(0)
	if e.player != nil && w.core.Store.Find(uint32(e.id)).Permanent {
		player = e.id
	}
	switch c := e.figure; {
	case c != nil:
		if is.Kind != c.KindIndex && is.Kind != 0 {
			w.core.Caller().Mistake("it gave character %d the Identity.Kind %d: to change a kind, spawn another character", c.ID, is.Kind)
		}
		is.Kind, player = c.KindIndex, c.Player
	case e.animation != nil && int(is.Kind) >= len(w.rules.Kinds.All):
		w.core.Caller().Mistake("it gave an animated entity the Identity.Kind %d, and the game has %d kinds", is.Kind, len(w.rules.Kinds.All))
		is.Kind = 0
	}
	if player != 0 && is.Player != player {
		if is.Player != 0 {
			w.core.Caller().Mistake("it changed the Identity.Player of player %d or its character: use SpawnCharacter", player)
		}
		is.Player = player
	}
}
