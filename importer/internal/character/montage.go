package character

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/anim"
)

func (r *resolver) montages(all, root value) {
	for _, v := range all.entries(maxNamed) {
		f := v.fields("mask", "blend_in", "blend_out", "sections")
		m := anim.Montage{Name: v.Key, Mask: r.mask(f["mask"]), BlendIn: fade(f["blend_in"]), BlendOut: fade(f["blend_out"])}
		for _, section := range f["sections"].entries(maxNamed) {
			s := r.section(section)
			if s.RootMotion && !root.present() {
				section.Fail(`root motion needs a top-level "root" that names the joint which travels`)
			}
			m.Sections = append(m.Sections, s)
		}
		if len(m.Sections) == 0 {
			v.Fail("montage %q has no sections", v.Key)
		}
		r.def.Montages = append(r.def.Montages, m)
	}
}

func (r *resolver) section(v value) anim.Section {
	f := clipOrFields(v, "clip", "start", "end", "rate", "root_motion", "notifies")
	s := anim.Section{Name: v.Key, Clip: r.clip(f["clip"]), Rate: rate(f["rate"], 0), RootMotion: f["root_motion"].boolean()}
	if v.r.err != nil {
		return s
	}
	first, last := r.def.Clips[s.Clip].Span()
	start, end := duration(float64(first)), duration(float64(last))
	if f["start"].present() {
		start = moment(f["start"], min(start, 0), end)
	}
	start = max(start, duration(float64(first)))
	if s.Start = start; f["end"].present() {
		if first == last {
			end = anim.MaxClipLength // a still pose may be held for any time
		}
		if end = moment(f["end"], start, end); end == start {
			f["end"].Fail(`"end" must come after "start"`)
		}
		s.End = end
	}
	s.Notifies = notifies(f["notifies"], start, end)
	return s
}

// notifies reads names with times on a clip's timeline, and counts those from the start of a range.
func notifies(v value, start, end time.Duration) (all []anim.NotifyDef) {
	for _, times := range v.entries(maxNamed) {
		for _, t := range times.required().list(maxNamed) {
			all = append(all, anim.NotifyDef{Name: times.Key, At: moment(t, start, end) - start})
		}
	}
	slices.SortStableFunc(all, func(a, b anim.NotifyDef) int { return cmp.Compare(a.At, b.At) })
	return all
}

// moment reads a time on a clip's timeline. It allows for an end that was rounded to the millisecond.
func moment(v value, low, high time.Duration) time.Duration {
	t := v.seconds(-1e6, 1e6)
	if t < low-time.Millisecond || t > high+time.Millisecond {
		v.Fail("%q is at %g s, outside its range of %.3f s to %.3f s on the clip's timeline", v.Key, t.Seconds(), low.Seconds(), high.Seconds())
	}
	return max(low, min(high, t))
}
