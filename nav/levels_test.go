package nav_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/test/routes"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
)

var seeds = flag.Int("nav.seeds", 8, "how many generated levels to walk")

var walkers = map[string]afterblow.Movement{"default": {}, "jumper": {Jump: 1}}

func TestMonstersArriveOnEveryReferenceRouteAndWalkNoFurtherThanDetour(t *testing.T) {
	for _, name := range []string{"nav_test", "undulating", "zdm2"} {
		def, all, err := routes.Load(name)
		if errors.Is(err, routes.ErrAbsent) {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
		for walker, movement := range walkers {
			t.Run(name+"/"+walker, func(t *testing.T) {
				var trips []trip
				var theirs, ours float32
				for _, r := range all {
					trips, theirs = append(trips, trip{from: r.From, to: r.To}), theirs+r.Length
				}
				newHerd(t, def, movement).travel(t, trips, time.Minute)
				for _, r := range trips {
					ours += r.walked
				}
				if t.Logf("they walked %.4f of Detour's lengths", ours/theirs); ours > theirs {
					t.Fail()
				}
			})
		}
	}
}

// ruins is rolling ground far from the origin, with walls, crates, stairs, ramps and decks strewn over it at any angle.
func ruins(seed uint64) (level.Def, geom.Vec3) {
	random, b := rand.New(rand.NewPCG(seed, 1)), new(blocks)
	between := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	middle, roll := at(between(-6000, 6000), between(-200, 200), between(-6000, 6000)), between(0, 1.2)
	ground := func(x, z float32) geom.Vec3 {
		sin, _ := geom.SinCos(x / 3)
		_, cos := geom.SinCos(z / 4)
		return middle.Add(at(x, roll*sin*cos, z))
	}
	for x := float32(-24); x < 24; x += 2 {
		for z := float32(-24); z < 24; z += 2 {
			b.quad(ground(x, z), ground(x+2, z), ground(x+2, z+2), ground(x, z+2))
		}
	}
	for range 70 {
		pose := geom.Upright(ground(between(-22, 22), between(-22, 22)), between(0, 6.3))
		place := func(offset, half geom.Vec3) {
			b.turned(geom.Pose{Position: pose.ToWorld(offset), Rotation: pose.Rotation}, half)
		}
		switch random.IntN(6) {
		case 0, 1:
			place(geom.Vec3{}, at(between(1, 5), between(1, 4), between(0.02, 0.4)))
		case 2, 3:
			place(geom.Vec3{}, at(between(0.1, 1.5), between(0.1, 2), between(0.1, 1.5)))
		case 4:
			rise, tread := between(0.15, 0.33), between(0.3, 0.6)
			for i := range 10 {
				place(at(float32(i)*tread, float32(i-2)*rise, 0), at(tread/2, rise, 1.2))
			}
			place(at(9.5*tread+3, 8*rise-0.1, 0), at(3, 0.1, 3))
		default:
			pose.Rotation = pose.Rotation.Mul(geom.AxisAngle(at(0, 0, 1), between(0.1, 1.2)))
			place(geom.Vec3{}, at(between(3, 7), 0.15, between(1, 2)))
		}
	}
	return b.def(), middle
}

// storeys is three floors above each other, far from the origin and off the axes. Each is a grid of rooms, some
// missing and some only a narrow ledge, with stairs and ramps between, and with sills, beams and sloping
// ceilings that are about as high as a walker can pass.
func storeys(seed uint64, m afterblow.Movement) (level.Def, geom.Vec3) {
	random, b := rand.New(rand.NewPCG(seed, 1)), new(blocks)
	between := func(low, high float32) float32 { return low + (high-low)*random.Float32() }
	radius, height, step := cmp.Or(m.Radius, 0.35), cmp.Or(m.Height, 1.8), cmp.Or(m.StepHeight, 0.35)
	whole := geom.Upright(at(between(-7000, 7000), between(-200, 200), between(-7000, 7000)), between(0, 6.3))
	const half = 4
	storey := height * between(1.2, 1.6)
	for room := range 75 {
		floor := room / 25
		pose := geom.Pose{
			Position: whole.ToWorld(at(float32(room%5-2)*2*half, float32(floor)*storey, float32(room/5%5-2)*2*half)),
			Rotation: whole.Rotation.Mul(geom.AxisAngle(at(0, 1, 0), float32(random.IntN(4))*math.Pi/2)),
		}
		place := func(offset, half geom.Vec3, yaw, tilt float32) {
			b.turned(geom.Pose{Position: pose.ToWorld(offset), Rotation: pose.Rotation.Mul(geom.AxisAngle(at(0, 1, 0), yaw)).Mul(geom.AxisAngle(at(0, 0, 1), tilt))}, half)
		}
		width := radius * between(0.9, 3)
		switch shape := random.IntN(8); {
		case floor == 0 || shape > 3:
			place(at(0, -0.1, 0), at(half, 0.1, half), 0, 0)
		case shape == 0:
			place(at(0, -0.1, 0), at(half, 0.1, width), 0, 0)
			continue
		case shape == 1:
			place(at(0, -0.1-storey/2, 0), at(at(half, storey/2, 0).Len(), 0.1, 2*width), 0, geom.Atan2(storey, 2*half))
			continue
		default:
			steps := float32(int(storey/(step*between(0.6, 1.02))) + 1)
			for i, tread := float32(0), min(2*half/steps, between(0.25, 0.7)); i < steps; i++ {
				place(at(half-(i+0.5)*tread, -i*storey/steps-0.04, 0), at(tread/2+0.02, 0.04, 2*width), 0, 0)
			}
			continue
		}
		for range 2 {
			x, z, yaw := between(-3, 3), between(-3, 3), between(0, 6.3)
			switch random.IntN(4) {
			case 0:
				place(at(x, 0, z), at(between(0.02, 0.6), step*between(0.3, 1.2), between(1, 4)), yaw, 0)
			case 1:
				place(at(x, height*between(0.9, 1.25)+0.1, z), at(between(0.05, 1), 0.1, between(1, 4)), yaw, 0)
			case 2:
				place(at(x, height, z), at(between(1, 2.5), 0.05, between(1, 3)), yaw, between(0, 0.6))
			default:
				place(at(x, storey/2, z), at(between(0.02, 0.3), storey/2, between(0.2, 3)), yaw, 0)
			}
		}
	}
	return b.def(), whole.Position
}

var sizes = []afterblow.Movement{{}, {Jump: 1}, {Radius: 0.8, Height: 3, StepHeight: 0.6}, {Radius: 0.2, Height: 0.7, StepHeight: 0.15, Jump: 1}}

// generated returns a level of some shape, and fifteen trips that its mesh says can be made.
func generated(t *testing.T, shape string, seed uint64) (*herd, []trip) {
	def, middle := ruins(seed)
	if shape == "storeys" {
		def, middle = storeys(seed, sizes[seed%4])
	}
	h, random := newHerd(t, def, sizes[seed%4]), rand.New(rand.NewPCG(seed, 2))
	q := must(nav.NewQuery(h.Surface("monster"), 0, nil))
	var trips []trip
	for tries := 0; len(trips) < 15 && tries < 200; tries++ {
		near, _ := q.Nearest(middle.Add(at(random.Float32()*40-20, 0, random.Float32()*40-20)), 10)
		from, _ := q.Random(near, random)
		if to, _ := q.Random(from, random); to.Sub(from).Len() > 10 {
			trips = append(trips, trip{from: from, to: to})
		}
	}
	if len(trips) < 15 {
		t.Fatalf("only %d trips were found", len(trips))
	}
	return h, trips
}

func TestWhatTheMeshSaysCanBeWalkedIsWalked(t *testing.T) {
	// These have had a place that the mesh passed and the controller did not.
	for shape, all := range map[string][]uint64{"ruins": {18, 21, 122, 178, 239}, "storeys": {11, 53, 66, 74, 75, 76, 99, 297, 324, 398, 410}} {
		for seed := range uint64(*seeds) {
			all = append(all, seed)
		}
		for _, seed := range all {
			t.Run(fmt.Sprint(shape, "/", seed), func(t *testing.T) {
				h, trips := generated(t, shape, seed)
				h.travel(t, trips, time.Minute)
			})
		}
	}
}

func TestEveryLinkThatIsFoundCanBeCrossed(t *testing.T) {
	defs := map[string]level.Def{}
	defs["ruins"], _ = ruins(1)
	if def, _, err := routes.Load("zdm2"); err == nil {
		defs["zdm2"] = def
	}
	for name, def := range defs {
		t.Run(name, func(t *testing.T) {
			h := newHerd(t, def, walkers["jumper"])
			var trips []trip
			for l := range h.meshes.Of(def.Name, "monster").Links() {
				trips = append(trips, trip{from: l.From, to: l.To})
			}
			if len(trips) < 50 {
				t.Fatalf("only %d links were found", len(trips))
			}
			h.travel(t, trips, 3*time.Second)
		})
	}
}
