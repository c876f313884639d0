package systems

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/level"
)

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

// OnPlace adds a hook for each prop that an ability has placed, to which a game can add
// components. The character is nil if it has despawned.
func (w *World) OnPlace(f func(prop ecs.ID, by *Character)) { w.hooks.place.Add(w.caller, f) }

func (x *context) Place(prop string, at geom.Vec3, yaw float32, life time.Duration) {
	c, w := x.c, x.c.w
	ray, length := geom.Towards(c.middle(), at)
	if wall, stopped := x.Obstacles(level.Walking).Raycast(ray, length); stopped {
		at = wall.Point
	}
	c.place(engine.Placement{
		Generation: x.Generation(), Index: x.Index(), Node: w.rules.Props.All[w.rules.Props.Must(prop)], At: components.Base{Position: at, Yaw: yaw},
	}, life, nil)
}

// place puts a prop in the world, or on the body that the character rides.
func (c *Character) place(p engine.Placement, life time.Duration, item *components.Item) {
	w, queued := c.w, placement{source: c.source(), life: life, world: p.At, dropped: item != nil}
	if p.By = c.id; item != nil {
		queued.item = *item
	}
	if anchor, onBody := c.mover.BodyUnder(); onBody {
		p.At = scene.OnBase(c.figure.Base.Entity, anchor, p.At.Position, p.At.Yaw)
	}
	if queued.Placement = p; w.core.Server {
		w.placements.add(&queued)
	} else {
		w.out.Placements = append(w.out.Placements, p)
	}
}

// spawnPlaced spawns the tick's props, and despawns those whose time is up.
func spawnPlaced(w *World) {
	w.scene.Expire()
	// What hooks place waits for the next tick.
	for _, p := range w.placements.Take() {
		if _, stands := w.scene.Live.Get(p.At.Entity); p.At.Entity != 0 && !stands {
			p.At = p.world
		}
		id := w.scene.SpawnNode(p.Node, p.At, components.Identity{Player: p.source.Owner, Team: p.source.Team})
		if item := engine.Component[components.Item](w.core, id, w.rules.Items); p.dropped && item != nil {
			*item = p.item
		}
		if p.life > 0 {
			w.scene.ExpireIn(id, w.rules.Ticks(p.life))
		}
		if p.source.controlled && p.Generation != 0 {
			emit(w, wire.Event{Kind: wire.EventPlace, Source: p.By, Generation: p.Generation, Index: p.Index, Target: id}, p.source.Owner)
		}
		w.hooks.place.Call(w.caller, func(f func(ecs.ID, *Character)) { f(id, w.Character(p.By)) })
	}
}
