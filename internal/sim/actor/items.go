package actor

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

// ItemAttribute returns one of the attributes that the item in a slot carries, or zero.
func (a *Actor) ItemAttribute(slot, attribute string) float32 {
	item, def := a.Machine().Item(a.Rules.SlotButtons.Must(slot))
	for i := 0; def != nil && i < len(def.Carries); i++ {
		if def.Carries[i].Attribute == a.Rules.Attributes.Must(attribute) {
			return item.Values.Of[i]
		}
	}
	return 0
}

// Drop lays the item in a slot on the ground a step ahead, or short of a wall, and reports whether
// there was one. The placement names the action that did so, if any.
func (a *Actor) Drop(slotName string, p engine.Placement) bool {
	const step, deepest, lift = 1, 100, 0.2 // metres
	slot := a.Rules.SlotButtons.Must(slotName)
	item, def := a.Machine().Item(slot)
	if def == nil || a.Gone() {
		return false
	}
	a.Machine().Put(slot, nil, components.ItemValues{})
	yaw, around := a.Figure.Transform.Yaw, a.Mover.Obstacles(&a.w.walls, level.Walking)
	ahead := geom.Ray{Origin: a.Middle(), Dir: geom.Direction(yaw, 0)}
	at := ahead.At(step)
	if wall, stopped := around.Raycast(ahead, step+lift); stopped {
		at = ahead.At(wall.Distance - lift)
	}
	if ground, ok := around.Raycast(geom.Ray{Origin: at, Dir: geom.Vec3{Y: -1}}, deepest); ok {
		at.Y = ground.Point.Y + lift
	}
	p.Node, p.At = def.Prop, components.Base{Position: at, Yaw: yaw}
	a.Place(p, cmp.Or(def.Item.Life, 2*time.Minute), &item)
	return true
}

// ItemInReach returns, of those in the command's view that no wall hides, the one nearest to the aim.
func (a *Actor) ItemInReach(within float32) (id ecs.ID, item components.Item) {
	from, best := a.Middle(), float32(-2)
	o := a.Mover.Obstacles(&a.w.around, level.Walking)
	o.SearchAll(collide.Grow(geom.Box{Min: from, Max: from}, within))
	for i := 0; a.Rules.Items != 0 && i < len(o.Near); i++ {
		b := &o.Near[i]
		seen, ok := scene.Seen[components.Item](a.Figure, b.ID)
		ray, length := geom.Towards(from, b.Position)
		cos := b.Position.Sub(a.Figure.Eye()).Unit().Dot(a.Input.Aim())
		// On a client the index comes from the server.
		if !ok || int(seen.Ability) >= len(a.Rules.Abilities.All) || length > within || cos <= best || slices.Contains(a.Abilities.Abilities.Taken[:], b.ID) {
			continue
		}
		if wall, stopped := a.Mover.Obstacles(&a.w.walls, level.Walking).Raycast(ray, length-scene.Skin); !stopped || wall.Body == b.ID {
			id, item, best = b.ID, seen, cos
		}
	}
	return id, item
}

// placement is a prop that waits for the snapshot stage.
type placement struct {
	engine.Placement
	source Source
	life   time.Duration
	// world is its place if its base has gone by then.
	world components.Base
	// item is the state of one that was dropped, if dropped is true.
	item    components.Item
	dropped bool
}

// Place puts a prop, which may be an item, in the world or on the body that the actor rides.
func (a *Actor) Place(p engine.Placement, life time.Duration, item *components.Item) {
	w, queued := a.w, placement{source: a.Source(), life: life, world: p.At, dropped: item != nil}
	if p.By = a.Figure.ID; item != nil {
		queued.item = *item
	}
	if anchor, onBody := a.Mover.BodyUnder(); onBody {
		p.At = scene.OnBase(a.Figure.Base.Entity, anchor, p.At.Position, p.At.Yaw)
	}
	if queued.Placement = p; w.Core.Server {
		w.placed = append(w.placed, queued)
	} else {
		w.Out.Placements = append(w.Out.Placements, p)
	}
}

// ForgetPlaced drops the props that have yet to be spawned, as a level ends.
func (w *World) ForgetPlaced() { w.placed = w.placed[:0] }

// SpawnPlaced despawns the props whose time is up, spawns the tick's, and tells a function of each.
// What that places waits for the next tick.
func (w *World) SpawnPlaced(spawned func(prop, by ecs.ID)) {
	w.Scene.Expire()
	w.spawning, w.placed = w.placed, w.spawning[:0]
	for _, p := range w.spawning {
		if _, stands := w.Scene.Live.Get(p.At.Entity); p.At.Entity != 0 && !stands {
			p.At = p.world
		}
		id := w.Scene.SpawnNode(p.Node, p.At, components.Identity{Player: p.source.Owner, Team: p.source.Team})
		if item := engine.Component[components.Item](w.Core, id, w.Core.Rules.Items); p.dropped && item != nil {
			*item = p.item
		}
		if p.life > 0 {
			w.Scene.ExpireIn(id, w.Core.Rules.Ticks(p.life))
		}
		if p.source.Controlled && p.Generation != 0 {
			w.Tell(p.source.Owner, wire.Event{Kind: wire.EventPlace, Source: p.By, Generation: p.Generation, Index: p.Index, Target: id})
		}
		spawned(id, p.By)
	}
}
