package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// walled is a floor with walls 4 m high, each from one X and Z to another.
func walled(t *testing.T, walls ...[4]float32) geom.Level {
	vertices := []geom.Vec3{{X: -99, Z: -99}, {X: 99, Z: -99}, {X: 99, Z: 99}, {X: -99, Z: 99}}
	for _, w := range walls {
		vertices = append(vertices, geom.Vec3{X: w[0], Z: w[1]}, geom.Vec3{X: w[2], Z: w[3]}, geom.Vec3{X: w[2], Y: 4, Z: w[3]}, geom.Vec3{X: w[0], Y: 4, Z: w[1]})
	}
	var indices []uint32
	for i := uint32(0); int(i) < len(vertices); i += 4 {
		indices = append(indices, i, i+1, i+2, i, i+2, i+3)
	}
	level, err := geom.NewMesh(vertices, indices)
	if err != nil {
		t.Fatal(err)
	}
	return level
}

func TestCoverSheltersFromEveryAttack(t *testing.T) {
	hurt := ability.Impact{Damage: 10}
	ahead, beside := [][4]float32{{-9, 0.5, 9, 0.5}, {-9, 0.8, 9, 0.8}}, [][4]float32{{0.5, -9, 0.5, 9}}
	burst, thick := ability.Burst{Radius: 2, Ahead: 1.5, Impact: hurt}, ability.Shot{Radius: 2, Impact: hurt}
	for name, test := range map[string]struct {
		do     ability.Action
		walls  [][4]float32
		target geom.Vec3
		hurt   bool
	}{
		"a burst through a wall":           {burst, ahead, geom.Vec3{Z: 2.5}, false},
		"a burst on this side of it":       {burst, ahead, geom.Vec3{X: 1}, true},
		"a thick shot at a wall":           {thick, ahead, geom.Vec3{Z: 1.5}, false},
		"a thick shot along a wall":        {thick, beside, geom.Vec3{X: 1.5, Z: 5}, false},
		"a thick shot past the wall's end": {thick, [][4]float32{{0.3, 4.2, 9, 4.2}}, geom.Vec3{X: 1.5, Z: 5}, true},
		"a thick projectile at a wall":     {ability.Launch("ball"), ahead, geom.Vec3{Z: 1.5}, false},
		"a thick projectile along a wall":  {ability.Launch("ball"), beside, geom.Vec3{X: 1.5, Z: 5}, false},
		"a burst aimed beyond a wall": {ability.Func(func(c ability.Context) {
			c.Burst(ability.Burst{Radius: 2, Impact: hurt}, geom.Vec3{Y: 1, Z: 3})
		}), ahead, geom.Vec3{Z: 2.5}, true},
	} {
		for _, walls := range [][][4]float32{test.walls, nil} {
			g := arsenal(test.do)
			g.Level, g.Projectiles = walled(t, walls...), []ability.Projectile{{Name: "ball", Speed: 20, Radius: 2, Impact: hurt, Splash: hurt, SplashRadius: 3}}
			d := newDuel(t, g, gametest.Config{})
			target := d.monster(test.target)
			d.play(64, presses(map[int]ability.Button{0: A}))
			equal(t, fmt.Sprintf("%s, with %d walls: hurt", name, len(walls)), target.Attribute(ability.Health) < 100, test.hurt || walls == nil)
		}
	}
}

func TestDashCannotCrossAProjectile(t *testing.T) {
	for _, rate := range []int{30, 128} {
		for _, speed := range []float32{0, 0.01} {
			for i := range 10 {
				g := arsenal(ability.Launch("orb"))
				g.TickRate, g.Projectiles = rate, []ability.Projectile{{Name: "orb", Speed: speed, Impact: ability.Impact{Damage: 10}}}
				d := newDuel(t, g, gametest.Config{})
				runner := d.monster(geom.Vec3{X: -5 - float32(i)/5})
				d.play(2, presses(map[int]ability.Button{0: A}))
				runner.Push(geom.Vec3{X: 60}, 300*ms)
				d.Run(500 * ms)
				equal(t, fmt.Sprint("health at ", rate, " Hz, start ", i), runner.Attribute(ability.Health), 90)
			}
		}
	}
}

func (d *duel) sheet(at geom.Vec3) (trigger ecs.ID, entries *int) {
	trigger, entries = d.box(at), new(int)
	ecs.Get[components.Trigger](d.World().Entities(), trigger).HalfSize.Z = 0.01
	d.World().OnTrigger(func(_ ecs.ID, _ *systems.Character, entered bool) {
		if entered {
			*entries++
		}
	})
	return trigger, entries
}

func TestDashThatCatchesUpMissesNoTrigger(t *testing.T) {
	for i := range 20 {
		g := game(ability.Def{Name: "dash", Button: A, Do: ability.Dash{Speed: 30, For: 400 * ms}})
		g.TickRate = 30
		d := newDuel(t, g, gametest.Config{Link: rtt(40 * ms)})
		_, entries := d.sheet(geom.Vec3{Z: 2 + float32(i)*0.23})
		d.player.SetLink(transport.Link{RTT: 40 * ms, Loss: 1})
		d.player.Press(A)
		d.Run(200 * ms)
		d.player.SetLink(rtt(40 * ms))
		d.Run(time.Second)
		equal(t, fmt.Sprint("entries of trigger ", i), *entries, 1)
	}
}

func TestTriggerIsTestedAlongItsOwnPath(t *testing.T) {
	for step, want := range map[float32]int{2: 1, 10: 0} { // it moves, or is put elsewhere
		g := game()
		g.TickRate = 30
		d := newDuel(t, g, gametest.Config{})
		trigger, entries := d.sheet(geom.Vec3{Z: -25})
		d.afterTick = func(int, *systems.Character) {
			ecs.Get[components.Transform](d.World().Entities(), trigger).Position.Z += step
		}
		d.Run(time.Second)
		equal(t, fmt.Sprint("entries at ", step, " m a tick"), *entries, want)
	}
}

func TestDiagonalDashTouchesNoTriggerBesideItsPath(t *testing.T) {
	g := game()
	g.TickRate = 10
	d := newDuel(t, g, gametest.Config{})
	_, entries := d.sheet(geom.Vec3{X: 14, Z: 0.5})
	d.monster(geom.Vec3{X: 10}).Push(geom.Vec3{X: 50, Z: 50}, 100*ms)
	d.Run(time.Second)
	equal(t, "entries", *entries, 0)
}

func TestSolidCharactersBlockEachOtherInACorridor(t *testing.T) {
	for _, trip := range []time.Duration{0, 100 * ms, 175 * ms, 200 * ms, 250 * ms} {
		for _, apart := range []float32{1.2, 2, 3, 6, 10, 15} {
			g := afterblow.Game{
				TickRate: 128, Level: walled(t, [4]float32{-0.4, -40, -0.4, 40}, [4]float32{0.4, -40, 0.4, 40}),
				Kinds: []afterblow.Kind{{Name: "solid", Movement: afterblow.Movement{Solid: true}}},
			}
			g.Systems = []systems.System{{Name: "place", Server: func(w *systems.World) func() {
				w.OnRoster(func(p *systems.Player, _ systems.RosterChange) {
					w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{Z: apart * float32(len(p.Name())-1)}})
				})
				return nil
			}}}
			m, err := gametest.New(gametest.Config{Game: &g, Link: rtt(trip), RunTwice: true})
			if err != nil {
				t.Fatal(err)
			}
			a, _ := m.Join("a")
			b, _ := m.Join("bb")
			m.Run(time.Second)
			a.Input.Forward, b.Input.Forward = 1, -1
			gap := func() float32 { return b.Character().Position().Z - a.Character().Position().Z }
			least := apart
			m.RunUntil(6*time.Second, func() bool { least = min(least, gap()); return false })
			what := fmt.Sprint("at ", trip, ", from ", apart, " m")
			near(t, what+": apart in the end", gap(), 0.7, 0.15)
			// From closer, each is past the other before it can know that the other has moved.
			if apart >= 6 && least < 0.5 {
				t.Errorf("%s: they came within %v m", what, least)
			}
			equal(t, what+": corrections", len(m.Mispredictions()), 0)
		}
	}
}
