package client

import (
	"errors"
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

const (
	// staleSeconds is how long an event waits for an entity, and how late
	// another character's cue or impact is still worth showing.
	staleSeconds = 2
	// inboxLimit bounds the events that wait for a frame, as in a hidden tab.
	inboxLimit = 1 << 14
	// mostMessages is more than a server sends ahead of its receipts, even at a close.
	mostMessages = (wire.MessageWindow + wire.MaxBacklog) / wire.LeastCost
)

// inbox holds the server's events until the frame that draws their tick.
type inbox struct {
	rules   *rules.Rules
	replica *replica
	waiting []queuedEvent
	// trailing are due, but for a source that is drawn behind the rest.
	trailing []queuedEvent
	// delivered is the last batch that has been handed over whole.
	delivered uint32
	// messages counts those among waiting.
	messages int
	// former is the character that the player had before this one, whose last blows may come late.
	former ecs.ID
	// dropped counts the events that were given to no frame.
	dropped uint64
}

type queuedEvent struct {
	wire.Event
	snapshot uint32
	last     bool // of its batch
	body     reflect.Value
}

// read adds a batch, and returns its events.
func (in *inbox) read(data []byte) ([]wire.Event, error) {
	var batch wire.Batch
	if err := wire.Decode(data, &batch); err != nil {
		return nil, err
	}
	r := in.rules
	for i, e := range batch.Events {
		q := queuedEvent{Event: e, snapshot: batch.Snapshot, last: i == len(batch.Events)-1}
		if !declares(r, &e) {
			return nil, errors.New("an event names something that the game does not declare")
		}
		if e.Kind == wire.EventMessage {
			in.messages++
			q.body = reflect.New(r.Messages[e.Code].Type)
			if err := wire.DecodeBody(e.Body, q.body.Interface()); err != nil {
				return nil, err
			}
		}
		in.waiting = append(in.waiting, q)
	}
	if !in.within(inboxLimit) {
		return batch.Events, in.shed()
	}
	return batch.Events, nil
}

// declares reports whether the game has what an event names.
func declares(r *rules.Rules, e *wire.Event) bool {
	codes := 1
	switch e.Kind {
	case wire.EventRefusal, wire.EventShot, wire.EventSwing, wire.EventBurst:
		if e.Name == "" || e.Kind == wire.EventRefusal {
			codes = len(r.Abilities.All)
		}
	case wire.EventLaunch, wire.EventImpact, wire.EventSplash:
		codes = len(r.Projectiles.All)
	case wire.EventEffect, wire.EventHurt:
		codes = min(len(e.Name), 1) // it has no code to go by
	case wire.EventMessage:
		codes = len(r.Messages)
	}
	return int(e.Code) < codes && e.Kind <= wire.EventHurt
}

func (in *inbox) within(events int) bool {
	return len(in.waiting)-in.messages <= events && in.messages <= mostMessages
}

// shed makes room: by the stale events, or else by all between other characters, or else
// by the oldest blows that the player took.
func (in *inbox) shed() error {
	const keep = inboxLimit * 3 / 4
	var excess int
	oldest := func(q *queuedEvent) bool { return excess > 0 && in.byAnother(q) }
	for _, needless := range []func(*queuedEvent) bool{in.stale, in.anothers, oldest} {
		excess = len(in.waiting) - in.messages - keep
		in.waiting = slices.DeleteFunc(in.waiting, func(q queuedEvent) bool {
			drop := needless(&q)
			if drop {
				in.dropped, excess = in.dropped+1, excess-1
			}
			return drop
		})
		if in.within(keep) {
			return nil
		}
	}
	return &transport.CloseError{Code: transport.TooSlow, Reason: "too many events wait for a frame"}
}

func (in *inbox) overdue(q *queuedEvent) bool {
	return history.Since(in.replica.header.Number, q.snapshot)*in.rules.SendEvery > staleSeconds*in.rules.TickRate
}

func (in *inbox) byAnother(q *queuedEvent) bool {
	return q.Kind != wire.EventMessage && q.Source != in.replica.header.Self
}

// anothers reports whether the player neither did a thing nor suffered it.
func (in *inbox) anothers(q *queuedEvent) bool {
	return in.byAnother(q) && (q.Target == 0 || q.Target != in.replica.header.Self && q.Target != in.former)
}

func (in *inbox) stale(q *queuedEvent) bool { return in.anothers(q) && in.overdue(q) }

// awaited reports whether an entity has yet to arrive, or to be drawn.
func (in *inbox) awaited(id ecs.ID, drawn uint32) bool {
	e := in.replica.find(id)
	return id != 0 && (e == nil || !e.shown && e.upTo(drawn) == 0)
}

// early reports whether another's event has a source that is still drawn before it.
func (in *inbox) early(q *queuedEvent) bool {
	e := in.replica.find(q.Source)
	return in.byAnother(q) && e != nil && e.shown && e.delayed && history.Since(q.snapshot, e.trails) > 0
}

// deliver hands over, in order, those up to the snapshot being drawn whose entities
// are there. Once the connection has ended it hands over all.
func (in *inbox) deliver(drawn uint32, ended bool, to func(*queuedEvent)) {
	n, awaited := 0, func(id ecs.ID) bool { return in.awaited(id, drawn) }
	held := in.trailing[:0]
	for i := range in.trailing {
		if q := &in.trailing[i]; !ended && in.early(q) {
			held = append(held, *q)
		} else {
			in.hand(q, to)
		}
	}
	for in.trailing = held; n < len(in.waiting); n++ {
		q := &in.waiting[n]
		if !ended && (history.Since(q.snapshot, drawn) > 0 ||
			!in.overdue(q) && (awaited(q.Source) || awaited(q.Target) || slices.ContainsFunc(q.Needs, awaited))) {
			break
		}
		if !ended && in.early(q) {
			in.trailing = append(in.trailing, *q)
		} else {
			in.hand(q, to)
		}
		if in.delivered = q.snapshot - 1; q.last {
			in.delivered++
		}
	}
	in.waiting = slices.Delete(in.waiting, 0, n)
}

// hand gives out an event that is leaving the inbox, unless it is too late to show.
func (in *inbox) hand(q *queuedEvent, to func(*queuedEvent)) {
	if q.Kind == wire.EventMessage {
		in.messages--
	}
	if in.stale(q) {
		in.dropped++
	} else {
		to(q)
	}
}
