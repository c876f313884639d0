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

// Shove moves a body that is pushed to a point. Where the level is in the way, it makes up
// the distance by whatever way it has: up a step or a slope that it could walk, or along a
// slanted face. So it falls short only where it is trapped, however long the push. A push
// from above finds no such way, since the feet hold.
func Shove(level geom.Level, b Body, from, to geom.Vec3) geom.Vec3 {
	// A face that lies closer than 24° to square with the push holds the body.
	const leastSlant, fromAbove = 0.4, -0.5
	at, dir := Shift(level, b, from, to), to.Sub(from).Unit()
	short := func(p geom.Vec3) float32 { return to.Sub(p).Dot(dir) }
	if short(at) <= slack || dir.Y < fromAbove {
		return at
	}
	if walked := b.walked(level, from, flat(to.Sub(from))); short(walked) < short(at) {
		at = walked
	}
	if short(at) <= slack {
		return at
	}
	next := Shift(level, b, at, at.Add(dir.Scale(short(at))))
	if way := next.Sub(at).Unit(); way.Dot(dir) > leastSlant && short(next) > 0 {
		return Shift(level, b, next, next.Add(way.Scale(short(next)/way.Dot(dir))))
	}
	return at
}

// walked returns where a horizontal move ends that may climb, and does not fall.
func (b Body) walked(level geom.Level, from, move geom.Vec3) geom.Vec3 {
	w, pieces := newWalker(level, b, from), b.pieces(move.Len())
	for range pieces {
		w.velocity = move
		w.acrossOrUp(move.Scale(1 / float32(pieces)))
	}
	return w.feet
}

// Below returns what lies under a body, within a limit.
func Below(level geom.Level, b Body, feet geom.Vec3, limit float32) (geom.Contact, bool) {
	return level.Sweep(b.capsule(feet, skin), geom.Vec3{Y: -limit})
}
