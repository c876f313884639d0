package systems

import (
	"iter"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// ApplyEffect puts an effect on the character, from a source that may be zero. It
// returns false if the character is immune or gone, or dead and the effect would
// not survive that.
func (c *Character) ApplyEffect(effect string, source ecs.ID) bool {
	return c.applyEffect(c.rules.Effects.Must(effect), source, c.w.sourceOf(source))
}

// applyEffect takes the entity that the effect names, and whom it credits.
func (c *Character) applyEffect(i int, entity ecs.ID, from source) bool {
	e := &c.rules.Effects.All[i]
	if tags := c.tagSet(); c.gone() || tags.Any(e.Blocking) || c.life.Dead && !e.SurvivesDeath {
		return false
	}
	c.dispel(e.Dispelled)
	if e.Duration != 0 {
		at := c.claimEffect(i)
		if at < 0 {
			c.w.caller.Mistake("it applied %q to a character that has %d other lasting effects, which is the limit", e.Name, rules.Keyed)
			return false
		}
		slot := &c.effects.Slots[at]
		if c.w.core.Reads.Effect(at); slot.Stacks == 0 {
			slot.Began = c.clock.Command
		}
		if (slot.Stacks == 0 || !e.KeepTimer) && e.Duration != ability.Endless {
			slot.Ends = c.clock.Command + uint32(e.Ticks)
		}
		slot.Stacks, slot.Source = uint8(min(int(slot.Stacks)+1, e.MaxStacks)), entity
		c.attackers.effects[at] = from
	}
	c.derive()
	if e.Period == 0 {
		c.pulse(e, 1, from)
	}
	return true
}

// claimEffect returns an effect's place in components.Effects, or -1 if there is no room.
func (c *Character) claimEffect(i int) int {
	effects := c.effectPlaces()
	at := effects.find(i)
	if at < 0 {
		at = slices.IndexFunc(c.effects.Slots[:rules.Keyed], func(e components.Effect) bool { return e.Stacks == 0 })
	}
	if at >= 0 {
		effects.take(at, i)
	}
	return at
}

// lasting visits the effects that the character has, with their places.
func (c *Character) lasting() iter.Seq2[int, *rules.Effect] {
	return func(yield func(int, *rules.Effect) bool) {
		effects := c.effectPlaces()
		for at := range effects.len() {
			if c.effects.Slots[at].Stacks > 0 && !yield(at, &c.rules.Effects.All[effects.holder(at)]) {
				return
			}
		}
	}
}

// Dispel ends the effects that grant a tag, or one under it.
func (c *Character) Dispel(tag string) {
	if i, ok := c.w.lookUp(&c.rules.Tags, tag); ok {
		c.dispel(rules.TagList{i})
		c.derive()
	}
}

// RemoveEffect ends an effect, with all of its stacks.
func (c *Character) RemoveEffect(effect string) {
	if at := c.effectPlaces().find(c.rules.Effects.Must(effect)); at >= 0 {
		c.effects.Slots[at] = components.Effect{}
		c.derive()
	}
}

// Effect returns how many stacks of an effect the character has, and the time
// that they have left, which may be ability.Endless.
func (c *Character) Effect(effect string) (stacks int, left time.Duration) {
	i := c.rules.Effects.Must(effect)
	var slot components.Effect
	if at := c.effectPlaces().find(i); at >= 0 {
		slot = c.effects.Slots[at]
		c.w.core.Reads.Effect(at)
	}
	switch {
	case slot.Stacks == 0:
		return 0, 0
	case c.rules.Effects.All[i].Duration == ability.Endless:
		return int(slot.Stacks), ability.Endless
	}
	return int(slot.Stacks), c.rules.Duration(history.Since(slot.Ends, c.clock.Command))
}

func (c *Character) dispel(tags rules.TagList) {
	for at, e := range c.lasting() {
		if e.Granted.Any(tags) {
			c.effects.Slots[at] = components.Effect{}
		}
	}
}

// maxBlows bounds a damage hook that applies effects that deal damage, whose
// blows would otherwise multiply from tick to tick.
const maxBlows = 10_000

func (c *Character) pulse(e *rules.Effect, stacks uint8, from source) {
	for _, a := range e.Adds {
		c.add(a.Attribute, float32(a.Value*float32(stacks)))
	}
	switch q := c.w.queues; {
	case e.Damage+e.Heal == 0 || !c.w.core.Server:
	case e.Period == 0 && len(q.blows) >= maxBlows:
		c.w.caller.Mistake("its effects have queued %d blows for one tick, so the rest deal no damage", maxBlows)
	default:
		q.blows = append(q.blows, blow{
			kind: EffectAttack, source: from, hit: Hit{Target: c.id, Point: c.Position(), life: c.lives, seen: *c.tags, seenMore: c.moreTags()}, cause: e.Name,
			impact: ability.Impact{Damage: e.Damage * float32(stacks), Heal: e.Heal * float32(stacks)}, outlives: true,
		})
	}
}

// periods returns how many whole periods fit in some ticks.
func (w *World) periods(ticks uint32, period anim.Time) int {
	return int(int64(ticks) * int64(w.rules.Tick) / int64(period))
}
