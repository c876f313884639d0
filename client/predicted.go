package client

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/systems"
)

// predictedEvents remembers the cues, projectiles and props that prediction has shown, so that
// each starts once however often its command is run, and ends once.
type predictedEvents struct {
	entries []*predictedEvent
	// marks say that every event of the commands up to ran is in the batches
	// up to batch.
	marks []mark
}

type mark struct{ batch, ran uint32 }

// key names something that an activation put out.
type key struct {
	source     ecs.ID
	generation components.Generation
	index      uint16
	cue        string
	kind       wire.EventKind // a cue, a launch or a placement
}

type predictedEvent struct {
	key
	command uint32 // on which it was last predicted
	settled bool
	cue     Cue
	prop    engine.Placement

	flight components.Projectile
	flown  int // ticks of it that have been tested against the level
	lasts  int // ticks that it flies at the most
	landed bool
}

// settle reports whether this is the first word on the predicted event.
func (p *predictedEvent) settle() bool {
	first := !p.settled
	p.settled = true
	return first
}

func flightKey(flight *components.Projectile) key {
	return key{source: flight.Shooter, generation: flight.Generation, index: flight.Index, kind: wire.EventLaunch}
}

func eventKey(e *wire.Event) key {
	k := key{e.Source, e.Generation, e.Index, e.Name, e.Kind}
	if e.Kind == wire.EventImpact || e.Kind == wire.EventGone {
		k.kind = wire.EventLaunch
	}
	return k
}

func (k *key) projectile() bool { return k.kind == wire.EventLaunch }

func (ps *predictedEvents) find(k key) *predictedEvent {
	for _, p := range ps.entries {
		if p.key == k {
			return p
		}
	}
	return nil
}

func (ps *predictedEvents) enter(k key, command uint32) (p *predictedEvent, fresh bool) {
	if p = ps.find(k); p == nil {
		p, fresh = &predictedEvent{key: k}, true
		ps.entries = append(ps.entries, p)
	}
	p.command = command
	return p, fresh
}

func (c *Client) predictCue(command uint32, e *wire.Event) {
	if p, fresh := c.predicted.enter(eventKey(e), command); fresh {
		p.cue = cueOf(e, c.core.Tick)
		c.emit(p.cue)
	}
}

func (c *Client) predictLaunch(command uint32, flight components.Projectile) {
	p, fresh := c.predicted.enter(flightKey(&flight), command)
	if fresh || p.flight.Def != flight.Def {
		p.lasts = c.rules.Ticks(c.rules.Projectiles.All[flight.Def].Life)
	}
	p.flight = flight
}

func (c *Client) predictPlacement(command uint32, prop engine.Placement) {
	p, _ := c.predicted.enter(key{source: prop.By, generation: prop.Generation, index: prop.Index, kind: wire.EventPlace}, command)
	p.prop = prop
}

// end cuts a flight short where the server did.
func (ps *predictedEvents) end(e *wire.Event) {
	if p := ps.find(eventKey(e)); p != nil {
		p.lasts = int(min(uint32(p.lasts), e.Flown))
	}
}

// disown leaves the projectiles of a former character to be drawn like anyone's.
func (ps *predictedEvents) disown() {
	ps.entries = slices.DeleteFunc(ps.entries, func(p *predictedEvent) bool { return p.projectile() })
}

// confirm returns the predicted event that a server's event speaks of, if any.
func (ps *predictedEvents) confirm(e *wire.Event) *predictedEvent {
	p := ps.find(eventKey(e))
	if p != nil && p.kind != wire.EventCue {
		p.settled, p.landed = true, p.landed || e.Kind == wire.EventImpact
	}
	return p
}

func (ps *predictedEvents) mark(h *wire.SnapshotHeader) {
	m := mark{h.Number - h.Quiet, h.Ran}
	if n := len(ps.marks); n > 0 && (ps.marks[n-1].batch == m.batch || n > kept) {
		ps.marks = ps.marks[:n-1]
	}
	ps.marks = append(ps.marks, m)
}

// audit cancels what the server has passed by without a word.
func (c *Client) audit() {
	ps, n := &c.predicted, 0
	for n < len(ps.marks) && history.Since(c.inbox.delivered, ps.marks[n].batch) >= 0 {
		n++
	}
	if n == 0 {
		return
	}
	ran := ps.marks[n-1].ran
	ps.marks = slices.Delete(ps.marks, 0, n)
	ps.entries = slices.DeleteFunc(ps.entries, func(p *predictedEvent) bool {
		past := history.Since(ran, p.command)
		if past >= 0 && p.settle() {
			if p.landed = true; p.kind == wire.EventCue {
				p.cue.State = CueCancelled
				c.emit(p.cue)
			}
		}
		// It outlives the server's copy, which it hides.
		life := staleSeconds * c.rules.TickRate
		if p.projectile() {
			life += c.rules.Ticks(c.rules.Projectiles.All[p.flight.Def].Life)
		}
		return past > life
	})
}

// drawOwnProjectiles adds the own projectiles to the frame. Their age runs on the
// command clock, which keeps step with the targets as they are drawn.
func (c *Client) drawOwnProjectiles() {
	for _, p := range c.predicted.entries {
		if !p.projectile() {
			continue
		}
		age := history.Since(c.next-1, p.command)
		for !p.landed && p.flown < min(age, p.lasts) {
			p.flown++
			ray, length := engine.Leg(c.rules, &p.flight, p.flown)
			wall, stopped := c.frame.Self.Obstacles(systems.Attacking).Raycast(ray, length)
			if p.landed = stopped; stopped {
				e := wire.Event{Kind: wire.EventImpact, Source: p.source, Generation: p.generation, Index: p.index, Code: uint16(p.flight.Def), Wall: wall.Body}
				e.SetPoint(ray.At(wall.Distance))
				impact := c.impact(&e, c.core.Tick)
				impact.Predicted = true
				c.emit(impact)
			}
		}
		if !p.landed && age <= p.lasts {
			c.drawProjectile(&p.flight, float32(age-1)+float32(c.due))
		}
	}
}
