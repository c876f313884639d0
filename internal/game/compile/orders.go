package compile

import (
	"regexp"
	"slices"

	"github.com/afterblow/afterblow/internal/core/wire"
)

// Both tables come from counting the deltas of the demo's bots at 150 ms. They
// decide only the size of a snapshot, and are part of the protocol.

// busiest lists the columns that change most often, and next to each other those
// that change together. Others are not sent motion, so it costs them no skip.
var busiest = []string{
	"animation.State.Phase", "transform.Position.X", "transform.Position.Z",
	"motion.Velocity.X", "motion.Velocity.Z", "motion.Step.X", "motion.Step.Z",
	"animation.State.Params[1]", "animation.State.Params[0]", "transform.Yaw", "animation.State.Params[2]", "motion.Pitch",
	"transform.Position.Y", "motion.Step.Y", "motion.Velocity.Y", "attributes.Base[0]", "animation.State.MontageTime", "tags.Bits[0]",
	"animation.State.Blend", "animation.State.OutMontage", "animation.State.OutTime", "animation.State.OutWeight",
	"animation.State.Plays", "animation.State.Montage", "animation.State.Section", "animation.State.OutSection",
	"animation.State.Fade", "animation.State.FadeRate", "animation.State.FadePhase", "animation.State.Current", "animation.State.Previous",
	"transform.Stance", "afterblow.base.Position.X", "afterblow.base.Position.Z", "afterblow.base.Position.Y",
}

// orders gives wire.Column.Order where the default for its kind is far out. A
// name with no subscript stands for any.
var orders = map[string]uint8{
	"transform.Position.X": 10, "transform.Position.Y": 9, "transform.Position.Z": 10, "transform.Yaw": 11,
	"afterblow.base.Position.X": 10, "afterblow.base.Position.Y": 9, "afterblow.base.Position.Z": 10,
	"animation.State.Phase": 14, "animation.State.Params": 5, "animation.State.Params[2]": 3, "animation.State.MontageTime": 19,
	"animation.State.Fade": 8, "animation.State.FadeRate": 5, "animation.State.FadePhase": 6, "animation.State.Blend": 8,
	"animation.State.OutMontage": 1, "animation.State.OutWeight": 1, "animation.State.Plays": 1, "animation.State.Montage": 1,
	"animation.State.LayerWeight": 6, "animation.State.LayerPhase": 14,
	"tags.Bits": 12, "attributes.Base": 11, "attributes.Bonus": 11, "attributes.Spent": 11, "attributes.Carry": 11,
	"motion.Velocity.X": 8, "motion.Velocity.Y": 11, "motion.Velocity.Z": 8, "motion.Step.X": 4, "motion.Step.Y": 5, "motion.Step.Z": 4,
	"motion.Pitch": 9, "motion.Push.X": 12, "motion.Push.Z": 12, "modifiers.Products": 16,
	"cooldowns.Timers.Left": 12, "cooldowns.Timers.At": 6, "cooldowns.Timers.Generation": 10, "cooldowns.Timers.Span": 20,
	"abilities.Paid": 10, "abilities.Running.Generation": 18, "abilities.Running.Started": 14, "abilities.Running.Yaw": 15,
	"abilities.Running.Pitch": 11, "effects.Slots.Began": 14, "effects.Slots.Ends": 14, "combo.Generation": 18,
	"effects.Keys": 7,
}

// rough has the columns that change in nearly every update of a monster. They are the first of busiest that
// others are sent. Shifts leave 1/64 of a cycle, 1/32 m, 1/8 of its speed, and 1/16 radian.
var rough = map[string]wire.Rough{
	"animation.State.Phase": {Shift: 3, Order: 1, Steady: true},
	"transform.Position.X":  {Shift: 3, Order: 2, Steady: true}, "transform.Position.Z": {Shift: 3, Order: 2, Steady: true},
	"animation.State.Params[1]": {Shift: 4}, "animation.State.Params[0]": {Shift: 4},
	"transform.Yaw": {Shift: 4}, "transform.Position.Y": {Order: 4, Steady: true},
}

var subscript = regexp.MustCompile(`(\w+)\[(\d+)\]`)

// tune sets the rank and the order of a built-in component's column.
func tune(column *wire.Column, component string) {
	name := component + "." + column.Name
	column.Rough = rough[name]
	if at := slices.Index(busiest, name); at >= 0 {
		column.Rank = len(busiest) - at
	}
	for _, key := range []string{subscript.ReplaceAllString(name, "$1"), name} {
		if order, ok := orders[key]; ok {
			column.Order = order
		}
	}
}
