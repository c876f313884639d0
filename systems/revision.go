package systems

import "github.com/afterblow/afterblow/internal/core/wire"

// A character's numbers change between two of its commands, the same two on both sides,
// since each command names its revision. So a retune corrects nobody.

// useRevision points the character at the numbers that its Clock names.
func (c *Character) useRevision() {
	c.rules = c.w.rules.At(c.clock.Revision)
	c.kind = &c.rules.Kinds.All[c.kindIndex]
}

// revision returns the one that the character's next command is to run under.
func (c *Character) revision() uint32 {
	switch {
	case !c.w.core.Server:
		return uint32(c.command[wire.CmdRevision])
	case c.player != nil:
		return c.player.seat.Revision()
	}
	return c.w.rules.Revision
}

// retune begins a command, after a correction may have changed the Clock.
func (c *Character) retune() {
	c.useRevision()
	next, was := c.revision(), c.values()
	if next <= c.clock.Revision {
		return
	}
	c.clock.Revision = next
	c.useRevision()
	for _, i := range c.kind.Attributes {
		c.w.core.Reads.Attribute(c.rules, i)
		a, at := c.values().At(i)
		// What nothing has moved, such as a speed or a full magazine, follows its Initial.
		if a.Base[at] == wholeSteps(float64(was.Initial(i))) || a.Base[at] == was.Initial(i) {
			a.Base[at] = wholeSteps(float64(c.values().Initial(i)))
		}
		a.Base[at] = max(a.Base[at], c.rules.Attributes.All[i].Min)
	}
	for at, e := range c.lasting() {
		c.effects.Slots[at].Stacks = min(c.effects.Slots[at].Stacks, uint8(e.MaxStacks))
	}
	c.derive()
}
