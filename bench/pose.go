package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

// kernel is one implementation of the three steps of an evaluation.
type kernel struct {
	blend  func([]pose.Block, []pose.Input)
	expand func([]pose.Affine, []pose.Block)
	chain  func([]pose.Matrix, []pose.Affine, []pose.Link)
}

var (
	// chosen is what anim.Evaluator calls.
	chosen   = kernel{pose.Blend, pose.Expand, pose.Chain}
	portable = kernel{pose.BlendPortable, pose.ExpandPortable, pose.ChainPortable}
)

// weights are the shares of the three clips.
var weights = [3]float32{0.5, 0.3, 0.2}

// blender takes every joint of three blended clips to model space.
type blender struct {
	tables [3]*pose.Table
	inputs [3]pose.Input
	links  []pose.Link
	local  []pose.Block
	affine []pose.Affine
	model  []pose.Matrix
}

// newBlender needs parents to come before their children.
func newBlender(joints []anim.Joint, clips [3]anim.Clip) (*blender, error) {
	blocks := pose.Blocks(len(joints))
	b := &blender{local: make([]pose.Block, blocks), affine: make([]pose.Affine, blocks), model: make([]pose.Matrix, 1+len(joints))}
	b.model[0] = pose.Matrix{{1}, {0, 1}, {0, 0, 1}}
	for i, j := range joints {
		b.links = append(b.links, pose.Link{Joint: int16(i), Parent: int16(j.Parent)})
		pose.Set(b.local, i, pose.Transform{Rotation: j.Rotation, Translation: j.Translation, Scale: j.Scale})
	}
	var beneath float32
	for i, clip := range clips {
		var tracks []pose.Track
		for _, t := range clip.Tracks {
			tracks = append(tracks, pose.Track{Joint: t.Joint, Property: uint8(t.Property), Interpolation: uint8(t.Interpolation), Times: t.Times, Values: t.Values})
		}
		var ok bool
		if b.tables[i], ok = pose.Resample(b.local, tracks, anim.MaxTableBytes); !ok {
			return nil, fmt.Errorf("clip %q is too large", clip.Name)
		}
		b.tables[i].Pack()
		beneath += weights[i]
		b.inputs[i].Weight = weights[i] / beneath
	}
	return b, nil
}

// evaluate makes a pose for each phase, which runs from 0 to 1 in every clip.
func (b *blender) evaluate(k kernel, phases []float32) {
	for _, phase := range phases {
		for i, t := range b.tables {
			t.At(phase*t.Times[len(t.Times)-1], &b.inputs[i])
		}
		k.blend(b.local, b.inputs[:])
		k.expand(b.affine, b.local)
		k.chain(b.model, b.affine, b.links)
	}
}

// poseSIMD needs no model: the kernel's cost depends only on the number of
// joints, which is the Knight's here.
func poseSIMD() (figure, error) {
	if !pose.Vector {
		return figure{}, skipped("this processor or build has no vector kernel")
	}
	random := rand.New(rand.NewPCG(1, 2))
	joints, clips := make([]anim.Joint, 41), [3]anim.Clip{}
	for j := range joints {
		joints[j] = anim.Joint{Parent: max(j-1-random.IntN(3), -1), Rotation: geom.Quat{W: 1}, Translation: geom.Vec3{Y: 0.2}, Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}
		for i := range clips {
			t, angle := anim.Track{Joint: j, Property: anim.Rotation}, random.Float32()
			for key := range 31 {
				angle += (random.Float32() - 0.5) / 4
				q := geom.AxisAngle(geom.Vec3{X: 1, Y: float32(j), Z: float32(i)}.Unit(), angle)
				t.Times, t.Values = append(t.Times, float32(key)/30), append(t.Values, q.X, q.Y, q.Z, q.W)
			}
			clips[i].Tracks = append(clips[i].Tracks, t)
		}
	}
	b, err := newBlender(joints, clips)
	if err != nil {
		return figure{}, err
	}
	phases := make([]float32, 20_000)
	for i := range phases {
		phases[i] = random.Float32()
	}
	cost := func(k kernel) float64 { return timed(func() { b.evaluate(k, phases) }) / float64(len(phases)) }
	var p pairs
	for range 21 {
		p.add(cost(portable), cost(chosen))
	}
	return noted(median(p.ratios), "%.0f ns scalar, %.0f ns vector", median(p.over), median(p.under)), nil
}
