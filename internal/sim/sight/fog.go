// Package sight decides which enemies each player may be sent. It forecasts where an eye and an
// enemy may be by the time that a snapshot is drawn, from how far their own commands have been
// measured to move them, and asks package occlude whether a wall parts the two.
package sight

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// To send an enemy is always safe. So one who may be in sight is not tested again for linger, and for one more send
// for each workPerSend that the test cost. That bounds the cost of failed tests, however intricate the level is.
const (
	linger, longestLinger = 60 * time.Millisecond, 400 * time.Millisecond
	workPerSend           = 50
)

// Fog is one world's. Unless the game has Sight, it is idle.
type Fog struct {
	core           *engine.State
	rules          *rules.Rules
	past           *scene.World
	moves          moveBounds
	viewers        []*Viewer
	characters     *ecs.Query[struct{ *Character }]
	characterIndex int
	// subjects is what may be hidden, in order of ID. newest is the last entity to be spawned before them.
	subjects, spare []subject
	newest          ecs.ID
	level           uint8
	// changed is true on the first send in a level.
	changed bool
	scene   occlude.Scene
	// staged is the team for which the scene has this send's bodies, plus one. They
	// serve any team unless partial is true.
	staged  int
	partial bool
	bodies  []ecs.ID
	forecast
}

// Viewer is one player. Its owner fills in the exported fields before each send.
type Viewer struct {
	ID   ecs.ID
	Team uint8
	// Alive is true if it has a living character, and so shares its sight.
	Alive bool
	// Eyes is the character that it looks from. Without one it looks from Camera, if Placed is true.
	Eyes   *Character
	Camera geom.Vec3
	Placed bool
	// Follows is the player whose sight it has in place of its own, and Viewed the tick that it last saw.
	Follows ecs.ID
	Viewed  uint32

	eye area
	// life is the one that it last looked from.
	life      scene.Ref
	teleports uint8
	// visibilities has one for each subject.
	visibilities, spare []visibility
	hidden              []ecs.ID
}

type visibility struct {
	id ecs.ID
	// clear is true if the subject may be in this player's own sight. That is not tested again before the tick due.
	clear     bool
	sent, was bool
	teleports uint8
	due       uint32
	// proving is true if proof may have anything in it.
	proving bool
	proof   occlude.Proof
}

// New returns the fog of a world whose store has the component [Character].
func New(core *engine.State, past *scene.World) *Fog {
	f := &Fog{
		core: core, rules: core.Rules, past: past,
		characters: ecs.NewQuery[struct{ *Character }](core.Entities()), characterIndex: core.Store.Index(reflect.TypeFor[Character]()),
	}
	if core.Server && f.rules.Sight.On {
		f.news, f.subjects, f.spare = float32(f.rules.SendEvery)*f.rules.Seconds, make([]subject, 0, 32), make([]subject, 0, 32)
		f.loadMoves(false)
		f.rules.PrepareSight()
	}
	return f
}

func (f *Fog) character(id ecs.ID) *Character {
	return engine.Component[Character](f.core, id, f.characterIndex)
}

// Rule is a game's word on an enemy whom line of sight would send, or would not.
type Rule func(viewer, enemy ecs.ID, inSight bool) (sent bool)

// Update decides, before a send, what is hidden from each viewer.
func (f *Fog) Update(viewers []*Viewer, rule Rule) {
	f.viewers = viewers
	f.followRetunes()
	f.gather()
	for _, p := range viewers {
		f.look(p)
	}
	for _, p := range viewers {
		f.decide(p, rule)
	}
}

func faces(once func() *occlude.Mesh) *occlude.Mesh {
	if once == nil {
		return nil
	}
	return once()
}

// look finds what a player's own eye may see.
func (f *Fog) look(p *Viewer) {
	c, sees, before := p.Eyes, p.Placed && p.Follows == 0, p.eye.At
	if f.changed {
		p.eye.radius = 0
	}
	if sees && c != nil {
		f.fitEye(&p.eye, c, p.Viewed)
	} else if sees {
		f.fitCamera(&p.eye, p.Camera)
	}
	jumped := before != p.eye.At
	if c != nil {
		jumped = c.Ref() != p.life || c.Transform.Teleports != p.teleports
		p.life, p.teleports = c.Ref(), c.Transform.Teleports
	}
	f.align(p)
	for i := range f.subjects {
		s, v := &f.subjects[i], &p.visibilities[i]
		if jumped || f.changed || v.teleports != s.teleports { // what was seen before must not linger
			v.forget()
		}
		if v.teleports = s.teleports; !sees || !s.placed || s.friend(p) {
			v.forget()
		} else if v.clear && history.Since(f.core.Tick, v.due) >= 0 || !v.clear && !v.proof.Holds(&p.eye.Track, &s.area.Track) {
			f.test(v, p, s)
		}
	}
}

// align gives a viewer one visibility for each subject.
func (f *Fog) align(p *Viewer) {
	if p.visibilities == nil {
		p.visibilities, p.spare = make([]visibility, 0, cap(f.subjects)), make([]visibility, 0, cap(f.subjects))
	}
	same := 0
	for same < min(len(p.visibilities), len(f.subjects)) && p.visibilities[same].id == f.subjects[same].id {
		same++
	}
	p.spare = append(p.spare[:0], p.visibilities[same:]...)
	was, is := p.spare, p.visibilities[:same]
	for i := same; i < len(f.subjects); i++ {
		id := f.subjects[i].id
		for len(was) > 0 && was[0].id < id {
			was = was[1:]
		}
		if len(was) > 0 && was[0].id == id {
			is = append(is, was[0])
		} else {
			is = append(is, visibility{id: id})
		}
	}
	p.visibilities = is
}

// forget drops both what was seen and what was proved.
func (v *visibility) forget() {
	if v.clear = false; v.proving {
		v.proof, v.proving = occlude.Proof{}, false
	}
}

func (f *Fog) test(v *visibility, p *Viewer, s *subject) {
	r, eye := f.rules, &p.eye
	if limit := r.ViewDistance; limit != 0 && s.area.At.Sub(eye.At).Len() >= limit+eye.Travel+s.area.Travel+eye.High-eye.Low {
		v.forget()
		return
	}
	f.stage(p.Team)
	v.proving = f.scene.Hidden(&eye.Track, &s.area.Track, &v.proof)
	if v.clear = !v.proving; v.clear {
		v.due = f.core.Tick + uint32(min(r.Ticks(linger)+f.scene.Work()*r.SendEvery/workPerSend, r.Ticks(longestLinger)))
	}
}

// decide settles what a player is sent, from its own sight, its team's and the game's rules.
func (f *Fog) decide(p *Viewer, rule Rule) {
	visibilities := p.visibilities
	for i := range visibilities {
		v := &visibilities[i]
		v.was, v.sent = v.sent, v.clear
	}
	if f.rules.Sight.Shared && p.Team != 0 || p.Follows != 0 {
		for _, other := range f.viewers {
			if other.ID == p.Follows || f.rules.Sight.Shared && other.Team == p.Team && other.Alive {
				for i := range min(len(visibilities), len(other.visibilities)) {
					visibilities[i].sent = visibilities[i].sent || other.visibilities[i].clear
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
			visibilities[i].sent = rule(p.ID, s.id, visibilities[i].sent)
		}
	}
	for i := range visibilities {
		if s := &f.subjects[i]; s.friend(p) && (s.character || s.root == i) {
			visibilities[s.root].sent = true
		}
	}
	p.hidden = slices.Grow(p.hidden[:0], cap(visibilities))
	for i := range visibilities {
		v, s := &visibilities[i], &f.subjects[i]
		if v.sent = visibilities[s.root].sent; !v.sent {
			p.hidden = append(p.hidden, s.id)
		} else if !v.was && !s.friend(p) {
			s.emerged, s.seen = f.core.Tick, true
		}
	}
}

func (f *Fog) find(id ecs.ID) (int, bool) {
	return slices.BinarySearchFunc(f.subjects, id, func(s subject, id ecs.ID) int { return cmp.Compare(s.id, id) })
}

// Hidden returns, in order, what a viewer is not to be sent. Any entity spawned after newest was
// too late to be judged, and waits a send.
func (f *Fog) Hidden(p *Viewer) (hidden []ecs.ID, newest ecs.ID) { return p.hidden, f.newest }

// Emerged returns the last tick at which an entity came into an enemy's view.
func (f *Fog) Emerged(entity ecs.ID) (tick uint32, ok bool) {
	if i, ok := f.find(entity); ok {
		return f.subjects[i].emerged, f.subjects[i].seen
	}
	return 0, false
}
