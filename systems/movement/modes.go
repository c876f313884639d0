package movement

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// The tags that a character has in each mode. Each comes from an endless effect of the same name,
// which a game may declare itself, to add modifiers or more tags.
const (
	Climbing = "State.Climbing"
	Swimming = "State.Swimming"
	Mantling = "State.Mantling"
)

// step is one command of one character.
type step struct {
	*systems.Character
	motion *components.Motion
	k      systems.Controller
	in     ability.Input
}

// Modes is afterblow.modes, a Predicted system. It mantles, climbs ladders and swims. In a command
// in which it does none of them, Walk moves the character.
func Modes(w *systems.World) func(*systems.Character) {
	mantles, climbs, swims := w.HasEffect(Mantling), w.HasEffect(level.Ladder) && w.HasEffect(Climbing), w.HasEffect(level.Water) && w.HasEffect(Swimming)
	if !mantles && !climbs && !swims {
		return nil
	}
	ledges := w.HasEffect(level.Ledge)
	walkers := ecs.NewQuery[walker](w.Entities())
	return func(c *systems.Character) {
		e, _ := walkers.Get(c.ID())
		s := step{c, e.motion, c.Controller(), c.Input()}
		if s.motion.HitStop > 0 {
			return
		}
		free := !s.k.Off && c.Alive()
		mantling := mantles && s.hold(Mantling, free && s.mantle(ledges, swims))
		// A knockback, a dash or root motion takes a character off a ladder.
		climbing := climbs && s.hold(Climbing, free && !mantling && s.motion.PushFor == 0 && s.k.RootMotion == geom.Vec3{} && s.climb())
		_ = swims && s.hold(Swimming, free && !mantling && !climbing && s.swim())
	}
}

// hold gives or takes away a mode's tag, and returns on.
func (s *step) hold(mode string, on bool) bool {
	if had := s.Has(mode); on && !had {
		s.ApplyEffect(mode, 0)
	} else if had && !on {
		s.RemoveEffect(mode)
	}
	return on
}

// climb goes up as the character moves at the ladder, and down as it moves away or looks well down.
func (s *step) climb() bool {
	const cling, lookingDown, leap = 1.5, -0.7, 4 // m/s, radians, m/s
	if !s.Has(level.Ladder) || s.k.ClimbSpeed == 0 {
		return false
	}
	ladder, _ := s.Zone(level.Ladder)
	toward := geom.Vec3{Z: 1}
	if ladder.HalfSize.X < ladder.HalfSize.Z {
		toward = geom.Vec3{X: 1}
	}
	if toward = ladder.Rotation.Rotate(toward).Flat().Unit(); toward.Dot(ladder.Position.Sub(s.Position())) < 0 {
		toward = toward.Scale(-1)
	}
	if s.onLanding(&ladder, toward) {
		return false
	}
	heading, on := s.in.Heading(), s.Has(Climbing)
	up := heading.Dot(toward)
	side := heading.Sub(toward.Scale(up))
	if s.in.Pitch < lookingDown && !s.motion.Grounded {
		up = min(up, -up)
	}
	switch falling := !s.motion.Grounded && s.motion.Velocity.Y < 0; {
	case on && s.in.Pressed&s.k.Jump != 0:
		s.motion.Velocity = toward.Scale(-leap).Add(geom.Vec3{Y: s.k.JumpSpeed / 2})
		return false
	case on && s.motion.Grounded && up <= 0, !on && (up < 0.3 && !falling || s.motion.Velocity.Dot(toward) < -leap/2 && s.motion.Velocity.Y > 0):
		return false
	}
	speed := s.k.ClimbSpeed
	if s.k.Speed == 0 {
		speed = 0
	}
	if up < 0 { // pressed to the rim of a landing, its round foot would ride back up
		toward = geom.Vec3{}
	}
	s.Move(toward.Scale(cling).Add(side.Scale(speed / 2)).Add(geom.Vec3{Y: float32(up * speed)}))
	return true
}

// onLanding reports whether the character is behind a ladder that reaches above its landing.
func (s *step) onLanding(ladder *level.Place, toward geom.Vec3) bool {
	around, at := s.Obstacles(systems.Walking), s.Position().Add(geom.Vec3{Y: s.k.Radius})
	at = at.Add(toward.Scale(ladder.Position.Sub(at).Dot(toward)))
	ground := func(side float32) (systems.Contact, bool) {
		return around.Raycast(geom.Ray{Origin: at.Add(toward.Scale(side * s.k.Radius)), Dir: geom.Vec3{Y: -1}}, float32(2*ladder.HalfSize.Y)+s.k.Height)
	}
	own, stands := ground(-1)
	far, drops := ground(1)
	return stands && drops && far.Distance-own.Distance > s.k.StepHeight && far.Normal.Y > 0
}

// swim goes where the character aims, once the water is up to its chest. Jump rises and Crouch dives.
func (s *step) swim() bool {
	const chest, ripple, drag = 0.65, 0.05, 3 // of its height; metres; how much slower than on land it gains speed
	if !s.Has(level.Water) || s.k.SwimSpeed == 0 {
		return false
	}
	water, _ := s.Zone(level.Water)
	depth := water.Top() - s.Position().Y - float32(chest*s.k.Height)
	if depth < -ripple || depth < 0 && s.motion.Grounded {
		return false
	}
	wish := geom.Direction(s.in.Yaw, s.in.Pitch).Scale(s.in.Forward).Add(ability.Input{Yaw: s.in.Yaw, Strafe: s.in.Strafe}.Heading())
	if s.in.Held&s.k.Jump != 0 {
		wish.Y++
	}
	if s.in.Held&s.k.Crouch != 0 {
		wish.Y--
	}
	v := s.motion.Velocity
	v = v.Add(wish.Shorten(1).Scale(float32(s.k.Speed * s.k.SwimSpeed)).Sub(v).Shorten(s.k.GroundGain / drag))
	v.Y = min(v.Y, float32(max(depth, 0)*10)) // it eases up to the surface, and no further
	s.Move(v)
	return true
}

// mantle rises along a wall and then goes over the edge. A push holds the way, and bounds the time.
func (s *step) mantle(ledges, swims bool) bool {
	const reach, over, bank = 0.3, 2.5, 0.6 // metres; m/s; metres above the water
	if !s.Has(Mantling) {
		highest, swimming := s.k.Mantle, swims && s.Has(Swimming)
		if s.in.Forward <= 0 || s.k.Speed == 0 || s.k.ClimbSpeed == 0 || s.motion.PushFor > 0 || (s.in.Held|s.in.Pressed)&s.k.Jump == 0 {
			return false
		}
		if ledges && s.Has(level.Ledge) {
			ledge, _ := s.Zone(level.Ledge)
			highest = max(highest, ledge.Top()-s.Position().Y)
		}
		if swimming {
			water, _ := s.Zone(level.Water)
			highest = max(highest, min(water.Top()+bank-s.Position().Y, s.k.Height+bank))
		}
		way := geom.Direction(s.in.Yaw, 0)
		height, ok := s.ledge(way.Scale(reach), highest)
		if !ok {
			return false
		}
		s.Push(way.Scale(over), time.Duration((float32(height/s.k.ClimbSpeed)+float32(2*(reach+s.k.Radius)/over))*1000)*time.Millisecond)
	}
	v := geom.Vec3{Y: s.k.ClimbSpeed}
	if _, walled := s.Obstacles(systems.Walking).Sweep(s.capsule(0), s.motion.Push.Unit().Scale(reach+s.k.Radius)); !walled {
		v.Y = 0
		_, supported := s.Obstacles(systems.Walking).Raycast(geom.Ray{Origin: s.Position().Add(geom.Vec3{Y: s.k.Radius}), Dir: geom.Vec3{Y: -1}}, s.k.Radius+s.k.StepHeight)
		if supported {
			s.Push(geom.Vec3{}, 0)
		}
	}
	if s.motion.PushFor == 0 {
		return false
	}
	s.Move(v)
	return true
}

// ledge returns the height of the top of a wall that lies within a step ahead, if there is room to stand on it.
func (s *step) ledge(ahead geom.Vec3, highest float32) (height float32, ok bool) {
	const clear, flat = 0.05, 0.7 // metres; the least upward part of the top's normal
	around := s.Obstacles(systems.Walking)
	wall, walled := around.Sweep(s.capsule(s.k.StepHeight), ahead)
	if !walled || wall.Normal.Y > flat || highest <= s.k.StepHeight {
		return 0, false
	}
	onto := ahead.Add(ahead.Unit().Scale(float32(1.5 * s.k.Radius)))
	top, found := around.Raycast(geom.Ray{Origin: s.Position().Add(onto).Add(geom.Vec3{Y: highest + clear}), Dir: geom.Vec3{Y: -1}}, highest+clear-s.k.StepHeight)
	if height = highest + clear - top.Distance; !found || top.Normal.Y < flat {
		return 0, false
	}
	_, roofed := around.Sweep(s.capsule(0), geom.Vec3{Y: height + clear})
	_, cramped := around.Sweep(s.capsule(height+clear), onto)
	return height, !roofed && !cramped
}

// capsule returns the character's body, lifted by some metres.
func (s *step) capsule(lift float32) geom.Capsule {
	feet, r := s.Position().Add(geom.Vec3{Y: lift}), s.k.Radius
	return geom.Capsule{A: feet.Add(geom.Vec3{Y: r}), B: feet.Add(geom.Vec3{Y: max(s.k.Height-r, r)}), Radius: r}
}
