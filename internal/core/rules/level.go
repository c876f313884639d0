package rules

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/occlude"
	"github.com/afterblow/afterblow/level"
)

// Level is one that a match can be played in.
type Level struct {
	*level.Def
	// Numbers has each node's components.Node.Number, in the order of Def.Nodes.
	Numbers Table[uint16]
	// Faces is the static part as it blocks sight, or nil. Only servers work it out.
	Faces func() *occlude.Mesh
}

// Triangles is a geom.Level that is a geom.Mesh, or embeds one.
type Triangles interface {
	Triangles() ([]geom.Vec3, []uint32)
}

// NodeDef is a level.Node with what follows from it.
type NodeDef struct {
	*level.Node
	// Bounds holds its Mesh.
	Bounds geom.Box
	// Faces is as in Level, for its Mesh.
	Faces func() *occlude.Mesh
	// Ability is the index plus one of the item that this prop stands for, or zero.
	Ability int
}

// Zone is a level.Zone with its names resolved.
type Zone struct {
	*level.Zone
	Effects []int
}

// Level returns the level of an index, which on a client comes from the server.
func (r *Rules) Level(i uint8) *Level { return &r.Levels.All[min(int(i), len(r.Levels.All)-1)] }

// Node returns the node of a number, or nil.
func (r *Rules) Node(number uint16) *NodeDef {
	if number == 0 || int(number) > len(r.Nodes) {
		return nil
	}
	return &r.Nodes[number-1]
}

// Shape returns a body's. A mesh that the game lacks has no size.
func (r *Rules) Shape(b *components.Body) collide.Shape {
	if b.Mesh == 0 {
		return collide.Convex(b.HalfSize, b.Radius)
	}
	if n := r.Node(b.Mesh); n != nil && n.Mesh != nil {
		return collide.Shape{Box: n.Bounds, Mesh: n.Mesh}
	}
	return collide.Shape{}
}

// BoxOf returns one that holds a body at a place, however it is turned.
func (r *Rules) BoxOf(b *components.Body, at geom.Vec3) geom.Box {
	shape := r.Shape(b)
	return collide.Grow(geom.Box{Min: at, Max: at}, shape.Reach())
}

// Resistance returns that of the static part at a point.
func (l *Level) Resistance(at geom.Vec3) float32 {
	for _, m := range l.Materials {
		if m.Within.Overlaps(geom.Box{Min: at, Max: at}) {
			return m.Resistance
		}
	}
	return 0
}

// PrepareSight works out now all that line of sight needs, so that no match has to wait for it.
func (r *Rules) PrepareSight() {
	if !r.Sight.On {
		return
	}
	r.Moves()
	for _, l := range r.Levels.All {
		if l.Faces != nil {
			l.Faces()
		}
	}
	for _, n := range r.Nodes {
		if n.Faces != nil {
			n.Faces()
		}
	}
}
