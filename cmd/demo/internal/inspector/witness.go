package inspector

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// Witness takes down what one client drew when it fired.
type Witness struct {
	log *Log
	// drawn is a ring of the latest frames, and frames counts them.
	drawn  []drawing
	frames int
}

type drawing struct {
	view       client.View
	characters []client.Character
	bodies     []client.Body
}

// Witness returns one for a bot's client, which answers its last frame.
func (l *Log) Witness() *Witness { return &Witness{log: l, drawn: make([]drawing, 16)} }

// OwnWitness returns one for the player at the page, who may answer a frame that is a second old.
func (l *Log) OwnWitness(player ecs.ID) *Witness {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.own = player
	return &Witness{log: l, drawn: make([]drawing, 256)}
}

// Frames returns how many it has seen.
func (w *Witness) Frames() int { return w.frames }

// View returns that of the nth frame, or the zero View if it is not kept.
func (w *Witness) View(n int) client.View {
	if n < 1 || n > w.frames || n <= w.frames-len(w.drawn) {
		return client.View{}
	}
	return w.drawn[n%len(w.drawn)].view
}

// See must be called with each of the client's frames, on its goroutine.
func (w *Witness) See(f *client.Frame) {
	for _, e := range f.Events {
		if i, ok := e.(client.Impact); ok && i.Kind == systems.ShotAttack && f.Self != nil && i.Source == f.Self.ID() {
			w.fired(f, i)
		}
	}
	w.frames++
	d := &w.drawn[w.frames%len(w.drawn)]
	d.view, d.characters, d.bodies = f.View, append(d.characters[:0], f.Characters...), append(d.bodies[:0], f.Bodies...)
}

func (w *Witness) fired(f *client.Frame, i client.Impact) {
	a, hit := act{i.Source, i.Generation, i.Index, 0}, ability.Hit{Target: i.Target, Body: i.Body, Hitbox: i.Hitbox, Point: i.Point}
	roster := screen.BoardOf(f)
	if !i.Predicted {
		w.log.amend(a, roster.Who(f.Player), f.Elapsed, func(e *evidence) { e.told = &hit })
		return
	}
	at := slices.IndexFunc(w.drawn, func(d drawing) bool { return d.view == i.View })
	if at < 0 {
		return
	}
	seen := &shooterScreen{ray: i.Ray, hit: hit, bodies: slices.Clone(w.drawn[at].bodies)}
	for _, c := range w.drawn[at].characters {
		seen.figures = append(seen.figures, figure{c.ID, roster.Who(c.Player).Name, c.Team, c.Position, c.Stance == components.Down, c.Hitboxes(nil)})
	}
	w.log.amend(a, roster.Who(f.Player), f.Elapsed, func(e *evidence) { e.drawn = seen })
}
