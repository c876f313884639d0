package page

import (
	"cmp"
	"slices"
	"sync"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// The player's own shots are kept apart, so that the bots' do not push them out.
const keptOwn, keptOthers = 60, 600

// Casebook pairs each recent shot, as its shooter drew it, with the server's
// verdict. It is safe from any goroutine.
type Casebook struct {
	hitboxes []string

	mu          sync.Mutex
	serial      int
	own, others []*evidence
}

// NewCasebook returns an empty one.
func NewCasebook(game *afterblow.Game) *Casebook {
	return &Casebook{hitboxes: hitboxNames(game.Kinds[0].Rig)}
}

// act names a shot on both sides.
type act struct {
	by         ecs.ID
	generation components.Generation
	index      int
}

func (b *Casebook) find(a act) *evidence {
	for _, shots := range [][]*evidence{b.own, b.others} {
		for _, e := range slices.Backward(shots) {
			if e.act == a {
				return e
			}
		}
	}
	return nil
}

// amend changes a shot's evidence. Either side may be the first to bring some.
func (b *Casebook) amend(a act, change func(*evidence)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e := b.find(a)
	if e == nil {
		b.serial++
		e = &evidence{act: a, id: b.serial}
		b.others = append(b.others[max(len(b.others)+1-keptOthers, 0):], e)
	}
	was := e.own
	if change(e); e.own && !was {
		b.others = slices.DeleteFunc(b.others, func(o *evidence) bool { return o == e })
		b.own = append(b.own[max(len(b.own)+1-keptOwn, 0):], e)
	}
}

// Watch takes down a match's verdicts. Call it in server.Match.Do.
func (b *Casebook) Watch(w *systems.World) {
	w.OnJudge(func(j *systems.Judgement) {
		if j.Kind != systems.ShotAttack {
			return
		}
		v := verdictOf(j, w.TickTime())
		var present []figure
		for c := range w.Characters() {
			f := figure{id: c.ID(), team: c.Team(), position: c.Position(), down: !c.Alive()}
			if p := c.Player(); p != nil {
				f.name = p.Name()
			}
			present = append(present, f)
		}
		b.amend(act{j.Attacker, j.Generation, j.Index}, func(e *evidence) { e.verdict, e.present = v, present })
	})
}

func (b *Casebook) list() []summary {
	b.mu.Lock()
	defer b.mu.Unlock()
	out := []summary{}
	for _, e := range slices.Concat(b.own, b.others[max(len(b.others)-keptOwn, 0):]) {
		out = append(out, e.summary())
	}
	slices.SortFunc(out, func(p, q summary) int { return cmp.Compare(q.ID, p.ID) })
	return out
}

func (b *Casebook) explain(id int) *shot {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range slices.Concat(b.own, b.others) {
		if e.id == id {
			return e.explain(b.hitboxes)
		}
	}
	return &shot{Reason: "This shot is no longer kept. Refresh the list for newer ones."}
}

// Witness takes down what one client drew when it fired.
type Witness struct {
	book *Casebook
	own  bool
	// screens is a ring of the latest frames, and frames counts them.
	screens []screen
	frames  int
}

type screen struct {
	view       client.View
	characters []client.Character
	bodies     []level.Body
}

// Witness returns one for a bot's client.
func (b *Casebook) Witness() *Witness { return b.witness(false) }

func (b *Casebook) witness(own bool) *Witness {
	// A bot answers its last frame. A page's may be as old as letGo.
	kept := 16
	if own {
		kept = 128
	}
	return &Witness{book: b, own: own, screens: make([]screen, kept)}
}

// view returns that of the nth frame, or the zero View if it is not kept.
func (w *Witness) view(n int) client.View {
	if n < 1 || n > w.frames || n <= w.frames-len(w.screens) {
		return client.View{}
	}
	return w.screens[n%len(w.screens)].view
}

// See must be called with each of the client's frames, on its goroutine.
func (w *Witness) See(f *client.Frame) {
	for _, e := range f.Events {
		if i, ok := e.(client.Impact); ok && i.Kind == systems.ShotAttack && f.Self != nil && i.Source == f.Self.ID() {
			w.fired(f, i)
		}
	}
	w.frames++
	s := &w.screens[w.frames%len(w.screens)]
	s.view, s.characters = f.View, append(s.characters[:0], f.Characters...)
	s.bodies = level.Drawn(s.bodies[:0], f)
}

func (w *Witness) fired(f *client.Frame, i client.Impact) {
	a, hit := act{i.Source, i.Generation, i.Index}, systems.Hit{Target: i.Target, Body: i.Body, Hitbox: i.Hitbox, Point: i.Point}
	if !i.Predicted {
		w.book.amend(a, func(e *evidence) { e.own, e.told = w.own, &hit })
		return
	}
	at := slices.IndexFunc(w.screens, func(s screen) bool { return s.view == i.View })
	if at < 0 {
		return
	}
	seen := &sight{ray: i.Ray, hit: hit, bodies: slices.Clone(w.screens[at].bodies)}
	for _, c := range w.screens[at].characters {
		drawn := figure{id: c.ID, team: c.Team, position: c.Position, down: c.Stance == components.Down, body: c.Hitboxes(nil)}
		if p := slices.IndexFunc(f.Players, func(p client.Player) bool { return p.ID == c.Player }); p >= 0 {
			drawn.name = f.Players[p].Name
		}
		seen.figures = append(seen.figures, drawn)
	}
	w.book.amend(a, func(e *evidence) { e.own, e.sight = w.own, seen })
}
