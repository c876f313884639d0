package arena

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	levels "github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// Hand is the slot for a gun. Everyone starts with a Rifle there, and a Marksman lies on each
// of the yard's galleries. Cloud is the prop that the projectile Canister leaves.
const Hand, Rifle, Marksman, Canister, Cloud = "hand", "rifle", "marksman", "smoke", "cloud"

// A fighter who dashes sees round a smaller cloud, so the server would have to send what is behind it.
const cloudRadius, cloudTime = 4.5, 8 * time.Second

// hasGuns is false for a kit in which the guns are not items.
func hasGuns(g *afterblow.Game) bool {
	item := func(name string) bool {
		return slices.ContainsFunc(g.Abilities, func(d ability.Def) bool { return d.Name == name && d.Item != nil })
	}
	return item(Rifle) && item(Marksman) && slices.ContainsFunc(g.Slots, func(s ability.Slot) bool { return s.Name == Hand })
}

var cloud = levels.Node{Name: Cloud, Body: &components.Body{Radius: cloudRadius, Characters: components.BlocksNone, Attacks: components.BlocksNone}}

// smoke leaves a cloud where a canister's fuse runs out, and clears it in time.
func smoke(w *systems.World) func() {
	type puff struct {
		id    ecs.ID
		until time.Duration
	}
	clouds, where := make([]puff, 0, 16), w.LevelDef().Name
	w.OnImpact(func(k *systems.Collision) {
		if k.Name == Canister && k.Fused {
			clouds = append(clouds, puff{w.SpawnProp(Cloud, k.Hit.Point.Add(geom.Vec3{Y: 1}), 0), w.Elapsed() + cloudTime})
		}
	})
	return func() {
		for len(clouds) > 0 && (w.Elapsed() >= clouds[0].until || w.LevelDef().Name != where) {
			w.Entities().Despawn(clouds[0].id)
			clouds = slices.Delete(clouds, 0, 1)
		}
		where = w.LevelDef().Name
	}
}

// racks keeps a marksman's rifle on each of the yard's galleries, and has the dead drop theirs.
func racks(w *systems.World) func() {
	var stock [len(level.Racks)]struct {
		gun ecs.ID
		due time.Duration
	}
	w.OnDeath(func(d systems.Death) {
		if d.Victim != nil && d.Victim.Equipped(Hand) == Marksman {
			d.Victim.Drop(Hand)
		}
	})
	bodies, where := ecs.NewQuery[struct {
		ID   ecs.ID
		Body *components.Body
	}](w.Entities()), w.LevelDef().Name
	return func() {
		if where != w.LevelDef().Name { // the guns that lay in the last level go with it
			where = w.LevelDef().Name
			for b := range bodies.ByID() {
				if n := w.Node(b.ID); n != nil && (n.Name == Rifle || n.Name == Marksman) {
					w.Entities().Despawn(b.ID)
				}
			}
		}
		for i := range stock {
			switch s := &stock[i]; {
			case w.LevelDef().Name != level.Yard.Name:
				s.gun, s.due = 0, 0
			case s.gun != 0 && ecs.Get[components.Transform](w.Entities(), s.gun) == nil:
				s.gun, s.due = 0, w.Elapsed()+restockAfter
			case s.gun == 0 && w.Elapsed() >= s.due:
				s.gun = w.SpawnProp(Marksman, level.Racks[i], 0)
			}
		}
	}
}
