package sight

import (
	"math"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// A client draws a snapshot's enemies as they were, but its own eye where it has got to
// since. So an eye's zone allows for its player's whole latency, and an enemy's only for the
// time until the next send. For sends that are lost, and surprises, see engine.View.Early.

// These are in metres.
const (
	// spare is added to each zone, for rounding.
	spare = 0.05
	// limbs is how far one may reach out before the pose is next looked at.
	limbs = 0.5
	// sole is the part of a foot that counts as in the floor.
	sole = 0.02
)

// area is a zone, and what was last found out about the place and the pose. Those are looked at only every few sends.
type area struct {
	occlude.Track
	// span and top bound a character's pose from its feet, as it was at the tick posed.
	span, top float32
	posed     uint32
	// low and high bound the ground that a character could reach within radius of around, if its feet rose no
	// higher than ceiling. They were found at the tick surveyed.
	low, high, radius, ceiling float32
	around                     geom.Vec3
	surveyed                   uint32
}

// period is the sends for which a pose and a survey serve.
const period = 3

// stale reports whether what was found at a tick is due to be found again. For one that stands still, that is later.
func (f *Fog) stale(tick uint32, v geom.Vec3) bool {
	age := history.Since(f.core.Tick, tick)
	return age >= period*f.rules.SendEvery && (v != geom.Vec3{} || age >= 2*period*f.rules.SendEvery)
}

// fit moves an area on to a zone.
func (a *area) fit(z occlude.Zone) {
	z.Travel, z.High = z.Travel+spare, z.High+spare/2
	a.Step(z)
}

// above returns a height, or that of the level under a point if that is higher.
func (f *Fog) above(at geom.Vec3, height float32) float32 {
	if floor, ok := scene.Ground(f.past.Level().Static).Raycast(geom.Ray{Origin: at, Dir: geom.Vec3{Y: -1}}, at.Y-height+sole); ok {
		return floor.Point.Y + sole
	}
	return height
}

// fitEye makes an area hold wherever a player's eye may be while it draws this send.
func (f *Fog) fitEye(a *area, c *Character, viewed uint32) {
	core, r := f.core, f.rules
	behind := min(max(history.Since(core.Tick, viewed), 0), core.HistoryTicks)
	v, feet := f.velocity(c), c.Transform.Position
	t := f.travel(c, v, float32(behind)*r.Seconds+f.news)
	far := func(direction int) float32 { return t.moved[direction] + t.blinked[direction] + r.Sight.Margin }
	z := occlude.Zone{At: feet.Add(geom.Vec3{Y: c.Kind.Eye(c.Transform.Stance)}), Travel: far(rules.Along) + c.Kind.Lean}
	if t.blinked[rules.Along]+r.Sight.Margin > 0 {
		z.Through = z.Travel
	}
	f.survey(a, c, feet, z.Travel, far(rules.Up), v)
	low := min(a.low, feet.Y)
	z.High = max(a.high, feet.Y) + c.Kind.Eye(components.Standing) + far(rules.Up)
	if z.Low = low + c.Kind.Eye(components.Crouching) - far(rules.Down); z.Low < low+sole {
		z.Low = min(f.above(z.At, z.Low), low+sole)
	}
	// Its latency, and so its fall, varies from send to send.
	z.Low = max(float32(math.Floor(float64(z.Low*4)))/4, min(z.Low, low+sole))
	a.fit(z)
}

// survey finds the stairs, ramps, ledges and bodies that may take a character up and down, if it travels
// and rises by so much. It looks further, so that the answer serves for a period.
func (f *Fog) survey(a *area, c *Character, feet geom.Vec3, travel, rise float32, v geom.Vec3) {
	const jitter = 0.1 // metres
	body, off := c.Kind.Standing, feet.Sub(a.around)
	travel += body.Radius / 2 // its rounded foot rests on an edge before its middle is over that
	if !f.stale(a.surveyed, v) && off.Flat().Len()+travel <= a.radius && feet.Y >= a.low-sole && feet.Y+rise <= a.ceiling {
		return
	}
	ahead := v.Scale((period - 1) * f.news)
	rise += max(ahead.Y, 0) + jitter
	a.around, a.radius, a.surveyed = feet, travel+ahead.Flat().Len()+jitter/2, f.core.Tick
	a.low, a.high = f.scene.Level.Ground(feet, a.radius, body.StepHeight, rise, body.MinGroundY)
	if a.ceiling = a.high + rise; f.scene.Level == nil || f.nearFooting(c, a.radius, rise) {
		a.high += body.StepHeight
	}
}

// nearFooting reports whether a character may step up onto a body, if it travels and rises by so much.
func (f *Fog) nearFooting(c *Character, travel, rise float32) bool {
	const approach = 3 // metres that a body may come meanwhile
	if !f.past.AnyBodies() {
		return false
	}
	reach, at := geom.Vec3{X: travel + approach, Y: rise + approach, Z: travel + approach}, c.Transform.Position
	f.footing.Open(f.past, f.past.ViewAt(f.past.Recorded), nil, level.Walking, c.Identity.Team).Search(geom.Box{Min: at.Sub(reach), Max: at.Add(reach)}, nil)
	return len(f.footing.Near) > 0
}

// fitCamera makes an area hold the eye of a player who has no character to look from.
func (f *Fog) fitCamera(a *area, eye geom.Vec3) {
	room := f.rules.Sight.Margin + spare
	a.fit(occlude.Zone{At: eye, Travel: room, Low: f.above(eye, eye.Y-room), High: eye.Y + room})
}

// fitCharacter makes an area hold all of a character, in any pose that it may soon have.
func (f *Fog) fitCharacter(a *area, c *Character) {
	// Others are sent what history has, though it may have been moved since.
	v, newest, bounds := f.velocity(c), c.Newest(), c.Kind.Bounds
	feet := newest.Transform.Position
	// A blink needs no forecast, since nothing is drawn between its two ends.
	moved := f.travel(c, v, f.news).moved
	z := occlude.Zone{At: feet.Add(geom.Vec3{Y: c.Kind.Crouching.Height / 2}), Low: feet.Y + sole}
	if newest.Transform.Airborne || newest.Base.Entity != 0 || c.Kind.Still {
		z.Low = f.above(z.At, feet.Y-moved[rules.Down])
	}
	if a.span == 0 || f.stale(a.posed, v) {
		a.span, a.top = f.extent(c)
		a.posed = f.core.Tick
	}
	span, top := a.span, a.top
	if newest.Animation.State.Montage != 0 || c.Life.Dead { // which may fling its limbs anywhere
		span, top = max(span, bounds.Radius), max(top, bounds.Center.Y+bounds.Radius)
	}
	f.survey(a, c, feet, moved[rules.Along], moved[rules.Up], v)
	z.Travel, z.Through, z.High = span+moved[rules.Along], a.span, max(a.high, feet.Y)+top+moved[rules.Up]
	if c.Kind.Rig == nil { // a capsule stays on its side of a wall
		z.Through = c.Kind.Standing.Radius / 2
	}
	a.fit(z)
}

// extent returns how far from its axis a character may soon reach, and how high.
func (f *Fog) extent(c *Character) (span, top float32) {
	body, bounds := c.Kind.Standing, c.Kind.Bounds
	widest, tallest := max(bounds.Radius, body.Radius), max(bounds.Center.Y+bounds.Radius, body.Height)
	if c.Kind.Rig == nil || !c.Kind.Animated() {
		return widest, tallest
	}
	// Every-Nth rewind has posed it lately.
	var pose []geom.Capsule
	for age := 0; age <= 2*f.rules.SendEvery && len(pose) == 0; age++ {
		if r := c.Past.At(f.core.Tick - uint32(age)); r != nil && r.Life == c.Lives {
			pose = r.Hitboxes
		}
	}
	var feet geom.Vec3
	if len(pose) == 0 {
		d := engine.NewDrawn(c.ID, c.Kind, c.Newest(), nil, 0)
		f.core.PoseEvaluations++
		f.hitboxes = d.Hitboxes(f.core.Posers, f.hitboxes[:0])
		pose, feet = f.hitboxes, d.Position()
	}
	for _, h := range pose {
		span = max(span, h.A.Sub(feet).Flat().Len()+h.Radius, h.B.Sub(feet).Flat().Len()+h.Radius)
		top = max(top, max(h.A.Y, h.B.Y)-feet.Y+h.Radius)
	}
	return min(span+limbs+c.Kind.Lean, widest), min(max(top, body.Height)+limbs/4, tallest)
}
