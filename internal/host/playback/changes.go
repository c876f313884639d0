package playback

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// changes is how a sample's entities differ from those of the sample before, which is all that the
// archive keeps of them. Each list is in order of ID.
type changes struct {
	// whole has those that are new or are described anew, and in a key sample all.
	whole  []Entity
	deltas []delta
	gone   []ecs.ID
}

type delta struct {
	id   ecs.ID
	rows [ecs.ServerOnly]wire.Run
}

// still returns the entity as it is in the next sample, if it does not change.
func (e Entity) still() Entity {
	for i := range e.Rows {
		e.Rows[i] = Row{Layout: e.Rows[i].Layout}
	}
	return e
}

// find fills the lists.
func (c *changes) find(was, is []Entity) {
	c.whole, c.deltas, c.gone = c.whole[:0], c.deltas[:0], c.gone[:0]
	for i := range is {
		e := is[i]
		for ; len(was) > 0 && was[0].ID < e.ID; was = was[1:] {
			c.gone = append(c.gone, was[0].ID)
		}
		d := delta{id: e.ID}
		for k := range e.Rows {
			d.rows[k], e.Rows[k].Delta = e.Rows[k].Delta, wire.Run{}
		}
		if len(was) == 0 || was[0].still() != e {
			c.whole = append(c.whole, is[i])
		} else if d != (delta{id: e.ID}) {
			c.deltas = append(c.deltas, d)
		}
		if len(was) > 0 && was[0].ID == e.ID {
			was = was[1:]
		}
	}
	for i := range was {
		c.gone = append(c.gone, was[i].ID)
	}
}

// apply appends a sample's entities, given as many as are known of those of the sample before.
func (c changes) apply(was, is []Entity) []Entity {
	for i := range was {
		e := was[i].still()
		for ; len(c.whole) > 0 && c.whole[0].ID < e.ID; c.whole = c.whole[1:] {
			is = append(is, c.whole[0])
		}
		for len(c.gone) > 0 && c.gone[0] < e.ID {
			c.gone = c.gone[1:]
		}
		for len(c.deltas) > 0 && c.deltas[0].id < e.ID {
			c.deltas = c.deltas[1:]
		}
		if len(c.whole) > 0 && c.whole[0].ID == e.ID || len(c.gone) > 0 && c.gone[0] == e.ID {
			continue
		}
		for k := 0; len(c.deltas) > 0 && c.deltas[0].id == e.ID && k < len(e.Rows); k++ {
			e.Rows[k].Delta = c.deltas[0].rows[k]
		}
		is = append(is, e)
	}
	return append(is, c.whole...)
}

// keep copies others, with room for those of a small match to vary.
func (c *changes) keep(from *changes, entities int) {
	const few = 16
	c.whole = append(room(c.whole, max(len(from.whole), min(entities, few))), from.whole...)
	c.deltas = append(room(c.deltas, max(len(from.deltas), min(entities, 2*few))), from.deltas...)
	c.gone = append(room(c.gone, max(len(from.gone), min(entities, few))), from.gone...)
}
