package arena_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// duel puts two enemies on a map, with line of sight, on a link of 150 ms and 5% loss. They face +X and -X.
func duel(t *testing.T, where string, annAt, bobAt geom.Vec3) (m *gametest.Match, ann, bob *gametest.Player) {
	m, err := gametest.New(gametest.Config{
		Game: arena.New(arena.Options{TickRate: 64, Sight: true}), Settings: afterblow.Settings{Level: where}, Link: transport.Link{RTT: 150 * time.Millisecond, Loss: 0.05},
	})
	if err != nil {
		t.Fatal(err)
	}
	ann, _ = m.Join("Ann")
	bob, _ = m.Join("Bob")
	ann.Character().Teleport(annAt, 0)
	bob.Character().Teleport(bobAt, 0)
	ann.Input.Yaw, bob.Input.Yaw = math.Pi/2, -math.Pi/2
	m.Run(time.Second)
	return m, ann, bob
}

func count(p *gametest.Player, body string) int {
	return len(slices.DeleteFunc(slices.Clone(p.Frame().Bodies), func(b client.Body) bool { return b.Name != body }))
}

func TestAPlayerClimbsToTheMarksmansRifleAndLosesItOnDeath(t *testing.T) {
	m, ann, bob := duel(t, "yard", geom.Vec3{X: -10, Z: 2}, geom.Vec3{X: 20})
	before, c := ann.Client().Stats().Corrections, ann.Character()
	ann.Input.Yaw, ann.Input.Forward = 0, 1
	if !m.RunUntil(4*time.Second, func() bool { p := ann.Frame().Self.Position(); return p.Y > level.LiftRise-0.1 && p.Z > 4.8 }) {
		t.Fatalf("it got to %v", c.Position())
	}
	ann.Input.Forward = 0
	ann.Press(arena.Take)
	m.Run(500 * time.Millisecond)
	ann.Press(arena.Fire)
	m.Run(time.Second)
	if corrections := ann.Client().Stats().Corrections - before; c.Equipped(arena.Hand) != arena.Marksman || c.Attribute(arena.Ammo) != 5 || corrections > 0 || count(ann, arena.Rifle) != 1 {
		t.Errorf("it holds %q with %v rounds, beside %d rifles, after %d corrections", c.Equipped(arena.Hand), c.Attribute(arena.Ammo), count(ann, arena.Rifle), corrections)
	}
	m.World().Hurt(systems.Damage{Attacker: bob.Character(), Target: c, Amount: 100})
	m.Run(arena.RespawnAfter + time.Second)
	if c.Equipped(arena.Hand) != arena.Rifle || c.Attribute(arena.Ammo) != arena.Magazine || count(ann, arena.Marksman) != 2 {
		t.Errorf("it comes back with %q and %v rounds, and %d lie about", c.Equipped(arena.Hand), c.Attribute(arena.Ammo), count(ann, arena.Marksman))
	}
	m.World().SetLevel(level.Arena.Name)
	if m.Run(time.Second); len(ann.Frame().Bodies) > 0 {
		t.Errorf("the arena has the yard's %+v", ann.Frame().Bodies)
	}
}

func TestSmokeBlocksSightButNotShotsUntilItClears(t *testing.T) {
	m, ann, bob := duel(t, "yard", geom.Vec3{X: -13, Z: 15.3}, geom.Vec3{X: 13, Z: 15.3})
	blocks := func(p systems.Passage) bool {
		_, hit := ann.Frame().Self.Obstacles(p).Raycast(geom.Towards(ann.Frame().Eye, bob.Frame().Eye))
		return hit
	}
	ann.Press(arena.Smoke)
	if m.Run(4 * time.Second); !blocks(systems.Seeing) || blocks(systems.Attacking) || count(ann, arena.Cloud) != 1 {
		t.Errorf("%d clouds block sight: %v, and shots: %v", count(ann, arena.Cloud), blocks(systems.Seeing), blocks(systems.Attacking))
	}
	if m.Run(7 * time.Second); blocks(systems.Seeing) || count(ann, arena.Cloud) != 0 {
		t.Errorf("%d clouds stay, and block sight: %v", count(ann, arena.Cloud), blocks(systems.Seeing))
	}
}

func TestSmokeKeepsThoseOnEitherSideOffEachOthersWireUntilItClears(t *testing.T) {
	m, ann, bob := duel(t, "yard", geom.Vec3{X: -13, Z: 15.3}, geom.Vec3{X: 4, Z: 15.3})
	sent := func() [2]bool {
		return [2]bool{ann.Frame().Character(bob.Character().ID()) != nil, bob.Frame().Character(ann.Character().ID()) != nil}
	}
	ann.Press(arena.Smoke)
	m.Run(2500 * time.Millisecond) // it has risen 7 m from Ann and 10 m from Bob
	for range 50 {
		if m.Run(100 * time.Millisecond); sent() != [2]bool{} {
			t.Fatalf("at %v each is sent the other: %v", m.Elapsed(), sent())
		}
	}
	for count(ann, arena.Cloud) > 0 {
		m.Run(10 * time.Millisecond)
	}
	if ann.Frame().Character(bob.Character().ID()) == nil {
		t.Error("the smoke has cleared, and Ann lacks Bob")
	}
}

func TestFootstepsAreHeardThroughTheYardsWallsAndNotInTheArena(t *testing.T) {
	for where, want := range map[string]bool{"yard": true, level.Arena.Name: false} {
		m, ann, bob := duel(t, where, geom.Vec3{X: -3, Z: 5}, geom.Vec3{X: -8, Z: 15})
		bob.Input.Forward = 1
		m.Run(time.Second)
		heard := slices.ContainsFunc(gametest.Events[client.Cue](ann), func(c client.Cue) bool { return c.Name == "step" && (c.Source == 0 || !want) })
		if refusals := gametest.Events[client.Refusal](bob); heard != want || len(refusals) > 0 {
			t.Errorf("in %q steps are heard: %v, and the refusals are %v", where, heard, refusals)
		}
	}
}

func TestLeaningMovesTheEyeThatOthersSee(t *testing.T) {
	m, ann, bob := duel(t, "yard", geom.Vec3{X: -13, Z: 15}, geom.Vec3{X: 13, Z: 15})
	ann.Input.Held = arena.LeanLeft
	m.Run(time.Second)
	if own, seen := ann.Frame().Eye, bob.Frame().Character(ann.Character().ID()).Eye; own.Z > 14.7 || seen.Sub(own).Len() > 0.02 {
		t.Errorf("its eye is at %v, and is seen at %v", own, seen)
	}
}
