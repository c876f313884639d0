package systems

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/occlude"
)

// Sighting is a game's word on whether a player is sent an enemy.
type Sighting uint8

// Of several answers, the last in this list counts.
const (
	// IfInSight leaves it to line of sight.
	IfInSight Sighting = iota
	Concealed
	Revealed
)

// OnSight adds a rule for a game that has Sight on, such as a scan, earshot or stealth. It
// is asked at each send about each enemy character, and each projectile or other thing
// that an enemy owns. What a character carries goes with it, and is not asked about.
func (w *World) OnSight(f func(viewer *Player, enemy ecs.ID) Sighting) {
	w.hooks.sight.Add(w.caller, f)
}

// linger is how long an enemy is still sent after it was in sight, which spares tests,
// and the bytes of sending it afresh.
const linger = 60 * time.Millisecond

// fog is the sight system's state.
type fog struct {
	w *World
	// subjects is what may be hidden, in order of ID. newest is the last entity to be spawned before them.
	subjects, spare []subject
	newest          ecs.ID
	level           uint8
	scene           occlude.Scene
	// staged is the team for which the scene has this send's bodies, plus one. They
	// serve any team unless partial is true.
	staged  int
	partial bool
	bodies  []ecs.ID
	serial  uint32
	forecast
}

// vision is one player's part of the fog.
type vision struct {
	eye area
	// life is the one that it last looked from. What an earlier one saw does not linger, or
	// the team would be shown it.
	life Ref
	// visibilities has one for each subject.
	visibilities, spare []visibility
	hidden              []ecs.ID
}

type visibility struct {
	id ecs.ID
	// clear is true if the subject may be in this player's own sight, as found at the tick at.
	clear bool
	at    uint32
	// proved is the two areas for which it is hidden, if that still holds.
	proved    [2]uint32
	hint      occlude.Hint
	teleports uint8
	sent, was bool
}

// sightSystem decides, before each send, which of its enemies each player may know of.
func sightSystem(w *World) func() {
	if !w.rules.Sight.On {
		return nil
	}
	f := &fog{w: w, forecast: forecast{news: float32(w.rules.SendEvery) * w.rules.Seconds}, subjects: make([]subject, 0, 32), spare: make([]subject, 0, 32)}
	w.core.Fog = f
	f.loadMoves(false)
	for _, l := range w.rules.Levels.All {
		faces(l.Faces)
	}
	for _, n := range w.rules.Nodes {
		faces(n.Faces)
	}
	return func() {
		if !w.core.Sending() {
			return
		}
		f.followRetunes()
		f.gather()
		for p := range w.Players() {
			f.look(p)
		}
		for p := range w.Players() {
			f.decide(p)
		}
	}
}

func faces(once func() *occlude.Faces) *occlude.Faces {
	if once == nil {
		return nil
	}
	return once()
}

// look finds what a player's own eye may see.
func (f *fog) look(p *Player) {
	l, c := p.vision, p.eyes()
	if l.visibilities == nil {
		l.visibilities, l.spare = make([]visibility, 0, cap(f.subjects)), make([]visibility, 0, cap(f.subjects))
	}
	was, is := l.visibilities, l.spare[:0]
	if c != nil && Ref(c.figure.Ref()) != l.life {
		l.life = Ref(c.figure.Ref())
		for i := range was {
			was[i].clear, was[i].proved = false, [2]uint32{}
		}
	}
	_, sees := p.Viewpoint()
	if sees = sees && p.followed == (Ref{}); sees && c != nil {
		f.fitEye(&l.eye, c)
	} else if sees {
		f.fitCamera(&l.eye, &p.camera)
	}
	for i := range f.subjects {
		s := &f.subjects[i]
		for len(was) > 0 && was[0].id < s.id {
			was = was[1:]
		}
		if len(was) > 0 && was[0].id == s.id {
			is = append(is, was[0])
		} else {
			is = append(is, visibility{id: s.id})
		}
		if v := &is[i]; sees && s.placed && !s.friend(p) {
			f.test(v, p, s)
		} else {
			v.clear = false
		}
	}
	l.visibilities, l.spare = is, l.visibilities
}

func (f *fog) test(v *visibility, p *Player, s *subject) {
	r, eye, now := f.w.rules, &p.vision.eye, f.w.core.Tick
	areas := [2]uint32{eye.serial, s.area.serial}
	if v.clear && v.teleports == s.teleports && history.Since(now, v.at) < r.Ticks(linger) || !v.clear && v.proved == areas {
		return
	}
	hidden, lasting := true, true
	if limit := r.ViewDistance; limit == 0 || s.area.At.Sub(eye.At).Len() < limit+eye.Roam+s.area.Roam+eye.High-eye.Low {
		f.stage(p.team)
		hidden, lasting = f.scene.Hidden(&eye.Zone, &s.area.Zone, &v.hint)
	}
	if v.clear, v.at, v.teleports, v.proved = !hidden, now, s.teleports, areas; !lasting {
		v.proved = [2]uint32{}
	}
}

// decide settles what a player is sent, from its own sight, its team's and the game's rules.
func (f *fog) decide(p *Player) {
	w, visibilities := f.w, p.vision.visibilities
	for i := range visibilities {
		v := &visibilities[i]
		v.was, v.sent = v.sent, v.clear
	}
	if w.rules.Sight.Shared && p.team != 0 || p.followed != (Ref{}) {
		for other := range w.Players() {
			if other.id == p.followed.Entity || w.rules.Sight.Shared && other.team == p.team && other.character != nil && other.character.Alive() {
				for i := range min(len(visibilities), len(other.vision.visibilities)) {
					visibilities[i].sent = visibilities[i].sent || other.vision.visibilities[i].clear
				}
			}
		}
	}
	// A character and what it carries give each other away, so they go together.
	for i := range visibilities {
		if s := &f.subjects[i]; visibilities[i].sent {
			visibilities[s.root].sent = true
		}
	}
	for i := range visibilities {
		if s := &f.subjects[i]; s.root == i && !s.friend(p) {
			answer := IfInSight
			w.hooks.sight.Call(w.caller, func(ask func(*Player, ecs.ID) Sighting) { answer = max(answer, ask(p, s.id)) })
			visibilities[i].sent = answer >= Revealed || answer == IfInSight && visibilities[i].sent
		}
	}
	for i := range visibilities {
		if s := &f.subjects[i]; s.friend(p) && (s.character || s.root == i) {
			visibilities[s.root].sent = true
		}
	}
	p.vision.hidden = slices.Grow(p.vision.hidden[:0], cap(visibilities))
	for i := range visibilities {
		v, s := &visibilities[i], &f.subjects[i]
		if v.sent = visibilities[s.root].sent; !v.sent {
			p.vision.hidden = append(p.vision.hidden, s.id)
		} else if !v.was && !s.friend(p) {
			s.emerged, s.seen = w.core.Tick, true
		}
	}
}

func (f *fog) find(id ecs.ID) (int, bool) {
	return slices.BinarySearchFunc(f.subjects, id, func(s subject, id ecs.ID) int { return cmp.Compare(s.id, id) })
}

// Hidden implements engine.Fog.
func (f *fog) Hidden(player ecs.ID) (hidden []ecs.ID, newest ecs.ID) {
	return f.w.Player(player).vision.hidden, f.newest
}

// Emerged implements engine.Fog.
func (f *fog) Emerged(entity ecs.ID) (tick uint32, ok bool) {
	if i, ok := f.find(entity); ok {
		return f.subjects[i].emerged, f.subjects[i].seen
	}
	return 0, false
}
