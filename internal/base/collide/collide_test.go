package collide

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

type dice struct{ *rand.Rand }

func (d dice) vec(reach float32) geom.Vec3 {
	return geom.Vec3{X: 2*d.Float32() - 1, Y: 2*d.Float32() - 1, Z: 2*d.Float32() - 1}.Scale(reach)
}

// solid returns a box, a sphere, a capsule or a rounded box, anywhere and any way up.
func (d dice) solid() Solid {
	half, radius := d.vec(0.7).Add(geom.Vec3{X: 0.8, Y: 0.8, Z: 0.8}), 0.1+d.Float32()
	switch d.IntN(4) {
	case 0:
		radius = 0
	case 1:
		half = geom.Vec3{}
	case 2:
		half = geom.Vec3{Y: half.Y}
	}
	return Solid{geom.Pose{Position: d.vec(30), Rotation: geom.AxisAngle(d.vec(1).Unit(), 7*d.Float32())}, Convex(half, radius)}
}

// gap is the slow way to find how far a capsule is from a convex solid: point by point along its axis.
func gap(s *Solid, c geom.Capsule) float32 {
	least := float32(math.MaxFloat32)
	for i := range 101 {
		p := s.ToLocal(c.A.Lerp(c.B, float32(i)/100))
		least = min(least, p.Sub(clamp(&s.Box, p)).Len())
	}
	return least - s.Radius - c.Radius
}

func moved(c geom.Capsule, by geom.Vec3) geom.Capsule {
	return geom.Capsule{A: c.A.Add(by), B: c.B.Add(by), Radius: c.Radius}
}

func TestSweepStopsAtTheFirstTouch(t *testing.T) {
	d, hits := dice{rand.New(rand.NewPCG(1, 2))}, 0
	for range 1500 {
		s := d.solid()
		from := s.Position.Add(d.vec(5))
		c, move := geom.Capsule{A: from, B: from.Add(d.vec(1)), Radius: 0.2 + d.Float32()/2}, s.Position.Add(d.vec(3)).Sub(from)
		if gap(&s, c) < 0.01 {
			continue
		}
		contact, hit := s.Sweep(c, move)
		if hit {
			hits, move = hits+1, move.Unit().Scale(contact.Distance)
			at := moved(c, move)
			if g := gap(&s, at); g > 0.002 || at.Closest(contact.Point).Sub(contact.Point.Add(contact.Normal.Scale(c.Radius))).Len() > 0.005 {
				t.Fatalf("%+v met %+v at %+v, with a gap of %v", c, s, contact, g)
			}
		}
		for i := range 21 {
			if g := gap(&s, moved(c, move.Scale(float32(i)/20))); g < -0.001 {
				t.Fatalf("%+v went %v into %+v", c, -g, s)
			}
		}
	}
	if hits < 400 {
		t.Errorf("only %d sweeps hit", hits)
	}
}

func TestRayMeetsTheSurfaceWithinTheBounds(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(3, 4))}
	for range 2000 {
		s := d.solid()
		from := s.Position.Add(d.vec(1).Unit().Scale(4 + 200*d.Float32()*d.Float32()))
		ray := geom.Ray{Origin: from, Dir: s.Position.Add(d.vec(0.05)).Sub(from).Unit()}
		c, hit := s.Raycast(ray, 300)
		at := geom.Box{Min: c.Point, Max: c.Point}
		outside := c.Point.Add(c.Normal.Scale(0.1))
		if g := gap(&s, geom.Capsule{A: outside, B: outside, Radius: 0.1}); !hit || max(g, -g) > 0.001 || ray.At(c.Distance).Sub(c.Point).Len() > 0.001 ||
			c.Normal.Dot(ray.Dir) >= 0 || !Grow(s.Bounds(), 0.001).Overlaps(at) || c.Point.Sub(s.Position).Len() > s.Reach()+0.001 {
			t.Fatalf("%+v met %+v at %+v: %v, and off by %v", ray, s, c, hit, g)
		}
		if _, hit := s.Raycast(ray, c.Distance-0.01); hit {
			t.Fatalf("%+v met %+v past its limit", ray, s)
		}
		if _, hit := s.Raycast(geom.Ray{Origin: s.Position.Add(d.vec(0.05)), Dir: ray.Dir}, 300); hit {
			t.Fatalf("a ray could not leave %+v", s)
		}
	}
}

func TestOverlapLeadsOut(t *testing.T) {
	d, overlaps := dice{rand.New(rand.NewPCG(5, 6))}, 0
	for range 2000 {
		s := d.solid()
		from := s.Position.Add(d.vec(2))
		c := geom.Capsule{A: from, B: from.Add(d.vec(1)), Radius: 0.35}
		out, inside := s.Overlap(c)
		if g := gap(&s, c); inside != (g < 0) && max(g, -g) > 0.001 {
			t.Fatalf("%+v is %v from %+v, and Overlap says %v", c, g, s, inside)
		} else if !inside {
			continue
		}
		if overlaps++; gap(&s, moved(c, out.Normal.Scale(out.Distance))) < -0.001 {
			t.Fatalf("%+v does not take %+v out of %+v", out, c, s)
		}
	}
	if overlaps < 400 {
		t.Errorf("only %d overlapped", overlaps)
	}
}

func TestMeshIsMetWhereItsPoseHasIt(t *testing.T) {
	mesh, err := geom.NewMesh([]geom.Vec3{{X: -1, Z: 2}, {X: 1, Z: 2}, {Y: 3, Z: 2}}, []uint32{0, 1, 2})
	if err != nil {
		t.Fatal(err)
	}
	s := Solid{geom.Upright(geom.Vec3{X: 10}, math.Pi/2), Shape{Box: Bounds(mesh), Mesh: mesh}}
	ball := geom.Capsule{A: geom.Vec3{X: 15, Y: 1}, B: geom.Vec3{X: 15, Y: 1}, Radius: 0.5}
	ray, _ := s.Raycast(geom.Ray{Origin: ball.A, Dir: geom.Vec3{X: -1}}, 9)
	sweep, _ := s.Sweep(ball, geom.Vec3{X: -9})
	overlap, _ := s.Overlap(moved(ball, geom.Vec3{X: -2.7}))
	for want, c := range map[float32]geom.Contact{3: ray, 2.5: sweep, 0.2: overlap} {
		if math.Abs(float64(c.Distance-want))+float64(c.Normal.Sub(geom.Vec3{X: 1}).Len()+c.Point.Sub(geom.Vec3{X: 12, Y: 1}).Len()) > 0.001 {
			t.Errorf("the contact at %v is %+v", want, c)
		}
	}
}

func TestYawIgnoresTilt(t *testing.T) {
	for _, yaw := range []float32{-3, -1, 0, 2} {
		for _, roll := range []float32{0, 0.5, math.Pi / 2, 2, math.Pi, 4, -math.Pi / 2} {
			p := geom.Pose{Rotation: geom.Upright(geom.Vec3{}, yaw).Rotation.Mul(geom.AxisAngle(geom.Vec3{X: 1}, roll))}
			if off := geom.WrapAngle(p.Yaw() - yaw); max(off, -off) > 0.001 {
				t.Errorf("turned by %v and rolled by %v, its yaw is %v", yaw, roll, p.Yaw())
			}
		}
	}
}

func TestBlendGoesTheShortWayRound(t *testing.T) {
	half := geom.Upright(geom.Vec3{}, 3).Blend(geom.Upright(geom.Vec3{X: 2}, -3), 0.5)
	if off := geom.WrapAngle(half.Yaw() - math.Pi); half.Position != (geom.Vec3{X: 1}) || max(off, -off) > 0.001 {
		t.Errorf("half way is %+v", half)
	}
}

func TestFloorStopsOnlyWhatComesDown(t *testing.T) {
	c := geom.Capsule{A: geom.Vec3{Y: 5}, B: geom.Vec3{Y: 4}, Radius: 0.5}
	if contact, hit := Floor(1).Sweep(c, geom.Vec3{Y: -9}); !hit || contact.Distance != 2.5 {
		t.Errorf("a fall meets %+v", contact)
	}
	for _, move := range []geom.Vec3{{Y: -2}, {X: 9}, {Y: 9}, {}} {
		if _, hit := Floor(1).Sweep(c, move); hit {
			t.Errorf("a move of %v meets it", move)
		}
	}
}

func TestWhatIsNoSizeCountsAsZero(t *testing.T) {
	nan := float32(math.NaN())
	if s := Convex(geom.Vec3{X: nan, Y: -1, Z: float32(math.Inf(1))}, nan); s.Box.Max != (geom.Vec3{Z: geom.MaxCoordinate}) || s.Radius != 0 {
		t.Errorf("the shape is %+v", s)
	}
}
