package anim

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"

	"github.com/afterblow/afterblow/internal/base/pose"
)

// Build checks a Def and makes a Rig of it, which keeps no reference to the Def.
func Build(def Def) (*Rig, error) {
	if err := def.checkCounts(); err != nil {
		return nil, err
	}
	// The rig is built from its own stored form, so baking and loading cannot change it.
	o := outline{Def: def, Spans: make([]span, len(def.Clips))}
	o.Def.Clips = make([]Clip, len(def.Clips))
	used := def.usedClips()
	var keys []byte
	for i, c := range def.Clips {
		if err := checkTracks(c.Tracks, def.Joints); err != nil {
			return nil, fmt.Errorf("%s: %w", label("clip", i, c.Name), err)
		}
		if used[i] {
			o.Def.Clips[i] = Clip{Name: c.Name, Notifies: c.Notifies}
			o.Spans[i].Start, o.Spans[i].End = c.Span()
			keys = appendTracks(keys, c.Tracks)
		}
	}
	encoded, err := encoder.Marshal(o)
	if err != nil {
		return nil, err
	}
	return packed(open(rigFile{Outline: encoded, Keys: keys, KeysSum: sha256.Sum256(keys)}))
}

// open builds the rig that a file describes.
func open(file rigFile) (*Rig, error) {
	o, err := file.outline()
	if err != nil {
		return nil, err
	}
	def := &o.Def
	r := &Rig{file: file, params: append([]string{"strafe", "forward", "pitch"}, def.Params[:]...)}
	for i, name := range r.params {
		if name != "" && slices.Index(r.params, name) != i {
			return nil, fmt.Errorf("two parameters are named %q", name)
		}
	}
	for i, s := range o.Spans {
		if !sane(s.Start, s.End) || s.End < s.Start || float64(s.End-s.Start) > MaxClipLength.Seconds() {
			return nil, fmt.Errorf("%s runs from %g s to %g s; the limit is %v", label("clip", i, def.Clips[i].Name), s.Start, s.End, MaxClipLength)
		}
		if err := atMost("notifies", len(def.Clips[i].Notifies), math.MaxUint8); err != nil {
			return nil, fmt.Errorf("%s: %w", label("clip", i, def.Clips[i].Name), err)
		}
		r.clips = append(r.clips, clip{span: s})
	}
	finish := r.bake
	if !r.HasClips() {
		finish = r.restore
	}
	for _, step := range []func(*Def) error{r.buildSkeleton, r.buildStill, r.buildGraph, r.buildMontages, finish} {
		if err := step(def); err != nil {
			return nil, err
		}
	}
	if !sane(r.baked...) {
		return nil, fmt.Errorf("a hitbox, a socket or root motion can be more than %g m away: check the scales", largest)
	}
	outlineSum := sha256.Sum256(file.Outline)
	r.hash = sha256.Sum256(appendFloats(append(outlineSum[:], file.KeysSum[:]...), r.baked))
	return r, nil
}

func (r *Rig) buildStill(*Def) error {
	r.still, _ = pose.Resample(r.rest, nil, MaxTableBytes) // one frame of MaxJoints fits
	return nil
}

var errTooLarge = fmt.Errorf("the clips and baked paths need more than the limit of %d MiB", MaxTableBytes>>20)

// resample makes a table of each stored clip, within a budget in bytes, and returns what is left of it.
func (r *Rig) resample(def *Def, budget int) (int, error) {
	keys := r.file.Keys
	for i, used := range def.usedClips() {
		if !used {
			continue
		}
		tracks, rest, err := cutTracks(keys)
		if err == nil {
			err = checkTracks(tracks, def.Joints)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", label("clip", i, def.Clips[i].Name), err)
		}
		slotted := make([]pose.Track, len(tracks))
		for k, t := range tracks {
			slotted[k] = pose.Track{
				Joint: r.slots[t.Joint], Property: uint8(t.Property), Interpolation: uint8(t.Interpolation),
				Times: t.Times, Values: t.Values,
			}
		}
		table, ok := pose.Resample(r.rest, slotted, budget)
		if !ok {
			return 0, fmt.Errorf("%s: %w", label("clip", i, def.Clips[i].Name), errTooLarge)
		}
		r.clips[i].table, keys, budget = table, rest, budget-table.Bytes()
	}
	return budget, nil
}

func (d *Def) checkCounts() error {
	return cmp.Or(atMost("joints", len(d.Joints), MaxJoints), atMost("clips", len(d.Clips), MaxClips))
}

func (d *Def) usedClips() []bool {
	used := slices.Repeat([]bool{len(d.Graph.States) == 0 && len(d.Montages) == 0}, len(d.Clips))
	use := func(samples ...Sample) {
		for _, s := range samples {
			if s.Clip >= 0 && s.Clip < len(used) {
				used[s.Clip] = true
			}
		}
	}
	use(d.Graph.Aim.Poses...)
	for _, n := range d.Graph.States {
		use(n.Samples...)
	}
	for _, l := range d.Graph.Layers {
		use(l.Node.Samples...)
	}
	for _, m := range d.Montages {
		for _, s := range m.Sections {
			use(Sample{Clip: s.Clip})
		}
	}
	return used
}

// keySize returns how many values the track has for each key.
func (t *Track) keySize() int {
	size := 3
	if t.Property == Rotation {
		size = 4
	}
	if t.Interpolation == CubicSpline {
		size *= 3
	}
	return size
}

func checkTracks(tracks []Track, joints []Joint) error {
	seen := make(map[[2]int]bool)
	for i, t := range tracks {
		if err := inRange("joint", t.Joint, len(joints)); err != nil {
			return fmt.Errorf("track %d: %w", i, err)
		}
		target, fault := [2]int{t.Joint, int(t.Property)}, ""
		switch {
		case t.Property > Scale || t.Interpolation > CubicSpline:
			fault = "has an unknown property or interpolation"
		case seen[target]:
			fault = "moves the same property as an earlier track"
		case len(t.Times) == 0:
			fault = "has no keys"
		case len(t.Values) != len(t.Times)*t.keySize():
			fault = fmt.Sprintf("has %d values for %d keys, and needs %d", len(t.Values), len(t.Times), len(t.Times)*t.keySize())
		case !sane(t.Times...) || !sane(t.Values...):
			fault = insane
		case !slices.IsSorted(t.Times):
			fault = "has key times that go backwards"
		}
		if fault != "" {
			return fmt.Errorf("track %d, of %s, %s", i, label("joint", t.Joint, joints[t.Joint].Name), fault)
		}
		seen[target] = true
	}
	return nil
}

const (
	largest = 1e9
	insane  = "has a number that is NaN, infinite or past 1e9"
)

func sane(values ...float32) bool {
	return !slices.ContainsFunc(values, func(x float32) bool { return !(math.Abs(float64(x)) <= largest) })
}

func label(kind string, i int, name string) string {
	if name == "" {
		return fmt.Sprintf("%s %d", kind, i)
	}
	return fmt.Sprintf("%s %q", kind, name)
}

func atMost(what string, n, limit int) error {
	if n > limit {
		return fmt.Errorf("%d %s, and the limit is %d", n, what, limit)
	}
	return nil
}

func inRange(what string, i, n int) error {
	if i < 0 || i >= n {
		return fmt.Errorf("%s %d is out of range: there are %d", what, i, n)
	}
	return nil
}

// checkNames refuses a list that is too long for a byte to number, or in which a name repeats.
func checkNames[T any](what string, list []T, name func(T) string) error {
	if err := atMost(what, len(list), math.MaxUint8); err != nil {
		return err
	}
	seen := make(map[string]bool)
	for _, item := range list {
		n := name(item)
		if seen[n] && n != "" {
			return fmt.Errorf("two %s are named %q", what, n)
		}
		seen[n] = true
	}
	return nil
}
