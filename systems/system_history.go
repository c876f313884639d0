package systems

// historySystem writes each character into history.
func historySystem(w *World) func() { return w.scene.RecordCharacters }

// poseSystem evaluates a share of the poses, in every-Nth rewind.
func poseSystem(w *World) func() { return w.scene.EvaluatePoses }

// keepTags writes the character's tags and team into this tick's history.
func (c *Character) keepTags() {
	record := c.figure.Past.At(c.w.core.Tick)
	record.Tags, record.Team = c.abilities.TagSet(), c.figure.Identity.Team
}
