package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
)

// historySystem writes each character into history.
func historySystem(w *World) func() { return w.scene.RecordCharacters }

// poseSystem evaluates a share of the poses, in every-Nth rewind.
func poseSystem(w *World) func() { return w.scene.EvaluatePoses }

// keepTags writes the character's tags and team into this tick's history.
func (c *Character) keepTags() {
	w := c.w
	record := c.figure.Past.At(w.core.Tick)
	record.Tags, record.Team = *c.abilities.Tags, c.figure.Identity.Team
	if len(w.rules.Tags.All) <= components.MaxTags {
		return
	}
	if c.pastTags == nil {
		c.pastTags = history.NewRing[components.MoreTags](w.core.HistoryTicks)
	}
	record.MoreTags = c.pastTags.Put(w.core.Tick)
	*record.MoreTags = c.abilities.Overflow.Tags
}
