package nettest

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// archery is a game whose bolts fly straight at 20 m/s, to the floor 20 m ahead.
func archery(t *testing.T, more ...systems.System) (*rig, *player, *player) {
	g := newGame(128)
	g.Systems = append(g.Systems, more...)
	g.Projectiles[0] = ability.Projectile{Name: "bolt", Speed: 20, Life: 20 * time.Second}
	r, link := newRig(t, g, match.Config{}), transport.Link{RTT: 80 * ms}
	ann, bob := r.join("ann", link), r.join("bob", link)
	ann.in.Pitch = -ann.frame.Eye.Y / 20
	return r, ann, bob
}

func (r *rig) projectiles() (ids []ecs.ID) {
	for e := range ecs.NewQuery[having[components.Projectile]](r.entities()).ByID() {
		id := e.ID
		ids = append(ids, id)
	}
	return ids
}

func TestDespawnedProjectileVanishesForItsOwnerToo(t *testing.T) {
	for _, at := range []float32{0, 10, 19.5, 99} {
		t.Run(fmt.Sprint("at ", at, " m"), func(t *testing.T) {
			r, ann, bob := archery(t, systems.System{Name: "catch", Before: ecs.Replication, Server: func(w *systems.World) func() {
				return func() {
					for e := range ecs.NewQuery[having[components.Projectile]](w.Entities()).ByID() {
						id := e.ID
						if ecs.Get[components.Transform](w.Entities(), id).Position.Z > at {
							w.Entities().Despawn(id)
						}
					}
				}
			}})
			ann.in.Pressed = Bolt
			var furthest [2]float32
			for range 256 {
				r.ticks(1)
				for i, p := range []*player{ann, bob} {
					for _, bolt := range p.frame.Projectiles {
						furthest[i] = max(furthest[i], bolt.Position.Z)
					}
				}
			}
			// No word can come back before a round trip, in which it flies some 3 m.
			between(t, "how far its owner drew it", furthest[0], min(at, 20)-1, min(max(at+0.4, 3.5), 20.1))
			between(t, "how far the other did", furthest[1], 0, at+0.4)
			want(t, "the owner's impacts", len(eventsOf[client.Impact](ann)) > 0, at > 20)
			want(t, "still drawn", len(ann.frame.Projectiles)+len(bob.frame.Projectiles), 0)
			ann.undisturbed()
		})
	}
}

func TestExpiredProjectileHitsNoWallOnItsOwnersScreen(t *testing.T) {
	g := newGame(60)
	g.Projectiles[0] = ability.Projectile{Name: "bolt", Speed: 60, Life: 50 * ms}
	r := newRig(t, g, match.Config{})
	p := r.join("ann", transport.Link{RTT: 200 * ms})
	// It flies 3 m, and would meet the floor in the next tick.
	p.in.Pitch, p.in.Pressed = -float32(math.Asin(float64(p.frame.Eye.Y/3.5))), Bolt
	r.Advance(time.Second)
	want(t, "activations", r.Stats().Activations, 1)
	want(t, "impacts", len(eventsOf[client.Impact](p)), 0)
}

func TestProjectileOfAFormerCharacterIsDrawnOnceUntilItGoes(t *testing.T) {
	r, ann, _ := archery(t)
	ann.in.Pressed = Bolt
	r.Advance(300 * ms)
	r.World().SpawnCharacter(systems.Spawn{Player: ann.seat(), Position: geom.Vec3{X: -9}})
	for range 40 {
		r.ticks(1)
		whole(t, ann.frame)
		want(t, "bolts drawn", len(ann.frame.Projectiles), 1)
	}
	r.entities().Despawn(r.projectiles()[0])
	r.Advance(150 * ms)
	want(t, "bolts drawn once it is despawned", len(ann.frame.Projectiles), 0)
}

func TestProjectileInFlightCostsNoBytesAndIsInItsPlace(t *testing.T) {
	g := newGame(128)
	g.Projectiles[0] = ability.Projectile{Name: "bolt", Speed: 20, Gravity: 0.5, Life: 20 * time.Second}
	g.Kinds[0].Rig, g.Kinds[0].Abilities, g.Abilities = nil, []string{"bolt"}, g.Abilities[4:5]
	r := newRig(t, g, match.Config{})
	p := r.join("ann", transport.Link{RTT: 80 * ms})
	archer := r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 5}})
	for range 10 {
		archer.Drive(ability.Input{Pressed: Bolt, Pitch: 0.5, Yaw: 0.7})
		r.Advance(250 * ms)
	}
	r.Advance(time.Second)
	bare := 0
	onSnapshot(p.far, func(_ wire.SnapshotHeader, data []byte) bool {
		var reader wire.Reader
		reader.Reset(data)
		if wire.ReadSnapshotHeader(&reader); !reader.More() {
			bare++
		}
		return false
	})
	r.Advance(time.Second)
	want(t, "projectiles", len(p.frame.Projectiles), 10)
	want(t, "a second's snapshots that are only a header", bare, 64)

	// One that the game moves itself is where the game put it.
	own := r.prop(geom.Vec3{X: 1, Y: 2, Z: 3}, 0)
	ecs.Set(r.entities(), own, components.Projectile{Born: r.World().Tick(), Velocity: geom.Vec3{Z: 20}})
	r.Advance(200 * ms)
	first, was := r.projectiles(), map[uint32]geom.Vec3{}
	first = []ecs.ID{slices.Min(first)}
	r.afterTick = func() { was[r.World().Tick()] = ecs.Get[components.Transform](r.entities(), first[0]).Position }
	r.Advance(200 * ms)
	p.onFrame = func(f *client.Frame) {
		want(t, "bolts drawn", len(f.Projectiles), 11)
		truth := was[f.Moment.Tick].Lerp(was[f.Moment.Tick+1], f.Moment.Fraction)
		between(t, "metres from where the server had it", ecs.Get[components.Transform](f.Entities, first[0]).Position.Sub(truth).Len(), 0, 0.01)
		between(t, "metres from where the game put its own", ecs.Get[components.Transform](f.Entities, own).Position.Sub(geom.Vec3{X: 1, Y: 2, Z: 3}).Len(), 0, 0.01)
	}
	r.Advance(time.Second)
}

func TestPetIsDrawnAndHitLikeAnyOtherCharacter(t *testing.T) {
	r, link := newRig(t, newGame(60), match.Config{Settings: afterblow.Settings{Rewind: systems.OnDemand}}), transport.Link{RTT: 80 * ms}
	ann, bob := r.join("ann", link), r.join("bob", link)
	pet := r.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 5}})
	ecs.Get[components.Identity](r.entities(), pet.ID()).Player = ann.frame.Player
	ecs.Set(r.entities(), pet.ID(), Purse{7})
	pet.Drive(ability.Input{Forward: 0.1, Pressed: Bolt})
	verdicts := r.verdicts()
	r.Advance(300 * ms)
	for _, p := range []*player{ann, bob} {
		drawn := p.frame.Character(pet.ID())
		if drawn == nil {
			t.Fatal("the pet is not drawn")
		}
		want(t, "its owner", drawn.Player, ann.frame.Player)
		want(t, "its bolts", len(p.frame.Projectiles), 1)
		want(t, "whether its purse is seen", ecs.Get[Purse](p.frame.Entities, pet.ID()) != nil, p == ann)
	}
	want(t, "the character that she controls", ann.frame.Self.ID(), ann.character().ID())

	*verdicts, ann.events = nil, nil
	ann.in.Pitch, ann.in.Pressed = -0.1, Fire
	r.Advance(300 * ms)
	shots := slices.DeleteFunc(eventsOf[client.Impact](ann), func(i client.Impact) bool { return i.Kind != systems.ShotAttack })
	*verdicts = slices.DeleteFunc(*verdicts, func(j systems.Judgement) bool { return j.Kind != systems.ShotAttack })
	if len(shots) != 2 || len(*verdicts) != 1 {
		t.Fatalf("want a predicted and a judged shot, got %+v", shots)
	}
	want(t, "whom she saw it hit", shots[0].Target, pet.ID())
	want(t, "whom it hit", (*verdicts)[0].Hit.Target, pet.ID())
	between(t, "metres between the two hits", shots[0].Point.Sub((*verdicts)[0].Hit.Point).Len(), 0, 0.004)
	ann.undisturbed()

	ann.Close()
	bob.onFrame = func(f *client.Frame) { whole(t, f) }
	r.Advance(time.Second)
	want(t, "its owner, once she has left", bob.frame.Character(pet.ID()).Player, 0)
}
