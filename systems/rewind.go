package systems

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
)

// RewindMode is how the server rebuilds what an attacker saw. Zero chooses none, which
// gives OnDemand, or EveryNth if an N is given. Recordings hold the numbers.
type RewindMode uint8

const (
	// OnDemand evaluates a pose when an attack comes near. It is exact.
	OnDemand RewindMode = iota + 1
	// Capsule tests one capsule for each character, and needs no clips.
	Capsule
	// NoRewind judges against the present, to show what rewind is worth.
	NoRewind
	// EveryNth evaluates each pose on every Nth tick, and blends between two. Its cost does
	// not depend on how much is shot, but a graze may be misjudged. Melee is still exact.
	EveryNth
)

// judging is how a world judges hits, and the room in which it does.
type judging struct {
	mode  RewindMode
	every int
	// spawned counts characters, to stagger their poses.
	spawned int
	// rewind is for the built-in attacks, bodies for solid characters, query for the
	// game and acting for its actions, so that a hook can disturb none that is in use.
	rewind, bodies, query, acting Rewind
	verdict                       Judgement
}

// Hit is where a test stopped.
type Hit struct {
	// Target is zero for the level or a body. It may have died, respawned or despawned
	// since it was seen: see World.Victim.
	Target ecs.ID
	Hitbox string
	Point  geom.Vec3
	// Distance is along a ray.
	Distance float32
	// Body is the one that was hit, or zero.
	Body ecs.ID

	// normal, direction and loss are as in ability.Hit.
	normal, direction geom.Vec3
	loss              float32
	hitbox            uint16 // as in an event
	life              uint32
	seen              components.Tags
	seenMore          *components.MoreTags
}

// struck returns the character or the body.
func (h *Hit) struck() ecs.ID { return h.Target | h.Body }

func (h *Hit) public() ability.Hit {
	return ability.Hit{
		Target: h.Target, Body: h.Body, Hitbox: h.Hitbox, Point: h.Point, Normal: h.normal, Direction: h.direction, Distance: h.Distance, Loss: h.loss,
	}
}

// Rewind is the other characters and the bodies as one character saw them. It leaves out the
// dead, those that its player was never sent, and everyone while combat is
// off. It reads history, and never moves the live world.
type Rewind struct {
	w      *World
	mode   RewindMode
	seen   []engine.Drawn
	bounds []geom.Sphere
	posed  [][]geom.Capsule // nil until a test comes near
	store  []geom.Capsule
	found  []Hit

	// asked is the query being answered, and passed the characters that it has pierced.
	asked
	// question and hits are a game's query and its answer.
	question attack
	hits     []ability.Hit

	level   *rules.Level
	solid   collide.Solid
	walls   Obstacles
	earlier outlook // a projectile's, a tick before
	still   bool    // true once the others have had their motion of the projectile's tick
	touch   engine.Touch
	// scene puts riders on their bases, and own is the viewer as a base.
	scene engine.Scene
	own   components.PoseRecord
	self  components.PoseRecord // the viewer as a target
}

// Rewind returns what the character's player saw at its latest command; a
// monster sees the present. It is good until Rewind is next called in this
// world. In predicted code a client tests what it drew, and so gets the
// server's answer in OnDemand and Capsule modes.
func (c *Character) Rewind() *Rewind {
	r := &c.w.judging.query
	r.aim(c, &c.view, everywhere)
	r.prepare()
	return r
}

// viewed returns the moment that the character sees.
func (c *Character) viewed() history.Moment { return c.w.moment(c, &c.view) }

func (w *World) moment(c *Character, v *engine.View) history.Moment {
	if c == nil || c.sight == nil || w.judging.mode == NoRewind {
		return history.Moment{Tick: w.core.Tick}
	}
	return v.Moment(w.rules)
}

// everywhere is a sphere that leaves nobody out.
var everywhere = geom.Sphere{Radius: math.MaxFloat32}

// open lists the characters in a view. It may leave out those clear of a sphere.
func (r *Rewind) open(c *Character, v *engine.View, s geom.Sphere) {
	if c.sight == nil {
		r.openAt(r.w.core.Tick, c.id, s)
	} else if r.seen = r.seen[:0]; !v.Blind {
		r.seen = c.sight.Drawn(v, r.seen)
		r.scene.Sight = nil
		for i := range r.seen {
			if d := &r.seen[i]; d.From.Base.Entity|d.To.Base.Entity != 0 {
				if r.scene.Sight == nil {
					r.own = components.PoseRecord{Transform: *c.transform, Animation: *c.animation, Base: *c.base}
					r.scene.Sight, r.scene.View, r.scene.Own = c.sight, *v, engine.NewDrawn(c.id, c.kind, &r.own, nil, 0)
				}
				r.scene.Place(d)
			}
		}
	}
}

// openAt is open for all the characters but one, at a tick of the server's history.
func (r *Rewind) openAt(tick uint32, except ecs.ID, s geom.Sphere) {
	w := r.w
	if r.seen = r.seen[:0]; !w.core.Server {
		return
	}
	if s.Radius += w.space.reach; w.core.Unpruned {
		s = everywhere
	}
	if tick != w.core.Tick { // the index knows only the present
		for c := range w.Characters() {
			if c.id != except {
				r.list(c, c.history.Records.At(tick), tick, s)
			}
		}
		return
	}
	for _, i := range w.space.search(boxAround(s.Center, geom.Vec3{X: s.Radius, Y: s.Radius, Z: s.Radius})) {
		if c := w.space.entries[i].character; c != nil && !c.gone() && c.id != except {
			r.list(c, c.newest(), tick, s)
		}
	}
}

// list adds a character at a tick, if its feet came within a sphere.
func (r *Rewind) list(c *Character, record *components.PoseRecord, tick uint32, s geom.Sphere) {
	if record == nil {
		return
	}
	reach := s.Radius + stepTo(record, c.history.Records, tick).Len()
	if apart := record.Transform.Position.Sub(s.Center); !(apart.Dot(apart) > reach*reach) {
		d := engine.NewDrawn(c.id, c.kind, record, nil, 0)
		d.At, d.Past = history.Moment{Tick: tick}, c.history.Records
		r.seen = append(r.seen, d)
	}
}

// aim opens the characters and the walls of a view, within a sphere.
func (r *Rewind) aim(c *Character, v *engine.View, s geom.Sphere) {
	at := c.outlookOf(v, r.w.core.HistoryTicks-1)
	if r.w.judging.mode == NoRewind {
		r.openAt(r.w.core.Tick, c.id, s)
		at = r.w.outlookAt(r.w.bodies.tick)
	} else {
		r.open(c, v, s)
	}
	r.level = c.rules.Level(c.motion.Level)
	r.walls.open(at, r.level.Static, Attacking, c.identity.Team)
}

// aimAt is aim for a source with no view, at a tick of the server's history.
func (r *Rewind) aimAt(tick uint32, from *source, s geom.Sphere) {
	w := r.w
	r.openAt(tick, 0, s)
	if history.Since(tick, w.bodies.tick) > 0 {
		tick = w.bodies.tick
	}
	r.level = w.level()
	r.walls.open(w.outlookAt(tick), r.level.Static, Attacking, from.team).ignored = from.entity
}

// addHidden adds those in a sphere whom a character's player was not sent.
func (r *Rewind) addHidden(c *Character, v *engine.View, s geom.Sphere) {
	w, sent := r.w, len(r.seen)
	if !w.core.Server || c.sight == nil || w.judging.mode == NoRewind {
		return
	}
	tick := v.Moment(w.rules).Tick
	for other := range w.Characters() {
		if _, seen := slices.BinarySearchFunc(r.seen[:sent], other.id, func(d engine.Drawn, id ecs.ID) int { return cmp.Compare(d.ID, id) }); !seen && other != c {
			r.list(other, other.history.Records.At(tick), tick, geom.Sphere{Center: s.Center, Radius: s.Radius + w.space.reach})
		}
	}
}

// addSelf adds a character to its own view, with its feet at a point.
func (r *Rewind) addSelf(c *Character, feet geom.Vec3) {
	r.self = components.PoseRecord{Transform: *c.transform, Animation: *c.animation, Tags: *c.abilities.Tags, Team: c.identity.Team, Life: c.lives}
	r.self.Transform.Position, r.self.MoreTags = feet, c.abilities.MoreTags()
	r.seen = append(r.seen, engine.NewDrawn(c.id, c.kind, &r.self, nil, 0))
}

// prepare drops those who cannot be hit, and bounds the rest. Each sphere is
// at the rewound position, so it need not allow for movement or teleports.
func (r *Rewind) prepare() {
	match := r.w.matchState()
	r.mode, r.bounds, r.posed, r.store = RewindMode(match.Rewind), r.bounds[:0], r.posed[:0], r.store[:0]
	r.ask(nil, nil)
	kept := 0
	for i := range r.seen {
		d := &r.seen[i]
		if match.CombatOff || d.From.Transform.Stance == components.Down {
			continue
		}
		sphere := d.Kind.Bounds
		if r.capsule(d) {
			half := max(d.Kind.Standing.Height/2, d.Kind.Standing.Radius)
			sphere = geom.Sphere{Center: geom.Vec3{Y: half}, Radius: half}
		}
		// The margin covers rounding, so that pruning never changes a result.
		r.bounds = append(r.bounds, geom.Sphere{Center: sphere.Center.Add(d.Position()), Radius: sphere.Radius + 0.02})
		r.posed = append(r.posed, nil)
		if kept != i {
			r.seen[kept] = *d
		}
		kept++
	}
	r.seen = r.seen[:kept]
}

func (r *Rewind) capsule(d *engine.Drawn) bool { return r.mode == Capsule || !d.Kind.Animated() }

// hitboxes poses a character, once for each view.
func (r *Rewind) hitboxes(i int) []geom.Capsule {
	if r.posed[i] == nil {
		d, at := &r.seen[i], len(r.store)
		switch {
		case r.capsule(d):
			r.store = append(r.store, d.Body())
		case r.mode == EveryNth && r.blendStored(d):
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
	before, after, ok := d.Past.Around(d.At, r.w.judging.every, func(p *components.PoseRecord) bool {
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
