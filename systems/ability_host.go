package systems

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/action"
)

// abilityHost is a Character as an abilities.Host.
type abilityHost Character

func (h *abilityHost) Run(do ability.Action, a *rules.Ability, act components.Activation, eventTag string) {
	if do != nil {
		if x := newContext((*Character)(h), action.Cause{Ability: a, Activation: act}, eventTag); x != nil {
			x.do(do)
		}
	}
}

func (h *abilityHost) Refuse(a *rules.Ability, g components.Generation, reason ability.Reason, over string) {
	emit(h.w, wire.Event{
		Kind: wire.EventRefusal, Source: h.id, Generation: g, Code: uint16(a.Index), Index: uint32(reason), Name: over,
	}, (*Character)(h).source().Owner)
}

func (h *abilityHost) Pulse(e *rules.Effect, times float32, slot int) {
	pulse((*Character)(h), e, times, h.attackers.effects[slot])
}

func (h *abilityHost) Trading() bool {
	r := h.rules
	return h.figure.Records != nil && history.Since(h.figure.Clock.Command, h.figure.Life.DiedCommand) <= r.TradeTicks && r.TradeTicks > 0 &&
		history.Since(r.TickOf(h.figure.View.Newest), h.figure.Life.DiedTick) < 0
}

// applyEffect takes the entity that the effect names, and whom it credits.
func applyEffect(c *Character, i int, from Source, dose wire.Dose) bool {
	slot, ok := c.machine().Apply(i, from.Ref.Entity, dose)
	if slot >= 0 {
		c.attackers.effects[slot] = from
	}
	if e := &c.rules.Effects.All[i]; ok && e.Period == 0 {
		pulse(c, e, dose.Times(), from)
	}
	return ok
}

func doseOf(r *rules.Rules, d ability.Dose) (out wire.Dose) {
	if out.Ticks = uint32(r.Ticks(min(d.Duration, 30*time.Minute))); d.Strength > 0 {
		out.Strength = uint32(max(wire.Quantise(min(d.Strength, 100)*256), 1))
	}
	return out
}

// maxBlows bounds a damage hook that applies effects that deal damage, whose
// blows would otherwise multiply from tick to tick.
const maxBlows = 10_000

// pulse queues an effect's damage and healing.
func pulse(c *Character, e *rules.Effect, times float32, from Source) {
	switch q := &c.w.queues.Blows; {
	case e.Damage+e.Heal == 0 || !c.w.core.Server:
	case e.Period == 0 && len(q.Waiting) >= maxBlows:
		c.w.caller.Mistake("its effects have queued %d blows for one tick, so the rest deal no damage", maxBlows)
	default:
		b := Blow{
			w: c.w, Kind: EffectAttack, Source: from, Cause: e.Name, Outlives: true, From: c.Position(),
			Hit:    ability.Hit{Target: c.id, Point: c.Position(), Life: c.figure.Lives},
			Impact: ability.Impact{Damage: e.Damage * times, Heal: e.Heal * times},
		}
		b.describe(wire.EventEffect)
		q.add(&b)
	}
}
