package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// A primitive's modes. Those from 0 to 3 are points and lines.
const (
	triangles = 4 + iota
	triangleStrip
	triangleFan
)

func (p *primitive) mode() int {
	if p.Mode == nil {
		return triangles
	}
	return *p.Mode
}

func (p *primitive) hasFaces() bool {
	_, placed := p.Attributes["POSITION"]
	return placed && (p.mode() < 0 || p.mode() >= triangles)
}

// Mesh is what a node draws.
type Mesh struct {
	// Solid is false for a mesh of only points and lines.
	Present, Solid, Skinned bool
	Extras                  json.RawMessage
}

// MeshOf returns the zero Mesh for a node that has none.
func (m *Model) MeshOf(node int) Mesh {
	n := &m.doc.Nodes[node]
	if n.Mesh == nil || inRange("mesh", *n.Mesh, len(m.doc.Meshes)) != nil {
		return Mesh{}
	}
	mesh := &m.doc.Meshes[*n.Mesh]
	solid := slices.ContainsFunc(mesh.Primitives, func(p primitive) bool { return p.hasFaces() })
	return Mesh{Present: true, Solid: solid, Skinned: n.Skin != nil, Extras: mesh.Extras}
}

// Shown reports which nodes are in the default scene. With no scene, all are.
func (m *Model) Shown() ([]bool, error) {
	shown := make([]bool, len(m.Nodes))
	if len(m.doc.Scenes) > 0 {
		scene := 0
		if m.doc.Scene != nil {
			scene = *m.doc.Scene
		}
		if err := inRange("scene", scene, len(m.doc.Scenes)); err != nil {
			return nil, err
		}
		for _, root := range m.doc.Scenes[scene].Nodes {
			if err := inRange("node", root, len(m.Nodes)); err != nil {
				return nil, fmt.Errorf("scene %d: %w", scene, err)
			}
			shown[root] = true
		}
	}
	for _, node := range m.Order {
		parent := m.Nodes[node].Parent
		shown[node] = shown[node] || len(m.doc.Scenes) == 0 || parent >= 0 && shown[parent]
	}
	return shown, nil
}

// eachSurface visits the triangle primitives of the nodes that are Shown.
func (m *Model) eachSurface(visit func(node int, p *primitive) error) error {
	shown, err := m.Shown()
	if err != nil {
		return err
	}
	visits := 0
	for _, node := range m.Order {
		mesh := m.doc.Nodes[node].Mesh
		if !shown[node] || mesh == nil {
			continue
		}
		if err := inRange("mesh", *mesh, len(m.doc.Meshes)); err != nil {
			return fmt.Errorf("node %d: %w", node, err)
		}
		primitives := m.doc.Meshes[*mesh].Primitives
		if visits += len(primitives); visits > maxObjects {
			return fmt.Errorf("its scene is past the limit of %d primitives", maxObjects)
		}
		for i := range primitives {
			p := &primitives[i]
			if !p.hasFaces() {
				continue
			}
			if err := visit(node, p); err != nil {
				return fmt.Errorf("mesh %d of node %d (%q): %w", *mesh, node, m.Nodes[node].Name, err)
			}
		}
	}
	return nil
}

// compressed reports whether p is stored with Draco and without a plain copy.
func (m *Model) compressed(p *primitive) bool {
	i := p.Attributes["POSITION"]
	return p.Extensions.Draco != nil && i >= 0 && i < len(m.doc.Accessors) && m.doc.Accessors[i].BufferView == nil
}

// Surface is triangles in the model's space, three indices to each, wound as they are drawn.
type Surface struct {
	Vertices []geom.Vec3
	Indices  []uint32
}

// Triangles returns the whole scene as one Surface.
func (m *Model) Triangles() (vertices []geom.Vec3, indices []uint32, err error) {
	var all Surface
	if err = m.Gather(func(int) *Surface { return &all }); err == nil && len(all.Indices) == 0 {
		err = errors.New("its scene has no triangles")
	}
	return all.Vertices, all.Indices, err
}

// Gather adds the triangles of each node in the scene to the surface that is chosen for it.
func (m *Model) Gather(into func(node int) *Surface) error {
	gathered := 0
	return m.eachSurface(func(node int, p *primitive) error {
		s := into(node)
		if p.mode() < 0 || p.mode() > triangleFan {
			return fmt.Errorf("mode %d is unknown", p.mode())
		}
		if p.mode() != triangles && slices.Contains(m.doc.ExtensionsRequired, primitiveRestart) {
			return errors.New("it may be cut up with " + primitiveRestart + ", which is not supported: export plain triangles")
		}
		if m.compressed(p) {
			return errors.New("it is compressed with KHR_draco_mesh_compression, which is not supported: export it plain or with meshopt")
		}
		if m.doc.Nodes[node].Extensions.Instancing != nil {
			return errors.New("it is placed with EXT_mesh_gpu_instancing, which is not supported: export a node for each instance")
		}
		positions, err := m.numbers(p.Attributes["POSITION"], "VEC3")
		if err != nil {
			return err
		}
		base, count := len(s.Vertices), len(positions)/3
		corners, err := m.corners(p, count)
		if err != nil {
			return err
		}
		total, step := len(corners)/3, 3
		if p.mode() != triangles {
			total, step = len(corners)-2, 1
		}
		if gathered += total; gathered > maxTriangles {
			return fmt.Errorf("the scene is past the limit of %d triangles", maxTriangles)
		}
		for v := range slices.Chunk(positions, 3) {
			s.Vertices = append(s.Vertices, m.Rest[node].Point(vec(v)))
		}
		mirrored := m.Rest[node].volume() < 0
		for t := range total {
			a, b, c := corners[t*step], corners[t*step+1], corners[t*step+2]
			if p.mode() == triangleFan {
				a = corners[0]
			}
			if mirrored != (p.mode() == triangleStrip && t%2 == 1) {
				b, c = c, b
			}
			s.Indices = append(s.Indices, uint32(base+int(a)), uint32(base+int(b)), uint32(base+int(c)))
		}
		return nil
	})
}

// corners returns the order in which p uses its vertices.
func (m *Model) corners(p *primitive, vertices int) ([]float32, error) {
	if p.Indices == nil {
		corners := make([]float32, vertices)
		for i := range corners {
			corners[i] = float32(i)
		}
		return corners, nil
	}
	corners, err := m.numbers(*p.Indices, "SCALAR")
	for _, c := range corners {
		if c < 0 || c >= float32(vertices) {
			return nil, fmt.Errorf("vertex %.0f is out of range: it has %d", c, vertices)
		}
	}
	return corners, err
}
