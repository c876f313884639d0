package screen

import (
	"strings"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/geom"
)

// Point is X, Y and Z, in metres.
type Point [3]float32

// PointOf converts a vector.
func PointOf(v geom.Vec3) Point { return Point{v.X, v.Y, v.Z} }

// Capsule is two ends and a radius.
type Capsule [7]float32

// Capsules converts a body's hitboxes.
func Capsules(all []geom.Capsule) []Capsule {
	out := make([]Capsule, len(all))
	for i, c := range all {
		out[i] = Capsule{c.A.X, c.A.Y, c.A.Z, c.B.X, c.B.Y, c.B.Z, c.Radius}
	}
	return out
}

// HitboxNames names the capsules of a rig, which may be nil.
func HitboxNames(rig *anim.Rig) []string {
	names := []string{}
	if rig != nil {
		for _, h := range rig.Hitboxes() {
			names = append(names, h.Name)
		}
	}
	return names
}

// Solid is a piece of the level.
type Solid struct {
	Material  level.Material `json:"material"`
	Team      int            `json:"team"`
	Min       Point          `json:"min"`
	Max       Point          `json:"max"`
	Triangles []Point        `json:"triangles"`
}

// Solids converts a map's.
func Solids(all ...level.Solid) (out []Solid) {
	for _, from := range all {
		to := Solid{Material: from.Material, Team: from.Team, Min: PointOf(from.Bounds.Min), Max: PointOf(from.Bounds.Max), Triangles: []Point{}}
		for _, corner := range from.Triangles {
			to.Triangles = append(to.Triangles, PointOf(corner))
		}
		out = append(out, to)
	}
	return out
}

// Mover is one of the level's bodies: a solid in a frame of its own.
type Mover struct {
	Solid
	Position Point `json:"position"`
	// Axes are the frame's X, Y and Z.
	Axes [3]Point `json:"axes"`
}

// Prop is a body that stops neither feet nor shots: a ladder, a gun on the ground or a cloud.
type Prop struct {
	Name     string  `json:"name"`
	Position Point   `json:"position"`
	Half     Point   `json:"half"`
	Radius   float32 `json:"radius"`
}

// Props converts the bodies that Movers leaves out. Their names lose the number of their half of the yard.
func Props(bodies []client.Body) (all []Prop) {
	for i := range bodies {
		if b := (*level.Body)(&bodies[i]); !b.Collider.Off && b.Intangible() {
			name, _, _ := strings.Cut(b.Name, " ")
			all = append(all, Prop{name, PointOf(b.Position), PointOf(b.Collider.HalfSize), b.Collider.Radius})
		}
	}
	return all
}

// Movers converts the solid bodies that are not turned off.
func Movers(bodies []client.Body) (all []Mover) {
	for i := range bodies {
		if b := (*level.Body)(&bodies[i]); !b.Collider.Off && !b.Intangible() {
			axis := func(v geom.Vec3) Point { return PointOf(b.Rotation.Rotate(v)) }
			all = append(all, Mover{Solids(b.Solid())[0], PointOf(b.Position), [3]Point{axis(geom.Vec3{X: 1}), axis(geom.Vec3{Y: 1}), axis(geom.Vec3{Z: 1})}})
		}
	}
	return all
}
