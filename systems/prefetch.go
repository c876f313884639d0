package systems

import "github.com/afterblow/afterblow/internal/base/prefetch"

// prefetchCharacters asks for what every command touches.
func prefetchCharacters(all []*Character) {
	for _, c := range all {
		prefetch.Value(c)
	}
	for _, c := range all {
		prefetch.Value(c.row.Handle())
		prefetch.Value(c.control)
		prefetch.Value(c.transform)
		prefetch.Value(c.animation)
		prefetch.Value(c.motion)
		prefetch.Value(c.abilities.Attributes)
		prefetch.Value(c.abilities.Tags)
		prefetch.Value(c.clock)
		prefetch.Value(c.life)
		prefetch.Value(c.base)
		prefetch.Value(&c.abilities.Combo.Generation)
		prefetch.Value(&c.abilities.Modifiers.Products[0])
		prefetch.Slice(c.abilities.Abilities.Running[:c.w.rules.Slots])
	}
	for _, c := range all {
		prefetch.Slice(c.decay.columns)
		prefetch.Slice(c.decay.before)
		prefetch.Value(c.recorded)
		if c.player != nil {
			prefetch.Value(&c.player.seat)
		}
	}
}
