package spatial

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

func TestSearchFindsWhatTestingEveryBoxFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	box := func() geom.Box {
		at := geom.Vec3{X: random.Float32()*200 - 100, Y: random.Float32() * 4, Z: random.Float32()*200 - 100}
		size := []float32{0, 1, 1, 3, 9, 60}[random.IntN(6)]
		if random.IntN(100) == 0 {
			size = []float32{float32(math.Inf(1)), float32(math.NaN()), -1}[random.IntN(3)]
		}
		half := geom.Vec3{X: size, Y: size, Z: size}
		return geom.Box{Min: at.Sub(half), Max: at.Add(half)}
	}
	var g Grid
	found := 0
	for _, n := range []int{0, 5, 700, 25, 2000, 64} {
		g.Reset()
		var boxes []geom.Box
		for range n {
			boxes = append(boxes, box())
			g.Add(boxes[len(boxes)-1])
		}
		for range 300 {
			b := box()
			var want []int32
			for i := range boxes {
				if boxes[i].Overlaps(b) {
					want = append(want, int32(i))
				}
			}
			if got := g.Search(b, nil); !slices.Equal(got, want) {
				t.Fatalf("among %d, %v meets %v, want %v", n, b, got, want)
			}
			found += len(want)
		}
	}
	if found == 0 {
		t.Error("no search found anything")
	}
}
