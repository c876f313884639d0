// Package bot plays the arena from what a client's frames show, and from
// nothing else.
package bot

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

const (
	thinkEvery = 150 * time.Millisecond
	turnSpeed  = 9    // radians a second
	aimError   = 0.40 // metres at the target, as a standard deviation
	swordReach = 2.2
	rideTime   = 10 * time.Second // on top of a plan's, to get there and be carried
)

// Bot is one player's mind.
type Bot struct {
	random       *rand.Rand
	now, thought time.Duration
	in           ability.Input

	target  ecs.ID
	visible bool
	// A plan lasts a few seconds: close in with the sword, or fire on the way
	// to a goal.
	replan    time.Duration
	brawling  bool
	goal      geom.Vec3
	legs      legs
	sidestep  float32
	crouching bool
	lean      ability.Button
	// sparring is true while the host has it use only its sword.
	sparring bool
	// guarding is until when it holds its guard up.
	guarding time.Duration
	// ride, if set, is the body that the plan is to stand on.
	ride *level.Ride
	// wander drifts towards drift, and spoils the aim.
	wander, drift geom.Vec3
}

// New returns a bot whose choices follow from a seed.
func New(seed uint64) *Bot {
	// Finding the ways in a frame would take long enough to stall.
	level.Arena.Spots()
	level.Yard.Spots()
	return &Bot{random: rand.New(rand.NewPCG(seed, 0xb07))}
}

// Play returns the input for the frame after f.
func (b *Bot) Play(f *client.Frame) ability.Input {
	if !f.Ready || f.Self == nil {
		return ability.Input{}
	}
	dt := float32(min(max(f.Elapsed-b.now, 0), 200*time.Millisecond).Seconds())
	b.now, b.in.Pressed, b.in.Held = f.Elapsed, 0, 0
	for _, e := range f.Events {
		if t, ok := e.(client.Teleport); ok {
			b.in.Yaw, b.in.Pitch, b.replan = t.Yaw, 0, 0
		}
	}
	if !f.Self.Alive() || !arena.Fighting(f.Phase) {
		return ability.Input{Yaw: b.in.Yaw}
	}
	if b.now-b.thought >= thinkEvery || b.now < b.thought {
		b.thought = b.now
		b.think(f)
	}
	b.steer(f, dt)
	return b.in
}

func (b *Bot) chance(p float64) bool { return b.random.Float64() < p }

func chest(c *client.Character) geom.Vec3 {
	if c.Stance == components.Crouching {
		return c.Position.Add(geom.Vec3{Y: 0.7})
	}
	return c.Position.Add(geom.Vec3{Y: 1.15})
}

// look picks the nearest enemy, preferring those in sight.
func (b *Bot) look(f *client.Frame) *client.Character {
	var best *client.Character
	least := float32(math.MaxFloat32)
	b.target, b.visible = 0, false
	for i := range f.Characters {
		c := &f.Characters[i]
		if c.Team == f.Self.Team() || c.Stance == components.Down {
			continue
		}
		to := chest(c).Sub(f.Eye)
		if to.Len() >= least {
			continue
		}
		_, hidden := f.Self.Obstacles(systems.Seeing).Raycast(geom.Ray{Origin: f.Eye, Dir: to.Unit()}, to.Len())
		cost := to.Len()
		if hidden {
			cost += 100
		}
		if cost < least {
			best, least, b.target, b.visible = c, cost, c.ID, !hidden
		}
	}
	return best
}

func (b *Bot) think(f *client.Frame) {
	enemy, here, ground := b.look(f), f.Self.Position(), b.legs.enter(f)
	if spars := arena.Spars(f.Entities, f.Match); spars != b.sparring {
		b.sparring, b.replan = spars, 0
	}
	if b.now >= b.replan || here.Sub(b.goal).Len() < 1 && !b.brawling && b.ride == nil {
		b.plan(ground, here, enemy)
	}
	if b.ride != nil {
		b.board(f)
	} else if b.brawling && enemy != nil {
		b.goal = enemy.Position
	}
	if b.chance(0.25) {
		b.sidestep = float32(b.random.IntN(3)-1) * 0.6
	}
	normal := func() float32 { return float32(b.random.NormFloat64() * aimError) }
	b.drift = geom.Vec3{X: normal(), Y: normal(), Z: normal()}
	b.crouching = b.crouching && b.chance(0.8) || !b.brawling && b.chance(0.02)
	if b.lean = 0; b.visible && f.Self.Has(level.YardZone) && b.sidestep == 0 {
		b.lean = arena.LeanLeft << (b.now / time.Second % 2)
	}
	if enemy != nil {
		b.in.Pressed = b.useKit(f, enemy.Position.Sub(here).Len())
		if enemy.Montage == "combo" && enemy.Position.Sub(here).Len() < swordReach && b.chance(0.2) {
			b.guarding = b.now + 600*time.Millisecond
		}
	}
}

// board heads for the ride's spot, as that is now, or for its landing.
func (b *Bot) board(f *client.Frame) {
	b.goal = b.ride.Landing
	if i := slices.IndexFunc(f.Bodies, func(body client.Body) bool { return body.Name == b.ride.Body }); i >= 0 {
		b.goal = f.Bodies[i].Position.Add(f.Bodies[i].Rotation.Rotate(b.ride.Spot))
	}
}

// plan picks a ride, or a spot that is a good fighting distance from the enemy.
func (b *Bot) plan(ground *level.Map, here geom.Vec3, enemy *client.Character) {
	b.replan = b.now + 2*time.Second + time.Duration(b.random.Int64N(int64(3*time.Second)))
	if b.ride = nil; len(ground.Rides) > 0 && !b.sparring && b.chance(0.2) {
		b.ride, b.brawling, b.replan = &ground.Rides[b.random.IntN(len(ground.Rides))], false, b.replan+rideTime
		return
	}
	b.brawling = b.sparring || b.chance(0.14)
	for range 12 {
		b.goal = b.legs.somewhere(here, b.random)
		if enemy == nil {
			return
		}
		if d := b.goal.Sub(enemy.Position).Len(); d > 4 && d < 11 {
			return
		}
	}
}

// useKit returns what to press. Bots press some things that their gauges say
// are not ready, as people do.
func (b *Bot) useKit(f *client.Frame, distance float32) (press ability.Button) {
	step, swinging := f.Self.Combo()
	ammo, health := f.Self.Attribute(arena.Ammo), f.Self.Attribute(ability.Health)
	for _, option := range []struct {
		button ability.Button
		wanted bool
		odds   float64
	}{
		{arena.Heavy, swinging && step.Hit, 0.4},
		{arena.Light, b.visible && distance < swordReach || swinging && b.brawling, 0.8},
		{arena.Reload, ammo < 1 || !b.visible && ammo < arena.Magazine/2, 1},
		{arena.Heal, health < 45 && !b.visible, 0.8},
		{arena.Heal, !b.visible, 0.02},
		{arena.Shield, health < 50 && b.visible, 0.3},
		{arena.Shield, b.visible, 0.01},
		{arena.Smoke, b.visible && health < 70 && f.Self.Has(level.YardZone) || distance < 12 && b.lean != 0, 0.03},
		{arena.Throw, !b.sparring && b.visible && distance > 5 && distance < 16, 0.03},
		{arena.Dash, b.brawling && distance > 4, 0.3},
		{arena.Dash, true, 0.04},
		{arena.Haste, true, 0.02},
		{arena.Jump, true, 0.03},
	} {
		if option.wanted && b.chance(option.odds) {
			return option.button
		}
	}
	return 0
}

// steer turns towards the target, and walks the route whichever way it faces.
func (b *Bot) steer(f *client.Frame, dt float32) {
	here := f.Self.Position()
	way := b.legs.steer(f, b.goal, dt)
	look, distance := way.Heading, float32(math.MaxFloat32)
	enemy := f.Character(b.target)
	if enemy != nil && b.visible {
		b.wander = b.wander.Lerp(b.drift, min(12*dt, 1))
		look = chest(enemy).Add(b.wander).Sub(f.Eye)
		distance = enemy.Position.Sub(here).Len()
	}
	if look == (geom.Vec3{}) {
		look = geom.Direction(b.in.Yaw, 0)
	}
	if cast, ok := f.Self.Casting(); ok && cast.Ability == "grenade" {
		look.Y += look.Dot(look) * 0.012 // what it falls on the way
	}
	yaw, pitch := look.Angles()
	off, most := geom.WrapAngle(yaw-b.in.Yaw), turnSpeed*dt
	b.in.Yaw, b.in.Pitch = geom.WrapAngle(b.in.Yaw+min(max(off, -most), most)), b.in.Pitch+min(max(pitch-b.in.Pitch, -most), most)

	b.in.SetHeading(way.Heading)
	if b.brawling && distance < 1.2 {
		b.in.Forward, b.in.Strafe = 0, b.sidestep
	} else if b.visible && !way.OnLink {
		b.in.Strafe += b.sidestep
	}
	if b.now < b.guarding {
		b.in.Held |= arena.Guard
	}
	if b.in.Held |= b.lean; b.crouching {
		b.in.Held |= arena.Crouch
	}
	if enemy != nil && b.visible && distance > swordReach && max(off, -off) <= most+0.02 && !b.sparring {
		b.in.Held |= arena.Fire
	}
}
