package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/incoming"
)

// waiting is what an entry of a player's incoming.List keeps of its attack.
type waiting struct {
	Attack
	// hit is that of a wire.FormHit, and flight the projectile of a wire.FormBolt.
	hit    ability.Hit
	flight Flight
}

type entry = incoming.Entry[waiting]

// onOwnClock reports whether what is done to the character can wait for its player.
func (c *Character) onOwnClock() bool {
	return c != nil && c.player != nil && c.player.incoming.Open() && c.Alive()
}

// await adds the attack to the list of a character that is on its own clock.
func (a *Attack) await(c *Character, form wire.IncomingForm) *entry {
	b := c.player.incoming.Add(&c.actor, form, a.Source.plain())
	b.Attack.Attack, a.offered = *a, true
	b.Event, b.Code, b.Generation, b.Index, b.Team, b.Projectile = a.event, a.code, a.Generation, a.Index, a.Source.Team, a.projectile
	if b.SetImpact(a.w.rules, &a.Impact); a.named {
		b.Name = a.Cause
	}
	return b
}

// incomingHost is a World as an incoming.Host.
type incomingHost World

func (w *incomingHost) Explain(b *entry, h ability.Hit) {
	w.rewinds.victim.Explain(&b.Attack.Attack, h)
}

func (w *incomingHost) Drop(b *entry) { b.Attack.Land(b.Attack.hit, b.Origin) }

func (w *incomingHost) Land(b *entry, h ability.Hit, from geom.Vec3, at incoming.Arrival) {
	a := &b.Attack
	switch a.arrival = at; b.Form {
	case wire.FormHit:
		a.Land(a.hit, from)
	case wire.FormBolt:
		k, ticks := Arrival{a.flight, h, at.Feet}, history.Since(h.Tick, b.Tick)
		k.Flight.Age, k.Flight.Flown, k.Flight.arrival = k.Flight.Age+ticks, k.Flight.Flown+ticks, at
		w.queues.Arrivals.add(&k)
	default:
		a.Land(h, from)
		w.scratch.hit[0] = h
		a.FollowUp(w.scratch.hit[:])
	}
}

var kindOfEvent = map[wire.EventKind]AttackKind{
	wire.EventSwing: SwingAttack, wire.EventBurst: BurstAttack, wire.EventSplash: BurstAttack, wire.EventImpact: ProjectileAttack,
}

func (w *incomingHost) Foresee(b *wire.Incoming, impact ability.Impact, h ability.Hit, from geom.Vec3, at incoming.Arrival) {
	a := Attack{
		Kind: kindOfEvent[b.Event], Source: Source{Ref: Ref{Entity: b.Source}, Team: b.Team}, Cause: b.Name, Generation: b.Generation, Index: b.Index,
		Query: ability.Query{Origin: b.Origin, Direction: b.Direction.Unit()}, Impact: impact,
		w: (*World)(w), event: b.Event, code: b.Code, named: b.Name != "", arrival: at,
	}
	a.Land(h, from)
}

// incomingSystem has a character meet what its command's view has reached.
func incomingSystem(w *World) func(*Character) {
	return func(c *Character) {
		if c.player != nil {
			c.player.incoming.Meet(&c.actor)
		} else if !w.core.Server {
			w.incoming.Predict(&c.actor, w.scene.Predicting.Incoming)
		}
	}
}

// overdueSystem lands what has waited for as long as it may.
func overdueSystem(w *World) func() {
	return func() {
		for p := range w.players.ByID() {
			p.incoming.LandOverdue()
		}
	}
}
