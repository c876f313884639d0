package nav_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
)

func wantPath(t *testing.T, q *nav.Query, from, to geom.Vec3, result nav.Result, least, most float32) (p nav.Path) {
	t.Helper()
	if got := q.Path(from, to, &p); got != result || p.Length < least || p.Length > most {
		t.Errorf("from %v to %v: %v, %.2f m by %v; want %v, from %g to %g m", from, to, got, p.Length, p.Corners, result, least, most)
	}
	return p
}

func TestADoorServesThoseWhoFitThroughIt(t *testing.T) {
	def := rooms(1).def()
	small, _ := queryOf(def, afterblow.Movement{})
	wantPath(t, small, at(-4, 0, 3), at(4, 0, 3), nav.Found, 10, 10.6)
	large, _ := queryOf(def, afterblow.Movement{Radius: 0.6})
	if end := wantPath(t, large, at(-4, 0, 3), at(4, 0, 3), nav.Partial, 2.9, 3.3).Corners[1].Position; end.Sub(at(-0.9, 0, 3)).Len() > 0.25 {
		t.Errorf("the partial path ends at %v, and not against the wall", end)
	}
}

func TestAFloorAboveAnotherIsReachedByItsRamp(t *testing.T) {
	q, _ := queryOf(floor(20).box(0, 8, 2.8, 3, -4, 4).quad(at(8, 3, -1), at(16, 0, -1), at(16, 0, 1), at(8, 3, 1)).def(), afterblow.Movement{})
	wantPath(t, q, at(4, 0, 0), at(4, 3, 0), nav.Found, 21, 26)
	if p := wantPath(t, q, at(1, 3, 0), at(1, 0, 0), nav.Found, 2, 6); !p.Corners[1].Linked || p.Corners[1].Link != level.Drop {
		t.Errorf("the way down is %v, and not a drop", p.Corners)
	}
	if _, clear := q.Straight(at(-4, 0, 0), at(4, 3, 0)); clear {
		t.Error("the line to the deck is clear, though it runs beneath it")
	}
	if end, clear := q.Straight(at(18, 0, 0), at(4, 3, 0)); !clear || end.Sub(at(4, 3, 0)).Len() > 0.01 {
		t.Errorf("the line up the ramp ends at %v", end)
	}
	if p, ok := q.Nearest(at(12, 2, 0), 1); !ok || p.Sub(at(12, 1.5, 0)).Len() > 0.05 {
		t.Errorf("the nearest point of the ramp is %v, %v", p, ok)
	}
	if p, ok := q.Nearest(at(30, 0, 0), 5); ok {
		t.Errorf("%v is within 5 m of a point that is 10 m off the floor", p)
	}
}

func TestMaxDropKeepsWalkersOnALedge(t *testing.T) {
	def := floor(10).box(-2, 2, 0, 3, -2, 2).def()
	for drop, want := range map[float32]nav.Result{0: nav.Found, 2.5: nav.Partial, ability.Zero: nav.Partial} {
		q := must(nav.NewQuery(nav.NewSurface(must(nav.Build(def, afterblow.Movement{}, nav.Options{MaxDrop: drop}))), 0, nil))
		wantPath(t, q, at(0, 3, 0), at(6, 0, 0), want, 0, 8)
	}
}

func TestRandomPointsAreReachableAndEvenlySpread(t *testing.T) {
	q, _ := queryOf(rooms(0).def(), afterblow.Movement{})
	random, north := rand.New(rand.NewPCG(1, 1)), 0
	for range 1000 {
		p, ok := q.Random(at(-5, 0, 9), random)
		if !ok || p.X > -0.4 || p.Y != 0 {
			t.Fatalf("%v, %v is not in the same room", p, ok)
		} else if p.Z < 0 {
			north++
		}
	}
	if north < 440 || north > 560 {
		t.Errorf("%d of 1,000 are in one half of the room", north)
	}
}

func TestAreasAreAvoidedByTheirCost(t *testing.T) {
	def := floor(12).def()
	def.Areas = []level.Area{{Name: "mud", HalfSize: at(2, 0, 4), Cost: 5}}
	s := nav.NewSurface(must(nav.Build(def, afterblow.Movement{}, nav.Options{})))
	wantPath(t, must(nav.NewQuery(s, 0, nil)), at(-5, 0, 0), at(5, 0, 0), nav.Found, 13.9, 14.2)
	wantPath(t, must(nav.NewQuery(s, 0, nav.Costs{"mud": 1.2})), at(-5, 0, 0), at(5, 0, 0), nav.Found, 9.99, 10.01)
	wantPath(t, must(nav.NewQuery(s, 0, nav.Costs{"mud": nav.Forbidden})), at(-5, 0, 0), at(-1, 0, 0), nav.Found, 2.9, 3.1)
	if _, err := nav.NewQuery(s, 0, nav.Costs{"mud": 0}); err == nil {
		t.Error("an area may cost nothing")
	}
}

func door(blocks components.Blocks, team uint8) frame.Body {
	return frame.Body{ID: 1, Team: team, Position: at(0, 1.5, 0), Rotation: geom.Quat{W: 1}, Collider: components.Body{HalfSize: at(0.1, 1.5, 1), Characters: blocks}}
}

func TestBodiesCloseAndOpenWaysAtOnceAndOnlyInTheirOwnMatch(t *testing.T) {
	mesh := must(nav.Build(rooms(2).def(), afterblow.Movement{}, nav.Options{}))
	s, other := nav.NewSurface(mesh), must(nav.NewQuery(nav.NewSurface(mesh), 2, nil))
	ally, enemy := must(nav.NewQuery(s, 1, nil)), must(nav.NewQuery(s, 2, nil))
	off, low, raised := door(components.BlocksAll, 0), door(components.BlocksAll, 0), door(components.BlocksAll, 0)
	off.Collider.Off, low.Position.Y, raised.Position.Y = true, -1.2, 3.5
	for _, c := range []struct {
		body        frame.Body
		ally, enemy nav.Result
	}{
		{door(components.BlocksAll, 0), nav.Partial, nav.Partial}, {off, nav.Found, nav.Found},
		{door(components.BlocksEnemies, 1), nav.Found, nav.Partial}, {door(components.BlocksAllies, 1), nav.Partial, nav.Found},
		{low, nav.Found, nav.Found}, {door(components.BlocksEnemies, 0), nav.Partial, nav.Partial}, {raised, nav.Found, nav.Found},
	} {
		s.SetBodies([]frame.Body{c.body})
		wantPath(t, ally, at(-4, 0, 0), at(4, 0, 0), c.ally, 3, 8.01)
		wantPath(t, enemy, at(-4, 0, 0), at(4, 0, 0), c.enemy, 3, 8.01)
		wantPath(t, other, at(-4, 0, 0), at(4, 0, 0), nav.Found, 7.99, 8.01)
	}
}

func TestPathsKeepClearOfPropsWhereverTheyStand(t *testing.T) {
	q, s := queryOf(rooms(8).def(), afterblow.Movement{})
	random, detours := rand.New(rand.NewPCG(3, 3)), 0
	somewhere := func() geom.Vec3 { return at(random.Float32()*20-10, 0, random.Float32()*20-10) }
	var path nav.Path
	for range 300 {
		bodies := make([]frame.Body, 12)
		for i := range bodies {
			bodies[i] = frame.Body{Position: somewhere(), Rotation: geom.AxisAngle(at(0, 1, 0), random.Float32()*6), Collider: components.Body{HalfSize: at(random.Float32()*2, 1, 0.3)}}
		}
		s.SetBodies(bodies)
		q.Path(somewhere(), somewhere(), &path)
		detours += len(path.Corners) - 2
		for i := 1; i < len(path.Corners); i++ {
			for k := range 50 {
				p := path.Corners[i-1].Position.Lerp(path.Corners[i].Position, float32(k)/49)
				for _, b := range bodies {
					local := geom.Pose{Position: b.Position, Rotation: b.Rotation}.ToLocal(p)
					if gap := at(max(max(local.X, -local.X)-b.Collider.HalfSize.X, 0), 0, max(max(local.Z, -local.Z)-0.3, 0)).Len(); gap < 0.35 {
						t.Fatalf("%v passes %.2f m from a prop at %v", path.Corners, gap, b.Position)
					}
				}
			}
		}
	}
	s.SetBodies(nil)
	if wantPath(t, q, at(-9, 0, 0), at(9, 0, 1), nav.Found, 18, 18.04); detours < 300 {
		t.Errorf("the paths had only %d corners", detours)
	}
}

// maze is a level whose one way winds past thousands of posts.
func maze() level.Def {
	b := floor(60)
	for i := range 11 {
		x, shift := float32(i*10-50), float32(i%2*8-4)
		b.box(x-0.2, x+0.2, 0, 6, -60+shift, 60+shift)
		for z := float32(-57); z < 58; z += 2.5 {
			b.box(x+3, x+3.3, 0, 6, z, z+0.3).box(x+6, x+6.3, 0, 6, z+1, z+1.3)
		}
	}
	return b.def()
}

func TestALongSearchIsSpreadOverCallsAndAllocatesNothing(t *testing.T) {
	q, _ := queryOf(maze(), afterblow.Movement{})
	var path nav.Path
	calls, result := 0, nav.Unfinished
	search := func() {
		for calls, result = 0, nav.Unfinished; result == nav.Unfinished; calls++ {
			result = q.Path(at(-55, 0, 0), at(58, 0, 0), &path)
		}
	}
	if allocs := testing.AllocsPerRun(2, search); allocs != 0 || result != nav.Found || calls < 2 || path.Length < 1200 || path.Length > 1300 {
		t.Errorf("%v, %.0f m, in %d calls with %g allocations", result, path.Length, calls, allocs)
	}
}

func TestEndlessAndVastFloorsAreWalkable(t *testing.T) {
	vast := new(blocks).quad(at(-500, 2, -500), at(500, 2, -500), at(500, 2, 500), at(-500, 2, 500)).def()
	for y, def := range map[float32]level.Def{0: {}, 2: vast} {
		q, _ := queryOf(def, afterblow.Movement{})
		wantPath(t, q, at(-150, y, 200), at(150, y, -200), nav.Found, 499.9, 500.5)
	}
}

func TestBadLevelsAndPointsAreRefused(t *testing.T) {
	nan := float32(math.NaN())
	for want, change := range map[string]func(*level.Def){
		"too large":            func(d *level.Def) { *d = floor(8000).def() },
		"no body of that name": func(d *level.Def) { d.Links = []level.Link{{Kind: level.Lift, Body: "lift"}} },
		"no ground":            func(d *level.Def) { d.Links = []level.Link{{To: at(50, 0, 0)}} },
		"must be finite":       func(d *level.Def) { d.Links = []level.Link{{To: at(nan, 0, 0)}} },
		"above zero":           func(d *level.Def) { d.Areas = []level.Area{{Name: "mud"}} },
	} {
		def := floor(5).def()
		change(&def)
		if _, err := nav.Build(def, afterblow.Movement{}, nav.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	q, _ := queryOf(floor(5).def(), afterblow.Movement{})
	wantPath(t, q, at(nan, 0, 0), at(0, 0, 0), nav.OffMesh, 0, 0)
	wantPath(t, q, at(0, 0, 0), at(0, nan, 0), nav.OffMesh, 0, 0)
	wantPath(t, q, at(0, 0, 0), at(1000, 0, 0), nav.Partial, 4.5, 4.9)
	walls, _ := queryOf(new(blocks).quad(at(0, 0, 0), at(1, 0, 0), at(1, 1, 0), at(0, 1, 0)).def(), afterblow.Movement{})
	wantPath(t, walls, at(0, 0, 0), at(1, 0, 0), nav.OffMesh, 0, 0)
}
