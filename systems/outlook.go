package systems

import (
	"cmp"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// outlook is the view in which something meets the bodies.
type outlook struct {
	sight engine.Sight
	view  engine.View
	// On a server, a player meets no body as it stood before the tick oldest.
	oldest uint32
	capped bool
}

// outlookAt returns the server's own, at a tick of its history.
func (w *World) outlookAt(tick uint32) outlook {
	return outlook{sight: recorded{w}, view: engine.View{Claimed: history.Moment{Tick: tick}}}
}

// outlookOf returns a character's in a view, which may be up to some ticks old. With
// no view, as for a monster or in a stall, it has the newest that there is.
func (c *Character) outlookOf(v *engine.View, ticks int) (o outlook) {
	switch core := c.w.core; {
	case c.sight != nil && !v.Blind:
		return outlook{sight: c.sight, view: *v, oldest: core.Tick - uint32(ticks), capped: core.Server}
	case core.Server || c.sight == nil:
		o = c.w.outlookAt(c.w.bodies.tick)
	default:
		newest := core.Predicting.Newest
		o = outlook{sight: c.sight, view: engine.View{From: newest, To: newest, Claimed: history.Moment{Tick: c.w.rules.TickOf(newest)}}}
	}
	o.view.Blind = v.Blind
	return o
}

// recorded is the server's history as an engine.Sight, at the tick that a view claims.
type recorded struct{ w *World }

func (s recorded) Drawn(_ *engine.View, out []engine.Drawn) []engine.Drawn { return out }

func (s recorded) Character(v *engine.View, id ecs.ID) (engine.Drawn, bool) {
	c := s.w.Character(id)
	if c == nil || c.history == nil {
		return engine.Drawn{}, false
	}
	return engine.NewDrawn(id, c.kind, cmp.Or(c.history.Records.At(v.Claimed.Tick), c.newest()), nil, 0), true
}

func (s recorded) Body(v *engine.View, id ecs.ID) (engine.Body, bool) {
	return s.w.bodies.at(id, v.Claimed.Tick)
}

// present is recorded, but has each body as its components are now. A body is good
// until the next is asked for.
type present struct {
	recorded
	record engine.BodyRecord
}

func (s *present) Body(_ *engine.View, id ecs.ID) (engine.Body, bool) {
	e, ok := s.w.bodies.live.Get(id)
	if ok {
		e.read(&s.record)
		s.record.Orient()
	}
	return engine.NewBody(id, &s.record, nil, 0, 0), ok
}
