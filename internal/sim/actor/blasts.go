package actor

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
)

// DueBlasts takes, and visits, the foreseen splashes that the command in progress is to meet.
func (a *Actor) DueBlasts(yield func(components.Blast) bool) {
	for i := range a.Blasts.Due {
		b := a.Blasts.Due[i]
		if b.Generation == 0 || history.Since(a.Figure.Clock.Command, b.Command) < 0 {
			continue
		}
		// On a client the index comes from the server.
		if a.Blasts.Due[i] = (components.Blast{}); int(b.Def) < len(a.Rules.Projectiles.All) && !yield(b) {
			return
		}
	}
}

// ForgetBlast takes back the note of a projectile's splash. It returns false if that has been met already.
func (a *Actor) ForgetBlast(p *components.Projectile) bool {
	due := a.Blasts.Due[:]
	i := slices.IndexFunc(due, func(b components.Blast) bool { return b.Generation == p.Generation && b.Index == p.Index })
	if i >= 0 {
		due[i] = components.Blast{}
	}
	return i >= 0
}
