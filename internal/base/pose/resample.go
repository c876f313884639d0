package pose

import (
	"slices"
	"sort"

	"github.com/afterblow/afterblow/geom"
)

// Track is the keys of one part of one joint, as in a glTF sampler. Resample trusts it to be well formed.
type Track struct {
	Joint         int
	Property      uint8 // 0 translation, 1 rotation, 2 scale
	Interpolation uint8 // 0 linear, 1 step, 2 cubic spline
	Times, Values []float32
}

const (
	turns           = 1
	stepped, spline = 1, 2
)

// How far a table may stray from its keys, and the gap between frames below which it stops trying.
const (
	turnSlack   = 1.5e-4 // between unit quaternions, which is 0.017°
	vectorSlack = 1e-4   // of the largest value in the track
	shortestGap = 1.0 / 2048
)

// Resample builds the table of some tracks over a rest pose. It has a frame at every key, so steps and
// uneven keys are exact, and halves the gaps between them until straight lines follow the curves. It gives
// up, with false, rather than take more than limit bytes.
func Resample(rest []Block, tracks []Track, limit int) (*Table, bool) {
	r := resampler{tracks: tracks, slack: make([]float32, len(tracks)), most: limit / frameBytes(len(rest))}
	var keys, last []float32
	for i, t := range tracks {
		if len(t.Times) > 1 && !slices.Equal(t.Times, last) {
			keys, last = append(keys, t.Times...), t.Times
		}
		r.slack[i] = t.slack()
	}
	slices.Sort(keys)
	if keys = slices.Compact(keys); len(keys) == 0 {
		keys = []float32{0}
	}
	if len(keys) > r.most {
		return nil, false
	}
	for i := 0; i < len(keys) && len(r.frames) <= r.most; i++ {
		if i > 0 {
			r.split(keys[i-1], keys[i])
		}
		if r.jumps(keys[i]) {
			r.frames = append(r.frames, moment{keys[i], true})
		}
		r.frames = append(r.frames, moment{keys[i], false})
	}
	if len(r.frames) > r.most {
		return nil, false
	}
	return r.fill(rest), true
}

// moment is a time, or the instant before it: the two differ where a track jumps.
type moment struct {
	at     float32
	before bool
}

type resampler struct {
	tracks []Track
	slack  []float32
	frames []moment
	most   int
}

func (r *resampler) jumps(at float32) bool {
	for i := range r.tracks {
		t := &r.tracks[i]
		after, before := t.passed(moment{at, false}), t.passed(moment{at, true})
		if (after > before+1 || after > before && t.Interpolation == stepped) &&
			t.value(moment{at, true}) != t.value(moment{at, false}) {
			return true
		}
	}
	return false
}

// split adds the frames that are needed strictly between two times.
func (r *resampler) split(from, to float32) {
	mid := (from + to) / 2
	if to-from < 2*shortestGap || mid <= from || mid >= to || len(r.frames) > r.most || r.straight(from, to) {
		return
	}
	r.split(from, mid)
	r.frames = append(r.frames, moment{at: mid})
	r.split(mid, to)
}

func (r *resampler) straight(from, to float32) bool {
	for i := range r.tracks {
		t := &r.tracks[i]
		if len(t.Times) == 1 || t.Interpolation == stepped || t.Interpolation != spline && t.Property != turns {
			continue
		}
		a, b := t.value(moment{from, false}), t.value(moment{to, true})
		if t.Property == turns {
			b = b.near(a)
		}
		for _, f := range [...]float32{0.21, 0.5, 0.79} { // where a chord strays most from an arc or a cubic
			at := from + float32((to-from)*f)
			f = (at - from) / (to - from)
			got, want := a.mix(1-f, b, f), t.value(moment{at: at})
			if t.Property == turns {
				got = got.unit().near(want)
			}
			if d := got.mix(1, want, -1); d.dot(d) > r.slack[i]*r.slack[i] {
				return false
			}
		}
	}
	return true
}

func (r *resampler) fill(rest []Block) *Table {
	table := &Table{blocks: len(rest), Times: make([]float32, len(r.frames)), Frames: slices.Repeat(rest, len(r.frames))}
	for i, m := range r.frames {
		table.Times[i] = m.at
	}
	for i := range r.tracks {
		t := &r.tracks[i]
		first := [...]int{translation, rotation, scale}[t.Property]
		var last vec4
		for k, m := range r.frames {
			v := t.value(m)
			if t.Property == turns {
				v = v.near(last) // so that Blend need not compare a frame with the next
			}
			for c := range t.size() {
				table.Frame(k)[t.Joint/Width][first+c][t.Joint%Width] = v[c]
			}
			last = v
		}
	}
	table.index()
	return table
}

func (t *Track) size() int {
	if t.Property == turns {
		return 4
	}
	return 3
}

func (t *Track) slack() float32 {
	if t.Property == turns {
		return turnSlack
	}
	largest := float32(0.01)
	for k := range t.Times {
		for _, x := range t.key(k) {
			largest = max(largest, x, -x)
		}
	}
	return largest * vectorSlack
}

func (t *Track) element(i int) (v vec4) {
	copy(v[:], t.Values[i*t.size():(i+1)*t.size()])
	return v
}

func (t *Track) key(k int) vec4 {
	if t.Interpolation == spline {
		return t.element(3*k + 1)
	}
	return t.element(k)
}

// passed counts the keys up to a moment.
func (t *Track) passed(m moment) int {
	return sort.Search(len(t.Times), func(k int) bool { return t.Times[k] > m.at || m.before && t.Times[k] == m.at })
}

func (t *Track) value(m moment) vec4 {
	k := t.passed(m) - 1
	v := t.key(max(k, 0))
	if k >= 0 && k+1 < len(t.Times) && t.Interpolation != stepped && m.at > t.Times[k] {
		gap := t.Times[k+1] - t.Times[k]
		f, next := (m.at-t.Times[k])/gap, t.key(k+1)
		switch {
		case t.Interpolation == spline:
			g := 1 - f
			ease := float32(f * f * (3 - float32(2*f)))
			tangents := t.element(3*k+2).mix(gap*f*g*g, t.element(3*k+3), -gap*f*f*g)
			v = v.mix(1-ease, next, ease).mix(1, tangents, 1)
		case t.Property == turns:
			v = slerp(v.unit(), next.unit(), f)
		default:
			v = v.mix(1-f, next, f)
		}
	}
	if t.Property == turns {
		return v.unit()
	}
	return v
}

type vec4 [4]float32

func (v vec4) dot(o vec4) float32 { return dot2(v[0], o[0], v[1], o[1]) + dot2(v[2], o[2], v[3], o[3]) }

// mix returns v*a + o*b.
func (v vec4) mix(a float32, o vec4, b float32) vec4 {
	return vec4{dot2(v[0], a, o[0], b), dot2(v[1], a, o[1], b), dot2(v[2], a, o[2], b), dot2(v[3], a, o[3], b)}
}

func (v vec4) unit() vec4 {
	q := geom.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}.Unit()
	return vec4{q.X, q.Y, q.Z, q.W}
}

// near returns whichever of v and -v is nearer to o.
func (v vec4) near(o vec4) vec4 {
	if v.dot(o) < 0 {
		return vec4{-v[0], -v[1], -v[2], -v[3]}
	}
	return v
}

// slerp returns a multiple of the rotation the fraction f of the way from a to b.
func slerp(a, b vec4, f float32) vec4 {
	b = b.near(a)
	cos := a.dot(b)
	if cos > 0.9999 {
		return a.mix(1-f, b, f)
	}
	angle := geom.Atan2(sqrt(1-float32(cos*cos)), cos)
	wa, _ := geom.SinCos(float32(angle * (1 - f)))
	wb, _ := geom.SinCos(float32(angle * f))
	return a.mix(wa, b, wb)
}
