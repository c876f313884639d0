package compile

import (
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/level"
)

func (c *compiler) hasItems() bool {
	return slices.ContainsFunc(c.game.Abilities, func(a ability.Def) bool { return a.Item != nil })
}

// itemProps marks the prop of each item. For an item that has none, it makes a ball that stops nothing.
func (c *compiler) itemProps() {
	for i, a := range c.game.Abilities {
		if a.Item == nil || a.Name == "" {
			continue
		}
		if _, declared := c.Props.Index[a.Name]; !declared {
			none := components.BlocksNone
			c.Props.Add(a.Name, c.node(&level.Node{Name: a.Name, Body: &components.Body{Radius: 0.2, Characters: none, Attacks: none, Sight: none}}))
		}
		prop := c.Node(c.Props.All[c.Props.Index[a.Name]])
		c.where, prop.Ability = fmt.Sprintf("prop %q", a.Name), i+1
		c.require(prop.Body != nil, "it stands for the item of that name, and so needs a Body")
	}
}

func (c *compiler) item(a *rules.Ability) {
	if a.Item == nil {
		return
	}
	c.require(len(c.game.Slots) > 0, "it is an Item, and the game has no slot for it")
	c.require(a.Button == 0, "it is an Item, so its slot's button starts it: take away its own Button")
	c.durations("an Item's Life", a.Item.Life)
	a.Held = c.held([]string{ability.Holding + "." + a.Name})
	if a.Carries = c.amounts(a.Item.Attributes); !c.require(len(a.Carries) <= components.MaxItemValues, "an Item may carry at most %d Attributes", components.MaxItemValues) {
		a.Carries = nil
	}
	for _, carried := range a.Carries {
		def := c.attributes[carried.Attribute]
		c.note(&c.uses.raised, def.Name)
		c.require(carried.Value >= def.Min && carried.Value <= def.Max, "its Item's %q is outside that attribute's Min and Max, at %v", def.Name, carried.Value)
		if limit, ok := c.Attributes.Index[def.Limit]; ok && carried.Value > 0 && c.attributes[limit].Initial == 0 && a.Item.Attributes[def.Limit] == 0 {
			c.warn(use{where: c.where}, "its Item's %q is held to zero by its Limit, %q, which the Item does not carry", def.Name, def.Limit)
		}
	}
	if i, ok := c.Props.Index[a.Name]; ok {
		a.Prop = c.Props.All[i]
	}
}

// lyingItems checks the nodes that name one.
func (c *compiler) lyingItems() {
	for _, n := range c.Nodes {
		if n.Item != "" {
			c.where = fmt.Sprintf("node %q", n.Name)
			if i := find(c, &c.Abilities, n.Item); c.err == nil {
				c.require(c.Abilities.All[i].Item != nil, "the ability %q is not an Item", n.Item)
			}
		}
	}
}
