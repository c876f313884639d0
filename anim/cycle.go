package anim

import (
	"cmp"
	"fmt"
	"slices"
)

// buildCycleNotifies places those of each of a state's clips in the state's cycle.
func (r *Rig) buildCycleNotifies(n *node, def *Def) error {
	for i := range n.samples {
		s := &n.samples[i]
		c, length := def.Clips[s.clip], float64(r.clips[s.clip].End-r.clips[s.clip].Start)
		for _, notify := range c.Notifies {
			if notify.At < 0 || notify.At.Seconds() > length+overshoot.Seconds() || s.frequency == 0 {
				return fmt.Errorf("%s: notify %q is at %v, outside the clip's %.4g s", label("clip", s.clip, c.Name), notify.Name, notify.At, length)
			}
			share := min(notify.At.Seconds()/length, 1)
			if s.from > s.to {
				share = 1 - share
			}
			// A span of phases leaves out its start, so none may lie at zero.
			at := max(Time(share*wholeCycle), 1)
			if n.once {
				at = max(Time(share*lastPhase), 1)
			}
			s.notifies = append(s.notifies, Notify{notify.Name, at}, Notify{notify.Name, at + wholeCycle})
			n.notifies = true
		}
		slices.SortStableFunc(s.notifies, func(a, b Notify) int { return cmp.Compare(a.At, b.At) })
	}
	return nil
}

// passed returns the notifies of a node's heaviest clip that lie after one phase, up to another.
// They are nil only if that clip has none at all.
func (n *node) passed(p *params, from, to uint16) []Notify {
	shares := n.shares(p)
	all := n.samples[slices.MaxFunc(shares[:], func(a, b share) int { return cmp.Compare(a.weight, b.weight) }).index].notifies
	first, end := 0, 0
	for ; end < len(all) && all[end].At <= Time(from)+Time(to-from); end++ {
		if all[end].At <= Time(from) {
			first++
		}
	}
	return all[first:end:end]
}
