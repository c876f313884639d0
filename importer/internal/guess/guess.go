// Package guess writes a character file for a bare model.
package guess

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/model"
)

const stature = 1.8 // metres

type guesser struct {
	*model.Model
	flesh  model.Flesh
	parts  []*part
	bounds geom.Box

	scale, facing float32
	offset        geom.Vec3

	text  strings.Builder
	notes []string
}

// Character returns a character file without its version and model, and a sentence for each guess.
// The model's animation must be loaded.
func Character(m *model.Model) (text string, notes []string, err error) {
	if len(m.Joints) == 0 {
		return "", nil, errors.New("it has no skin and no animated node, so it cannot be a character")
	}
	g := guesser{Model: m}
	if g.flesh, err = m.Flesh(); err != nil {
		return "", nil, err
	}
	g.measure()
	g.findParts()
	g.place()
	g.graph()
	g.hitboxes()
	if err := g.montages(); err != nil {
		return "", nil, err
	}
	return g.text.String(), g.notes, nil
}

func (g *guesser) linef(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *guesser) notef(format string, args ...any) {
	g.notes = append(g.notes, fmt.Sprintf(format, args...))
}

func (g *guesser) measure() {
	var points []geom.Vec3
	for node, own := range g.flesh.Points {
		if !g.prop(node) {
			points = append(points, own...)
		}
	}
	if len(points) == 0 {
		for _, j := range g.Joints {
			points = append(points, g.Rest[j].Origin)
		}
	}
	g.bounds = boxAround(points)
	size := g.bounds.Max.Sub(g.bounds.Min)
	// Something that lies flat is sized by its length, or it would fill the level.
	g.scale = 1
	if height := max(size.Y, size.X/2, size.Z/2); height > 1e-5 && height < 1e6 {
		g.scale = stature / height
	}
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.4g", g.scale), 32)
	g.scale = float32(rounded)
	g.linef("scale: %[1]s # change this to resize the character\nfitted_at: %[1]s # the scale at which the lengths below were measured", strconv.FormatFloat(rounded, 'f', -1, 32))
	g.notef("scale: %g, which makes it %.2f m tall", g.scale, size.Y*g.scale)
}

func (g *guesser) place() {
	var left geom.Vec3
	for _, p := range g.parts {
		if name, ok := strings.CutSuffix(p.name, ".l"); ok {
			if other := g.part(name + ".r"); other != nil {
				left = left.Add(g.Rest[p.joint].Origin.Sub(g.Rest[other.joint].Origin))
			}
		}
	}
	// Facing +Z, a character has its left at +X.
	degrees := 90 * int(math.Round(float64(geom.Atan2(left.Z, left.X))/(math.Pi/2)))
	if g.facing = float32(degrees) * math.Pi / 180; degrees != 0 {
		g.linef("facing: %d", degrees)
	}
	if left == (geom.Vec3{}) {
		g.notef("facing: taken to be +Z, as no left and right limbs were found")
	} else {
		g.notef("facing: turned by %d degrees, from where its left and right limbs are", degrees)
	}

	feet := g.bounds.Min.Lerp(g.bounds.Max, 0.5)
	feet.Y = g.bounds.Min.Y
	if feet = feet.Scale(g.scale).Turn(g.facing); abs(feet.Y) > 0.1 || feet.Len() > 0.5 {
		g.offset = feet.Scale(-1)
		g.linef("offset: %s", triple(g.offset))
		g.notef("offset: moved by %s m to stand on the origin", triple(g.offset))
	}
}

func boxAround(points []geom.Vec3) geom.Box {
	b := geom.Box{Min: points[0], Max: points[0]}
	for _, p := range points {
		b.Min = geom.Vec3{X: min(b.Min.X, p.X), Y: min(b.Min.Y, p.Y), Z: min(b.Min.Z, p.Z)}
		b.Max = geom.Vec3{X: max(b.Max.X, p.X), Y: max(b.Max.Y, p.Y), Z: max(b.Max.Z, p.Z)}
	}
	return b
}

func abs(x float32) float32 { return max(x, -x) }

// number rounds to a millimetre or a millisecond.
func number(x float32) string {
	rounded := math.Round(float64(x)*1000) / 1000
	if rounded == 0 {
		return "0"
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func triple(v geom.Vec3) string {
	return "[" + number(v.X) + ", " + number(v.Y) + ", " + number(v.Z) + "]"
}

var plain = regexp.MustCompile(`^[\w./][\w./|-]*$`)

// Quote returns a name as a YAML scalar on one line. YAML reads all of Go's escapes.
func Quote(name string) string {
	if plain.MatchString(name) && !strings.EqualFold(name, "null") {
		return name
	}
	return strconv.Quote(name)
}

// reference returns how a character file names item i, given those that it could be confused with.
func reference(i int, name string, rivals []int, nameOf func(int) string) string {
	if name == "" || len(name) > 200 || slices.ContainsFunc(rivals, func(o int) bool { return o != i && nameOf(o) == name }) {
		return fmt.Sprintf("{index: %d}", i)
	}
	return Quote(name)
}

func (g *guesser) jointRef(joint int) string {
	return reference(joint, g.Nodes[joint].Name, g.Joints, func(i int) string { return g.Nodes[i].Name })
}

func (g *guesser) clipRef(clip int) string {
	all := make([]int, len(g.Clips))
	for i := range all {
		all[i] = i
	}
	return reference(clip, g.Clips[clip].Name, all, func(i int) string { return g.Clips[i].Name })
}

var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+`)
var acronym = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)

// words splits a name such as "mixamorig:LeftUpLeg" or "heelIK.l" into lower-case words.
func words(name string) []string {
	all := word.FindAllString(acronym.ReplaceAllString(name, "$1 $2"), 32)
	for i := range all {
		all[i] = strings.ToLower(all[i])
	}
	return all
}

// has reports whether any of the space-separated choices is among the words.
func has(words []string, choices string) bool {
	return slices.ContainsFunc(strings.Fields(choices), func(c string) bool { return slices.Contains(words, c) })
}
