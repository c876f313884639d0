package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/model"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/level"
)

// ways is the areas and links that markers declare for pathfinding, by properties that begin with "nav_".
type ways struct {
	areas []level.Area
	links []markedLink
}

// markedLink has yet to be given the nodes that it names.
type markedLink struct {
	level.Link
	to string
}

var wayKeys = []string{"nav_area", "nav_cost", "nav_to", "nav_link", "nav_body", "nav_one_way"}

func (w *ways) note(p *part, m *model.Model, n *level.Node) error {
	x, err := readExtras(m.Extras(p.index))
	if err != nil {
		return err
	}
	area, to, cost := x.text("nav_area"), x.text("nav_to"), x.number("nav_cost", 1e6)
	kind, body, oneWay := x.choice("nav_link", level.LinkKinds[:]...), x.text("nav_body"), x.flag("nav_one_way")
	switch {
	case x.err != nil:
		return x.err
	case area != "" && to != "":
		return errors.New(`it has both "nav_area" and "nav_to": use a marker for each`)
	case area != "":
		middle, half, _, err := p.fit("box", geom.Upright(n.Position, n.Yaw), m.Rest[p.index])
		w.areas = append(w.areas, level.Area{Name: area, Position: middle, HalfSize: half, Yaw: n.Yaw, Cost: cost})
		return err
	case to != "":
		if kind == "" && body != "" {
			kind = "lift"
		} else if kind == "lift" && body == "" {
			return errors.New(`it is a lift, and needs a "nav_body"`)
		}
		link := level.Link{Name: n.Name, From: n.Position, OneWay: oneWay, Body: body, Cost: cost}
		link.Kind = level.LinkKind(slices.Index(level.LinkKinds[:], cmp.Or(kind, "walk")))
		w.links = append(w.links, markedLink{link, to})
		return nil
	}
	for _, key := range wayKeys {
		if x.text(key) != "" {
			return fmt.Errorf(`it has %q, but neither "nav_area" nor "nav_to"`, key)
		}
	}
	return nil
}

func (w *ways) addTo(def *level.Def) error {
	def.Areas = w.areas
	for _, l := range w.links {
		to, err := sibling(def, l.Name, "nav_to", l.to)
		if err != nil {
			return err
		}
		if l.To = to.Position; l.Body != "" {
			body, err := sibling(def, l.Name, "nav_body", l.Body)
			if err != nil {
				return err
			} else if body.Body == nil {
				return fmt.Errorf(`marker %q: its "nav_body" is %q, which is not a body`, l.Name, body.Name)
			}
			l.Body = body.Name
		}
		def.Links = append(def.Links, l.Link)
	}
	return nil
}

// sibling returns the node that a marker's property names. Within a collection that has several
// instances, that is the one in the marker's own.
func sibling(def *level.Def, marker, key, name string) (*level.Node, error) {
	for prefix := marker; ; {
		prefix = prefix[:strings.LastIndex(strings.TrimSuffix(prefix, "/"), "/")+1]
		if i := slices.IndexFunc(def.Nodes, func(n level.Node) bool { return tidy(n.Name) == tidy(prefix+name) }); i >= 0 {
			return &def.Nodes[i], nil
		} else if prefix == "" {
			break
		}
	}
	var names []string
	for _, n := range def.Nodes {
		names = append(names, n.Name)
	}
	return nil, fmt.Errorf("marker %q: its %q is %q, and no marker or body has that name%s", marker, key, name, spell.Hint(name, names))
}
