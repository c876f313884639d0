package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/sim/scene"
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

// Rewind is the other characters and the bodies in one view, for hit tests. It leaves out the
// dead, those that its player was never sent, and everyone while combat is off. It reads
// history, and never moves the live world. A result is good until its next test.
type Rewind struct {
	w     *World
	tests *scene.Rewind
	// shot is the last that it was opened for in a system's turn, if By is set. Pellets share their poses.
	shot scene.Request
	turn uint64
}

// Rewind returns what the character's player saw at its latest command; a
// monster sees the present. It is good until Rewind or Find is next called in this
// world. In predicted code a client tests what it drew, and so gets the
// server's answer in OnDemand and Capsule modes.
func (c *Character) Rewind() *Rewind {
	from := c.source()
	return c.w.rewinds.query.open(scene.Request{Side: from.side(c.w), By: c.figure, View: c.figure.View})
}

// Find returns what a query from an entity meets now, on the server, nearest first. It is
// good until the next call, or the next to Character.Rewind.
func (w *World) Find(from ecs.ID, q ability.Query) []ability.Hit {
	a := newAttack(w, w.Source(from), q, ability.Impact{})
	return w.rewinds.query.open(a.request()).Find(a.Query)
}

func (r *Rewind) open(q scene.Request) *Rewind {
	r.shot.By = nil
	r.tests.Open(q)
	return r
}

func (a *Attack) request() scene.Request {
	q := scene.Request{
		Side: a.Source.side(a.w), Tick: a.w.core.Tick, Ignore: a.Source.Ref.Entity,
		Exact:  a.Kind == SwingAttack, // a sword's tip is too fast for blended poses
		Swing:  a.Kind == SwingAttack,
		Within: geom.Sphere{Center: a.Query.Origin, Radius: a.Query.Range + a.Query.Radius},
	}
	if a.By != nil {
		q.By, q.View = a.By.figure, a.view
		q.Self, q.Feet = a.Kind == BurstAttack && a.Query.Targets.Has(ability.Self) && !a.By.gone(), a.feet
	}
	return q
}

// Rewind returns the view in which the attack is judged, and counts a shot in the match's Stats.
// A blast meets those who were hidden from its attacker too, as does any attack in a game with
// Sight. It is good until the next attack's or projectile's.
func (a *Attack) Rewind() *Rewind {
	w, r, q := a.w, &a.w.rewinds.attacks, a.request()
	q.Hidden = a.Kind == BurstAttack || w.rules.Sight.On
	if a.Kind != ShotAttack {
		return r.open(q)
	}
	if turn := w.actors.Pass.Turns; q.By == nil || q != r.shot || turn != r.turn {
		r.open(q)
		r.shot, r.turn = q, turn
	}
	r.tests.CountShot(a.view.Clamp)
	return r
}

// Find returns what a query meets, nearest first. A ray's last hit is where it ended.
func (r *Rewind) Find(q ability.Query) []ability.Hit {
	q.Direction = scene.Unit(q.Direction)
	return r.tests.Find(&q)
}

// Crossing is a character, or a body with health, within a swing's reach.
// Its fields are the ID, and the Step that it takes.
type Crossing = scene.Crossing

// InReach returns those whom a swing could hit, each with the step that it takes during the
// swing's command, as the swinger sees that.
func (r *Rewind) InReach(s *Swing) []Crossing { return r.tests.InReach(&s.Query, s.lastView) }

// Cut returns those whom a swing's blade touches, and no wall hides from its eye. It meets them
// as they were with some of their step still to come.
func (r *Rewind) Cut(s *Swing, blade geom.Capsule, toCome geom.Vec3) []ability.Hit {
	return r.tests.Cut(&s.Query, blade, s.Eye, toCome)
}

// Fly returns the first thing that a step meets, in the tick in which the characters and the
// bodies come to where the view has them.
func (r *Rewind) Fly(s *flight.Step) (h ability.Hit, touch flight.Touch, stopped bool) {
	return r.tests.Fly(s)
}

// Breakable reports whether a body has health in the view.
func (r *Rewind) Breakable(body ecs.ID) bool { return r.tests.Breakable(body) }

// Outlived reports whether the view has a character in a later life than a reference names.
func (r *Rewind) Outlived(ref Ref) bool {
	life, seen := r.tests.Life(ref.Entity)
	return seen && life != ref.Life
}

// Seen returns an entity's component as a character's player saw it, at its latest command.
// A monster sees the present. It gives the same answer on both sides, so predicted code may act on
// it. The component must be declared with ecs.Component.Rewound.
//
// It returns false if the player did not see the entity with that component.
func Seen[T any](by ability.Character, id ecs.ID) (value T, ok bool) {
	c := by.(*Character)
	return scene.Seen[T](c.figure, id)
}
