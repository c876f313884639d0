package systems_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/systems"
)

var roams = flag.Int("roams", 3, "how many times a character roams from each route's end")

// hiker is a default character that the server drives through a real level.
type hiker struct {
	*systems.Character
	t     *testing.T
	route int
	rate  int
	level *geom.Mesh
	// tick gives the input for one tick. It is false once the match is over.
	tick func(ability.Input) bool
}

func (h *hiker) grounded() bool { return ecs.Get[components.Motion](h.Entities(), h.ID()).Grounded }

func (h *hiker) failf(format string, args ...any) bool {
	h.t.Errorf("route %d, at %v with velocity %v: %s", h.route, h.Position(), h.Velocity(), fmt.Sprintf(format, args...))
	return false
}

// play gives an input for one tick, and checks that the character is not in the level, and did not
// pass through it. It is false when the character must go no further.
func (h *hiker) play(in ability.Input) bool {
	const radius = 0.35
	waist := geom.Vec3{Y: 0.6}
	from := h.Position().Add(waist)
	if !h.tick(in) {
		return h.failf("the match ended first")
	}
	feet := h.Position()
	path := feet.Add(waist).Sub(from)
	if _, hit := h.level.Raycast(geom.Ray{Origin: from, Dir: path.Unit()}, path.Len()); hit && path != (geom.Vec3{}) {
		return h.failf("it came through the level from %v", from)
	}
	body := geom.Capsule{A: feet.Add(geom.Vec3{Y: radius}), B: feet.Add(geom.Vec3{Y: 1.8 - radius}), Radius: radius}
	// One of these leads into any surface that the body overlaps.
	for _, way := range []geom.Vec3{{X: 1, Y: 1, Z: 1}, {X: 1, Y: -1, Z: -1}, {X: -1, Y: 1, Z: -1}, {X: -1, Y: -1, Z: 1}} {
		if c, hit := h.level.Sweep(body, way.Scale(1e-4)); hit && body.Closest(c.Point).Sub(c.Point).Len() < radius-0.001 {
			return h.failf("it is inside the level at %v", c.Point)
		}
	}
	return true
}

func (h *hiker) follow(corners [][3]float32) bool {
	for _, c := range corners {
		for ticks := 0; ; ticks++ {
			to := geom.Vec3{X: c[0], Y: c[1], Z: c[2]}.Sub(h.Position())
			if left := (geom.Vec3{X: to.X, Z: to.Z}).Len(); left < 0.2 && max(to.Y, -to.Y) < 1 {
				break
			} else if ticks > 30*h.rate {
				return h.failf("it never reached %v", c)
			} else if !h.play(ability.Input{Forward: min(left, 1), Yaw: geom.Atan2(to.X, to.Z)}) {
				return false
			}
		}
	}
	return true
}

// roam runs and jumps at random for a while.
func (h *hiker) roam(rng *rand.Rand) bool {
	for range 3 {
		in := ability.Input{Forward: []float32{0.1, 1, 1}[rng.IntN(3)], Yaw: float32(rng.IntN(628)-314) / 100}
		for range rng.IntN(3 * h.rate / 2) {
			if in.Pressed = 0; rng.IntN(h.rate) == 0 {
				in.Pressed = Jump
			}
			if !h.play(in) {
				return false
			}
		}
	}
	return true
}

// rest lets go, and is false too if the character has walked off the level's edge.
func (h *hiker) rest(lowest float32) bool {
	for ticks := 0; !h.grounded() || h.Velocity() != (geom.Vec3{}); ticks++ {
		if h.Position().Y < lowest-2 || !h.play(ability.Input{}) {
			return false
		}
		if ticks > 6*h.rate {
			return h.failf("it does not come to rest")
		}
	}
	at := h.Position()
	for range 8 {
		if !h.play(ability.Input{}) {
			return false
		}
		if h.Position() != at || !h.grounded() {
			return h.failf("it does not stay at %v", at)
		}
	}
	return true
}

func TestADefaultCharacterWalksAndRestsAnywhereInARealLevel(t *testing.T) {
	dir := os.Getenv("AFTERBLOW_LEVELS")
	if dir == "" {
		t.Skip("set AFTERBLOW_LEVELS to a folder of real levels to run this test")
	}
	for _, name := range []string{"nav_test", "undulating"} {
		level, err := importer.Level(filepath.Join(dir, name+".glb"))
		if err != nil {
			t.Fatal(err)
		}
		var file struct {
			Routes []struct{ Corners [][3]float32 }
		}
		text, err := os.ReadFile(filepath.Join(dir, name+".routes.json"))
		if err == nil {
			err = json.Unmarshal(text, &file)
		}
		if err != nil || len(file.Routes) == 0 {
			t.Fatalf("%d routes: %v", len(file.Routes), err)
		}
		vertices, _ := level.Triangles()
		lowest := float32(math.MaxFloat32)
		for _, v := range vertices {
			lowest = min(lowest, v.Y)
		}
		for _, rate := range []int{30, 128} {
			t.Run(fmt.Sprint(name, " at ", rate, " Hz"), func(t *testing.T) {
				var hikes []func() bool
				rests := 0
				game := &afterblow.Game{TickRate: rate, Level: level, Kinds: []afterblow.Kind{{Name: "default", Movement: afterblow.Movement{Jump: Jump}}}}
				game.Systems = []systems.System{{Name: "hike", Before: ecs.Input, Server: func(w *systems.World) func() {
					for i, route := range file.Routes {
						start := geom.Vec3{X: route.Corners[0][0], Y: route.Corners[0][1] + 0.5, Z: route.Corners[0][2]}
						h := &hiker{Character: w.SpawnCharacter(systems.Spawn{Position: start}), t: t, route: i, rate: rate, level: level}
						next, stop := iter.Pull(func(yield func(ability.Input) bool) {
							h.tick = yield
							rng := rand.New(rand.NewPCG(uint64(i), uint64(rate)))
							ok := h.follow(route.Corners) && h.rest(lowest)
							for n := 0; ok && n < *roams; n++ {
								if ok = h.roam(rng) && h.rest(lowest); ok {
									rests++
								}
							}
						})
						t.Cleanup(stop)
						hikes = append(hikes, func() bool {
							in, more := next()
							if h.Drive(in); !more {
								w.Entities().Despawn(h.ID())
							}
							return more
						})
					}
					return func() { hikes = slices.DeleteFunc(hikes, func(hike func() bool) bool { return !hike() }) }
				}}}
				m, err := gametest.New(gametest.Config{Game: game, Settings: afterblow.Settings{Rewind: systems.NoRewind}})
				if err != nil {
					t.Fatal(err)
				}
				m.RunUntil(time.Hour, func() bool { return len(hikes) == 0 })
				if t.Logf("%d routes, and %d rests after roaming", len(file.Routes), rests); rests < len(file.Routes) {
					t.Error("too many characters walked off the level to prove much")
				}
			})
		}
	}
}
