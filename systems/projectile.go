package systems

import (
	"cmp"
	"math"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/incoming"
	"github.com/afterblow/afterblow/internal/sim/scene"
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
	// Fused is true if it has met nothing, and its Fuse has run out. It then Bursts, unless a hook
	// says that it Vanishes.
	Fused bool
	// Outcome starts as the declaration has it, and a hook may change it.
	Outcome Outcome
	// Deflector and Direction are set by Deflect.
	Deflector *Character
	Direction geom.Vec3

	w *World
}

// Deflect, in place of the Outcome, sends the projectile off at its speed as a character's own.
// Its Shooter, Generation and Index still name it.
func (k *Collision) Deflect(by *Character, direction geom.Vec3) {
	if by == nil || !(direction.Len() > 0 && direction.Len() < math.MaxFloat32) {
		k.w.caller.Mistake("it deflected a projectile with no character, or in the direction %v", direction)
		return
	}
	k.Deflector, k.Direction = by, direction
}

// OnImpact adds a hook for each thing that a projectile meets, and for the end of its Fuse. It runs in the rewind stage.
func (w *World) OnImpact(f func(*Collision)) { w.hooks.impact.Add(w.caller, f) }

// Flight is a projectile on the server, from its launch on.
type Flight struct {
	flight.Course
	// ID is its entity, or zero while it catches up from its launch.
	ID     ecs.ID
	Source Source
	// Lock is the life that it homes on.
	Lock Ref

	w *World
	// foreseen is the Flown at which its shooter's commands meet its splash, or zero.
	foreseen int
	// serial is its place in the world's thrown, from one.
	serial int
	// shield is the player that it went through, at the tick shieldedAt, and arrival the last to meet it.
	shield     Ref
	shieldedAt uint32
	arrival    incoming.Arrival
}

func newFlight(w *World, revision uint32, from Source, projectile string, along geom.Ray, lock Ref) Flight {
	r := w.rules.At(revision)
	def := r.Projectiles.Must(projectile)
	spec := &r.Projectiles.All[def]
	return Flight{w: w, Source: from, Lock: lock, Course: flight.Course{Spec: spec, Seconds: r.Seconds, Projectile: components.Projectile{
		Def: uint8(def), Shooter: from.Ref.Entity, Born: w.core.Tick, Origin: along.Origin, Velocity: along.Dir.Unit().Scale(spec.Speed), Revision: revision,
	}}}
}

// Launch starts one of the game's Projectiles from any entity, on the server, as Attack
// does a shot. One that homes goes for a target, unless that is zero.
func (w *World) Launch(from ecs.ID, projectile string, along geom.Ray, target ecs.ID) {
	f := newFlight(w, w.rules.Revision, w.Source(from), projectile, along, w.Ref(target))
	if f.Generation, f.Index = w.actors.TickGeneration(), uint32(len(w.queues.Launches.Waiting)); w.core.Finite("Launch", along.Origin, along.Dir) && w.core.Server {
		w.queues.Launches.add(&f)
	}
}

// Rewind returns the server's history at the tick that the projectile has been flown to, within
// a sphere. It is good until the next attack's or projectile's.
func (f *Flight) Rewind(within geom.Sphere) *Rewind {
	return f.w.rewinds.attacks.open(scene.Request{Side: f.Source.side(f.w), Tick: f.Tick(), Within: within, Ignore: cmp.Or(f.ID, f.Source.Ref.Entity)})
}

// Collide asks the OnImpact hooks what the projectile is to do at a hit, or for one with no
// Normal and no Target, at the end of its Fuse. The answer is good
// until the next call.
func (f *Flight) Collide(h ability.Hit, usual Outcome) *Collision {
	w, k := f.w, &f.w.scratch.collision
	*k = Collision{
		w: w, Projectile: f.ID, Name: f.Spec.Name, Attacker: f.Source.Attacker(w), Owner: w.Player(f.Source.Owner), Team: f.Source.Team, Hit: h, Outcome: usual,
		Fused: h.Target|h.Body == 0 && h.Normal == geom.Vec3{},
	}
	w.hooks.impact.Call(w.caller, func(hook func(*Collision)) {
		k.Target = w.Victim(h) // which an earlier hook may have ended
		hook(k)
	})
	return k
}

// Attack returns one that the projectile makes: a ProjectileAttack, or for its splash a
// BurstAttack. With ends, clients take its blow for the end of the flight.
func (f *Flight) Attack(kind AttackKind, q ability.Query, impact ability.Impact, ends bool) Attack {
	a := Attack{
		Kind: kind, Source: f.Source, Cause: f.Spec.Name, Generation: f.Generation, Index: f.Index, Query: q, Impact: impact,
		w: f.w, event: wire.EventSplash, code: uint16(f.Def), projectile: f.ID, arrival: f.arrival, afterHit: !f.Spec.Sticks,
		named: f.Deflector != 0, // or a deflector's client might take this for the end of a projectile of its own
	}
	if ends {
		a.event = wire.EventImpact
	}
	return a
}

// Settle ends the forecast of a rocket jump, as the projectile splashes against the level or
// else does anything else. It reports whether the shooter's own commands meet that splash, or
// have met it, so that the server must leave the shooter out.
func (f *Flight) Settle(splashes bool) (met bool) {
	foreseen, c := f.foreseen, f.Source.Ref.Character(f.w)
	f.foreseen = 0
	return foreseen != 0 && c != nil && (splashes && foreseen == f.Flown || !c.actor.ForgetBlast(&f.Projectile))
}

// endLost ends the projectiles that were thrown, and that a system has since taken off the queue.
func endLost(w *World, queued []Flight) {
	for _, f := range queued {
		if f.serial > 0 && f.serial <= len(w.thrown) {
			w.thrown[f.serial-1].w = nil
		}
	}
	for _, f := range w.thrown {
		if f.w != nil {
			f.End()
		}
	}
	w.thrown = w.thrown[:0]
}

// End tells the shooter, who draws the projectile from prediction and would draw it on, that it is gone.
func (f *Flight) End() {
	f.Settle(false)
	if c := f.w.Character(f.Shooter); c != nil && c.player != nil {
		f.w.actors.Tell(c.player.ID(), wire.Event{Kind: wire.EventGone, Source: c.id, Generation: f.Generation, Index: f.Index, Flown: uint32(f.Flown)})
	}
}

// blastSystem has a character meet the splashes of its own that were foreseen.
func blastSystem(w *World) func(*Character) {
	if !w.rules.Predicted.Has(rules.Blasts) {
		return nil
	}
	return func(c *Character) {
		for b := range c.actor.DueBlasts {
			def := &w.rules.At(b.Revision).Projectiles.All[b.Def]
			a := c.attack(ability.Query{Origin: wire.Metres(b.Point), Radius: def.SplashRadius, Targets: ability.Self, Filter: def.Filter}, def.Splash)
			a.event, a.code, a.Cause, a.Generation, a.Index = wire.EventSplash, uint16(b.Def), def.Name, b.Generation, b.Index
			c.actor.Swung = true
			a.queue()
		}
	}
}
