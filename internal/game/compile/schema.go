package compile

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// busiest lists the columns that change in nearly every snapshot. The first
// eight fit in a mask of one byte.
var busiest = []string{
	"transform.Position.X", "transform.Position.Z", "transform.Yaw", "animation.State.Phase",
	"animation.State.Params[0]", "animation.State.Params[1]", "animation.State.Params[2]", "transform.Position.Y",
	"animation.State.MontageTime", "attributes.Base[0]", "tags.Bits[0]", "animation.State.Current",
	"animation.State.Previous", "animation.State.Fade", "animation.State.FadeRate", "animation.State.FadePhase",
}

func (c *compiler) schema() {
	builtIn := rules.Components()
	all := append(builtIn, c.game.Components...)
	names := rules.Table[struct{}]{What: "component"}
	var columns []wire.Column
	for i, component := range all {
		declare(c, &names, component.Name, store.MaxComponents, struct{}{})
		c.require(!slices.Contains(c.Types, component.Type), "its type %v is already a component", component.Type)
		c.require(component.Sync <= ecs.SyncPredicted && component.Visibility <= ecs.ServerOnly, "its Sync or Visibility is unknown")
		c.Types = append(c.Types, component.Type)
		if component.Sync == ecs.SyncPredicted {
			c.require(component.Visibility != ecs.ServerOnly, "it is predicted, so its owner must see it")
			c.Predicted |= 1 << i
		}
		if i == rules.PoseHistory {
			continue
		}
		flat, err := wire.Columns(i, component)
		c.require(err == nil, "%w", err)
		for _, column := range flat {
			if at := slices.Index(busiest, component.Name+"."+column.Name); at >= 0 {
				column.Rank = len(busiest) - at
			}
			if i >= len(builtIn) || c.used(&column) {
				columns = append(columns, column)
			}
		}
	}
	c.Schema = wire.NewSchema(all, columns)
}

var subscript = regexp.MustCompile(`(\w+)\[(\d+)\]`)

// used reports whether this game can ever change a built-in column, whose
// arrays are sized for the largest game. It also narrows an attribute's audience.
func (c *compiler) used(column *wire.Column) bool {
	if column.Component == rules.Clock && column.Name == "Command" {
		return false // it is in each snapshot's header
	}
	for _, match := range subscript.FindAllStringSubmatch(column.Name, -1) {
		i, _ := strconv.Atoi(match[2])
		if !c.usedElement(match[1], i) {
			return false
		}
		if column.Component == rules.Attributes {
			column.Visibility = c.attributes[i].Visibility
		}
	}
	return true
}

func (c *compiler) usedElement(array string, i int) bool {
	switch array {
	case "Base":
		return i < len(c.attributes)
	case "Bonus":
		return slices.ContainsFunc(c.Effects.All, func(e rules.Effect) bool {
			return slices.ContainsFunc(e.Bonuses, func(a rules.Amount) bool { return a.Attribute == i })
		})
	case "Bits":
		return i*64 < len(c.Tags.All)
	case "Products":
		return i < len(c.Modifiers.All)
	case "Timers":
		return i < len(c.Timers)
	case "Running":
		return i < c.Slots
	case "Axes":
		return i < len(c.Axes)
	case "Paid":
		return i < len(c.Abilities.All) && (c.Abilities.All[i].Timer >= 0 || len(c.Abilities.All[i].Costs) > 0)
	case "Slots":
		return i < len(c.Effects.All) && c.Effects.All[i].Duration != 0
	}
	return true
}
