package systems

// SetUnpruned makes every rewind in a world test every character.
func SetUnpruned(w *World, on bool) { w.core.Unpruned = on }

// IsStill reports whether the built-in systems pass a monster over. It does not look at the monster, which could wake it.
func IsStill(c *Character) bool { return !c.actor.Awake() }

// Attributes returns a character's, without the world's learning that a game has had them in hand.
func Attributes(c *Character) any { return *c.actor.Abilities.Attributes }
