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

// linger is how long an enemy is still sent after it was in sight, which spares tests,
// and the bytes of sending it afresh.
const linger = 60 * time.Millisecond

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
	scene           occlude.Scene
	// staged is the team for which the scene has this send's bodies, plus one. They
	// serve any team unless partial is true.
	staged  int
	partial bool
	bodies  []ecs.ID
	serial  uint32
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
	// life is the one that it last looked from. What an earlier one saw does not linger, or
	// the team would be shown it.
	life      scene.Ref
	teleports uint8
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
	c := p.Eyes
	if p.visibilities == nil {
		p.visibilities, p.spare = make([]visibility, 0, cap(f.subjects)), make([]visibility, 0, cap(f.subjects))
	}
	was, is := p.visibilities, p.spare[:0]
	if c != nil && c.Ref() != p.life {
		p.life = c.Ref()
		for i := range was {
			was[i].clear, was[i].proved = false, [2]uint32{}
		}
	}
	sees, before := p.Placed && p.Follows == 0, p.eye.Zone
	if sees && c != nil {
		f.fitEye(&p.eye, c, p.Viewed)
	} else if sees {
		f.fitCamera(&p.eye, p.Camera)
	}
	jumped := c != nil && c.Transform.Teleports != p.teleports || c == nil && before.At != p.eye.At
	if c != nil {
		p.teleports = c.Transform.Teleports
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
		if jumped || !sees || is[i].teleports != s.teleports {
			is[i].hint = occlude.Hint{}
		}
		if v := &is[i]; sees && s.placed && !s.friend(p) {
			f.test(v, p, s)
		} else {
			v.clear = false
		}
	}
	p.visibilities, p.spare = is, p.visibilities
}

func (f *Fog) test(v *visibility, p *Viewer, s *subject) {
	r, eye, now := f.rules, &p.eye, f.core.Tick
	areas := [2]uint32{eye.serial, s.area.serial}
	if v.clear && v.teleports == s.teleports && history.Since(now, v.at) < r.Ticks(linger) || !v.clear && v.proved == areas {
		return
	}
	hidden, lasting := true, true
	if limit := r.ViewDistance; limit == 0 || s.area.At.Sub(eye.At).Len() < limit+eye.Travel+s.area.Travel+eye.High-eye.Low {
		f.stage(p.Team)
		hidden, lasting = f.scene.Hidden(&eye.Zone, &s.area.Zone, &v.hint)
	}
	if v.clear, v.at, v.teleports, v.proved = !hidden, now, s.teleports, areas; !lasting {
		v.proved = [2]uint32{}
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
