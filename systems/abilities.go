package systems

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/actor"
)

// The states that a HUD shows.
type (
	Cast      = ability.Cast
	ComboStep = ability.ComboStep
	Gauge     = ability.Gauge
)

// Attribute returns the value of an attribute, with the bonuses of effects.
func (c *Character) Attribute(name string) float32 {
	return c.machine().Value(c.actor.Rules.Attributes.Must(name))
}

// AddAttribute changes an attribute, within its limits. Health taken this way
// passes no hook, but can still kill.
func (c *Character) AddAttribute(name string, amount float32) {
	if amount != amount {
		c.w.caller.Mistake("it added NaN to the attribute %q", name)
	}
	c.machine().Add(c.actor.Rules.Attributes.Must(name), amount)
}

// Has reports whether the character has the tag, or one under it. Tags come
// from running abilities and from effects; for one that the game sets and
// clears, declare an endless effect.
func (c *Character) Has(tag string) bool {
	return c.w.actors.Abilities.HasTag(c.actor.Abilities.TagSet(), tag)
}

// ApplyEffect puts an effect on the character, from a source that may be zero. It
// returns false if the character is immune or gone, or dead and the effect would
// not survive that.
func (c *Character) ApplyEffect(effect string, source ecs.ID) bool {
	return c.ApplyDose(effect, source, ability.Dose{})
}

// ApplyDose is ApplyEffect with a duration or a strength of its own.
func (c *Character) ApplyDose(effect string, source ecs.ID, dose ability.Dose) bool {
	if dose.Duration < 0 || !(dose.Strength >= 0) {
		c.w.caller.Mistake("it applied %q for %v at a strength of %v", effect, dose.Duration, dose.Strength)
		return false
	}
	return c.actor.ApplyEffect(c.actor.Rules.Effects.Must(effect), c.w.actors.Source(source), actor.DoseOf(c.actor.Rules, dose))
}

// EffectStrength returns the strength of an effect's ability.Dose, or zero if the character lacks the effect.
func (c *Character) EffectStrength(effect string) float32 {
	return c.machine().Strength(c.actor.Rules.Effects.Must(effect))
}

// Refusal returns why a press of an ability would be refused now, or zero.
func (c *Character) Refusal(name string) ability.Reason { return c.machine().Refusal(name) }

// TagCount returns how many running abilities and stacks of effects give the
// character the tag, or one under it.
func (c *Character) TagCount(tag string) (n int) { return c.machine().TagCount(tag) }

// Modifier returns the product of the factors at and under a category.
func (c *Character) Modifier(category string) float32 { return c.machine().Modifier(category) }

// Dispel ends the effects that grant a tag, or one under it.
func (c *Character) Dispel(tag string) { c.machine().Dispel(tag) }

// RemoveEffect ends an effect, with all of its stacks.
func (c *Character) RemoveEffect(effect string) { c.machine().RemoveEffect(effect) }

// Effect returns how many stacks of an effect the character has, and the time
// that they have left, which may be ability.Endless.
func (c *Character) Effect(effect string) (stacks int, left time.Duration) {
	return c.machine().Effect(effect)
}

// Interrupt ends an activation without completing it. It does nothing, and
// returns false, if that activation has already ended.
func (c *Character) Interrupt(g components.Generation) bool { return c.machine().Interrupt(g) }

// ReduceCooldown takes time off an ability's running cooldown.
func (c *Character) ReduceCooldown(ability string, by time.Duration) {
	c.machine().ReduceCooldown(ability, by)
}

// ResetCooldown gives back all of an ability's charges.
func (c *Character) ResetCooldown(ability string) { c.machine().ResetCooldown(ability) }

// IgnoreCooldowns is a debug switch under which the character starts none.
func (c *Character) IgnoreCooldowns(ignore bool) { c.machine().IgnoreCooldowns(ignore) }

// Refund gives back the cost and the charge that an activation paid. It does
// nothing, and returns false, the second time, and once a newer activation has
// paid for the same ability or started the same cooldown.
func (c *Character) Refund(g components.Generation) bool { return c.machine().Refund(g) }

// Grant lets the character use an ability, until it is revoked.
func (c *Character) Grant(ability string) { c.machine().Grant(ability) }

// Revoke takes an ability away, out of any slot too, and interrupts it if it is running.
func (c *Character) Revoke(ability string) { c.machine().Revoke(ability) }

// Equip puts an ability in a slot, or for "" empties it. An ability.Item is a new one. An ability that this leaves
// with nothing to start it is interrupted, and its cooldown runs on.
func (c *Character) Equip(slot, ability string) { c.machine().Equip(slot, ability) }

// Swap exchanges what is in two slots, by the rules of Equip.
func (c *Character) Swap(a, b string) { c.machine().Swap(a, b) }

// Equipped returns the name of the ability in a slot, or "".
func (c *Character) Equipped(slot string) string { return c.machine().Equipped(slot) }

// Emit completes the running abilities that await an event, then starts those
// that it triggers. Up to 11 can start in one command. Nothing need listen for an event,
// but a tag that just misses a Trigger or an Await is a mistake.
func (c *Character) Emit(e ability.Event) {
	c.w.actors.Abilities.CheckEvent(e.Tag)
	c.machine().Emit(e)
}

// Casting returns the newest running ability that is not a combo.
func (c *Character) Casting() (cast Cast, ok bool) { return c.machine().Casting() }

// Combo returns the step of the running combo.
func (c *Character) Combo() (ComboStep, bool) { return c.machine().ComboStep() }

// Cooldown returns the state of an ability's cooldown.
func (c *Character) Cooldown(ability string) Gauge { return c.machine().Cooldown(ability) }

// ItemAttribute returns one of the attributes that the ability.Item in a slot carries, in hand or not.
// It is zero if the slot has no item that carries the attribute.
func (c *Character) ItemAttribute(slot, attribute string) float32 {
	return c.actor.ItemAttribute(slot, attribute)
}

// Drop puts down the ability.Item in a slot, on the server, as a character does when it dies. It
// reports whether the slot had an item. For a drop that the player predicts, use ability.Drop.
func (c *Character) Drop(slot string) bool {
	return c.w.core.Serves("Drop") && c.actor.Drop(slot, engine.Placement{})
}
