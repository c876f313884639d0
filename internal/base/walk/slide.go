package walk

import "github.com/afterblow/afterblow/geom"

// advance carries the body by move or to the first surface in the way. need is how far it must then
// go along the contact's normal to stand clear, which is more than slack if it began in the skin.
func (w *walker) advance(move geom.Vec3) (c geom.Contact, need float32, hit bool) {
	if move == (geom.Vec3{}) {
		return c, 0, false
	}
	body := w.capsule(w.feet, skin)
	if c, hit = w.level.Sweep(body, move); !hit {
		w.feet = w.feet.Add(move)
		return c, 0, false
	}
	if c.Distance > 0 {
		w.feet = w.feet.Add(move.Scale(c.Distance / move.Len()))
		return c, slack, true
	}
	return c, slack + overlap(body, c), true
}

func overlap(body geom.Capsule, c geom.Contact) float32 {
	return max(body.Radius-body.Closest(c.Point).Sub(c.Point).Len(), 0)
}

// across makes a horizontal move, up walkable slopes at full speed and along everything else.
// It reports whether anything but such a slope was in the way.
func (w *walker) across(move geom.Vec3) (blocked bool) {
	path := slide{origin: w.feet, want: move}
	velocity := flat(w.velocity)
	for !path.full() {
		c, need, hit := w.advance(move)
		if !hit {
			break
		}
		n, faceNeed := c.Normal, need
		switch {
		case n.Y >= w.MinGroundY:
			short := need - path.rest(w.feet).Dot(n)
			path.want.Y += max(short, 0) / n.Y
			velocity.Y += max(-velocity.Dot(n), 0) / n.Y
		case n.Y > 0: // too steep to walk on: an upright wall
			upright := flat(n).Len()
			n, need, blocked = flat(n).Scale(1/upright), need/upright, true
		default:
			blocked = true
		}
		move = path.deflect(w.feet, n, need)
		if n != c.Normal && move.Y < 0 && !path.full() { // a ceiling presses the body down on the real face
			move = path.deflect(w.feet, c.Normal, faceNeed)
		}
	}
	if blocked {
		velocity = path.clip(velocity)
		w.velocity.X, w.velocity.Z = velocity.X, velocity.Z
	}
	return blocked
}

// cornered reports whether the surfaces that the body stands against leave it no way along its velocity.
// Such a body must not slide: it would take up its slack and be pushed back by turns, and in a blunt
// corner or a shallow wedge a millimetre of slack is many millimetres of travel.
func (w *walker) cornered() bool {
	const reach = 2 * slack
	body, want := w.capsule(w.feet, skin+reach), flat(w.velocity).Unit()
	var around slide
	var away geom.Vec3 // turns each sweep a little, so that it finds no surface twice
	for way := want; !around.full(); {
		c, hit := w.level.Sweep(body, way.Unit().Add(away).Scale(grid))
		if !hit || overlap(body, c) > reach+grid {
			return false
		}
		n := c.Normal
		if n.Y > 0 && n.Y < w.MinGroundY {
			n = flat(n).Unit()
		}
		around.add(plane{normal: n})
		if way = around.clip(want); n != c.Normal && way.Y < 0 && !around.full() {
			around.add(plane{normal: c.Normal})
			way = around.clip(want)
		}
		if away = away.Add(n.Scale(0.002)); way.Len() < 0.01 {
			break
		}
	}
	return true
}

// rise moves the body up, past overhangs, and reports whether its head met a ceiling.
func (w *walker) rise(distance float32) (bumped bool) {
	move := geom.Vec3{Y: distance}
	for path := (slide{origin: w.feet, want: move}); !path.full(); {
		c, need, hit := w.advance(move)
		if !hit {
			break
		}
		if c.Normal.Y < -0.5 && !bumped {
			bumped, path.want = true, w.feet.Sub(path.origin)
		}
		move = path.deflect(w.feet, c.Normal, need)
	}
	return bumped
}

// fall moves the body down, sliding off what is too steep, until it lands. It returns the height of
// the point that it landed on. An edge counts as ground if it leads to a tread no higher than top.
func (w *walker) fall(distance, top float32) (ground float32, landed bool) {
	move, from := geom.Vec3{Y: -distance}, w.feet.Y
	for path := (slide{origin: w.feet, want: move}); !path.full(); {
		c, need, hit := w.advance(move)
		if !hit {
			return 0, false
		}
		if c.Normal.Y >= w.MinGroundY || w.leadsToTread(c, top) {
			lift := need / max(c.Normal.Y, 0.5)
			if path.count == 0 && lift <= c.Distance+grid/16 {
				w.feet.Y += lift // back along the way that it came
			} else {
				w.advance(geom.Vec3{Y: lift})
			}
			return c.Point.Y, true
		}
		move = path.deflect(w.feet, c.Normal, need)
		if path.count > 1 && 1+path.clip(geom.Vec3{Y: -1}).Y >= float32(w.MinGroundY*w.MinGroundY) {
			// Steep faces are ground where they meet in a point, or in a line that is not too steep.
			at := w.feet.Sub(path.origin)
			w.advance(nearestAllowed(at, path.planes[:path.count]).Sub(at))
			return w.feet.Y, true
		}
	}
	// So many faces, and no way down between them: the point of a funnel.
	return w.feet.Y, from-w.feet.Y < play
}

// leadsToTread reports whether a contact that is too steep to stand on is only the edge or the
// bevel of walkable ground that lies no higher than top.
func (w *walker) leadsToTread(c geom.Contact, top float32) bool {
	top += skin
	if c.Normal.Y < 0.02 || c.Point.Y > top {
		return false
	}
	const lip = 0.01
	inward := flat(c.Normal).Unit().Scale(-1)
	for _, reach := range [...]float32{lip, w.Radius / 2} {
		from := c.Point.Add(inward.Scale(reach))
		from.Y = top + 2*lip
		tread, ok := w.level.Raycast(geom.Ray{Origin: from, Dir: geom.Vec3{Y: -1}}, from.Y-c.Point.Y+2*lip)
		if ok && tread.Normal.Y >= w.MinGroundY && tread.Point.Y <= top {
			return true
		}
	}
	return false
}
