package rules

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// Turret is the action that places one, with the numbers that it works by.
type Turret struct {
	ability.Place
	Range        float32
	Delay, Pause time.Duration
	Impact       ability.Impact
}

// Mine is the same for a mine.
type Mine struct {
	ability.Place
	Radius float32
	Impact ability.Impact
}

// turret is on the prop of that name.
type turret struct{ Next time.Duration }

// engineer works the turrets and the mines. Each is its placer's, who gets the credit.
func engineer(w *systems.World) func() {
	world := w.Entities()
	w.OnPlace(func(prop ecs.ID, _ *systems.Character) {
		if w.Node(prop).Name == "turret" {
			ecs.Set(world, prop, turret{Next: w.Elapsed() + w.Ability("turret").Do.(Turret).Delay})
		}
	})
	w.OnDeath(func(d systems.Death) { world.Despawn(d.Body) })
	w.OnTrigger(func(id ecs.ID, c *systems.Character, entered bool) {
		if entered && w.Node(id).Name == "mine" && ecs.Get[components.Identity](world, id).Team != c.Team() {
			mine := w.Ability("mine").Do.(Mine)
			w.Attack(id, "mine", ability.Query{Origin: ecs.Get[components.Transform](world, id).Position, Radius: mine.Radius, Targets: foes}, mine.Impact)
			world.Despawn(id)
		}
	})
	turrets := ecs.NewQuery[struct {
		ID     ecs.ID
		Turret *turret
		At     *components.Transform
	}](world)
	return func() {
		def := w.Ability("turret").Do.(Turret)
		for t := range turrets.ByID() {
			if w.Elapsed() < t.Turret.Next {
				continue
			}
			t.Turret.Next += def.Pause
			q := ability.Query{Origin: t.At.Position, Radius: def.Range, Targets: ability.Enemies, Nearest: true}
			if near := w.Find(t.ID, q); len(near) > 0 {
				w.Attack(t.ID, "turret", ability.Query{Origin: q.Origin, Direction: near[0].Direction, Range: def.Range, Targets: foes}, def.Impact)
			}
		}
	}
}
