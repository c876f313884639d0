package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/anim"
)

var (
	properties     = map[string]anim.Property{"translation": anim.Translation, "rotation": anim.Rotation, "scale": anim.Scale}
	interpolations = map[string]anim.Interpolation{"": anim.Linear, "LINEAR": anim.Linear, "STEP": anim.Stepped, "CUBICSPLINE": anim.CubicSpline}
)

// LoadAnimation sets Joints and Clips.
func (m *Model) LoadAnimation() error {
	if len(m.Nodes) == 0 {
		return errors.New("it has no nodes")
	}
	// One joint is kept back for a character file's offset.
	if len(m.Nodes) >= anim.MaxJoints {
		return fmt.Errorf("it has %d nodes; the limit for a character is %d", len(m.Nodes), anim.MaxJoints-1)
	}
	for i, skin := range m.doc.Skins {
		for _, node := range skin.Joints {
			if err := inRange("node", node, len(m.Nodes)); err != nil {
				return fmt.Errorf("skin %d: %w", i, err)
			}
		}
		m.Joints = append(m.Joints, skin.Joints...)
	}
	skinless := len(m.Joints) == 0
	m.Clips = make([]anim.Clip, len(m.doc.Animations))
	for i, a := range m.doc.Animations {
		m.Clips[i].Name = a.Name
		for c, channel := range a.Channels {
			property, moves := properties[channel.Target.Path]
			if t := channel.Target; t.Node == nil || !moves && (t.Path == "weights" || t.Path == "pointer" || t.Extensions != nil) {
				continue // morph weights, or an extension's target
			} else if !moves {
				return fmt.Errorf("clip %d (%q), channel %d: path %.80q is unknown", i, a.Name, c, t.Path)
			}
			track := anim.Track{Joint: *channel.Target.Node, Property: property}
			if err := m.readKeys(&track, &a, channel.Sampler); err != nil {
				return fmt.Errorf("clip %d (%q), channel %d: %w", i, a.Name, c, err)
			}
			m.Clips[i].Tracks = append(m.Clips[i].Tracks, track)
			if skinless {
				m.Joints = append(m.Joints, track.Joint)
			}
		}
	}
	slices.Sort(m.Joints)
	m.Joints = slices.Compact(m.Joints)
	return nil
}

func (m *Model) readKeys(t *anim.Track, a *animation, sampler int) (err error) {
	if err := inRange("node", t.Joint, len(m.Nodes)); err != nil {
		return err
	}
	if err := inRange("sampler", sampler, len(a.Samplers)); err != nil {
		return err
	}
	s := a.Samplers[sampler]
	var known bool
	if t.Interpolation, known = interpolations[s.Interpolation]; !known {
		return fmt.Errorf("interpolation %q is unknown", s.Interpolation)
	}
	if t.Times, err = m.numbers(s.Input, "SCALAR"); err != nil {
		return err
	}
	if !slices.IsSorted(t.Times) {
		return errors.New("its key times run backwards")
	}
	limit := float32(anim.MaxClipLength.Seconds())
	if first, last := t.Times[0], t.Times[len(t.Times)-1]; first < -limit || last > limit {
		return fmt.Errorf("its keys run from %g s to %g s; the limit is %g s", first, last, limit)
	}
	kind := "VEC3"
	if t.Property == anim.Rotation {
		kind = "VEC4"
	}
	if t.Values, err = m.numbers(s.Output, kind); err != nil {
		return err
	}
	want := len(t.Times)
	if t.Interpolation == anim.CubicSpline {
		want *= 3
	}
	if got := len(t.Values) / widths[kind]; got != want {
		return fmt.Errorf("its %d keys need %d values, and it has %d", len(t.Times), want, got)
	}
	return nil
}
