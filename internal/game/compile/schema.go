package compile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
			}
			if i >= len(builtIn) || c.used(&column) {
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

var subscript = regexp.MustCompile(`(\w+)\[(\d+)\]`)

// used reports whether this game can ever change a built-in column. It also narrows
// an attribute's audience.
func (c *compiler) used(column *wire.Column) bool {
	if column.Component == rules.Clock && column.Name == "Command" {
		return false // it is in each snapshot's header
	}
	if column.Component == rules.Motion && strings.HasPrefix(column.Name, "Level") {
		return len(c.Levels.All) > 1 || len(c.Nodes) > 0
	}
	if column.Name == "Epoch" || strings.HasPrefix(column.Name, "Overlap.") {
		return slices.ContainsFunc(c.Kinds.All, func(k rules.Kind) bool { return k.Solid })
	}
	if strings.HasSuffix(column.Name, "Revision") {
		return c.Tunable
	}
	for _, match := range subscript.FindAllStringSubmatch(column.Name, -1) {
		i, _ := strconv.Atoi(match[2])
		if column.Component == rules.Attributes {
			return c.usedPlace(column, match[1], i)
		} else if !c.usedElement(match[1], i) {
			return false
		}
	}
	return true
}

func (c *compiler) usedPlace(column *wire.Column, array string, place int) bool {
	if column.Visibility = c.attributes[c.places[place][0]].Visibility; array == "Spent" || array == "Carry" {
		column.Visibility = ecs.Owner
	}
	return array == "Base" || array == "Carry" || slices.ContainsFunc(c.places[place], func(i int) bool {
		return slices.ContainsFunc(c.Effects.All, func(e rules.Effect) bool {
			return slices.ContainsFunc(e.Bonuses, func(a rules.Amount) bool { return a.Attribute == i || a.Attribute == c.Attributes.All[i].Limit })
		})
	})
}

func (c *compiler) usedElement(array string, i int) bool {
	abilities, effects := c.Abilities.All, c.Effects.All
	switch array {
	case "Equipped":
		return i < len(c.SlotButtons.All)
	case "Products":
		return i < c.Stored
	case "Running":
		return i < c.Slots
	case "Axes":
		return i < len(c.Axes)
	case "Paid":
		return len(abilities) > rules.MaxHeld || abilities[i].Timer >= 0 || len(abilities[i].Costs) > 0
	case "Slots":
		return len(effects) > rules.MaxHeld || effects[i].Duration != 0
	}
	return true
}
