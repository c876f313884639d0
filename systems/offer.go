package systems

import (
	"iter"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/incoming"
)

// waitsFor reports whether the attack's blow waits whole for a character.
func (a *Attack) waitsFor(c *Character) bool {
	w := a.w
	if _, match := w.scene.Match(); !a.waits() || !c.onOwnClock() || match.CombatOff || a.arrivedAt(c.id) || !a.outlives() && a.Source.Ref.ID(w) == 0 {
		return false
	}
	side := a.Source.side(w)
	relation := side.Relation(c.id, c.Team())
	return relation == ability.Enemies || relation == ability.Allies && w.rules.FriendlyFire && a.Impact.Heal == 0 && a.Query.Targets&ability.Allies == 0
}

// outlives reports whether the attack lands even if its attacker has died.
func (a *Attack) outlives() bool {
	return a.By == nil || a.event == wire.EventSplash || a.w.rules.TradeTicks > 0
}

func (a *Attack) waits() bool { return waitsWhole(&a.Impact, &a.Source) }

// waitsWhole goes by an Impact's Lands, or else by whether it is a harmful one from an attacker with no view.
func waitsWhole(i *ability.Impact, from *Source) bool {
	return i.Lands == ability.WhenSeen || i.Lands == 0 && !from.controlled && (i.Damage > 0 || i.Heal == 0)
}

func (a *Attack) arrivedAt(target ecs.ID) bool {
	return target != 0 && a.arrival.Victim == target && a.arrival.Tick == a.w.core.Tick
}

// leftToVictims reports whether players meet the attack in their own views.
func (a *Attack) leftToVictims() bool { return a.w.core.Server && !a.Source.controlled && a.waits() }

// Awaits reports whether a hit is on a player who is to meet the attack in its own view, so that
// the hit must not be landed. Call Offer too.
func (a *Attack) Awaits(h ability.Hit) bool { return a.leftToVictims() && a.waitsFor(a.w.Victim(h)) }

// target is a player's character, with its incoming.Reach.
type target struct {
	*Character
	reach geom.Sphere
}

// targetsNear visits the players who may meet an attack within a capsule.
func (a *Attack) targetsNear(within geom.Capsule) iter.Seq[*Character] {
	return func(yield func(*Character) bool) {
		w := a.w
		for _, t := range targetsNow(w) {
			reach, apart := t.reach.Radius+within.Radius, t.reach.Center.Sub(within.Closest(t.reach.Center))
			if apart.Dot(apart) <= reach*reach && a.waitsFor(t.Character) && w.incoming.Victim.Admits(&a.Query, a.Source.side(w), t.figure) && !yield(t.Character) {
				return
			}
		}
	}
}

func targetsNow(w *World) []target {
	if step := w.actors.Pass.Steps; w.pass.targeted != step {
		w.targets, w.pass.targeted = w.targets[:0], step
		for p := range w.Players() {
			if c := p.character; c.onOwnClock() {
				w.targets = append(w.targets, target{c, incoming.Reach(&c.actor)})
			}
		}
	}
	return w.targets
}

// Offer hands a ray or a sphere from an attacker with no view to the players near it, who each
// meet it in their own. It takes what the query has found in the present, and returns those
// hits that stand. A player who is in a ray's way now shields all that lies behind.
func (a *Attack) Offer(hits []ability.Hit) []ability.Hit {
	if !a.leftToVictims() {
		return hits
	}
	q, ray := &a.Query, a.ray()
	var stop, end ability.Hit
	if q.Range > 0 && len(hits) > 0 {
		stop, end = hits[len(hits)-1], hits[len(hits)-1]
	}
	if a.Awaits(stop) {
		walls := *q
		walls.Targets = ability.Bodies
		beyond := a.w.rewinds.victim.open(a.request()).Find(walls)
		end = beyond[len(beyond)-1]
		end.Body = 0
		a.Land(end, q.Origin) // so that it is drawn, even if it is dodged
	}
	for c := range a.targetsNear(geom.Capsule{A: q.Origin, B: ray.At(end.Distance), Radius: q.Radius}) {
		b, length := a.await(c, wire.FormArea), stop.Distance
		if b.Once = a.afterHit; stop.Target == c.id {
			length = end.Distance
		}
		b.SetArea(q, length, hits, c.Position())
	}
	return slices.DeleteFunc(hits, a.Awaits)
}

// Offer hands a monster's swing to the players near it, who each meet the blade as they draw it.
func (s *Swing) Offer() {
	if !s.leftToVictims() {
		return
	}
	for c := range s.targetsNear(geom.Capsule{A: s.Query.Origin, B: s.Feet, Radius: s.Query.Radius}) {
		b, met := c.player.incoming.GoingOn(wire.FormBlade, s.Source.Ref.Entity, s.Generation, s.Index)
		if s.offered = true; met {
			continue
		} else if b == nil {
			b = s.await(c, wire.FormBlade)
			b.SetBlade(s.By.figure, &s.swing)
		}
		b.Swing(s.w.core.Tick, &s.swing)
	}
}

// Arrival is a projectile that a player has met in its own view. The projectile has since flown
// on, and may have ended.
type Arrival struct {
	// Flight is the projectile as it was then.
	Flight Flight
	// The Hit's Distance is how far it had flown.
	Hit ability.Hit
	// Feet is where the player stood in that view, which is ahead of where history has it at the Flight's tick.
	Feet geom.Vec3
}

func (f *Flight) leftToVictims() bool {
	return !f.Source.controlled && waitsWhole(&f.Spec.Impact, &f.Source) && f.Tick() == f.w.core.Tick
}

func (f *Flight) strike() Attack {
	return f.Attack(ProjectileAttack, ability.Query{Origin: f.Origin, Targets: f.Spec.Targets, Filter: f.Spec.Filter}, f.Spec.Impact, true)
}

// Awaits is as for an Attack. The player then shields those behind it: see Shielded.
func (f *Flight) Awaits(h ability.Hit) bool {
	if !f.leftToVictims() || h.Target == 0 {
		return false
	}
	a := f.strike()
	awaits := a.Awaits(h)
	if awaits && !f.Shielded() {
		f.shield, f.shieldedAt = RefOf(h), f.w.core.Tick
	}
	return awaits
}

// Shielded reports whether the projectile has gone through a player who has yet to say whether it
// hit. Until then it is to meet no other character.
func (f *Flight) Shielded() bool {
	c := f.shield.Character(f.w)
	return c != nil && c.player != nil && (f.shieldedAt == f.w.core.Tick || c.player.incoming.Undecided(&f.Projectile, f.shieldedAt))
}

// Offer hands the tick that a projectile with no view has just flown, between two points, to the
// players near it. It comes back as an Arrival from any who meets it. It spares those whom it has struck already.
func (f *Flight) Offer(from, to geom.Vec3, struck func(Ref) bool) {
	if !f.leftToVictims() {
		return
	}
	a, shielded := f.strike(), f.Shielded()
	for c := range a.targetsNear(geom.Capsule{A: from, B: to, Radius: f.Spec.Radius}) {
		b, met := c.player.incoming.GoingOn(wire.FormBolt, f.Source.Ref.Entity, f.Generation, f.Index)
		if met || shielded && c.id != f.shield.Entity || struck(Ref(c.figure.Ref())) {
			continue
		}
		if b == nil || b.OffPath(to, f.Seconds) {
			b = a.await(c, wire.FormBolt)
			b.SetBolt(&f.Course, from, to)
			b.Attack.flight = *f
		}
		b.Fly(f.w.core.Tick)
		b.Attack.flight.ID = f.ID
	}
}

// Withdraw takes a projectile back from the players who have yet to meet it, as an Arrival stops or turns it.
func (f *Flight) Withdraw() {
	for p := range f.w.players.All() {
		p.incoming.Withdraw(&f.Projectile)
	}
}
