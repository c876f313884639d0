package systems

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// mailbox is a match's state for the game's messages.
type mailbox struct {
	types   []messageType // as declared
	encoder wire.Encoder
}

type messageType struct {
	// scratch is a *T, which keeps a message that is sent off the heap.
	scratch  any
	handlers hook.List[func(*Player, any)]
}

// Send sends a message to a player, or to all if to is nil. It arrives once,
// in order, when the player draws the present tick and has the entities that
// it names. A player that has dropped misses it. Its CBOR may take up to
// 64 kB; Send panics on more.
func Send[T any](w *World, to *Player, m T) {
	index := w.rules.MessageIndex(reflect.TypeFor[T](), false)
	slot := &w.mailbox.types[index]
	if slot.scratch == nil {
		slot.scratch = new(T)
	}
	held := slot.scratch.(*T)
	*held = m
	body := wire.Encode(&w.mailbox.encoder, held)
	if len(body) > wire.MaxServerMessageBytes {
		panic(fmt.Sprintf("afterblow: a %v of %d bytes is past the limit of %d", reflect.TypeFor[T](), len(body), wire.MaxServerMessageBytes))
	}
	core := w.core
	bodies, refs := len(core.Bodies), len(core.Refs)
	core.Bodies = append(core.Bodies, body...)
	wire.EachRef(reflect.ValueOf(held).Elem(), func(id *ecs.ID) { core.Refs = append(core.Refs, *id) })
	var player ecs.ID
	if to != nil {
		player = to.id
	}
	w.emit(wire.Event{Kind: wire.EventMessage, Code: uint16(index), Body: core.Bodies[bodies:], Needs: core.Refs[refs:]}, player)
}

// OnMessage adds a hook for one type of message from players. It runs as the
// input stage begins. Strings are valid UTF-8, numbers are finite, and an
// ecs.ID is zero unless its entity exists; the rest is the player's word.
func OnMessage[T any](w *World, f func(from *Player, m T)) {
	slot := &w.mailbox.types[w.rules.MessageIndex(reflect.TypeFor[T](), true)]
	slot.handlers.Add(w.caller, func(p *Player, m any) { f(p, *m.(*T)) })
}

// Deliver implements engine.Simulation.
func (s *simulation) Deliver(player ecs.ID, r *wire.Request) error {
	w := s.World
	if int(r.Type) >= len(w.mailbox.types) || !w.rules.Messages[r.Type].ToServer {
		return errors.New("a message of a type that clients may not send")
	}
	m := reflect.New(w.rules.Messages[r.Type].Type)
	if err := wire.Decode(r.Body, m.Interface()); err != nil {
		return err
	}
	wire.EachRef(m.Elem(), func(id *ecs.ID) {
		if !w.Entities().Exists(*id) {
			*id = 0
		}
	})
	p := w.Player(player)
	w.mailbox.types[r.Type].handlers.Call(w.caller, func(f func(*Player, any)) { f(p, m.Interface()) })
	return nil
}
