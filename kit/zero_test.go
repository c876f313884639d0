package kit_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/systems"
)

// withPlayers puts each player of a game 10 m above the floor.
func withPlayers(g *afterblow.Game) *afterblow.Game {
	g.Sight.On, g.Systems = true, []systems.System{{Name: "spawn", Server: func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, _ systems.RosterChange) {
			w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{Y: 10}})
		})
		return nil
	}}}
	return g
}

func TestNoGravityAndNoAirControlAreJustThat(t *testing.T) {
	const movement = "\nkinds: {ghost: {movement: {gravity: 0, air_acceleration: 0}}}"
	for name, g := range map[string]*afterblow.Game{
		"version 1": must(load("version: 1" + movement)), "version 2": must(load("version: 2" + movement)),
		"Go": {Kinds: []afterblow.Kind{{Name: "ghost", Movement: afterblow.Movement{Gravity: ability.Zero, AirAcceleration: ability.Zero}}}},
	} {
		m := must(gametest.New(gametest.Config{Game: withPlayers(g)}))
		p := must(m.Join("ann"))
		p.Input.Forward = 1
		m.Run(time.Second)
		same(t, fmt.Sprint(name, p.Character().Position(), len(m.Mispredictions())), fmt.Sprint(name, geom.Vec3{Y: 10}, 0))
	}
}

func TestARetuneToZeroReachesClientsAndAnUnsetFieldKeepsItsDefault(t *testing.T) {
	with := func(movement string) *afterblow.Game {
		return withPlayers(must(load("version: 2\nkinds: {ghost: {movement: {" + movement + "}}}")))
	}
	m := must(gametest.New(gametest.Config{Game: with("")}))
	p := must(m.Join("ann"))
	m.Run(2 * time.Second)
	same(t, p.Character().Position().Y, float32(0))
	must(0, m.Retune(with("acceleration: 0")))
	m.Run(time.Second)
	p.Input.Forward = 1
	m.Run(time.Second)
	same(t, fmt.Sprint(p.Character().Position(), p.Frame().Self.Position(), len(m.Mispredictions())), fmt.Sprint(geom.Vec3{}, geom.Vec3{}, 0))
}

func TestEveryWrittenZeroThatCanBeZeroIs(t *testing.T) {
	g := must(compile.New(must(load(`version: 2
projectiles: {dart: {homing: 1, seek: 0}}
kinds: {a: {movement: {crouch_speed: 0, step_height: 0, max_slope: 0, acceleration: 0, air_acceleration: 0, jump_speed: 0, gravity: 0}}}`))))
	k := g.Kinds.All[0]
	same(t, [...]float32{k.CrouchSpeed, k.Standing.StepHeight, 1 - k.Standing.MinGroundY, k.GroundGain, k.AirGain, k.JumpSpeed, k.Gravity}, [7]float32{})
	same(t, g.Projectiles.All[0].Seek, float32(ability.Zero))
	g.Tuning.Named(func(path string, value float64) {
		if strings.Contains(path, "movement") && value != 0 {
			t.Errorf("a recording would have %s at %v", path, value)
		}
	})
}

func TestAZeroThatCannotBeIsAMistakeButAStoredKitStillOpens(t *testing.T) {
	var logged bytes.Buffer
	l := loader
	l.Logger = slog.New(slog.NewTextHandler(&logged, nil))
	stored := string(must(os.ReadFile("testdata/version1.yaml")))
	g := must(l.LoadFS(fstest.MapFS{"k": {Data: []byte(stored)}}, "k"))
	same(t, g.Abilities[0].Do, ability.Shot{Then: ability.Chain{Range: 5}})
	same(t, g.Abilities[0].Cooldown, ability.Cooldown{Time: time.Second})
	same(t, g.Kinds[0].Movement, afterblow.Movement{})

	_, err := load(strings.Replace(stored, "version: 1", "version: 2", 1))
	for _, field := range []string{
		"max_stacks", "bounces", "life", "fuse", "targets", "splash_targets", "charges", "range", "pellets", "jumps", "pulse", "timeout", "radius", "height", "crouch_height",
	} {
		if text := "." + field + ": it cannot be "; !strings.Contains(fmt.Sprint(err), text) || !strings.Contains(logged.String(), "."+field+": version 1 reads") {
			t.Errorf("%s: version 2 says\n%v\nand version 1\n%s", field, err, &logged)
		}
	}
	if want := "kit.yaml:14: abilities.gun.do.shot.pellets: it cannot be zero: leave it out for one"; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestABuiltInAttributeWithNoInitialValueLeavesACharacterAliveAndWalking(t *testing.T) {
	spawned := func(g *afterblow.Game) string {
		m := must(gametest.New(gametest.Config{Game: withPlayers(g)}))
		p := must(m.Join("ann"))
		m.Run(200 * time.Millisecond)
		return fmt.Sprint(p.Character().Attribute(ability.Health), p.Frame().Self.Attribute(ability.MoveSpeed), p.Character().Alive())
	}
	for attributes, want := range map[string]string{
		"Health: {max: 200}, MoveSpeed: {max: 20}":                      "200 6 true",
		"MoveSpeed: {max: 4}":                                           "100 4 true",
		"MoveSpeed: {initial: 0, max: 20}, Debt: {initial: 0, min: -5}": "100 0 true",
		"Health: {max: 900, limit: Cap}, Cap: {initial: 150, max: 900}": "150 6 true",
		"Health: {initial: 80, max: 900, limit: Cap}, Cap: {max: 900}":  "80 6 true",
	} {
		for _, version := range []string{"1", "2"} {
			same(t, spawned(must(load("version: "+version+"\nattributes: {"+attributes+"}"))), want)
		}
	}
	same(t, spawned(&afterblow.Game{Attributes: []ability.Attribute{{Name: ability.Health, Max: 50}, {Name: ability.MoveSpeed, Max: 20}}}), "50 6 true")
	same(t, spawned(&afterblow.Game{Attributes: []ability.Attribute{{Name: ability.MoveSpeed, Initial: ability.Zero, Max: 20}}}), "100 0 true")
}
