package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestRootedCharacterCannotJump(t *testing.T) {
	g := game()
	g.Effects = append(g.Effects, ability.Effect{Name: "root", Duration: ability.Endless, Modifiers: ability.Modifiers{ability.MoveSpeedModifier: 0}})
	d := newDuel(t, g, gametest.Config{})
	d.server().ApplyEffect("root", 0)
	d.play(10, presses(map[int]ability.Button{0: Jump}))
	near(t, "height", d.server().Position().Y, 0, 0.01)
}

func TestCharacterStaysCrouchedUnderALowCeiling(t *testing.T) {
	// A floor, and a ceiling at 1.5 m from 1 m to 4 m ahead.
	level, err := geom.NewMesh([]geom.Vec3{
		{X: -50, Z: -50}, {X: 50, Z: -50}, {X: 50, Z: 50}, {X: -50, Z: 50},
		{X: -9, Y: 1.5, Z: 1}, {X: 9, Y: 1.5, Z: 1}, {X: 9, Y: 1.5, Z: 4}, {X: -9, Y: 1.5, Z: 4},
	}, []uint32{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7})
	if err != nil {
		t.Fatal(err)
	}
	g := game()
	g.Level = level
	d := newDuel(t, g, gametest.Config{})
	d.on(60, func(c *systems.Character) { near(t, "the eye under the ceiling", c.Eye().Y, 1.08, 0.01) })
	d.play(120, func(k int, in *ability.Input) {
		if in.Forward = 1; k < 40 {
			in.Held = Crouch
		}
	})
	near(t, "the eye beyond it", d.server().Eye().Y, 1.62, 0.01)
}

func TestDashEndsAtRunningSpeed(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "dash", Button: A, Do: ability.Dash{Speed: 30, For: ticks(10)}}), gametest.Config{})
	d.play(60, presses(map[int]ability.Button{0: A}))
	// 5 m of dash, then a stop from 6 m/s at 50 m/s².
	near(t, "metres", d.server().Position().Z, 5+6*6/100., 0.1)
}

func TestSteeringIsWeakerInTheAir(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	d.on(16, func(c *systems.Character) { near(t, "speed after 12 ticks at 10 m/s²", c.Velocity().Z, 2, 0.05) })
	d.play(20, func(k int, in *ability.Input) {
		if presses(map[int]ability.Button{0: Jump})(k, in); k >= 5 {
			in.Forward = 1
		}
	})
}

func TestTeleportEndsAPush(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	c := d.monster(geom.Vec3{Z: 5})
	c.Push(geom.Vec3{X: 10}, time.Second)
	d.Run(100 * ms)
	c.Teleport(geom.Vec3{Z: 9}, 0)
	d.Run(100 * ms)
	near(t, "metres from where it was put", c.Position().Sub(geom.Vec3{Z: 9}).Len(), 0, 0.01)
}

func TestUpwardPushLaunches(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	c := d.monster(geom.Vec3{Z: 5})
	c.Push(geom.Vec3{Y: 10}, 0)
	d.Run(500 * ms)
	near(t, "the top of a rise from 10 m/s at 20 m/s²", c.Position().Y, 2.5, 0.1)
}

// solids is a duel among solid bodies and ghosts that are not.
func solids(t *testing.T) *duel {
	t.Helper()
	g := game()
	g.Kinds = []afterblow.Kind{
		{Name: "body", Movement: afterblow.Movement{Solid: true}}, {Name: "ghost"},
		{Name: "hovering", Movement: afterblow.Movement{Solid: true, Off: true}},
	}
	return newDuel(t, g, gametest.Config{})
}

func TestSolidCharacterWalksThroughAGhostAndUnderOrOverASolidOne(t *testing.T) {
	for _, other := range []systems.Spawn{
		{Kind: "ghost", Position: geom.Vec3{Z: 2}},
		{Kind: "hovering", Position: geom.Vec3{Y: 1.9, Z: 2}},
		{Kind: "hovering", Position: geom.Vec3{Y: -1.9, Z: 2}},
	} {
		d := solids(t)
		d.World().SpawnCharacter(other)
		d.play(60, func(_ int, in *ability.Input) { in.Forward = 1 })
		near(t, fmt.Sprint("metres walked past ", other.Kind, other.Position), d.server().Position().Z, 5.7, 0.4)
	}
}

func TestSolidCharactersOnOneSpotPartInOppositeDirections(t *testing.T) {
	d := solids(t)
	at := geom.Vec3{Z: 5}
	a, b := d.World().SpawnCharacter(systems.Spawn{Position: at}), d.World().SpawnCharacter(systems.Spawn{Position: at})
	d.Run(time.Second)
	equal(t, "they are clear of each other", a.Position().Sub(b.Position()).Len() >= 0.69, true)
	near(t, "how far their middle has moved", a.Position().Lerp(b.Position(), 0.5).Sub(at).Len(), 0, 0.01)
}

func TestStalledPlayerKeepsFacingItsWay(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	d.player.Input.Yaw = 2
	d.Run(time.Second)
	d.player.SetLink(transport.Link{Loss: 1})
	d.Run(time.Second)
	equal(t, "stalls", d.Stats().Stalls, 1)
	near(t, "its yaw", d.server().Input().Yaw, 2, 0.01)
}

func TestALongFallStopsGainingSpeed(t *testing.T) {
	d := newDuel(t, game(), gametest.Config{})
	c := d.monster(geom.Vec3{Y: 1000})
	d.Run(5000 * ms)
	equal(t, "the speed", c.Velocity().Y, -55)
}
