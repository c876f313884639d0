package systems

import (
	"math"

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
	// Passes lands its Impact, and lets it fly on. It does not meet that character, or that
	// body with health, again unless it is deflected.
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

	w         *World
	deflector *Character
	direction geom.Vec3
}

// Deflect, in place of the Outcome, sends the projectile off at its speed as a character's own.
// Its Shooter, Generation and Index still name it.
func (k *Collision) Deflect(by *Character, direction geom.Vec3) {
	if by == nil || !(direction.Len() > 0 && direction.Len() < math.MaxFloat32) {
		k.w.caller.Mistake("it deflected a projectile with no character, or in the direction %v", direction)
		return
	}
	k.deflector, k.direction = by, direction
}

// OnImpact adds a hook for each thing that a projectile meets. It runs in the rewind stage.
func (w *World) OnImpact(f func(*Collision)) { w.hooks.impact.Add(w.caller, f) }

// progress is what a collision has made of a projectile's step.
type progress uint8

const (
	ended    progress = iota // the projectile is gone
	halted                   // the step ends here
	turned                   // the step ends somewhere else
	unturned                 // the step goes on
)

// collide settles what a projectile does at a hit.
func (w *World) collide(f *flight, ray geom.Ray, h Hit, touch engine.Touch) progress {
	def, k := w.rules.ProjectileOf(&f.Projectile), &w.scratch.collision
	*k = Collision{
		w: w, Projectile: f.id, Name: def.Name, Attacker: w.credited(f.source), Owner: w.Player(f.source.player), Team: f.source.team,
		Hit: h.public(),
	}
	if h.Target == 0 && f.Bounces(w.rules) {
		k.Outcome = Bounces
	} else if def.Sticks {
		k.Outcome = Sticks
	}
	w.hooks.impact.Call(w.caller, func(hook func(*Collision)) {
		k.Target = w.Victim(h) // which an earlier hook may have ended
		hook(k)
	})
	if f.id != 0 && !w.Entities().Exists(f.id) {
		return ended
	}
	if k.Outcome == Passes && k.deflector == nil {
		return w.goThrough(f, ray, h, &touch)
	}
	f.rise()
	switch {
	case k.deflector != nil:
		velocity := f.VelocityAt(w.rules, &touch)
		f.source, f.Deflector, f.lock = k.deflector.source(), k.deflector.id, f.source.Ref
		w.scratch.met.empty(f.met)
		f.Leave(&touch, touch.Short(), k.direction.Unit().Scale(velocity.Len()))
	case k.Outcome == Bursts:
		w.burst(f, ray, h, touch.Short())
		return ended
	case k.Outcome == Bounces:
		if f.Bounce(w.rules, &touch); h.Target != 0 {
			w.scratch.met.note(f.met, &h, false)
		}
	case k.Outcome == Sticks:
		w.graze(f, ray, h)
		f.Rest(touch.Short())
	default:
		return ended
	}
	w.unforesee(f)
	if f.at = f.Origin; !f.Resting {
		return turned
	}
	f.loose = k.Outcome == Bounces && h.Target == 0
	scene := &w.scratch.scene
	scene.Sight, scene.View = recorded{w}, engine.View{Claimed: history.Moment{Tick: f.Tick()}}
	if anchor, ok := scene.Anchor(&components.Base{Entity: h.struck()}); ok {
		f.stuck, f.host = components.Base{Entity: h.struck(), Position: anchor.ToLocal(f.at)}, h.ref()
		f.up = anchor.Unturn(touch.Normal)
	}
	if f.loose {
		return turned
	}
	return halted
}

// goThrough is collide for a projectile that Passes. A wall is met at each of its faces.
func (w *World) goThrough(f *flight, ray geom.Ray, h Hit, touch *engine.Touch) progress {
	w.unforesee(f)
	p := unturned
	if !w.graze(f, ray, h) {
		p = halted
	}
	// Either is a turn, so that its owner's client, which may have stopped it here, goes over to the server's.
	switch _, velocity := f.Now(w.rules); {
	case f.Resting:
	case p == halted:
		f.at = touch.Point.Add(touch.Approach.Scale(skin))
		f.Leave(touch, f.at, f.VelocityAt(w.rules, touch))
	case f.Left() == 0:
		f.Turn(f.at, velocity)
	}
	return p
}

// attackOf returns an attack that a projectile makes.
func (w *World) attackOf(f *flight, event wire.EventKind, q ability.Query, impact ability.Impact) *attack {
	a := &w.judging.rewind.question
	*a = attack{source: f.source, code: uint16(f.Def), cause: w.rules.Projectiles.Names[f.Def], generation: f.Generation, index: f.Index, projectile: f.id}
	a.aim(q, impact)
	// A deflector's client must not take this for the end of a projectile of its own.
	a.event, a.named = event, f.Deflector != 0
	return a
}

// direct lands a projectile's Impact, which falls off by the time that it has flown at its speed.
func (w *World) direct(f *flight, event wire.EventKind, ray geom.Ray, h Hit) {
	def := w.rules.ProjectileOf(&f.Projectile)
	a := w.attackOf(f, event, ability.Query{Targets: def.Targets}, def.Impact)
	a.kind, h.Distance = ProjectileAttack, h.Distance+float32(def.Speed*float32(float32(f.Flown-1)*w.rules.Seconds))
	w.land(a, h, ray.Origin)
}

// graze is direct for one that goes on. It reports whether what it met takes hits.
func (w *World) graze(f *flight, ray geom.Ray, h Hit) (struck bool) {
	if struck = h.Target != 0 || w.judging.rewind.breakable(h.Body); struck {
		w.scratch.met.note(f.met, &h, true)
	}
	if h.struck() != 0 {
		w.direct(f, wire.EventSplash, ray, h)
	}
	return struck
}

// burst ends a projectile at a hit, and splashes from a centre.
func (w *World) burst(f *flight, ray geom.Ray, h Hit, center geom.Vec3) {
	def := w.rules.ProjectileOf(&f.Projectile)
	w.direct(f, wire.EventImpact, ray, h)
	w.explainFlight(f, ray, h)
	q := ability.Query{Origin: center, Radius: def.SplashRadius, Targets: def.SplashTargets, Filter: def.Filter}
	if f.source.Character(w) == nil { // the blast was foreseen for a life that is over
		w.unforesee(f)
	}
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
