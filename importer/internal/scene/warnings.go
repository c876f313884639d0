package scene

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/afterblow/afterblow/importer/internal/model"
)

// properties lists the extras that each role reads.
var properties = map[role][]string{
	body:    {"team", "shape", "health", "off", "characters", "attacks", "sight"},
	trigger: {"team", "shape"},
	spawn:   {"team"},
	marker:  {"team"},
}

// Warnings has a line for each thing in a map that its author may expect in the level, and that Read leaves out.
func Warnings(m *model.Model) (lines []string) {
	shown, err := m.Shown()
	if err != nil {
		return nil // Read reports it
	}
	owners := make([]role, len(m.Nodes))
	for _, i := range m.Order {
		n := m.Nodes[i]
		warn := func(format string, args ...any) {
			lines = append(lines, fmt.Sprintf("node %d (%q) ", i, n.Name)+fmt.Sprintf(format, args...))
		}
		own, mesh := roleOf(n.Name), m.MeshOf(i)
		if owners[i] = own; own == "" && n.Parent >= 0 {
			owners[i] = owners[n.Parent]
		}
		if !shown[i] {
			if own != "" || mesh.Solid {
				warn("is left out, since it is not in the default scene")
			}
			continue
		}
		if meant := roleWithin(n.Name); owners[i] == "" && meant != "" {
			warn("is scenery: to make it a %s, begin its name with %q", meant, meant+"_")
		}
		switch {
		case mesh.Present && !mesh.Solid:
			warn("has a mesh with no faces, which stops nothing")
		case mesh.Solid && own == "" && owners[i] != "" && owners[i] != body:
			warn("stops nothing, since it lies under a %s", owners[i])
		case mesh.Solid && mesh.Skinned:
			warn("is skinned, and is read in the shape in which it was modelled")
		}
		for _, key := range keys(m.Extras(i)) {
			if slices.Contains(properties[body], key) && !slices.Contains(properties[own], key) {
				warn("has the property %q, which only a body%s reads", key, alsoReads(key))
			}
		}
		for _, key := range keys(mesh.Extras) {
			if slices.Contains(properties[own], key) {
				warn("has the property %q on its mesh data, where it is not read: put it on the object", key)
			}
		}
	}
	if n := m.Animations(); n > 0 {
		lines = append(lines, fmt.Sprintf("its animations (%d) are not read: a system moves the bodies", n))
	}
	return lines
}

func alsoReads(key string) string {
	return map[string]string{"team": ", a trigger, a spawn or a marker", "shape": " or a trigger"}[key]
}

func keys(raw []byte) []string {
	x, _ := readExtras(raw)
	return slices.Sorted(maps.Keys(x.values))
}

// roleWithin returns the role that a name holds in some other way than as its first word, as "lift_body" and "Spawnpoint" do.
func roleWithin(name string) role {
	for i, r := range name {
		if i == 0 || unicode.IsUpper(r) || !unicode.IsLetter(rune(name[i-1])) {
			for _, want := range []role{body, trigger, spawn, marker} {
				if rest := name[i:]; len(rest) >= len(want) && strings.EqualFold(rest[:len(want)], string(want)) {
					return want
				}
			}
		}
	}
	return ""
}
