package replication

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// sources is the snapshots from which a client drew a view.
type sources struct {
	*Peer
	view *engine.View
	// has is those that it applied. The others are those of them up to each of the view's two.
	has, upToFrom, upToTo window
	toAge                 int
}

func (peer *Peer) sources(v *engine.View) sources {
	fromAge, toAge := history.Since(peer.r.number, v.From), history.Since(peer.r.number, v.To)
	has := peer.applied.or(only(fromAge)).or(only(toAge))
	if v.Clamp != engine.Unclamped {
		has = peer.sent
	}
	return sources{peer, v, has, has.and(from(fromAge)), has.and(from(toAge)), toAge}
}

// trails reports whether an entity may be drawn behind the rest.
func (l *link) trails() bool { return l.late.or(l.slowing) != window{} }

// delayed returns the sources of an entity that is drawn behind the rest, in its own view.
func (s *sources) delayed(l *link) (own engine.View, upToFrom, upToTo window, ok bool) {
	if l.trails() {
		updates := engine.Updates{Carried: l.carried.and(s.has).since(s.toAge), Late: l.late.and(s.has).since(s.toAge)}
		if l.past != nil {
			updates.Applied, updates.Slowing = s.has.since(s.toAge), l.slowing.and(s.has).since(s.toAge)
		}
		if own, ok = updates.Delay(s.view); ok {
			upToFrom, upToTo = s.has.and(from(history.Since(s.r.number, own.From))), s.has.and(from(history.Since(s.r.number, own.To)))
		}
	}
	return own, upToFrom, upToTo, ok
}

// source returns the tick of the newest of some snapshots that said anything of an
// entity. It is remembered unless that is too long ago, and there unless that removed it.
func (s *sources) source(l *link, among window) (tick uint32, remembered, there bool) {
	age := l.current.or(l.removed).and(among).newest()
	return s.r.rules.TickOf(s.r.number - uint32(age)), age < Remembered, !l.removed.has(age)
}

// Drawn implements engine.Records.
func (peer *Peer) Drawn(v *engine.View, out []engine.Drawn) []engine.Drawn {
	s := peer.sources(v)
	for _, l := range peer.links {
		if l.past != nil {
			if out = append(out, engine.Drawn{}); !s.character(l, &out[len(out)-1]) {
				out = out[:len(out)-1]
			}
		}
	}
	return out
}

// Among is Drawn for some characters, in order of ID, and for any that has a retained pose. It may change the list.
func (peer *Peer) Among(v *engine.View, ids []ecs.ID, out []engine.Drawn) []engine.Drawn {
	for i := range peer.retained.poses {
		ids = append(ids, peer.retained.poses[i].id)
	}
	if len(ids) == 0 {
		return out
	} else if len(peer.retained.poses) > 0 {
		slices.Sort(ids)
		ids = slices.Compact(ids)
	}
	s := peer.sources(v)
	for _, id := range ids {
		if l := peer.link(id); l != nil && l.past != nil {
			if out = append(out, engine.Drawn{}); !s.character(l, &out[len(out)-1]) {
				out = out[:len(out)-1]
			}
		}
	}
	return out
}

// Character implements engine.Records.
func (peer *Peer) Character(v *engine.View, id ecs.ID) (d engine.Drawn, ok bool) {
	if l := peer.link(id); l != nil && l.past != nil {
		s := peer.sources(v)
		ok = s.character(l, &d)
	}
	return d, ok
}

func (s *sources) character(l *link, d *engine.Drawn) bool {
	first, firstTick := s.pose(l, s.upToFrom)
	upToTo, fraction, beyond, delayed := s.upToTo, s.view.Fraction, float32(0), false
	if first == nil {
		if !s.r.rules.Sight.On { // see engine.View.Early
			return false
		} else if first, firstTick = s.pose(l, upToTo); first == nil {
			return false
		}
		fraction = 0
	} else if l.trails() { // most never were, and the call is a fair part of a shot
		if own, ownFrom, ownTo, ok := s.delayed(l); ok {
			if record, tick := s.pose(l, ownFrom); record != nil {
				first, firstTick, upToTo, fraction, beyond, delayed = record, tick, ownTo, own.Fraction, own.Beyond, true
			}
		}
	}
	second, secondTick := s.pose(l, upToTo)
	d.Fill(l.id, l.kind, first, second, fraction)
	d.Extrapolate(beyond)
	d.Delayed, d.At, d.Past = delayed, history.Between(firstTick, secondTick, d.Fraction), l.past
	return true
}

func (s *sources) pose(l *link, among window) (*components.PoseRecord, uint32) {
	tick, remembered, there := s.source(l, among)
	if !there {
		return nil, 0
	}
	if record := l.past.At(tick); record != nil && remembered {
		return record, tick
	}
	if old := s.retained.find(l.id); old != nil {
		return &old.record, old.tick
	}
	return nil, 0
}

// Body implements engine.Records. No record of one is retained, since none older than
// history counts.
func (peer *Peer) Body(v *engine.View, id ecs.ID) (engine.Body, bool) {
	l, past := peer.link(id), peer.r.sim.BodyPast(id)
	if l == nil || past == nil {
		return engine.Body{}, false
	}
	s := peer.sources(v)
	first, second, fraction, sends, ok := s.span(l, func(tick uint32) bool { return past.At(tick) != nil })
	if !ok {
		return engine.Body{}, false
	}
	b := engine.NewBody(id, past.At(first), past.At(second), fraction, sends*peer.r.rules.SendEvery)
	b.At = history.Between(first, second, b.Fraction)
	return b, true
}

// span returns the two ticks that an entity was drawn between, among those that some history
// keeps, and the sends that part them. Where there is no second, it is the first.
func (s *sources) span(l *link, kept func(tick uint32) bool) (first, second uint32, fraction float32, sends int, ok bool) {
	find := func(among window) (uint32, bool) {
		tick, remembered, there := s.source(l, among)
		return tick, remembered && there && kept(tick)
	}
	if first, ok = find(s.upToFrom); !ok {
		return 0, 0, 0, 0, false
	}
	upToTo, fraction, sends := s.upToTo, s.view.Fraction, s.view.Sends()
	if own, ownFrom, ownTo, ok := s.delayed(l); ok {
		if tick, ok := find(ownFrom); ok {
			first, upToTo, fraction, sends = tick, ownTo, own.Fraction, own.Sends()
		}
	}
	if second, ok = find(upToTo); !ok {
		second, fraction = first, 0
	}
	return first, second, fraction, sends, true
}
