package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
)

// keepTags writes the character's tags and team into this tick's history.
func (c *Character) keepTags() {
	w := c.w
	record := c.history.Records.At(w.core.Tick)
	record.Tags, record.Team = *c.tags, c.identity.Team
	if len(w.rules.Tags.All) <= components.MaxTags {
		return
	}
	if c.pastTags == nil {
		c.pastTags = history.NewRing[components.MoreTags](w.core.HistoryTicks)
	}
	record.MoreTags = c.pastTags.Put(w.core.Tick)
	*record.MoreTags = c.overflow.Tags
}

func (c *Character) moreTags() *components.MoreTags {
	if c.overflow == nil {
		return nil
	}
	return &c.overflow.Tags
}
