package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// Flesh is a model's surface in its rest pose.
type Flesh struct {
	// Points holds, for each node, the vertices that follow it more than any other, in the model's space.
	Points [][]geom.Vec3
	// Compressed says that some meshes could not be read. Each gave the corners of its bounds instead,
	// to the node that holds it.
	Compressed bool
}

// Flesh must follow LoadAnimation.
func (m *Model) Flesh() (Flesh, error) {
	f := Flesh{Points: make([][]geom.Vec3, len(m.Nodes))}
	err := m.eachSurface(func(node int, p *primitive) error {
		joints, bound, err := m.binding(node, p)
		if err != nil {
			return err
		}
		if m.compressed(p) {
			f.Compressed = true
			f.Points[node] = append(f.Points[node], m.doc.Accessors[p.Attributes["POSITION"]].bounds(bound[0])...)
			return nil
		}
		positions, err := m.numbers(p.Attributes["POSITION"], "VEC3")
		if err != nil {
			return err
		}
		if joints == nil {
			for v := range slices.Chunk(positions, 3) {
				f.Points[node] = append(f.Points[node], bound[0].Point(vec(v)))
			}
			return nil
		}
		slots, err := m.heaviest(p, len(positions)/3)
		if err != nil {
			return err
		}
		for v, slot := range slots {
			if slot < 0 || slot >= float32(len(joints)) {
				return fmt.Errorf("joint %.0f is out of range: its skin has %d", slot, len(joints))
			}
			owner := joints[int(slot)]
			f.Points[owner] = append(f.Points[owner], bound[int(slot)].Point(vec(positions[v*3:])))
		}
		return nil
	})
	return f, err
}

// heaviest returns, for each vertex, the place in the skin of the joint that moves it most.
func (m *Model) heaviest(p *primitive, vertices int) ([]float32, error) {
	best, most := make([]float32, vertices), make([]float32, vertices)
	for set := 0; ; set++ {
		j, jointed := p.Attributes[fmt.Sprint("JOINTS_", set)]
		w, weighted := p.Attributes[fmt.Sprint("WEIGHTS_", set)]
		if !jointed || !weighted {
			return best, nil
		}
		slots, err := m.numbers(j, "VEC4")
		if err != nil {
			return nil, err
		}
		weights, err := m.numbers(w, "VEC4")
		if err != nil {
			return nil, err
		}
		if len(slots) != len(weights) || len(slots)/4 != vertices {
			return nil, errors.New("its positions, joints and weights differ in number")
		}
		for i, weight := range weights {
			if v := i / 4; weight > most[v] || set == 0 && i%4 == 0 {
				best[v], most[v] = slots[i], weight
			}
		}
	}
}

// binding returns the joints that move a primitive, and for each the transform from the mesh's space to
// the model's. A rigid primitive has no joints and one transform.
func (m *Model) binding(node int, p *primitive) (joints []int, bound []Affine, err error) {
	index := m.doc.Nodes[node].Skin
	_, jointed := p.Attributes["JOINTS_0"]
	_, weighted := p.Attributes["WEIGHTS_0"]
	if index == nil || !jointed || !weighted {
		return nil, m.Rest[node : node+1], nil
	}
	if err := inRange("skin", *index, len(m.doc.Skins)); err != nil {
		return nil, nil, err
	}
	skin := m.doc.Skins[*index]
	if len(skin.Joints) == 0 {
		return nil, nil, fmt.Errorf("skin %d has no joints", *index)
	}
	if m.valuesLeft -= len(skin.Joints); m.valuesLeft < 0 {
		return nil, nil, fmt.Errorf("the file is past the limit of %d numbers", maxValues)
	}
	var inverses []float32
	if skin.InverseBindMatrices != nil {
		if inverses, err = m.numbers(*skin.InverseBindMatrices, "MAT4"); err != nil {
			return nil, nil, err
		}
		if len(inverses)/16 < len(skin.Joints) {
			return nil, nil, fmt.Errorf("skin %d has fewer bind matrices than joints", *index)
		}
	}
	bound = make([]Affine, len(skin.Joints))
	for i, joint := range skin.Joints {
		if bound[i] = m.Rest[joint]; inverses != nil {
			bound[i] = bound[i].mul(fromColumns(inverses[i*16:]))
		}
	}
	return skin.Joints, bound, nil
}

func (a *accessor) bounds(to Affine) (corners []geom.Vec3) {
	if a.Min == nil || a.Max == nil {
		return nil
	}
	low, high := vec(a.Min[:]), vec(a.Max[:])
	ends := []float32{low.X, low.Y, low.Z, high.X, high.Y, high.Z}
	a.normalise(ends)
	for i := range 8 {
		corners = append(corners, to.Point(geom.Vec3{X: ends[i&1*3], Y: ends[1+i>>1&1*3], Z: ends[2+i>>2*3]}))
	}
	return corners
}
