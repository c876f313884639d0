package seats

import (
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/replication"
)

// viewSpeed is how many ticks a view may advance for each command. What it
// does not use is saved, up to the rewind cap, for the jump that follows a
// long frame or a gap in the snapshots.
const viewSpeed = 2

// check moves a view that no honest client could have drawn to the nearest
// moment that one could. ack is the snapshot that came with the command.
func (s *seat) check(v *engine.View, ack uint32) {
	t, r := s.t, s.t.rules
	now := t.core.Tick
	latest, sinceSend := t.replicator.Latest()
	back := func(tick uint32, ticks int) history.Moment { return history.Moment{Tick: tick - uint32(ticks)} }
	deepest := back(now, t.rewindCap)
	if s.viewed.Since(deepest) < 0 {
		s.viewed = deepest
	}
	s.credit = min(s.credit+viewSpeed, float32(t.rewindCap+viewSpeed))

	// The client cannot have been told of less than it acknowledged a stall
	// limit later, nor of more than has been sent.
	if floor := ack - uint32(t.stallLimit/r.SendEvery); history.Since(v.Newest, floor) < 0 {
		v.Newest = floor
	}
	if history.Since(v.Newest, latest) > 0 {
		v.Newest = latest
	}

	at := v.Claimed
	from, to := history.Since(latest, v.From), history.Since(latest, v.To)
	switch {
	case v.Blind:
		s.place(v, s.viewed)
		return
	case from >= 0 && (from >= replication.Remembered || at.Since(deepest) < 0 || from*r.SendEvery+sinceSend >= t.core.HistoryTicks-1):
		v.Clamp, s.beyond = engine.ViewTooDeep, max(s.beyond, min(history.Since(deepest.Tick, at.Tick), wire.CommandWindow), 1)
		if from >= replication.Remembered {
			at = s.viewed
		}
	case !s.Sent(from) || !s.Sent(to):
		v.Clamp, at = engine.ViewNotSent, s.viewed
	}
	raise := func(floor history.Moment, why engine.Clamp) {
		if at.Since(floor) < 0 {
			if at = floor; v.Clamp == engine.Unclamped {
				v.Clamp = why
			}
		}
	}
	raise(back(r.TickOf(v.Newest), t.maxDelay), engine.ViewTooStale)
	raise(s.viewed, engine.ViewRanBack)
	if at.Since(s.viewed) > s.credit {
		at, v.Clamp = history.Moment{Tick: s.viewed.Tick + uint32(s.credit), Fraction: s.viewed.Fraction}, engine.ViewTooFast
	}
	s.credit, s.viewed = s.credit-at.Since(s.viewed), at
	if v.Clamp != engine.Unclamped {
		s.place(v, at)
	}
}

// place puts a view between the two snapshots either side of a moment.
func (s *seat) place(v *engine.View, at history.Moment) {
	t, every := s.t, s.t.rules.SendEvery
	latest, _ := t.replicator.Latest()
	behind := history.Since(t.rules.TickOf(latest), at.Tick)
	if behind <= 0 {
		v.From, v.To, v.Fraction = latest, latest, 0
		return
	}
	sends := (behind + every - 1) / every
	v.From = latest - uint32(sends)
	v.To, v.Fraction = v.From+1, (float32(sends*every-behind)+at.Fraction)/float32(every)
}

// Viewed implements engine.Seat.
func (s *seat) Viewed() history.Moment { return s.viewed }
