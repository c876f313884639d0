package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems/movement"
)

// declaredEffects returns the game's effects, and an endless one for each tag that a zone or a
// movement mode gives. Such an effect has its tag's name, and the game may declare it, to add to it.
func (c *compiler) declaredEffects() []ability.Effect {
	var tags []string
	for _, n := range c.Nodes {
		if n.Zone != nil && n.Zone.Tag != "" {
			tags = append(tags, n.Zone.Tag)
			tags = append(tags, map[string][]string{
				level.Ladder: {movement.Climbing}, level.Water: {movement.Swimming, movement.Mantling}, level.Ledge: {movement.Mantling},
			}[n.Zone.Tag]...)
		}
	}
	if slices.ContainsFunc(c.game.Kinds, func(k afterblow.Kind) bool { return k.Movement.Mantle > 0 }) {
		tags = append(tags, movement.Mantling)
	}
	slices.Sort(tags)
	all := slices.Clone(c.game.Effects)
	for _, tag := range slices.Compact(tags) {
		i := slices.IndexFunc(all, func(e ability.Effect) bool { return e.Name == tag })
		if i < 0 {
			i, all = len(all), append(all, ability.Effect{Name: tag, Duration: ability.Endless})
		}
		c.where = fmt.Sprintf("effect %q", tag)
		c.require(all[i].Duration == ability.Endless, "a zone or a movement mode gives the tag of that name, so its Duration must be Endless")
		all[i].Grants = append(slices.Clip(all[i].Grants), tag)
	}
	return all
}

func (c *compiler) zones() {
	c.Zones, c.ZoneEffects = nil, nil
	for i, n := range c.Nodes {
		if n.Zone == nil {
			continue
		} else if c.Zones == nil {
			c.Zones = make([]rules.Zone, len(c.Nodes))
		}
		c.where, c.Zones[i].Zone = fmt.Sprintf("node %q", n.Name), n.Zone
		c.require(n.Trigger != nil && n.Body == nil, "it has a Zone, and so needs a Trigger and no Body")
		c.require(n.Zone.Tag != "" || n.Zone.Effect != "", "its Zone needs a Tag or an Effect")
		c.require(n.Zone.For <= level.Enemies, "its Zone is For an unknown Side")
		for _, mode := range []string{level.Ladder, level.Water, level.Ledge} {
			if tag := n.Zone.Tag; tag != mode && (strings.EqualFold(tag, mode) || strings.EqualFold("Zone."+tag, mode)) {
				c.warn(use{where: c.where}, "its Zone's tag %q starts no movement mode; the nearest is %q", tag, mode)
			}
		}
		for _, name := range []string{n.Zone.Tag, n.Zone.Effect} {
			if _, known := c.Effects.Index[name]; name == "" || !known && find(c, &c.Effects, name) == 0 {
				continue
			}
			e := c.Effects.Index[name]
			c.note(&c.uses.applied, name)
			c.require(c.Effects.All[e].Duration != 0, "the effect %q of its Zone needs a Duration", name)
			if c.Zones[i].Effects = append(c.Zones[i].Effects, e); c.Effects.All[e].Duration == ability.Endless && !slices.Contains(c.ZoneEffects, e) {
				c.ZoneEffects = append(c.ZoneEffects, e)
			}
		}
	}
}
