package replication

import (
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// tracked is an entity as replication knows it, brought up to date once a send.
type tracked struct {
	id       ecs.ID
	identity components.Identity
	position geom.Vec3
	// owner is the player that controls it, if controlled is true, and otherwise
	// the one that its Identity names.
	owner      ecs.ID
	controlled bool
	// positioned is true if it has a position, and global for the match and the players.
	positioned, global bool
	// acting is true for a character in the middle of an ability, and facing is then its direction.
	// walking is true if it has gone at over a metre a second since the last send, or may have.
	acting, walking bool
	facing          geom.Vec3
	// version is a global entity's. It is new whenever any audience's row is, and
	// no two entities have had the same.
	version uint64
	// projections is by audience, and nil for one that is sent nothing. Audiences
	// that are sent the same columns share one.
	projections [ecs.ServerOnly]*projection
	mask        store.Mask
	entity      *store.Handle
	past        *history.Ring[components.PoseRecord] // nil unless it is a character
	// body is this tick's record, if it is one, and reach how far that extends.
	body  *engine.BodyRecord
	reach float32
	// met is true for a body that a command can meet: a zone, an item, or one that blocks characters or once did.
	met bool
}

// projection is the recent rows of one entity for one audience.
type projection struct {
	layout    *wire.Layout
	baselines *wire.Baselines // nil until someone is sent it
	// serial differs between any two uses of a projection.
	serial uint64
	// captured is the snapshot of the newest row, and changed that of the
	// newest that differed from the one before.
	captured, changed uint32
	fresh             bool
	// sampledAt is the last snapshot whose row went into a sample, plus one.
	sampledAt uint32

	// cached holds deltas of this send, by their age modulo its length. Clients
	// with similar round trips ask for the same one.
	cached [16]span
}

// span is a run of Replicator.deltas, for a baseline of some age.
type span struct {
	wire.Run
	// key is the age, and above it one more than the span of a rough delta.
	key int32
}

// track lines the tracked entities up with the world's.
func (r *Replicator) track() {
	was, is := r.tracked, r.spareTracked[:0]
	r.monsters = 0
	for e := range r.core.Store.All() {
		for ; len(was) > 0 && was[0].id < ecs.ID(e.ID); was = was[1:] {
			r.release(&was[0])
		}
		if len(was) > 0 && was[0].id == ecs.ID(e.ID) {
			is, was = append(is, was[0]), was[1:]
		} else {
			is = append(is, tracked{id: ecs.ID(e.ID), global: e.Permanent})
		}
		r.refresh(&is[len(is)-1], e)
	}
	for i := range was {
		r.release(&was[i])
	}
	r.tracked, r.spareTracked, r.global, r.scoped, r.unindexed = is, r.tracked, r.global[:0], r.scoped[:0], r.unindexed[:0]
	for i := range is {
		if t := &is[i]; t.global {
			r.global = append(r.global, t)
		} else if r.scoped = append(r.scoped, t); !t.indexed() {
			r.unindexed = append(r.unindexed, t)
		}
	}
}

// indexed reports whether the spatial index knows all of the entity: a body may reach
// into a range from far outside it.
func (t *tracked) indexed() bool { return t.positioned && t.body == nil }

var bodily = store.MaskOf(rules.Transform, rules.Body)

func (r *Replicator) refresh(t *tracked, e *store.Handle) {
	w := r.core.Store
	t.entity, t.identity = e, components.Identity{}
	if p := (*components.Identity)(w.Get(e, rules.Identity)); p != nil {
		t.identity = *p
	}
	transform := (*components.Transform)(w.Get(e, rules.Transform))
	if t.positioned = transform != nil; t.positioned {
		step, slow := transform.Position.Sub(t.position), r.rules.Seconds*float32(r.rules.SendEvery)
		t.position, t.walking = transform.Position, step.Dot(step) > slow*slow || r.asking
	}
	mask := e.Mask
	t.owner = t.identity.Player
	if p := (*components.PoseHistory)(w.Get(e, rules.PoseHistory)); p != nil {
		c := r.world.Character(t.id)
		player := c.Player()
		if t.acting = false; c.Alive() {
			_, t.acting = c.Casting()
			t.acting = t.acting || (*components.Animation)(w.Get(e, rules.Animation)).State.Montage != 0
		}
		if t.acting {
			t.facing = geom.Direction(transform.Yaw, 0)
		}
		if t.past, t.controlled = p.Records, player != nil; t.controlled {
			t.owner = player.ID()
		} else {
			mask = mask.Without(rules.Commanded)
			r.monsters++
		}
	} else if mask.Has(rules.Body) || t.body != nil {
		// It is a body to clients for just the ticks on which it is one in history.
		t.body, t.reach, mask = nil, 0, mask.Without(store.MaskOf(rules.Body))
		if past := r.sim.BodyPast(t.id); past != nil && past.At(r.core.Tick) != nil {
			t.body, mask = past.At(r.core.Tick), mask.Or(bodily)
			shape := r.rules.Shape(&t.body.Body)
			t.reach, t.identity.Team = shape.Reach(), t.body.Team
			t.met = t.met || t.body.Body.Characters != components.BlocksNone || t.body.Body.Zone != 0 || r.rules.Items != 0 && mask.Has(r.rules.Items)
		}
	}
	if mask != t.mask {
		r.reshape(t, mask)
	}
}

// reshape gives an entity the projections of its components.
func (r *Replicator) reshape(t *tracked, mask store.Mask) {
	t.mask = mask
	r.release(t)
	for audience := range ecs.ServerOnly {
		switch layout := r.core.Layouts.Get(mask, audience); {
		case layout.Mask.Empty():
		case layout.Audience != audience:
			t.projections[audience] = t.projections[layout.Audience]
		default:
			f := r.projections.get(layout)
			r.serial++
			*f = projection{layout: layout, baselines: f.baselines, serial: r.serial, fresh: true}
			t.projections[audience] = f
		}
	}
}

func (r *Replicator) release(t *tracked) {
	for audience, f := range t.projections {
		if f != nil && f.layout.Audience == ecs.Visibility(audience) {
			r.projections.put(f)
		}
	}
	t.projections = [ecs.ServerOnly]*projection{}
}

// capture reads an entity into a projection, the first time that a send needs it.
func (r *Replicator) capture(t *tracked, f *projection) {
	if f.baselines == nil {
		f.baselines = newBaselines(f.layout)
	}
	p := &r.pointers
	r.core.Store.Locate(t.entity, f.layout.Mask.And(t.entity.Mask), p)
	if r.rules.Sight.On && f.layout.Mask.Has(rules.Projectile) {
		p[rules.Projectile] = unsafe.Pointer(r.rebase(t.id, (*components.Projectile)(p[rules.Projectile])))
	}
	if t.past != nil && (f.layout.Audience != ecs.Owner || !t.controlled) {
		// What all but its controller draw is what history holds, whatever has changed since.
		record := t.past.At(r.core.Tick)
		p[rules.Transform], p[rules.Animation] = unsafe.Pointer(&record.Transform), unsafe.Pointer(&record.Animation)
		p[rules.Base] = unsafe.Pointer(&record.Base) // its tags were recorded just now
	} else if t.body != nil {
		p[rules.Transform], p[rules.Body], p[rules.Identity] = unsafe.Pointer(&t.body.Transform), unsafe.Pointer(&t.body.Body), unsafe.Pointer(&t.identity)
	} else if t.past == nil && engine.Flies(f.layout.Mask) {
		r.offCourse = *(*components.Transform)(p[rules.Transform])
		flown := engine.Flown(r.rules, (*components.Projectile)(p[rules.Projectile]), history.Moment{Tick: r.core.Tick})
		r.offCourse.Position, p[rules.Transform] = r.offCourse.Position.Sub(flown), unsafe.Pointer(&r.offCourse)
	}
	if f.fresh {
		f.baselines.Restart(r.number, p)
		f.changed = r.number
	} else if f.baselines.Put(r.number, p) {
		f.changed = r.number
	}
	f.captured, f.fresh, f.cached = r.number, false, [len(f.cached)]span{}
}

// rebase returns a flight as if it began where it came into view, since its true
// origin is its shooter's eye.
func (r *Replicator) rebase(id ecs.ID, flight *components.Projectile) *components.Projectile {
	tick, seen := r.sim.Emerged(id)
	age := history.Since(tick, flight.Born)
	if !seen || age <= 0 || int(flight.Def) >= len(r.rules.Projectiles.All) {
		return flight
	}
	r.rebased = *flight
	r.rebased.Origin, r.rebased.Velocity = engine.Flight(r.rules, flight, float32(age))
	r.rebased.Born = tick
	return &r.rebased
}

// newBaselines counts on names, teams and flights to stay as they are.
func newBaselines(l *wire.Layout) *wire.Baselines {
	settled := store.MaskOf(rules.Identity, rules.PlayerState)
	if engine.Flies(l.Mask) {
		settled = settled.Or(engine.Flying)
	}
	// A large game's characters have far more slots than they use.
	if slices.ContainsFunc(l.Columns, func(c *wire.Column) bool { return c.Has(wire.RoleKeys) }) {
		settled = settled.Or(store.MaskOf(rules.Cooldowns, rules.Abilities, rules.Effects))
	}
	return wire.NewBaselines(l, settled)
}

// delta returns a projection's newest row against the one of some sends ago, or for
// age zero against nothing.
func (r *Replicator) delta(f *projection, age int) wire.Run {
	d := &f.cached[age%len(f.cached)]
	if d.Len() == 0 || int(d.key) != age {
		*d = span{f.baselines.WriteDelta(&r.deltas, age), int32(age)}
	}
	return d.Run
}

// roughDelta is delta in the form that a snapshot with a span has.
func (r *Replicator) roughDelta(f *projection, age, sends int) wire.Run {
	d, key := &f.cached[age%len(f.cached)], int32((sends+1)<<8|age)
	if d.Len() == 0 || d.key != key {
		*d = span{f.baselines.WriteRough(&r.deltas, age, sends), key}
	}
	return d.Run
}

// projectionPool keeps the projections of entities that have gone, by layout.
type projectionPool map[*wire.Layout][]*projection

func (p projectionPool) get(l *wire.Layout) *projection {
	free, transient := p[l]
	if !transient {
		return new(projection)
	}
	// Entities of this kind come and go, so a few more will be wanted.
	if len(free) == 0 {
		for range 8 {
			free = append(free, &projection{baselines: newBaselines(l)})
		}
	}
	p[l] = free[:len(free)-1]
	return free[len(free)-1]
}

func (p *projectionPool) put(f *projection) {
	if *p == nil {
		*p = projectionPool{}
	}
	(*p)[f.layout] = append((*p)[f.layout], f)
}
