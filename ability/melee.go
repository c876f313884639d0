package ability

import (
	"cmp"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Guard makes an ability block what comes from in front. It is up during the ability's Channel
// or, with none, from the end of its Cast for as long as it is held or awaits.
type Guard struct {
	// Arc is how far to either side of its facing the character is covered, in radians. Unset,
	// it is the front half.
	Arc float32 `unset:"the front half"`
	// Stops says which attacks the guard blocks.
	Stops Attacks `unset:"all four"`
	// Passes is the share of the damage that gets through. A blocked blow loses its push and its effects.
	Passes float32
	// Stamina names an attribute that pays Cost for each point of damage that is blocked. A blow
	// that it cannot pay for breaks the guard: that blow lands whole, and the ability ends.
	Stamina string
	// Cost is the Stamina paid for each point of damage that is blocked. Unset, it is one.
	Cost float32 `unset:"one"`
	// Broken names the effects that the character takes as its guard breaks.
	Broken []string
	// Parry is for how long a guard that has just gone up parries. A parried blow does nothing,
	// and costs nothing.
	Parry time.Duration
	// Stagger names the effects that an attacker takes when its swing or its burst is parried.
	Stagger []string
}

// Attacks is a set of kinds of attack. Zero is all of them.
type Attacks uint8

// A cone and a projectile's splash are bursts.
const (
	Shots Attacks = 1 << iota
	Swings
	Bursts
	Projectiles
)

// Poise names the attribute that an Impact's Poise is taken from. A game declares it if it wants it.
const Poise = "Poise"

// Sustain keeps one section of an ability's montage going for as long as the ability is held.
// In a Combo, that is while the button that led to the section's step is down. If such a step is
// sustained at its end, letting go takes its first Branch.
type Sustain struct {
	Section string
	// At is the time in the section at which the pose is kept. Unset, it is the section's end.
	At time.Duration `unset:"the section's end"`
	// Loop plays the section again and again, in place of keeping a pose. In a Combo each
	// round is a step, which strikes afresh.
	Loop bool
}

// Warp turns the character to the enemy nearest to its aim, and scales the root motion of the
// section that is playing so as to arrive there by the section's "hit" notify, or else its end. It
// follows the target as the player sees it, and faces it until "hit_end". Make it a Combo's Do, or the Start of an ability that
// has a Montage. With nobody in range, the section moves as it was animated.
type Warp struct {
	// Range is how far away the target may be, and so the most that the character is moved, in metres.
	Range float32
	// Angle is how far off the aim the target may be, in radians. Unset, it is 0.7.
	Angle float32 `unset:"0.7"`
	// Gap is how far from the target's feet to stop, in metres. Unset, it is one.
	Gap float32 `unset:"one"`
	// Filter narrows whom it goes for.
	Filter Filter
}

// Do picks the target.
func (w Warp) Do(c Context) {
	facing := geom.Direction(c.Self().Input().Yaw, 0)
	var target ecs.ID
	nearest := float32(-2)
	for _, h := range c.Find(Query{Origin: middle(c), Direction: facing, Radius: w.Range, Angle: cmp.Or(w.Angle, 0.7), Targets: Enemies, Filter: w.Filter}) {
		if cos := h.Direction.Flat().Unit().Dot(facing); h.Target != 0 && cos > nearest {
			target, nearest = h.Target, cos
		}
	}
	c.Self().Warp(target, cmp.Or(w.Gap, 1), w.Range)
}
