package anim

import "github.com/afterblow/afterblow/geom"

// Step is what happened during one Rig.Advance. All but Cycle and Steady is of the montage, and is zero when none is playing.
type Step struct {
	// Cycle has the Clip.Notifies that the graph's state passed. Their At is a State.Phase. The slice is the rig's.
	Cycle []Notify
	// Notifies are those passed, in order. Each is reported once for each Play. The slice is the rig's.
	Notifies   []Notify
	From, To   Time      // the span of section time covered
	RootMotion geom.Vec3 // horizontal travel over that span, in model space
	// Ended is set once the section is at its end, where it stays until Play or Stop.
	Ended bool
	// Steady is set if the graph's state loops, its heaviest clip has no notifies, and no montage plays. If only the Phase
	// has changed, each further call with the same flags, parameters and dt then adds as much to it.
	Steady bool
}

// Advance moves a state on by dt: transitions, fades, phases and the montage. It reads baked tables only,
// and does not allocate. Unless dt is positive, the state is left as it is.
func (r *Rig) Advance(s *State, flags Flags, dt Time) Step { return r.AdvanceTo(s, flags, dt, Forever) }

// AdvanceTo is Advance, but takes the montage no further than a time in its section.
func (r *Rig) AdvanceTo(s *State, flags Flags, dt, limit Time) Step {
	var cycle []Notify
	if dt > 0 {
		cycle = r.advanceGraph(s, flags, dt)
		r.advanceBlend(s, dt)
	}
	playing := r.section(s.Montage, s.Section)
	if playing == nil {
		return Step{Cycle: cycle, Steady: len(r.states) > 0 && dt > 0 && !r.states[s.Current].once && cycle == nil}
	}
	from := max(0, min(s.MontageTime, playing.Length))
	step := Step{Cycle: cycle, From: from, To: from}
	if dt > 0 && s.rate() > 0 {
		// Always moving on by something is what tells a later call that the notifies at 0 have fired.
		moved := max(1, (int64(dt)*s.rate()+rateOne/2)/rateOne)
		step.To = Time(min(int64(from)+moved, int64(min(playing.Length, max(limit, from)))))
		s.MontageTime = step.To
	}
	if step.To > from {
		first, end := 0, 0
		for ; end < len(playing.Notifies) && playing.Notifies[end].At <= step.To; end++ {
			if from > 0 && playing.Notifies[end].At <= from {
				first++
			}
		}
		step.Notifies = playing.Notifies[first:end:end]
		if playing.rootMotion {
			step.RootMotion = playing.root(step.To).Sub(playing.root(from))
		}
	}
	step.Ended = step.To == playing.Length
	return step
}

func (r *Rig) advanceBlend(s *State, dt Time) {
	var rate uint8
	if r.section(s.Montage, s.Section) != nil {
		rate = r.montages[s.Montage-1].inRate
	} else if r.section(s.OutMontage, s.OutSection) != nil {
		rate = r.montages[s.OutMontage-1].outRate
	}
	if s.Blend = fade(s.Blend, rate, dt); s.Blend == 0 {
		s.endBlend()
	}
}

// fade returns what is left of a weight after dt.
func fade(weight, rate uint8, dt Time) uint8 {
	if rate == 0 {
		return 0
	}
	lost := max(1, (int64(rate)*int64(dt)+int64(fadeTick/2))/int64(fadeTick))
	return uint8(max(0, int64(weight)-lost))
}

func (r *Rig) advanceGraph(s *State, flags Flags, dt Time) (passed []Notify) {
	p := s.params()
	finished := false
	if len(r.states) > 0 {
		s.Current = r.validState(s.Current)
		finished = r.states[s.Current].once && s.Phase >= lastPhase
		for i := range r.transitions {
			if t := &r.transitions[i]; t.from[s.Current] && t.when.holds(flags, &p, finished) {
				r.enter(s, t)
				break
			}
		}
		n, from := &r.states[s.Current], s.Phase
		if s.Phase = n.advance(from, &p, dt); n.notifies && (!n.once || s.Phase > from) {
			passed = n.passed(&p, from, s.Phase)
		}
	}
	if s.Fade = fade(s.Fade, s.FadeRate, dt); s.Fade == 0 {
		s.Previous, s.FadeRate, s.FadePhase = 0, 0, 0
	}
	for i := range r.layers {
		l, weight := &r.layers[i], &s.LayerWeight[i]
		if l.when.holds(flags, &p, finished) {
			*weight = full - fade(full-*weight, l.rate, dt)
		} else {
			*weight = fade(*weight, l.rate, dt)
		}
		if *weight == 0 {
			s.LayerPhase[i] = 0
		} else {
			s.LayerPhase[i] = l.advance(s.LayerPhase[i], &p, dt)
		}
	}
	return passed
}

func (r *Rig) validState(i uint8) uint8 {
	if int(i) >= len(r.states) {
		return 0
	}
	return i
}

func (c *condition) holds(flags Flags, p *params, finished bool) bool {
	if flags&c.set != c.set || flags&c.clear != 0 || c.finished && !finished {
		return false
	}
	for _, l := range c.limits {
		if l.sign*p[l.param] <= l.value {
			return false
		}
	}
	return true
}

// enter takes a transition. A state holds two nodes, so one that interrupts a fade keeps the heavier.
func (r *Rig) enter(s *State, t *transition) {
	if t.to == s.Current {
		return
	}
	left := uint8(float32(r.states[s.Current].cycle(s.Phase)*full) + 0.5)
	s.Phase = 0
	switch {
	case s.Fade > 0 && s.Previous == t.to: // turning back: the fade reverses from where it is
		if !r.states[t.to].once {
			s.Phase = uint16(uint32(s.FadePhase) << 16 / full)
		}
		s.Previous, s.FadePhase, s.Fade = s.Current, left, full-s.Fade
	case s.Fade > full/2:
		s.Fade = full
	default:
		s.Previous, s.FadePhase, s.Fade = s.Current, left, full
	}
	s.Current, s.FadeRate = t.to, t.rate
}

// A node that plays once stops at lastPhase, which coarse replication cannot round up to 0.
const (
	wholeCycle = 1 << 16
	lastPhase  = wholeCycle - 1<<7
)

// cycle returns a phase as a fraction.
func (n *node) cycle(phase uint16) float32 {
	if n.once {
		return float32(min(phase, lastPhase)) / lastPhase
	}
	return float32(float32(phase) / wholeCycle)
}

// advance moves a phase on at the weighted mean frequency of the moving clips that show.
func (n *node) advance(phase uint16, p *params, dt Time) uint16 {
	var frequency, weight float32
	for _, s := range n.shares(p) {
		if f := n.samples[s.index].frequency; f > 0 {
			frequency, weight = frequency+float32(f*s.weight), weight+s.weight
		}
	}
	if weight == 0 {
		if n.once {
			return lastPhase
		}
		return phase
	}
	cycles := min(frequency/weight*float32(dt)/float32(Second), 1<<20)
	if n.once {
		return uint16(min(int64(phase)+max(1, int64(float32(cycles*lastPhase)+0.5)), lastPhase))
	}
	return phase + uint16(max(1, int64(float32(cycles*wholeCycle)+0.5)))
}
