package nav_test

import (
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

var solid = afterblow.Movement{Solid: true}

// rank returns a place in a block that is some wide, with its first row at an X.
func rank(i, wide int, x float32) geom.Vec3 {
	return at(x+float32(math.Copysign(float64(i/wide), float64(x))), 0, float32(i%wide)-float32(wide-1)/2)
}

func closest(all []*systems.Character) float32 {
	least := float32(math.MaxFloat32)
	for i, a := range all {
		for _, b := range all[:i] {
			least = min(least, a.Position().Sub(b.Position()).Len())
		}
	}
	return least
}

func TestACrowdQueuesThroughADoor(t *testing.T) {
	for _, door := range []float32{1, 1.1, 1.2, 1.35, 1.5, 2} {
		h := newHerd(t, rooms(door).def(), solid)
		var all []*systems.Character
		for i := range 60 {
			all = append(all, h.spawn(rank(i, 10, -3)))
			h.GoTo(all[i], at(8, 0, 0), 6)
		}
		h.reaches(t, nav.Arrived, 45*time.Second, all...)
		t.Logf("a door of %g m took %v", door, h.Elapsed())
	}
}

func TestTwoCrowdsPassEachOther(t *testing.T) {
	for name, c := range map[string]struct {
		door     float32
		movement afterblow.Movement
		each     int
		limit    time.Duration
	}{"in the open": {23, solid, 30, 15 * time.Second}, "unsolid": {23, afterblow.Movement{}, 1, 4 * time.Second}, "in a door": {1.3, solid, 10, 40 * time.Second}} {
		t.Run(name, func(t *testing.T) {
			h := newHerd(t, rooms(c.door).def(), c.movement)
			var all []*systems.Character
			for i := range c.each {
				east, west := rank(i, 5, 5), rank(i, 5, -5)
				all = append(all, h.spawn(east), h.spawn(west))
				h.GoTo(all[2*i], west, 2)
				h.GoTo(all[2*i+1], east, 2)
			}
			least := float32(1)
			h.each = func() { least = min(least, closest(all)) }
			if h.reaches(t, nav.Arrived, c.limit, all...); least < 0.45 {
				t.Errorf("two came within %.2f m", least)
			}
			t.Log(h.Elapsed(), least)
		})
	}
}

func TestChasersSurroundTheirTargetAndFollowIt(t *testing.T) {
	h := newHerd(t, floor(20).def(), solid)
	target := h.spawn(at(5, 0, 0))
	var all []*systems.Character
	for i := range 30 {
		all = append(all, h.spawn(rank(i, 3, -5)))
		h.Chase(all[i], target.ID(), 1.3)
	}
	for _, place := range []geom.Vec3{at(5, 0, 0), at(-10, 0, 10)} {
		target.Teleport(place, 0)
		h.Run(10 * time.Second)
		var sides [6]bool
		for _, c := range all {
			if off := c.Position().Sub(target.Position()); h.Status(c).State == nav.Arrived {
				yaw, _ := off.Angles()
				sides[int((yaw+math.Pi)/math.Pi*3)%6] = true
			} else if off.Len() > 6 {
				t.Errorf("one is %v, %.1f m away", h.Status(c).State, off.Len())
			}
		}
		if sides != [6]bool{true, true, true, true, true, true} {
			t.Errorf("the sides that are taken are %v", sides)
		}
	}
	h.w.Entities().Despawn(target.ID())
	h.reaches(t, nav.Idle, time.Second, all...)
}

func TestACrowdKeepsOffTheEdgesOfABridge(t *testing.T) {
	b := new(blocks).box(-14, -4, -1, 0, -6, 6).box(-4, 1, -1, 0, -4, -2.4).box(-0.6, 1, -1, 0, -4, 4).box(1, 4, -1, 0, 2.4, 4).box(4, 14, -1, 0, -6, 6)
	h := newHerd(t, b.def(), solid)
	var all []*systems.Character
	for i := range 50 {
		all = append(all, h.spawn(rank(i, 10, -6)))
		h.GoTo(all[i], at(10, 0, 0), 5)
	}
	h.reaches(t, nav.Arrived, 40*time.Second, all...)
	t.Log(h.Elapsed())
}

func TestAMonsterThatIsThrownOrRespawnedFindsItsWayAgain(t *testing.T) {
	h := newHerd(t, rooms(2).box(-9, -3, 0, 2, 2, 2.4).def(), solid)
	c := h.send(at(-10, 0, 0), at(6, 0, 6))
	h.Run(500 * time.Millisecond)
	c.Push(at(0, 11, 7), 900*time.Millisecond)
	if h.Run(1100 * time.Millisecond); c.Position().Z < 3 {
		t.Fatalf("it is at %v, and not beyond the wall", c.Position())
	}
	h.reaches(t, nav.Arrived, 6*time.Second, c)
	c.Respawn(at(-6, 0.1, -8), 0)
	h.reaches(t, nav.Moving, time.Second, c)
	h.reaches(t, nav.Arrived, 6*time.Second, c)
}

func TestMonstersWaitAtAShutDoorAndGoRoundAProp(t *testing.T) {
	def := rooms(2).def(level.Node{Name: "door", Position: at(0, 1.5, 0), Body: &components.Body{HalfSize: at(0.1, 1.5, 1)}})
	h := newHerd(t, def, solid, func(g *afterblow.Game, _ *nav.CrowdOptions) {
		g.Props = []level.Node{{Name: "wall", Body: &components.Body{HalfSize: at(0.2, 2, 3)}}}
	})
	c := h.send(at(-8, 0, 0), at(9, 0, 0))
	h.Run(200 * time.Millisecond)
	if s := h.Status(c); s.State != nav.Moving || !s.Unreachable {
		t.Errorf("on its way to the shut door, it says %+v", s)
	}
	h.reaches(t, nav.CutOff, 3*time.Second, c)
	ecs.Get[components.Body](h.w.Entities(), h.w.Named("door")).Off = true
	h.reaches(t, nav.Moving, 100*time.Millisecond, c)
	h.w.SpawnProp("wall", at(4, 0, 0), 0)
	h.reaches(t, nav.Arrived, 3*time.Second, c)
}

func TestMonstersRideALiftBothWays(t *testing.T) {
	def := floor(12).box(2, 12, 0, 6, -12, 12).def(level.Node{Name: "lift", Position: at(0.5, -0.08, 0), Body: &components.Body{HalfSize: at(1.5, 0.1, 1.5)}})
	def.Links = []level.Link{{Kind: level.Lift, Body: "lift", From: at(0, 0, 0), To: at(2.5, 6, 0)}}
	h := newHerd(t, def, solid)
	h.each = func() {
		raised := min(max(0.5-0.7*math.Cos(h.w.Elapsed().Seconds()*0.7), 0), 1)
		ecs.Get[components.Transform](h.w.Entities(), h.w.Named("lift")).Position.Y = float32(6*raised) - 0.08
	}
	h.w.OnCrush(func(c *systems.Character, _ ecs.ID) { t.Fatalf("one is under the lift, at %v", c.Position()) })
	var all []*systems.Character
	for i := range 6 {
		all = append(all, h.spawn(rank(i, 3, -9)))
	}
	for _, to := range []geom.Vec3{at(9, 6, 0), at(-8, 0, 5)} {
		for _, c := range all {
			h.GoTo(c, to, 2)
		}
		h.reaches(t, nav.Arrived, 45*time.Second, all...)
	}
	t.Log(h.Elapsed())
}

func TestOnlyThoseWhoCanJumpCrossAGap(t *testing.T) {
	def := new(blocks).box(-8, -0.7, -1, 0, -3, 3).box(0.7, 8, -1, 0, -3, 3).box(5, 8, 0, 1, -3, 3).def()
	for name, state := range map[string]nav.State{"default": nav.CutOff, "jumper": nav.Arrived} {
		h := newHerd(t, def, walkers[name])
		h.reaches(t, state, 6*time.Second, h.send(at(-6, 0, 0), at(7, 1, 0)))
	}
}

func TestThoseWhoCanClimbTakeALadderBothWays(t *testing.T) {
	for _, rails := range []float32{0, 0.5} {
		def := floor(12).box(3, 12, 0, 8, -4, 4).def(level.Node{
			Name: "ladder", Position: at(2.95, 4+rails, 1), Trigger: &components.Trigger{HalfSize: at(0.05, 4+rails, 0.4)}, Zone: &level.Zone{Tag: level.Ladder},
		})
		h := newHerd(t, def, solid)
		h.reaches(t, nav.Arrived, 12*time.Second, h.send(at(-6, 0, 0), at(9, 8, 0)), h.send(at(-6, 0, 3), at(9, 8, 3)))
		down, fastest := h.send(at(6, 8, -3), at(-6, 0, 0)), float32(0)
		h.each = func() { fastest = min(fastest, down.Velocity().Y) }
		if h.reaches(t, nav.Arrived, 12*time.Second, down); fastest < -3.1 {
			t.Errorf("it fell at %v m/s", fastest)
		}
		h = newHerd(t, def, afterblow.Movement{ClimbSpeed: ability.Zero})
		h.reaches(t, nav.CutOff, 6*time.Second, h.send(at(-6, 0, 0), at(9, 8, 0)))
	}
}

func TestALongSearchWaitsForLaterTicksAndIsShared(t *testing.T) {
	h := newHerd(t, maze(), solid)
	var all []*systems.Character
	for i := range 100 {
		all = append(all, h.send(at(-58+float32(i%5), 0, float32(i/5)), at(58, 0, 0)))
	}
	if h.Run(20 * time.Millisecond); h.Status(all[0]).State != nav.Searching {
		t.Errorf("after one tick it is %v", h.Status(all[0]).State)
	}
	// A search for each would take five seconds.
	h.reaches(t, nav.Moving, 250*time.Millisecond, all...)
}

func TestACrowdAllocatesNothingAsOrdersAndDoorsChange(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	def := rooms(3).def(level.Node{Name: "door", Position: at(0, 1.5, 0), Body: &components.Body{HalfSize: at(0.1, 1.5, 1.5)}})
	h := newHerd(t, def, solid)
	var all []*systems.Character
	for i := range 40 {
		all = append(all, h.spawn(rank(i, 8, -3)))
	}
	door, round := h.w.Named("door"), 0
	play := func() {
		round++
		ecs.Get[components.Body](h.w.Entities(), door).Off = round%2 == 0
		for i, c := range all[1:] {
			if (i+round)%2 == 0 {
				h.Chase(c, all[0].ID(), 1)
			} else {
				h.GoTo(c, at(float32(round%7), 0, float32(i)/4), 0.5)
			}
		}
		h.Run(time.Second)
	}
	for range 20 {
		play()
	}
	if allocs := testing.AllocsPerRun(1, play); allocs != 0 {
		t.Errorf("a second allocates %g times", allocs)
	}
}

func TestAMonsterOnALadderHeedsAStopAReleaseAndARespawn(t *testing.T) {
	def := floor(12).box(3, 12, 0, 8, -4, 4).def(level.Node{
		Name: "ladder", Position: at(2.95, 4, 1), Trigger: &components.Trigger{HalfSize: at(0.05, 4, 0.4)}, Zone: &level.Zone{Tag: level.Ladder},
	})
	climber := func() (*herd, *systems.Character) {
		h := newHerd(t, def, solid)
		c := h.send(at(0, 0, 1), at(9, 8, 0))
		if !h.RunUntil(5*time.Second, func() bool { return c.Position().Y > 2 }) {
			t.Fatalf("it is at %v", c.Position())
		}
		return h, c
	}
	h, c := climber()
	h.Stop(c)
	if h.Run(4 * time.Second); h.Status(c).State != nav.Idle || c.Position().Y < 7.9 || c.Position().X > 5 {
		t.Errorf("once stopped it is %v at %v, and not idle at the head of the ladder", h.Status(c).State, c.Position())
	}

	h, c = climber()
	h.Release(c)
	own := ability.Input{Forward: -0.5}
	c.Drive(own)
	if h.Run(time.Second); h.Status(c) != (nav.Status{}) || c.Input() != own {
		t.Errorf("once released it is %+v, with the input %+v", h.Status(c), c.Input())
	}

	h, c = climber()
	c.Respawn(at(6, 0.1, 8), 0)
	h.reaches(t, nav.Arrived, 10*time.Second, c)
}

func TestAMonsterDoesNotFleeFromOneThatItCarries(t *testing.T) {
	h := newHerd(t, floor(12).def(), solid)
	horse, rider := h.spawn(at(0, 0, 0)), h.spawn(at(2, 0, 0))
	h.Stop(horse)
	h.GoTo(rider, at(8, 0, 0), 0)
	rider.Attach(systems.Attachment{To: horse.ID(), Offset: at(0, 1, 0)})
	if h.Run(5 * time.Second); horse.Position().Len() > 0.1 || h.Status(rider).State != nav.Waiting {
		t.Errorf("the horse is at %v, and its rider is %v", horse.Position(), h.Status(rider).State)
	}
	rider.Detach()
	h.reaches(t, nav.Arrived, 4*time.Second, rider)
}

func TestAChaserArrivesOnABodyHighAboveTheGround(t *testing.T) {
	h := newHerd(t, floor(12).def(level.Node{Name: "deck", Position: at(0, 7.8, 0), Body: &components.Body{HalfSize: at(5, 0.2, 5)}}), solid)
	target, c := h.spawn(at(3, 8, 0)), h.spawn(at(-3, 8, 0))
	h.Chase(c, target.ID(), 1.5)
	if h.reaches(t, nav.Arrived, 3*time.Second, c); c.Position().Sub(target.Position()).Len() > 1.6 {
		t.Errorf("it is at %v", c.Position())
	}
	target.Teleport(at(0, 0, 0), 0)
	h.reaches(t, nav.CutOff, 3*time.Second, c)
}
