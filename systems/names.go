package systems

import (
	"fmt"
	"strings"

	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// unknownNames are those that the game's code has asked about in vain.
type unknownNames struct{ seen map[string]bool }

// maxUnknown bounds them, since a name may come from a player.
const maxUnknown = 64

// lookUp finds a tag or a modifier. Nobody has one that the game never mentions,
// so asking is allowed; but one that looks misspelt is reported, once.
func (w *World) lookUp(t *rules.Table[struct{}], name string) (int, bool) {
	i, ok := t.Index[name]
	if !ok && w.firstAsks(name) {
		if meant, ok := spell.Slip(name, t.Names); ok {
			w.misspelt(fmt.Sprintf("it asked for the %s %q, which nothing declares", t.What, name), meant)
		}
	}
	return i, ok
}

// checkEvent reports, once, an event that no ability listens for, if it looks misspelt.
func (w *World) checkEvent(tag string) {
	listens := func(a *rules.Ability) bool { return rules.Matches(tag, a.Trigger) || rules.Matches(tag, a.Await) }
	for i := range w.rules.Abilities.All {
		if listens(&w.rules.Abilities.All[i]) {
			return
		}
	}
	if !w.rules.Listens || !w.firstAsks(tag) {
		return
	}
	var heard []string
	for _, a := range w.rules.Abilities.All {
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

func (w *World) firstAsks(name string) bool {
	u := w.unknown
	if u.seen[name] || len(u.seen) == maxUnknown {
		return false
	}
	if u.seen == nil {
		u.seen = map[string]bool{}
	}
	u.seen[name] = true
	return true
}

func (w *World) misspelt(what, meant string) {
	// The name is part of the format, so that each is logged.
	w.caller.Mistake(strings.ReplaceAll(what, "%", "%%")+"; the nearest is %q", meant)
}

func (w *World) hasTag(set rules.TagSet, name string) bool {
	i, ok := w.lookUp(&w.rules.Tags, name)
	return ok && set.Has(i)
}
