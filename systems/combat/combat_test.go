package combat_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/systems/combat"
	"github.com/afterblow/afterblow/transport"
)

// examples/tutorial runs this file in a module of its own too, where combat is a copy of this package.
var replacements = []systems.System{
	{Name: "my shots", Replaces: "afterblow.shots", Shared: combat.Shots},
	{Name: "my swings", Replaces: "afterblow.swings", Shared: combat.Swings},
	{Name: "my projectiles", Replaces: "afterblow.projectiles", Server: combat.Projectiles},
	{Name: "my damage", Replaces: "afterblow.damage", Shared: combat.Damage},
}

// fight is what became of ten seconds in which three players used every sort of attack.
type fight struct {
	// bits covers the server's characters and blows, and each client's frames.
	bits   string
	damage map[string]float32
	deaths int
}

func play(t *testing.T, off []string, own ...systems.System) fight {
	t.Helper()
	h, f := sha256.New(), fight{damage: map[string]float32{}}
	referee := func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Direction(float32(p.ID()), 0).Scale(3)})
			}
		})
		w.OnDamage(func(d *systems.Damage) {
			f.damage[d.Type] += d.Amount
			fmt.Fprint(h, w.Tick(), d.Amount, d.Hitbox, d.Point)
		})
		w.OnDeath(func(systems.Death) { f.deaths++ })
		return func() {
			for c := range w.Characters() {
				if fmt.Fprint(h, c.Position(), c.Attribute(ability.Health)); !c.Alive() {
					c.Respawn(geom.Direction(float32(w.Tick()), 0).Scale(3), 0)
				}
			}
		}
	}
	swing := ability.Impact{Type: "swing", Damage: 20, Knockback: 4, KnockbackFor: 100 * time.Millisecond}
	m, err := gametest.New(gametest.Config{
		Link: transport.Link{RTT: 150 * time.Millisecond, Loss: 0.05},
		Game: &afterblow.Game{
			Kinds: []afterblow.Kind{{Name: "fighter", Rig: mannequin.Rig()}},
			Abilities: []ability.Def{
				{Name: "rifle", Button: 1, Do: ability.Shot{Impact: ability.Impact{Type: "shot", Damage: 10}}},
				{Name: "sword", Button: 2, Combo: &ability.Combo{Montage: "combo", Socket: "weapon", Steps: []ability.Step{{Section: "light1", Impact: swing}}}},
				{Name: "grenade", Button: 4, Do: ability.Launch("grenade")},
			},
			Projectiles: []ability.Projectile{{
				Name: "grenade", Speed: 15, Gravity: 10, Radius: 0.1, Impact: ability.Impact{Type: "grenade", Damage: 5},
				SplashRadius: 2, Splash: ability.Impact{Type: "splash", Damage: 5},
			}},
			Systems:    append(own, systems.System{Name: "referee", After: ecs.Resolve, Server: referee}),
			SystemsOff: off,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	players := make([]*gametest.Player, 3)
	for i := range players {
		if players[i], err = m.Join(fmt.Sprint("P", i)); err != nil {
			t.Fatal(err)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	m.RunUntil(10*time.Second, func() bool {
		for _, p := range players {
			frame := p.Frame()
			for _, c := range frame.Characters {
				if fmt.Fprint(h, c.Position); c.Player != frame.Player {
					p.Input.Yaw, _ = c.Position.Sub(frame.Eye).Angles()
					p.Input.Forward = min(1, c.Position.Sub(frame.Eye).Len()-1.9)
				}
			}
			for _, event := range frame.Events {
				if impact, ok := event.(client.Impact); ok {
					fmt.Fprint(h, impact.Predicted, impact.Target, impact.Point)
				}
			}
			if random.IntN(30) == 0 {
				p.Press(1 << random.IntN(3))
			}
		}
		return false
	})
	f.bits = fmt.Sprintf("%x", h.Sum(nil))
	return f
}

func TestASystemThatIsReplacedByItsOwnSourcePlaysToTheSameBits(t *testing.T) {
	want := play(t, nil)
	if len(want.damage) != 4 || want.deaths == 0 {
		t.Fatalf("the fight is too tame to prove much: %+v", want)
	}
	for _, s := range replacements {
		if got := play(t, nil, s); got.bits != want.bits {
			t.Errorf("with %s the fight is %+v, want %+v", s.Name, got, want)
		}
		if play(t, []string{s.Replaces}).bits == want.bits {
			t.Errorf("the fight is the same without %s", s.Replaces)
		}
	}
	if got := play(t, nil, replacements...); got.bits != want.bits {
		t.Errorf("with all four the fight is %+v, want %+v", got, want)
	}
}

func noSplash(w *systems.World) func() {
	blows, deal := &w.Queues().Blows, combat.Damage(w)
	return func() {
		blows.Waiting = slices.DeleteFunc(blows.Waiting, func(b systems.Blow) bool { return b.Impact.Type == "splash" })
		deal()
	}
}

func TestASystemThatWrapsAnotherEditsItsInput(t *testing.T) {
	got := play(t, nil, systems.System{Name: "no splash", Replaces: "afterblow.damage", Shared: noSplash})
	if got.damage["splash"] != 0 || len(got.damage) != 3 {
		t.Errorf("the damage was %v, want all but the splash", got.damage)
	}
}

func TestAServerSystemInThePlaceOfOneThatClientsRunIsWarnedOf(t *testing.T) {
	idle := func(*systems.World) func() { return nil }
	for name, warned := range map[string]bool{"afterblow.damage": true, "afterblow.shots": true, "afterblow.movement": true, "afterblow.projectiles": false, "": false} {
		g := &afterblow.Game{Systems: []systems.System{{Name: "mine", Replaces: name, Server: idle}}}
		if name == "" {
			g.Systems = replacements
		}
		var got string
		if _, err := gametest.New(gametest.Config{Game: g, OnMistake: func(m ...any) { got += fmt.Sprint(m...) }}); err != nil {
			t.Fatal(err)
		}
		if (got != "") != warned || warned && !strings.Contains(got, `system "mine": it is a Server system, but Replaces "`+name) {
			t.Errorf("in place of %q, it was warned of %q", name, got)
		}
	}
}
