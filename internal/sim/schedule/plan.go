package schedule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/base/spell"
)

// maxSystems is how many a game may declare.
const maxSystems = 1024

// plan is a schedule whose order has yet to be found.
type plan struct {
	// nodes is in the order to keep where nothing says otherwise.
	nodes  []*node
	byName map[string]*node
	names  []string
}

// node is a place in the schedule. It keeps its name when its system is replaced or off.
type node struct {
	Entry
	name    string
	builtIn bool
	off     bool
	// floats is true for one that is placed by names alone.
	floats bool
	// earlier are those that must run before it, and follows those of them that it names.
	earlier, follows []*node
	// A floating follower runs as soon as all that it awaits are placed. It brings
	// with it those that float just before it. followers are told when it is placed.
	awaits, brings, followers []*node
	rank                      int
	visiting, placed          bool
}

func newPlan(builtIn []Entry, declared []System, off []string) (*plan, error) {
	p := &plan{byName: map[string]*node{}}
	for _, e := range builtIn {
		p.name(e.Name, &node{Entry: e, name: e.Name, builtIn: true})
	}
	var own []*node
	for i, s := range declared {
		if err := p.check(s, i); err != nil {
			return nil, err
		}
		n := &node{Entry: Entry{s, Slot{Stage: max(s.Before, s.After)}}, name: s.Name}
		if p.name(s.Name, n); s.Replaces == "" {
			own = append(own, n)
		}
	}
	p.arrange(builtIn, own)
	for _, s := range declared {
		if err := p.replace(s); err != nil {
			return nil, err
		}
	}
	for _, name := range off {
		n, err := p.changeable(name)
		if err != nil {
			return nil, fmt.Errorf("afterblow: Game: SystemsOff names %w", err)
		}
		n.off = true
	}
	return p, p.link(declared)
}

func (p *plan) name(name string, n *node) { p.byName[name], p.names = n, append(p.names, name) }

func (p *plan) check(s System, index int) error {
	var fault string
	switch {
	case s.Name == "":
		fault = "it needs a Name"
	case p.byName[s.Name] != nil && p.byName[s.Name].builtIn:
		fault = "a built-in system has that name: to take its place, choose another, and name it in Replaces"
	case p.byName[s.Name] != nil:
		fault = "it is declared twice"
	case index >= maxSystems:
		fault = fmt.Sprintf("a game may declare at most %d", maxSystems)
	case min(s.Before, s.After) != 0 || max(s.Before, s.After) > ecs.Replication:
		fault = "it may give one stage, as Before or as After"
	case len(slices.DeleteFunc([]bool{s.Predicted, s.Server, s.Shared}, func(has bool) bool { return !has })) != 1:
		fault = "it needs either Predicted or Server, or else Shared"
	case s.Replaces != "" && (s.Before != 0 || s.After != 0 || len(s.Follows)+len(s.Precedes) > 0):
		fault = "it takes the place of the one that it Replaces, so it may give no other"
	default:
		return nil
	}
	return faultIn(s.Name, "%s", fault)
}

// arrange lists the nodes by stage, and ties each between two built-in ones.
func (p *plan) arrange(builtIn []Entry, own []*node) {
	var floating []*node
	unplaced := unplaced(own)
	var before, after [ecs.Replication + 1][]*node
	for _, n := range own {
		switch {
		case n.Before != 0:
			before[n.Before] = append(before[n.Before], n)
			continue
		case n.After != 0:
		case len(n.Follows)+len(n.Precedes) > 0 && !unplaced[n.name]:
			n.floats, floating = true, append(floating, n)
			continue
		case n.Predicted:
			n.Stage = ecs.Movement
		default:
			n.Stage = ecs.Resolve
		}
		after[n.Stage] = append(after[n.Stage], n)
	}
	for i, e := range builtIn {
		edge := func(j int) bool {
			return !e.Apart && (j == len(builtIn) || builtIn[j].Apart || builtIn[j].Stage != e.Stage)
		}
		if i > 0 && edge(i-1) {
			p.nodes = append(p.nodes, before[e.Stage]...)
		}
		if p.nodes = append(p.nodes, p.byName[e.Name]); edge(i + 1) {
			p.nodes = append(p.nodes, after[e.Stage]...)
		}
	}
	last := 0
	for i, n := range p.nodes[1:] {
		if n.earlier = append(n.earlier, p.nodes[last]); n.builtIn {
			n.earlier, last = append(n.earlier, p.nodes[last+1:i+1]...), i+1
		}
	}
	p.nodes = append(p.nodes, floating...)
}

// unplaced returns the systems that have no stage and are tied only to each other.
// They take the usual place, where their names then order them.
func unplaced(own []*node) map[string]bool {
	loose := map[string]bool{}
	for _, n := range own {
		loose[n.name] = n.Stage == 0 && len(n.Follows)+len(n.Precedes) > 0
	}
	for changed := true; changed; {
		changed = false
		for _, n := range own {
			for _, other := range slices.Concat(n.Follows, n.Precedes) {
				if loose[n.name] != loose[other] {
					loose[n.name], loose[other], changed = false, false, true
				}
			}
		}
	}
	return loose
}

func (p *plan) find(name string) (*node, error) {
	if n := p.byName[name]; n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("%q, which is not a system%s", name, spell.Hint(name, p.names))
}

// changeable finds a system that may be replaced or turned off.
func (p *plan) changeable(name string) (*node, error) {
	n, err := p.find(name)
	switch {
	case err != nil:
		return nil, err
	case n.Essential:
		return nil, fmt.Errorf("%q, which no match can do without", name)
	case n.Replaces == name:
		return nil, fmt.Errorf("%q, which %q already replaces", name, n.Name)
	}
	return n, nil
}

func (p *plan) replace(s System) error {
	if s.Replaces == "" {
		return nil
	}
	n, err := p.changeable(s.Replaces)
	if err != nil {
		return faultIn(s.Name, "it Replaces %v", err)
	}
	if n.Replaces != "" {
		return faultIn(s.Name, "it Replaces %q, which is itself a replacement", s.Replaces)
	}
	n.System, p.byName[s.Name] = s, n
	return nil
}

// link adds what the systems say of each other by name.
func (p *plan) link(declared []System) error {
	for _, s := range declared {
		n := p.byName[s.Name]
		for _, name := range s.Follows {
			other, err := p.find(name)
			if err != nil {
				return faultIn(s.Name, "it Follows %v", err)
			}
			n.earlier, n.follows = append(n.earlier, other), append(n.follows, other)
		}
		for _, name := range s.Precedes {
			other, err := p.find(name)
			if err != nil {
				return faultIn(s.Name, "it Precedes %v", err)
			}
			other.earlier = append(other.earlier, n)
		}
		// Just before one that has no command would be too late for it.
		if last := p.byName[lastPerCommand]; n.floats && s.Replaces == "" && s.Predicted && len(s.Follows) == 0 {
			last.earlier = append(last.earlier, n)
		}
	}
	return nil
}

// await sorts what must run before a floating follower into awaits and brings.
func (n *node) await(earlier []*node, seen map[*node]bool) {
	for _, e := range earlier {
		if seen[e] {
			continue
		}
		seen[e], e.followers = true, append(e.followers, n)
		if e.floats && len(e.follows) == 0 && !slices.Contains(n.follows, e) {
			n.brings = append(n.brings, e)
			n.await(e.earlier, seen)
		} else {
			n.awaits = append(n.awaits, e)
		}
	}
}

func (n *node) due() bool {
	return !n.visiting && !slices.ContainsFunc(n.brings, func(e *node) bool { return e.visiting }) &&
		!slices.ContainsFunc(n.awaits, func(e *node) bool { return !e.placed })
}

// order sorts the nodes, depth first, so that one that must only precede
// another is placed just before it.
func (p *plan) order() (order []*node, err error) {
	for i, n := range p.nodes {
		if n.rank = i; n.floats && len(n.follows) > 0 {
			n.await(n.earlier, map[*node]bool{})
		}
	}
	var path []*node
	var visit func(n *node)
	visit = func(n *node) {
		if n.visiting && err == nil {
			err = cycle(path[slices.Index(path, n):])
		}
		if n.placed || err != nil {
			return
		}
		n.visiting, path = true, append(path, n)
		slices.SortFunc(n.earlier, func(a, b *node) int { return a.rank - b.rank })
		for _, other := range n.earlier {
			visit(other)
		}
		n.visiting, n.placed, path, order = false, true, path[:len(path)-1], append(order, n)
		for _, f := range n.followers {
			if f.due() {
				visit(f)
			}
		}
	}
	for _, n := range p.nodes {
		visit(n)
	}
	settleStages(order)
	return order, err
}

// cycle reports a path on which each system must run after the next.
func cycle(path []*node) error {
	var names []string
	for _, n := range slices.Backward(path) {
		names = append(names, strconv.Quote(n.Name))
	}
	blamed := path[max(slices.IndexFunc(path, func(n *node) bool { return !n.builtIn }), 0)]
	return faultIn(blamed.Name, "its place makes a cycle: %s runs before %s", strings.Join(names, " runs before "), names[0])
}

// settleStages puts each floating system in the stage of the one that it lies beside.
func settleStages(order []*node) {
	next := ecs.Replication
	for _, n := range slices.Backward(order) {
		if n.floats {
			n.Stage = next
		}
		next = n.Stage
	}
	for i, n := range order {
		if n.floats && len(n.follows) > 0 && i > 0 {
			n.Stage = order[i-1].Stage
		}
	}
}
