// Package mail turns a game's messages into events for the players who have room for them.
package mail

import (
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Outbox is one world's.
type Outbox struct {
	Core *engine.State
	Out  *engine.Output
	// To is whom the next message is for.
	To      []Recipient
	encoder wire.Encoder
}

// Recipient is a player.
type Recipient struct {
	ID   ecs.ID
	Seat engine.Seat
}

// Send sends a message of a declared type, which is held off the stack. all says that To is every player.
func Send[T any](o *Outbox, index int, m *T, all bool) {
	out, caller, body := o.Out, o.Core.Caller(), wire.Encode(&o.encoder, m)
	if len(body) > wire.MaxServerMessageBytes {
		caller.Mistake("it sent a %v of %d bytes, and the limit is %d", reflect.TypeFor[T](), len(body), wire.MaxServerMessageBytes)
		return
	}
	bodies, refs, offered := len(out.Bodies), len(out.Refs), len(o.To)
	out.Bodies = append(out.Bodies, body...)
	wire.EachRef(reflect.ValueOf(m).Elem(), func(id *ecs.ID) { out.Refs = append(out.Refs, *id) })
	e := engine.Event{Tick: o.Core.Tick, Event: wire.Event{Kind: wire.EventMessage, Code: uint16(index), Body: out.Bodies[bodies:], Needs: out.Refs[refs:]}}
	o.To = slices.DeleteFunc(o.To, func(to Recipient) bool {
		full := !to.Seat.Reserve(e.Cost())
		if full {
			caller.Mistake("it sent a %v to player %d, for whom %d MiB of messages are waiting, so that was left out",
				reflect.TypeFor[T](), to.ID, wire.MaxBacklog>>20)
		}
		return full
	})
	switch {
	case all && len(o.To) == offered:
		out.Events = append(out.Events, e)
	case len(o.To) == 0:
		out.Bodies, out.Refs = out.Bodies[:bodies], out.Refs[:refs]
	default:
		for _, to := range o.To {
			e.To = to.ID
			out.Events = append(out.Events, e)
		}
	}
}
