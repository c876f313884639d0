package scene

import (
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/store"
)

// Figure is a component: a character as others meet it, and the view in which it meets them.
type Figure struct {
	w  *World
	ID ecs.ID
	// Kind has the numbers that its commands run under.
	Kind *rules.Kind
	// KindIndex and Player are what the Identity should say, which a game can overwrite.
	KindIndex uint8
	Player    ecs.ID
	Parts
	row  store.Row
	tags Tagged
	// Lives counts the spawn and the respawns, and so names the present life.
	Lives uint32
	// Interval is the ticks between a monster's commands while it is calm, and Span those that its latest stands for.
	Interval, Span int
	// Records is nil for a monster, which sees the present.
	Records engine.Records
	// View is its latest command's. LastView is that of the command before, and is Blind if there was none.
	View, LastView engine.View
	// Past is nil on a client.
	Past *history.Ring[components.PoseRecord]
	// recorded is its newest record in history, where to look for it would miss the cache.
	recorded *components.PoseRecord
	// unrounded is what that record was made from.
	unrounded struct {
		transform components.Transform
		animation components.Animation
		kind      *rules.Kind
		rough     bool
	}
	// recordedAt, came and girth are that record's position, StepTo and girth, for the same reason.
	recordedAt, came geom.Vec3
	girth            float32
	path             path
	trail            trail
	// lastSeen is nil until a player has looked for its neighbours.
	lastSeen *lastSeen
	poses    poseCache
}

// Parts are the components of a figure's entity, or last copies once that is gone.
type Parts struct {
	Transform *components.Transform
	Animation *components.Animation
	Motion    *components.Motion
	Base      *components.Base
	Identity  *components.Identity
	Life      *components.Life
	Clock     *components.Clock
}

// Tagged is what keeps a figure's tags.
type Tagged interface{ TagSet() components.TagSet }

// Start readies the figure of a new character.
func (f *Figure) Start(w *World, h *store.Handle, tags Tagged) {
	f.w, f.ID, f.tags, f.poses.stagger = w, ecs.ID(h.ID), tags, w.spawned
	store.Pin(w.core.Store, &f.row, &f.Parts, h)
	f.KindIndex, f.Interval, f.Span = f.Identity.Kind, 1, 1
	if w.spawned++; w.core.Server {
		f.Past = history.NewRing[components.PoseRecord](w.core.HistoryTicks)
	}
}

// Handle returns its entity, or nil once that is gone.
func (f *Figure) Handle() *store.Handle { return f.row.Handle() }

// Seconds returns how long its latest command lasts.
func (f *Figure) Seconds() float32 { return float32(float32(f.Span) * f.w.rules.Seconds) }

// Ref returns a reference to its present life.
func (f *Figure) Ref() Ref { return Ref{f.ID, f.Lives} }

// Eye returns where its shots start.
func (f *Figure) Eye() geom.Vec3 {
	eye := f.Transform.Position.Add(geom.Vec3{Y: f.Kind.Eye(f.Transform.Stance)})
	if lean := f.Animation.State.Lean; lean != 0 {
		return eye.Add(geom.Vec3{X: -lean}.Turn(f.Transform.Yaw))
	}
	return eye
}

// Body returns its shape in its present stance.
func (f *Figure) Body() walk.Body { return f.Kind.Body(f.Transform.Stance) }

// Now returns it as it stands, which is not rounded.
func (f *Figure) Now() components.PoseRecord {
	return components.PoseRecord{Transform: *f.Transform, Animation: *f.Animation, Tags: f.tags.TagSet(), Base: *f.Base, Team: f.Identity.Team, Life: f.Lives}
}

// Record writes it into history exactly as others are sent it. Replication reads it from
// there, so a later change waits for the next tick. It reports whether it is as it was, but for its phase.
func (f *Figure) Record() (rested bool) {
	w, r, last := f.w, f.Past.Put(f.w.core.Tick), f.recorded
	was, phase := &f.unrounded, f.Animation.State.Phase
	rough, breathed := w.Crowded && f.Records == nil, phase != was.animation.State.Phase
	if last != nil && f.Base.Entity|last.Base.Entity == 0 && was.rough == rough && was.kind == f.Kind && !w.core.Unpruned &&
		SameBits(f.Transform, &was.transform) && samePhaseAside(f.Animation, &was.animation) {
		// It stands still or has sat the tick out, and would round to the same again.
		r.Transform, r.Animation, r.Base, r.Hitboxes = last.Transform, last.Animation, *f.Base, nil
		r.Tags, r.Team, r.Life, r.Tick = f.tags.TagSet(), f.Identity.Team, f.Lives, w.core.Tick
		if f.recorded, f.came = r, (geom.Vec3{}); breathed {
			was.animation.State.Phase, r.Animation.State.Phase = phase, phase
			w.shown.RoundColumn(w.phaseColumn, unsafe.Pointer(&r.Animation.State.Phase), rough)
		}
		return true
	}
	was.transform, was.animation, was.kind, was.rough = *f.Transform, *f.Animation, f.Kind, rough
	*r, f.recorded = f.Now(), r
	r.Tick = w.core.Tick
	p := &w.pointers
	p[rules.Transform], p[rules.Animation], p[rules.Base] = unsafe.Pointer(&r.Transform), unsafe.Pointer(&r.Animation), unsafe.Pointer(&r.Base)
	if w.shown.Round(p); r.Base.Entity != 0 {
		w.shownBase.Round(p)
	}
	if rough {
		w.shown.Roughen(p)
	}
	f.Amended()
	return false
}

// Amended says that its newest record has been changed.
func (f *Figure) Amended() {
	f.recordedAt, f.came = f.recorded.Transform.Position, StepTo(f.recorded, f.Past)
	f.girth, f.w.solids.fresh, f.w.targets.fresh = girth(f.Kind, f.recorded), false, false
}

// Newest returns this tick's record, or the last tick's until there is one.
func (f *Figure) Newest() *components.PoseRecord { return f.recorded }

// RecordCharacters writes each into history.
func (w *World) RecordCharacters() {
	monsters := 0
	w.recording = w.recording[:0]
	for f := range w.figures.ByID() {
		w.recording = append(w.recording, f.Figure)
		if prefetch.Value(f.Past.Put(w.core.Tick)); f.Records == nil {
			monsters++
		}
	}
	w.Crowded, w.trails.fresh = monsters >= rules.Crowd, false
	w.solids.dropUnless(len(w.recording))
	w.targets.dropUnless(len(w.recording))
	for _, f := range w.recording {
		if rested := f.Record(); !rested || !f.trail.holdsLast(w) {
			f.extendTrail()
		}
	}
}

// StepTo returns how far a character moved to a record of its past. It has not come that way after
// a jump, nor when it is let go where the level has room.
func StepTo(record *components.PoseRecord, past *history.Ring[components.PoseRecord]) geom.Vec3 {
	if before := past.At(record.Tick - 1); before != nil && !engine.Jumps(before, record) && before.Base.Attached == record.Base.Attached {
		return record.Transform.Position.Sub(before.Transform.Position)
	}
	return geom.Vec3{}
}

// path is the steps of the commands that ran in a tick.
type path struct {
	tick  uint32
	n     int
	steps [2]step
}

type step struct{ from, to geom.Vec3 }

func (f *Figure) steps() []step {
	if f.path.tick != f.w.core.Tick {
		f.path = path{tick: f.w.core.Tick}
	}
	return f.path.steps[:f.path.n]
}

// Stepped notes that it has come from a place to where it is, in this tick.
func (f *Figure) Stepped(from geom.Vec3) {
	f.path.n = len(append(f.steps(), step{from, f.Transform.Position}))
}

// ForgetSteps empties this tick's.
func (f *Figure) ForgetSteps() { f.path = path{} }

// BoxAt returns the box around its body, with its feet at a point.
func (f *Figure) BoxAt(feet geom.Vec3) geom.Box {
	b := f.Body()
	return geom.Box{Min: feet.Sub(geom.Vec3{X: b.Radius, Z: b.Radius}), Max: feet.Add(geom.Vec3{X: b.Radius, Y: b.Height, Z: b.Radius})}
}

// Prefetch asks for what every command touches.
func (f *Figure) Prefetch() {
	prefetch.Value(f.Handle())
	prefetch.Value(f.Transform)
	prefetch.Value(f.Animation)
	prefetch.Value(f.Motion)
	prefetch.Value(f.Clock)
	prefetch.Value(f.Life)
	prefetch.Value(f.Base)
	prefetch.Value(f.lastSeen)
}

// RecordTags writes each character's tags and team into this tick's history.
func (w *World) RecordTags() {
	for f := range w.figures.All() {
		f.recorded.Tags, f.recorded.Team = f.tags.TagSet(), f.Identity.Team
	}
}

// Predict gives a client's own figure the views of the command that it is to run.
func (f *Figure) Predict(p *engine.Prediction) {
	f.Records, f.View, f.LastView = p.Records, engine.ViewOf(f.w.rules, p.Command), engine.View{Blind: true}
	if p.Last != nil {
		f.LastView = engine.ViewOf(f.w.rules, p.Last)
	}
}

// Die ends its life, and lays it down.
func (f *Figure) Die() {
	*f.Life = components.Life{Dead: true, DiedTick: f.w.core.Tick, DiedCommand: f.Clock.Command}
	f.Transform.Stance, f.Motion.Push, f.Motion.PushFor, f.Motion.HitStop = components.Down, geom.Vec3{}, 0, 0
	if f.Kind.Rig != nil {
		f.Kind.Rig.Stop(&f.Animation.State)
	}
}

// Revive begins its next life.
func (f *Figure) Revive() {
	*f.Life = components.Life{}
	f.Lives++
	f.ForgetSteps()
	f.Transform.Stance, *f.Animation = components.Standing, components.Animation{}
}

// SameBits reports whether two values that hold no pointers are copies of each other. It is several
// times as quick as ==, which takes a struct's floats one by one.
func SameBits[T any](a, b *T) bool {
	return unsafe.String((*byte)(unsafe.Pointer(a)), unsafe.Sizeof(*a)) == unsafe.String((*byte)(unsafe.Pointer(b)), unsafe.Sizeof(*b))
}

// samePhaseAside is SameBits for all that follows the Phase, which comes first.
func samePhaseAside(a, b *components.Animation) bool {
	type rest = [unsafe.Sizeof(*a) - unsafe.Offsetof(a.State.Params)]byte
	return *(*rest)(unsafe.Pointer(&a.State.Params)) == *(*rest)(unsafe.Pointer(&b.State.Params))
}
