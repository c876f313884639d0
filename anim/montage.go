package anim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/pose"
)

type montage struct {
	mask            []pose.Lanes
	maskID          int // equal for montages with the same mask
	inRate, outRate uint8
	sections        []section
}

type section struct {
	SectionInfo
	clip       int
	from, to   float32 // clip times
	rootMotion bool
	// The paths have a point every pathStep and one at the end: the root joint's x and z, and each
	// socket's two ends.
	rootPath, socketPath []float32
}

const pathStep = Second / 256

// points returns the length of the section's paths.
func (s *section) points() int { return int((s.Length+pathStep-1)/pathStep) + 1 }

func (s *section) pointTime(i int) Time { return min(Time(i)*pathStep, s.Length) }

// locate returns the point of the paths before a time, and how far the time is towards the next.
func (s *section) locate(at Time) (int, float32) {
	at = max(0, min(at, s.Length))
	i := min(int(at/pathStep), s.points()-2)
	return i, float32(at-s.pointTime(i)) / float32(s.pointTime(i+1)-s.pointTime(i))
}

// progress returns the fraction of the section that has played at a time.
func (s *section) progress(at Time) float32 {
	return float32(max(0, min(at, s.Length))) / float32(s.Length)
}

func (s *section) root(at Time) geom.Vec3 {
	i, f := s.locate(at)
	p := s.rootPath[2*i:]
	return geom.Vec3{X: lerp(p[0], p[2], f), Z: lerp(p[1], p[3], f)}
}

// section returns the section that a State's numbers name, or nil.
func (r *Rig) section(number, section uint8) *section {
	if number == 0 || int(number) > len(r.montages) || int(section) >= len(r.montages[number-1].sections) {
		return nil
	}
	return &r.montages[number-1].sections[section]
}

func (r *Rig) buildMontages(def *Def) error {
	if err := checkNames("montages", def.Montages, func(m Montage) string { return m.Name }); err != nil {
		return err
	}
	r.montages, r.infos = make([]montage, len(def.Montages)), make([]MontageInfo, len(def.Montages))
	for i, from := range def.Montages {
		m := &r.montages[i]
		if err := r.buildMontage(m, from, def); err != nil {
			return fmt.Errorf("%s: %w", label("montage", i, from.Name), err)
		}
		m.maskID = slices.IndexFunc(r.montages, func(o montage) bool { return slices.Equal(o.mask, m.mask) })
		r.infos[i].Name = from.Name
		for _, s := range m.sections {
			r.infos[i].Sections = append(r.infos[i].Sections, s.SectionInfo)
		}
	}
	return nil
}

func (r *Rig) buildMontage(m *montage, from Montage, def *Def) error {
	if len(from.Sections) == 0 {
		return errors.New("it has no sections")
	}
	var maskErr, inErr, outErr error
	m.mask, maskErr = r.mask(from.Mask)
	m.inRate, inErr = fadeRate(from.BlendIn)
	m.outRate, outErr = fadeRate(from.BlendOut)
	if err := cmp.Or(maskErr, inErr, outErr, checkNames("sections", from.Sections, func(s Section) string { return s.Name })); err != nil {
		return err
	}
	m.sections = make([]section, len(from.Sections))
	for i, s := range from.Sections {
		if err := r.buildSection(&m.sections[i], s, def); err != nil {
			return fmt.Errorf("%s: %w", label("section", i, s.Name), err)
		}
	}
	return nil
}

// overshoot is how far past an end a typed time may be, as key times are rarely round numbers.
const overshoot = time.Millisecond

func (r *Rig) buildSection(s *section, from Section, def *Def) error {
	if err := cmp.Or(inRange("clip", from.Clip, len(r.clips)), atMost("notifies", len(from.Notifies), math.MaxUint8)); err != nil {
		return err
	}
	if from.RootMotion {
		if err := inRange("root joint", def.RootJoint, len(r.joints)); err != nil {
			return err
		}
	}
	c, rate := r.clips[from.Clip], float64(orOne(from.Rate))
	start, end := max(from.Start.Seconds(), float64(c.Start)), float64(c.End)
	if from.End != 0 {
		end = from.End.Seconds()
	}
	switch {
	case !(rate > 0 && rate <= largest):
		return fmt.Errorf("its rate is %g, and must be positive", rate)
	case end < start:
		return fmt.Errorf("it starts at %.4g s, after its end at %.4g s", start, end)
	case end > float64(c.End)+overshoot.Seconds() && c.End > c.Start: // a still pose may be held for any time
		return fmt.Errorf("it ends at %.4g s, after %s does at %.4g s", end, label("clip", from.Clip, def.Clips[from.Clip].Name), c.End)
	case (end-start)/rate > MaxClipLength.Seconds():
		return fmt.Errorf("it lasts %.4g s, and the limit is %v", (end-start)/rate, MaxClipLength)
	}
	played := func(seconds float64) Time { return nearestTime(seconds * float64(Second) / rate) }
	*s = section{clip: from.Clip, from: float32(start), to: float32(end), rootMotion: from.RootMotion}
	s.Name, s.Length = from.Name, max(1, played(end-start))
	for _, n := range from.Notifies {
		if n.At < 0 || n.At.Seconds() > end-start+overshoot.Seconds() {
			return fmt.Errorf("notify %q is at %v, outside the section's %.4g s", n.Name, n.At, end-start)
		}
		s.Notifies = append(s.Notifies, Notify{n.Name, min(played(n.At.Seconds()), s.Length)})
	}
	slices.SortStableFunc(s.Notifies, func(a, b Notify) int { return cmp.Compare(a.At, b.At) })
	return nil
}

// Play starts a section from its beginning at rate 1, cross-fading from whatever was showing.
func (r *Rig) Play(s *State, montage, section int) {
	m := &r.montages[montage]
	_ = &m.sections[section]
	r.retire(s)
	s.Montage, s.Section, s.Blend = uint8(montage+1), uint8(section), full
	s.Plays++
	if m.inRate == 0 {
		s.endBlend()
	}
}

// Stop ends the montage at once, if there is one. Its last pose fades out.
func (r *Rig) Stop(s *State) {
	if s.Montage == 0 {
		return
	}
	r.retire(s)
	s.Blend = full
	if s.OutWeight == 0 || r.montages[s.OutMontage-1].outRate == 0 {
		s.endBlend()
	}
}

// retire makes what is showing the outgoing montage. There is room for one, so of two the heavier stays
// and takes the weight of both.
func (r *Rig) retire(s *State) {
	var in, out int
	if r.section(s.OutMontage, s.OutSection) != nil {
		out = int(s.OutWeight) * int(s.Blend) / full
	}
	if playing := r.section(s.Montage, s.Section); playing != nil {
		if in = full - int(s.Blend); in >= out {
			s.OutMontage, s.OutSection = s.Montage, s.Section
			s.OutTime = uint8(float32(playing.progress(s.MontageTime)*full) + 0.5)
		}
	}
	if s.OutWeight = uint8(in + out); s.OutWeight == 0 {
		s.endBlend()
	}
	s.Montage, s.Section, s.MontageTime, s.RateOffset = 0, 0, 0, 0
}

func (s *State) endBlend() {
	s.Blend, s.OutMontage, s.OutSection, s.OutTime, s.OutWeight = 0, 0, 0, 0, 0
}
