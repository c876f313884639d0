package anim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/afterblow/afterblow/internal/base/pose"
)

const maxTransitions = 1024

// params is State.Params made safe to compute with, and then a 0 for the axes that a node does not use.
type params [len(State{}.Params) + 1]float32

const noParam = len(params{}) - 1

func (s *State) params() (p params) {
	for i, x := range s.Params {
		p[i] = clamp(x, -largest, largest)
	}
	return p
}

type node struct {
	space
	x, y     int // indices into params
	samples  []sample
	once     bool
	unaimed  bool
	notifies bool // any of its samples has some
	// girth is Rig.Girth at rest in it, or zero if that is not known.
	girth float32
}

type sample struct {
	clip      int
	from, to  float32 // clip times at the start and end of a cycle
	frequency float32 // cycles a second; 0 for a still pose
	// notifies are its clip's, each At a phase. They are listed twice, the second time a cycle later.
	notifies []Notify
}

func (n *node) shares(p *params) [3]share { return n.weigh(point{p[n.x], p[n.y]}) }

type condition struct {
	set, clear Flags
	finished   bool
	limits     []limit
}

// limit holds when sign*params[param] > value.
type limit struct {
	param       int
	sign, value float32
}

type transition struct {
	from [256]bool
	to   uint8
	when condition
	rate uint8
}

type layer struct {
	node
	mask []pose.Lanes
	when condition
	rate uint8
	// additive is true for one that is added. changes has the joints that it moves, by slot.
	additive bool
	changes  []change
}

func (r *Rig) buildGraph(def *Def) error {
	g := &def.Graph
	for _, c := range def.Clips {
		r.clipNames = append(r.clipNames, c.Name)
	}
	for _, s := range g.States {
		r.stateNames = append(r.stateNames, s.Name)
	}
	if err := cmp.Or(
		checkNames("states", g.States, func(n Node) string { return n.Name }),
		atMost("transitions", len(g.Transitions), maxTransitions),
		atMost("layers", len(g.Layers), MaxLayers),
	); err != nil {
		return err
	}
	r.states = make([]node, len(g.States))
	for i, n := range g.States {
		if err := r.buildNode(&r.states[i], n); err != nil {
			return fmt.Errorf("%s: %w", label("state", i, n.Name), err)
		}
		if err := r.buildCycleNotifies(&r.states[i], def); err != nil {
			return err
		}
	}
	r.transitions = make([]transition, len(g.Transitions))
	for i, t := range g.Transitions {
		if err := r.buildTransition(&r.transitions[i], t, g); err != nil {
			return fmt.Errorf("transition %d, to %q: %w", i, t.To, err)
		}
	}
	r.layers = make([]layer, len(g.Layers))
	for i, from := range g.Layers {
		l := &r.layers[i]
		var maskErr, rateErr error
		l.additive = from.Additive
		l.mask, maskErr = r.mask(from.Mask)
		l.rate, rateErr = fadeRate(from.Fade)
		if err := cmp.Or(maskErr, rateErr, r.buildNode(&l.node, from.Node), r.buildCondition(&l.when, from.When)); err != nil {
			return fmt.Errorf("%s: %w", label("layer", i, from.Node.Name), err)
		}
	}
	if err := r.buildAim(g); err != nil {
		return fmt.Errorf("aim: %w", err)
	}
	return nil
}

func (g *Graph) state(name string) (int, error) {
	i := slices.IndexFunc(g.States, func(n Node) bool { return n.Name == name })
	if i < 0 {
		return 0, fmt.Errorf("no state is named %q", name)
	}
	return i, nil
}

func (r *Rig) param(name string) (int, error) {
	i, ok := r.Param(name)
	if !ok {
		return 0, fmt.Errorf("no parameter is named %q", name)
	}
	return i, nil
}

func (r *Rig) buildNode(n *node, from Node) (err error) {
	*n = node{x: noParam, y: noParam, once: from.Once}
	if len(from.Samples) == 0 {
		return errors.New("it has no clip")
	}
	if from.X != "" {
		n.x, err = r.param(from.X)
	}
	if from.Y != "" && err == nil {
		n.y, err = r.param(from.Y)
	}
	if err != nil {
		return err
	}
	var points []point
	for i, s := range from.Samples {
		if err := inRange("clip", s.Clip, len(r.clips)); err != nil {
			return err
		}
		if !sane(s.Rate) {
			return fmt.Errorf("sample %d %s", i, insane)
		}
		if s.X != 0 && from.X == "" || s.Y != 0 && from.Y == "" {
			return fmt.Errorf("sample %d is placed along an axis that has no parameter", i)
		}
		c, rate := r.clips[s.Clip], orOne(s.Rate)
		built := sample{clip: s.Clip, from: c.Start, to: c.End}
		if rate < 0 {
			built.from, built.to, rate = c.End, c.Start, -rate
		}
		if length := c.End - c.Start; length > 1e-6 {
			built.frequency = rate / length
		}
		n.samples, points = append(n.samples, built), append(points, point{s.X, s.Y})
	}
	n.space, err = newSpace(points)
	return err
}

func (r *Rig) buildTransition(t *transition, from Transition, g *Graph) error {
	to, err := g.state(from.To)
	if err != nil {
		return err
	}
	t.to = uint8(to)
	for i := range t.from {
		t.from[i] = len(from.From) == 0
	}
	for _, name := range from.From {
		i, err := g.state(name)
		if err != nil {
			return err
		}
		t.from[i] = true
	}
	t.rate, err = fadeRate(from.Fade)
	return cmp.Or(err, r.buildCondition(&t.when, from.When))
}

func (r *Rig) buildCondition(c *condition, from Condition) error {
	*c = condition{set: from.Set, clear: from.Clear, finished: from.Finished}
	if c.set&c.clear != 0 {
		return errors.New("the condition needs a flag to be both set and clear")
	}
	for i, t := range slices.Concat(from.Above, from.Below) {
		param, err := r.param(t.Param)
		if err != nil {
			return err
		}
		if !sane(t.Value) {
			return fmt.Errorf("the threshold on %q %s", t.Param, insane)
		}
		sign := float32(1)
		if i >= len(from.Above) {
			sign = -1
		}
		c.limits = append(c.limits, limit{param, sign, sign * t.Value})
	}
	return nil
}

// A fade's rate is the 255ths of weight that it moves in one fadeTick. A rate of 0 is a cut.
const (
	full        = math.MaxUint8
	fadeTick    = Second / 128
	longestFade = 2 * time.Second
)

func fadeRate(d time.Duration) (uint8, error) {
	if d < 0 || d > longestFade {
		return 0, fmt.Errorf("a fade of %v is not between 0 and %v", d, longestFade)
	}
	length := TimeOf(d)
	if length < fadeTick {
		return 0, nil
	}
	return uint8((full*fadeTick + length/2) / length), nil
}
