package steer

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/level"
)

// crossing is a walker's way over a link. Each kind of link has a method here that returns the velocity
// to take, and reports whether the crossing is over.
type crossing struct {
	link  *navmesh.Link
	began float64
	// left is true once its feet have left the first end's ground.
	left bool
	// boarding is true unless it waits on the ground for a lift.
	boarding bool
}

// cross returns the velocity that the walker wants, and whether it must take just that, whoever is in the way.
func (c *Crowd) cross(w *Walker, seconds float32) (want point, exact bool) {
	var over bool
	elapsed := float32(c.now - w.began)
	switch w.State, w.boarding = Moving, true; w.link.Kind {
	case level.Lift:
		want, over = w.ride(seconds)
	case level.Jump, level.Drop:
		want, over = w.leap(elapsed, seconds)
		if exact = true; over {
			c.judge(w, elapsed)
		}
	case level.Climb:
		want, over = w.climb(elapsed)
		exact = true
	default:
		want, exact = w.towards(navmesh.Flat(w.link.To.Vec3), seconds), true
		over = w.standsAt(w.link.To.Vec3) || elapsed*w.Speed > 2*w.link.From.Sub(w.link.To.Vec3).Len()+5
	}
	if over || w.offLink() {
		w.link, w.count, w.next = nil, 0, 0
		w.track()
		return c.follow(w, seconds), false
	}
	return want, exact
}

// offLink reports whether the walker has been thrown or put far from its link. A lift may go any way, and ride has its own test.
func (w *Walker) offLink() bool {
	const detour = 4 // metres
	here, from, to := navmesh.Flat(w.Position), navmesh.Flat(w.link.From.Vec3), navmesh.Flat(w.link.To.Vec3)
	return w.link.Kind != level.Lift && from.To(here)+here.To(to) > from.To(to)+detour
}

// mostMisses is how many times in a row a walker misses one landing before it gives that link up.
const mostMisses = 3

// judge shuts a link that was found in error. That is one which leaves a walker where it was, or again and
// again on the wrong floor, though nobody is in its way.
func (c *Crowd) judge(w *Walker, elapsed float32) {
	l := w.link
	if off := w.Position.Y - l.To.Y; l.Name != "" || w.Speed <= 1 {
		return
	} else if max(off, -off) <= w.ground.Mesh.Walker.Step && elapsed <= longestLeap {
		if w.missed == l {
			w.missed = nil
		}
		return
	}
	if c.avoid(w, navmesh.Flat(l.To.Sub(w.Position))); w.crowded {
		return
	}
	if w.missed != l {
		w.missed, w.misses = l, 0
	}
	if w.misses++; w.misses >= mostMisses || elapsed > longestLeap && w.Position.Sub(l.From.Vec3).Len() < 0.5 {
		w.ground.Fail(l)
	}
}

func (w *Walker) standsAt(end geom.Vec3) bool {
	d := end.Sub(w.Position)
	return w.Grounded && navmesh.Flat(d).Len() < 0.3 && max(d.Y, -d.Y) < 0.6
}

// climb keeps to the line between the ends. That leads at a ladder on the way up, and away from it on
// the way down, where the walker steps off slowly so as to catch it.
func (w *Walker) climb(elapsed float32) (want point, over bool) {
	from, to := w.link.From.Vec3, w.link.To.Vec3
	ahead, speed := navmesh.Flat(to.Sub(from)).Unit(), w.Speed
	off := navmesh.Flat(from.Sub(w.Position))
	if to.Y < from.Y && w.Position.Y > from.Y-0.3 {
		speed = min(speed, 1)
	}
	arrived := w.Grounded && max(to.Y-w.Position.Y, w.Position.Y-to.Y) < 0.1 && navmesh.Flat(to.Sub(w.Position)).Dot(ahead) < 0.3
	return ahead.Add(off.Sub(ahead.Scale(off.Dot(ahead)))).Unit().Scale(speed), arrived || elapsed > 2*to.Sub(from).Len()+3
}

// longestLeap is how long, in seconds, a walker tries to get off the ground.
const longestLeap = 2.5

// leap runs at the speed that the flight calls for, takes off, and steers for the landing.
func (w *Walker) leap(elapsed, seconds float32) (want point, over bool) {
	body, from, to := &w.ground.Mesh.Walker, w.link.From.Vec3, w.link.To.Vec3
	way, rise := navmesh.Flat(to.Sub(w.Position)), to.Y-w.Position.Y
	if !w.Grounded {
		if w.left = true; w.link.Standing && w.Velocity.Y > 0 && rise > body.Height-body.Radius {
			return want, false
		}
		speed := way.Len() / max(body.Flight(w.Velocity.Y, rise), seconds)
		return way.Unit().Scale(min(1.1*speed, w.Speed)), elapsed > 10
	}
	// A round foot may touch the ledge again on the way off it, or catch the far one's rim.
	if w.standsAt(to) || w.left && navmesh.Flat(w.at.Vec3) == navmesh.Flat(w.Position) || elapsed > longestLeap {
		return want, true
	}
	if w.link.Kind == level.Drop || w.left {
		return way.Unit().Scale(min(w.Speed, max(way.Len()/max(body.Flight(0, rise), 0.1), navmesh.DropSpeed))), false
	}
	if w.link.Standing {
		w.Jump = navmesh.Flat(from.Sub(w.Position)).Len() < 0.03 && w.Velocity.Len() < 0.4 || elapsed > 0.8
		return w.towards(navmesh.Flat(from), seconds), false
	}
	ahead := navmesh.Flat(to.Sub(from)).Unit()
	want = way.Unit().Scale(min(1.1*way.Len()/body.Flight(body.JumpSpeed, rise), w.Speed))
	past, off := navmesh.Flat(w.Position.Sub(from)).Dot(ahead), navmesh.Flat(w.Velocity).Sub(want).Len()
	w.Jump = off < 1 && past > -0.1 || past > body.Radius/2 || elapsed > 0.4
	return want, false
}

// liftGap is how much further, in metres, an end may be from a lift that has come to it.
const liftGap = 1

// ride waits for the lift, stands on it, and steps off once it is at the far end.
func (w *Walker) ride(seconds float32) (want point, over bool) {
	body, from, to := &w.ground.Mesh.Walker, w.link.From.Vec3, w.link.To.Vec3
	deck, runs := w.ground.Deck(w.link.Body)
	if !runs || w.standsAt(to) {
		return want, true
	}
	level := func(y float32) bool { return max(deck.Roof-y, y-deck.Roof) <= max(body.Step, 0.05) }
	here := navmesh.Flat(w.Position)
	// An end is at least the walker's radius from the lift, since it is on the walkable ground.
	serves := func(end geom.Vec3) bool {
		return level(end.Y) && deck.Beyond(navmesh.Flat(end)) < 2*body.Radius+liftGap
	}
	beyond, above := deck.Beyond(here), w.Position.Y-deck.Roof
	aboard := beyond < 0 && above > -0.15 && above < 0.5
	off := w.Position.Sub(w.at.Vec3)
	ashore := !aboard && w.at.Face != none && navmesh.Flat(off) == (point{}) && w.Grounded
	switch w.left = w.left || aboard; {
	case ashore && (w.left || w.Position.Sub(from).Len() > 4):
		return want, true
	case w.left && (serves(to) || !aboard && w.Position.Sub(to).Len() < w.Position.Sub(from).Len()):
		return w.towards(navmesh.Flat(to), seconds), false
	case aboard && beyond < -1.5*body.Radius && !serves(from):
	case aboard || serves(from):
		if here.To(deck.Middle) > body.Radius {
			return w.towards(deck.Middle, seconds), false
		}
	default:
		if w.boarding = false; here.To(navmesh.Flat(from)) > 0.3 {
			want = w.towards(navmesh.Flat(from), seconds).Scale(0.5)
		}
	}
	w.State = Waiting
	return want, false
}
