package systems

import (
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// historySystem writes each character into history.
func historySystem(w *World) func() {
	characters := ecs.NewQuery[struct{ *Character }](w.Entities())
	rings := make([]*history.Ring[components.PoseRecord], 0, 64)
	return func() {
		rings = rings[:0]
		for c := range characters.ByID() {
			rings = append(rings, c.history.Records)
		}
		for _, ring := range rings {
			prefetch.Value(ring.Put(w.core.Tick))
		}
		for c := range characters.ByID() {
			c.record()
		}
	}
}

// record writes the character into history exactly as others are sent it.
// Replication reads it from there, so a later change waits for the next tick.
func (c *Character) record() {
	r := c.history.Records.Put(c.w.core.Tick)
	c.recorded, c.recordedAt = r, c.w.core.Tick
	*r = components.PoseRecord{Transform: *c.transform, Animation: *c.animation, Base: *c.base, Life: c.lives}
	c.keepTags()
	p := &c.w.rounding.pointers
	p[rules.Transform], p[rules.Animation], p[rules.Base] = unsafe.Pointer(&r.Transform), unsafe.Pointer(&r.Animation), unsafe.Pointer(&r.Base)
	if c.w.rounding.shown.Round(p); r.Base.Entity != 0 {
		c.w.rounding.base.Round(p)
	}
}

// newest returns this tick's record, or the last tick's until there is one.
func (c *Character) newest() *components.PoseRecord {
	if c.w.core.Tick-c.recordedAt > 1 {
		return nil
	}
	return c.recorded
}

// keepTags writes the character's tags and team into this tick's history.
func (c *Character) keepTags() {
	w := c.w
	record := c.history.Records.At(w.core.Tick)
	record.Tags, record.Team = *c.abilities.Tags, c.identity.Team
	if len(w.rules.Tags.All) <= components.MaxTags {
		return
	}
	if c.pastTags == nil {
		c.pastTags = history.NewRing[components.MoreTags](w.core.HistoryTicks)
	}
	record.MoreTags = c.pastTags.Put(w.core.Tick)
	*record.MoreTags = c.abilities.Overflow.Tags
}
