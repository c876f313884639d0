package anim

import (
	"slices"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

// Rig is a built character. It never changes, so goroutines may share it; do not write to the slices
// that it returns.
type Rig struct {
	skeleton
	params []string
	clips  []clip
	still  *pose.Table // the rest pose

	states                []node
	transitions           []transition
	layers                []layer
	aim                   aim
	montages              []montage
	infos                 []MontageInfo
	clipNames, stateNames []string

	// baked holds what a rig without clips cannot work out: the bounds' centre and radius, the reach,
	// and then each section's paths.
	baked []float32
	file  rigFile
	hash  [32]byte
}

const bakedHeader = 5

type clip struct {
	span
	table *pose.Table // nil for a clip that was left out
}

// span is a clip's first and last key, in seconds.
type span struct{ Start, End float32 }

// MontageInfo describes a built montage.
type MontageInfo struct {
	Name     string
	Sections []SectionInfo
}

// SectionInfo describes a built section. Its times are already divided by the section's own rate.
type SectionInfo struct {
	Name     string
	Length   Time     // at least 1
	Notifies []Notify // in order of time
}

// Notify is a named moment in a section.
type Notify struct {
	Name string
	At   Time
}

// Joints returns the joints at rest, in the order of the Def.
func (r *Rig) Joints() []Joint { return r.joints }

// Hitboxes returns the hitboxes, in the order of the Def.
func (r *Rig) Hitboxes() []Shape { return r.hitboxes }

// Sockets returns the sockets, in the order of the Def.
func (r *Rig) Sockets() []Shape { return r.sockets }

// Montages returns the montages, in the order of the Def.
func (r *Rig) Montages() []MontageInfo { return r.infos }

// Notifies returns, sorted, the name of each notify in the graph's clips and in the montages. Use it to
// load a sound for each, or to test that a model has the events that the game's code waits for.
func (r *Rig) Notifies() (names []string) {
	add := func(list []Notify) {
		for _, n := range list {
			names = append(names, n.Name)
		}
	}
	for i := range r.states {
		for _, s := range r.states[i].samples {
			add(s.notifies)
		}
	}
	for _, m := range r.infos {
		for _, s := range m.Sections {
			add(s.Notifies)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Layers returns how many the graph has.
func (r *Rig) Layers() int { return len(r.layers) }

// Param returns the index in State.Params of a named parameter.
func (r *Rig) Param(name string) (int, bool) {
	i := slices.Index(r.params, name)
	if i < 0 || name == "" {
		return 0, false
	}
	return i, true
}

// Bounds returns a sphere, in model space, that holds every hitbox in any State and between any two. A
// Twist turns it about the Y axis, and a Lean may move it by up to twice as far as the head.
func (r *Rig) Bounds() geom.Sphere { return geom.Sphere{Center: vec(r.baked), Radius: r.baked[3]} }

// Reach returns a distance from the model's origin that no part of a socket ever exceeds.
func (r *Rig) Reach() float32 { return r.baked[4] }

// Hash identifies the rig's content. Baking it and dropping its clips leave the hash as it was.
func (r *Rig) Hash() [32]byte { return r.hash }

// HasClips reports whether the rig can evaluate poses. One that cannot gives its rest pose.
func (r *Rig) HasClips() bool { return r.file.Baked == nil }

// Size returns about how many bytes the rig's resampled clips and baked paths take.
func (r *Rig) Size() int {
	size := 4 * len(r.baked)
	for _, c := range r.clips {
		if c.table != nil {
			size += c.table.Bytes()
		}
	}
	return size
}

// WithoutClips returns a rig that advances states as r does and has its baked paths, but holds no poses.
func (r *Rig) WithoutClips() *Rig {
	bare := *r
	bare.file.Keys, bare.file.Baked = nil, appendFloats(nil, r.baked)
	bare.aim = aim{waist: r.aim.waist}
	bare.clips = slices.Clone(r.clips)
	for i := range bare.clips {
		bare.clips[i].table = nil
	}
	return &bare
}

// BakedSocket returns a socket at a time in a section, from a path baked 256 times a second with the
// montage at full weight over the zero State. It needs no clips.
func (r *Rig) BakedSocket(montage, section, socket int, at Time) geom.Capsule {
	s := &r.montages[montage].sections[section]
	radius, stride := r.sockets[socket].Radius, 6*len(r.sockets)
	i, f := s.locate(at)
	a := s.socketPath[i*stride+6*socket:]
	b := a[stride:]
	return geom.Capsule{A: vec(a).Lerp(vec(b), f), B: vec(a[3:]).Lerp(vec(b[3:]), f), Radius: radius}
}

func vec(v []float32) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }

func lerp(a, b, t float32) float32 { return a + float32((b-a)*t) }

// clamp limits x to a range that includes 0, which is what NaN becomes.
func clamp(x, lo, hi float32) float32 {
	switch {
	case x >= lo && x <= hi:
		return x
	case x > hi:
		return hi
	case x < lo:
		return lo
	}
	return 0
}

func orOne(x float32) float32 {
	if x == 0 {
		return 1
	}
	return x
}
