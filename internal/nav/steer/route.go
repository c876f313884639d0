package steer

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
	"github.com/afterblow/afterblow/level"
)

// reviewEvery is how often, in seconds, a walker checks that it can still see its next corner.
const reviewEvery = 0.3

// route is the next few corners of a walker's way.
type route struct {
	corners     [8]navmesh.Corner
	next, count int
	found       navmesh.Route
	// searched and planned are the goal's position and the surface's version that it was found for.
	searched geom.Vec3
	planned  uint32
	// remaining is the cost to the end, and beyond that from the next corner.
	remaining, beyond float32
	reviewAt          float64
	// stale asks for a new one, and queued is true while that waits for its search.
	stale, queued bool
}

func (r *route) advance() {
	r.beyond -= navmesh.Flat(r.corners[r.next].Vec3).To(navmesh.Flat(r.corners[r.next+1].Vec3))
	r.next++
}

// sees reports whether the walker can go straight to a corner, over ground that costs at most a limit.
func (w *Walker) sees(corner geom.Vec3, limit float32) bool {
	end, _, _ := w.ground.Trace(w.at, navmesh.Flat(corner), &w.filter, limit)
	d := end.Sub(corner)
	return navmesh.Flat(d).Dot(navmesh.Flat(d)) < 0.1*0.1 && max(d.Y, -d.Y) < w.ground.Mesh.Walker.Height/2
}

// renew finds the route afresh if it no longer serves, or asks for that.
func (c *Crowd) renew(w *Walker) {
	g := w.goal
	if w.count > 0 && w.found.Whole && !w.found.CutOff && g.place().Face != none {
		w.corners[w.count-1].Vec3 = g.at.Vec3
	}
	if w.count > 0 && c.now >= w.reviewAt {
		w.reviewAt = c.now + reviewEvery
		w.stale = w.stale || !w.sees(w.corners[w.next].Vec3, navmesh.Forbidden)
	}
	if w.queued || !w.stale && w.count > 0 && w.planned == w.ground.Version && !g.drifted(w.searched, w.remaining) && (w.found.Whole || w.next+2 < w.count) {
		return
	}
	if c.Busy() || !c.plan(w) {
		c.searching, w.queued = append(c.searching, w), true
	}
}

// follow returns the velocity that the walker wants for the coming seconds, and sets its state.
func (c *Crowd) follow(w *Walker, seconds float32) point {
	pressedBy := w.pressedBy
	if w.pressedBy, w.makingRoom = (point{}), false; w.goal == nil {
		w.State = Idle // it may have been crossing a link
		return point{}
	}
	here := navmesh.Flat(w.Position)
	if w.at.Face == none { // it is on top of a body, or falling far
		off, radius := w.goal.Position.Sub(w.Position), w.ground.Mesh.Walker.Radius
		if w.remaining = off.Len(); w.Grounded && w.remaining <= max(w.within, radius) {
			w.State = Arrived
		} else if w.State = CutOff; !w.Grounded || off.Flat().Len() > radius {
			w.State = Moving
			return w.towards(navmesh.Flat(w.goal.Position), seconds)
		}
		return point{}
	}
	if c.renew(w); w.count == 0 {
		w.State = Searching
		return point{}
	}
	stride := w.Speed * seconds
	for w.next+1 < w.count && w.corners[w.next].Link == none {
		distance := navmesh.Flat(w.at.Vec3).To(navmesh.Flat(w.corners[w.next].Vec3))
		if distance > 0.6*stride+0.02 && (distance > 2.5 || !w.sees(w.corners[w.next+1].Vec3, w.ground.Cost(w.at.Face, &w.filter))) {
			break
		}
		w.advance()
	}
	corner := &w.corners[w.next]
	to := navmesh.Flat(corner.Vec3)
	distance := here.To(to)
	w.remaining = max(w.beyond, 0) + distance
	if corner.Link != none {
		link, near := &w.ground.Mesh.Links[corner.Link], max(0.6*stride, 0.2)
		if link.Kind == level.Lift {
			near += 1.5
		}
		if above := w.Position.Y - corner.Y; distance < near && w.Grounded && max(above, -above) < 1 {
			w.crossing = crossing{link: link, began: c.now}
		}
	} else if w.next+1 == w.count && w.found.Whole {
		if state := w.ending(distance); state != Moving {
			// Those who stopped as soon as they were near enough would shut out the rest.
			if w.State = state; pressedBy.Dot(to.Sub(here)) > 0 && w.goal.Target == 0 && distance > 1 {
				w.makingRoom = true
				return to.Sub(here).Unit().Scale(w.Speed / 2)
			}
			return point{}
		}
	}
	if w.State != Stuck && w.State != Waiting {
		w.State = Moving
	}
	if corner.Link == none && w.next+1 < w.count {
		return to.Sub(here).Unit().Scale(w.Speed)
	}
	return w.towards(to, seconds)
}

// ending returns the state of a walker at some distance from its last corner.
func (w *Walker) ending(distance float32) State {
	// The mesh may stray towards a wall by a third of the radius, and a slow body may stop shorter still, against a steep stair.
	radius := w.ground.Mesh.Walker.Radius
	least, slack := max(0.15, radius/3), float32(0)
	if w.State == Arrived || w.State == CutOff { // one that has stopped stays, though it is jostled a little
		slack = max(0.15, radius/4)
	} else if w.tries > 0 {
		slack = radius / 6
	}
	off := w.goal.Position.Sub(w.Position)
	if body := &w.ground.Mesh.Walker; navmesh.Flat(off).Len() <= max(w.within, least)+slack && max(off.Y, -off.Y) < max(w.within, body.Height/2) && !w.found.CutOff {
		return Arrived
	} else if distance > least+slack {
		return Moving
	} else if off.Len() <= w.within+2*body.Radius+slack { // the goal is too near a wall to stand on
		return Arrived
	}
	return CutOff
}

// towards returns the velocity that stops at a point.
func (w *Walker) towards(to point, seconds float32) point {
	way := to.Sub(navmesh.Flat(w.Position))
	return way.Unit().Scale(min(w.Speed, way.Len()/(seconds+0.05)))
}
