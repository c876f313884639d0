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
)

// A client draws a snapshot's enemies as they were, but its own eye where it has got to
// since. So an eye's zone allows for its player's whole latency, and an enemy's only for the
// time until the next send. For sends that are lost, and surprises, see engine.View.Early.

// These are in metres.
const (
	// spare is how much wider than need be an area is made, so that jitter does not renew it.
	spare = 0.15
	// limbs is how far one may reach out before the pose is next looked at.
	limbs = 0.5
	// sole is the part of a foot that counts as in the floor.
	sole = 0.02
)

// area is a zone, and a number that changes with it.
type area struct {
	occlude.Zone
	serial uint32
	made   uint32 // the tick
	// span and top bound a character's pose, as it was then, from its feet.
	span, top float32
	// low and high bound the ground that a character could reach in it.
	low, high float32
}

// period is the sends for which an area is made. A proof lasts only as long as both of its
// areas, so all are renewed on the same sends.
const period = 3

// left returns the sends after this one until areas are renewed.
func (f *Fog) left() int { return period - 1 - int(f.core.Tick/uint32(f.rules.SendEvery)%period) }

// holds reports whether an area still serves for a zone that moves at some velocity.
func (f *Fog) holds(a *area, z *occlude.Zone, v geom.Vec3) bool {
	inside := a.serial != 0 && z.At.Sub(a.At).Flat().Len()+z.Travel <= a.Travel && z.Low >= a.Low-sole/4 && z.High <= a.High && z.Through <= a.Through
	// One that stands still keeps its area, until its pose is old.
	return inside && (f.left() < period-1 || v == geom.Vec3{} && history.Since(f.core.Tick, a.made) < 2*period*f.rules.SendEvery)
}

// ahead returns how far something will go until areas are renewed.
func (f *Fog) ahead(v geom.Vec3) geom.Vec3 {
	return v.Scale(float32(f.left()*f.rules.SendEvery) * f.rules.Seconds)
}

// fit makes an area hold a zone that is taken to stand still.
func (f *Fog) fit(a *area, z occlude.Zone) {
	if !f.holds(a, &z, geom.Vec3{}) {
		f.renew(a, z, geom.Vec3{})
	}
}

// renew makes an area afresh, for a zone that moves at some velocity.
func (f *Fog) renew(a *area, z occlude.Zone, v geom.Vec3) {
	ahead := f.ahead(v)
	z.Travel, z.High = z.Travel+ahead.Flat().Len()+spare, z.High+max(ahead.Y, 0)+spare/2
	f.serial = max(f.serial+1, 1)
	a.Zone, a.serial, a.made = z, f.serial, f.core.Tick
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
	size := func() {
		low := min(a.low, feet.Y)
		z.High = max(a.high, feet.Y) + c.Kind.Eye(components.Standing) + far(rules.Up)
		if z.Low = low + c.Kind.Eye(components.Crouching) - far(rules.Down); z.Low < low+sole {
			z.Low = min(f.above(z.At, z.Low), low+sole)
		}
		// Its latency, and so its fall, varies from send to send.
		z.Low = max(float32(math.Floor(float64(z.Low*4)))/4, min(z.Low, low+sole))
	}
	if size(); !f.holds(a, &z, v) {
		f.survey(a, c, feet, z.Travel, far(rules.Up), v)
		size()
		f.renew(a, z, v)
	}
}

// survey finds the stairs, ramps and ledges that may take a character up and down while an area lasts, if
// it travels and rises by so much.
func (f *Fog) survey(a *area, c *Character, feet geom.Vec3, travel, rise float32, v geom.Vec3) {
	body, ahead := c.Kind.Standing, f.ahead(v)
	travel += ahead.Flat().Len() + body.Radius/2 // its rounded foot rests on an edge before its middle is over that
	a.low, a.high = f.scene.Level.Ground(feet, travel, body.StepHeight, rise+max(ahead.Y, 0), body.MinGroundY)
	if f.past.AnyBodies() || f.scene.Level == nil {
		a.high += body.StepHeight
	}
}

// fitCamera makes an area hold the eye of a player who has no character to look from.
func (f *Fog) fitCamera(a *area, eye geom.Vec3) {
	room := f.rules.Sight.Margin + spare
	f.fit(a, occlude.Zone{At: eye, Travel: room, Low: f.above(eye, eye.Y-room), High: eye.Y + room})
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
	size := func() {
		span, top := a.span, a.top
		if newest.Animation.State.Montage != 0 || c.Life.Dead { // which may fling its limbs anywhere
			span, top = max(span, bounds.Radius), max(top, bounds.Center.Y+bounds.Radius)
		}
		z.Travel, z.High = span+moved[rules.Along], max(a.high, feet.Y)+top+moved[rules.Up]
	}
	if size(); f.holds(a, &z, v) {
		return
	}
	a.span, a.top = f.extent(c)
	f.survey(a, c, feet, moved[rules.Along], moved[rules.Up], v)
	if size(); c.Kind.Rig == nil { // a capsule stays on its side of a wall
		z.Through = c.Kind.Standing.Radius / 2
	} else {
		z.Through = a.span
	}
	f.renew(a, z, v)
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
