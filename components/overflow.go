package components

// Overflow is on the characters of a game that declares more of something than
// the other components have room for. Read it through systems.Character.
type Overflow struct {
	// Tags, Attributes and Granted go on from where those of the other components end.
	Tags       MoreTags
	Attributes [4]Attributes
	Granted    [15]uint64

	// With over 64 cooldowns, effects or abilities, a character has only those that it
	// is using, each in any element of Cooldowns.Timers, Effects.Slots or
	// Abilities.Paid. These give each element's index plus one, or zero.
	TimerKeys, EffectKeys, PaidKeys [MaxEffects]uint16
}

// MoreTags goes on from where Tags ends.
type MoreTags [30]uint64
