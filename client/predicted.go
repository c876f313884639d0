package client

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// predictedEvents remembers the cues, projectiles and props that prediction has shown, so that
// each starts once however often its command is run, and ends once.
type predictedEvents struct {
	rules   *rules.Rules
	replica *replica
	drawer  *drawer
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

	flight engine.Launch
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

func (ps *predictedEvents) predictCue(command uint32, e *wire.Event) {
	if p, fresh := ps.enter(eventKey(e), command); fresh {
		p.cue = cueOf(e, ps.drawer.frame.Moment.Tick)
		ps.drawer.emit(p.cue)
	}
}

func (ps *predictedEvents) predictLaunch(command uint32, flight engine.Launch) {
	p, fresh := ps.enter(flightKey(&flight.Projectile), command)
	if def := ps.rules.ProjectileOf(&flight.Projectile); fresh || p.flight.Def != flight.Def {
		p.lasts = ps.rules.Ticks(cmp.Or(def.Fuse, def.Life))
	}
	if !p.flight.Turned {
		p.flight.Projectile, p.flight.Spec, p.flight.Seconds, p.flight.Target = flight.Projectile, flight.Spec, flight.Seconds, flight.Target
	}
}

// takeOver reports whether a server's projectile is drawn, and not the one that
// prediction has. It then eases its position away from that one's.
func (ps *predictedEvents) takeOver(flight *components.Projectile, position *geom.Vec3, fade float32) bool {
	p := ps.find(flightKey(flight))
	if p == nil || !p.yielded && !flight.Turned {
		return p == nil
	}
	if !p.yielded && !p.landed {
		own, _ := p.flight.Now()
		p.offset = own.Sub(*position)
	}
	p.yielded, p.offset = true, p.offset.Scale(fade)
	*position = position.Add(p.offset)
	return true
}

func (ps *predictedEvents) predictPlacement(command uint32, prop engine.Placement) {
	p, _ := ps.enter(key{source: prop.By, generation: prop.Generation, index: prop.Index, kind: wire.EventPlace}, command)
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

// audit cancels what the server has passed by without a word, in the batches that have been delivered.
func (ps *predictedEvents) audit(delivered uint32) {
	n := 0
	for n < len(ps.marks) && history.Since(delivered, ps.marks[n].batch) >= 0 {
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
				ps.drawer.emit(p.cue)
			}
		}
		// It outlives the server's copy, which it hides.
		life := staleSeconds * ps.rules.TickRate
		if p.projectile() {
			life += ps.rules.Ticks(ps.rules.ProjectileOf(&p.flight.Projectile).Life)
		}
		return past > life
	})
}

// tell puts one of the server's events in the frame. A cue of the own character is told as confirmed.
func (ps *predictedEvents) tell(q *queuedEvent) {
	d, predicted := ps.drawer, ps.confirm(&q.Event)
	if q.Kind != wire.EventCue || predicted == nil {
		d.tell(q)
	}
	if q.Kind == wire.EventCue && (predicted == nil && q.Source == d.self && d.self != 0 || predicted != nil && predicted.settle()) {
		d.resolve(&q.Source)
		cue := cueOf(&q.Event, ps.rules.TickOf(q.snapshot)-q.Age)
		cue.State = CueConfirmed
		d.emit(cue)
	}
}

// draw adds the own projectiles and props to the frame. last is the last command, and due the
// time towards the next.
func (ps *predictedEvents) draw(last uint32, due float64) {
	ps.drawProjectiles(last, due)
	for _, p := range ps.entries {
		if p.kind == wire.EventPlace && !p.settled {
			ps.drawer.drawPlacement(&p.prop)
		}
	}
}

// hideCopies takes out of the frame the server's copies of the projectiles that prediction draws.
func (ps *predictedEvents) hideCopies(fade float32) {
	f, n := &ps.drawer.frame, 0
	for _, p := range f.Projectiles {
		if ps.takeOver(component[components.Projectile](ps.drawer.store, p.ID, rules.Projectile), &p.Position, fade) {
			f.Projectiles[n], n = p, n+1
		}
	}
	f.Projectiles = f.Projectiles[:n]
}
