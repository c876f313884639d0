package systems

import (
	"iter"
	"math"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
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
	return target != 0 && a.arrival.victim == target && a.arrival.tick == a.w.core.Tick
}

// leftToVictims reports whether players meet the attack in their own views.
func (a *Attack) leftToVictims() bool { return a.w.core.Server && !a.Source.controlled && a.waits() }

// Awaits reports whether a hit is on a player who is to meet the attack in its own view, so that
// the hit must not be landed. Call Offer too.
func (a *Attack) Awaits(h ability.Hit) bool { return a.leftToVictims() && a.waitsFor(a.w.Victim(h)) }

// target is a player's character, and all that its hitboxes may reach before its view is at the present.
type target struct {
	*Character
	reach geom.Sphere
}

// targetsNear visits the players who may meet an attack within a capsule.
func (a *Attack) targetsNear(within geom.Capsule) iter.Seq[*Character] {
	return func(yield func(*Character) bool) {
		w := a.w
		for _, t := range w.targetsNow() {
			reach, apart := t.reach.Radius+within.Radius, t.reach.Center.Sub(within.Closest(t.reach.Center))
			if apart.Dot(apart) <= reach*reach && a.waitsFor(t.Character) && w.victim.Admits(&a.Query, a.Source.side(w), t.figure) && !yield(t.Character) {
				return
			}
		}
	}
}

func (w *World) targetsNow() []target {
	const dash = 2 // metres that a player may gain on its present speed
	if w.pass.targeted {
		return w.targets
	}
	w.targets, w.pass.targeted = w.targets[:0], true
	for p := range w.Players() {
		if c := p.character; c.onOwnClock() {
			speed, size := max(c.Velocity().Len(), c.machine().Value(rules.MoveSpeed)), max(c.figure.Kind.Bounds.Radius, c.figure.Body().Height/2)
			w.targets = append(w.targets, target{c, geom.Sphere{Center: c.Position().Lerp(c.Eye(), 0.5), Radius: size + dash + speed*float32(p.ViewAge().Seconds())}})
		}
	}
	return w.targets
}

// await adds the attack to a character's list.
func (a *Attack) await(c *Character, form wire.IncomingForm) *incoming {
	b, i, r := c.await(form, a.Source), &a.Impact, a.w.rules
	b.attack, a.offered = *a, true
	b.Event, b.Code, b.Generation, b.Index, b.Team, b.Projectile = a.event, a.code, a.Generation, a.Index, a.Source.Team, a.projectile
	b.Damage, b.Impulse, b.Knockback, b.Falloff, b.Unblockable = i.Damage, i.Impulse, i.Knockback, wire.Falloff(i.Falloff), i.Unblockable
	if b.Reaction = reactionOf(r, i); a.named {
		b.Name = a.Cause
	}
	return b
}

// attackOf is the reverse of await, as far as a client needs it.
func attackOf(w *World, b *wire.Incoming) Attack {
	r, at := &b.Reaction, len(w.scratch.effects)
	for _, effect := range r.Effects[:r.Count] {
		w.scratch.effects = append(w.scratch.effects, w.rules.Effects.Names[effect])
	}
	kind := map[wire.EventKind]AttackKind{wire.EventSwing: SwingAttack, wire.EventBurst: BurstAttack, wire.EventSplash: BurstAttack, wire.EventImpact: ProjectileAttack}[b.Event]
	return Attack{
		w: w, Kind: kind, Source: Source{Ref: Ref{Entity: b.Source}, Team: b.Team}, Cause: b.Name, Generation: b.Generation, Index: b.Index,
		event: b.Event, code: b.Code, named: b.Name != "", Query: ability.Query{Origin: b.Origin, Direction: b.Direction.Unit()},
		Impact: ability.Impact{
			Damage: b.Damage, Impulse: b.Impulse, Knockback: b.Knockback, KnockbackFor: w.rules.Duration(int(r.PushFor)), Falloff: ability.Falloff(b.Falloff),
			HitStop: w.rules.Duration(int(r.HitStop)), Poise: r.Poise, Unblockable: b.Unblockable, Effects: w.scratch.effects[at:],
			Grab: ability.Grab{For: w.rules.Duration(int(r.GrabFor)), Offset: r.Grab},
			Dose: ability.Dose{Duration: w.rules.Duration(int(r.Dose.Ticks)), Strength: float32(r.Dose.Strength) / 256},
		},
	}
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
		b := a.await(c, wire.FormArea)
		b.Origin, b.Direction, b.Vantage, b.Radius, b.Angle, b.Penetration = q.Origin, q.Direction, q.Vantage, q.Radius, q.Angle, q.Penetration
		if b.Once = a.afterHit; stop.Target == c.id {
			b.Range = max(end.Distance, scene.Skin)
		} else if q.Range > 0 {
			b.Range = max(stop.Distance, scene.Skin)
		}
		for _, h := range hits {
			if h.Target != 0 && h.Target != c.id && h.Distance < c.Position().Sub(q.Origin).Dot(q.Direction) {
				b.Loss = 1 - (1-b.Loss)*(1-q.PierceLoss)
			}
		}
	}
	return slices.DeleteFunc(hits, a.Awaits)
}

// goingOn returns the entry in a character's list that its attack added to in the last tick. With
// met, the attack has met the character already.
func (a *Attack) goingOn(c *Character, form wire.IncomingForm) (b *incoming, met bool) {
	for _, o := range c.player.incoming {
		if o.Form == form && o.Source == a.Source.Ref.Entity && o.Generation == a.Generation && o.Index == a.Index {
			if o.settled {
				o.last = a.w.core.Tick
				return nil, true
			} else if o.last == a.w.core.Tick-1 {
				b = o
			}
		}
	}
	return b, false
}

// Offer hands a monster's swing to the players near it, who each meet the blade as they draw it.
func (s *Swing) Offer() {
	if !s.leftToVictims() {
		return
	}
	from, to := s.stroke.From.Animation.State.MontageTime, s.stroke.To.Animation.State.MontageTime
	for c := range s.targetsNear(geom.Capsule{A: s.Query.Origin, B: s.Feet, Radius: s.Query.Radius}) {
		b, met := s.goingOn(c, wire.FormBlade)
		if met {
			continue
		} else if b == nil {
			b = s.await(c, wire.FormBlade)
			b.Once, b.Plays, b.Socket, b.Kind, b.Past = true, s.stroke.To.Animation.State.Plays, uint8(s.stroke.Socket), s.By.figure.Kind, s.By.figure.Past
			b.Begin, b.End = float32(max(from, s.window[0])), float32(s.window[1])
		}
		b.last, b.reached = s.w.core.Tick, float32(min(to, s.window[1]))
	}
}

// Arrival is a projectile that a player has met in its own view. The projectile has since flown
// on, and may have ended.
type Arrival struct {
	// Flight is the projectile as it was then.
	Flight Flight
	// The Hit's Distance is how far it had flown.
	Hit ability.Hit
}

func (b *incoming) arrive(h ability.Hit) {
	k, ticks := Arrival{b.flight, h}, history.Since(h.Tick, b.Tick)
	k.Flight.Age, k.Flight.Flown, k.Flight.arrival = k.Flight.Age+ticks, k.Flight.Flown+ticks, b.attack.arrival
	b.flight.w.queues.Arrivals.add(&k)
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
	return c != nil && c.player != nil && (f.shieldedAt == f.w.core.Tick || slices.ContainsFunc(c.player.incoming, func(b *incoming) bool {
		return !b.settled && b.of(f) && history.Since(f.shieldedAt, b.Tick) >= 0 && b.Swept < float32(history.Since(f.shieldedAt, b.Tick)+2)
	}))
}

func (b *incoming) of(f *Flight) bool {
	return b.Form == wire.FormBolt && b.flight.Shooter == f.Shooter && b.Generation == f.Generation && b.Index == f.Index
}

// Offer hands the tick that a projectile with no view has just flown, between two points, to the
// players near it. It comes back as an Arrival from any who meets it. It spares those whom it has struck already.
func (f *Flight) Offer(from, to geom.Vec3, struck func(Ref) bool) {
	const stray = 0.02 // metres by which it may leave the path that they were told of
	if !f.leftToVictims() {
		return
	}
	a, now, shielded := f.strike(), f.w.core.Tick, f.Shielded()
	for c := range a.targetsNear(geom.Capsule{A: from, B: to, Radius: f.Spec.Radius}) {
		b, met := a.goingOn(c, wire.FormBolt)
		if met || shielded && c.id != f.shield.Entity || struck(Ref(c.figure.Ref())) {
			continue
		}
		if b == nil || scene.BoltAt(&b.Incoming.Incoming, b.reached+1, f.Seconds).Sub(to).Len() > stray {
			b = a.await(c, wire.FormBolt)
			b.Once, b.flight, b.Origin, b.Radius, b.Gravity, b.End = true, *f, from, f.Spec.Radius, f.Spec.Gravity, math.MaxFloat32
			b.Direction = to.Sub(from).Scale(1 / f.Seconds).Add(geom.Vec3{Y: b.Gravity * f.Seconds / 2})
			b.Distance = f.Spec.Speed * float32(f.Flown-1) * f.Seconds
		}
		b.last, b.reached, b.flight.ID = now, b.reached+1, f.ID
	}
}

// Withdraw takes a projectile back from the players who have yet to meet it, as an Arrival stops or turns it.
func (f *Flight) Withdraw() {
	for p := range f.w.players.All() {
		p.sift(func(b *incoming) bool { return b.settled || !b.of(f) })
	}
}
