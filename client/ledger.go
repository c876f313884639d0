package client

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// ledger remembers the cues and projectiles that prediction has shown, so that
// each starts once however often its command is run, and ends once.
type ledger struct {
	entries []*forecast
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
	projectile bool
}

type forecast struct {
	key
	command uint32 // on which it was last predicted
	settled bool
	cue     Cue

	flight components.Projectile
	flown  int // ticks of it that have been tested against the level
	landed bool
}

// settle reports whether this is the first word on the forecast.
func (f *forecast) settle() bool {
	first := !f.settled
	f.settled = true
	return first
}

func flightKey(p *components.Projectile) key {
	return key{source: p.Shooter, generation: p.Generation, index: p.Index, projectile: true}
}

func eventKey(e *wire.Event) key {
	return key{e.Source, e.Generation, e.Index, e.Name, e.Kind != wire.EventCue}
}

func (l *ledger) find(k key) *forecast {
	for _, f := range l.entries {
		if f.key == k {
			return f
		}
	}
	return nil
}

func (l *ledger) enter(k key, command uint32) (f *forecast, fresh bool) {
	if f = l.find(k); f == nil {
		f, fresh = &forecast{key: k}, true
		l.entries = append(l.entries, f)
	}
	f.command = command
	return f, fresh
}

func (c *Client) predictCue(command uint32, e *wire.Event) {
	if f, fresh := c.ledger.enter(eventKey(e), command); fresh {
		f.cue = cueOf(e, c.core.Tick)
		c.emit(f.cue)
	}
}

func (l *ledger) launch(command uint32, p components.Projectile) {
	f, _ := l.enter(flightKey(&p), command)
	f.flight = p
}

// confirm returns the forecast that a server's event speaks of, if any.
func (l *ledger) confirm(e *wire.Event) *forecast {
	if e.Kind != wire.EventCue && e.Kind != wire.EventLaunch && e.Kind != wire.EventImpact {
		return nil
	}
	f := l.find(eventKey(e))
	if f != nil && f.projectile {
		f.settled, f.landed = true, f.landed || e.Kind == wire.EventImpact
	}
	return f
}

func (l *ledger) mark(h *wire.SnapshotHeader) {
	m := mark{h.Number - h.Quiet, h.Ran}
	if n := len(l.marks); n > 0 && (l.marks[n-1].batch == m.batch || n > kept) {
		l.marks = l.marks[:n-1]
	}
	l.marks = append(l.marks, m)
}

// audit cancels what the server has passed by without a word.
func (c *Client) audit() {
	l, n := &c.ledger, 0
	for n < len(l.marks) && history.Since(c.inbox.delivered, l.marks[n].batch) >= 0 {
		n++
	}
	if n == 0 {
		return
	}
	ran := l.marks[n-1].ran
	l.marks = slices.Delete(l.marks, 0, n)
	l.entries = slices.DeleteFunc(l.entries, func(f *forecast) bool {
		past := history.Since(ran, f.command)
		if past >= 0 && f.settle() {
			if f.landed = true; !f.projectile {
				f.cue.State = CueCancelled
				c.emit(f.cue)
			}
		}
		// It outlives the server's copy, which it hides.
		life := staleSeconds * c.rules.TickRate
		if f.projectile {
			life += c.rules.Ticks(c.rules.Projectiles.All[f.flight.Def].Life)
		}
		return past > life
	})
}

// drawForecasts adds the own projectiles to the frame. Their age runs on the
// command clock, which keeps step with the targets as they are drawn.
func (c *Client) drawForecasts() {
	for _, f := range c.ledger.entries {
		if !f.projectile {
			continue
		}
		age := history.Since(c.next-1, f.command)
		for !f.landed && f.flown < age {
			f.flown++
			ray, length := engine.Leg(c.rules, &f.flight, f.flown)
			distance, stopped := engine.Wall(c.rules, ray, length)
			f.landed = stopped || f.flown > c.rules.Ticks(c.rules.Projectiles.All[f.flight.Def].Life)
			if stopped {
				e := wire.Event{Kind: wire.EventImpact, Source: f.source, Generation: f.generation, Index: f.index, Code: uint16(f.flight.Def)}
				e.SetPoint(ray.At(distance))
				impact := c.impact(&e, c.core.Tick)
				impact.Predicted = true
				c.emit(impact)
			}
		}
		if !f.landed {
			c.drawProjectile(&f.flight, float32(age-1)+float32(c.due))
		}
	}
}
