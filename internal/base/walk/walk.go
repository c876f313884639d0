// Package walk is the collision half of the character controller: it carries an upright capsule
// through a level at a velocity that the caller has chosen.
//
// A move is cut into pieces no longer than half the body's radius, and each piece into a horizontal
// and a vertical pass. Only walkable ground lifts the body in the horizontal pass, so no speed or
// steering climbs a steep slope.
//
// The body is round underneath, and may stand on an edge that is up to StepHeight above its feet.
// It therefore rolls smoothly over stairs, and a jump reaches a ledge StepHeight above its apex.
package walk

import (
	"math"

	"github.com/afterblow/afterblow/geom"
)

// Lengths in metres.
const (
	// grid is what the caller rounds positions to, which shifts them by 0.87 of it at most.
	grid = 1.0 / 1024
	// skin is added to the body's radius in every sweep.
	skin = 2 * grid
	// slack is the further room left at each contact, so that rounding does not end in the skin.
	slack = grid
	// play is how far an idle body may be from where it would settle, and be left alone.
	play = 8 * grid
)

// maxPieces bounds the cost of a move. A faster one gets longer pieces, which are still swept.
const maxPieces = 32

// Body is an upright capsule. Lengths are in metres.
type Body struct {
	Radius     float32
	Height     float32 // from feet to crown; less than twice the radius counts as that
	StepHeight float32 // the highest step walked up or down without leaving the ground
	MinGroundY float32 // cosine of the steepest walkable slope
}

func (b Body) capsule(feet geom.Vec3, margin float32) geom.Capsule {
	return geom.Capsule{A: above(feet, b.Radius), B: above(feet, max(b.Height-b.Radius, b.Radius)), Radius: b.Radius + margin}
}

// Move carries a body for dt seconds. The velocity comes back without what walls, floors and
// ceilings stopped, and with Y = 0 on the ground. A nil level is an endless floor at Y = 0; on any
// other, feet rest 3 mm above the ground.
//
// A grounded body with no velocity stays exactly where it is while the ground is there. On a
// walkable face, that costs one sweep.
func Move(level geom.Level, b Body, feet, velocity geom.Vec3, grounded bool, dt float32) (newFeet, newVelocity geom.Vec3, nowGrounded bool) {
	if !(dt > 0) {
		return feet, velocity, grounded
	}
	distance := float32(velocity.Len() * dt)
	if !(distance <= math.MaxFloat32) {
		return feet, geom.Vec3{}, grounded
	}
	if level == nil {
		feet = feet.Add(velocity.Scale(dt))
		if feet.Y <= 0 && velocity.Y <= 0 {
			return flat(feet), flat(velocity), true
		}
		feet.Y = max(feet.Y, 0)
		return feet, velocity, false
	}
	w := newWalker(level, b, feet)
	if w.velocity = velocity; grounded && velocity == (geom.Vec3{}) {
		grounded = w.stand()
		return w.feet, velocity, grounded
	}
	pieces := b.pieces(distance)
	dt /= float32(pieces)
	for range pieces {
		if grounded && w.velocity.Y <= 0 {
			grounded = w.stride(dt)
		} else {
			grounded = w.fly(dt)
		}
	}
	return w.feet, w.velocity, grounded
}

// pieces returns how many a move is cut into.
func (b Body) pieces(distance float32) int {
	if n := 2 * distance / b.Radius; n > 1 {
		return 1 + int(min(n, maxPieces-1))
	}
	return 1
}

// CanGrow reports whether the body b, as it stands, has room to become height tall.
func CanGrow(level geom.Level, b Body, feet geom.Vec3, height float32) bool {
	rise := height - max(b.Height, 2*b.Radius)
	if level == nil || rise <= 0 {
		return true
	}
	_, blocked := level.Sweep(b.capsule(feet, skin/2), geom.Vec3{Y: rise})
	return !blocked
}

// walker is a body in mid-move. A copy tries a way forward that may be thrown away.
type walker struct {
	level geom.Level
	Body
	feet, velocity geom.Vec3
	carry          geom.Vec3 // what rounding took from the pieces so far
}

func newWalker(level geom.Level, b Body, feet geom.Vec3) walker {
	// The tolerance keeps a slope of exactly the limit walkable.
	b.MinGroundY = min(max(b.MinGroundY, 0.1), 1) - 1e-4
	return walker{level: level, Body: b, feet: feet}
}

// stand keeps an idle body on the ground, and reports whether there still is any.
func (w *walker) stand() bool {
	probe := *w
	if c, need, hit := probe.advance(geom.Vec3{Y: -play}); hit && c.Normal.Y >= w.MinGroundY && need <= slack+skin {
		return true
	}
	settled := *w
	_, landed := settled.fall(max(w.StepHeight, 2*play), w.feet.Y+w.StepHeight)
	if landed && settled.feet.Sub(w.feet).Len() > play {
		*w = settled
	}
	return landed
}

// stride moves along the ground and reports whether the body is still on it.
func (w *walker) stride(dt float32) bool {
	w.velocity.Y = 0
	move := flat(w.travel(dt))
	start := *w
	if w.acrossOrUp(move) {
		return true
	}
	if w.feet == start.feet {
		return w.stand()
	}
	downhill := float32(move.Len()*w.steepest()) + skin + slack
	landed := *w
	ground, ok := landed.fall(max(w.feet.Y-start.feet.Y, 0)+w.StepHeight+downhill, w.feet.Y+w.StepHeight)
	// On an edge the feet hang below what they stand on, and a drop is measured from the latter.
	if !ok || ground < start.feet.Y-downhill && ground < start.support()-w.StepHeight-downhill {
		return false
	}
	*w = landed
	return true
}

// acrossOrUp makes a horizontal move and reports whether it ended on top of a step that was in the way.
func (w *walker) acrossOrUp(move geom.Vec3) (stepped bool) {
	start := *w
	if !w.across(move) {
		return false
	}
	if start.cornered() {
		w.feet, w.velocity = start.feet, geom.Vec3{Y: w.velocity.Y}
	}
	if w.StepHeight <= 0 {
		return false
	}
	up, stepped := start.step(move, w.feet)
	if stepped {
		w.feet, w.velocity = up.feet, flat(up.velocity)
	}
	return stepped
}

// step tries a move that was blocked from StepHeight higher up. It succeeds if that ends on ground
// and further on than sliding, which got to slid.
func (w walker) step(move, slid geom.Vec3) (walker, bool) {
	dir := move.Unit()
	further := func(feet geom.Vec3) bool { return feet.Sub(slid).Dot(dir) > grid/8 }
	if move.Len() < 2*skin {
		move = dir.Scale(2 * skin) // any less may not get the body over the edge
	}
	up := w
	up.rise(w.StepHeight + slack)
	up.across(move)
	if !further(up.feet) {
		return w, false
	}
	top := w.support() + w.StepHeight
	ground, ok := up.fall(up.feet.Y-w.feet.Y+2*skin, top)
	if !ok || ground > top+skin || !further(up.feet) || !further(onGrid(up.feet)) {
		return w, false
	}
	// A foothold that is lost at once would be taken and lost by turns.
	held := up
	held.feet = onGrid(up.feet)
	return up, held.stand() && held.feet.Y > up.feet.Y-play
}

// support returns the height of what the body stands on, or of its feet in the air.
func (w walker) support() float32 {
	feet := w.feet.Y
	if ground, ok := w.fall(4*skin, feet+w.StepHeight); ok {
		return ground
	}
	return feet
}

// fly moves through the air and reports whether the body landed.
func (w *walker) fly(dt float32) bool {
	move := w.travel(dt)
	if w.velocity.Y > 0 {
		if w.rise(move.Y) {
			w.velocity.Y = 0
		}
		w.across(flat(move))
		return false
	}
	if w.acrossOrUp(flat(move)) { // so that landing on stairs costs no speed
		return true
	}
	// A body that hardly falls still has to notice the ground that it was placed on.
	fallen := *w
	_, landed := fallen.fall(max(-move.Y, 2*slack), w.feet.Y+w.StepHeight)
	switch {
	case landed:
		w.feet, w.velocity.Y = fallen.feet, 0
	case move.Y <= -2*slack:
		w.feet = fallen.feet
	case move.Y < 0:
		w.fall(-move.Y, w.feet.Y)
	}
	return landed
}

// travel returns the move for dt seconds, ending on the grid. Rounding is thus swept with the rest:
// otherwise its bias could carry a body, a little each tick, into a wall that it runs alongside.
func (w *walker) travel(dt float32) geom.Vec3 {
	exact := w.feet.Add(w.velocity.Scale(dt).Add(w.carry))
	to := onGrid(exact)
	w.carry = exact.Sub(to)
	return to.Sub(w.feet)
}

// steepest returns the rise per metre of the steepest walkable slope.
func (b Body) steepest() float32 {
	return float32(math.Sqrt(float64(1-float32(b.MinGroundY*b.MinGroundY)))) / b.MinGroundY
}

func onGrid(p geom.Vec3) geom.Vec3 {
	nearest := func(x float32) float32 { return float32(math.Floor(float64(float64(x)/grid)+0.5) * grid) }
	return geom.Vec3{X: nearest(p.X), Y: nearest(p.Y), Z: nearest(p.Z)}
}

func flat(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }

func above(p geom.Vec3, by float32) geom.Vec3 { return geom.Vec3{X: p.X, Y: p.Y + by, Z: p.Z} }
