package geom

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

// soup scatters triangles of many sizes, with some slivers and some that have no area.
func soup(t testing.TB, rng dice, count int, spread float32) *Mesh {
	var vertices []Vec3
	var indices []uint32
	for i := range uint32(count) {
		a, size := rng.point(spread), []float32{0.2, 1, 3}[rng.IntN(3)]
		b, c := a.Add(rng.point(size)), a.Add(rng.point(size))
		switch rng.IntN(12) {
		case 0:
			c = b
		case 1:
			c = a.Lerp(b, 0.3).Add(rng.point(1e-3))
		case 2:
			b.Y, c.Y = a.Y, a.Y
		case 3:
			b.X, c.X = a.X, a.X
		}
		vertices, indices = append(vertices, a, b, c), append(indices, 3*i, 3*i+1, 3*i+2)
	}
	return mustMesh(t, vertices, indices)
}

func mustMesh(t testing.TB, vertices []Vec3, indices []uint32) *Mesh {
	m, err := NewMesh(vertices, indices)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTheTreeAgreesWithTestingEveryTriangle(t *testing.T) {
	rng, rayHits, sweepHits := newDice(5), 0, 0
	m := soup(t, rng, 600, 10)
	for i := range 3000 {
		c, move := rng.capsule(10), rng.point(6)
		if i%4 == 0 {
			move = []Vec3{{X: 5}, {Y: -5}, {Z: 5}}[rng.IntN(3)]
		}
		limit, r := move.Len(), Ray{c.A, move.Unit()}
		s, wantRay, wantSweep := newSight(r), never, never
		for i := range m.faces {
			if d := m.faces[i].raycast(&s); d >= 0 && d <= limit {
				wantRay = min(wantRay, d)
			}
			if contact, ok := m.faces[i].sweep(c, r.Dir, limit); ok {
				wantSweep = min(wantSweep, contact.Distance)
			}
		}
		if got, ok := m.Raycast(r, limit); ok != (wantRay < never) || ok && (got.Distance != wantRay || got.Normal.Dot(r.Dir) > 0) {
			t.Fatalf("ray %v: got %v, %v; want %v", r, got, ok, wantRay)
		} else if ok {
			rayHits++
		}
		if got, ok := m.Sweep(c, move); ok != (wantSweep < never) || ok && got.Distance != wantSweep {
			t.Fatalf("sweep %v by %v: got %v, %v; want %v", c, move, got, ok, wantSweep)
		} else if ok {
			sweepHits++
		}
	}
	if rayHits < 200 || sweepHits < 600 {
		t.Errorf("only %d rays and %d sweeps hit", rayHits, sweepHits)
	}
}

// toTriangle searches the segments that cross a triangle, parallel to one edge, for the gap to a capsule.
func toTriangle(c Capsule, corner []Vec3) float64 {
	return lowest(1, func(s float64) float64 {
		gap, _ := c.Gap(Capsule{A: corner[0].Lerp(corner[1], float32(s)), B: corner[0].Lerp(corner[2], float32(s))})
		return float64(gap)
	})
}

func TestSweepsAndRaysAgreeWithBruteForce(t *testing.T) {
	const tolerance = 2e-4
	rng, hits := newDice(6), 0
	for range 1500 {
		m, c := soup(t, rng, 1, 0.5), rng.capsule(2)
		move := m.vertices[0].Lerp(m.vertices[1], 0.4).Lerp(m.vertices[2], 0.3).Add(rng.point(0.5)).Sub(c.A).Scale(1.5)
		dir := move.Unit()
		moved := func(d float32) Capsule { return Capsule{c.A.Add(dir.Scale(d)), c.B.Add(dir.Scale(d)), c.Radius} }
		gap := func(d float64) float64 { return toTriangle(moved(float32(d)), m.vertices) }
		if len(m.faces) == 0 || gap(0) < tolerance {
			continue
		}
		contact, ok := m.Sweep(c, move)
		free := move.Len()
		if ok {
			hits, free = hits+1, contact.Distance
			end := moved(free)
			if toTriangle(Capsule{A: contact.Point, B: contact.Point}, m.vertices) > tolerance ||
				end.Closest(contact.Point).Sub(contact.Point.Add(contact.Normal.Scale(c.Radius))).Len() > 5*tolerance {
				t.Fatalf("%v by %v against %v: %v is not where they touch", c, move, m.vertices, contact)
			}
		}
		if deepest := lowest(float64(free), gap); deepest < -tolerance {
			t.Fatalf("%v by %v went %v into %v; contact %v", c, move, -deepest, m.vertices, contact)
		}
		shot, ok := m.Raycast(Ray{c.A, dir}, 100)
		if ok && toTriangle(Capsule{A: shot.Point, B: shot.Point}, m.vertices) > tolerance {
			t.Fatalf("ray from %v along %v hit %v, which is not on %v", c.A, dir, shot.Point, m.vertices)
		}
	}
	if hits < 500 {
		t.Errorf("only %d sweeps hit", hits)
	}
}

func TestAnOverlappingCapsuleMaySlideOrLeaveButNotSink(t *testing.T) {
	floor := mustMesh(t, []Vec3{{-9, 0, -9}, {9, 0, -9}, {0, 0, 9}}, []uint32{0, 1, 2})
	c := Capsule{Vec3{Y: 0.3}, Vec3{Y: 1}, 0.4}
	for move, want := range map[Vec3]bool{{X: 1}: false, {Y: 1}: false, {}: false, {X: 1, Y: -0.01}: true} {
		if got, ok := floor.Sweep(c, move); ok != want || ok && (got.Distance != 0 || got.Normal != Vec3{Y: 1}) {
			t.Errorf("move %v: %v, %v", move, got, ok)
		}
	}
}

func TestNoRaySlipsBetweenNeighbours(t *testing.T) {
	rng := newDice(7)
	a, b := Vec3{31.7, 2.3, -8.1}, Vec3{33.1, 4.9, -7.7}
	m := mustMesh(t, []Vec3{a, b, {29, 5, -8}, {36, 2, -8}}, []uint32{0, 1, 2, 1, 0, 3})
	for range 20000 {
		from := rng.point(20).Add(Vec3{30, 0, 80})
		r := Ray{from, a.Lerp(b, 0.5+rng.within(0.45)).Sub(from).Unit()}
		if _, ok := m.Raycast(r, never); !ok {
			t.Fatalf("%v went through", r)
		}
	}
}

func TestABadMeshIsRefusedWithItsCause(t *testing.T) {
	three := []Vec3{{}, {X: 1}, {Y: 1}}
	for cause, c := range map[string]struct {
		vertices []Vec3
		indices  []uint32
	}{
		"vertex 1 is at {NaN":  {[]Vec3{{}, {X: nan}}, nil},
		"within ±8192":         {[]Vec3{{Z: -9000}}, nil},
		"names vertex 3":       {three, []uint32{0, 1, 3}},
		"not a multiple of 3":  {three, []uint32{0, 1}},
		"the limit is 2097152": {three, make([]uint32, 3*MaxTriangles+3)},
	} {
		if _, err := NewMesh(c.vertices, c.indices); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestOddMeshesAndQueriesAreHarmless(t *testing.T) {
	three := []Vec3{{-1, -1, 1}, {1, -1, 1}, {0, 1, 1}}
	var stacked []uint32
	for range 1000 {
		stacked = append(stacked, 0, 1, 2)
	}
	for _, indices := range [][]uint32{nil, {0, 0, 1}, stacked} {
		m := mustMesh(t, three, indices)
		_, shot := m.Raycast(Ray{Dir: Vec3{Z: 1}}, 5)
		_, swept := m.Sweep(Capsule{}, Vec3{Z: 5})
		if want := len(indices) > 3; shot != want || swept != want {
			t.Errorf("%d indices: ray %v, sweep %v", len(indices), shot, swept)
		}
		for _, bad := range []Vec3{{nan, nan, nan}, {Z: never}, {}} {
			_, shot := m.Raycast(Ray{bad, bad}, 5)
			_, swept := m.Sweep(Capsule{bad, bad, 1}, bad)
			if shot || swept {
				t.Errorf("%v: ray %v, sweep %v", bad, shot, swept)
			}
		}
	}
}

func TestAMeshKeepsItsOwnCopyAndHashesItsShape(t *testing.T) {
	vertices, indices := []Vec3{{}, {X: 1}, {Y: 1}}, []uint32{0, 1, 2}
	first, same := mustMesh(t, vertices, indices), mustMesh(t, vertices, indices)
	vertices[2].Y = 2
	if kept, _ := first.Triangles(); kept[2].Y != 1 {
		t.Error("the mesh shares its caller's vertices")
	}
	if first.Hash() != same.Hash() || first.Hash() == mustMesh(t, vertices, indices).Hash() {
		t.Error("the hash does not follow the shape")
	}
}

// Run this with GOAMD64=v3 or on arm64, where the compiler fuses any product left unwrapped.
func TestEveryArchitectureGivesTheSameBits(t *testing.T) {
	rng, digest := newDice(8), sha256.New()
	m := soup(t, rng, 300, 6)
	for range 2000 {
		c, v, a := rng.capsule(6), rng.point(4), rng.within(20)
		r := Ray{v, c.A.Sub(v).Add(rng.point(0.3)).Unit()}
		shot, _ := m.Raycast(r, 20)
		swept, _ := m.Sweep(c, v)
		distance, _ := r.Capsule(c)
		gap, at := c.Gap(rng.capsule(6))
		yaw, pitch := v.Angles()
		q := AxisAngle(v, a).Mul(AxisAngle(at, gap)).Unit()
		fmt.Fprint(digest, shot, swept, distance, gap, q.Rotate(v), yaw, pitch, WrapAngle(a), v.Turn(a), Direction(a, gap))
	}
	if got, want := fmt.Sprintf("%x", digest.Sum(nil)[:8]), "4153df94612ed2ac"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}

func BenchmarkRaycast(b *testing.B) {
	rng := newDice(9)
	m := soup(b, rng, 100000, 100)
	for b.Loop() {
		m.Raycast(Ray{rng.point(100), rng.point(1).Unit()}, 100)
	}
}
