package anim

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

func TestLocalsChainToTheModelSpaceJoints(t *testing.T) {
	for _, aims := range [][]AimJoint{figure().Graph.Aim.Joints, nil} {
		def := layered()
		def.Graph.Aim.Joints, def.Graph.Aim.Waist = aims, nil
		checkLocals(t, def)
	}
}

func checkLocals(t *testing.T, def Def) {
	def.Scale, def.Facing = 1.5, 1
	r, random := build(t, def), rand.New(rand.NewPCG(3, 4))
	locals := make([]LocalPose, len(r.Joints()))
	for range 200 {
		a, b := anyState(random), anyState(random)
		a.Twist, a.Lean, b.LayerWeight[5] = random.Float32()*2-1, random.Float32()-0.5, 200
		r.NewEvaluator().Locals(&a, &b, 0.3, locals)
		for i, want := range joints(r, a, b, 0.3) {
			tip := geom.Vec3{X: 0.1, Y: 0.2, Z: 0.3}
			at := tip
			out := func(l LocalPose) {
				at = l.Translation.Add(l.Rotation.Rotate(geom.Vec3{X: at.X * l.Scale.X, Y: at.Y * l.Scale.Y, Z: at.Z * l.Scale.Z}))
			}
			for j := i; j >= 0; j = r.Joints()[j].Parent {
				out(locals[j])
			}
			out(r.Model())
			near(t, r.Joints()[i].Name, at, want.Position.Add(want.Axes[0].Scale(tip.X)).Add(want.Axes[1].Scale(tip.Y)).Add(want.Axes[2].Scale(tip.Z)), 0.001)
		}
	}
}

func TestPlayingNamesTheClipsAndTheirTimes(t *testing.T) {
	r, err := Build(Def{
		Joints: []Joint{{Name: "root", Parent: -1}}, Clips: []Clip{{Name: "spare"}, {Name: "walk", Tracks: []Track{slide(0, 2, geom.Vec3{}, geom.Vec3{Z: 1})}}},
		Graph: Graph{States: []Node{{Name: "moving", Samples: []Sample{{Clip: 1}}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	s := State{Phase: 1 << 14}
	if got := r.NewEvaluator().Playing(&s, &s, 0, nil); !slices.Equal(got, []Playing{{Clip: "walk", Seconds: 0.5, Weight: 1}}) || r.StateName(&s) != "moving" {
		t.Errorf("%+v, in the state %q", got, r.StateName(&s))
	}
}
