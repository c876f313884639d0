// Package character turns a character file and its model into an anim.Def.
package character

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer/internal/model"
	"github.com/afterblow/afterblow/internal/base/yamlfile"
)

const (
	// Version is the newest version of the format.
	Version = 1
	// MaxBytes is the size of the largest file.
	MaxBytes = 1 << 20

	maxNamed  = 255  // states, hitboxes, sockets, montages, sections
	maxMetres = 1000 // any coordinate
)

// File is a character file whose names are yet to be looked up in a model.
type File struct {
	Model     string // with forward slashes; empty if the file names none
	ModelLine int
	top       map[string]value
}

// Parse checks a file's syntax, version and top-level keys.
func Parse(text []byte) (*File, error) {
	doc, err := yamlfile.Parse(text, "character")
	if errors.Is(err, io.EOF) {
		return nil, errors.New(`it is empty; "rig init MODEL" writes a character file`)
	}
	if err != nil {
		return nil, err
	}
	root := rootOf(doc)
	// The version comes first, as it explains any keys that a later one adds.
	for _, v := range root.entries(maxValues) {
		if v.Key == "version" && v.number(1, 1e6) != Version && v.present() {
			v.Fail("version %s is not one that this release reads; the newest is %d", v.Node.Value, Version)
		}
	}
	f := &File{top: root.fields("version", "model", "scale", "fitted_at", "facing", "offset", "root", "clips", "notifies", "params", "flags",
		"states", "transitions", "layers", "aim", "hitboxes", "sockets", "montages")}
	f.top["version"].required()
	f.Model, f.ModelLine = strings.ReplaceAll(f.top["model"].text(), `\`, "/"), f.top["model"].Line
	return f, root.r.err
}

// resolver holds what the names in a file can refer to.
type resolver struct {
	model                 *model.Model
	def                   anim.Def
	growth                float32 // of the lengths in the file, since they were fitted
	nodes, clips          []string
	aliases               map[string]int
	params, flags, states []string
}

// Def looks the file's names up in m, whose animation is loaded.
func (f *File) Def(m *model.Model) (anim.Def, error) {
	r := resolver{model: m, def: anim.Def{Joints: m.Nodes, Clips: m.Clips, Scale: 1}, growth: 1, aliases: map[string]int{}}
	for _, n := range m.Nodes {
		r.nodes = append(r.nodes, n.Name)
	}
	for _, c := range m.Clips {
		r.clips = append(r.clips, c.Name)
	}
	r.placement(f.top)
	aliases := map[string]int{}
	for _, v := range f.top["clips"].entries(anim.MaxClips) {
		aliases[v.Key] = r.clip(v)
	}
	r.aliases = aliases
	r.clipNotifies(f.top["notifies"])
	r.graph(f.top)
	r.def.Hitboxes = r.shapes(f.top["hitboxes"])
	r.def.Sockets = r.shapes(f.top["sockets"])
	r.montages(f.top["montages"], f.top["root"])
	return r.def, f.top["version"].r.err
}

// Warnings returns the likely mistakes that Parse and Def have let through, each with its line.
func (f *File) Warnings() []string { return f.top["version"].r.warnings }

func (r *resolver) placement(top map[string]value) {
	if top["scale"].present() {
		r.def.Scale = top["scale"].float(1e-6, 1e6)
	}
	if top["fitted_at"].present() {
		r.growth = r.def.Scale / top["fitted_at"].float(1e-6, 1e6)
	} else if r.def.Scale != 1 && (top["hitboxes"].present() || top["sockets"].present()) {
		top["scale"].warnf(`"scale" resizes the model but not its capsules, which are in metres: `+
			`add "fitted_at" with the scale at which they fit (%g, if they fit now), and they will follow`, r.def.Scale)
	}
	r.def.Facing = top["facing"].radians(360)
	if top["root"].present() {
		r.def.RootJoint = r.joint(top["root"])
	}
	if offset := point(top["offset"]); offset != (geom.Vec3{}) {
		// A joint above all the others, added last so that indices stay those of the file's nodes.
		joints := slices.Clone(r.def.Joints)
		for i := range joints {
			if joints[i].Parent < 0 {
				joints[i].Parent = len(joints)
			}
		}
		r.def.Joints = append(joints, anim.Joint{Parent: -1, Translation: offset.Turn(-r.def.Facing).Scale(r.growth / r.def.Scale)})
	}
}

// pick reads a name or {index: N}. Among equal names, one that is preferred wins if it is the only one.
func pick(v value, what string, names []string, preferred []int) int {
	if !v.required().present() {
		return 0
	}
	if v.is(yaml.MappingNode) {
		index := v.fields("index")["index"].required()
		i := index.number(0, maxValues)
		if int(i) >= len(names) || i != float64(int(i)) {
			index.Fail("there is no %s with index %v: the model has %d, counted from 0", what, i, len(names))
			return 0
		}
		return int(i)
	}
	name := v.text()
	var all, best []int
	for i := v.oneOf(what, name, names); i < len(names); i++ {
		if names[i] == name {
			all = append(all, i)
			if _, ok := slices.BinarySearch(preferred, i); ok {
				best = append(best, i)
			}
		}
	}
	if len(best) == 0 {
		best = all
	}
	if len(best) > 1 {
		v.Fail("%d %ss are named %q: write {index: %d} or {index: %d}", len(best), what, name, best[0], best[1])
	}
	if len(best) == 0 {
		return 0
	}
	return best[0]
}

func (r *resolver) joint(v value) int { return pick(v, "joint", r.nodes, r.model.Joints) }

func (r *resolver) clip(v value) int {
	if v.is(yaml.ScalarNode) {
		if i, ok := r.aliases[v.text()]; ok {
			return i
		}
		if !slices.Contains(r.clips, v.text()) {
			v.oneOf("clip", v.text(), append(slices.Sorted(maps.Keys(r.aliases)), r.clips...))
		}
	}
	return pick(v, "clip", r.clips, nil)
}

func (r *resolver) clipNotifies(all value) {
	r.def.Clips = slices.Clone(r.def.Clips) // the model's are shared
	for name, v := range all.entries(anim.MaxClips) {
		if i := r.clip(name); v.r.err == nil {
			first, last := r.def.Clips[i].Span()
			r.def.Clips[i].Notifies = append(r.def.Clips[i].Notifies, notifies(v, duration(float64(first)), duration(float64(last)))...)
		}
	}
}

func (r *resolver) mask(v value) (mask anim.Mask) {
	for _, item := range v.filter("the whole body") {
		mask = append(mask, r.joint(item))
	}
	return mask
}

func point(v value) geom.Vec3 {
	if !v.present() {
		return geom.Vec3{}
	}
	if !v.is(yaml.SequenceNode) || len(v.Node.Content) != 3 {
		v.MustBe("[x, y, z]")
		return geom.Vec3{}
	}
	var p [3]float32
	for i, item := range v.list(3) {
		p[i] = item.float(-maxMetres, maxMetres)
	}
	return geom.Vec3{X: p[0], Y: p[1], Z: p[2]}
}

func (r *resolver) shapes(all value) (shapes []anim.Shape) {
	for name, v := range all.entries(maxNamed) {
		f := v.fields("joint", "from", "to", "radius")
		joint := f["joint"]
		if joint.Node == nil {
			joint = name
		}
		s := anim.Shape{Name: v.Key, Joint: r.joint(joint), Radius: f["radius"].required().float(0.001, maxMetres) * r.growth}
		s.A = r.end(f["from"], s.Joint)
		if s.B = s.A; f["to"].present() {
			s.B = r.end(f["to"], s.Joint)
		}
		shapes = append(shapes, s)
	}
	return shapes
}

// end reads one end of a capsule, which is metres along a joint's axes or the place of another joint
// at rest, and returns it in the first joint's own units.
func (r *resolver) end(v value, joint int) geom.Vec3 {
	rest := r.model.Rest[joint]
	if v.present() && !v.is(yaml.SequenceNode) {
		return rest.Local(r.model.Rest[r.joint(v)].Origin)
	}
	rest.Origin = geom.Vec3{}
	return rest.Local(rest.Unscaled(r.growth / r.def.Scale).Point(point(v)))
}
