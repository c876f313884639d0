package frame_test

import (
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const fire ability.Button = 1

var boom = client.ThirdPerson{Back: 3, Right: 0.8, Up: 0.4}

// shooter is a player at the origin, who faces +Z, on a link of 150 ms and 5% loss.
func shooter(t *testing.T, static geom.Level, nodes ...level.Node) (*gametest.Match, *gametest.Player) {
	m, err := gametest.New(gametest.Config{Link: transport.Link{RTT: 150 * time.Millisecond, Loss: 0.05}, Game: &afterblow.Game{
		Levels:    []level.Def{{Name: "range", Static: static, Nodes: nodes}},
		Kinds:     []afterblow.Kind{{Name: "soldier", Rig: mannequin.Rig()}},
		Abilities: []ability.Def{{Name: "rifle", Button: fire, Do: ability.Shot{Impact: ability.Impact{Damage: 1}}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Join("Ann")
	if err != nil {
		t.Fatal(err)
	}
	m.World().SpawnCharacter(systems.Spawn{Player: m.World().Player(p.Frame().Player), Team: 1})
	m.Run(time.Second)
	return m, p
}

// look returns the camera's angles that put its crosshair on a point.
func look(f *client.Frame, at geom.Vec3) (in ability.Input) {
	for range 20 {
		in.Yaw, in.Pitch = at.Sub(boom.Camera(f, in.Yaw, in.Pitch).Position).Angles()
	}
	return in
}

func judged(p *gametest.Player) (last client.Impact) {
	for _, i := range gametest.Events[client.Impact](p) {
		if !i.Predicted {
			last = i
		}
	}
	return last
}

func TestAThirdPersonShotGoesWhereTheCrosshairIsAtAnyRangeAndOnTheRun(t *testing.T) {
	for _, metres := range []float32{2, 5, 30, 60, 150} {
		m, p := shooter(t, nil)
		enemy := m.World().SpawnCharacter(systems.Spawn{Team: 2, Position: geom.Vec3{X: -1, Z: metres}})
		enemy.Drive(ability.Input{Yaw: math.Pi, Strafe: 0.3})
		p.Input.Strafe = 1
		m.Run(500 * time.Millisecond)
		var seen client.Camera
		p.OnFrame = func(f *client.Frame) {
			p.OnFrame = nil
			head := f.Character(enemy.ID()).Eye
			in := look(f, head)
			defer p.Press(fire)
			in.Strafe, seen = 1, boom.Camera(f, in.Yaw, in.Pitch)
			if p.Input = boom.Aim(f, in); p.Input.Heading().Sub(in.Heading()).Len() > 1e-4 {
				t.Errorf("at %v m it walks along %v, and the camera asks for %v", metres, p.Input.Heading(), in.Heading())
			}
		}
		m.Run(time.Second)
		if hit := judged(p); seen.Target != enemy.ID() || seen.Covered || hit.Target != enemy.ID() || hit.Hitbox != "head" || hit.Point.Sub(seen.Point).Len() > 0.02 {
			t.Errorf("at %v m the crosshair had %+v, and the server %+v", metres, seen, hit)
		}
	}
}

func box(name string, at, half geom.Vec3) level.Node {
	return level.Node{Name: name, Position: at, Body: &components.Body{HalfSize: half}}
}

func TestAThirdPersonCameraSeesRoundACornerButDoesNotShootRoundIt(t *testing.T) {
	m, p := shooter(t, nil, box("pillar", geom.Vec3{Y: 2, Z: 2}, geom.Vec3{X: 0.4, Y: 2, Z: 0.2}))
	enemy := m.World().SpawnCharacter(systems.Spawn{Team: 2, Position: geom.Vec3{X: -0.8, Z: 20}})
	m.Run(time.Second)
	in := look(p.Frame(), enemy.Eye())
	seen := boom.Camera(p.Frame(), in.Yaw, in.Pitch)
	p.Input = boom.Aim(p.Frame(), in)
	p.Press(fire)
	if m.Run(time.Second); seen.Target != enemy.ID() || !seen.Covered || judged(p).Body == 0 {
		t.Errorf("the crosshair had %+v, and the server %+v", seen, judged(p))
	}
}

func TestTheCrosshairPassesThoseBehindTheCharacterAndThoseThatItIsToldTo(t *testing.T) {
	m, p := shooter(t, nil)
	level, spawn := client.ThirdPerson{Back: 3, Right: 0.8}, func(team uint8, z float32) *systems.Character {
		return m.World().SpawnCharacter(systems.Spawn{Team: team, Position: geom.Vec3{X: -0.8, Z: z}})
	}
	_, ally, enemy := spawn(2, -1.5), spawn(1, 5), spawn(2, 10)
	p.Character().Player().SetTeam(ally.Team())
	m.Run(time.Second)
	for targets, want := range map[ability.Targets]*systems.Character{0: ally, ability.Enemies: enemy} {
		if level.Targets = targets; level.Camera(p.Frame(), 0, 0).Target != want.ID() {
			t.Errorf("for the targets %d it has %+v, want %d", targets, level.Camera(p.Frame(), 0, 0), want.ID())
		}
	}
}

func TestAThirdPersonCameraStaysOutOfWallsFloorsAndBodies(t *testing.T) {
	// A floor, and a wall a metre behind. A body is a metre to the right.
	walls, err := geom.NewMesh([]geom.Vec3{{X: -50, Z: -1}, {X: 50, Z: -1}, {Z: 50}, {Y: 50, Z: -1}}, []uint32{0, 1, 2, 0, 1, 3})
	if err != nil {
		t.Fatal(err)
	}
	_, p := shooter(t, walls, box("door", geom.Vec3{X: -2, Y: 5}, geom.Vec3{X: 1, Y: 10, Z: 10}))
	f, furthest := p.Frame(), float32(0)
	for yaw := float32(0); yaw < 2*math.Pi; yaw += 0.1 {
		for pitch := float32(-1.5); pitch <= 1.5; pitch += 0.1 {
			at := boom.Camera(f, yaw, pitch).Position
			if furthest = max(furthest, at.Sub(f.Eye).Len()); at.X < -0.81 || at.Y < 0.19 || at.Z < -0.81 {
				t.Fatalf("at yaw %v and pitch %v the camera is at %v", yaw, pitch, at)
			}
		}
	}
	if furthest < 3.1 {
		t.Errorf("the boom is never longer than %v", furthest)
	}
	if beside := (client.ThirdPerson{Back: 3, Right: 2}).Camera(f, math.Pi/2+math.Pi, 0).Position; beside.X < 2.99 || beside.Z < -0.81 {
		t.Errorf("with a wall at its shoulder the camera is at %v", beside)
	}
	nan := float32(math.NaN())
	if in := boom.Aim(f, ability.Input{Yaw: nan, Forward: 1}); in.Forward != 1 {
		t.Errorf("a yaw that is no number gives %+v", in)
	}
	if allocations := testing.AllocsPerRun(10, func() { boom.Aim(f, ability.Input{}) }); allocations > 0 {
		t.Errorf("aiming allocates %v times", allocations)
	}
}
