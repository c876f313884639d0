package ability

import (
	"time"

	"github.com/afterblow/afterblow/ecs"
)

// Attributes that every game has. A game may declare any of them itself.
const (
	// Health is what damage takes; at zero the character dies. By default it
	// runs from 0 to 100 and everyone sees it.
	Health = "Health"
	// MoveSpeed is in metres a second, 6 by default.
	MoveSpeed = "MoveSpeed"
	// CooldownFlat, in seconds, comes off a cooldown as it starts.
	CooldownFlat = "CooldownFlat"
	// CooldownPercent, from 0 to 100, then comes off what is left.
	CooldownPercent = "CooldownPercent"
)

// Attribute declares a number that characters have, in steps of 1/256.
type Attribute struct {
	Name string
	// Initial is the value at each spawn and respawn. Left unset, Health starts at its Max,
	// MoveSpeed as near to 6 as it may, and the Limit of either where that one does. In Go, Zero says zero.
	Initial float32 `unset:"its default" zero:"1"`
	// Min and Max lie within a million of zero.
	Min, Max float32
	// Limit names another attribute that also caps this one, as a maximum
	// health does.
	Limit string
	// Visibility cannot be ServerOnly, since the owner predicts it.
	Visibility ecs.Visibility
	// PerKind gives it only to the kinds that list it in their Attributes, and costs
	// the others nothing. For them it stays as near to zero as its limits allow.
	PerKind bool
	// Absorbs is the share of damage that comes out of it before any comes out of Health:
	// 1 for a shield, less for armour. Several take their turns in the order of declaration.
	Absorbs float32
}

// Endless is the Duration of an effect that lasts until it is dispelled.
const Endless time.Duration = -1

// Effect declares something that is applied to a character. It runs on the
// command clock of that character, whose client predicts its end.
type Effect struct {
	Name string
	// Duration is zero for an instant effect.
	Duration time.Duration
	// Period makes Add and Damage happen at the end of each period. Without
	// one they happen on application.
	Period time.Duration

	// Add changes attributes for good.
	Add Amounts
	// Damage goes through the damage path, on the server, from the effect's source.
	// So does Heal.
	Damage, Heal float32

	// Bonus, Grants and Modifiers last as long as the effect.
	Bonus     Amounts
	Grants    []string
	Modifiers Modifiers

	// MaxStacks is how many applications count at once. Unset, it is one. Each
	// stack adds its amounts and multiplies its modifiers.
	MaxStacks int `unset:"one"`
	// KeepTimer stops a further application from refreshing the duration.
	KeepTimer bool
	// BlockedBy lists the tags that make a character immune.
	BlockedBy []string
	// Dispels removes, on application, the effects that grant any of these tags.
	Dispels []string
	// SurvivesDeath keeps the effect through a death, which otherwise ends it.
	SurvivesDeath bool
}

// Dose changes one application of an effect, as a flash that is seen from afar is short and weak.
// A character that has the effect already keeps the later end and the greater strength.
type Dose struct {
	// Duration takes the place of the effect's own, unless the effect is instant or Endless.
	Duration time.Duration `unset:"the effect's own"`
	// Strength scales the effect's Add, Damage, Heal and Bonus, and how far its Modifiers lie from
	// one. It is kept in steps of 1/256, up to 100. Unset, it is one.
	Strength float32 `unset:"one"`
}
