package compile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

func (c *compiler) guard(a *rules.Ability) {
	g := a.Guard
	if g == nil {
		return
	}
	c.require(a.Channel > 0 || a.Hold || a.Await != "", "its Guard would never be up: it needs a Channel, a Hold or an Await")
	c.require(g.Arc >= 0 && g.Arc <= 3.15, "a Guard's Arc is in radians to either side, up to pi, not %v", g.Arc)
	c.require(g.Stops < 2*ability.Projectiles, "its Guard Stops an unknown kind of attack")
	c.require(g.Stamina != "" || g.Cost == 0 && len(g.Broken) == 0, "a Guard's Cost and Broken need a Stamina")
	c.require(g.Parry > 0 || len(g.Stagger) == 0, "a Guard's Stagger needs a Parry")
	c.shares("a Guard's Passes", g.Passes)
	c.positive("a Guard's Cost", g.Cost)
	c.durations("Parry", g.Parry)
	c.brief("Parry", g.Parry, moment)
	a.Defence = rules.Defence{Cos: -2, Cost: cmp.Or(g.Cost, 1), ParryTicks: c.Ticks(g.Parry), Stamina: -1, Broken: c.effectList(g.Broken), Stagger: c.effectList(g.Stagger)}
	if g.Arc < 3.14 {
		_, a.Defence.Cos = geom.SinCos(cmp.Or(g.Arc, math.Pi/2))
	}
	if g.Stamina != "" {
		a.Defence.Stamina = find(c, &c.Attributes, g.Stamina)
		c.note(&c.uses.drained, g.Stamina)
	}
}

func (c *compiler) effectList(names []string) (indices []uint16) {
	c.require(len(names) <= wire.MaxEffects, "a Guard may give up to %d effects at once", wire.MaxEffects)
	for _, name := range names {
		indices = append(indices, uint16(find(c, &c.Effects, name)))
	}
	return indices
}

// sustain finds an ability's sustained section on a kind's rig, if that has its montage.
func (c *compiler) sustain(k *rules.Kind, kind string, a *rules.Ability) (s rules.Sustained) {
	if a.Sustain == nil {
		return s
	}
	c.where = fmt.Sprintf("ability %q", a.Name)
	c.require(a.Combo != nil || a.Montage != "" && !a.Instant, "its Sustain needs a Combo, or a Montage and a Cast, Hold, Await or Channel")
	c.require(!a.Sustain.Loop || a.Sustain.At == 0, "a Sustain may Loop or stop At a time, not both")
	if c.durations("At", a.Sustain.At); k.Montages[a.Index] < 0 {
		return s
	}
	c.where = fmt.Sprintf("ability %q on kind %q", a.Name, kind)
	montage := k.Rig.Montages()[k.Montages[a.Index]]
	s.Section = slices.IndexFunc(montage.Sections, func(s anim.SectionInfo) bool { return s.Name == a.Sustain.Section })
	if c.require(s.Section >= 0, "the montage %q has no section %q%s", montage.Name, a.Sustain.Section, nearest(a.Sustain.Section, montage.Sections, sectionName)) {
		length := montage.Sections[s.Section].Length
		s.At = cmp.Or(anim.TimeOf(a.Sustain.At), length)
		c.require(s.At <= length, "its Sustain is At %v, and section %q lasts %v", a.Sustain.At, a.Sustain.Section, length.Duration())
		c.require(a.Combo == nil || slices.ContainsFunc(a.Combo.Steps, func(s ability.Step) bool { return s.Section == a.Sustain.Section }),
			"it sustains the section %q, which no step plays", a.Sustain.Section)
	}
	return s
}
