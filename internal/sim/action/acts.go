package action

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/level"
)

// These are as in ability.Context.

func (x *Run) Stacks(effect string) int {
	stacks, _ := x.actor.Machine().Effect(effect)
	return stacks
}

func (x *Run) Cue(name string, at geom.Vec3) { x.Sound(name, at, 0) }

func (x *Run) Sound(name string, at geom.Vec3, within float32) {
	w, e := x.World, wire.Event{Kind: wire.EventCue, Source: x.mover.ID, Generation: x.Generation(), Index: x.Index(), Name: name}
	e.SetPoint(at)
	w.Out.Events = append(w.Out.Events, engine.Event{Event: e, Tick: w.Core.Tick, After: x.After.Target, Range: within})
}

func (x *Run) Place(prop string, at geom.Vec3, yaw float32, life time.Duration) {
	props := &x.World.Core.Rules.Props
	ray, length := geom.Towards(x.actor.Middle(), at)
	if wall, stopped := x.Obstacles(level.Walking).Raycast(ray, length); stopped {
		at = wall.Point
	}
	x.actor.Place(engine.Placement{
		Generation: x.Generation(), Index: x.Index(), Node: props.All[props.Must(prop)], At: components.Base{Position: at, Yaw: yaw},
	}, life, nil)
}

func (x *Run) Drop(slot string) bool {
	return x.actor.Drop(slot, engine.Placement{Generation: x.Generation(), Index: x.Index()})
}

func (x *Run) PickUp(within float32, slots []string) bool {
	a, core, taken := x.actor, x.World.Core, &x.actor.Abilities.Abilities.Taken
	id, item := a.ItemInReach(within)
	// On a server, another may have taken the item since this player saw it.
	if id == 0 || len(slots) == 0 || core.Server && !core.Entities().Exists(id) {
		return false
	}
	slot := slots[max(slices.IndexFunc(slots, func(s string) bool { return a.Machine().Equipped(s) == "" }), 0)]
	x.Drop(slot)
	a.Machine().Put(a.Rules.SlotButtons.Must(slot), &a.Rules.Abilities.All[item.Ability], item.Values)
	copy(taken[1:], taken[:])
	if taken[0] = id; core.Server {
		core.Entities().Despawn(id)
	}
	return true
}
