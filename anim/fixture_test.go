package anim

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/afterblow/afterblow/geom"
)

const (
	tick = Second / 128
	ms   = time.Millisecond
)

// The test figure's joints. The hand comes before its parent, and the tail carries no shape.
const (
	hand = iota
	tail
	base
	trunk
	arm
	leg
)

func slide(joint int, seconds float32, from, to geom.Vec3) Track {
	return Track{Joint: joint, Times: []float32{0, seconds}, Values: []float32{from.X, from.Y, from.Z, to.X, to.Y, to.Z}}
}

// sway turns a joint through some angles, evenly over a time.
func sway(joint int, axis geom.Vec3, seconds float32, angles ...float32) Track {
	t := Track{Joint: joint, Property: Rotation}
	for i, angle := range angles {
		q := geom.AxisAngle(axis, angle)
		t.Times, t.Values = append(t.Times, seconds*float32(i)/float32(max(1, len(angles)-1))), append(t.Values, q.X, q.Y, q.Z, q.W)
	}
	return t
}

var xAxis, yAxis, zAxis = geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}

// figure uses every part of a Def. Its moving clips put the leg at their own place in the blend space.
func figure() Def {
	going := func(x, z, seconds float32) Clip {
		at := geom.Vec3{X: x, Z: z}
		return Clip{Tracks: []Track{slide(leg, seconds, at, at), sway(arm, yAxis, seconds, 0, 0.4, 0, -0.4, 0)}}
	}
	return Def{
		Joints: []Joint{
			hand: {Name: "hand", Parent: arm, Translation: zAxis}, tail: {Name: "tail", Parent: base},
			base: {Name: "base", Parent: -1}, trunk: {Name: "trunk", Parent: base, Translation: yAxis},
			arm: {Name: "arm", Parent: trunk}, leg: {Name: "leg", Parent: base},
		},
		Clips: []Clip{
			going(0, 0, 2), going(1, 0, 1), going(-1, 0, 1), going(0, 1, 0.5), going(0, -1, 1),
			5: {Name: "duck", Tracks: []Track{slide(trunk, 1, yAxis.Scale(0.5), yAxis.Scale(0.5))}},
			6: {Name: "fall", Tracks: []Track{slide(trunk, 0.5, yAxis, geom.Vec3{})}},
			7: {Name: "lunge", Tracks: []Track{slide(base, 1, geom.Vec3{}, geom.Vec3{Y: 0.25, Z: 2}), sway(arm, yAxis, 1, -1, 1)}},
			8: {Name: "raise", Tracks: []Track{sway(arm, xAxis, 1, -1, -1), slide(leg, 1, yAxis, yAxis), {
				Joint: hand, Property: Scale, Interpolation: Stepped, Times: []float32{0, 0.5}, Values: []float32{1, 1, 1, 2, 1, 1.5},
			}}},
			9:  {Name: "level", Tracks: []Track{sway(hand, xAxis, 0, 0.2)}},
			10: {Name: "up", Tracks: []Track{sway(hand, xAxis, 0, -0.3)}},
			11: {Name: "unused", Tracks: []Track{slide(base, 1, xAxis, yAxis)}},
		},
		Hitboxes: []Shape{{Name: "hand", Joint: hand, B: zAxis.Scale(0.1), Radius: 0.1}, {Name: "leg", Joint: leg, Radius: 0.2}, {Name: "trunk", Joint: trunk, Radius: 0.3}},
		Sockets:  []Shape{{Name: "blade", Joint: hand, B: zAxis, Radius: 0.02}},
		Params:   [3]string{"alarm"},
		Graph: Graph{
			States: []Node{
				{Name: "move", X: "strafe", Y: "forward", Samples: []Sample{{}, {Clip: 1, X: 1}, {Clip: 2, X: -1}, {Clip: 3, Y: 1}, {Clip: 4, Y: -1, Rate: -1}}},
				{Name: "duck", Samples: []Sample{{Clip: 5}}},
				{Name: "fall", Samples: []Sample{{Clip: 6}}, Once: true},
			},
			Transitions: []Transition{
				{To: "fall", When: Condition{Set: Dead}, Fade: 100 * ms},
				{From: []string{"fall"}, To: "move", When: Condition{Finished: true}},
				{From: []string{"move"}, To: "duck", When: Condition{Set: Crouched}, Fade: 250 * ms},
				{From: []string{"duck"}, To: "move", When: Condition{Clear: Crouched}, Fade: 250 * ms},
			},
			Layers: []Layer{{
				Node: Node{Samples: []Sample{{Clip: 8}}}, Mask: Mask{arm}, Fade: 125 * ms,
				When: Condition{Above: []Threshold{{"alarm", 0.5}}, Below: []Threshold{{"alarm", 2}}},
			}},
			Aim: Aim{Poses: []Sample{{Clip: 9}, {Clip: 10, X: 1}}, Joints: []AimJoint{{arm, 0.25}, {trunk, 0.25}}, Except: []string{"fall"}},
		},
		RootJoint: base,
		Montages: []Montage{
			{Name: "attack", BlendIn: 125 * ms, BlendOut: 125 * ms, Sections: []Section{
				{Name: "whole", Clip: 7, RootMotion: true, Notifies: []NotifyDef{{"end", 1000 * ms}, {"start", 0}, {"hit", 250 * ms}, {"also", 250 * ms}}},
				{Name: "late", Clip: 7, Start: 500 * ms, Rate: 2, RootMotion: true, Notifies: []NotifyDef{{"hit", 250 * ms}}},
			}},
			{Name: "wave", Mask: Mask{arm}, BlendIn: 125 * ms, BlendOut: 125 * ms, Sections: []Section{{Clip: 8, End: 400 * ms}}},
		},
	}
}

func build(t testing.TB, def Def) *Rig {
	t.Helper()
	r, err := Build(def)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func joints(r *Rig, a, b State, t float32) []JointPose {
	out := make([]JointPose, len(r.Joints()))
	r.NewEvaluator().Joints(&a, &b, t, out)
	return out
}

func position(r *Rig, s State, joint int) geom.Vec3 { return joints(r, s, s, 0)[joint].Position }

func near(t *testing.T, what string, got, want geom.Vec3, within float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Errorf("%s is at %v, want %v", what, got, want)
	}
}

func run(r *Rig, s *State, flags Flags, ticks int) {
	for range ticks {
		r.Advance(s, flags, tick)
	}
}

// anyState returns a record such as a hostile peer could send; most of its indices are in range.
func anyState(random *rand.Rand) State {
	octet := func() uint8 { return uint8(random.Uint32()) }
	index := func() uint8 { return octet() >> (6 * min(1, octet()%8)) }
	s := State{
		Phase: uint16(random.Uint32()), MontageTime: Time(random.Uint32()) >> (octet() % 16), RateOffset: int16(random.Uint32()),
		Current: index(), Previous: index(), Fade: octet(), FadeRate: octet(), FadePhase: octet(),
		Montage: index(), Section: index() / 2, Plays: index(), Blend: octet(),
		OutMontage: index(), OutSection: index() / 2, OutTime: octet(), OutWeight: octet(),
		LayerWeight: [MaxLayers]uint8{octet(), octet()}, LayerPhase: [MaxLayers]uint16{uint16(random.Uint32())},
	}
	zero := float32(0)
	for i := range s.Params {
		if s.Params[i] = float32(random.IntN(512)-256) / 128; octet() < 20 {
			s.Params[i] = [...]float32{zero / zero, 1 / zero, -1 / zero, 3e38}[octet()%4]
		}
	}
	return s
}
