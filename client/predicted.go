package client

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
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
	index      uint32
	cue        string
	kind       wire.EventKind // a cue, a launch or a placement
}

type predictedEvent struct {
	key
	command uint32 // on which it was last predicted
	settled bool
	cue     Cue
	prop    engine.Placement

	flight engine.Course
	lasts  int // ticks that it flies at the most
	// yielded is true once the server's copy, which has been turned, is drawn in its place.
	landed, yielded bool
	offset          geom.Vec3
	// met is the view in which it last met the bodies, and base the one that it rests on.
	met  engine.View
	base components.Base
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

func (c *Client) predictLaunch(command uint32, flight engine.Course) {
	p, fresh := c.predicted.enter(flightKey(&flight.Projectile), command)
	if def := c.rules.ProjectileOf(&flight.Projectile); fresh || p.flight.Def != flight.Def {
		p.lasts = c.rules.Ticks(cmp.Or(def.Fuse, def.Life))
	}
	if !p.flight.Turned {
		p.flight.Projectile, p.flight.Target = flight.Projectile, flight.Target
	}
}

// takeOver reports whether a server's projectile is drawn, and not the one that
// prediction has. It then eases its position away from that one's.
func (c *Client) takeOver(flight *components.Projectile, position *geom.Vec3) bool {
	p := c.predicted.find(flightKey(flight))
	if p == nil || !p.yielded && !flight.Turned {
		return p == nil
	}
	if !p.yielded && !p.landed {
		own, _ := p.flight.Now(c.rules)
		p.offset = own.Sub(*position)
	}
	p.yielded, p.offset = true, p.offset.Scale(c.fade)
	*position = position.Add(p.offset)
	return true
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
			life += c.rules.Ticks(c.rules.ProjectileOf(&p.flight.Projectile).Life)
		}
		return past > life
	})
}
