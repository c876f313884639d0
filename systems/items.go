package systems

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// ItemAttribute returns one of the attributes that the ability.Item in a slot carries, in hand or not.
// It is zero if the slot has no item that carries the attribute.
func (c *Character) ItemAttribute(slot, attribute string) float32 {
	item, a := c.machine().Item(c.rules.SlotButtons.Must(slot))
	for i := 0; a != nil && i < len(a.Carries); i++ {
		if a.Carries[i].Attribute == c.rules.Attributes.Must(attribute) {
			return item.Values.Of[i]
		}
	}
	return 0
}

// Drop puts down the ability.Item in a slot, on the server, as a character does when it dies. It
// reports whether the slot had an item. For a drop that the player predicts, use ability.Drop.
func (c *Character) Drop(slot string) bool {
	return c.w.core.Serves("Drop") && c.drop(c.rules.SlotButtons.Must(slot), engine.Placement{})
}

func (x *context) Drop(slot string) bool {
	return x.c.drop(x.c.rules.SlotButtons.Must(slot), engine.Placement{Generation: x.Generation(), Index: x.Index()})
}

// drop lays an item on the ground a step ahead, or short of a wall.
func (c *Character) drop(slot int, p engine.Placement) bool {
	const step, deepest, lift = 1, 100, 0.2 // metres
	item, a := c.machine().Item(slot)
	if a == nil || c.gone() {
		return false
	}
	c.machine().Put(slot, nil, components.ItemValues{})
	yaw, around := c.figure.Transform.Yaw, c.Obstacles(Walking)
	ahead := geom.Ray{Origin: c.middle(), Dir: geom.Direction(yaw, 0)}
	at := ahead.At(step)
	if wall, stopped := around.Raycast(ahead, step+lift); stopped {
		at = ahead.At(wall.Distance - lift)
	}
	if ground, ok := around.Raycast(geom.Ray{Origin: at, Dir: geom.Vec3{Y: -1}}, deepest); ok {
		at.Y = ground.Point.Y + lift
	}
	p.Node, p.At = a.Prop, components.Base{Position: at, Yaw: yaw}
	c.place(p, cmp.Or(a.Item.Life, 2*time.Minute), &item)
	return true
}

func (c *Character) middle() geom.Vec3 { return c.Position().Lerp(c.Eye(), 0.5) }

func (x *context) PickUp(within float32, slots []string) bool {
	c, taken := x.c, &x.c.abilities.Abilities.Taken
	id, item := c.itemInReach(within)
	// On a server, another may have taken the item since this player saw it.
	if id == 0 || len(slots) == 0 || c.w.core.Server && !c.Entities().Exists(id) {
		return false
	}
	slot := slots[max(slices.IndexFunc(slots, func(s string) bool { return c.Equipped(s) == "" }), 0)]
	x.Drop(slot)
	c.machine().Put(c.rules.SlotButtons.Must(slot), &c.rules.Abilities.All[item.Ability], item.Values)
	copy(taken[1:], taken[:])
	if taken[0] = id; c.w.core.Server {
		c.Entities().Despawn(id)
	}
	return true
}

// itemInReach returns, of those in the command's view that no wall hides, the one nearest to the aim.
func (c *Character) itemInReach(within float32) (id ecs.ID, item components.Item) {
	from, best := c.middle(), float32(-2)
	o := c.mover.Obstacles(&c.w.scratch.zones, level.Walking)
	o.SearchAll(collide.Grow(geom.Box{Min: from, Max: from}, within))
	for i := 0; c.rules.Items != 0 && i < len(o.Near); i++ {
		b := &o.Near[i]
		seen, ok := scene.Seen[components.Item](c.figure, b.ID)
		ray, length := geom.Towards(from, b.Position)
		cos := b.Position.Sub(c.Eye()).Unit().Dot(c.input.Aim())
		// On a client the index comes from the server.
		if !ok || int(seen.Ability) >= len(c.rules.Abilities.All) || length > within || cos <= best || slices.Contains(c.abilities.Abilities.Taken[:], b.ID) {
			continue
		}
		if wall, stopped := c.Obstacles(Walking).Raycast(ray, length-scene.Skin); !stopped || wall.Body == b.ID {
			id, item, best = b.ID, seen, cos
		}
	}
	return id, item
}
