package sight

import (
	"cmp"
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
}

// fit makes an area hold a zone that moves at some velocity, and reports whether that changed
// it. A proof lasts only as long as both of its areas, so all are renewed on the same sends.
func (f *Fog) fit(a *area, z occlude.Zone, v geom.Vec3) bool {
	const period = 3 // sends
	r, now := f.rules, f.core.Tick
	left := period - 1 - int(now/uint32(r.SendEvery)%period)
	ahead, gone := v.Scale(float32(left*r.SendEvery)*r.Seconds), z.At.Sub(a.At).Flat().Len()
	holds := a.serial != 0 && gone+z.Travel <= a.Travel && z.Low >= a.Low-sole/4 && z.High <= a.High && z.Through <= a.Through
	// One that stands still keeps its area, until its pose is old.
	if holds && (left < period-1 || v == geom.Vec3{} && history.Since(now, a.made) < 2*period*r.SendEvery) {
		return false
	}
	z.Travel, z.High = z.Travel+ahead.Flat().Len()+spare, z.High+max(ahead.Y, 0)+spare/2
	f.serial = max(f.serial+1, 1)
	*a = area{z, f.serial, now}
	return true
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
	core, r, body := f.core, f.rules, c.Kind.Standing
	behind := min(max(history.Since(core.Tick, viewed), 0), core.HistoryTicks)
	v, feet := f.velocity(c), c.Transform.Position
	t := f.travel(c, v, float32(behind)*r.Seconds+f.news)
	far := func(direction int) float32 { return t.moved[direction] + t.blinked[direction] + r.Sight.Margin }
	z := occlude.Zone{At: feet.Add(geom.Vec3{Y: c.Kind.Eye(c.Transform.Stance)}), Travel: far(rules.Along) + c.Kind.Lean}
	if t.blinked[rules.Along]+r.Sight.Margin > 0 {
		z.Through = z.Travel
	}
	// Stairs and ramps take it up and down.
	half := geom.Vec3{X: z.Travel, Y: z.Travel*c.steepest() + body.StepHeight, Z: z.Travel}
	low, high := f.scene.Level.Ground(geom.Box{Min: feet.Sub(half), Max: feet.Add(half)}, feet.Y, body.StepHeight, body.MinGroundY)
	z.High = high + c.Kind.Eye(components.Standing) + far(rules.Up)
	if z.Low = low + c.Kind.Eye(components.Crouching) - far(rules.Down); z.Low < low+sole {
		z.Low = min(f.above(z.At, z.Low), low+sole)
	}
	// Its latency, and so its fall, varies from send to send.
	z.Low = max(float32(math.Floor(float64(z.Low*4)))/4, min(z.Low, low+sole))
	f.fit(a, z, v)
}

// fitCamera makes an area hold the eye of a player who has no character to look from.
func (f *Fog) fitCamera(a *area, eye geom.Vec3) {
	room := f.rules.Sight.Margin + spare
	f.fit(a, occlude.Zone{At: eye, Travel: room, Low: f.above(eye, eye.Y-room), High: eye.Y + room}, geom.Vec3{})
}

// fitCharacter makes an area hold all of a character, in any pose.
func (f *Fog) fitCharacter(a *area, c *Character) {
	// Others are sent what history has, though it may have been moved since.
	v, feet, body := f.velocity(c), c.Newest().Transform.Position, c.Kind.Standing
	// A blink needs no forecast, since nothing is drawn between its two ends.
	moved := f.travel(c, v, f.news).moved
	z := occlude.Zone{
		At: feet.Add(geom.Vec3{Y: c.Kind.Crouching.Height / 2}), Travel: max(c.Kind.Bounds.Radius, body.Radius) + moved[rules.Along],
		Low: feet.Y + sole, High: feet.Y + max(c.Kind.Bounds.Center.Y+c.Kind.Bounds.Radius, body.Height) + moved[rules.Up],
	}
	if r := c.Newest(); r.Transform.Airborne || r.Base.Entity != 0 || c.Kind.Still {
		z.Low = f.above(z.At, feet.Y-moved[rules.Down])
	}
	if !f.fit(a, z, v) {
		return
	}
	if a.Through = body.Radius / 2; c.Kind.Rig == nil { // a capsule stays on its side of a wall
		return
	}
	a.Through = cmp.Or(f.span(c), c.Kind.Bounds.Radius)
}

// span returns how far from its axis a character may soon reach, or zero if it cannot be posed.
func (f *Fog) span(c *Character) (span float32) {
	if !c.Kind.Animated() {
		return 0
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
	}
	return min(span+limbs+c.Kind.Lean, c.Kind.Bounds.Radius)
}
