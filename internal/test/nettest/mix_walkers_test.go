package nettest

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/systems/movement"
)

// This is the mix's part in how characters get about: navigation, ladders and water.

var mixMeshes = sync.OnceValue(func() *nav.Meshes { return must(nav.Load(mixGame(mixSetup{tickRate: 60}, 1), nav.Options{})) })

// order is the last that a monster was given. With neither a place nor a target it is Stop.
type order struct {
	place    geom.Vec3
	target   ecs.ID
	within   float32
	released bool
}

func (m *mix) steer(w *systems.World) func() {
	m.orders = map[ecs.ID]order{}
	m.crowd = nav.NewCrowd(w, mixMeshes(), nav.CrowdOptions{Think: func(c *systems.Character, s nav.Status, in *ability.Input) {
		if o, ordered := m.orders[c.ID()]; !ordered || o.released || !c.Alive() {
			broken("a crowd steers only its own", "it thinks for character %d, whose order is %+v", c.ID(), o)
		}
		if m.quiet {
			return
		} else if m.dice.IntN(200) == 0 {
			m.give(pick(m.dice, m.monsters()...), m.randomOrder(m.dice, c))
		} else if s.State == nav.Arrived && m.dice.IntN(8) == 0 {
			in.Pressed |= 1 << m.dice.IntN(mixButtons)
		}
	}})
	return m.crowd.Update
}

func (m *mix) monsters() []*systems.Character {
	return slices.DeleteFunc(slices.Collect(m.w.Characters()), func(c *systems.Character) bool { return c.Player() != nil })
}

// sideOf is -1 in the west, and 1 in the east.
func sideOf(at geom.Vec3) float32 { return map[bool]float32{true: -1, false: 1}[at.X < 0] }

func (m *mix) randomOrder(dice *rand.Rand, c *systems.Character) order {
	side, within := sideOf(c.Position()), pick[float32](dice, 0, 1, 3)
	near := spot(dice)
	near.X *= side * sideOf(near)
	return pick(dice,
		order{}, order{released: true}, order{place: spot(dice), within: within}, order{place: near, within: within},
		order{place: geom.Vec3{X: side * (mixBack + 2), Y: mixTower}, within: within}, order{place: geom.Vec3{X: side * (mixBack + 2), Z: 12}, within: within},
		order{target: pick(dice, slices.Collect(m.w.Characters())...).ID(), within: 1.5}, order{target: pick(dice, m.wave...), within: 1.5},
	)
}

func (m *mix) give(c *systems.Character, o order) {
	switch m.orders[c.ID()] = o; {
	case o.released:
		m.crowd.Release(c)
	case o.target != 0:
		m.crowd.Chase(c, o.target, o.within)
	case o.place != geom.Vec3{}:
		m.crowd.GoTo(c, o.place, o.within)
	default:
		m.crowd.Stop(c)
	}
}

// command gives one order to one monster, or to so many that they share a search.
func (m *mix) command(dice *rand.Rand) {
	for len(m.monsters()) < 2 {
		m.spawn(systems.Spawn{Team: uint8(dice.IntN(3))}, dice)
	}
	all := m.monsters()
	dice.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	o := m.randomOrder(dice, all[0])
	for _, c := range all[:min(pick(dice, 1, 1, 6), len(all))] {
		if m.give(c, o); o.released && dice.IntN(2) == 0 {
			c.Drive(randomInput(dice))
		}
	}
}

func (m *mix) door(side float32) *components.Body {
	return ecs.Get[components.Body](m.entities(), m.w.Named(map[float32]string{-1: "west door", 1: "east door"}[side]))
}

// climb puts a character at the foot of a ladder, and has it go up.
func (m *mix) climb(dice *rand.Rand, c *systems.Character) {
	side := pick[float32](dice, -1, 1)
	c.Teleport(geom.Vec3{X: side * (mixBack - 0.8), Y: 0.1}, 0)
	if g := m.visitorOf(c.Player()); g != nil {
		g.heading, g.headingUntil = geom.Vec3{X: side}, m.seconds()+2
	} else if c.Player() == nil {
		m.give(c, order{place: geom.Vec3{X: side * (mixBack + 2), Y: mixTower}})
	}
}

// lasts is broken once something that may be so for a moment has been so for some seconds.
func (m *mix) lasts(seconds float32, invariant string, c *systems.Character, wrong bool) {
	key := lapse{invariant, c.ID()}
	if since, was := m.lapses[key]; !wrong {
		delete(m.lapses, key)
	} else if !was {
		m.lapses[key] = m.seconds()
	} else if m.seconds()-since > seconds {
		broken(invariant, "character %d is at %v, %+v with the order %+v", c.ID(), c.Position(), m.crowd.Status(c), m.orders[c.ID()])
	}
}

type lapse struct {
	invariant string
	of        ecs.ID
}

// checkGoing allows a second for a stall, and for a view to reach a new level.
func (m *mix) checkGoing(c *systems.Character) {
	at, free := c.Position(), c.Alive() && !ecs.Get[components.Base](m.entities(), c.ID()).Attached
	x := max(at.X, -at.X)
	inPool := func(margin float32) bool {
		return max(x-16, 16-x) < 6+margin && at.Z < -9+margin && at.Y < 2.8+margin && at.Z > -15-margin
	}
	m.lasts(1, "only those at a ladder climb", c, c.Has(movement.Climbing) && !(free && max(x-mixBack, mixBack-x) < 1.5 && max(at.Z, -at.Z) < 2))
	m.lasts(1, "only those in water swim", c, c.Has(movement.Swimming) && !(free && inPool(1)))
	m.lasts(1, "all in deep water swim", c, !c.Has(movement.Swimming) && !c.Has(movement.Mantling) && free && inPool(-0.3))

	o, ordered := m.orders[c.ID()]
	s := m.crowd.Status(c)
	aimless := o.place == geom.Vec3{} && ecs.Get[components.Transform](m.entities(), o.target) == nil
	if (!ordered || o.released) && s != (nav.Status{}) {
		broken("a crowd steers only its own", "character %d is %+v", c.ID(), s)
	}
	m.lasts(1, "a walker is idle just when it has nowhere to go", c, !s.OnLink && (s.State == nav.Idle) != (aimless || !c.Alive()))
	m.lasts(2, "every search ends", c, s.State == nav.Searching)
	m.lasts(15, "every link is left", c, s.OnLink && free)
	m.lasts(1, "a link is left by one who is put far from it", c, s.OnLink && (x < mixBack-10 || max(at.Z, -at.Z) > 11))
}

func inPen(at geom.Vec3) bool { return max(at.X, -at.X) > mixBack+0.2 && at.Z > 8.2 }

// settled reports whether a walker has done what it can, in a level that has stopped moving.
func (m *mix) settled(c *systems.Character) bool {
	o, at := m.orders[c.ID()], c.Position()
	if t := ecs.Get[components.Transform](m.entities(), o.target); t != nil {
		o.place = t.Position
	}
	if o.place == (geom.Vec3{}) || !c.Alive() || room(at) == 0 || ecs.Get[components.Base](m.entities(), c.ID()).Attached {
		return true
	}
	switch m.crowd.Status(c).State {
	case nav.Arrived:
		return o.place.Sub(at).Flat().Len() < o.within+1
	case nav.CutOff:
		aloft := o.place.Y > 0.6 && !(max(o.place.X, -o.place.X) > mixBack+0.5 && o.place.Y < mixTower+0.1 && max(o.place.Z, -o.place.Z) < 2.5)
		return room(at) != room(o.place) || inPen(at) != inPen(o.place) && !m.door(sideOf(at)).Off || aloft || at.Y > nav.Reach && c.Base() != 0 || m.nearABody(o.place)
	case nav.Waiting, nav.Stuck:
		return slices.ContainsFunc(slices.Collect(m.w.Characters()), func(other *systems.Character) bool {
			return other != c && other.Alive() && other.Position().Sub(at).Len() < 1.5
		})
	}
	return false
}

// nearABody reports whether one may close the ground at a place.
func (m *mix) nearABody(at geom.Vec3) bool {
	for b := range ecs.NewQuery[having[components.Body]](m.entities()).All() {
		t := ecs.Get[components.Transform](m.entities(), b.ID)
		off, half := at.Sub(t.Position).Turn(-t.Yaw), b.Has.HalfSize
		if reach := b.Has.Radius + 0.6; !b.Has.Off && b.Has.Characters != components.BlocksNone && max(off.X, -off.X) < half.X+reach && max(off.Z, -off.Z) < half.Z+reach {
			return true
		}
	}
	return false
}

// haltWalkers waits for each to get as far as it can, and then stops them all.
func (m *mix) haltWalkers() {
	going := m.monsters()
	for began := m.seconds(); ; m.Advance(100 * time.Millisecond) {
		if going = slices.DeleteFunc(going, m.settled); len(going) == 0 {
			break
		} else if c := going[0]; m.seconds()-began > 20 {
			broken("a walker gets as far as it can", "character %d is at %v, %+v with the order %+v", c.ID(), c.Position(), m.crowd.Status(c), m.orders[c.ID()])
		}
	}
	for _, c := range m.monsters() {
		if o, ordered := m.orders[c.ID()]; ordered && !o.released {
			m.give(c, order{released: m.setup.seed%2 == 0})
		}
	}
}
