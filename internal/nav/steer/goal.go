package steer

import (
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/nav/navmesh"
)

const (
	// sharers is how many must have one goal before they share a search, and MaxShared how many
	// such searches one ground keeps.
	sharers, MaxShared = 4, 16
)

// Ground is a surface, and the searches of those who walk on it.
type Ground struct {
	*navmesh.Surface
	// Deck returns where a lift is, with its Roof at the height that riders stand.
	Deck func(body string) (navmesh.Prism, bool)

	// single serves those with a goal of their own in turn, and is kept by an owner until that has its way.
	single *navmesh.Search
	owner  *Walker
	start  navmesh.Place
	spare  []*navmesh.Search
	shared int
}

// NewGround returns a surface's.
func NewGround(s *navmesh.Surface) *Ground {
	return &Ground{Surface: s, single: navmesh.NewSearch(s), spare: make([]*navmesh.Search, 0, MaxShared)}
}

// Goal is where some walkers of one ground are bound. Its caller may move it at any time.
type Goal struct {
	Ground   *Ground
	Filter   navmesh.Filter
	Position geom.Vec3
	// Target names what is chased, or is zero for a place. Those who have reached a target hold their ground.
	Target uint32

	followers int
	search    *navmesh.Search
	// searched is where it was as the search began, and unfinished true while a walker waits for that.
	searched   geom.Vec3
	unfinished *Walker
	// at is its ground, as of a position and a version of the surface.
	at      navmesh.Place
	located geom.Vec3
	version uint32
	known   bool
}

// Followed reports whether any walker has it.
func (g *Goal) Followed() bool { return g.followers > 0 }

func (g *Goal) leave() {
	if g.followers--; g.followers == 0 && g.search != nil {
		g.Ground.spare, g.search = append(g.Ground.spare, g.search), nil
	}
}

// place returns its ground, or else its position on no face.
func (g *Goal) place() navmesh.Place {
	if !g.known || g.located != g.Position || g.version != g.Ground.Version {
		var ok bool
		if g.at, ok = g.Ground.Nearest(g.Position, reach, &g.Filter); !ok {
			g.at.Vec3 = g.Position
		}
		g.located, g.version, g.known = g.Position, g.Ground.Version, true
	}
	return g.at
}

// begin starts the shared search afresh.
func (g *Goal) begin() {
	g.search.Begin(g.place(), g.Filter)
	g.searched = g.Position
}

// share gives the goal a search of its own, if it has the followers for one and there is one to give.
func (g *Goal) share() bool {
	if ground := g.Ground; g.search == nil && g.followers >= sharers {
		if n := len(ground.spare); n > 0 {
			g.search, ground.spare = ground.spare[n-1], ground.spare[:n-1]
		} else if ground.shared < MaxShared {
			g.search, ground.shared = navmesh.NewSearch(ground.Surface), ground.shared+1
		} else {
			return false
		}
		g.begin()
	}
	return g.search != nil
}

// drifted reports whether the goal has moved far enough from a position to matter to one who is some way off.
func (g *Goal) drifted(from geom.Vec3, remaining float32) bool {
	d, most := g.Position.Sub(from), 0.75+0.15*remaining
	return d.Dot(d) > most*most
}

// plan gives a walker a route, and reports whether it had the steps to.
func (c *Crowd) plan(w *Walker) bool {
	g, ground := w.goal, w.ground
	if w.track(); w.at.Face == none {
		return true
	}
	search, searched, from := ground.single, g.Position, w.at
	if g.share() {
		if !g.search.Current() || g.unfinished != w && g.drifted(g.searched, w.remaining) {
			g.begin()
		}
		search, searched = g.search, g.searched
	} else if ground.owner != w || !search.Current() {
		search.BeginFor(w.at, g.place(), g.Filter)
		w.searched, ground.start = g.Position, from
	} else { // if it has since gone out of sight of the route, its next review says so
		searched, from = w.searched, ground.start
	}
	if ground.owner, g.unfinished = w, w; !search.Reach(from, &c.budget) {
		return false
	}
	ground.owner, g.unfinished = nil, nil
	corners, found := search.Route(from, w.corners[:0], len(w.corners)-1)
	w.count, w.next, w.found, w.searched, w.planned, w.stale = len(corners), 0, found, searched, ground.Version, false
	w.remaining, w.reviewAt = found.Cost, c.now+reviewEvery
	w.beyond = found.Cost - navmesh.Flat(from.Vec3).To(navmesh.Flat(corners[0].Vec3))
	c.budget -= len(corners)
	return true
}
