package pose

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

func randomPose(random *rand.Rand, blocks int) []Block {
	pose := make([]Block, blocks)
	for n := range pose {
		for c := range pose[n] {
			for i := range Width {
				if random.IntN(6) > 0 { // zeros too, for their signs
					pose[n][c][i] = random.Float32()*2 - 1
				}
			}
		}
	}
	return pose
}

// randomTable has three frames a second apart. In each block, some parts are still, and
// many blocks are unscaled.
func randomTable(random *rand.Rand, blocks int) *Table {
	t := &Table{Times: []float32{0, 1, 2}, Frames: randomPose(random, 3*blocks), blocks: blocks}
	for n := range blocks {
		for part := range 3 {
			if first, end := parts[part], parts[part+1]; random.IntN(3) == 0 {
				copy(t.Frame(1)[n][first:end], t.Frame(0)[n][first:end])
				copy(t.Frame(2)[n][first:end], t.Frame(0)[n][first:end])
			}
		}
	}
	for n := range blocks {
		for k := 0; k < 3 && (n+blocks)%2 == 0 && t.Frames[n][0][0] < 0.5; k++ {
			copy(t.Frame(k)[n][scale:], []Lanes{everyJoint, everyJoint, everyJoint})
		}
	}
	t.index()
	return t
}

func TestAPackedTableStaysWithinAStepOfTheExactOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		exact := randomTable(random, 3)
		packed := *exact
		packed.Pack()
		var want, in Input
		at := 4*random.Float32() - 1
		exact.At(at, &want)
		packed.At(at, &in)
		for n := range 3 {
			var got Block
			in.sample(n, &got)
			for c := range got {
				for i, v := range got[c] {
					a, b, third := exact.Frame(0)[n][c][i], exact.Frame(1)[n][c][i], exact.Frame(2)[n][c][i]
					// Half a step is the value's rounding, and one the time's.
					step := (max(a, b, third) - min(a, b, third)) / (2 * levels)
					if d := v - dot2(want.From[n][c][i], 1-want.T, want.To[n][c][i], want.T); max(d, -d) > 1.5*step+5e-7 {
						t.Fatalf("channel %d of joint %d is off by %g, with steps of %g", c, n*Width+i, d, step)
					}
				}
			}
		}
	}
}

func TestWhatIsStillTakesNoRoomInAFrame(t *testing.T) {
	rest := make([]Block, 1)
	table, _ := Resample(rest, []Track{
		{Joint: 1, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, 0}},
		{Joint: 2, Property: 2, Times: []float32{0, 1}, Values: []float32{1, 1, 1, 1.0000002, 1, 0.9999999}},
	}, 1<<20)
	if table.Pack(); table.stride != 3*Width {
		t.Errorf("a frame has %d numbers, for one block's translations", table.stride)
	}
}

func TestNoiseWhoseSquareIsSubnormalIsPackedAsZero(t *testing.T) {
	table, _ := Resample(make([]Block, 1), []Track{{Property: turns, Times: []float32{0}, Values: []float32{0, 1e-20, 0, 1}}}, 1<<20)
	if table.Pack(); table.ranges[0].middle[1][0] != 0 {
		t.Errorf("it is kept as %g", table.ranges[0].middle[1][0])
	}
}

func sameBits(t *testing.T, what string, vector, portable any) {
	t.Helper()
	a, _ := binary.Append(nil, binary.LittleEndian, vector)
	b, _ := binary.Append(nil, binary.LittleEndian, portable)
	if len(a) == 0 || !slices.Equal(a, b) {
		t.Fatalf("%s: vector %v, portable %v", what, vector, portable)
	}
}

func TestVectorAndPortableCodeGiveTheSameBits(t *testing.T) {
	if !Vector {
		t.Skip("this build or processor has no vector code")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		blocks := 1 + random.IntN(6)
		inputs := make([]Input, 1+random.IntN(6))
		for i := range inputs {
			inputs[i] = Input{Weight: min(1, 1.2*random.Float32())}
			table := randomTable(random, blocks)
			table.Pack()
			table.At(4*random.Float32()-1, &inputs[i])
			if random.IntN(3) == 0 {
				inputs[i].Mask = randomPose(random, 1)[0][:blocks]
			}
		}
		local, wantLocal := make([]Block, blocks), make([]Block, blocks)
		Blend(local, inputs)
		BlendPortable(wantLocal, inputs)
		sameBits(t, "Blend", local, wantLocal)

		affine, wantAffine := make([]Affine, blocks), make([]Affine, blocks)
		Expand(affine, local)
		ExpandPortable(wantAffine, local)
		sameBits(t, "Expand", affine, wantAffine)

		links := make([]Link, blocks*Width)
		for i := range links {
			links[i] = Link{int16(i), int16(random.IntN(i+1) - 1)}
		}
		model := make([]Matrix, len(links)+1)
		model[0] = Matrix{{0, 2, 1}, {-1, 0.5}, {0.1, 0, 3}, {4, 5, 6}}
		wantModel := slices.Clone(model)
		Chain(model, affine, links)
		ChainPortable(wantModel, affine, links)
		for i := range model {
			for c := range 4 {
				sameBits(t, "Chain", model[i].Column(c), wantModel[i].Column(c))
			}
		}
	}
}

func TestTheKernelNeverReachesOutsideItsSlices(t *testing.T) {
	two := make([]Block, 2)
	var short, long Input
	for blocks, in := range []*Input{&short, &long} {
		table := randomTable(rand.New(rand.NewPCG(1, 2)), blocks+1)
		table.Pack()
		table.At(0, in)
	}
	masked := long
	masked.Mask = make([]Lanes, 1)
	for name, call := range map[string]func(){
		"short frame":  func() { Blend(two, []Input{long, short}) },
		"short mask":   func() { Blend(two, []Input{long, masked}) },
		"exact frame":  func() { Blend(two, []Input{long, {From: two, To: two}}) },
		"short output": func() { Expand(make([]Affine, 1), two) },
		"joint":        func() { Chain(make([]Matrix, 3), make([]Affine, 1), []Link{{2, -1}}) },
		"parent":       func() { Chain(make([]Matrix, 3), make([]Affine, 1), []Link{{0, -2}}) },
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s: no panic", name)
				}
			}()
			call()
		}()
	}
}

// BenchmarkBlend samples and blends three one-second clips of 41 joints, keyed at 30 Hz, at random times.
func BenchmarkBlend(b *testing.B) {
	const joints = 41
	random, rest := rand.New(rand.NewPCG(1, 2)), make([]Block, Blocks(joints))
	var tables [3]*Table
	for i := range tables {
		tracks := make([]Track, joints)
		for j := range tracks {
			t := &tracks[j]
			t.Joint, t.Property = j, turns
			for k := range 31 {
				q := geom.AxisAngle(geom.Vec3{X: 1, Y: float32(j)}, random.Float32()/2)
				t.Times, t.Values = append(t.Times, float32(k)/30), append(t.Values, q.X, q.Y, q.Z, q.W)
			}
		}
		tables[i], _ = Resample(rest, tracks, 1<<24)
		tables[i].Pack()
	}
	for name, blend := range map[string]func([]Block, []Input){"portable": BlendPortable, "chosen": Blend} {
		b.Run(name, func(b *testing.B) {
			inputs := []Input{{}, {Weight: 0.4}, {Weight: 0.3}}
			for b.Loop() {
				for i, table := range tables {
					table.At(random.Float32(), &inputs[i])
				}
				blend(rest, inputs)
			}
		})
	}
}
