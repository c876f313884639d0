package scene

import (
	"cmp"
	"unsafe"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// View is the one in which something meets the bodies. Without Records it has none.
type View struct {
	Records engine.Records
	engine.View
	// On a server, a player meets no body as it stood before the tick oldest.
	oldest uint32
	capped bool
}

// ViewAt returns the server's own, at a tick of its history.
func (w *World) ViewAt(tick uint32) View {
	return View{Records: recorded{w}, View: engine.View{Claimed: history.Moment{Tick: tick}}}
}

// Present returns the view that has each body as its components are now.
func (w *World) Present() View {
	return View{Records: &w.present, View: engine.View{Claimed: history.Moment{Tick: w.core.Tick}}}
}

// ViewOf returns a character's, for that of a command, which may be up to some ticks old. With
// no view, as for a monster or in a stall, it has the newest that there is.
func (f *Figure) ViewOf(v *engine.View, ticks int) (o View) {
	switch core := f.w.core; {
	case f.Records != nil && !v.Blind:
		return View{Records: f.Records, View: *v, oldest: core.Tick - uint32(ticks), capped: core.Server}
	case core.Server || f.Records == nil:
		o = f.w.ViewAt(f.w.Recorded)
	default:
		newest := f.w.Predicting.Newest
		o = View{Records: f.Records, View: engine.View{From: newest, To: newest, Claimed: history.Moment{Tick: f.w.rules.TickOf(newest)}}}
	}
	o.Blind = v.Blind
	return o
}

// recorded is the server's history as engine.Records, at the tick that a view claims.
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

// Values has none. A monster reads the components themselves.
func (recorded) Values(*engine.View, ecs.ID, int, unsafe.Pointer, unsafe.Pointer) (float32, bool) {
	return 0, false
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
	if o.Records == nil { // there were none to look at
		return engine.Body{}, false
	}
	b, ok := o.Records.Body(&o.View, id)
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
