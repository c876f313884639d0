// Package model reads the node tree, the clips and the meshes of a glTF 2 file.
package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

// Model is an open file. Its slices are indexed like the file's nodes and animations.
type Model struct {
	Nodes []anim.Joint
	Rest  []Affine // from each node's space to the model's
	Order []int    // every node, depth first

	// Joints and Clips are set by LoadAnimation. Joints lists, ascending, the nodes of every skin or,
	// without a skin, those that a clip moves.
	Joints []int
	Clips  []anim.Clip

	unscaled              []Affine // Rest, with only the sign of each scale
	doc                   *document
	dir                   string
	bin                   []byte
	unpacked              map[int][]byte // by buffer view
	bytesLeft, valuesLeft int
}

// Open reads a .glb or .gltf file. Its errors, like all in this package, do not name the file.
func Open(path string) (*Model, error) {
	data, err := ReadFile(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return Parse(data, filepath.Dir(path))
}

// Parse reads a file whose external buffers are in dir. With an empty dir it may have none.
func Parse(data []byte, dir string) (*Model, error) {
	text, bin, err := splitGLB(data)
	if err != nil {
		return nil, err
	}
	doc, err := decodeDocument(text)
	if err != nil {
		return nil, err
	}
	m := &Model{doc: doc, dir: dir, bin: bin, unpacked: map[int][]byte{}, bytesLeft: maxFileBytes, valuesLeft: maxValues}
	if err := m.linkNodes(); err != nil {
		return nil, err
	}
	if err := m.placeNodes(); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) linkNodes() error {
	m.Nodes = make([]anim.Joint, len(m.doc.Nodes))
	for i, n := range m.doc.Nodes {
		m.Nodes[i] = anim.Joint{Name: n.Name, Parent: -1}
	}
	for i, n := range m.doc.Nodes {
		for _, child := range n.Children {
			if err := inRange("node", child, len(m.Nodes)); err != nil {
				return fmt.Errorf("children of node %d: %w", i, err)
			}
			if other := m.Nodes[child].Parent; other >= 0 {
				return fmt.Errorf("node %d is a child of both node %d and node %d, which makes a cycle", child, other, i)
			}
			m.Nodes[child].Parent = i
		}
	}
	reached := make([]bool, len(m.Nodes))
	var visit func(int)
	visit = func(i int) {
		reached[i] = true
		m.Order = append(m.Order, i)
		for _, child := range m.doc.Nodes[i].Children {
			visit(child)
		}
	}
	for i, n := range m.Nodes {
		if n.Parent < 0 {
			visit(i)
		}
	}
	if i := slices.Index(reached, false); i >= 0 {
		return fmt.Errorf("the ancestors of node %d form a cycle", i)
	}
	return nil
}

var identity = [16]float64{0: 1, 5: 1, 10: 1, 15: 1}

// complete gives each part of the transform that the file leaves out its default.
func (n *node) complete() error {
	fill := func(name string, part *[]float64, standard ...float64) error {
		if len(*part) == 0 {
			*part = standard
		} else if len(*part) != len(standard) {
			return fmt.Errorf("its %s has %d numbers, not %d", name, len(*part), len(standard))
		}
		return nil
	}
	return cmp.Or(fill("matrix", &n.Matrix, identity[:]...), fill("translation", &n.Translation, 0, 0, 0),
		fill("rotation", &n.Rotation, 0, 0, 0, 1), fill("scale", &n.Scale, 1, 1, 1))
}

func (m *Model) placeNodes() error {
	m.Rest, m.unscaled = make([]Affine, len(m.Nodes)), make([]Affine, len(m.Nodes))
	for _, i := range m.Order {
		n, j := &m.doc.Nodes[i], &m.Nodes[i]
		if err := n.complete(); err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
		var local Affine
		if matrix := [16]float64(n.Matrix); matrix != identity && matrix != [16]float64{} {
			local = fromColumns(n.Matrix)
			j.Translation = local.Origin
			j.Rotation, j.Scale = local.Split()
		} else {
			axis := vec(n.Rotation)
			j.Rotation = geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: float32(n.Rotation[3])}.Unit()
			j.Translation, j.Scale = vec(n.Translation), vec(n.Scale)
			local = fromJoint(*j)
		}
		if j.Scale == (geom.Vec3{}) {
			// Artists hide a node with a scale of zero, which anim would read as one.
			j.Scale = geom.Vec3{X: 1e-9, Y: 1e-9, Z: 1e-9}
		}
		signs := anim.Joint{Rotation: j.Rotation, Scale: geom.Vec3{X: sign(j.Scale.X), Y: sign(j.Scale.Y), Z: sign(j.Scale.Z)}}
		m.Rest[i], m.unscaled[i] = local, fromJoint(signs)
		if j.Parent >= 0 {
			m.Rest[i] = m.Rest[j.Parent].mul(local)
			m.unscaled[i] = m.unscaled[j.Parent].mul(m.unscaled[i])
		}
		if !local.finite() || !m.Rest[i].finite() {
			return fmt.Errorf("the transform of node %d is infinite or past the limit of 1e12", i)
		}
	}
	return nil
}

func sign(v float32) float32 {
	if v < 0 {
		return -1
	}
	return 1
}

// Rotation returns how a node is turned in the model's space, even if a scale of zero has flattened it.
func (m *Model) Rotation(node int) geom.Quat {
	a := m.Rest[node]
	if volume := a.Unscaled(1).volume(); volume*volume < 1e-10 {
		a = m.unscaled[node]
	}
	rotation, _ := a.Split()
	return rotation
}

// Packed reports whether gltfpack wrote the file.
func (m *Model) Packed() bool { return bytes.HasPrefix(m.doc.Asset.Generator, []byte(`"gltfpack`)) }

// Animations counts the file's clips without reading them.
func (m *Model) Animations() int { return len(m.doc.Animations) }

// Extras returns what a node's author added to it, which may be any JSON, or empty.
func (m *Model) Extras(node int) json.RawMessage { return m.doc.Nodes[node].Extras }

// Under reports whether node is ancestor or lies below it.
func (m *Model) Under(node, ancestor int) bool {
	for node >= 0 && node != ancestor {
		node = m.Nodes[node].Parent
	}
	return node >= 0
}
