package systems

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// Line of sight must know how far a client may have predicted its character to go. So the
// speed that a character gains within its own commands is measured, whatever code gave it:
// first in a rehearsal, and then all through the match. What others do to it between
// commands does not count, since its client learns of that with the enemies that it uncovers.

const (
	// speedNoise, in metres a second, is less than counts as a gain.
	speedNoise = 0.25
	// A step that speed does not explain is a blink from shortestBlink metres on. One beyond
	// longestBlink is a journey to another place: to allow for it would uncover the whole level.
	shortestBlink, longestBlink = 0.5, 20
)

// moveBounds is what has been measured. It is empty in a game without Sight, and on a client.
type moveBounds struct {
	rules.Moves
	// moving lists the abilities whose Move is not zero.
	moving []int
	// rehearsed, in a rehearsal, is given all that is measured.
	rehearsed *rules.Move
}

func (b *moveBounds) on() bool { return b.Kinds != nil }

// of returns the move of an ability, or for -1 that of the character's kind.
func (b *moveBounds) of(c *Character, ability int) *rules.Move {
	switch {
	case b.rehearsed != nil:
		return b.rehearsed
	case ability < 0:
		return &b.Kinds[c.kindIndex]
	}
	if !slices.Contains(b.moving, ability) {
		b.moving = append(b.moving, ability)
	}
	return &b.Abilities[ability]
}

// explains reports whether one of a character's abilities is known to do as much as a burst.
// What an ability sets going, such as root motion, then is not laid to the whole kind.
func (b *moveBounds) explains(c *Character, direction int, did rules.Burst) bool {
	return slices.ContainsFunc(b.moving, func(i int) bool {
		known := b.Abilities[i].Bursts[direction]
		return did.Speed <= known.Speed+speedNoise && did.Blink <= known.Blink*1.1 && c.abilities.Usable(&c.rules.Abilities.All[i])
	})
}

// speedometer follows one character.
type speedometer struct {
	last reading
	// bursts are those under way.
	bursts [rules.Directions]burst
	// impulse is the sum of those since the last reading.
	impulse float32
}

// reading is how a character moves at one point in a command.
type reading struct {
	speeds         [rules.Directions]float32
	velocity, push geom.Vec3
	run            float32
	at             geom.Vec3
	teleports      uint8
	base           ecs.ID
}

// burst lasts until the speed is back at floor. A zero floor is none.
type burst struct {
	ability        int
	generation     components.Generation
	floor, seconds float32
}

// runSpeed returns how fast the character would run if nothing slowed it.
func (c *Character) runSpeed() float32 {
	return max(c.abilities.Value(rules.MoveSpeed), 0) * max(c.abilities.Modifiers.Products[rules.MoveSpeedModifier], 1)
}

func (c *Character) readSpeed() reading {
	m := c.figure.Motion
	r := reading{velocity: m.Velocity, push: m.Push, run: c.runSpeed(), at: c.figure.Transform.Position, teleports: c.figure.Transform.Teleports, base: c.figure.Base.Entity}
	r.speeds = [...]float32{max(r.run, m.Velocity.Flat().Len(), m.Push.Len()), max(m.Velocity.Y, 0), max(-m.Velocity.Y, 0)}
	return r
}

// measureFrom begins a command. What others have done since the last ends its bursts.
func (c *Character) measureFrom() {
	if !c.w.moves.on() {
		return
	}
	s, now := &c.speedometer, c.readSpeed()
	if now.velocity.Sub(s.last.velocity).Len()+now.push.Sub(s.last.push).Len() > speedNoise || now.run != s.last.run {
		s.bursts = [rules.Directions]burst{}
	}
	s.last = now
}

// measureAction lays to an ability what its action has done since a reading.
func (c *Character) measureAction(ability int, g components.Generation, before *reading) {
	s, now := &c.speedometer, c.readSpeed()
	for i := range s.bursts {
		if b := &s.bursts[i]; b.ability == ability && b.generation != g {
			b.generation, b.seconds = g, 0
		}
	}
	c.measureGains(ability, g, before, &now)
	c.measureBlink(ability, now.at.Sub(before.at), &[rules.Directions]float32{})
	s.last = now
}

// measureCommand ends a command, and lays to the kind what no action has done.
func (c *Character) measureCommand() {
	s, seconds := &c.speedometer, c.rules.Seconds
	if !c.w.moves.on() {
		return
	}
	before, now := &s.last, c.readSpeed()
	// A base lends its velocity to whoever leaves it.
	if now.base != before.base || c.figure.Base.Attached {
		s.last, s.bursts = now, [rules.Directions]burst{}
		return
	}
	var explained [rules.Directions]float32
	step := now.at.Sub(c.mover.Started.Position)
	for i, metres := range directed(step) {
		explained[i] = max(before.speeds[i], now.speeds[i]) * seconds
		if i != rules.Along && (c.figure.Motion.Grounded || now.velocity != geom.Vec3{}) { // the ground lifts and lowers it
			explained[i] += c.figure.Kind.Standing.StepHeight + explained[rules.Along]*c.steepest()
		}
		// Code that writes the Transform has a speed, though no Velocity tells it.
		if over := metres - explained[i]; over > 0.02 && over < shortestBlink && now.teleports == c.mover.Started.Teleports {
			now.speeds[i] = metres / seconds
		}
	}
	c.measureGains(-1, 0, before, &now)
	c.measureBlink(-1, step, &explained)
	for i := range s.bursts {
		if b := &s.bursts[i]; b.floor == 0 || now.speeds[i] <= b.floor {
			*b = burst{}
		} else {
			b.seconds += seconds
			known := &c.w.moves.of(c, b.ability).Bursts[i]
			known.Seconds = max(known.Seconds, b.seconds)
		}
	}
	if m := c.w.moves.rehearsed; m != nil {
		m.Impulse = max(m.Impulse, s.impulse)
	}
	s.last, s.impulse = now, 0
}

func (c *Character) measureGains(ability int, g components.Generation, before, now *reading) {
	bounds, k := c.w.moves, c.figure.Kind
	usual := [...]float32{before.run, 0, before.speeds[rules.Down] + k.Gravity}
	if k.Jump != 0 && !k.Still {
		usual[rules.Up] = k.JumpSpeed
	}
	// A steep slope turns a fall aside, which gains nothing.
	deflected := before.velocity.Y < 0 && now.velocity.Len() <= before.velocity.Len()+k.Gravity+0.01 && now.speeds[rules.Along] == now.velocity.Flat().Len()
	for i, speed := range now.speeds {
		if speed <= before.speeds[i] || speed <= usual[i]+speedNoise || i == rules.Along && deflected ||
			ability < 0 && bounds.explains(c, i, rules.Burst{Speed: speed}) {
			continue
		}
		known := &bounds.of(c, ability).Bursts[i]
		known.Speed = max(known.Speed, speed)
		if b := &c.speedometer.bursts[i]; b.floor == 0 || b.ability != ability {
			if *b = (burst{ability: ability, generation: g, floor: speedNoise}); i == rules.Along {
				b.floor += before.run
			}
		}
	}
}

func (c *Character) measureBlink(ability int, step geom.Vec3, explained *[rules.Directions]float32) {
	if !(step.Len() <= longestBlink) {
		return
	}
	for i, metres := range directed(step) {
		if metres-explained[i] >= shortestBlink && (ability >= 0 || !c.w.moves.explains(c, i, rules.Burst{Blink: metres - explained[i]})) {
			known := &c.w.moves.of(c, ability).Bursts[i]
			known.Blink = max(known.Blink, metres)
		}
	}
}

func directed(v geom.Vec3) [rules.Directions]float32 {
	return [...]float32{v.Flat().Len(), max(v.Y, 0), max(-v.Y, 0)}
}

// steepest returns the metres that the character can climb for each that it walks.
func (c *Character) steepest() float32 {
	cos := max(c.figure.Kind.Standing.MinGroundY, 0.1)
	return float32(math.Sqrt(float64(max(1-cos*cos, 0)))) / cos
}
