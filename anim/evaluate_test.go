package anim

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

func TestABlendSpaceFollowsItsParameters(t *testing.T) {
	r := build(t, figure())
	for _, c := range [][4]float32{{0, 0, 0, 0}, {0.25, 0.5, 0.25, 0.5}, {-0.5, -0.1, -0.5, -0.1}, {0, 3, 0, 1}, {1, 1, 0.5, 0.5}} {
		near(t, "the leg", position(r, State{Params: [6]float32{c[0], c[1]}}, leg), geom.Vec3{X: c[2], Z: c[3]}, 1e-5)
	}
}

func TestBlendWeightsNeverJump(t *testing.T) {
	for _, points := range [][]point{
		{{1, 0}, {-1, 0}, {0, 0}},
		{{1, 0}, {0, 1}, {-1, 0}, {0, -1}},
		{{0, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}},
	} {
		s, err := newSpace(points)
		if err != nil {
			t.Fatal(err)
		}
		var last [9]float32
		for i := range 20000 { // along a spiral
			sin, cos := geom.SinCos(float32(i) * 0.004)
			var now [9]float32
			for _, part := range s.weigh(point{sin * float32(i) / 12000, cos * float32(i) / 12000}) {
				now[part.index] += part.weight
			}
			for k := range now {
				if i > 0 && math.Abs(float64(now[k]-last[k])) > 0.02 || now[k] < 0 {
					t.Fatalf("%v, step %d: weights go from %v to %v", points, i, last, now)
				}
			}
			last = now
		}
	}
}

func TestTheMiddleOfATransitionIsRebuiltFromTheRecord(t *testing.T) {
	r, s := build(t, figure()), State{}
	run(r, &s, Crouched, 16)
	near(t, "half-way down, the trunk", position(r, s, trunk), yAxis.Scale(0.75), 0.005)
	run(r, &s, 0, 8)
	near(t, "on the way back, the trunk", position(r, s, trunk), yAxis.Scale(0.875), 0.005)
}

func TestMasksLeaveOtherJointsAlone(t *testing.T) {
	r := build(t, figure())
	layered, played := State{Params: [6]float32{Strafe: 1, 3: 1}}, State{Params: [6]float32{Strafe: 1}}
	r.Play(&played, 1, 0)
	for _, s := range []State{layered, played} {
		run(r, &s, 0, 20)
		near(t, "the leg", position(r, s, leg), xAxis, 1e-5)
		near(t, "the hand", position(r, s, hand), yAxis.Add(geom.Direction(0, 1)), 1e-5)
	}
}

func TestAimAddsUpToThePitch(t *testing.T) {
	r := build(t, figure())
	s := State{Params: [6]float32{Pitch: 1}}
	near(t, "the hand, turned by joints,", position(r, s, hand), yAxis.Add(geom.Direction(0, 0.5)), 1e-5)
	near(t, "the blade's direction", joints(r, s, s, 0)[hand].Rotation.Rotate(zAxis), geom.Direction(0, 1), 1e-5)
	s.Current = 2
	near(t, "in an excepted state, the direction", joints(r, s, s, 0)[hand].Axes[2], zAxis, 1e-5)
}

func TestRootMotionLeavesThePoseInPlace(t *testing.T) {
	def := figure()
	def.Joints = append(def.Joints, Joint{Parent: -1, Rotation: geom.AxisAngle(yAxis, 1), Scale: geom.Vec3{X: 4, Y: 4, Z: 4}})
	def.Joints[base].Parent, def.Scale, def.Facing = len(def.Joints)-1, 0.5, 0.5
	r, s := build(t, def), State{}
	r.Play(&s, 0, 1)
	near(t, "the travel", r.Advance(&s, 0, Second).RootMotion, geom.Direction(1.5, 0).Scale(2), 1e-5)
	near(t, "the base", position(r, s, base), yAxis.Scale(0.5), 1e-5)
}

func TestBakedSocketsFollowTheEvaluatedOnes(t *testing.T) {
	r := build(t, figure())
	e, bare := r.NewEvaluator(), r.WithoutClips()
	for at := -tick; at < Second+tick; at += 5003 {
		s := State{Montage: 1, MontageTime: at}
		near(t, "the baked tip", bare.BakedSocket(0, 0, 0, at).B, e.Socket(&s, &s, 0, 0).B, 1e-4)
	}
}

func TestInterpolationTakesTheShortWayRoundACycle(t *testing.T) {
	r := build(t, figure())
	near(t, "the hand", joints(r, State{Phase: 65536 - 3000}, State{Phase: 1000}, 0.5)[hand].Position, position(r, State{Phase: 65536 - 1000}, hand), 1e-5)
}

func TestARestartIsNotPlayedBackwards(t *testing.T) {
	r := build(t, figure())
	a, b := State{Montage: 1, MontageTime: Second, Plays: 1}, State{Montage: 1, Plays: 2}
	// A cross-fade between the two ends takes another path than the clip does.
	got, rewound := joints(r, a, b, 0.25)[hand].Position, position(r, State{Montage: 1, MontageTime: Second * 3 / 4}, hand)
	if got.Sub(rewound).Len() < 0.01 {
		t.Error("two plays were treated as one")
	}
}

func TestNoChangeBetweenRecordsPops(t *testing.T) {
	r, random := build(t, figure()), rand.New(rand.NewPCG(5, 6))
	var b State
	for range 1500 {
		a := b
		if n := random.IntN(12); n < 2 {
			r.Play(&b, n, 0)
		} else if n == 2 {
			r.Stop(&b)
		}
		b.Params[Strafe] = random.Float32()
		r.Advance(&b, Flags(random.IntN(5)), Time(1+random.IntN(4))*tick)
		for _, joint := range []int{hand, leg} {
			near(t, "just after a record, a joint", joints(r, a, b, 1e-4)[joint].Position, position(r, a, joint), 0.002)
			near(t, "just before a record, a joint", joints(r, a, b, 1-1e-4)[joint].Position, position(r, b, joint), 0.002)
		}
	}
}

func TestPlayAndStopStartFromWhatWasShowing(t *testing.T) {
	r, s := build(t, figure()), State{}
	for _, change := range []func(){
		func() { r.Play(&s, 0, 0) }, func() { r.Play(&s, 0, 1) }, func() { r.Play(&s, 1, 0) }, func() { r.Stop(&s) },
	} {
		before := position(r, s, hand)
		change()
		near(t, "the hand", position(r, s, hand), before, 0.005)
		run(r, &s, 0, 21)
	}
}

func TestAnyRecordGivesAgreeingShapesInsideTheBounds(t *testing.T) {
	steady := figure()
	steady.Graph.Aim = Aim{} // so that the bounds rely on how far the clips turn
	for _, def := range []Def{figure(), steady} {
		r, random := build(t, def), rand.New(rand.NewPCG(7, 8))
		e, bounds, boxes := r.NewEvaluator(), r.Bounds(), make([]geom.Capsule, len(r.Hitboxes()))
		for range 20000 {
			a, b, at := anyState(random), anyState(random), random.Float32()*1.2-0.1
			e.Hitboxes(&a, &b, at, boxes)
			all, blade := joints(r, a, b, at), e.Socket(&a, &b, at, 0)
			for i, c := range boxes {
				if c.A != all[r.Hitboxes()[i].Joint].Position || !(max(c.A.Sub(bounds.Center).Len(), c.B.Sub(bounds.Center).Len())+c.Radius <= bounds.Radius) {
					t.Fatalf("hitbox %d is %v, with bounds %v, from %+v to %+v", i, c, bounds, a, b)
				}
			}
			if blade.A != all[hand].Position || !(blade.B.Len()+blade.Radius <= r.Reach()) {
				t.Fatalf("the socket is %v, with reach %g", blade, r.Reach())
			}
		}
	}
}

func TestUpdateAndEvaluateDoNotAllocate(t *testing.T) {
	r, s := build(t, figure()), State{Params: [6]float32{0.3, 0.3, 0.3, 1}}
	e, boxes, all := r.NewEvaluator(), make([]geom.Capsule, 3), make([]JointPose, 6)
	if n := testing.AllocsPerRun(50, func() {
		before := s
		r.Play(&s, 0, 0)
		r.Advance(&s, Crouched, tick)
		e.Hitboxes(&before, &s, 0.5, boxes)
		e.Joints(&before, &s, 0.5, all)
		e.Socket(&before, &s, 0.5, 0)
		r.Stop(&s)
	}); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestTheGraphNeverShowsThroughACrossFadeOfSections(t *testing.T) {
	r, s := build(t, figure()), State{Params: [6]float32{Strafe: 1}}
	r.Play(&s, 0, 0)
	run(r, &s, 0, 30)
	r.Play(&s, 0, 1)
	run(r, &s, 0, 8)
	if at := position(r, s, leg); s.Blend == 0 || at.X > 1e-5 { // only the graph moves it sideways
		t.Errorf("with %d of the blend left, the leg is at %v", s.Blend, at)
	}
}
