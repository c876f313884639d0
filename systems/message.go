package systems

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// message is a match's state for one declared type.
type message struct {
	// scratch is a *T, which keeps a message that is sent off the heap.
	scratch  any
	handlers hooks[func(*Player, any)]
}

// Send sends a message to a player, or to all if to is nil. It arrives once,
// in order, when the player draws the present tick and has the entities that
// it names. A player that has dropped misses it. Its CBOR may take up to
// 64 kB; Send panics on more.
func Send[T any](w *World, to *Player, m T) {
	index := w.rules.MessageIndex(reflect.TypeFor[T](), false)
	slot := &w.messages[index]
	if slot.scratch == nil {
		slot.scratch = new(T)
	}
	held := slot.scratch.(*T)
	*held = m
	body := wire.Encode(&w.encoder, held)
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
	slot := &w.messages[w.rules.MessageIndex(reflect.TypeFor[T](), true)]
	slot.handlers.add(w, func(p *Player, m any) { f(p, *m.(*T)) })
}

func (w stages) Deliver(player ecs.ID, r *wire.Request) error {
	if int(r.Type) >= len(w.messages) || !w.rules.Messages[r.Type].ToServer {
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
	w.messages[r.Type].handlers.call(w.World, func(f func(*Player, any)) { f(p, m.Interface()) })
	return nil
}
