package replay

import (
	"slices"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/record"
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
			} else if told, ok := d.event(&e, f); ok {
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

func (d *converter) sample(f *record.Frame) []byte {
	var views []wire.Viewpoint
	for _, p := range f.Players {
		views = append(views, wire.Viewpoint{Player: p.ID, Character: p.Character, Ran: f.Moment.Tick})
	}
	w, was, ids := &d.writer, d.rows, slices.Clone(f.Entities)
	wire.WriteSample(w, d.next, f.Moment.Tick, views)
	d.rows = map[ecs.ID]row{}
	for _, id := range f.Entities {
		d.rows[id] = d.row(f, id)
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

// row finds each column by its name. One that the recording lacks is zero.
func (d *converter) row(f *record.Frame, id ecs.ID) row {
	var mask store.Mask
	names := d.rules.Schema.Names
	for i, name := range names {
		if f.Has(id, name) {
			mask = mask.With(i)
		}
	}
	// Gauges run on the command clock, which is not recorded.
	out := row{layout: d.layouts.Get(mask.Without(rules.Commanded), ecs.Owner)}
	for _, column := range out.layout.Columns {
		name, high := strings.CutSuffix(column.Name, ".high")
		field, _ := f.Field(id, names[column.Component], name)
		switch {
		case engine.Flies(mask) && column.Component == rules.Transform && strings.HasPrefix(name, "Position."):
			field.Int = 0 // the client adds the flight
		case column.Kind == wire.Float:
			field.Int = int64(wire.Quantise(float32(field.Value) / column.Step))
		case high:
			field.Int >>= 32
		}
		out.values = append(out.values, int32(field.Int))
	}
	return out
}

var kinds = map[record.EventKind]wire.EventKind{
	record.CueEvent: wire.EventCue, record.ShotEvent: wire.EventShot, record.SwingEvent: wire.EventSwing,
	record.BurstEvent: wire.EventBurst, record.ImpactEvent: wire.EventImpact, record.MessageEvent: wire.EventMessage,
	record.EffectEvent: wire.EventEffect, record.HurtEvent: wire.EventHurt,
}

// event reports whether a spectator would have been told of one.
func (d *converter) event(e *record.Event, f *record.Frame) (wire.Event, bool) {
	kind, ok := kinds[e.Kind]
	out := wire.Event{
		Kind: kind, Age: f.Moment.Tick - e.Tick, Source: e.Source, Generation: e.Generation, Index: uint32(e.Index), Name: e.Name, Target: e.Target, Wall: e.Body,
	}
	out.SetPoint(e.Point)
	switch e.Kind {
	case record.ImpactEvent:
		out.Code, out.Name = uint16(d.rules.Projectiles.Index[e.Name]), ""
	case record.MessageEvent:
		i := slices.Index(d.rules.MessageNames, e.Name)
		var body cbor.RawMessage
		ok = i >= 0 && e.Decode(&body) == nil
		out.Code, out.Name, out.Body = uint16(i), "", body
	}
	if target := f.Character(e.Target); target != nil {
		if rig := d.reader.Rig(target.Kind); rig != nil {
			out.Hitbox = uint16(1 + slices.IndexFunc(rig.Hitboxes(), func(s anim.Shape) bool { return s.Name == e.Hitbox }))
		}
	}
	return out, ok && e.To == 0
}
