package character

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/afterblow/afterblow/anim"
)

const (
	maxSamples     = 32
	maxTransitions = 1024
	maxParam       = 1000
	defaultFade    = 150 * time.Millisecond
)

var (
	nodeKeys   = []string{"clip", "rate", "blend", "samples", "once"}
	identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	comparison = regexp.MustCompile(`^(\S+?) ?([<>]) ?(\S+)$`)
)

func (r *resolver) graph(top map[string]value) {
	r.params = declare(top["params"], len(r.def.Params), "strafe", "forward", "pitch")
	copy(r.def.Params[:], r.params[3:])
	r.flags = declare(top["flags"], 5, "crouched", "airborne", "dead")

	g := &r.def.Graph
	for _, v := range top["states"].entries(maxNamed) {
		r.states = append(r.states, v.Key)
		node := r.node(clipOrFields(v, nodeKeys...))
		node.Name = v.Key
		g.States = append(g.States, node)
	}
	decided := map[string]bool{}
	for _, v := range top["transitions"].list(maxTransitions) {
		f := v.fields("from", "to", "when", "fade")
		g.Transitions = append(g.Transitions, anim.Transition{
			From: r.stateList(f["from"].filter("any state")), To: r.state(f["to"].required()), When: r.condition(f["when"]), Fade: fade(f["fade"]),
		})
		if !mayBeTaken(g.Transitions[len(g.Transitions)-1], g.States, decided) {
			v.warnf(`this transition is never taken: in each state that it leaves, an earlier one has no condition, or it waits for "finished" and the state loops`)
		}
	}
	for _, v := range top["layers"].entries(anim.MaxLayers) {
		f := v.fields(append([]string{"mask", "when", "fade", "additive"}, nodeKeys...)...)
		node := r.node(f)
		node.Name = v.Key
		g.Layers = append(g.Layers, anim.Layer{Node: node, Mask: r.mask(f["mask"]), When: r.condition(f["when"]), Fade: fade(f["fade"]), Additive: f["additive"].boolean()})
	}
	r.aim(top["aim"].fields("joints", "poses", "except", "waist"))
}

// mayBeTaken reports whether t can apply in any state. decided holds the states that an earlier
// transition leaves without a condition, and gains those that t does.
func mayBeTaken(t anim.Transition, states []anim.Node, decided map[string]bool) (may bool) {
	c := t.When
	for _, s := range states {
		if decided[s.Name] || len(t.From) > 0 && !slices.Contains(t.From, s.Name) || c.Finished && !s.Once {
			continue
		}
		may, decided[s.Name] = true, !c.Finished && c.Set|c.Clear == 0 && len(c.Above)+len(c.Below) == 0
	}
	return may
}

// declare adds a game's own names to the built-in ones.
func declare(v value, limit int, names ...string) []string {
	for _, item := range v.list(limit) {
		name := item.text()
		if !identifier.MatchString(name) {
			item.Fail("%q must be one word of letters, digits and underscores", name)
		}
		if slices.Contains(names, name) || slices.Contains([]string{"and", "not", "finished"}, name) {
			item.Fail("the name %q is taken", name)
		}
		names = append(names, name)
	}
	return names
}

// clipOrFields reads a mapping, or a bare clip that stands for {clip: it}.
func clipOrFields(v value, keys ...string) map[string]value {
	if v.is(yaml.MappingNode) && (len(v.Node.Content) == 0 || v.Node.Content[0].Value != "index") {
		return v.fields(keys...)
	}
	f := v.absent("").fields(keys...)
	v.Key = "clip"
	f["clip"] = v
	return f
}

func fade(v value) time.Duration {
	if !v.present() {
		return defaultFade
	}
	return v.seconds(0, 2)
}

func rate(v value, low float64) float32 {
	n := v.float(low, 32)
	if v.present() && n > -0.01 && n < 0.01 {
		v.MustBe("at least 0.01 away from 0")
	}
	return n
}

func (r *resolver) node(f map[string]value) anim.Node {
	n := anim.Node{Once: f["once"].boolean()}
	if !f["blend"].present() && !f["samples"].present() {
		n.Samples = []anim.Sample{{Clip: r.clip(f["clip"]), Rate: rate(f["rate"], -32)}}
		return n
	}
	for _, key := range []string{"clip", "rate"} {
		if f[key].present() {
			f[key].Fail("a blend space gives %q in each of its samples", key)
		}
	}
	axes := f["blend"].required().list(2)
	var names [2]string
	for i, axis := range axes {
		names[i] = r.params[axis.oneOf("parameter", axis.text(), r.params)]
	}
	if n.X, n.Y = names[0], names[1]; n.X == n.Y {
		f["blend"].Fail(`"blend" must name one parameter, or two that differ`)
	}
	for _, v := range f["samples"].required().list(maxSamples) {
		sample := v.fields("clip", "at", "rate")
		var at [2]float32
		numbers := sample["at"].required().list(2)
		if len(numbers) != len(axes) {
			sample["at"].Fail(`"at" must have a number for each of the %d parameters in "blend"`, len(axes))
		}
		for i, number := range numbers {
			at[i] = number.float(-maxParam, maxParam)
		}
		n.Samples = addSample(n.Samples, v, anim.Sample{Clip: r.clip(sample["clip"]), X: at[0], Y: at[1], Rate: rate(sample["rate"], -32)})
	}
	if len(n.Samples) == 0 {
		f["samples"].Fail(`"samples" is empty`)
	}
	return n
}

func addSample(samples []anim.Sample, v value, s anim.Sample) []anim.Sample {
	if slices.ContainsFunc(samples, func(o anim.Sample) bool { return o.X == s.X && o.Y == s.Y }) {
		v.Fail("an earlier entry of %q is at the same place", v.Key)
	}
	return append(samples, s)
}

func (r *resolver) state(v value) string {
	v.oneOf("state", v.text(), r.states)
	return v.text()
}

func (r *resolver) stateList(items []value) (names []string) {
	for _, item := range items {
		names = append(names, r.state(item))
	}
	return names
}

// condition reads terms joined by "and": FLAG, not FLAG, PARAM > N, PARAM < N, finished.
func (r *resolver) condition(v value) (c anim.Condition) {
	if !v.present() {
		return c
	}
	for term := range strings.SplitSeq(strings.Join(strings.Fields(v.text()), " "), " and ") {
		flag, negated := strings.CutPrefix(term, "not ")
		parts := comparison.FindStringSubmatch(term)
		switch {
		case term == "finished":
			c.Finished = true
		case identifier.MatchString(flag) && negated:
			c.Clear |= 1 << v.oneOf("flag", flag, r.flags)
		case identifier.MatchString(flag):
			c.Set |= 1 << v.oneOf("flag", flag, r.flags)
		case parts == nil:
			v.Fail(`%.60q is not a condition: join "FLAG", "not FLAG", "PARAM > N", "PARAM < N" or "finished" with "and"`, term)
		default:
			n, err := strconv.ParseFloat(parts[3], 32)
			if err != nil || !(math.Abs(n) <= maxParam) {
				v.Fail("%.60q must compare with > or < to a number within ±%d", term, maxParam)
			}
			t := anim.Threshold{Param: r.params[v.oneOf("parameter", parts[1], r.params)], Value: float32(n)}
			if parts[2] == ">" {
				c.Above = append(c.Above, t)
			} else {
				c.Below = append(c.Below, t)
			}
		}
	}
	for _, low := range c.Above {
		if slices.ContainsFunc(c.Below, func(high anim.Threshold) bool { return high.Param == low.Param && high.Value <= low.Value }) {
			v.warnf("the condition can never hold: it leaves no room for %q", low.Param)
		}
	}
	if c.Set&c.Clear != 0 {
		v.Fail("the condition can never hold: it needs a flag both set and clear")
	}
	return c
}

func (r *resolver) aim(f map[string]value) {
	a := &r.def.Graph.Aim
	for _, v := range f["joints"].list(maxSamples) {
		j := v.fields("joint", "share")
		a.Joints = append(a.Joints, anim.AimJoint{Joint: r.joint(j["joint"]), Share: j["share"].required().float(-2, 2)})
	}
	for _, v := range f["poses"].list(maxSamples) {
		p := v.fields("clip", "pitch")
		a.Poses = addSample(a.Poses, v, anim.Sample{Clip: r.clip(p["clip"]), X: p["pitch"].required().radians(90)})
	}
	if len(a.Poses) > 0 && !slices.ContainsFunc(a.Poses, func(s anim.Sample) bool { return s.X == 0 }) {
		f["poses"].Fail(`one of "poses" must have a pitch of 0, as the others are measured from it`)
	}
	if f["waist"].present() {
		a.Waist = new(r.joint(f["waist"]))
	}
	a.Except = r.stateList(f["except"].list(maxNamed))
}
