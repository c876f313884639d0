package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// blastSystem has a character meet the splashes that are due.
func blastSystem(w *World) func(*Character) {
	if !w.rules.Predicted.Has(rules.Blasts) {
		return nil
	}
	return meetBlasts
}

func meetBlasts(c *Character) {
	for i := range c.blasts.Due {
		b := c.blasts.Due[i]
		if b.Generation == 0 || history.Since(c.figure.Clock.Command, b.Command) < 0 {
			continue
		}
		// On a client the index comes from the server.
		if c.blasts.Due[i] = (components.Blast{}); int(b.Def) < len(c.rules.Projectiles.All) {
			def := &c.w.rules.At(b.Revision).Projectiles.All[b.Def]
			a := c.attack(ability.Query{Origin: wire.Metres(b.Point), Radius: def.SplashRadius, Targets: ability.Self, Filter: def.Filter}, def.Splash)
			a.event, a.code, a.Cause, a.Generation, a.Index = wire.EventSplash, uint16(b.Def), def.Name, b.Generation, b.Index
			c.swung = true
			a.queue()
		}
	}
}
