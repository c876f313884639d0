package scene

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/model"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/level"
)

// frame is where a node is and how it is turned. Its scale goes into its shape.
type frame struct {
	geom.Pose
	whole model.Affine
}

// facing returns the yaw of the frame's +Z, however it is rolled or mirrored about that.
func (f frame) facing() float32 {
	up, ahead := geom.Vec3{Y: 1}, f.Rotation.Rotate(geom.Vec3{Z: 1})
	if ahead.Y = 0; ahead.Len() > 1e-3 && f.Rotation.Rotate(up).Y < 0.99999 {
		f.Rotation, _ = model.Affine{X: up.Cross(ahead), Y: up, Z: ahead}.Split()
	}
	return f.Yaw()
}

// tilt returns what is left of the rotation without its yaw, or zero for none.
func (f frame) tilt() geom.Quat {
	q := geom.Upright(geom.Vec3{}, -f.Yaw()).Rotation.Mul(f.Rotation)
	if (geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}).Len() < 1e-5 {
		return geom.Quat{}
	}
	return q
}

func (p *part) shapeBody(n *level.Node, at frame, x *extras) (err error) {
	b := &components.Body{
		Rotation: at.tilt(), Health: x.number("health", 1e6), Off: x.flag("off"),
		Characters: x.blocks("characters"), Attacks: x.blocks("attacks"), Sight: x.blocks("sight"),
	}
	n.Body = b
	shape := x.choice("shape", "mesh", "box", "sphere", "capsule")
	switch {
	case shape == "mesh" && len(p.Indices) == 0:
		return errors.New("its shape is a mesh, and it has none")
	case shape == "mesh" || shape == "" && len(p.Indices) > 0:
		for i, v := range p.Vertices {
			p.Vertices[i] = at.ToLocal(v)
		}
		n.Mesh, err = geom.NewMesh(p.Vertices, p.Indices)
	default:
		n.Position, b.HalfSize, b.Radius, err = p.fit(shape, at.Pose, at.whole)
	}
	return err
}

func (p *part) shapeTrigger(n *level.Node, at frame, x *extras) (err error) {
	n.Trigger = &components.Trigger{Turns: true}
	mode := map[string]string{"ladder": level.Ladder, "water": level.Water, "ledge": level.Ledge}[x.choice("zone_mode", "ladder", "water", "ledge")]
	z := level.Zone{Tag: cmp.Or(mode, x.name("zone_tag")), Effect: x.name("zone_effect")}
	if z.For = map[string]level.Side{"allies": level.Allies, "enemies": level.Enemies}[x.choice("zone_for", "all", "allies", "enemies")]; z != (level.Zone{}) {
		n.Zone = &z
	}
	if mode != "" && x.name("zone_tag") != "" {
		return errors.New(`it has both "zone_mode" and "zone_tag": use a trigger for each`)
	}
	shape := x.choice("shape", "box", "sphere", "capsule")
	n.Position, n.Trigger.HalfSize, n.Trigger.Radius, err = p.fit(shape, geom.Upright(n.Position, n.Yaw), at.whole)
	return err
}

// fit returns a shape, by default a box, that fills the part's bounds in a frame. One with no mesh
// reaches a metre each way before it is scaled, as Blender draws an empty.
func (p *part) fit(shape string, in geom.Pose, whole model.Affine) (middle, half geom.Vec3, radius float32, err error) {
	points := p.Vertices
	if len(points) == 0 {
		for i := range 8 {
			points = append(points, whole.Point(geom.Vec3{X: float32(i&1*2 - 1), Y: float32(i&2 - 1), Z: float32(i&4/2 - 1)}))
		}
	}
	box := collide.Around(in.ToLocal(points[0]), in.ToLocal(points[0]))
	for _, v := range points {
		v = in.ToLocal(v)
		box = collide.Union(box, geom.Box{Min: v, Max: v})
	}
	middle, half = in.ToWorld(box.Min.Lerp(box.Max, 0.5)), box.Max.Sub(box.Min).Scale(0.5)
	longest := max(half.X, half.Y, half.Z)
	if !(longest >= 1e-4 && longest <= geom.MaxCoordinate) {
		return middle, half, 0, fmt.Errorf("it is %g m across, and must be from 0.0002 to %d", 2*longest, 2*geom.MaxCoordinate)
	}
	switch shape {
	case "sphere":
		half, radius = geom.Vec3{}, longest
	case "capsule": // along its longest axis
		if radius = max(min(half.X, half.Y), min(half.Y, half.Z), min(half.Z, half.X)); radius < 1e-4 {
			return middle, half, 0, errors.New("it is too thin to be a capsule")
		}
		half = geom.Vec3{X: max(half.X-radius, 0), Y: max(half.Y-radius, 0), Z: max(half.Z-radius, 0)}
	}
	return middle, half, radius, nil
}
