package record

import (
	"slices"
	"strconv"
)

// A recorded character's tags and attributes are read by the names in its own file.

func item(array string, i int) string { return array + "[" + strconv.Itoa(i) + "]" }

func (e *entity) Has(tag string) bool {
	i := slices.Index(e.game.Tags, tag)
	return i >= 0 && e.read("tags", item("Bits", i/64)).Int>>(i%64)&1 != 0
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
	def := g.Attributes[i]
	if r := g.revision(e.part("clock")); r != nil {
		def.Min, def.Max = r.Limits[i][0], r.Limits[i][1]
	}
	var v float32
	if !slices.Contains(g.Kinds[e.part("identity").int("Kind")].Lacks, i) {
		v = float32(e.read("attributes", item("Base", def.Place)).Value) + float32(e.read("attributes", item("Bonus", def.Place)).Value)
	}
	if def.Limit > 0 && depth > 0 {
		v = min(v, e.attribute(def.Limit-1, depth-1))
	}
	return min(max(v, def.Min), def.Max)
}

func (e *entity) TagNames() []string { return e.game.Tags }
