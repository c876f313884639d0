package client

import (
	"errors"
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/framing"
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
	waiting []queuedEvent
	// delivered is the last batch that has been handed over whole.
	delivered uint32
	// messages counts those among waiting, and unreceipted is the cost of those
	// handed over since the last receipt.
	messages, unreceipted int
}

type queuedEvent struct {
	wire.Event
	snapshot uint32
	last     bool // of its batch
	body     reflect.Value
}

func (c *Client) readBatch(data []byte) error {
	var batch wire.Batch
	if err := wire.DecodeEvents(data, &batch); err != nil {
		return err
	}
	r := c.rules
	for i, e := range batch.Events {
		q := queuedEvent{Event: e, snapshot: batch.Snapshot, last: i == len(batch.Events)-1}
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
		if int(e.Code) >= codes || e.Kind > wire.EventHurt {
			return errors.New("an event names something that the game does not declare")
		}
		if e.Kind == wire.EventGone {
			c.predicted.end(&e) // at once: the flight is drawn on the command clock
		}
		if e.Kind == wire.EventMessage {
			c.inbox.messages++
			q.body = reflect.New(r.Messages[e.Code].Type)
			if err := wire.DecodeEvents(e.Body, q.body.Interface()); err != nil {
				return err
			}
		}
		c.inbox.waiting = append(c.inbox.waiting, q)
	}
	if !c.inbox.within(inboxLimit) {
		c.shed()
	}
	return nil
}

func (in *inbox) within(events int) bool {
	return len(in.waiting)-in.messages <= events && in.messages <= mostMessages
}

// shed makes room: by the stale events, or else by all of other characters'.
func (c *Client) shed() {
	for _, needless := range []func(*queuedEvent) bool{c.stale, c.anothers} {
		c.inbox.waiting = slices.DeleteFunc(c.inbox.waiting, func(q queuedEvent) bool { return needless(&q) })
		if c.inbox.within(inboxLimit * 3 / 4) {
			return
		}
	}
	c.fail(transport.TooSlow, "too many events wait for a frame")
}

func (c *Client) overdue(q *queuedEvent) bool {
	return history.Since(c.header.Number, q.snapshot)*c.rules.SendEvery > staleSeconds*c.rules.TickRate
}

func (c *Client) anothers(q *queuedEvent) bool {
	return q.Kind != wire.EventMessage && q.Source != c.header.Self
}

func (c *Client) stale(q *queuedEvent) bool { return c.anothers(q) && c.overdue(q) }

// awaited reports whether an entity has yet to arrive, or to be drawn.
func (c *Client) awaited(id ecs.ID) bool {
	e := c.find(id)
	return id != 0 && (e == nil || !e.shown && e.upTo(c.view.From) == 0)
}

func (c *Client) deliver() {
	n := 0
	for ; n < len(c.inbox.waiting); n++ {
		q := &c.inbox.waiting[n]
		if c.err == nil && (history.Since(q.snapshot, c.view.From) > 0 ||
			!c.overdue(q) && (c.awaited(q.Source) || c.awaited(q.Target) || slices.ContainsFunc(q.Needs, c.awaited))) {
			break
		}
		if !c.stale(q) {
			c.dispatch(q)
		}
		if c.inbox.delivered = q.snapshot - 1; q.last {
			c.inbox.delivered++
		}
	}
	c.inbox.waiting = slices.Delete(c.inbox.waiting, 0, n)
}

func (c *Client) dispatch(q *queuedEvent) {
	e, tick := &q.Event, c.rules.TickOf(q.snapshot)-q.Age
	resolve := func(id *ecs.ID) {
		if !c.core.Entities().Exists(*id) {
			*id = 0
		}
	}
	predicted := c.predicted.confirm(e)
	resolve(&e.Source)
	resolve(&e.Target)
	resolve(&e.Wall)
	switch e.Kind {
	case wire.EventCue:
		cue := cueOf(e, tick)
		if predicted == nil {
			c.emit(cue)
		}
		if predicted == nil && e.Source == c.self && c.self != 0 || predicted != nil && predicted.settle() {
			cue.State = CueConfirmed
			c.emit(cue)
		}
	case wire.EventRefusal:
		c.emit(c.refusal(e, tick, false))
	case wire.EventShot, wire.EventSwing, wire.EventBurst, wire.EventImpact, wire.EventSplash, wire.EventEffect, wire.EventHurt:
		c.emit(c.impact(e, tick))
	case wire.EventMessage:
		wire.EachRef(q.body.Elem(), resolve)
		c.emit(Message{Tick: tick, Name: c.rules.MessageNames[e.Code], Body: q.body.Elem().Interface()})
		if c.inbox.messages--; c.playback != nil {
			return
		}
		for c.inbox.unreceipted += e.Cost(); c.inbox.unreceipted >= wire.ReceiptCost; c.inbox.unreceipted -= wire.ReceiptCost {
			c.conn.Send(transport.Ordered, []byte(wire.Receipt))
		}
	}
}

func cueOf(e *wire.Event, tick uint32) Cue {
	return Cue{Tick: tick, Name: e.Name, Source: e.Source, Generation: e.Generation, Index: int(e.Index), Point: e.Point()}
}

func (c *Client) refusal(e *wire.Event, tick uint32, local bool) Refusal {
	return Refusal{Tick: tick, Source: e.Source, Ability: c.rules.Abilities.Names[e.Code], Reason: ability.Reason(e.Index), Over: e.Name, Local: local, Generation: e.Generation}
}

func (c *Client) impact(e *wire.Event, tick uint32) Impact {
	i := Impact{
		Tick: tick, Kind: framing.AttackKinds[e.Kind], Cause: c.rules.Cause(e), Source: e.Source,
		Generation: e.Generation, Index: int(e.Index), Target: e.Target, Body: e.Wall, Point: e.Point(),
		Amount: float32(max(e.Amount, 0)) / 256, Healed: float32(max(-e.Amount, 0)) / 256, Blocked: e.Outcome == wire.Blocked, Killed: e.Outcome == wire.Killed,
	}
	if e.From != [3]int32{} {
		i.Ray, _ = engine.Towards(i.Point.Add(wire.Metres(e.From)), i.Point)
	}
	if target := c.find(e.Target); target != nil {
		for _, rec := range target.records {
			if rec.kind != nil {
				i.Hitbox = c.rules.HitboxName(rec.identity.Kind, e.Hitbox)
				break
			}
		}
	}
	return i
}
