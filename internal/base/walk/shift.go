package walk

import "github.com/afterblow/afterblow/geom"

// Rest is how far above the ground feet stand.
const Rest = skin + slack

// Capsule returns the body with its feet at a point.
func (b Body) Capsule(feet geom.Vec3) geom.Capsule { return b.capsule(feet, 0) }

// Shift moves a body that is carried or pushed: it slides along every surface alike,
// and has no use for ground. If nothing is in the way it arrives exactly.
func Shift(level geom.Level, b Body, from, to geom.Vec3) geom.Vec3 {
	w, move := walker{level: level, Body: b, feet: from}, to.Sub(from)
	for path := (slide{origin: from, want: move}); !path.full(); {
		c, need, hit := w.advance(move)
		if !hit && path.count == 0 {
			return to
		} else if !hit {
			break
		}
		move = path.deflect(w.feet, c.Normal, need)
	}
	return w.feet
}

// Below returns what lies under a body, within a limit.
func Below(level geom.Level, b Body, feet geom.Vec3, limit float32) (geom.Contact, bool) {
	return level.Sweep(b.capsule(feet, skin), geom.Vec3{Y: -limit})
}
