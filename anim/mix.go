package anim

import (
	"math"

	"github.com/afterblow/afterblow/internal/base/pose"
)

// maxInputs is for four states, the layers and four sections.
const maxInputs = 4*3 + MaxLayers*3 + 4

// mix turns two records into the inputs of one blend.
type mix struct {
	inputs [maxInputs]pose.Input
	// playing says what each input is.
	playing [maxInputs]struct {
		table   *pose.Table
		seconds float32
	}
	count int
	// pitch, twist and lean are in radians.
	pitch, twist, lean float32
	// added has the additive layers that show, which are sampled at params.
	added     [MaxLayers]added
	additives int
	params    params
}

// voice is a state or a section that shows. A record has up to two of each, so two records have four.
type voice struct {
	id, section, play uint8
	at                float32 // the fraction of its cycle or section
	weight            float32
}

type voices struct {
	list  [4]voice
	count int
}

func (v *voices) add(one voice) {
	if one.weight > 0 {
		v.list[v.count] = one
		v.count++
	}
}

// towards moves the voices the fraction t of the way to others. A voice in both moves on in time and in
// weight; the rest fade, so that no change between two records pops. States, if given, say which loop.
func (v *voices) towards(others *voices, t float32, states []node) {
	own := v.list[:v.count]
	for i := range own {
		own[i].weight = float32(own[i].weight * (1 - t))
	}
	var matched [2]bool
next:
	for _, o := range others.list[:others.count] {
		o.weight = float32(o.weight * t)
		for i := range own {
			if m := &own[i]; !matched[i] && m.id == o.id && m.section == o.section && m.play == o.play {
				m.at = between(m.at, o.at, t, states != nil && !states[m.id].once)
				m.weight, matched[i] = m.weight+o.weight, true
				continue next
			}
		}
		v.add(o)
	}
}

// between interpolates two fractions of a cycle, the short way round if it loops.
func between(a, b, t float32, loops bool) float32 {
	if !loops {
		return lerp(a, b, t)
	}
	if b-a > 0.5 {
		b--
	} else if a-b > 0.5 {
		b++
	}
	at := lerp(a, b, t)
	if at < 0 {
		return at + 1
	} else if at > 1 {
		return at - 1
	}
	return at
}

func fraction(x uint8) float32 { return float32(x) / full }

func (r *Rig) stateVoices(v *voices, s *State) {
	current := r.validState(s.Current)
	v.add(voice{id: r.validState(s.Previous), at: fraction(s.FadePhase), weight: fraction(s.Fade)})
	v.add(voice{id: current, at: r.states[current].cycle(s.Phase), weight: fraction(full - s.Fade)})
}

func (r *Rig) sectionVoices(v *voices, s *State) {
	if r.section(s.OutMontage, s.OutSection) != nil {
		play := s.Plays - min(s.Montage, 1)
		v.add(voice{s.OutMontage - 1, s.OutSection, play, fraction(s.OutTime), float32(fraction(s.OutWeight) * fraction(s.Blend))})
	}
	if playing := r.section(s.Montage, s.Section); playing != nil {
		v.add(voice{s.Montage - 1, s.Section, s.Plays, playing.progress(s.MontageTime), fraction(full - s.Blend)})
	}
}

// gather lists the clips that show the fraction t of the way from a to b.
func (m *mix) gather(r *Rig, a, b *State, t float32) {
	if t >= 1 {
		a, t = b, 0
	} else if !(t > 0) {
		b, t = a, 0
	}
	m.count, m.additives, m.pitch, m.twist, m.lean = 0, 0, 0, 0, 0
	if !r.HasClips() {
		m.add(r.still, 0, 1, nil)
		return
	}
	p, to := a.params(), b.params()
	for i := range p {
		p[i] = lerp(p[i], to[i], t)
	}
	aimed := m.addStates(r, a, b, t, &p)
	m.pitch = clamp(p[Pitch], -math.Pi/2, math.Pi/2) * aimed
	if a.Twist != 0 || b.Twist != 0 || a.Lean != 0 || b.Lean != 0 {
		m.twist, m.lean = r.aim.bend(lerp(clamp(a.Twist, -math.Pi, math.Pi), clamp(b.Twist, -math.Pi, math.Pi), t), lerp(clamp(a.Lean, -10, 10), clamp(b.Lean, -10, 10), t))
	}
	for i := range r.layers {
		l := &r.layers[i]
		weight := lerp(fraction(a.LayerWeight[i]), fraction(b.LayerWeight[i]), t)
		if weight <= 0 {
			continue
		}
		from, to := l.cycle(a.LayerPhase[i]), l.cycle(b.LayerPhase[i])
		if b.LayerWeight[i] == 0 {
			to = from
		}
		if at := between(from, to, t, !l.once); l.additive {
			m.added[m.additives], m.params = added{l, at, weight}, p
			m.additives++
		} else {
			m.addNode(r, &l.node, &p, at, weight, max(0, 1-weight), l.mask)
		}
	}
	m.addSections(r, a, b, t)
}

// addStates returns the weight of the states that aim.
func (m *mix) addStates(r *Rig, a, b *State, t float32, p *params) float32 {
	if len(r.states) == 0 {
		m.add(r.still, 0, 1, nil)
		return 1
	}
	var v, to voices
	r.stateVoices(&v, a)
	r.stateVoices(&to, b)
	v.towards(&to, t, r.states)
	var total, aimed float32
	for _, one := range v.list[:v.count] {
		n := &r.states[one.id]
		m.addNode(r, n, p, one.at, one.weight, total, nil)
		if total += one.weight; !n.unaimed {
			aimed += one.weight
		}
	}
	return aimed / total
}

func (m *mix) addSections(r *Rig, a, b *State, t float32) {
	var v, to voices
	r.sectionVoices(&v, a)
	r.sectionVoices(&to, b)
	v.towards(&to, t, nil)
	for i, one := range v.list[:v.count] {
		// Later voices on the same joints will cover part of this one, which starts heavier to allow for it.
		played, room := &r.montages[one.id], float32(1)
		for _, later := range v.list[i+1 : v.count] {
			if r.montages[later.id].maskID == played.maskID {
				room -= later.weight
			}
		}
		if s := &played.sections[one.section]; one.weight > 0 {
			m.add(r.clips[s.clip].table, lerp(s.from, s.to, one.at), one.weight/max(room, one.weight), played.mask)
		}
	}
}

// addNode adds a node's clips, which together weigh weight against the beneath of what is already there.
func (m *mix) addNode(r *Rig, n *node, p *params, at, weight, beneath float32, mask []pose.Lanes) {
	for _, part := range n.shares(p) {
		if w := float32(part.weight * weight); w > 0 {
			s := &n.samples[part.index]
			beneath += w
			m.add(r.clips[s.clip].table, lerp(s.from, s.to, at), w/beneath, mask)
		}
	}
}

func (m *mix) add(table *pose.Table, seconds, weight float32, mask []pose.Lanes) {
	if weight >= 1 && mask == nil {
		m.count = 0 // nothing beneath it shows
	}
	in := &m.inputs[m.count]
	m.playing[m.count].table, m.playing[m.count].seconds = table, seconds
	m.count++
	table.At(seconds, in)
	in.Weight, in.Mask = weight, mask
}
