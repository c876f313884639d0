package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/action"
	"github.com/afterblow/afterblow/internal/sim/actor"
)

// abilityHost is a Character as an actor.Host.
type abilityHost Character

func (h *abilityHost) Run(do ability.Action, a *rules.Ability, act components.Activation, eventTag string) {
	if do != nil {
		if x := newContext((*Character)(h), action.Cause{Ability: a, Activation: act}, eventTag); x != nil {
			x.do(do)
		}
	}
}

// maxBlows bounds a damage hook that applies effects that deal damage, whose
// blows would otherwise multiply from tick to tick.
const maxBlows = 10_000

func (h *abilityHost) Deal(e *rules.Effect, times float32, from actor.Source) {
	switch c, q := (*Character)(h), &h.w.queues.Blows; {
	case e.Damage+e.Heal == 0 || !c.w.core.Server:
	case e.Period == 0 && len(q.Waiting) >= maxBlows:
		c.w.caller.Mistake("its effects have queued %d blows for one tick, so the rest deal no damage", maxBlows)
	default:
		b := Blow{
			w: c.w, Kind: EffectAttack, Source: sourceOf(from), Cause: e.Name, Outlives: true, From: c.Position(),
			Hit:    ability.Hit{Target: c.id, Point: c.Position(), Life: c.figure.Lives},
			Impact: ability.Impact{Damage: e.Damage * times, Heal: e.Heal * times},
		}
		b.describe(wire.EventEffect)
		q.add(&b)
	}
}

func (h *abilityHost) Completed(a *rules.Ability, g components.Generation, target geom.Vec3) {
	if c := (*Character)(h); len(c.w.hooks.complete) > 0 && c.w.core.Server {
		c.w.completions.add(&Completion{c, a.Name, g, c.Position(), target})
	}
}
