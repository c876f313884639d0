package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// quadMesh takes four corners for each face.
func quadMesh(t *testing.T, corners ...geom.Vec3) *geom.Mesh {
	var indices []uint32
	for i := uint32(0); i < uint32(len(corners)); i += 4 {
		indices = append(indices, i, i+1, i+2, i, i+2, i+3)
	}
	mesh, err := geom.NewMesh(corners, indices)
	if err != nil {
		t.Fatal(err)
	}
	return mesh
}

func floorCorners(y float32) []geom.Vec3 {
	return []geom.Vec3{{X: -20, Y: y, Z: -20}, {X: 20, Y: y, Z: -20}, {X: 20, Y: y, Z: 20}, {X: -20, Y: y, Z: 20}}
}

func tangent(degrees float64) float32 { return float32(math.Tan(degrees * math.Pi / 180)) }

// stroller is a player with a default character.
type stroller struct {
	*gametest.Match
	*gametest.Player
}

// strollAtEachRate runs a check on a player who was put in a level two seconds before.
func strollAtEachRate(t *testing.T, name string, level func() geom.Level, at geom.Vec3, check func(t *testing.T, s stroller)) {
	for _, rate := range []int{30, 128} {
		t.Run(fmt.Sprint(name, " at ", rate, " Hz"), func(t *testing.T) {
			game := &afterblow.Game{TickRate: rate, Level: level(), Kinds: []afterblow.Kind{{Name: "default", Movement: afterblow.Movement{Jump: Jump}}}}
			m, err := gametest.New(gametest.Config{Game: game, Link: rtt(60 * ms), RunTwice: true})
			if err != nil {
				t.Fatal(err)
			}
			p, err := m.Join("ann")
			if err != nil {
				t.Fatal(err)
			}
			for player := range m.World().Players() {
				m.World().SpawnCharacter(systems.Spawn{Player: player, Position: at})
			}
			m.Run(2 * time.Second)
			check(t, stroller{m, p})
		})
	}
}

// ranges plays for a second, and returns how far the character got from where it was.
func (s stroller) ranges() (metres float32) {
	from := s.Character().Position()
	s.RunUntil(time.Second, func() bool {
		metres = max(metres, s.Character().Position().Sub(from).Len())
		return false
	})
	return metres
}

func (s stroller) motion() components.Motion {
	return *ecs.Get[components.Motion](s.World().Entities(), s.Character().ID())
}

func TestACharacterStandsAndJumpsInASlopingTrench(t *testing.T) {
	for _, line := range []float64{6, 10} {
		trench := func() geom.Level {
			along, left, right := geom.Vec3{Y: 20 * tangent(line), Z: 20}, geom.Vec3{X: -3, Y: 3 * tangent(63)}, geom.Vec3{X: 3, Y: 3 * tangent(63)}
			back := along.Scale(-1)
			return quadMesh(t, back, along, along.Add(left), back.Add(left), back, along, along.Add(right), back.Add(right))
		}
		strollAtEachRate(t, fmt.Sprint(line, " degrees"), trench, geom.Vec3{X: 0.3, Y: 3}, func(t *testing.T, s stroller) {
			if moved, m := s.ranges(), s.motion(); moved != 0 || !m.Grounded || m.Velocity != (geom.Vec3{}) {
				t.Fatalf("left alone, it moves %v m, with %+v", moved, m)
			}
			wrong := len(s.Mispredictions())
			s.Press(Jump)
			if jumped := s.ranges(); jumped < 1 || jumped > 1.2 || !s.motion().Grounded || len(s.Mispredictions()) != wrong {
				t.Errorf("it jumps %v m, and then has %+v; mispredictions: %v", jumped, s.motion(), s.Mispredictions()[wrong:])
			}
		})
	}
}

func TestACharacterThatWalksIntoACornerIsStill(t *testing.T) {
	for _, angle := range []float64{30, 90, 150, 170, 175} {
		corner := func() geom.Level {
			up, left, right := geom.Vec3{Y: 3}, geom.Vec3{X: -9 * tangent(angle/2), Z: -9}, geom.Vec3{X: 9 * tangent(angle/2), Z: -9}
			return quadMesh(t, append(floorCorners(0), geom.Vec3{}, left, left.Add(up), up, geom.Vec3{}, right, right.Add(up), up)...)
		}
		strollAtEachRate(t, fmt.Sprint(angle, " degrees"), corner, geom.Vec3{X: 0.1, Z: -3}, func(t *testing.T, s stroller) {
			s.Input.Forward, s.Input.Yaw = 1, 0.02
			s.Run(3 * time.Second)
			if moved, at := s.ranges(), s.Character().Position(); moved > 0.0015 || at.Z < -1.4 {
				t.Errorf("it shakes by %v m at %v", moved, at)
			}
		})
	}
}

func TestAnIdleCharacterThatIsSetInTheAirFalls(t *testing.T) {
	for name, level := range map[string]func() geom.Level{
		"no level": func() geom.Level { return nil },
		"a mesh":   func() geom.Level { return quadMesh(t, floorCorners(0)...) },
	} {
		strollAtEachRate(t, name, level, geom.Vec3{}, func(t *testing.T, s stroller) {
			stood := s.Character().Position()
			ecs.Get[components.Transform](s.World().Entities(), s.Character().ID()).Position.Y += 5
			s.Run(300 * ms)
			midway := s.Character().Position().Y
			s.Run(time.Second)
			if at := s.Character().Position(); midway < 3.5 || midway > 4.5 || at != stood || !s.motion().Grounded {
				t.Errorf("it is %v m up after 0.3 s, and ends at %v", midway, at)
			}
		})
	}
}

func TestAnIdleCharacterFallsWhenItsFloorGoes(t *testing.T) {
	type trapdoor struct{ geom.Level }
	strollAtEachRate(t, "trapdoor", func() geom.Level { return &trapdoor{quadMesh(t, floorCorners(0)...)} }, geom.Vec3{}, func(t *testing.T, s stroller) {
		s.World().Level().(*trapdoor).Level = quadMesh(t, floorCorners(-4)...)
		s.Run(time.Second)
		if y := s.Character().Position().Y; y < -4 || y > -3.99 || !s.motion().Grounded {
			t.Errorf("it is at a height of %v m", y)
		}
	})
}
