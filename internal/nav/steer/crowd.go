// Package steer turns goals into headings for many walkers at once. It knows nothing of matches:
// its caller says where each walker is, and moves it.
package steer

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
)

type point = navmesh.Point

const none = navmesh.None

// Crowd is walkers who make way for each other. They may be of several sizes, each on its own Ground.
type Crowd struct {
	walkers []*Walker
	neighbours
	// now is in seconds, and budget is the steps that searches may still take in this tick.
	now, gridAt float64
	budget      int
	// searching is the walkers whose searches ran out of steps, the longest waiting first.
	searching []*Walker
	added     uint32
}

// State is how a walker is getting on.
type State uint8

// The states, which package nav documents.
const (
	Idle State = iota
	Searching
	Moving
	Waiting
	Arrived
	CutOff
	Stuck
)

// Walker is one of a crowd. Its caller sets the first group of fields before each Steer, and reads the second after.
type Walker struct {
	Position, Velocity geom.Vec3
	Grounded, Carried  bool
	Speed              float32

	// Heading has a length of at most one, which is full speed.
	Heading navmesh.Point
	Jump    bool
	State   State

	ground *Ground
	index  int
	// serial breaks ties, and spreads work over time.
	serial uint32
	goal   *Goal
	within float32
	filter navmesh.Filter
	// at is the nearest open ground, as of one version of the surface, when it stood at tracked.
	at      navmesh.Place
	tracked geom.Vec3
	version uint32
	// pressedBy is the wish of one that it has just made way for, and makingRoom true while it goes further in for that.
	pressedBy  point
	makingRoom bool
	// missed is the link whose landing it last failed to reach, so many times in a row.
	missed *navmesh.Link
	misses int
	route
	progress
	crossing
}

// Add puts a walker, with its Position set, on some ground. It has no goal.
func (c *Crowd) Add(w *Walker, g *Ground, by navmesh.Filter) {
	c.added++
	*w = Walker{Position: w.Position, ground: g, index: len(c.walkers), serial: c.added, filter: by}
	w.at.Face, w.link = none, nil
	c.walkers, c.dots = append(c.walkers, w), append(c.dots, dot{at: navmesh.Flat(w.Position), soon: navmesh.Flat(w.Position), y: w.Position.Y})
	c.searching = slices.Grow(c.searching, len(c.walkers)-len(c.searching))
	c.widest, c.gridAt = max(c.widest, g.Mesh.Walker.Radius), -1
}

// Remove takes a walker out.
func (c *Crowd) Remove(w *Walker) {
	c.Send(w, nil, 0)
	last := len(c.walkers) - 1
	c.walkers[w.index], c.dots[w.index], c.walkers[last].index = c.walkers[last], c.dots[last], w.index
	c.walkers, c.dots, c.gridAt = c.walkers[:last], c.dots[:last], -1
}

// Send gives a walker a goal on its ground, or nil, and how near to it is near enough.
func (c *Crowd) Send(w *Walker, to *Goal, within float32) {
	if w.within = within; to == w.goal {
		return
	}
	if w.goal != nil {
		w.goal.leave()
	}
	if w.queued {
		c.searching = slices.DeleteFunc(c.searching, func(o *Walker) bool { return o == w })
	}
	if w.ground.owner == w {
		w.ground.owner = nil
	}
	w.goal, w.route, w.pausedUntil, w.State = to, route{}, 0, Idle
	if to != nil {
		to.followers++
		w.filter, w.State = to.Filter, Searching
	}
}

// Goal returns the walker's, or nil.
func (w *Walker) Goal() *Goal { return w.goal }

// Unreachable reports whether its route ends short of its goal, for lack of a way.
func (w *Walker) Unreachable() bool { return w.goal != nil && w.count > 0 && w.found.CutOff }

// Remaining returns about how far it has to go, in metres of ordinary ground.
func (w *Walker) Remaining() float32 { return w.remaining }

// OnLink reports whether it is crossing one.
func (w *Walker) OnLink() bool { return w.link != nil }

// Tick moves the clock on, and lets the searches take some more steps.
func (c *Crowd) Tick(seconds float64, steps int) {
	c.now, c.budget = c.now+seconds, steps
	done := 0
	for ; done < len(c.searching) && c.plan(c.searching[done]); done++ {
		c.searching[done].queued = false
	}
	c.searching = slices.Delete(c.searching, 0, done)
}

// Busy reports whether any search is unfinished.
func (c *Crowd) Busy() bool { return len(c.searching) > 0 }

// Steer chooses a walker's heading for the coming seconds.
func (c *Crowd) Steer(w *Walker, seconds float32) {
	if c.gridAt < 0 || c.now-c.gridAt > 0.04 {
		c.file()
		c.gridAt = c.now
	}
	w.Jump = false
	w.track()
	var want point
	if w.link == nil {
		want = c.follow(w, seconds)
	}
	if w.Carried { // it takes no room, or its carrier would flee from it
		if w.link, w.Heading, c.dots[w.index].y = nil, (point{}), math.MaxFloat32; w.State == Moving {
			w.State = Waiting
		}
		return
	}
	leaping := false
	if w.link != nil {
		want, leaping = c.cross(w, seconds)
	}
	d := &c.dots[w.index]
	*d = dot{
		at: navmesh.Flat(w.Position), y: w.Position.Y, velocity: navmesh.Flat(w.Velocity), want: want,
		radius: w.ground.Mesh.Walker.Radius, rank: w.rank(),
	}
	d.soon = d.at.Add(d.velocity.Scale(0.1))
	velocity := want
	if !leaping {
		var hindered bool
		velocity, hindered = c.avoid(w, want)
		// Answering each nudge in full would make a pack shiver.
		if last := w.Heading.Scale(w.Speed); velocity != want && want != (point{}) && w.goal != nil && w.goal.Target != 0 {
			velocity = last.Add(velocity.Sub(last).Scale(seconds / (seconds + smoothing)))
		}
		if velocity = c.recover(w, want, velocity, hindered); w.link == nil || !w.boarding {
			velocity = w.keepOn(velocity, 2*seconds)
		}
	}
	if speed := velocity.Len(); speed < 0.15 && d.want == (point{}) || w.Speed <= 0 {
		w.Heading = point{}
	} else {
		w.Heading = velocity.Scale(1 / max(speed, w.Speed))
	}
}

// smoothing is the seconds over which a walker takes up a change of course that others force on it.
const smoothing = 0.15

// rank says who gives way to whom: the higher to the lower.
func (w *Walker) rank() float32 {
	const idle = 1e9
	switch {
	case w.link != nil || w.State == Arrived && w.goal.Target != 0:
		return 0
	case w.State == Idle || w.State == Arrived && !w.makingRoom:
		return idle
	}
	return w.remaining + float32(w.serial%64)/1024
}

// track finds the ground that the walker has come to, which is cheap if it walked there.
func (w *Walker) track() {
	s, was := w.ground.Surface, w.tracked
	if w.tracked = w.Position; w.at.Face != none && w.version == s.Version {
		if was == w.Position {
			return
		}
		to, body := navmesh.Flat(w.Position), &s.Mesh.Walker
		w.at = s.Slide(w.at, to, &w.filter)
		if above := w.Position.Y - w.at.Y; navmesh.Flat(w.at.Vec3).To(to) < body.Radius && above > -0.3-body.Step && (above < 0.3+body.Step || !w.Grounded) {
			return
		}
		w.reviewAt = 0
	}
	w.at, _ = s.Nearest(w.Position, reach, &w.filter)
	w.version = s.Version
}

// reach is how far from the ground, in metres, a walker or a goal is still taken to be on it.
const reach = 4

// keepOn bends a velocity along any wall or ledge that it would cross within some seconds.
func (w *Walker) keepOn(velocity point, seconds float32) point {
	here, speed := navmesh.Flat(w.Position), velocity.Len()
	astray := navmesh.Flat(w.at.Vec3).Sub(here)
	if w.at.Face == none || speed == 0 && astray.Len() < 0.1 {
		return velocity
	}
	to := navmesh.Flat(w.at.Vec3).Add(velocity.Scale(seconds))
	end := navmesh.Flat(w.ground.Slide(w.at, to, &w.filter).Vec3)
	if end == to && here == navmesh.Flat(w.at.Vec3) {
		return velocity
	}
	// One that has been jostled over the margin comes back before it goes on.
	return end.Sub(here).Scale(max(1-astray.Len()/(0.7*w.ground.Mesh.Walker.Radius), 0.3) / seconds).Add(astray.Scale(0.5 / seconds))
}
