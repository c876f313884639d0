package rules

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

const turretRange, turretPause = 15, 250 * ms

var (
	turretShot = ability.Impact{Damage: 6}
	mineBlast  = ability.Impact{Damage: 100, Impulse: 6}
)

// turret is on the prop of that name.
type turret struct{ Next time.Duration }

// engineer works the turrets and the mines. Each is its placer's, who gets the credit.
func engineer(w *systems.World) func() {
	world := w.Entities()
	w.OnPlace(func(prop ecs.ID, _ *systems.Character) {
		if w.Node(prop).Name == "turret" {
			ecs.Set(world, prop, turret{Next: w.Elapsed() + time.Second})
		}
	})
	w.OnDeath(func(d systems.Death) { world.Despawn(d.Body) })
	w.OnTrigger(func(id ecs.ID, c *systems.Character, entered bool) {
		if entered && w.Node(id).Name == "mine" && ecs.Get[components.Identity](world, id).Team != c.Team() {
			w.Attack(id, "mine", ability.Query{Origin: ecs.Get[components.Transform](world, id).Position, Radius: 3, Targets: foes}, mineBlast)
			world.Despawn(id)
		}
	})
	turrets := ecs.NewQuery[struct {
		ID     ecs.ID
		Turret *turret
		At     *components.Transform
	}](world)
	return func() {
		for t := range turrets.ByID() {
			if w.Elapsed() < t.Turret.Next {
				continue
			}
			t.Turret.Next += turretPause
			q := ability.Query{Origin: t.At.Position, Radius: turretRange, Targets: ability.Enemies}
			if near := w.Find(t.ID, q); len(near) > 0 {
				w.Attack(t.ID, "turret", ability.Query{Origin: q.Origin, Direction: near[0].Direction, Range: turretRange, Targets: foes}, turretShot)
			}
		}
	}
}
