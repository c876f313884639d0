package record

import (
	"slices"
	"strconv"
)

// A recorded character's tags and attributes are read by the names in its own file.

// A large game keeps in its overflow what lies past the first tags and places.
const overflow, firstTags, places = "afterblow.overflow", 128, 32

func item(array string, i int) string { return array + "[" + strconv.Itoa(i) + "]" }

func (e *entity) Has(tag string) bool {
	i := slices.Index(e.game.Tags, tag)
	if i >= firstTags {
		return e.part(overflow).int(item("Tags", (i-firstTags)/64))>>(i%64)&1 != 0
	}
	return i >= 0 && e.part("tags").int(item("Bits", i/64))>>(i%64)&1 != 0
}

func (e *entity) Attribute(name string) float32 {
	if i := slices.Index(e.game.names.Attributes, name); i >= 0 {
		return e.attribute(i, len(e.game.Attributes))
	}
	return 0
}

// attribute follows at most depth limits, since a file's may form a loop.
func (e *entity) attribute(i, depth int) float32 {
	g := e.game
	def, p, page := g.Attributes[i], e.part("attributes"), ""
	if r := g.revision(e.part("clock")); r != nil {
		def.Min, def.Max = r.Limits[i][0], r.Limits[i][1]
	}
	if def.Place >= places {
		p, page = e.part(overflow), item("Attributes", def.Place/places-1)+"."
	}
	var v float32
	if !slices.Contains(g.Kinds[e.part("identity").int("Kind")].Lacks, i) {
		v = p.blended(item(page+"Base", def.Place%places)) + p.blended(item(page+"Bonus", def.Place%places))
	}
	if def.Limit > 0 && depth > 0 {
		v = min(v, e.attribute(def.Limit-1, depth-1))
	}
	return min(max(v, def.Min), def.Max)
}
