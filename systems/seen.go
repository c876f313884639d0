package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// A pose record has only the first tags. The rest are kept beside it, and only in a
// game that has any and judges protection as it was seen.

// keepTags writes the character's tags and team into this tick's history.
func (c *Character) keepTags() {
	w := c.w
	record := c.history.Records.At(w.core.Tick)
	record.Tags, record.Team = *c.tags, c.identity.Team
	if !w.rules.ProtectionAsSeen || len(w.rules.Tags.All) <= components.MaxTags {
		return
	}
	if c.pastTags == nil {
		c.pastTags = history.NewRing[rules.TagSet](w.core.HistoryTicks)
	}
	*c.pastTags.Put(w.core.Tick) = c.tagSet()
}

// allTags returns those that a character was drawn with, or nil if they are not kept.
func (w *World) allTags(d *engine.Drawn) *rules.TagSet {
	if c := w.Character(d.ID); c != nil && c.pastTags != nil && d.Past != nil {
		for tick := d.At.Tick; d.Past.At(tick) != nil; tick-- {
			if d.Past.At(tick) == d.From {
				return c.pastTags.At(tick)
			}
		}
	}
	return nil
}

// tagsAsSeen returns those that the character had in the eyes of a hit's attacker.
func (c *Character) tagsAsSeen(h *Hit) (s rules.TagSet) {
	if h.seenAll != nil {
		return *h.seenAll
	}
	s.Load(&components.Tags{Bits: h.seen}, c.overflow)
	return s
}
