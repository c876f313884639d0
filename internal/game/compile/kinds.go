package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/rules"
)

func (c *compiler) kinds() {
	kinds := c.game.Kinds
	if len(kinds) == 0 {
		kinds = []afterblow.Kind{{Name: "character"}}
	}
	chains := map[*anim.Rig][]*rules.Chain{} // which the kinds with one rig share
	for _, def := range kinds {
		k := declare(c, &c.Kinds, def.Name, 255, rules.Kind{Rig: def.Rig})
		c.movement(k, def.Movement)
		c.kindAttributes(k, def)
		c.loadout(k, def)
		for i := range c.Abilities.All {
			c.animate(k, def.Name, &c.Abilities.All[i], chains[k.Rig])
			if c.Sustains {
				k.Sustained = append(k.Sustained, c.sustain(k, def.Name, &c.Abilities.All[i]))
			}
		}
		chains[k.Rig] = k.Chains
	}
}

func (c *compiler) loadout(k *rules.Kind, def afterblow.Kind) {
	names := def.Abilities
	if names == nil {
		names = c.Abilities.Names
	}
	for _, name := range names {
		k.Granted.Add(find(c, &c.Abilities, name))
	}
	for _, slot := range slices.Sorted(maps.Keys(def.Slots)) {
		k.Equipped[find(c, &c.SlotButtons, slot)] = uint16(find(c, &c.Abilities, def.Slots[slot]) + 1)
	}
}

func (c *compiler) movement(k *rules.Kind, m afterblow.Movement) {
	c.positive("each number in Movement", m.Radius, m.Height, m.CrouchHeight, m.CrouchSpeed, m.StepHeight,
		m.MaxSlope, m.Acceleration, m.AirAcceleration, m.JumpSpeed, m.Gravity, m.ClimbSpeed, m.SwimSpeed, m.Mantle)
	c.require(!slices.Contains([]float32{m.Radius, m.Height, m.CrouchHeight}, ability.Zero), "Radius, Height and CrouchHeight cannot be zero")
	_, cos := geom.SinCos(orUnset(m.MaxSlope, 0.8))
	k.Standing = walk.Body{Radius: cmp.Or(m.Radius, 0.35), Height: cmp.Or(m.Height, 1.8), StepHeight: orUnset(m.StepHeight, 0.35), MinGroundY: cos}
	k.Crouching = k.Standing
	k.Crouching.Height = cmp.Or(m.CrouchHeight, k.Standing.Height/1.5)
	c.require(m.MaxSlope < 1.5, "MaxSlope is in radians, and must be under 1.5")
	c.require(k.Crouching.Height <= k.Standing.Height, "CrouchHeight is above Height")
	k.Still, k.Solid, k.Jump, k.Crouch = m.Off, m.Solid, m.Jump, m.Crouch
	c.layers(k, m)
	k.CrouchSpeed, k.JumpSpeed = orUnset(m.CrouchSpeed, 0.5), orUnset(m.JumpSpeed, 6.5)
	k.ClimbSpeed, k.SwimSpeed, k.Mantle = orUnset(m.ClimbSpeed, 3), orUnset(m.SwimSpeed, 0.6), m.Mantle
	k.GroundGain, k.AirGain = orUnset(m.Acceleration, 50)*c.Seconds, orUnset(m.AirAcceleration, 10)*c.Seconds
	k.Gravity = orUnset(m.Gravity, 20) * c.Seconds
	if k.Rig != nil {
		b := k.Rig.Bounds()
		k.Bounds = geom.Sphere{Center: geom.Vec3{Y: b.Center.Y}, Radius: b.Radius + geom.Vec3{X: b.Center.X, Z: b.Center.Z}.Len()}
	}
	k.Lean, k.Twist, k.LeanLeft, k.LeanRight = m.Lean, m.Twist, m.LeanLeft, m.LeanRight
	c.require(m.Lean >= 0 && m.Lean <= 1, "Lean must lie from 0 to 1 m")
	c.require(m.Twist >= 0 && m.Twist <= 3.15, "Twist must lie from 0 to pi radians")
	c.require(m.Mantle == 0 || m.Jump != 0, "Mantle needs a Jump button, which is held to mantle")
	c.require(m.Lean > 0 == (m.LeanLeft|m.LeanRight != 0), "Lean goes with a LeanLeft or a LeanRight button")
	if m.LeanLeft != 0 && m.LeanLeft == m.LeanRight {
		c.warn(use{where: c.where}, "its LeanRight is the same button as its LeanLeft, so the two cancel out")
	}
	c.require(m.Twist == 0 || k.Rig != nil && k.Rig.CanTwist(), "Twist needs a Rig whose aim has a waist")
	if m.Lean > 0 && (k.Rig == nil || !k.Rig.CanTwist()) { // a rig's own bounds allow for any turn of its waist
		k.Bounds.Radius = max(k.Bounds.Radius, k.Standing.Radius) + 2*m.Lean
	}
}

// layers gives each layer a bit, in the order in which the kinds name them.
func (c *compiler) layers(k *rules.Kind, m afterblow.Movement) {
	var names []string
	for _, def := range c.game.Kinds {
		if layer := def.Movement.Layer; layer != "" && !slices.Contains(names, layer) {
			names = append(names, layer)
		}
	}
	c.require(len(names) <= 64, "a game may have at most 64 layers")
	c.require(m.Solid || m.Layer == "" && len(m.Passes) == 0 && !m.PassesAllies, "Layer, Passes and PassesAllies are for a kind that is Solid")
	if k.PassesAllies = m.PassesAllies; m.Layer != "" {
		k.Layer = 1 << slices.Index(names, m.Layer)
	}
	for _, layer := range m.Passes {
		i := slices.Index(names, layer)
		if c.require(i >= 0, "it Passes %q, which is no kind's Layer%s", layer, hint(i < 0, layer, names)); i >= 0 {
			k.Passes |= 1 << i
		}
	}
}

// orUnset returns a declared number, or for one that is unset its default.
func orUnset(declared, unset float32) float32 {
	if declared == ability.Zero {
		return 0
	}
	return cmp.Or(declared, unset)
}

// animate finds an ability's montage on a kind's rig. Only a kind that spawns
// with the ability must have it.
func (c *compiler) animate(k *rules.Kind, kind string, a *rules.Ability, shared []*rules.Chain) {
	name, montage := a.Montage, -1
	if a.Combo != nil {
		name = a.Combo.Montage
	}
	if k.Rig != nil {
		montage = slices.IndexFunc(k.Rig.Montages(), func(m anim.MontageInfo) bool { return m.Name == name })
	}
	lacking := montage < 0 && (name != "" || a.Combo != nil) && (k.Granted.Has(a.Index) || slices.Contains(k.Equipped[:], uint16(a.Index+1)))
	var chain *rules.Chain
	switch {
	case lacking:
		c.where = fmt.Sprintf("ability %q on kind %q", a.Name, kind)
		var known []anim.MontageInfo
		if k.Rig != nil {
			known = k.Rig.Montages()
		}
		c.require(false, "the kind has no Rig with the montage %q%s", name, nearest(name, known, func(m anim.MontageInfo) string { return m.Name }))
	case a.Combo == nil || montage < 0:
	case shared != nil:
		chain = shared[a.Index]
	default:
		c.where = fmt.Sprintf("ability %q on kind %q", a.Name, cmp.Or(c.kindWith(a.Name, k.Rig), kind))
		chain = c.chain(k.Rig, k.Rig.Montages()[montage], a)
		c.steps(a)
	}
	k.Montages, k.Chains = append(k.Montages, montage), append(k.Chains, chain)
}

// kindWith returns the first kind on a rig that spawns with an ability, if there is one.
func (c *compiler) kindWith(name string, rig *anim.Rig) string {
	for _, k := range c.game.Kinds {
		if k.Rig == rig && (k.Abilities == nil || slices.Contains(k.Abilities, name) || slices.Contains(slices.Collect(maps.Values(k.Slots)), name)) {
			return k.Name
		}
	}
	return ""
}

// steps checks a combo's impacts, which are the same on every kind, once.
func (c *compiler) steps(a *rules.Ability) {
	if !c.linked[a] {
		c.where, c.linked[a] = fmt.Sprintf("ability %q", a.Name), true
		for _, step := range a.Combo.Steps {
			c.impact(step.Impact)
		}
	}
}

func sectionName(s anim.SectionInfo) string { return s.Name }

func (c *compiler) chain(rig *anim.Rig, montage anim.MontageInfo, a *rules.Ability) *rules.Chain {
	combo := a.Combo
	chain := &rules.Chain{Socket: -1}
	for i, socket := range rig.Sockets() {
		if socket.Name == combo.Socket {
			chain.Socket = i
		}
	}
	c.require(len(combo.Steps) >= 1 && len(combo.Steps) <= 255, "a Combo needs from 1 to 255 Steps")
	c.require(combo.MaxLength >= 0 && combo.MaxLength <= 255, "MaxLength must lie from 0 to 255")
	c.durations("Buffer and Window", combo.Buffer, combo.Window)
	stepOf := func(section string) int {
		return slices.IndexFunc(combo.Steps, func(s ability.Step) bool { return s.Section == section })
	}
	for i := range combo.Steps {
		step := &combo.Steps[i]
		section := slices.IndexFunc(montage.Sections, func(s anim.SectionInfo) bool { return s.Name == step.Section })
		if !c.require(section >= 0, "the montage %q has no section %q%s", montage.Name, step.Section, nearest(step.Section, montage.Sections, sectionName)) {
			return nil
		}
		c.require(stepOf(step.Section) == i, "two steps play the section %q", step.Section)
		link := c.link(a, step, montage.Sections[section])
		link.Section = section
		c.require(!link.Strikes || chain.Socket >= 0, "the rig has no socket %q%s", combo.Socket, nearest(combo.Socket, rig.Sockets(), func(s anim.Shape) string { return s.Name }))
		for _, b := range step.Next {
			next := rules.Branch{Button: b.Button, Link: stepOf(b.Section), NeedsHit: b.NeedsHit}
			c.require(next.Link >= 0, "step %q leads to %q, which is not a step%s", step.Section, b.Section,
				nearest(b.Section, combo.Steps, func(s ability.Step) string { return s.Section }))
			c.require(!b.NeedsHit || link.Strikes, "a branch of step %q needs a hit, but it has no %q notify", step.Section, ability.HitNotify)
			link.Next, chain.Buttons = append(link.Next, next), chain.Buttons|next.Button
		}
		link.Own = i == 0
		chain.Links = append(chain.Links, link)
	}
	for _, link := range chain.Links {
		for _, b := range link.Next {
			if b.Link >= 0 {
				next := &chain.Links[b.Link]
				next.Buttons, next.Own = next.Buttons|b.Button, next.Own || b.Button == 0
			}
		}
	}
	return chain
}

func (c *compiler) link(a *rules.Ability, step *ability.Step, section anim.SectionInfo) rules.Link {
	combo, heldToEnd := a.Combo, a.Sustain != nil && a.Sustain.Section == step.Section && a.Sustain.At == 0
	at := func(name string, otherwise anim.Time) (anim.Time, bool) {
		for _, n := range section.Notifies {
			if n.Name == name {
				return n.At, true
			}
		}
		return otherwise, false
	}
	link := rules.Link{Impact: &step.Impact, Length: section.Length, Close: section.Length}
	var opens bool
	link.Hit, link.Strikes = at(ability.HitNotify, 0)
	link.HitEnd, _ = at(ability.HitEndNotify, link.Hit)
	link.Open, opens = at(ability.WindowNotify, section.Length)
	link.Cancel, _ = at(ability.CancelNotify, link.Open)
	if combo.Buffer > 0 {
		link.Listen = link.Open - anim.TimeOf(combo.Buffer)
	}
	if combo.Window > 0 {
		link.Close = link.Open + min(anim.TimeOf(combo.Window), section.Length-link.Open)
	}
	for _, name := range step.CancelledBy {
		link.CancelledBy = append(link.CancelledBy, find(c, &c.Abilities, name))
	}
	c.require(opens || heldToEnd || len(step.Next) == 0, "section %q has no %q notify, so its step cannot go on", section.Name, ability.WindowNotify)
	c.require(link.Open >= link.Hit && link.HitEnd >= link.Hit, "in section %q, the %q and %q notifies may not come before %q",
		section.Name, ability.WindowNotify, ability.HitEndNotify, ability.HitNotify)
	return link
}
