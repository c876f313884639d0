package abilities

import (
	"fmt"
	"strings"

	"github.com/afterblow/afterblow/components"

	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// maxUnknown bounds the unknown names that a match remembers, since a name may come from a player.
const maxUnknown = 64

// lookUp finds a tag or a modifier. Nobody has one that the game never mentions,
// so asking is allowed; but one that looks misspelt is reported, once.
func (w *Match) lookUp(t *rules.Table[struct{}], name string) (int, bool) {
	i, ok := t.Index[name]
	if !ok && w.firstAsks(name) {
		if meant, ok := spell.Slip(name, t.Names); ok {
			w.misspelt(fmt.Sprintf("it asked for the %s %q, which nothing declares", t.What, name), meant)
		}
	}
	return i, ok
}

// CheckEvent reports, once, an event that no ability listens for, if it looks misspelt.
func (w *Match) CheckEvent(tag string) {
	listens := func(a *rules.Ability) bool { return rules.Matches(tag, a.Trigger) || rules.Matches(tag, a.Await) }
	for i := range w.Rules.Abilities.All {
		if listens(&w.Rules.Abilities.All[i]) {
			return
		}
	}
	if !w.Rules.Listens || !w.firstAsks(tag) {
		return
	}
	var heard []string
	for _, a := range w.Rules.Abilities.All {
		heard = append(heard, a.Trigger, a.Await)
	}
	// An ability listens for all that lies under its tag, so the slip may be in a parent.
	for parent := tag; parent != ""; parent = parent[:max(strings.LastIndexByte(parent, '.'), 0)] {
		if meant, ok := spell.Slip(parent, heard); ok {
			w.misspelt(fmt.Sprintf("it emitted the event %q, which no ability listens for", tag), meant)
			return
		}
	}
}

func (w *Match) firstAsks(name string) bool {
	if w.unknown[name] || len(w.unknown) == maxUnknown {
		return false
	}
	if w.unknown == nil {
		w.unknown = map[string]bool{}
	}
	w.unknown[name] = true
	return true
}

func (w *Match) misspelt(what, meant string) {
	// The name is part of the format, so that each is logged.
	w.Caller.Mistake(strings.ReplaceAll(what, "%", "%%")+"; the nearest is %q", meant)
}

// HasTag reports whether a set has a tag, or one under it.
func (w *Match) HasTag(set components.TagSet, name string) bool {
	i, ok := w.lookUp(&w.Rules.Tags, name)
	return ok && set.Has(i)
}
