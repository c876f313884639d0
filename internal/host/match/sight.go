package match

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// viewSpeed is how many ticks a view may advance for each command. What it
// does not use is saved, up to the rewind cap, for the jump that follows a
// long frame or a gap in the snapshots.
const viewSpeed = 2

// check moves a view that no honest client could have drawn to the nearest
// moment that one could. ack is the snapshot that came with the command.
func (s *seat) check(v *engine.View, ack uint32) {
	m, r := s.m, s.m.rules
	now := m.core.Tick
	back := func(tick uint32, ticks int) history.Moment { return history.Moment{Tick: tick - uint32(ticks)} }
	deepest := back(now, m.rewindCap)
	if s.viewed.Since(deepest) < 0 {
		s.viewed = deepest
	}
	s.credit = min(s.credit+viewSpeed, float32(m.rewindCap+viewSpeed))

	// The client cannot have been told of less than it acknowledged a stall
	// limit later, nor of more than has been sent.
	if floor := ack - uint32(m.stallLimit/r.SendEvery); history.Since(v.Newest, floor) < 0 {
		v.Newest = floor
	}
	if history.Since(v.Newest, m.number) > 0 {
		v.Newest = m.number
	}

	at := v.Claimed
	from, to := history.Since(m.number, v.From), history.Since(m.number, v.To)
	switch {
	case v.Blind:
		s.place(v, s.viewed)
		return
	case from >= 0 && (from >= windowSize || at.Since(deepest) < 0 || from*r.SendEvery+m.sinceSend >= m.core.HistoryTicks-1):
		v.Clamp = engine.TooDeep
		if from >= windowSize {
			at = s.viewed
		}
	case !s.sent.has(from) || !s.sent.has(to):
		v.Clamp, at = engine.NotSent, s.viewed
	}
	raise := func(floor history.Moment, why engine.Clamp) {
		if at.Since(floor) < 0 {
			if at = floor; v.Clamp == engine.Unclamped {
				v.Clamp = why
			}
		}
	}
	raise(back(r.TickOf(v.Newest), m.maxDelay), engine.TooStale)
	raise(s.viewed, engine.Backwards)
	if at.Since(s.viewed) > s.credit {
		at, v.Clamp = history.Moment{Tick: s.viewed.Tick + uint32(s.credit), Fraction: s.viewed.Fraction}, engine.TooFast
	}
	s.credit, s.viewed = s.credit-at.Since(s.viewed), at
	if v.Clamp != engine.Unclamped {
		s.place(v, at)
	}
}

// place puts a view between the two snapshots either side of a moment.
func (s *seat) place(v *engine.View, at history.Moment) {
	m, every := s.m, s.m.rules.SendEvery
	behind := history.Since(m.rules.TickOf(m.number), at.Tick)
	if behind <= 0 {
		v.From, v.To, v.Fraction = m.number, m.number, 0
		return
	}
	sends := (behind + every - 1) / every
	v.From = m.number - uint32(sends)
	v.To, v.Fraction = v.From+1, (float32(sends*every-behind)+at.Fraction)/float32(every)
}

// Drawn implements engine.Sight. For each of the view's two snapshots, a
// character's source is the newest one up to then that the client applied and
// that said anything of it.
func (s *seat) Drawn(v *engine.View, out []engine.Drawn) []engine.Drawn {
	m := s.m
	fromAge, toAge := history.Since(m.number, v.From), history.Since(m.number, v.To)
	has := s.applied.or(only(fromAge)).or(only(toAge))
	if v.Clamp != engine.Unclamped {
		has = s.sent
	}
	upToFrom, upToTo := has.and(from(fromAge)), has.and(from(toAge))
	for _, l := range s.links {
		if l.past == nil {
			continue
		}
		first, firstTick := s.source(l, upToFrom)
		if first == nil {
			continue
		}
		second, secondTick := s.source(l, upToTo)
		d := engine.NewDrawn(l.id, l.kind, first, second, v.Fraction)
		d.At, d.Past = history.Between(firstTick, secondTick, d.Fraction), l.past
		out = append(out, d)
	}
	return out
}

func (s *seat) source(l *link, has window) (*components.PoseRecord, uint32) {
	age := l.current.or(l.removed).and(has).newest()
	if l.removed.has(age) {
		return nil, 0
	}
	tick := s.m.rules.TickOf(s.m.number - uint32(age))
	if record := l.past.At(tick); record != nil && age < windowSize {
		return record, tick
	}
	if old := s.relics.find(l.id); old != nil {
		return &old.record, old.tick
	}
	return nil, 0
}
