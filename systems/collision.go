package systems

import (
	"cmp"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Outcome is what a projectile does at something that it meets.
type Outcome uint8

// The outcomes.
const (
	// Bursts lands its Impact and its Splash, and ends it.
	Bursts Outcome = iota
	Bounces
	// Sticks lands its Impact, and leaves it there.
	Sticks
	// Passes lands its Impact, and lets it fly on.
	Passes
	// Vanishes ends it harmlessly.
	Vanishes
)

// Collision is a projectile that has met a character, a body or the level.
type Collision struct {
	// Projectile is its entity, which it lacks while it catches up from its launch.
	Projectile ecs.ID
	Name       string
	// Attacker, Owner and Team are as in Damage.
	Attacker *Character
	Owner    *Player
	Team     uint8
	Hit      ability.Hit
	// Target is the character that was met, if it is still in that life.
	Target *Character
	// Outcome starts as the declaration has it, and a hook may change it.
	Outcome Outcome

	deflector *Character
	direction geom.Vec3
}

// Deflect, in place of the Outcome, sends the projectile off at its speed as a character's own.
func (k *Collision) Deflect(by *Character, direction geom.Vec3) {
	k.deflector, k.direction = by, direction
}

// OnImpact adds a hook for each thing that a projectile meets. It runs in the rewind stage.
func (w *World) OnImpact(f func(*Collision)) { w.hooks.impact.Add(w.caller, f) }

// collide settles what a projectile does at a hit, and reports whether it goes on.
func (w *World) collide(f *flight, ray geom.Ray, h Hit) bool {
	def, k := w.rules.ProjectileOf(&f.Projectile), &w.scratch.collision
	*k = Collision{
		Projectile: f.id, Name: def.Name, Attacker: w.credited(f.source), Owner: w.Player(f.source.player), Team: f.source.team,
		Hit: h.public(), Target: w.Victim(h),
	}
	if h.Target == 0 && f.Bounces(w.rules) {
		k.Outcome = Bounces
	} else if def.Sticks {
		k.Outcome = Sticks
	}
	w.hooks.impact.Call(w.caller, func(hook func(*Collision)) { hook(k) })
	if f.id != 0 && !w.Entities().Exists(f.id) {
		return false
	}
	_, velocity := f.Now(w.rules)
	normal, short := cmp.Or(h.normal, ray.Dir.Scale(-1)), ray.At(h.Distance-engine.Clearance)
	switch {
	case k.deflector != nil:
		w.gone(f)
		f.source, f.Shooter, f.Target, f.passed = k.deflector.source(), k.deflector.id, f.Shooter, 0
		f.Turn(short, k.direction.Unit().Scale(velocity.Len()))
	case k.Outcome == Bursts:
		w.burst(f, ray, h, short)
		return false
	case k.Outcome == Bounces:
		f.Bounce(w.rules, h.Point, normal)
		f.passed = h.Target
	case k.Outcome == Sticks:
		w.graze(f, ray, h)
		f.Rest(short)
	case k.Outcome == Passes:
		w.graze(f, ray, h)
		f.Turn(ray.At(h.Distance+skin), velocity)
		f.passed = h.Target
	default:
		return false
	}
	w.unforesee(f)
	scene := &w.scratch.scene
	scene.Sight, scene.View = recorded{w}, engine.View{Claimed: history.Moment{Tick: f.Tick()}}
	if f.at = f.Origin; f.Resting {
		if anchor, ok := scene.Anchor(&components.Base{Entity: h.struck()}); ok {
			f.stuck = components.Base{Entity: h.struck(), Position: anchor.ToLocal(f.at)}
		}
	}
	return true
}

// attackOf returns an attack that a projectile makes.
func (w *World) attackOf(f *flight, event wire.EventKind, q ability.Query, impact ability.Impact) *attack {
	a := &w.judging.rewind.question
	*a = attack{source: f.source, code: uint16(f.Def), cause: w.rules.Projectiles.Names[f.Def], generation: f.Generation, index: f.Index, projectile: f.id}
	a.aim(q, impact)
	a.event = event
	return a
}

// direct lands a projectile's Impact, which falls off by the time that it has flown at its speed.
func (w *World) direct(f *flight, event wire.EventKind, ray geom.Ray, h Hit) {
	def := w.rules.ProjectileOf(&f.Projectile)
	a := w.attackOf(f, event, ability.Query{Targets: def.Targets}, def.Impact)
	a.kind, h.Distance = ProjectileAttack, h.Distance+float32(def.Speed*float32(float32(f.Flown-1)*w.rules.Seconds))
	w.land(a, h, ray.Origin)
}

// graze is direct for one that goes on.
func (w *World) graze(f *flight, ray geom.Ray, h Hit) {
	if h.struck() != 0 {
		w.direct(f, wire.EventSplash, ray, h)
	}
}

// burst ends a projectile at a hit, and splashes from a centre.
func (w *World) burst(f *flight, ray geom.Ray, h Hit, center geom.Vec3) {
	def := w.rules.ProjectileOf(&f.Projectile)
	w.direct(f, wire.EventImpact, ray, h)
	w.explainFlight(f, ray, h)
	q := ability.Query{Origin: center, Radius: def.SplashRadius, Targets: def.SplashTargets, Filter: def.Filter}
	if f.burst = true; f.foreseen == f.Flown && h.struck() == 0 {
		q.Except, f.foreseen = f.Shooter, 0
	} else if !w.unforesee(f) {
		q.Except = f.Shooter
	}
	if def.SplashRadius == 0 {
		return
	}
	a := w.attackOf(f, wire.EventSplash, q, def.Splash)
	for _, near := range w.judging.rewind.find(&a.query, &a.source) {
		if near.struck() != h.struck() {
			w.land(a, near, center)
		}
	}
}
