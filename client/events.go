package client

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/framing"
)

func (d *drawer) emit(e Event) { d.frame.Events = append(d.frame.Events, e) }

// resolve zeroes a reference to an entity that is not being drawn.
func (d *drawer) resolve(id *ecs.ID) {
	if !d.exists(*id) {
		*id = 0
	}
}

// tell puts one of the server's events in the frame.
func (d *drawer) tell(q *queuedEvent) {
	e, tick := &q.Event, d.rules.TickOf(q.snapshot)-q.Age
	d.resolve(&e.Source)
	d.resolve(&e.Target)
	d.resolve(&e.Wall)
	switch e.Kind {
	case wire.EventCue:
		d.emit(cueOf(e, tick))
	case wire.EventRefusal:
		d.emit(d.refusal(e, tick, false))
	case wire.EventShot, wire.EventSwing, wire.EventBurst, wire.EventImpact, wire.EventSplash, wire.EventEffect, wire.EventHurt:
		d.emit(d.impact(e, tick))
	case wire.EventMessage:
		wire.EachRef(q.body.Elem(), d.resolve)
		d.emit(Message{Tick: tick, Name: d.rules.MessageNames[e.Code], Body: q.body.Elem().Interface()})
	}
}

func cueOf(e *wire.Event, tick uint32) Cue {
	return Cue{Tick: tick, Name: e.Name, Source: e.Source, Generation: e.Generation, Index: int(e.Index), Point: e.Point()}
}

func (d *drawer) refusal(e *wire.Event, tick uint32, local bool) Refusal {
	return Refusal{Tick: tick, Source: e.Source, Ability: d.rules.Abilities.Names[e.Code], Reason: ability.Reason(e.Index), Over: e.Name, Local: local, Generation: e.Generation}
}

func (d *drawer) impact(e *wire.Event, tick uint32) Impact {
	i := Impact{
		Tick: tick, Kind: framing.AttackKinds[e.Kind], Cause: d.rules.Cause(e), Source: e.Source,
		Generation: e.Generation, Index: int(e.Index), Target: e.Target, Body: e.Wall, Point: e.Point(),
	}
	framing.Outcome(&i, e.Amount, e.Outcome, d.rules.Duration(int(e.Waited)))
	if e.From != [3]int32{} {
		i.Ray, _ = geom.Towards(i.Point.Add(wire.Metres(e.From)), i.Point)
	}
	if target := d.replica.find(e.Target); target != nil {
		for _, rec := range target.records {
			if rec.kind != nil {
				i.Hitbox = d.rules.HitboxName(rec.identity.Kind, e.Hitbox)
				break
			}
		}
	}
	return i
}
