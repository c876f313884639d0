package scene

import (
	"cmp"
	"math"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/level"
)

// Side is whose an attack is.
type Side struct {
	ID   ecs.ID
	Team uint8
	// Successor is the character that its player has taken since it was despawned, and Owner
	// that of the player who owns a turret.
	Successor, Owner ecs.ID
}

// Relation returns what a character or a body of some team is to the side.
func (s *Side) Relation(id ecs.ID, team uint8) ability.Targets {
	switch {
	case id == s.ID || id == s.Successor:
		return ability.Self
	case s.Team != 0 && s.Team == team || id == s.Owner:
		return ability.Allies
	}
	return ability.Enemies
}

// Request says which view to rewind to.
type Request struct {
	Side Side
	// By is whose View it is. Without one, it is the server's own at Tick.
	By   *Figure
	View engine.View
	Tick uint32
	// Within holds all that will be tested, or has no radius. Those clear of it may be left out. In the
	// server's own view it bounds only a flight, since each query lists whom it needs.
	Within geom.Sphere
	// Hidden adds those whom By's player was not sent, and Self adds By, standing at Feet.
	Hidden, Self bool
	Feet         geom.Vec3
	// Exact evaluates poses that every-Nth rewind would blend.
	Exact bool
	// Swing says that only a blade will be tested, within Within.
	Swing bool
	// Ignore is a body that stops nothing: the one that attacks, or is the projectile.
	Ignore ecs.ID
}

// Rewind is the characters and the bodies of one view. It leaves out the dead, and everyone
// while combat is off. Each result is good until its next test.
type Rewind struct {
	w *World
	Request
	// CombatOff is as the view has it.
	CombatOff bool
	mode      uint8
	// If onDemand is true, seen has only those near listed.
	onDemand bool
	listed   listing
	seen     []engine.Drawn
	bounds   []geom.Sphere
	posed    [][]geom.Capsule // nil until a test comes near
	store    []geom.Capsule
	found    []ability.Hit
	// query is the one being answered, and passed the characters that it has gone through.
	query     ability.Query
	passed    []ecs.ID
	entrances []entrance
	crossing  []Crossing
	candidate candidate

	level   *rules.Level
	solid   collide.Solid
	walls   Obstacles
	earlier View // a projectile's a tick before, or a swing's last
	// riders puts them on their bases, and own is the viewer as one. self is the viewer as a target.
	riders    engine.Scene
	own, self components.PoseRecord
}

// NewRewind makes room for a busy tick in a small match.
func NewRewind(w *World) *Rewind {
	const n = 16
	return &Rewind{
		w: w, riders: engine.Scene{Posers: w.core.Posers},
		found: make([]ability.Hit, 0, n), store: make([]geom.Capsule, 0, n*n), entrances: make([]entrance, 0, n), crossing: make([]Crossing, 0, n),
	}
}

// everywhere is a sphere that leaves nobody out.
var everywhere = geom.Sphere{Radius: math.MaxFloat32}

// Open readies the tests for a view.
func (r *Rewind) Open(q Request) {
	w, f := r.w, q.By
	if r.Request = q; q.Within.Radius == 0 || w.core.Unpruned {
		r.Within = everywhere
	}
	tick := w.Recorded
	if f == nil {
		r.seen, r.level = r.seen[:0], w.Level()
		if history.Since(q.Tick, tick) < 0 {
			tick = q.Tick
		}
		r.walls.Open(w, w.ViewAt(tick), r.level.Static, level.Attacking, q.Side.Team).ignored = q.Ignore
		r.prepare()
		r.onDemand, r.listed = true, listing{Capsule: geom.Capsule{Radius: -1}}
		return
	}
	at := f.ViewOf(&r.View, w.core.HistoryTicks-1)
	if w.Mode == NoRewind {
		r.seen, at = w.recordedIn(w.core.Tick, f.ID, ball(r.Within), r.seen[:0]), w.ViewAt(tick)
	} else if r.listSeen(); q.Hidden && w.core.Server && f.Records != nil {
		r.addHidden()
	}
	if q.Self {
		r.self = f.Now()
		r.self.Transform.Position = q.Feet
		r.seen = append(r.seen, engine.NewDrawn(f.ID, f.Kind, &r.self, nil, 0))
	}
	r.level = w.rules.Level(f.Motion.Level)
	r.walls.Open(w, at, r.level.Static, level.Attacking, f.Identity.Team)
	r.prepare()
}

// listSeen lists those in the view of the request's figure. A player's swing among a crowd passes over most of it.
func (r *Rewind) listSeen() {
	w, f, s := r.w, r.By, r.Within
	if !r.Swing || !w.Crowded || f.Records == nil || f.Base.Entity != 0 || s == everywhere {
		r.Others(f, &r.View, s)
		return
	}
	r.seen = r.SeenNear(f, &r.View, collide.Grow(collide.Around(s.Center, s.Center), s.Radius+w.reach), 0, r.seen[:0])
}

// Serves reports whether the view that is open has everyone whom a request would list, so that its
// poses can be used again. The caller knows that no record has changed since.
func (r *Rewind) Serves(q Request) bool {
	q.Within = r.Within
	return q == r.Request && q.By != nil && q.By.Records != nil && r.w.Mode != NoRewind && !q.Hidden && !q.Self
}

// listing is whom the server's own view needs: those who may touch a capsule as they stand, or if it
// is loose, those who may come near it in their step.
type listing struct {
	geom.Capsule
	loose bool
}

// list has that view hold them, and perhaps no others.
func (r *Rewind) list(near geom.Capsule, loose bool) {
	w := r.w
	if w.core.Unpruned {
		near = ball(everywhere)
	}
	if !r.onDemand || r.listed == (listing{near, loose}) {
		return
	}
	if r.seen = r.seen[:0]; loose || !r.present() {
		r.seen = w.recordedIn(r.Tick, 0, near, r.seen)
	} else {
		g := w.fileTargets()
		for _, i := range g.touching(near) {
			if f := g.all[i]; f.Handle() != nil {
				r.seen = f.appendAt(f.recorded, r.Tick, r.seen)
			}
		}
	}
	r.prepare()
	r.onDemand, r.listed = true, listing{near, loose}
}

// present reports whether the view is the server's own, of the newest records.
func (r *Rewind) present() bool { return r.onDemand && r.w.core.Server && r.Tick == r.w.core.Tick }

func ball(s geom.Sphere) geom.Capsule {
	return geom.Capsule{A: s.Center, B: s.Center, Radius: s.Radius}
}

// beam returns all that a thick ray covers. An endless one is cut where no float can tell metres apart.
func beam(ray geom.Ray, length, radius float32) geom.Capsule {
	return geom.Capsule{A: ray.Origin, B: ray.At(min(length, 1e8)), Radius: radius}
}

// Moment returns the one that the tests are made at.
func (r *Rewind) Moment() history.Moment {
	if r.By == nil {
		return history.Moment{Tick: r.Tick}
	}
	return r.By.Sees(&r.View)
}

// Sees returns the moment at which an attack in one of a figure's views is judged.
func (f *Figure) Sees(v *engine.View) history.Moment {
	if f.Records == nil || f.w.Mode == NoRewind {
		return history.Moment{Tick: f.w.core.Tick}
	}
	return v.Moment(f.w.rules)
}

// Others lists the other characters in a figure's view. It may leave out those clear of a sphere,
// unless that has no radius.
func (r *Rewind) Others(f *Figure, v *engine.View, s geom.Sphere) []engine.Drawn {
	if f.Records == nil {
		r.seen = r.w.recordedIn(r.w.core.Tick, f.ID, ball(cmp.Or(s, everywhere)), r.seen[:0])
	} else if r.seen = r.seen[:0]; !v.Blind {
		r.seen = f.Records.Drawn(v, r.seen)
		r.riders.Records = nil
		for i := range r.seen {
			r.place(f, v, &r.seen[i])
		}
	}
	return r.seen
}

// Other is Others for one character.
func (r *Rewind) Other(f *Figure, v *engine.View, id ecs.ID) (d engine.Drawn, ok bool) {
	if other := r.w.Figure(id); f.Records == nil && other != nil && other.recorded != nil {
		return engine.NewDrawn(id, other.Kind, other.recorded, nil, 0), true
	} else if f.Records == nil || v.Blind {
		return d, false
	}
	if d, ok = f.Records.Character(v, id); ok {
		r.riders.Records = nil
		r.place(f, v, &d)
	}
	return d, ok
}

// place puts a rider on its base. The caller clears r.riders.Records for each new view.
func (r *Rewind) place(f *Figure, v *engine.View, d *engine.Drawn) {
	if d.From.Base.Entity|d.To.Base.Entity == 0 {
		return
	}
	if r.riders.Records == nil {
		r.own = f.Now()
		r.riders.Records, r.riders.View, r.riders.Own = f.Records, *v, engine.NewDrawn(f.ID, f.Kind, &r.own, nil, 0)
	}
	r.riders.Place(d)
}

// recordedIn appends all the characters but one, at a tick of the server's history.
func (w *World) recordedIn(tick uint32, except ecs.ID, s geom.Capsule, out []engine.Drawn) []engine.Drawn {
	switch s.Radius += w.reach; {
	case !w.core.Server:
	case tick != w.core.Tick: // the index knows only the present
		for f := range w.figures.ByID() {
			if f.ID != except {
				out = f.within(f.Past.At(tick), tick, s, out)
			}
		}
	default:
		g := w.fileTargets()
		for _, i := range g.touching(geom.Capsule{A: s.A, B: s.B, Radius: s.Radius + g.step}) {
			if f := g.all[i]; f.ID != except && f.Handle() != nil {
				out = f.within(f.recorded, tick, s, out)
			}
		}
	}
	return out
}

// within appends a character at a tick, if its feet came within a capsule.
func (f *Figure) within(record *components.PoseRecord, tick uint32, s geom.Capsule, out []engine.Drawn) []engine.Drawn {
	if record == nil {
		return out
	}
	reach := s.Radius + StepTo(record, f.Past).Len()
	if apart := record.Transform.Position.Sub(s.Closest(record.Transform.Position)); !(apart.Dot(apart) > reach*reach) {
		return f.appendAt(record, tick, out)
	}
	return out
}

func (f *Figure) appendAt(record *components.PoseRecord, tick uint32, out []engine.Drawn) []engine.Drawn {
	out = append(out, engine.Drawn{})
	d := &out[len(out)-1]
	d.Fill(f.ID, f.Kind, record, nil, 0)
	d.At, d.Past = history.Moment{Tick: tick}, f.Past
	return out
}

func (r *Rewind) addHidden() {
	w, sent := r.w, len(r.seen)
	tick, s := r.View.Moment(w.rules).Tick, ball(geom.Sphere{Center: r.Within.Center, Radius: r.Within.Radius + w.reach})
	for other := range w.figures.ByID() {
		if _, seen := slices.BinarySearchFunc(r.seen[:sent], other.ID, func(d engine.Drawn, id ecs.ID) int { return cmp.Compare(d.ID, id) }); !seen && other.Figure != r.By {
			r.seen = other.within(other.Past.At(tick), tick, s, r.seen)
		}
	}
}

// mostPosed is the most characters for whose poses room is made beforehand.
const mostPosed = 128

// prepare drops those who cannot be hit, and bounds the rest. Each sphere is
// at the rewound position, so it need not allow for movement or teleports.
func (r *Rewind) prepare() {
	_, match := r.w.Match()
	// Room is made as a crowd comes into view, and not on the rare shot that grazes all of it.
	const hitboxes = 16
	r.mode, r.bounds, r.posed, r.store = match.Rewind, r.bounds[:0], r.posed[:0], slices.Grow(r.store[:0], min(len(r.seen), mostPosed)*hitboxes)
	r.CombatOff, r.onDemand = r.w.CombatOffFor(r.By, &r.View), false
	kept := 0
	for i := range r.seen {
		d := &r.seen[i]
		if r.CombatOff || d.From.Transform.Stance == components.Down {
			continue
		}
		r.bounds = append(r.bounds, r.bound(d.Kind, d.Position()))
		r.posed = append(r.posed, nil)
		if kept != i {
			r.seen[kept] = *d
		}
		kept++
	}
	r.seen = r.seen[:kept]
}

// margin is the metres that a bound allows for rounding, so that pruning never changes a result.
const margin = 0.02

// bound returns a sphere that holds the hitboxes of a character in any pose.
func (r *Rewind) bound(k *rules.Kind, feet geom.Vec3) geom.Sphere {
	sphere := k.Bounds
	if r.capsule(k) {
		half := max(k.Standing.Height/2, k.Standing.Radius)
		sphere = geom.Sphere{Center: geom.Vec3{Y: half}, Radius: half + k.Lean}
	}
	return geom.Sphere{Center: sphere.Center.Add(feet), Radius: sphere.Radius + margin}
}

func (r *Rewind) capsule(k *rules.Kind) bool { return r.mode == Capsule || !k.Animated() }

// hitboxes poses a character, once for each view.
func (r *Rewind) hitboxes(i int) []geom.Capsule {
	if r.posed[i] == nil {
		d, at := &r.seen[i], len(r.store)
		switch {
		case r.capsule(d.Kind):
			r.store = append(r.store, d.Body())
		case r.mode == EveryNth && !r.Exact && r.blendStored(d):
		case d.From == d.To && r.w.core.Server && (r.By == nil || r.By.Records == nil) && !r.w.core.Unpruned:
			r.store = append(r.store, r.w.pose(d.Kind, &d.From.Animation.State)...)
			d.Place(r.store[at:])
		default:
			r.w.core.PoseEvaluations++
			r.store = d.Hitboxes(r.w.core.Posers, r.store)
		}
		r.posed[i] = r.store[at:]
	}
	return r.posed[i]
}

// blendStored poses a character from the stored poses either side of its
// moment. There are none past the newest, beside a teleport or just after
// combat resumes, and they are not what is drawn of one that is delayed;
// the caller then evaluates the pose itself.
func (r *Rewind) blendStored(d *engine.Drawn) bool {
	if d.Past == nil || d.Delayed {
		return false
	}
	teleports := d.From.Transform.Teleports
	before, after, ok := d.Past.Around(d.At, r.w.Every, func(p *components.PoseRecord) bool {
		return len(p.Hitboxes) > 0 && p.Transform.Teleports == teleports
	})
	if !ok || history.Since(r.w.core.Tick, before) > r.w.core.HistoryTicks {
		return false
	}
	t := d.At.Since(history.Moment{Tick: before}) / float32(max(after-before, 1))
	at, later := len(r.store), d.Past.At(after).Hitboxes
	for i, c := range d.Past.At(before).Hitboxes {
		r.store = append(r.store, geom.Capsule{A: c.A.Lerp(later[i].A, t), B: c.B.Lerp(later[i].B, t), Radius: c.Radius})
	}
	d.Place(r.store[at:])
	return true
}

// Candidates visits, with both of its poses, each character among some targets that a thick ray comes near. Its
// poses are not counted as evaluations. It returns all whom it chose from.
func (r *Rewind) Candidates(ray geom.Ray, radius, reach float32, among ability.Targets, visit func(id ecs.ID, rewound, present []geom.Capsule)) []engine.Drawn {
	evaluations := r.w.core.PoseEvaluations
	r.list(beam(ray, reach, radius), true)
	for i := range r.seen {
		if !r.near(i, ray, radius, reach) || !among.Has(r.Side.Relation(r.seen[i].ID, r.seen[i].From.Team)) {
			continue
		}
		rewound, at := r.hitboxes(i), len(r.store)
		if f := r.w.Figure(r.seen[i].ID); f != nil && f.recorded != nil {
			now := engine.NewDrawn(f.ID, f.Kind, f.recorded, nil, 0)
			r.store = now.Hitboxes(r.w.core.Posers, r.store)
		}
		visit(r.seen[i].ID, rewound, r.store[at:])
	}
	r.w.core.PoseEvaluations = evaluations
	return r.seen
}

// Life returns the one that a character has in the view.
func (r *Rewind) Life(id ecs.ID) (life uint32, seen bool) {
	r.list(ball(r.Within), true)
	if i := slices.IndexFunc(r.seen, func(d engine.Drawn) bool { return d.ID == id }); i >= 0 {
		return r.seen[i].From.Life, true
	}
	return 0, false
}

// CountShot adds to the match's statistics a shot that is judged in this view.
func (r *Rewind) CountShot(clamp engine.Clamp) {
	core := r.w.core
	core.Shots++
	core.RewindTicks += float64(history.Moment{Tick: core.Tick}.Since(r.Moment()))
	if clamp != engine.Unclamped {
		core.ShotsClamped++
	}
}
