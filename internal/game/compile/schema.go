package compile

import (
	"fmt"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// maxComponents is how many a game may declare. The rest of the store's are the
// framework's.
const maxComponents = 200

func serverOnly(c ecs.Component) bool { return c.Visibility == ecs.ServerOnly }

func (c *compiler) schema() {
	builtIn := rules.Components()
	// The server's own come last, so that a client without them numbers the rest alike.
	sent := slices.DeleteFunc(slices.Clone(c.game.Components), serverOnly)
	unsent := slices.DeleteFunc(slices.Clone(c.game.Components), func(c ecs.Component) bool { return !serverOnly(c) })
	if c.hasItems() {
		c.Items, sent = len(builtIn)+len(sent), append(sent, ecs.Replicated[components.Item]("afterblow.item").Rewound())
	}
	all := slices.Concat(builtIn, sent, unsent)
	c.require(len(c.game.Components) <= maxComponents, "it has %d Components, and a game may declare at most %d", len(c.game.Components), maxComponents)
	names := rules.Table[struct{}]{What: "component"}
	counts := rules.Counts{Tags: len(c.Tags.All), Places: len(c.places), Abilities: len(c.Abilities.All), Timers: len(c.Timers), Effects: len(c.Effects.All)}
	var columns []wire.Column
	for i, component := range all {
		c.where = fmt.Sprintf("component %q", component.Name)
		at, taken := names.Index[component.Name]
		if taken && at < len(builtIn) {
			c.require(false, "that is the name of the built-in %v: choose another", all[at].Type)
		}
		declare(c, &names, component.Name, len(all), struct{}{})
		c.require(component.Type != nil, "it needs a Type")
		c.require(!slices.ContainsFunc(all[:i], func(o ecs.Component) bool { return o.Type == component.Type }), "its type %v is already a component", component.Type)
		c.require(component.Sync <= ecs.SyncPredicted && component.Visibility <= ecs.ServerOnly, "its Sync or Visibility is unknown")
		if i < len(builtIn) {
			component.Type = counts.Sized(i, component.Type)
		}
		if c.Types = append(c.Types, component.Type); i == rules.Blasts && !slices.ContainsFunc(c.game.Projectiles, engine.Foreseen) {
			continue
		}
		if component.InHistory {
			c.require(component.Visibility == ecs.Everyone, "it is Rewound, so everyone must be able to see it")
			c.Rewound = c.Rewound.With(i)
		}
		if component.Sync == ecs.SyncPredicted {
			c.require(!serverOnly(component), "it is predicted, so its owner must see it")
			c.Predicted = c.Predicted.With(i)
		}
		if serverOnly(component) {
			continue
		}
		flat, err := wire.Columns(i, component)
		c.require(err == nil, "%w", err)
		for _, column := range flat {
			if i < len(builtIn) {
				tune(&column, component.Name)
			} else {
				column.Parts = nil // a game's component may hold a built-in type
			}
			if !slices.ContainsFunc(column.Parts, func(p wire.Part) bool { return !c.used(&column, p) }) {
				columns = append(columns, column)
			}
		}
	}
	c.Schema = wire.NewSchema(all, columns)
	c.Schema.Exact = store.MaskOf(rules.Body) // a coarse yaw would shake the rim of a platform
	c.predictedByKind(&names, len(builtIn))
}

// predictedByKind gives each kind the predicted components that it lists, and
// those that no kind does.
func (c *compiler) predictedByKind(names *rules.Table[struct{}], builtIn int) {
	common := c.Predicted
	for i, def := range c.game.Kinds {
		c.where = fmt.Sprintf("kind %q", def.Name)
		k := &c.Kinds.All[i]
		for _, name := range def.Predicted {
			at := find(c, names, name)
			c.require(at >= builtIn && c.Predicted.Has(at), "it lists %q, which is not one of the game's ecs.Predicted components", name)
			k.Predicted = k.Predicted.With(at)
		}
		common = common.Without(k.Predicted)
	}
	for i := range c.Kinds.All {
		c.Kinds.All[i].Predicted = c.Kinds.All[i].Predicted.Or(common)
	}
}

// used reports whether this game can ever change a part of a built-in component. It also
// narrows the audience of an attribute's column.
func (c *compiler) used(column *wire.Column, part wire.Part) bool {
	abilities, effects, i := c.Abilities.All, c.Effects.All, part.Index
	switch part.Role {
	case wire.RoleHeader:
		return false
	case wire.RoleLevels:
		return len(c.Levels.All) > 1 || len(c.Nodes) > 0
	case wire.RoleSolid:
		return slices.ContainsFunc(c.Kinds.All, func(k rules.Kind) bool { return k.Solid })
	case wire.RoleTunable:
		return c.Tunable
	case wire.RoleBase, wire.RoleBonus:
		column.Visibility = c.attributes[c.places[i][0]].Visibility
		return part.Role == wire.RoleBase || c.takesBonus(i)
	case wire.RoleCarry, wire.RoleSpent:
		column.Visibility = ecs.Owner
		return part.Role == wire.RoleCarry || c.takesBonus(i)
	case wire.RoleEquipped:
		return i < len(c.SlotButtons.All)
	case wire.RoleLean:
		return slices.ContainsFunc(c.Kinds.All, func(k rules.Kind) bool { return k.Lean > 0 })
	case wire.RoleTwist:
		return slices.ContainsFunc(c.Kinds.All, func(k rules.Kind) bool { return k.Twist > 0 })
	case wire.RoleLayers:
		return slices.ContainsFunc(c.Kinds.All, func(k rules.Kind) bool { return k.Rig != nil && i < k.Rig.Layers() })
	case wire.RoleItems:
		return c.Items != 0
	case wire.RoleStowed:
		return c.Items != 0 && i < len(c.SlotButtons.All)
	case wire.RoleProducts:
		return i < c.Stored
	case wire.RoleRunning:
		return i < c.Slots
	case wire.RoleAxes:
		return i < len(c.Axes)
	case wire.RolePaid:
		return len(abilities) > rules.MaxHeld || abilities[i].Timer >= 0 || len(abilities[i].Costs) > 0
	case wire.RoleEffects:
		return len(effects) > rules.MaxHeld || effects[i].Duration != 0
	}
	return true
}

// takesBonus reports whether some effect adds to an attribute at a place, or to its limit.
func (c *compiler) takesBonus(place int) bool {
	return slices.ContainsFunc(c.places[place], func(i int) bool {
		return slices.ContainsFunc(c.Effects.All, func(e rules.Effect) bool {
			return slices.ContainsFunc(e.Bonuses, func(a rules.Amount) bool { return a.Attribute == i || a.Attribute == c.Attributes.All[i].Limit })
		})
	})
}
