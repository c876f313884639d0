// Package scene makes a level of a model's nodes. docs/levels.md has the conventions.
package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/model"
	"github.com/afterblow/afterblow/level"
)

// role is the first word of a node's name.
type role string

const (
	body    role = "body"
	trigger role = "trigger"
	spawn   role = "spawn"
	marker  role = "marker"
)

// roleOf returns nothing for a node that is only scenery. A word ends at anything but a
// letter, or where a capital follows a small letter.
func roleOf(name string) role {
	name = strings.TrimSpace(name)
	end, small := len(name), false
	for i, r := range name {
		if !unicode.IsLetter(r) || small && unicode.IsUpper(r) {
			end = i
			break
		}
		small = unicode.IsLower(r)
	}
	if r := role(strings.ToLower(name[:end])); slices.Contains([]role{body, trigger, spawn, marker}, r) {
		return r
	}
	return ""
}

// part is a node with a role, and the meshes that belong to it.
type part struct {
	model.Surface
	role  role
	index int
	// on is the nearest body above it.
	on string
}

// Read returns the level in a model's default scene, with no name.
func Read(m *model.Model) (def level.Def, err error) {
	shown, err := m.Shown()
	if err != nil {
		return def, err
	}
	var parts []*part
	static, owners := new(part), make([]*part, len(m.Nodes))
	for _, i := range m.Order {
		above := static
		if parent := m.Nodes[i].Parent; parent >= 0 {
			above = owners[parent]
		}
		owners[i] = above
		if r := roleOf(m.Nodes[i].Name); r != "" && shown[i] {
			if owners[i] = (&part{role: r, index: i, on: above.on}); above.role == body {
				owners[i].on = m.Nodes[above.index].Name
			}
			parts = append(parts, owners[i])
		}
	}
	if err := m.Gather(func(node int) *model.Surface { return &owners[node].Surface }); err != nil {
		return def, err
	}
	if len(static.Indices) == 0 && !slices.ContainsFunc(parts, func(p *part) bool { return p.role == body }) {
		return def, errors.New("its scene has no triangles to stand on")
	}
	if def.Static, err = geom.NewMesh(static.Vertices, static.Indices); err != nil {
		return def, err
	}
	named := map[string]int{}
	for _, p := range parts {
		n, err := p.node(m)
		if other, taken := named[n.Name]; taken {
			err = fmt.Errorf("node %d has the same name, which only spawns may", other)
		}
		if err != nil {
			return def, fmt.Errorf("node %d (%q): %w", p.index, n.Name, err)
		}
		if p.role == spawn {
			def.Spawns = append(def.Spawns, n)
		} else {
			def.Nodes, named[n.Name] = append(def.Nodes, n), p.index
		}
	}
	return def, nil
}

func (p *part) node(m *model.Model) (n level.Node, err error) {
	at := frameOf(m.Rest[p.index])
	n = level.Node{Name: m.Nodes[p.index].Name, Position: at.Position, Yaw: at.Yaw(), On: p.on}
	x, err := readExtras(m.Extras(p.index))
	if err != nil {
		return n, err
	}
	n.Extras, n.Team = x.whole, x.team()
	switch p.role {
	case body:
		err = p.shapeBody(&n, at, x)
	case trigger:
		err = p.shapeTrigger(&n, at, x)
	}
	return n, cmp.Or(x.err, err)
}
