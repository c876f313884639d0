package systems

import (
	"reflect"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/mail"
)

// mailbox is a match's state for the game's messages.
type mailbox struct {
	types []messageType // as declared
	out   mail.Outbox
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
	out := &w.mailbox.out
	if *held, out.To = m, out.To[:0]; to != nil {
		out.To = append(out.To, mail.Recipient{ID: to.id, Seat: to.seat})
	} else {
		for p := range w.Players() {
			out.To = append(out.To, mail.Recipient{ID: p.id, Seat: p.seat})
		}
	}
	mail.Send(out, index, held, to == nil)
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
