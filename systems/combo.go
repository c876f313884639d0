package systems

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/anim"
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
	now, landed := c.animation.State.MontageTime, c.combo.Hit
	pressed := c.input.Pressed
	if pressed != 0 && !c.within(link.Listen, link.Close) {
		pressed = 0
	}
	// A click is held for a while too, so a held button counts only in the window itself.
	if a.Repeat && c.combo.Buffered == 0 && c.input.Held&own != 0 && c.within(link.Open, link.Close) {
		pressed |= c.input.Held & own
	}
	for i := len(link.Next) - 1; i >= 0 && !c.atMaxLength(a); i-- {
		b := &link.Next[i]
		if button := cmp.Or(b.Button, own); (landed || !b.NeedsHit || now < link.HitEnd) && now <= link.Close {
			if c.branching |= button &^ c.input.Pressed; pressed&button != 0 {
				c.combo.Buffered, c.branching = uint8(i+1), c.branching|button
			}
		}
	}
	// The first command in or past the window takes a kept press, so no rate can skip it.
	if kept := int(c.combo.Buffered) - 1; kept >= 0 && kept < len(link.Next) && now >= link.Open {
		// Of the branches on the kept button, the first that is open is taken.
		for _, b := range link.Next[kept:] {
			if cmp.Or(b.Button, own) == cmp.Or(link.Next[kept].Button, own) && (landed || !b.NeedsHit) {
				c.beginStep(slot, a, b.Link)
				return
			}
		}
		if now >= link.Close {
			c.combo.Buffered = 0
		}
	}
	if now >= link.Length {
		c.end(slot, false)
	}
}

// within reports whether this command lies in a part of the playing section, or will pass
// over the whole of that.
func (c *Character) within(from, to anim.Time) bool {
	ahead := c.animation.State
	return ahead.MontageTime <= to && (ahead.MontageTime >= from || c.kind.Rig.Advance(&ahead, 0, c.w.rules.Tick).To > to)
}
