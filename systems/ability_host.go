package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// abilityHost is a Character as an abilities.Host.
type abilityHost Character

func (h *abilityHost) Run(action ability.Action, a *rules.Ability, act components.Activation, eventTag string) {
	(*Character)(h).run(action, a, act, eventTag)
}

func (h *abilityHost) Refuse(a *rules.Ability, g components.Generation, reason ability.Reason, over string) {
	h.w.emit(wire.Event{
		Kind: wire.EventRefusal, Source: h.id, Generation: g, Code: uint16(a.Index), Index: uint32(reason), Name: over,
	}, (*Character)(h).source().player)
}

func (h *abilityHost) Pulse(e *rules.Effect, stacks uint8, slot int) {
	(*Character)(h).pulse(e, stacks, h.attackers.effects[slot])
}

func (h *abilityHost) Trading() bool {
	r := h.rules
	return h.sight != nil && history.Since(h.clock.Command, h.life.DiedCommand) <= r.TradeTicks && r.TradeTicks > 0 &&
		history.Since(r.TickOf(h.view.Newest), h.life.DiedTick) < 0
}

// applyEffect takes the entity that the effect names, and whom it credits.
func (c *Character) applyEffect(i int, entity ecs.ID, from source) bool {
	slot, ok := c.abilities.Apply(i, entity)
	if slot >= 0 {
		c.attackers.effects[slot] = from
	}
	if e := &c.rules.Effects.All[i]; ok && e.Period == 0 {
		c.pulse(e, 1, from)
	}
	return ok
}

// maxBlows bounds a damage hook that applies effects that deal damage, whose
// blows would otherwise multiply from tick to tick.
const maxBlows = 10_000

// pulse queues an effect's damage and healing.
func (c *Character) pulse(e *rules.Effect, stacks uint8, from source) {
	switch q := c.w.queues; {
	case e.Damage+e.Heal == 0 || !c.w.core.Server:
	case e.Period == 0 && len(q.blows) >= maxBlows:
		c.w.caller.Mistake("its effects have queued %d blows for one tick, so the rest deal no damage", maxBlows)
	default:
		q.blows = append(q.blows, blow{
			kind: EffectAttack, source: from, hit: Hit{Target: c.id, Point: c.Position(), life: c.lives, seen: *c.abilities.Tags, seenMore: c.abilities.MoreTags()}, cause: e.Name,
			impact: ability.Impact{Damage: e.Damage * float32(stacks), Heal: e.Heal * float32(stacks)}, outlives: true,
		})
	}
}
