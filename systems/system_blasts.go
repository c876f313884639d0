package systems

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/flight"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// A rocket jump is predicted. As a projectile is launched, both sides fly it against the
// level alone, and note the command on which it will splash. That command then meets
// the splash. If the server's projectile ends any other way, it takes the note back.

// longestForeseen bounds that flight. After longer, the shooter is seldom near.
const longestForeseen = time.Second

// foresee notes the blast of a projectile, and returns the ticks until it, or zero.
func foresee(c *Character, f flight.Course) int {
	r, def := c.w.rules, f.Spec
	if c.blasts == nil || !engine.Foreseen(*def) {
		return 0
	}
	free := slices.IndexFunc(c.blasts.Due[:], func(b components.Blast) bool { return b.Generation == 0 })
	level := c.mover.Obstacles(&c.w.scratch.action, scene.Attacking).Level()
	for free >= 0 && f.Flown < r.Ticks(min(def.Life, longestForeseen)) {
		ray, length := f.Step()
		wall, stopped := level.Raycast(ray, length)
		if stopped {
			length = wall.Distance - flight.Clearance
		}
		if stopped || f.Flown == r.Ticks(def.Fuse) {
			c.blasts.Due[free] = components.Blast{
				Generation: f.Generation, Index: f.Index, Def: f.Def, Revision: f.Revision,
				Command: c.figure.Clock.Command + uint32(f.Flown), Point: wire.Units(ray.At(length)),
			}
			return f.Flown
		}
	}
	return 0
}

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
