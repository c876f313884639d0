package scene

import (
	"cmp"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// View is the one in which something meets the bodies. Without a Sight it has none.
type View struct {
	Sight engine.Sight
	engine.View
	// On a server, a player meets no body as it stood before the tick oldest.
	oldest uint32
	capped bool
}

// ViewAt returns the server's own, at a tick of its history.
func (w *World) ViewAt(tick uint32) View {
	return View{Sight: recorded{w}, View: engine.View{Claimed: history.Moment{Tick: tick}}}
}

// Present returns the view that has each body as its components are now.
func (w *World) Present() View {
	return View{Sight: &w.present, View: engine.View{Claimed: history.Moment{Tick: w.core.Tick}}}
}

// ViewOf returns a character's, for that of a command, which may be up to some ticks old. With
// no view, as for a monster or in a stall, it has the newest that there is.
func (f *Figure) ViewOf(v *engine.View, ticks int) (o View) {
	switch core := f.w.core; {
	case f.Sight != nil && !v.Blind:
		return View{Sight: f.Sight, View: *v, oldest: core.Tick - uint32(ticks), capped: core.Server}
	case core.Server || f.Sight == nil:
		o = f.w.ViewAt(f.w.Recorded)
	default:
		newest := f.w.Predicting.Newest
		o = View{Sight: f.Sight, View: engine.View{From: newest, To: newest, Claimed: history.Moment{Tick: f.w.rules.TickOf(newest)}}}
	}
	o.Blind = v.Blind
	return o
}

// recorded is the server's history as an engine.Sight, at the tick that a view claims.
type recorded struct{ w *World }

func (s recorded) Drawn(_ *engine.View, out []engine.Drawn) []engine.Drawn { return out }

func (s recorded) Character(v *engine.View, id ecs.ID) (engine.Drawn, bool) {
	f := s.w.Figure(id)
	if f == nil || f.Past == nil {
		return engine.Drawn{}, false
	}
	return engine.NewDrawn(id, f.Kind, cmp.Or(f.Past.At(v.Claimed.Tick), f.recorded), nil, 0), true
}

func (s recorded) Body(v *engine.View, id ecs.ID) (engine.Body, bool) {
	return s.w.BodyAt(id, v.Claimed.Tick)
}

// present is recorded, but has each body as its components are now. A body is good
// until the next is asked for.
type present struct {
	recorded
	record engine.BodyRecord
}

func (s *present) Body(_ *engine.View, id ecs.ID) (engine.Body, bool) {
	e, ok := s.w.Live.Get(id)
	if ok {
		e.read(&s.record)
		s.record.Orient()
	}
	return engine.NewBody(id, &s.record, nil, 0, 0), ok
}

// Body returns one as a view has it. A player gains nothing by an older one than
// the cap allows, nor by never having been sent one.
func (w *World) Body(o *View, id ecs.ID) (engine.Body, bool) {
	if o.Sight == nil { // there were none to look at
		return engine.Body{}, false
	}
	b, ok := o.Sight.Body(&o.View, id)
	if !o.capped || ok && history.Since(b.At.Tick, o.oldest) >= 0 {
		return b, ok
	}
	// One that is new may be on its way, and in a view with a gap it may have been lost.
	tick := w.rules.TickOf(o.From)
	if !ok && history.Since(tick, o.oldest) >= 0 {
		if _, known := w.BodyAt(id, tick-uint32(engine.MaxEntityDelay*w.rules.SendEvery)); !known {
			return b, false
		}
		return w.BodyAt(id, tick)
	}
	return w.BodyAt(id, o.oldest)
}

// Tick returns the one at which a view meets the bodies, rounded down.
func (o *View) Tick(r *rules.Rules) uint32 {
	if !o.capped {
		return o.Claimed.Tick
	}
	if tick := o.Moment(r).Tick; history.Since(tick, o.oldest) > 0 {
		return tick
	}
	return o.oldest
}

// Bridges reports whether a view's bodies are blended across a long gap.
func (o *View) Bridges(r *rules.Rules) bool {
	const longestBlend = 0.1 // the most seconds between two snapshots over which a body is taken to go straight
	return o.Sends() > 2 && float32(o.Sends()*r.SendEvery)*r.Seconds > longestBlend
}
