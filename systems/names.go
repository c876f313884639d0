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
	if u := w.unknown; !ok && !u.seen[name] && len(u.seen) < maxUnknown {
		if u.seen == nil {
			u.seen = map[string]bool{}
		}
		u.seen[name] = true
		if meant, ok := spell.Slip(name, t.Names); ok {
			// The name is part of the format, so that each is logged.
			cause := fmt.Sprintf("it asked for the %s %q, which nothing declares; the nearest is %q", t.What, name, meant)
			w.caller.Mistake(strings.ReplaceAll(cause, "%", "%%")+"%s", "")
		}
	}
	return i, ok
}

func (w *World) hasTag(set rules.TagSet, name string) bool {
	i, ok := w.lookUp(&w.rules.Tags, name)
	return ok && set.Has(i)
}
