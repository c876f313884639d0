// Package ability is what a game declares that its characters can do.
//
//   - An instant, cast, channelled, held or triggered ability: [Def].
//   - What it does: [Shot], [Burst], [Cone], [Launch], [Place], [Dash], [Heal], [Add],
//     [Apply], [Cue], [Sound], [All], or the game's own [Func], which is handed a [Context].
//   - An attack of the game's own: [Context], [Query], [Impact].
//   - Weapons that are swapped and picked up: [Slot], [Equip], [Swap], [Grant], [Revoke], [Item].
//   - Melee: [Combo], [Guard], [Sustain], [Warp]. When a blow lands: [Landing].
//   - Numbers and what changes them over time: [Attribute], [Effect], [Modifiers].
//   - What a player or a monster asks for: [Input], [Button], [Axis].
//
// A tag is a dotted name. "State.Casting" matches "State" too. Tags and
// modifier keys need no declaration beyond their use in a Def or an Effect.
package ability

import "time"

// Tags and modifier categories that the framework itself reads or sets.
const (
	// Dead is on a character from its death to its respawn, and blocks every
	// ability.
	Dead = "State.Dead"
	// Invulnerable blocks damage, and the effects that come with it.
	Invulnerable = "State.Invulnerable"

	// MoveSpeedModifier multiplies the MoveSpeed attribute. At zero the
	// character cannot jump either.
	MoveSpeedModifier = "Modifier.MoveSpeed"
	// CooldownRateModifier is how fast cooldowns run, by default.
	CooldownRateModifier = "Modifier.CooldownRate"
	// FireRateModifier is the category for a weapon's Cooldown.Rate.
	FireRateModifier = "Modifier.FireRate"
)

// Def declares an ability. With no Cast, Hold, Await, Channel or Combo it is
// instant. Otherwise it runs through those of the following that it has:
//
//	press -> Start -> Cast -> Hold or Await -> cost and cooldown -> Do, or Channel
//
// An activation that is interrupted before it has paid costs nothing and
// starts no cooldown. An ability cannot start while it is already running,
// unless it Cancels a tag that it Owns.
type Def struct {
	Name string
	// Button starts it, as does that of any Slot that it is in. A client cannot start
	// an ability that has neither.
	Button Button
	// Repeat starts it again whenever it is ready and the button is held.
	Repeat bool
	// Trigger is the tag of an Event that starts it.
	Trigger string

	// Cast is the time from the press to completion.
	Cast time.Duration
	// Hold completes the ability when the button is released; a release during
	// the Cast interrupts it. With a Channel, it only ends the channel early.
	Hold bool
	// Await is the tag of an Event that completes the ability.
	Await string
	// Timeout, from the press, interrupts a Hold or an Await. Unset, it waits for ever.
	Timeout time.Duration `unset:"no limit"`
	// Channel keeps the ability running for this long after it has paid, with
	// Do running at the end of each Pulse.
	Channel time.Duration
	// Pulse is the time between two runs of Do in a Channel. Unset, it is the whole Channel.
	Pulse time.Duration `unset:"the whole channel"`
	// Combo makes the ability a chain of swings, paid for at the first.
	Combo *Combo
	// Montage is played from its first section at the press, and stopped by an
	// interruption.
	Montage string
	// Sustain holds or loops one section of that montage, or of the Combo's.
	Sustain *Sustain
	// Guard blocks and parries while the ability runs.
	Guard *Guard
	// Item makes the ability a thing that can be dropped and picked up.
	Item *Item

	Cooldown Cooldown
	// Cost is taken from attributes as the cooldown starts.
	Cost Amounts

	// Requires and BlockedBy are tags that the character must have all of, and
	// none of, at the press.
	Requires, BlockedBy []string
	// Owns and While are tags and modifiers that last as long as the activation.
	Owns  []string
	While Modifiers
	// Cancels interrupts the running abilities that own any of these tags.
	Cancels []string
	// InterruptedBy ends this ability when the character gains any of these
	// tags, and blocks it meanwhile.
	InterruptedBy []string

	// Start runs at the press, and Do on completion, at each pulse of a channel
	// or as each step of a combo begins. Either may be nil.
	Start, Do Action
}

// Cooldown is how often an ability can be used. The zero value is none.
type Cooldown struct {
	// Time is how long one charge takes to come back. All of the charges
	// together may take up to 30 minutes.
	Time time.Duration
	// Charges is how many uses can be stored. Unset, it is one.
	Charges int `unset:"one"`
	// Group shares one timer among the abilities that name it. They must agree
	// on Charges, Rate and SurvivesDeath.
	Group string
	// Rate is the modifier category that sets how fast it runs. The default is
	// CooldownRateModifier; with any other, the CooldownFlat and
	// CooldownPercent attributes do not apply.
	Rate string
	// SurvivesDeath keeps it running through a respawn, which otherwise resets it,
	// and through its player's change of character.
	SurvivesDeath bool
}

// Amounts maps attributes, by name, to quantities.
type Amounts map[string]float32

// Modifiers maps keys such as "Modifier.MoveSpeed.Casting" to factors. A
// category's value is the product of everything at and under it, with a
// negative factor counting as zero, up to 1,000.
type Modifiers map[string]float32

// Reason is why an ability did not start.
type Reason uint8

// The reasons for a refusal.
const (
	NotGranted Reason = iota + 1
	OnCooldown
	Blocked    // by a tag
	MissingTag // that it requires
	CannotAfford
	Busy // it is running already, or too much else is
)

var reasons = [...]string{"accepted", "not granted", "on cooldown", "blocked", "missing tag", "cannot afford", "busy"}

// String returns the reason in words.
func (r Reason) String() string {
	if int(r) >= len(reasons) {
		return "refused"
	}
	return reasons[r]
}
