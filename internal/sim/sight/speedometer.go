package sight

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/abilities"
	"github.com/afterblow/afterblow/internal/sim/motion"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Line of sight must know how far a client may have predicted its character to go. So the
// speed that a character gains within its own commands is measured, whatever code gave it:
// first in a rehearsal, and then all through the match. What others do to it between
// commands does not count, since its client learns of that with the enemies that it uncovers.

const (
	// speedNoise, in metres a second, is less than counts as a gain.
	speedNoise = 0.25
	// A step that speed does not explain is a blink from shortestBlink metres on. One beyond
	// LongestBlink is a journey to another place: to allow for it would uncover the whole level.
	shortestBlink, LongestBlink = 0.5, 20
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
		return &b.Kinds[c.Identity.Kind]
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
		return did.Speed <= known.Speed+speedNoise && did.Blink <= known.Blink*1.1 && c.abilities.Usable(&c.numbers().Abilities.All[i])
	})
}

// Character is a component: what the fog knows of one character.
type Character struct {
	f *Fog
	*scene.Figure
	mover     *motion.Mover
	abilities *abilities.Machine
	speedometer
	// Thrown is what the blows that wait for its player may do to it. Its client predicts those too.
	Thrown rules.Move
}

// Start readies that of a new character.
func (c *Character) Start(f *Fog, mover *motion.Mover, abilities *abilities.Machine) {
	c.f, c.Figure, c.mover, c.abilities = f, mover.Figure, mover, abilities
}

// numbers returns the rules that its commands run under.
func (c *Character) numbers() *rules.Rules { return c.f.rules.At(c.Clock.Revision) }

func (c *Character) awaitsBlast() bool {
	blasts := engine.Component[components.Blasts](c.f.core, c.ID, rules.Blasts)
	return blasts != nil && *blasts != components.Blasts{}
}

// Rehearse has all that is measured from now on laid to one move, or for nil to none.
func (c *Character) Rehearse(m *rules.Move) {
	if c.f.moves = (moveBounds{rehearsed: m}); m != nil {
		c.f.moves.Kinds = []rules.Move{}
	}
}

// Abandon ends a rehearsal that the game's code has cut short. What was under way may last for some seconds.
func (c *Character) Abandon(seconds float32) {
	c.MeasureCommand()
	for i := 0; c.f.moves.rehearsed != nil && i < len(c.bursts); i++ {
		if c.bursts[i].floor != 0 {
			c.f.moves.rehearsed.Bursts[i].Seconds = seconds
		}
	}
}

// Busy reports whether anything that the character has begun may yet move it.
func (c *Character) Busy() bool {
	return c.Animation.State.Montage != 0 || c.awaitsBlast() || c.impulse > 0 || c.bursts != [rules.Directions]burst{} ||
		slices.ContainsFunc(c.abilities.Abilities.Running[:], func(a components.Activation) bool { return a.Generation != 0 })
}

// Abilities returns its state machine, for a rehearsal.
func (c *Character) Abilities() *abilities.Machine { return c.abilities }

// Impelled notes an impulse, in a rehearsal.
func (c *Character) Impelled(speed float32) {
	if c.f.moves.rehearsed != nil {
		c.impulse += speed
	}
}

// Warped notes, in a rehearsal, how far a warp may go. There it has no target to go to.
func (c *Character) Warped(metres float32) {
	if m := c.f.moves.rehearsed; m != nil {
		m.Lunge = max(m.Lunge, metres)
	}
}

// Act runs an action of an activation, and lays to its ability how that moves the character.
func (c *Character) Act(action ability.Action, x ability.Context, ability int) {
	if !c.f.moves.on() || c.f.moves.rehearsed != nil {
		action.Do(x)
		return
	}
	before := c.readSpeed()
	action.Do(x)
	c.abilities.Checked()
	c.measureAction(ability, x.Generation(), &before)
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
	m := c.Motion
	r := reading{velocity: m.Velocity, push: m.Push, run: c.runSpeed(), at: c.Transform.Position, teleports: c.Transform.Teleports, base: c.Base.Entity}
	r.speeds = [...]float32{max(r.run, m.Velocity.Flat().Len(), m.Push.Len()), max(m.Velocity.Y, 0), max(-m.Velocity.Y, 0)}
	return r
}

// MeasureFrom begins a command.
func (c *Character) MeasureFrom() {
	c.mover.Started = *c.Transform
	c.Disregard()
}

// Disregard leaves out of the measure what others have done since the last reading, and ends its bursts.
func (c *Character) Disregard() {
	if !c.f.moves.on() {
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

// MeasureCommand ends a command, and lays to the kind what no action has done.
func (c *Character) MeasureCommand() {
	s, seconds := &c.speedometer, c.numbers().Seconds
	if !c.f.moves.on() {
		return
	}
	before, now := &s.last, c.readSpeed()
	// A base lends its velocity to whoever leaves it, and a warp is known by its range.
	if now.base != before.base || c.Base.Attached || c.mover.Warping() {
		s.last, s.bursts = now, [rules.Directions]burst{}
		return
	}
	var explained [rules.Directions]float32
	step := now.at.Sub(c.mover.Started.Position)
	for i, metres := range directed(step) {
		explained[i] = max(before.speeds[i], now.speeds[i]) * seconds
		if i != rules.Along && (c.Motion.Grounded || now.velocity != geom.Vec3{}) { // the ground lifts and lowers it
			explained[i] += c.Kind.Standing.StepHeight + explained[rules.Along]*c.steepest()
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
			known := &c.f.moves.of(c, b.ability).Bursts[i]
			known.Seconds = max(known.Seconds, b.seconds)
		}
	}
	if m := c.f.moves.rehearsed; m != nil {
		m.Impulse = max(m.Impulse, s.impulse)
	}
	s.last, s.impulse = now, 0
}

func (c *Character) measureGains(ability int, g components.Generation, before, now *reading) {
	bounds, k := &c.f.moves, c.Kind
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
		if b := &c.bursts[i]; b.floor == 0 || b.ability != ability {
			if *b = (burst{ability: ability, generation: g, floor: speedNoise}); i == rules.Along {
				b.floor += before.run
			}
		}
	}
}

func (c *Character) measureBlink(ability int, step geom.Vec3, explained *[rules.Directions]float32) {
	if !(step.Len() <= LongestBlink) {
		return
	}
	for i, metres := range directed(step) {
		if metres-explained[i] >= shortestBlink && (ability >= 0 || !c.f.moves.explains(c, i, rules.Burst{Blink: metres - explained[i]})) {
			known := &c.f.moves.of(c, ability).Bursts[i]
			known.Blink = max(known.Blink, metres)
		}
	}
}

func directed(v geom.Vec3) [rules.Directions]float32 {
	return [...]float32{v.Flat().Len(), max(v.Y, 0), max(-v.Y, 0)}
}

// steepest returns the metres that the character can climb for each that it walks.
func (c *Character) steepest() float32 {
	cos := max(c.Kind.Standing.MinGroundY, 0.1)
	return float32(math.Sqrt(float64(max(1-cos*cos, 0)))) / cos
}
