package systems

import "github.com/afterblow/afterblow/internal/base/prefetch"

// prefetchCharacters asks for what every command touches.
func prefetchCharacters(all []*Character) {
	for _, c := range all {
		prefetch.Value(c)
	}
	for _, c := range all {
		prefetch.Value(c.figure)
		prefetch.Value(c.mover)
	}
	for _, c := range all {
		prefetch.Value(c.figure.Handle())
		prefetch.Value(c.control)
		prefetch.Value(c.figure.Transform)
		prefetch.Value(c.figure.Animation)
		prefetch.Value(c.figure.Motion)
		prefetch.Value(c.abilities.Attributes)
		prefetch.Value(c.abilities.Tags)
		prefetch.Value(c.figure.Clock)
		prefetch.Value(c.figure.Life)
		prefetch.Value(c.figure.Base)
		prefetch.Value(&c.abilities.Combo.Generation)
		prefetch.Value(&c.abilities.Modifiers.Products[0])
		prefetch.Slice(c.abilities.Abilities.Running[:c.w.rules.Slots])
	}
	for _, c := range all {
		prefetch.Value(c.figure.Newest())
		if c.player != nil {
			prefetch.Value(&c.player.seat)
		}
	}
}
