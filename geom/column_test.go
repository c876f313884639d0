package geom

import (
	"math/rand/v2"
	"testing"
)

func TestASweepGivesTheSameBitsByColumnsAsByTheTree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	within := func(size float32) Vec3 {
		return Vec3{random.Float32() - 0.5, (random.Float32() - 0.5) / 4, random.Float32() - 0.5}.Scale(size)
	}
	var listed, hits int
	for _, size := range []float32{4, 20, 200} {
		var vertices []Vec3
		var indices []uint32
		for i := range uint32(300) {
			at := within(size)
			vertices, indices = append(vertices, at, at.Add(within(size/5)), at.Add(within(size/5))), append(indices, 3*i, 3*i+1, 3*i+2)
		}
		m, err := NewMesh(vertices, indices)
		if err != nil {
			t.Fatal(err)
		}
		plain := *m
		plain.columns = columns{}
		for range 5000 {
			at, move := within(1.2*size), within(2)
			c := Capsule{A: at, B: at.Add(Vec3{Y: size / 10}), Radius: random.Float32() * 0.7}
			got, hit := m.Sweep(c, move)
			if want, wanted := plain.Sweep(c, move); got != want || hit != wanted {
				t.Fatalf("%v moved by %v met %v, and by the tree %v", c, move, got, want)
			}
			if _, ok := m.columns.around(&Box{at, at}); ok {
				listed++
			}
			if hit {
				hits++
			}
		}
	}
	if listed < 5000 || hits < 1000 {
		t.Errorf("only %d sweeps were in a column, and %d hit", listed, hits)
	}
}
