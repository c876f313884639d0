package client

import (
	"errors"
	"reflect"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const (
	// staleSeconds is how long an event waits for an entity, and how late
	// another character's cue or impact is still worth showing.
	staleSeconds = 2
	// inboxLimit bounds the events that wait for a frame, as in a hidden tab.
	inboxLimit = 1 << 14
)

// inbox holds the server's events until the frame that draws their tick.
type inbox struct {
	waiting []letter
	// delivered is the last batch that has been handed over whole.
	delivered uint32
}

type letter struct {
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
		l := letter{Event: e, snapshot: batch.Snapshot, last: i == len(batch.Events)-1}
		codes := 1
		switch e.Kind {
		case wire.EventRefusal, wire.EventShot, wire.EventSwing, wire.EventBurst:
			codes = len(r.Abilities.All)
		case wire.EventLaunch, wire.EventImpact:
			codes = len(r.Projectiles.All)
		case wire.EventMessage:
			codes = len(r.Messages)
		}
		if int(e.Code) >= codes || e.Kind > wire.EventMessage {
			return errors.New("an event names something that the game does not declare")
		}
		if e.Kind == wire.EventMessage {
			l.body = reflect.New(r.Messages[e.Code].Type)
			if err := wire.DecodeEvents(e.Body, l.body.Interface()); err != nil {
				return err
			}
		}
		c.inbox.waiting = append(c.inbox.waiting, l)
	}
	if len(c.inbox.waiting) > inboxLimit {
		c.inbox.waiting = slices.DeleteFunc(c.inbox.waiting, func(l letter) bool { return c.stale(&l) })
		if len(c.inbox.waiting) > inboxLimit*3/4 {
			c.fail(transport.TooSlow, "too many events wait for a frame")
		}
	}
	return nil
}

func (c *Client) overdue(l *letter) bool {
	return history.Since(c.header.Number, l.snapshot)*c.rules.SendEvery > staleSeconds*c.rules.TickRate
}

func (c *Client) stale(l *letter) bool {
	return l.Kind != wire.EventMessage && l.Source != c.header.Self && c.overdue(l)
}

// awaited reports whether an entity has yet to arrive, or to be drawn.
func (c *Client) awaited(id ecs.ID) bool {
	e := c.find(id)
	return id != 0 && (e == nil || !e.shown && e.upTo(c.view.from) == 0)
}

func (c *Client) deliver() {
	n := 0
	for ; n < len(c.inbox.waiting); n++ {
		l := &c.inbox.waiting[n]
		if c.err == nil && (history.Since(l.snapshot, c.view.from) > 0 ||
			!c.overdue(l) && (c.awaited(l.Source) || c.awaited(l.Target) || slices.ContainsFunc(l.Needs, c.awaited))) {
			break
		}
		if !c.stale(l) {
			c.open(l)
		}
		if c.inbox.delivered = l.snapshot - 1; l.last {
			c.inbox.delivered++
		}
	}
	c.inbox.waiting = slices.Delete(c.inbox.waiting, 0, n)
}

func (c *Client) open(l *letter) {
	e, tick := &l.Event, c.rules.TickOf(l.snapshot)-uint32(l.Age)
	resolve := func(id *ecs.ID) {
		if !c.core.Entities().Exists(*id) {
			*id = 0
		}
	}
	predicted := c.ledger.confirm(e)
	resolve(&e.Source)
	resolve(&e.Target)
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
	case wire.EventShot, wire.EventSwing, wire.EventBurst, wire.EventImpact:
		c.emit(c.impact(e, tick))
	case wire.EventMessage:
		wire.EachRef(l.body.Elem(), resolve)
		c.emit(Message{tick, l.body.Elem().Interface()})
	}
}

func cueOf(e *wire.Event, tick uint32) Cue {
	return Cue{Tick: tick, Name: e.Name, Source: e.Source, Generation: e.Generation, Index: int(e.Index), Point: e.Point()}
}

func (c *Client) refusal(e *wire.Event, tick uint32, local bool) Refusal {
	return Refusal{tick, c.rules.Abilities.Names[e.Code], ability.Reason(e.Index), e.Name, local, e.Generation}
}

var attackKinds = [...]systems.AttackKind{
	wire.EventShot: systems.ShotAttack, wire.EventSwing: systems.SwingAttack,
	wire.EventBurst: systems.BurstAttack, wire.EventImpact: systems.ProjectileAttack,
}

func (c *Client) impact(e *wire.Event, tick uint32) Impact {
	names := c.rules.Abilities.Names
	if e.Kind == wire.EventImpact {
		names = c.rules.Projectiles.Names
	}
	i := Impact{
		Tick: tick, Kind: attackKinds[e.Kind], Cause: names[e.Code], Source: e.Source,
		Generation: e.Generation, Index: int(e.Index), Target: e.Target, Point: e.Point(),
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
