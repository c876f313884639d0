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
	name  string
	// on is the nearest body above it, if any.
	on *part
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
			if owners[i] = (&part{role: r, index: i, name: m.Nodes[i].Name, on: above.on}); above.role == body {
				owners[i].on = above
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
	qualify(m, parts)
	named := map[string]int{}
	def.FileNodes = named
	var ways ways
	for _, p := range parts {
		n, err := p.node(m)
		if err == nil && p.role == marker {
			err = ways.note(p, m, &n)
		}
		if other, taken := named[n.Name]; taken {
			err = fmt.Errorf("node %d has the same name, and no parent's name tells them apart", other)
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
	return def, ways.addTo(&def)
}

// maxQualifiers is how many ancestors may be put before a name.
const maxQualifiers = 16

// qualify puts their parents' names before those that are shared, as in "Door.001/body_door", until they differ.
func qualify(m *model.Model, parts []*part) {
	from := map[*part]int{}
	for _, p := range parts {
		if p.role != spawn {
			from[p] = m.Nodes[p.index].Parent
		}
	}
	for range maxQualifiers {
		uses := map[string]int{}
		for p := range from {
			uses[p.name]++
		}
		for p, above := range from {
			if uses[p.name] > 1 && above >= 0 {
				p.name, from[p] = m.Nodes[above].Name+"/"+p.name, m.Nodes[above].Parent
			}
		}
	}
}

// Stripped reports whether gltfpack has surely dropped a map's names, and whether it may have dropped
// some names or its extras. The file does not say which flags it was given.
func Stripped(m *model.Model) (surely, maybe bool) {
	var named, roles, extras, unnamedRoot bool
	for i, n := range m.Nodes {
		named, roles, extras = named || n.Name != "", roles || roleOf(n.Name) != "", extras || len(m.Extras(i)) > 0
		unnamedRoot = unnamedRoot || n.Name == "" && n.Parent < 0
	}
	return m.Packed() && !named, m.Packed() && (unnamedRoot || roles && !extras)
}

func (p *part) node(m *model.Model) (n level.Node, err error) {
	at := frame{geom.Pose{Position: m.Rest[p.index].Origin, Rotation: m.Rotation(p.index)}, m.Rest[p.index]}
	n = level.Node{Name: p.name, Position: at.Position, Yaw: at.Yaw()}
	if p.on != nil {
		n.On = p.on.name
	}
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
	default:
		n.Yaw = at.facing()
	}
	if n.Item = x.name("item_ability"); n.Item != "" && p.role != marker {
		return n, errors.New(`only a marker can have an "item_ability"`)
	}
	for _, key := range []string{"zone_mode", "zone_tag", "zone_effect", "zone_for"} {
		if x.text(key) != "" && p.role != trigger {
			return n, fmt.Errorf("only a trigger can have a %q", key)
		}
	}
	return n, cmp.Or(x.err, err)
}
