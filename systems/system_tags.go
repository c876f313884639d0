package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
)

// reportedTags are those that the OnTag hooks last heard a character to have.
type reportedTags struct{ components.TagSet }

// tagSystem tells the OnTag hooks what each character has gained and lost.
func tagSystem(w *World) func() {
	characters := ecs.NewQuery[struct {
		*Character
		reported *reportedTags
	}](w.Entities())
	return func() {
		for c := range characters.ByID() {
			w.rules.UpdateTags(&c.reported.TagSet, c.abilities.TagSet(), func(tag string, has bool) {
				w.hooks.tag.Call(w.caller, func(f func(*Character, string, bool)) { f(c.Character, tag, has) })
			})
		}
	}
}

// OnTag adds a hook for tags, parents included, that a character has gained or
// lost over a tick. It runs at the end of the resolve stage.
func (w *World) OnTag(f func(c *Character, tag string, has bool)) { w.hooks.tag.Add(w.caller, f) }
