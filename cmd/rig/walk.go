package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/internal/pointflag"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
)

// walkFlags are those of `rig map` that concern the walkable surface.
type walkFlags struct {
	From    *pointflag.Point `and:"ends" placeholder:"X,Y,Z" help:"Print the default character's way from this point, and nothing else."`
	To      *pointflag.Point `and:"ends" placeholder:"X,Y,Z" help:"Where that way ends."`
	JSON    bool             `name:"json" help:"Print the way as {\"length\", \"corners\"}."`
	Picture string           `placeholder:"FILE.png" help:"Draw the walkable surface from above, with the spawns, the links and the way."`
}

// ground is what the default character can walk of a level, with every door open.
type ground struct {
	def   level.Def
	mesh  *nav.Mesh
	query *nav.Query
	// reached is the faces that can be reached from a spawn or from --from, each by its first two corners.
	reached map[[2]geom.Vec3]nav.Face
}

func survey(def level.Def) (*ground, error) {
	mesh, err := nav.Build(def, afterblow.Movement{}, nav.Options{})
	if err != nil {
		return nil, err
	}
	// The game may move any body, so only those that links need are there.
	surface, bodies := nav.NewSurface(mesh), nav.Bodies(def)
	for i := len(bodies) - 1; i >= 0; i-- {
		if bodies[i].Collider.Off = false; !slices.ContainsFunc(def.Links, func(l level.Link) bool { return l.Body == bodies[i].Name }) {
			bodies = slices.Delete(bodies, i, i+1)
		}
	}
	surface.SetBodies(bodies)
	g := &ground{def: def, mesh: mesh, reached: map[[2]geom.Vec3]nav.Face{}}
	if g.query, err = nav.NewQuery(surface, 0, nil); err != nil {
		return nil, err
	}
	for _, s := range def.Spawns {
		g.reach(s.Position)
	}
	return g, nil
}

func (g *ground) reach(from geom.Vec3) {
	for f := range g.query.Reachable(from) {
		f.Corners = slices.Clone(f.Corners)
		g.reached[[2]geom.Vec3(f.Corners)] = f
	}
}

func (g *ground) path(from, to geom.Vec3, p *nav.Path) nav.Result {
	for {
		if result := g.query.Path(from, to, p); result != nav.Unfinished {
			return result
		}
	}
}

// walk does what the flags ask, and reports whether that is all that the command is to do.
func (f *walkFlags) walk(out io.Writer, g *ground) (done bool, err error) {
	if f.From == nil && f.JSON {
		return true, errors.New("--json prints a way, and needs --from and --to")
	}
	var way nav.Path
	var result nav.Result
	if f.From != nil {
		if result = g.path(f.From.Vec3, f.To.Vec3, &way); result == nav.OffMesh {
			return true, fmt.Errorf("there is no walkable ground within %d m of --from %s", nav.Reach, point(f.From.Vec3))
		}
		g.reach(f.From.Vec3)
	}
	if f.Picture != "" {
		if err := g.draw(f.Picture, way); err != nil {
			return true, err
		}
	}
	switch {
	case f.From == nil:
		return false, nil
	case result == nav.Partial:
		return true, fmt.Errorf("there is no way from %s to %s: the nearest that it gets is %s", point(f.From.Vec3), point(f.To.Vec3), point(way.Corners[len(way.Corners)-1].Position))
	case f.JSON:
		corners := [][3]float32{}
		for _, c := range way.Corners {
			corners = append(corners, [3]float32{c.Position.X, c.Position.Y, c.Position.Z})
		}
		return true, json.NewEncoder(out).Encode(struct {
			Length  float32      `json:"length"`
			Corners [][3]float32 `json:"corners"`
		}{way.Length, corners})
	}
	text := fmt.Sprintf("%g m, as seen from above\n", round(way.Length))
	for _, c := range way.Corners {
		if text += "  " + point(c.Position); c.Linked {
			text += " " + level.LinkKinds[c.Link]
		}
		text += "\n"
	}
	_, err = io.WriteString(out, text)
	return true, err
}

func (g *ground) describe(table io.Writer) {
	var all, reached float32
	for f := range g.mesh.Faces() {
		all += f.Size
	}
	for _, f := range g.reached {
		reached += f.Size
	}
	fmt.Fprintf(table, "\nwalkable area: %.0f m² for the default character", all)
	if len(g.def.Spawns) > 0 {
		fmt.Fprintf(table, ", of which %.0f m² can be reached from the spawns", reached)
	}
	var links [len(level.LinkKinds)]int
	for l := range g.mesh.Links() {
		links[l.Kind]++
	}
	var counts []string
	for kind, n := range links {
		counts = append(counts, fmt.Sprint(n, " ", level.LinkKinds[kind]))
	}
	fmt.Fprintf(table, "\nlinks, counting each way: %s\n", strings.Join(counts, ", "))
	for _, a := range g.def.Areas {
		fmt.Fprintf(table, "  area %s\tat %s\t%s\n", printable(a.Name), point(a.Position), size(a.HalfSize.Scale(2)))
	}
}

// checkSpawns warns of each spawn that is not in the largest group of those that can all reach each other.
func (g *ground) checkSpawns() (warnings []string) {
	var way nav.Path
	reaches := func(from, to *level.Node) bool { return g.path(from.Position, to.Position, &way) == nav.Found }
	var groups [][]*level.Node
	for i := range g.def.Spawns {
		s := &g.def.Spawns[i]
		if _, ok := g.query.Nearest(s.Position, nav.Reach); !ok {
			if _, under := g.def.Static.Raycast(geom.Ray{Origin: s.Position, Dir: geom.Vec3{Y: -1}}, geom.MaxCoordinate); !under {
				continue // it stands on a body, or has been reported as having nothing under it
			}
			warnings = append(warnings, fmt.Sprintf("spawn %q at %s has no walkable ground within %d m", s.Name, point(s.Position), nav.Reach))
		} else if k := slices.IndexFunc(groups, func(group []*level.Node) bool { return reaches(s, group[0]) && reaches(group[0], s) }); k >= 0 {
			groups[k] = append(groups[k], s)
		} else {
			groups = append(groups, []*level.Node{s})
		}
	}
	slices.SortStableFunc(groups, func(a, b []*level.Node) int { return len(b) - len(a) })
	for _, group := range groups[min(1, len(groups)):] {
		fault := "cannot reach"
		if reaches(group[0], groups[0][0]) {
			fault = "cannot be reached from"
		}
		for _, s := range group {
			warnings = append(warnings, fmt.Sprintf("spawn %q at %s %s the others, such as %q", s.Name, point(s.Position), fault, groups[0][0].Name))
		}
	}
	return warnings
}
