package systems

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// ComboStep is a running combo, as a HUD shows it.
type ComboStep struct {
	Ability, Section string
	// Length counts the steps so far, this one included.
	Length int
	// Progress, Opens and Closes are shares of the section's length. Opens and
	// Closes are 1 in a step that cannot go on.
	Progress, Opens, Closes float32
	// Buffered is true once a press has been kept, and Hit once the step has landed.
	Buffered, Hit bool
}

// Combo returns the step of the running combo.
func (c *Character) Combo() (ComboStep, bool) {
	_, link := c.link()
	if link == nil {
		return ComboStep{}, false
	}
	a, length := c.comboAbility(), float32(max(link.Length, 1))
	s := ComboStep{
		Ability: a.Name, Section: a.Combo.Steps[c.combo.Step].Section, Length: int(c.combo.Length),
		Progress: float32(c.animation.State.MontageTime) / length, Opens: 1, Closes: 1,
		Buffered: c.combo.Buffered != 0, Hit: c.combo.Hit,
	}
	if len(link.Next) > 0 && !c.atMaxLength(a) {
		s.Opens, s.Closes = float32(link.Open)/length, float32(link.Close)/length
	}
	return s, true
}

func (c *Character) comboAbility() *rules.Ability {
	for slot := range c.rules.Slots {
		if c.combo.Generation != 0 && c.abilities.Running[slot].Generation == c.combo.Generation {
			return c.runningIn(slot)
		}
	}
	return nil
}

// link returns the running combo and its present step, or nils.
func (c *Character) link() (*rules.Chain, *rules.Link) {
	if c.combo.Generation == 0 {
		return nil, nil
	}
	a := c.comboAbility()
	if a == nil || !c.playing(a) {
		return nil, nil
	}
	chain := c.kind.Chains[a.Index]
	if chain == nil || int(c.combo.Step) >= len(chain.Links) {
		return nil, nil
	}
	return chain, &chain.Links[c.combo.Step]
}

func (c *Character) comboYieldsTo(a *rules.Ability) bool {
	_, link := c.link()
	return link != nil && slices.Contains(link.CancelledBy, a.Index) && c.animation.State.MontageTime >= link.Cancel
}

func (c *Character) atMaxLength(a *rules.Ability) bool {
	return a.Combo.MaxLength > 0 && int(c.combo.Length) >= a.Combo.MaxLength
}

func (c *Character) beginStep(slot int, a *rules.Ability, step int) {
	c.w.core.ComboSteps++
	*c.combo = components.Combo{Generation: c.combo.Generation, Step: uint8(step), Length: c.combo.Length + 1}
	c.kind.Rig.Play(&c.animation.State, c.kind.Montages[a.Index], c.kind.Chains[a.Index].Links[step].Section)
	c.abilities.Running[slot].Pulses++
	c.run(a.Do, a, c.abilities.Running[slot], a.Trigger)
}

// advanceCombo keeps a press, then takes the kept press if the window is open.
// So whichever of the two comes first, the combo advances exactly once.
func (c *Character) advanceCombo(slot int, a *rules.Ability) {
	_, link := c.link()
	if link == nil { // another montage has replaced this one
		c.end(slot, true)
		return
	}
	own := c.buttons(a)
	button := func(b rules.Branch) ability.Button { return cmp.Or(b.Button, own) }
	now, landed := c.animation.State.MontageTime, c.combo.Hit
	if now >= link.Listen && now <= link.Close && !c.atMaxLength(a) {
		pressed := c.input.Pressed
		if a.Repeat && c.combo.Buffered == 0 {
			pressed |= c.input.Held & own
		}
		for i := len(link.Next) - 1; i >= 0; i-- {
			if pressed&button(link.Next[i]) != 0 {
				c.combo.Buffered = uint8(i + 1)
			}
		}
	}
	if kept := int(c.combo.Buffered) - 1; kept >= 0 && kept < len(link.Next) && now >= link.Open && now <= link.Close {
		// Of the branches on the kept button, the first that is open is taken.
		for _, b := range link.Next[kept:] {
			if button(b) == button(link.Next[kept]) && (landed || !b.NeedsHit) {
				c.beginStep(slot, a, b.Link)
				return
			}
		}
	}
	if now >= link.Length {
		c.end(slot, false)
	}
}
