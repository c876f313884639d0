package systems

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// OnCrush adds a hook for a living character that a body has left no room: against the
// level, or against another body. It runs for each such body, in the snapshot stage of each
// tick for which that lasts. Unless the game kills the one or stops the other, the body passes through.
func (w *World) OnCrush(f func(c *Character, body ecs.ID)) { w.hooks.crush.Add(w.caller, f) }

// bodySystem writes the bodies into history, and puts all that rides on anything where
// that now has it.
func bodySystem(w *World) func() {
	b, scene := w.bodies, &engine.Scene{Posers: w.core.Posers}
	characters := ecs.NewQuery[struct{ *Character }](w.Entities())
	placed, projectiles := ecs.NewQuery[expiring](w.Entities()), ecs.NewQuery[shootable](w.Entities())
	return func() {
		for i := 0; i < len(b.crushes); i++ {
			if k := b.crushes[i]; !slices.Contains(b.crushes[:i], k) {
				w.hooks.crush.Call(w.caller, func(f func(*Character, ecs.ID)) {
					if c := k.victim.Character(w); c != nil {
						f(c, k.body)
					}
				})
			}
		}
		b.crushes = b.crushes[:0]
		w.place(placed)
		scene.Sight, scene.View.Claimed.Tick = &b.present, w.core.Tick
		for e := range b.carried.ByID() {
			if !w.overloaded(e.base.Entity) {
				e.follow(b.carried, scene, 0)
			}
		}
		w.leadBodies(projectiles, scene)
		b.record()
		if len(b.tracks) == 0 && !b.ridden {
			return
		}
		scene.Sight, b.ridden = recorded{w}, false
		for c := range characters.ByID() {
			if c.base.Entity != 0 && w.overloaded(c.base.Entity) {
				c.Detach()
			} else if c.base.Entity != 0 {
				c.follow(scene)
				b.ridden = true
			}
		}
	}
}

// carriedEntity is one that is not a character, and has a base.
type carriedEntity struct {
	base      *components.Base
	transform *components.Transform
	parent    *ecs.Parent `ecs:"optional"`
	_         ecs.Without[Character]
}

func (e *carriedEntity) follow(all *ecs.Query[carriedEntity], scene *engine.Scene, depth int) {
	if depth == engine.MaxStack {
		return
	}
	if under, ok := all.Get(e.base.Entity); ok {
		under.follow(all, scene, depth+1)
	}
	if anchor, ok := scene.Anchor(e.base); ok {
		e.transform.Position, e.transform.Yaw = anchor.ToWorld(e.base.Position), geom.WrapAngle(anchor.Yaw()+e.base.Yaw)
	}
}

// follow brings a rider from where its player saw its base to where that is.
func (c *Character) follow(scene *engine.Scene) {
	w, record := c.w, c.newest()
	if !c.base.Attached {
		c.heed()
	} else if c.carrier.ID(w) == 0 {
		c.Detach()
		c.record()
		return
	}
	anchor, ok := scene.Anchor(c.base)
	if !ok {
		// One that stands on a body leaves it by itself, in the view in which it has gone.
		if t := w.bodies.find(c.base.Entity); c.base.Attached {
			c.Detach()
		} else if t == nil || history.Since(w.core.Tick, t.last) > w.core.BodyCap+w.rules.SendEvery {
			*c.base = components.Base{}
		}
		return
	}
	// A base that teleports leaves those who stand on it behind.
	if seen, ok := w.body(&c.outlook, c.base.Entity); ok && c.anchored && !c.base.Attached {
		if now, _ := w.bodies.at(seen.ID, w.core.Tick); now.From != nil && now.From.Transform.Teleports != seen.From.Transform.Teleports {
			return
		}
	}
	at, stopped := anchor.ToWorld(c.base.Position), false
	if c.base.Attached {
		if carrier := w.Character(c.base.Entity); carrier != nil && carrier.base.Attached {
			c.clear = carrier.clear
		} else if carrier != nil {
			c.clear = carrier.transform.Position
		}
		c.clear, c.base.Teleports = c.shifted(c.clear, at), w.teleportsOf(c.base.Entity)
	} else {
		at, stopped = c.shortOfLevel(at)
	}
	c.transform.Position, c.placed, c.anchor = at, at, anchor
	if c.record(); stopped { // others are not to draw it on its base
		record.Base = components.Base{}
	}
	c.path = path{tick: w.core.Tick, n: 1, steps: [2]step{{at.Sub(stepTo(record, c.history.Records, w.core.Tick)), at}}}
}

// shortOfLevel stops a rider where its base would take it into the level, as its player
// will find once its view has come so far.
func (c *Character) shortOfLevel(to geom.Vec3) (at geom.Vec3, stopped bool) {
	const scrape = 0.01
	// The way from the last tick's place is short, and so follows a base round a corner.
	if last := c.history.Records.At(c.w.core.Tick - 1); last != nil && last.Transform.Teleports == c.transform.Teleports && !last.Base.Attached {
		if at = c.shifted(last.Transform.Position, to); at.Sub(to).Len() < scrape {
			return at, false
		}
	}
	at = c.shifted(c.transform.Position, to)
	return at, at.Sub(to).Len() >= scrape
}

func (c *Character) shifted(from, to geom.Vec3) geom.Vec3 {
	return walk.Shift(ground(c.w.Level()), c.kind.Body(c.transform.Stance), from, to)
}
