package session

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// component is one of the game's own, with a field for each scalar.
type component struct {
	index  int
	name   layout.Text
	fields []scalar
}

type scalar struct {
	name layout.Text
	wire.Scalar
}

// newFlattener writes the part of the buffer that describes the game.
func newFlattener(r *rules.Rules) *flattener {
	x := &flattener{rules: r, fileNodes: map[uint16]int32{}, meshOf: map[*geom.Mesh]layout.Mesh{}, liveTags: map[ecs.ID][]layout.Text{}}
	x.bytes, x.names = make([]byte, unsafe.Sizeof(layout.Frame{})), map[string]layout.Text{}
	for _, name := range slices.Concat(r.Tags.Names, r.Abilities.Names, r.Effects.Names, r.Projectiles.Names) {
		x.text(name)
	}
	for _, name := range r.Attributes.Names {
		x.attributeNames = append(x.attributeNames, x.text(name))
	}
	var kinds []layout.Kind
	for i, k := range r.Kinds.All {
		kinds = append(kinds, x.kind(r.Kinds.Names[i], k.Rig))
	}
	var levels []layout.Level
	for _, l := range r.Levels.All {
		described := layout.Level{Name: x.text(l.Name)}
		if mesh, ok := l.Static.(triangles); ok {
			described.Static = x.mesh(mesh)
		}
		levels = append(levels, described)
		for i, name := range l.Numbers.Names {
			if index, ok := l.FileNodes[name]; ok {
				x.fileNodes[l.Numbers.All[i]] = int32(index)
			}
		}
	}
	for _, n := range r.Nodes {
		if x.text(n.Name); n.Mesh != nil {
			x.meshOf[n.Mesh] = x.mesh(n.Mesh)
		}
	}
	for i, t := range r.Types {
		if (i > rules.Parent || i == rules.Trigger) && r.Schema.Visible[ecs.Owner].Has(i) {
			c := component{index: i, name: x.text(r.Schema.Names[i])}
			for _, s := range wire.Scalars(t) {
				c.fields = append(c.fields, scalar{x.text(s.Name), s})
			}
			x.declared, x.declaredMask = append(x.declared, c), x.declaredMask.With(i)
		}
	}
	x.blank = layout.Frame{Kinds: list(&x.buffer, kinds), Levels: list(&x.buffer, levels)}
	x.fixed = len(x.bytes)
	return x
}

// triangles is a geom.Mesh, or a level that embeds one.
type triangles interface {
	Triangles() ([]geom.Vec3, []uint32)
}

func (x *flattener) mesh(m triangles) layout.Mesh {
	vertices, indices := m.Triangles()
	return layout.Mesh{Vertices: listAs[layout.Vec3](&x.buffer, vertices), Indices: list(&x.buffer, indices)}
}

func pose(l anim.LocalPose) layout.Pose {
	return layout.Pose{
		Translation: layout.Vec3(l.Translation), Rotation: layout.Quat(cmp.Or(l.Rotation, geom.Quat{W: 1})),
		Scale: layout.Vec3(cmp.Or(l.Scale, geom.Vec3{X: 1, Y: 1, Z: 1})),
	}
}

func (x *flattener) kind(name string, rig *anim.Rig) layout.Kind {
	k := layout.Kind{Name: x.text(name), Model: pose(anim.LocalPose{})}
	if rig == nil {
		return k
	}
	var joints []layout.Joint
	for _, j := range rig.Joints() {
		joints = append(joints, layout.Joint{Name: x.text(j.Name), Parent: int32(j.Parent), Rest: pose(anim.LocalPose{Translation: j.Translation, Rotation: j.Rotation, Scale: j.Scale})})
	}
	shapes := func(of []anim.Shape) layout.List[layout.Shape] {
		var all []layout.Shape
		for _, s := range of {
			all = append(all, layout.Shape{Name: x.text(s.Name), Joint: uint32(s.Joint), Capsule: layout.Capsule{A: layout.Vec3(s.A), B: layout.Vec3(s.B), Radius: s.Radius}})
		}
		return list(&x.buffer, all)
	}
	k.Model, k.Joints, k.Hitboxes, k.Sockets = pose(rig.Model()), list(&x.buffer, joints), shapes(rig.Hitboxes()), shapes(rig.Sockets())
	return k
}
