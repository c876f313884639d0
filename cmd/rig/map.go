package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/level"
)

type mapCommand struct {
	File string `arg:"" help:"A .glb or .gltf file."`
	walkFlags
}

func (c *mapCommand) Run(out io.Writer) error {
	def, warnings, err := importer.InspectMap(c.File)
	if err != nil {
		return err
	}
	ground, err := survey(def)
	if err != nil {
		return err
	}
	if done, err := c.walk(out, ground); done || err != nil {
		return err
	}
	var bodies, triggers, markers []level.Node
	for _, n := range def.Nodes {
		switch {
		case n.Body != nil:
			bodies = append(bodies, n)
		case n.Trigger != nil:
			triggers = append(triggers, n)
		default:
			markers = append(markers, n)
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "level %s, in metres with Y up\nstatic: %s\n", printable(def.Name), describeMesh(def.Static.(*geom.Mesh)))
	listNodes(table, "bodies", bodies)
	listNodes(table, "triggers", triggers)
	listNodes(table, "spawns", def.Spawns)
	listNodes(table, "markers", markers)
	ground.describe(table)
	if warnings = slices.Concat(warnings, checkSpawns(def, bodies), ground.checkSpawns()); len(warnings) > 0 {
		fmt.Fprintln(table)
	}
	for _, w := range warnings {
		fmt.Fprintln(table, "warning:", w)
	}
	return table.Flush()
}

func listNodes(table io.Writer, title string, nodes []level.Node) {
	fmt.Fprintf(table, "\n%s: %d\n", title, len(nodes))
	for _, n := range nodes {
		fmt.Fprintf(table, "  %s\tat %s\tyaw %g°", printable(n.Name), point(n.Position), round(n.Yaw*180/math.Pi))
		switch {
		case n.Mesh != nil:
			fmt.Fprintf(table, "\t%s", describeMesh(n.Mesh))
		case n.Body != nil:
			fmt.Fprintf(table, "\t%s", describeShape(n.Body.HalfSize, n.Body.Radius))
		case n.Trigger != nil:
			fmt.Fprintf(table, "\t%s", describeShape(n.Trigger.HalfSize, n.Trigger.Radius))
		}
		if n.On != "" {
			fmt.Fprintf(table, "\trides %s", printable(n.On))
		}
		if len(n.Extras) > 0 {
			fmt.Fprintf(table, "\t%s", printable(string(n.Extras)))
		}
		fmt.Fprintln(table)
	}
}

func describeMesh(mesh *geom.Mesh) string {
	_, indices := mesh.Triangles()
	if len(indices) == 0 {
		return "0 triangles"
	}
	box := collide.Bounds(mesh)
	return fmt.Sprintf("%d triangles, %s", len(indices)/3, size(box.Max.Sub(box.Min)))
}

func describeShape(half geom.Vec3, radius float32) string {
	switch {
	case radius == 0:
		return "box, " + size(half.Scale(2))
	case half == geom.Vec3{}:
		return fmt.Sprintf("sphere, radius %g", round(radius))
	}
	return fmt.Sprintf("capsule, radius %g, %g long", round(radius), round(2*(half.Len()+radius)))
}

func point(v geom.Vec3) string {
	return fmt.Sprintf("(%g, %g, %g)", round(v.X), round(v.Y), round(v.Z))
}
func size(v geom.Vec3) string { return fmt.Sprintf("%g x %g x %g", round(v.X), round(v.Y), round(v.Z)) }

// round keeps two decimals. Adding zero turns -0 into 0.
func round(v float32) float64 { return math.Round(float64(v)*100)/100 + 0 }

// checkSpawns warns of each spawn from which a character would fall for ever, as when the floor was not exported.
func checkSpawns(def level.Def, bodies []level.Node) (warnings []string) {
	if len(def.Spawns) == 0 {
		return []string{`it has no spawns: begin an empty's name with "spawn"`}
	}
	const anyDepth = 2 * geom.MaxCoordinate
	for _, s := range def.Spawns {
		down := geom.Ray{Origin: s.Position.Add(geom.Vec3{Y: 0.5}), Dir: geom.Vec3{Y: -1}}
		_, ground := def.Static.Raycast(down, anyDepth)
		if !ground && !slices.ContainsFunc(bodies, func(b level.Node) bool { return meets(down, b, anyDepth) }) {
			warnings = append(warnings, fmt.Sprintf("spawn %q at %s has nothing under it", s.Name, point(s.Position)))
		}
	}
	return warnings
}

func meets(ray geom.Ray, body level.Node, limit float32) bool {
	pose := geom.Upright(body.Position, body.Yaw)
	if tilt := body.Body.Rotation; tilt != (geom.Quat{}) {
		pose.Rotation = pose.Rotation.Mul(tilt)
	}
	solid := collide.Solid{Pose: pose, Shape: collide.Convex(body.Body.HalfSize, body.Body.Radius)}
	solid.Mesh = body.Mesh
	_, hit := solid.Raycast(ray, limit)
	return hit
}
