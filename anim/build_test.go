package anim

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/geom"
)

func TestAMistakeInADefIsNamed(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(*Def){
		"cycle":                              func(d *Def) { d.Joints[base].Parent = hand },
		`joint "leg": parent 9`:              func(d *Def) { d.Joints[leg].Parent = 9 },
		`joint "arm" has a number`:           func(d *Def) { d.Joints[arm].Scale.X = nan },
		"8193 joints":                        func(d *Def) { d.Joints = make([]Joint, MaxJoints+1) },
		`clip "duck": track 0, of joint`:     func(d *Def) { d.Clips[5].Tracks[0].Values[1] = nan },
		"5 values for 2 keys":                func(d *Def) { d.Clips[5].Tracks[0].Values = make([]float32, 5) },
		"go backwards":                       func(d *Def) { d.Clips[5].Tracks[0].Times[0] = 3 },
		"the limit is 10m":                   func(d *Def) { d.Clips[5].Tracks[0].Times[1] = 601 },
		`hitbox "leg": joint -1`:             func(d *Def) { d.Hitboxes[1].Joint = -1 },
		`two hitboxes are named "hand"`:      func(d *Def) { d.Hitboxes[1].Name = "hand" },
		`no parameter is named "alarm"`:      func(d *Def) { d.Params[0] = "" },
		`no state is named "duck"`:           func(d *Def) { d.Graph.States[1].Name = "crouch" },
		`state "duck": clip 40`:              func(d *Def) { d.Graph.States[1].Samples[0].Clip = 40 },
		"samples 0 and 1 are at the same":    func(d *Def) { d.Graph.States[0].Samples[1].X = 0 },
		"no pose is at pitch 0":              func(d *Def) { d.Graph.Aim.Poses[0].X = -1 },
		`montage "wave": a fade of 3s`:       func(d *Def) { d.Montages[1].BlendIn = 3 * time.Second },
		`section "late": notify "hit" is at`: func(d *Def) { d.Montages[0].Sections[1].Start = 900 * ms },
		`after clip "lunge" does`:            func(d *Def) { d.Montages[0].Sections[0].End = 1100 * ms },
		"check the scales":                   func(d *Def) { d.Scale, d.Joints[base].Scale.Y = 1e9, 1e9 },
		"limit of 256 MiB": func(d *Def) {
			d.Joints = append(d.Joints, make([]Joint, 8000)...)
			d.Clips[5].Tracks[0] = sway(arm, xAxis, 10, make([]float32, 1000)...)
			d.Clips[5].Tracks[0].Values[0] = 1
		},
	} {
		def := figure()
		spoil(&def)
		if _, err := Build(def); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestKeysAreFollowedAsGLTFDefinesThem(t *testing.T) {
	uneven := []float32{0.5, 0.531, 1.5}
	for name, c := range map[string]struct {
		track Track
		want  func(seconds float32) geom.Vec3
	}{
		"step": {Track{Interpolation: Stepped, Times: uneven, Values: []float32{0, 0, 0, 1, 0, 0, 2, 0, 0}}, func(s float32) geom.Vec3 {
			at := zAxis
			for _, key := range uneven[1:] {
				if s >= key {
					at.X++
				}
			}
			return at
		}},
		"cubic": { // x = s³ from 0 to 2
			Track{Interpolation: CubicSpline, Times: []float32{0, 2}, Values: []float32{9, 9, 9, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 9, 9, 9}},
			func(s float32) geom.Vec3 { return geom.Vec3{X: s * s * s, Z: 1} },
		},
		"a wide turn": {sway(0, yAxis, 2, 0, 3), func(s float32) geom.Vec3 { return geom.Direction(1.5*s, 0) }},
		"one key":     {sway(0, yAxis, 0, 1), func(float32) geom.Vec3 { return geom.Direction(1, 0) }},
	} {
		def := Def{Joints: []Joint{{Parent: -1}, {Translation: zAxis}}, Clips: []Clip{{Tracks: []Track{c.track}}}}
		e, out := build(t, def).NewEvaluator(), make([]JointPose, 2)
		for i := range 2001 {
			seconds := float32(i) / 1000
			if e.ClipPose(0, seconds, out); out[1].Position.Sub(c.want(seconds)).Len() > 0.001 {
				t.Fatalf("%s at %g s: got %v, want %v", name, seconds, out[1].Position, c.want(seconds))
			}
		}
	}
}

func TestTheLargestSkeletonWorks(t *testing.T) {
	def := Def{Hitboxes: []Shape{{Joint: MaxJoints - 1}}, Clips: []Clip{{Tracks: []Track{sway(0, yAxis, 1, 0, 1)}}}}
	for i := range MaxJoints {
		def.Joints = append(def.Joints, Joint{Parent: i - 1, Translation: zAxis.Scale(1.0 / MaxJoints)})
	}
	out := make([]JointPose, MaxJoints)
	build(t, def).NewEvaluator().ClipPose(0, 1, out)
	near(t, "the last joint", out[MaxJoints-1].Position, geom.Direction(1, 0), 0.001)
}
