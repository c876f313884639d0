package replay

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// converter turns a recording into a playback.
type converter struct {
	rules   *rules.Rules
	reader  *record.Reader
	layouts wire.Layouts
	// first and next are numbers of snapshots.
	first, next uint32
	rows        map[ecs.ID]row // of the last sample
	writer      wire.Writer
	pointers    store.Pointers
}

type row struct {
	layout *wire.Layout
	values []int32
}

func newConverter(g *rules.Rules, r *record.Reader, from time.Duration) *converter {
	s := r.Summary()
	// The state before the first tick has no bodies yet.
	first := (s.First+uint32(g.Ticks(min(from, s.Duration))))/uint32(g.SendEvery) + 1
	first = min(first, s.Last/uint32(g.SendEvery))
	return &converter{rules: g, reader: r, layouts: wire.Layouts{Schema: g.Schema}, first: first, next: first}
}

// send sends the samples up to some time from the first, and reports whether there are more.
func (d *converter) send(conn transport.Conn, until time.Duration) (more bool, err error) {
	for ; d.rules.Duration(int(d.rules.TickOf(d.next-d.first))) <= until; d.next++ {
		tick := d.rules.TickOf(d.next)
		if history.Since(tick, d.reader.Summary().Last) > 0 {
			return false, nil
		}
		f, err := d.reader.Frame(history.Moment{Tick: tick})
		if err != nil {
			return false, err
		}
		playback := wire.Playback{Past: true, Parts: [][]byte{d.sample(f)}}
		batch := wire.Batch{Snapshot: d.next}
		for e, err := range d.reader.Events(tick-uint32(d.rules.SendEvery)+1, tick) {
			if err != nil {
				return false, err
			} else if told, ok := d.event(e, f); ok {
				batch.Events = append(batch.Events, told)
			}
		}
		if len(batch.Events) > 0 {
			playback.Parts = append(playback.Parts, wire.Encode(new(wire.Encoder), &batch))
		}
		conn.Send(transport.Ordered, wire.Encode(new(wire.Encoder), &playback))
	}
	return true, nil
}

func (d *converter) sample(f *frame.Frame) []byte {
	var views []wire.Viewpoint
	for _, p := range slices.Concat(f.Players, f.Dropped) {
		views = append(views, wire.Viewpoint{Player: p.ID, Character: p.Character, Ran: f.Moment.Tick})
	}
	w, world, was, ids := &d.writer, (*store.Opaque)(f.Entities).Open(), d.rows, []ecs.ID(nil)
	wire.WriteSample(w, d.next, f.Moment.Tick, views)
	d.rows = map[ecs.ID]row{}
	for e := range world.All() {
		ids, d.rows[ecs.ID(e.ID)] = append(ids, ecs.ID(e.ID)), d.row(world, e)
	}
	for id := range was {
		ids = append(ids, id)
	}
	slices.Sort(ids)
	var previous ecs.ID
	for _, id := range slices.Compact(ids) {
		switch old, is := was[id], d.rows[id]; is.layout {
		case nil:
			wire.WriteHead(w, id, previous, wire.Removed, false)
		case old.layout:
			wire.WriteHead(w, id, previous, wire.Delta, false)
			is.layout.WriteDelta(w, old.values, is.values)
		default:
			wire.WriteHead(w, id, previous, wire.Whole, false)
			is.layout.WriteShape(w)
			is.layout.WriteDelta(w, nil, is.values)
		}
		previous = id
	}
	return w.Bytes()
}

func (d *converter) row(world *store.World, e *store.Handle) row {
	// Gauges run on the command clock, which is not recorded.
	layout := d.layouts.Get(e.Mask.Without(rules.Commanded), ecs.Owner)
	if world.Locate(e, layout.Mask, &d.pointers); engine.Flies(e.Mask) {
		(*components.Transform)(d.pointers[rules.Transform]).Position = geom.Vec3{} // the client adds the flight
	}
	out := row{layout, make([]int32, len(layout.Columns))}
	layout.Pack(&d.pointers, out.values)
	return out
}

var kinds = map[systems.AttackKind]wire.EventKind{
	systems.ShotAttack: wire.EventShot, systems.SwingAttack: wire.EventSwing, systems.BurstAttack: wire.EventBurst,
	systems.ProjectileAttack: wire.EventImpact, systems.EffectAttack: wire.EventEffect, systems.OtherAttack: wire.EventHurt,
}

// event reports whether a spectator would have been told of one.
func (d *converter) event(entry record.Entry, f *frame.Frame) (out wire.Event, told bool) {
	switch e := entry.Event.(type) {
	case frame.Cue:
		out = wire.Event{Kind: wire.EventCue, Source: e.Source, Generation: e.Generation, Index: uint32(e.Index), Name: e.Name}
		out.SetPoint(e.Point)
	case frame.Impact:
		out = wire.Event{Kind: kinds[e.Kind], Source: e.Source, Generation: e.Generation, Index: uint32(e.Index), Name: e.Cause, Target: e.Target, Wall: e.Body}
		if out.SetPoint(e.Point); e.Kind == systems.ProjectileAttack {
			out.Code, out.Name = uint16(d.rules.Projectiles.Index[e.Cause]), ""
		}
		out.Amount, out.Waited = wire.Quantise((e.Amount-e.Healed)*256), uint32(d.rules.Ticks(e.Waited))
		for i, is := range [...]bool{e.Blocked, e.Killed, e.Guarded, e.Parried, e.GuardBroken, e.Capped} {
			if is {
				out.Outcome |= 1 << i
			}
		}
		if target := f.Character(e.Target); target != nil && d.reader.Rig(target.Kind) != nil {
			out.Hitbox = uint16(1 + slices.IndexFunc(d.reader.Rig(target.Kind).Hitboxes(), func(s anim.Shape) bool { return s.Name == e.Hitbox }))
		}
	case frame.Message:
		i := slices.Index(d.rules.MessageNames, e.Name)
		if out = (wire.Event{Kind: wire.EventMessage, Code: uint16(i)}); i < 0 || e.Decode(&out.Body) != nil {
			return out, false
		}
	default:
		return out, false
	}
	out.Age = f.Moment.Tick - entry.Tick
	return out, entry.To == 0
}
