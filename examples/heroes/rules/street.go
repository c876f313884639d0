package rules

import (
	"math"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
)

// street is the payload's way, from south to north between two rows of houses.
func street() level.Def {
	box := func(x, z, halfX, halfZ, low, high float32) geom.Box {
		return geom.Box{Min: geom.Vec3{X: x - halfX, Y: low, Z: z - halfZ}, Max: geom.Vec3{X: x + halfX, Y: high, Z: z + halfZ}}
	}
	fence, pillar := box(-8, 0, 2, 0.125, 0, 2.5), box(8, 0, 2, 0.125, 0, 2.5)
	l := level.Def{
		Name: "street",
		Static: mesh(
			box(0, 0, 16, 41, -1, 0), box(-15, 0, 1, 41, 0, 12), box(15, 0, 1, 41, 0, 12), box(0, -40, 14, 1, 0, 12), box(0, 40, 14, 1, 0, 12),
			fence, pillar, box(-5, -14, 0.75, 0.75, 0, 1.2), box(5, 14, 0.75, 0.75, 0, 1.2),
		),
		// The fence is wood, and the wall across from it stone.
		Materials: []level.Material{{Within: pillar, Resistance: 10}},
		Nodes: []level.Node{
			{Name: "payload", Position: geom.Vec3{Y: 0.5, Z: -15}, Body: &components.Body{HalfSize: geom.Vec3{X: 1, Y: 0.5, Z: 1.5}, Resistance: 10}},
			{Name: "escort", On: "payload", Position: geom.Vec3{Y: 1, Z: -15}, Trigger: &components.Trigger{Radius: 4}},
			// The finish is a trigger so that clients are sent it, and can draw it.
			{Name: "finish", Position: geom.Vec3{Z: 25}, Trigger: &components.Trigger{Radius: 1}},
		},
	}
	for i, hero := range Heroes {
		x := float32(2*i - 5)
		l.Spawns = append(l.Spawns,
			level.Node{Name: hero, Team: Attackers, Position: geom.Vec3{X: x, Y: 0.1, Z: -35}},
			level.Node{Name: hero, Team: Defenders, Position: geom.Vec3{X: x, Y: 0.1, Z: 35}, Yaw: math.Pi})
	}
	return l
}

func mesh(boxes ...geom.Box) *geom.Mesh {
	var vertices []geom.Vec3
	var indices []uint32
	for _, b := range boxes {
		for _, corner := range []uint32{0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3} {
			indices = append(indices, uint32(len(vertices))+corner)
		}
		for i, ends := 0, [...]geom.Vec3{b.Min, b.Max}; i < 8; i++ {
			vertices = append(vertices, geom.Vec3{X: ends[i>>2].X, Y: ends[i>>1&1].Y, Z: ends[i&1].Z})
		}
	}
	return must(geom.NewMesh(vertices, indices))
}

// must is for what is built from constants, and so cannot fail once it has run.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
