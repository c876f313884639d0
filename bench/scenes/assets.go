package scenes

import (
	"fmt"
	"math"
	"time"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
)

// nodes makes a level of n copies of a node, one at each monster's place.
func (s *Scene) nodes(n int, node level.Node) {
	s.Levels = []level.Def{{Name: "field"}}
	for i := range n {
		placed := node
		placed.Name, placed.Position = fmt.Sprint("n", i), node.Position.Add(s.place(i, n))
		s.Levels[0].Nodes = append(s.Levels[0].Nodes, placed)
	}
}

// walls makes a level of a floor and of walls 4 m high, over the ground that n monsters take.
func (s *Scene) walls(n int) {
	var vertices []geom.Vec3
	var indices []uint32
	box := func(middle, half geom.Vec3) {
		for _, corner := range []uint32{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5} {
			indices = append(indices, uint32(len(vertices))+corner)
		}
		for i := range 8 {
			vertices = append(vertices, middle.Add(geom.Vec3{X: half.X * float32(i&1*2-1), Y: half.Y * float32(i&2-1), Z: half.Z * float32(i&4/2-1)}))
		}
	}
	reach := apart*float32(math.Sqrt(float64(n)))/2 + 20
	box(geom.Vec3{Y: -1}, geom.Vec3{X: reach, Y: 1, Z: reach})
	for i := range n / 5 {
		half := geom.Vec3{X: 2.5, Y: 2, Z: 0.2}
		if s.random.IntN(2) == 0 {
			half.X, half.Z = half.Z, half.X
		}
		box(s.place(i, n/5).Scale(2.5).Add(geom.Vec3{Y: 2}), half)
	}
	s.Level, s.err = geom.NewMesh(vertices, indices)
}

// Terrain returns about n triangles of rolling ground, 100 m across and just below zero.
func Terrain(n int) (vertices []geom.Vec3, indices []uint32) {
	side := uint32(math.Sqrt(float64(n/2))) + 1
	for i := range side * side {
		x, z := 100*float32(i%side)/float32(side-1)-50, 100*float32(i/side)/float32(side-1)-50
		// A wave of parabolas has the same bits on every platform, as the handshake needs.
		wave := func(v float32) float32 {
			f := float32(v/8) - float32(math.Floor(float64(v/8)))
			return f * (1 - f)
		}
		if vertices = append(vertices, geom.Vec3{X: x, Y: -wave(x) - wave(z), Z: z}); i%side > 0 && i >= side {
			indices = append(indices, i-side-1, i-1, i-side, i-side, i-1, i)
		}
	}
	return vertices, indices
}

// skeleton returns a rig of limbs five joints long, which all sway. Every fourth joint has a hitbox.
func skeleton(joints, notifies, layers int) anim.Def {
	sway := anim.Node{Name: "sway", Samples: []anim.Sample{{}}}
	def := anim.Def{Clips: []anim.Clip{{Name: "sway"}}, Graph: anim.Graph{States: []anim.Node{sway}}}
	for i := range joints {
		joint := anim.Joint{Name: fmt.Sprint("j", i), Parent: i - 1, Translation: geom.Vec3{X: float32(i%3-1) / 32, Y: 0.25}}
		if i%5 == 1 {
			joint.Parent = 0
		}
		if def.Joints = append(def.Joints, joint); i%4 == 0 {
			def.Hitboxes = append(def.Hitboxes, anim.Shape{Name: joint.Name, Joint: i, B: geom.Vec3{Y: 0.25}, Radius: 0.2})
		}
		def.Clips[0].Tracks = append(def.Clips[0].Tracks, anim.Track{
			Joint: i, Property: anim.Rotation, Times: []float32{0, 0.5, 1}, Values: []float32{0, 0, 0, 1, 0.0995, 0, 0, 0.995, 0, 0, 0, 1},
		})
	}
	for i := range notifies {
		def.Clips[0].Notifies = append(def.Clips[0].Notifies, anim.NotifyDef{Name: "step", At: time.Duration(i) * time.Second / time.Duration(notifies)})
	}
	for i := range layers {
		sway.Name = fmt.Sprint("layer", i)
		def.Graph.Layers = append(def.Graph.Layers, anim.Layer{Node: sway, Mask: anim.Mask{1 + 5*(i%4)}, Additive: i%2 == 1})
	}
	return def
}
