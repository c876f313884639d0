// Package mail hands players' messages to a game's hooks, and turns the game's into events for the
// players who have room for them.
package mail

import (
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/base/hook"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/actor"
)

// Box is one world's.
type Box struct {
	// To is whom the next message is for.
	To      []*actor.Player
	w       *actor.World
	types   []messageType // as declared
	encoder wire.Encoder
}

type messageType struct {
	// held is a *T, which keeps a message that is sent off the heap.
	held  any
	hooks hook.List[func(ecs.ID, any)]
}

// New returns an empty one.
func New(w *actor.World) *Box {
	return &Box{w: w, types: make([]messageType, len(w.Core.Rules.Messages))}
}

// On adds a hook for a declared type of message from players.
func On[T any](o *Box, f func(from ecs.ID, m T)) {
	slot := &o.types[o.w.Core.Rules.MessageIndex(reflect.TypeFor[T](), true)]
	slot.hooks.Add(o.w.Core.Caller(), func(from ecs.ID, m any) { f(from, *m.(*T)) })
}

// Deliver calls the hooks for a player's message, whose references to what is gone become zero.
func (o *Box) Deliver(n engine.News) {
	wire.EachRef(n.Message.Elem(), func(id *ecs.ID) {
		if !o.w.Core.Entities().Exists(*id) {
			*id = 0
		}
	})
	o.types[n.Type].hooks.Call(o.w.Core.Caller(), func(f func(ecs.ID, any)) { f(n.Player, n.Message.Interface()) })
}

// Send sends a message of a declared type. all says that To is every player.
func Send[T any](o *Box, message T, all bool) {
	index := o.w.Core.Rules.MessageIndex(reflect.TypeFor[T](), false)
	if o.types[index].held == nil {
		o.types[index].held = new(T)
	}
	m := o.types[index].held.(*T)
	*m = message
	out, caller, body := &o.w.Out, o.w.Core.Caller(), wire.Encode(&o.encoder, m)
	if len(body) > wire.MaxServerMessageBytes {
		caller.Mistake("it sent a %v of %d bytes, and the limit is %d", reflect.TypeFor[T](), len(body), wire.MaxServerMessageBytes)
		return
	}
	bodies, refs, offered := len(out.Bodies), len(out.Refs), len(o.To)
	out.Bodies = append(out.Bodies, body...)
	wire.EachRef(reflect.ValueOf(m).Elem(), func(id *ecs.ID) { out.Refs = append(out.Refs, *id) })
	e := engine.Event{Tick: o.w.Core.Tick, Event: wire.Event{Kind: wire.EventMessage, Code: uint16(index), Body: out.Bodies[bodies:], Needs: out.Refs[refs:]}}
	o.To = slices.DeleteFunc(o.To, func(to *actor.Player) bool {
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
