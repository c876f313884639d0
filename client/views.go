package client

import (
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/store"
)

// A replica says what each view holds, to the drawer and to the hit tests alike.

// Drawn implements engine.Records.
func (r *replica) Drawn(v *engine.View, out []engine.Drawn) []engine.Drawn {
	for _, e := range r.awake.all { // as every character is
		v := r.viewFor(e, v)
		if from := e.at(v.From); from != nil && from.kind != nil && !r.playable(from) {
			out = append(out, r.between(e, v).drawn(e.id))
		}
	}
	return out
}

// Character implements engine.Records.
func (r *replica) Character(v *engine.View, id ecs.ID) (engine.Drawn, bool) {
	e := r.find(id)
	v = r.viewFor(e, v)
	if from := e.at(v.From); from == nil || from.kind == nil || r.playable(from) {
		return engine.Drawn{}, false
	}
	return r.between(e, v).drawn(id), true
}

// Body implements engine.Records.
func (r *replica) Body(v *engine.View, id ecs.ID) (engine.Body, bool) {
	e := r.find(id)
	if from := e.at(v.From); from == nil || from.body == nil {
		return engine.Body{}, false
	}
	s := r.between(e, v)
	var next *engine.BodyRecord
	if s.to != nil {
		next = s.to.body
	}
	return engine.NewBody(id, s.from.body, next, s.fraction, s.sends*r.rules.SendEvery), true
}

// Values implements engine.Records.
func (r *replica) Values(v *engine.View, id ecs.ID, component int, from, to unsafe.Pointer) (fraction float32, ok bool) {
	has := func(rec *record) bool { return rec != nil && rec.layout.Mask.Has(component) }
	e := r.find(id)
	if !has(e.at(v.From)) {
		return 0, false
	}
	s := r.between(e, v)
	if !has(s.from) {
		s = span{from: e.at(v.From), to: e.at(v.To), fraction: v.Fraction}
	}
	if !has(s.to) {
		s.to, s.fraction = s.from, 0
	}
	var p store.Pointers
	p[component] = from
	s.from.layout.Unpack(&p, s.from.row, 0)
	p[component] = to
	s.to.layout.Unpack(&p, s.to.row, 0)
	return s.fraction, true
}

// viewFor returns a view, or for a character that is just coming into sight its Early one.
// That is good until the next call.
func (r *replica) viewFor(e *entity, v *engine.View) *engine.View {
	if r.lineOfSight && e.at(v.From) == nil {
		if rec := e.at(v.To); rec != nil && rec.kind != nil {
			r.early = v.Early()
			return &r.early
		}
	}
	return v
}

// span is the two records that an entity is drawn between. The second may be nil.
type span struct {
	from, to *record
	fraction float32
	sends    int // between the two
	delayed  bool
	// behind is how many sends a delayed one trails the view.
	behind float32
	// beyond is as in engine.View.
	beyond float32
}

// between returns the span of an entity that is in a view.
func (r *replica) between(e *entity, v *engine.View) span {
	s := span{from: e.at(v.From), to: e.at(v.To), fraction: v.Fraction, sends: v.Sends()}
	if !e.anyLate {
		return s
	}
	u := e.updatesAt(e.upTo(v.To), v.To)
	if s.from != nil && s.from.kind != nil {
		u.Applied = r.appliedUpTo(v.To)
	}
	if own, ok := u.Delay(v); ok {
		if from := e.at(own.From); from != nil && (from.kind == nil) == (s.from.kind == nil) && from.identity.Kind == s.from.identity.Kind && (from.body == nil) == (s.from.body == nil) {
			s = span{from, e.at(own.To), own.Fraction, own.Sends(), true, float32(history.Since(v.To, own.To)) + toCome(&own) - toCome(v), own.Beyond}
			s.behind -= own.Beyond*float32(own.Sends()) + own.Held
		}
	}
	return s
}

// appliedUpTo returns engine.Updates.Applied.
func (r *replica) appliedUpTo(number uint32) uint64 {
	if k := &r.lastApplied; k.number != number || k.snapshots != r.snapshots || k.bits == 0 {
		k.number, k.snapshots, k.bits = number, r.snapshots, 1
		for _, applied := range r.applied {
			k.bits |= 1 << (number - applied)
		}
	}
	return r.lastApplied.bits
}

// arrival returns the span by which a character came to the start of another, in some snapshot.
func (r *replica) arrival(e *entity, number uint32, next span) (last span, ok bool) {
	if next.delayed {
		number = next.from.number
	}
	i, _ := slices.BinarySearchFunc(r.applied, number, history.Since)
	if i == 0 {
		return last, false
	}
	from := e.at(r.applied[i-1])
	if from == nil || from.kind == nil {
		return last, false
	}
	since := r.applied[i-1]
	if next.from.late { // it had been moving since the record before
		since = from.number
	}
	return span{from: from, to: next.from, sends: history.Since(number, since)}, true
}

// toCome returns the sends from a view's moment to its second snapshot.
func toCome(v *engine.View) float32 { return float32(float32(v.Sends()) * (1 - v.Fraction)) }

func (s span) drawn(id ecs.ID) engine.Drawn {
	var next *components.PoseRecord
	if s.to != nil && s.to.kind != nil {
		next = &s.to.pose
	}
	d := engine.NewDrawn(id, s.from.kind, &s.from.pose, next, s.fraction)
	d.Delayed = s.delayed
	d.Extrapolate(s.beyond)
	return d
}
