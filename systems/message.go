package systems

import (
	"reflect"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// mailbox is a match's state for the game's messages.
type mailbox struct {
	types    []messageType // as declared
	encoder  wire.Encoder
	accepted []ecs.ID // scratch
}

type messageType struct {
	// scratch is a *T, which keeps a message that is sent off the heap.
	scratch  any
	handlers hook.List[func(*Player, any)]
}

// Send sends a message to a player, or to all if to is nil. It arrives once,
// in order, when the player draws the present tick and has the entities that
// it names. A player that has dropped misses it. A burst is paced, and so may
// arrive later than that.
//
// A message is not sent, and counts as a mistake, if its CBOR takes more than
// 64 KiB, or to a player for whom 3 MiB of them are waiting already.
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
		w.caller.Mistake("it sent a %v of %d bytes, and the limit is %d", reflect.TypeFor[T](), len(body), wire.MaxServerMessageBytes)
		return
	}
	out := &w.out
	bodies, refs := len(out.Bodies), len(out.Refs)
	out.Bodies = append(out.Bodies, body...)
	wire.EachRef(reflect.ValueOf(held).Elem(), func(id *ecs.ID) { out.Refs = append(out.Refs, *id) })
	if !post(w, wire.Event{Kind: wire.EventMessage, Code: uint16(index), Body: out.Bodies[bodies:], Needs: out.Refs[refs:]}, to) {
		out.Bodies, out.Refs = out.Bodies[:bodies], out.Refs[:refs]
	}
}

// post emits a message for each of its players who has room, and reports
// whether it emitted any.
func post(w *World, e wire.Event, to *Player) bool {
	accepted, refused := w.mailbox.accepted[:0], false
	offer := func(p *Player) {
		if p.seat.Reserve(e.Cost()) {
			accepted = append(accepted, p.id)
			return
		}
		refused = true
		w.caller.Mistake("it sent a %v to player %d, for whom %d MiB of messages are waiting, so that was left out",
			w.rules.Messages[e.Code].Type, p.id, wire.MaxBacklog>>20)
	}
	if to != nil {
		offer(to)
	} else {
		for p := range w.Players() {
			offer(p)
		}
	}
	if w.mailbox.accepted = accepted; to == nil && !refused {
		emit(w, e, 0)
		return true
	}
	for _, player := range accepted {
		emit(w, e, player)
	}
	return len(accepted) > 0
}

// OnMessage adds a hook for one type of message from players. It runs as the
// input stage begins. Strings are valid UTF-8, numbers are finite, and an
// ecs.ID is zero unless its entity exists; the rest is the player's word.
func OnMessage[T any](w *World, f func(from *Player, m T)) {
	slot := &w.mailbox.types[w.rules.MessageIndex(reflect.TypeFor[T](), true)]
	slot.handlers.Add(w.caller, func(p *Player, m any) { f(p, *m.(*T)) })
}

func (b *mailbox) deliver(from *Player, index int, m reflect.Value) {
	wire.EachRef(m.Elem(), func(id *ecs.ID) {
		if !from.w.Entities().Exists(*id) {
			*id = 0
		}
	})
	b.types[index].handlers.Call(from.w.caller, func(f func(*Player, any)) { f(from, m.Interface()) })
}
