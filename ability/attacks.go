package ability

import (
	"cmp"
	"math"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Shot is a hitscan attack along the aim. Walls stop it, and so does the first
// character in its way, unless it passes through them. In a channel it is a beam.
type Shot struct {
	// Range is in metres. Unset, it is 200.
	Range float32 `unset:"200"`
	// Radius thickens the ray against characters, but reaches through no wall.
	Radius float32
	// Spread is the half-angle, in radians, of the cone that pellets fall in.
	Spread float32
	// Pellets is the number of rays. Unset, it is one.
	Pellets int `unset:"one"`
	Impact  Impact

	// Targets and Filter say whom it meets.
	Targets Targets `unset:"enemies, allies and bodies"`
	Filter  Filter
	// Pierce is how many characters it passes through, and PierceLoss the share of its
	// power that each takes.
	Pierce     int
	PierceLoss float32
	// Penetration is how many metres of ordinary wall it passes through.
	Penetration float32
	// Socket, if set, is where it starts in place of the eye. It flies to what the eye aims at.
	Socket string
	// Recoil turns each shot of a run off the aim.
	Recoil Recoil
	// Then runs at each thing that it meets: a Ricochet, a Chain, a Burst or a Cue, say.
	Then Action
}

// Recoil is a pattern that both sides follow alike.
type Recoil struct {
	// Effect names one that each shot applies to the shooter. Its stacks count the run,
	// and its Duration is the pause that ends one.
	Effect string
	// Pattern is for each shot in turn, and its last for any more.
	Pattern []Kick
}

// Kick is how far off the aim a shot goes, in radians.
type Kick struct {
	Yaw, Pitch float32
}

// Do fires along the present aim or, in another's Then, onward from its hit.
func (s Shot) Do(c Context) {
	if h, ok := c.Hit(); ok {
		s.Along(c, geom.Ray{Origin: h.Point, Dir: h.Direction})
		return
	}
	in := c.Self().Input()
	if n := len(s.Recoil.Pattern); n > 0 {
		kick := s.Recoil.Pattern[min(c.Stacks(s.Recoil.Effect), n-1)]
		in.Yaw, in.Pitch = in.Yaw+kick.Yaw, in.Pitch+kick.Pitch
		c.Self().ApplyEffect(s.Recoil.Effect, c.Self().ID())
	}
	c.Shoot(s, in.Aim())
}

// Along fires along a ray of the caller's own, with no Recoil.
func (s Shot) Along(c Context, ray geom.Ray) {
	q := Query{
		Origin: ray.Origin, Range: cmp.Or(s.Range, 200), Radius: s.Radius, Targets: s.Targets, Filter: s.Filter,
		Pierce: s.Pierce, PierceLoss: s.PierceLoss, Penetration: s.Penetration,
	}
	if from, ok := c.Hit(); ok {
		q.Except = from.Target
	} else if s.Socket != "" {
		aimed := c.Find(Query{Origin: ray.Origin, Direction: ray.Dir, Range: q.Range, Targets: s.Targets, Filter: s.Filter})
		q.Origin = c.Muzzle(s.Socket)
		ray.Dir = aimed[0].Point.Sub(q.Origin)
	}
	for range max(s.Pellets, 1) {
		q.Direction = scatter(c, ray.Dir.Unit(), s.Spread)
		c.Attack(q, s.Impact, s.Then)
	}
}

// scatter picks a direction evenly over a cone's base.
func scatter(c Context, axis geom.Vec3, spread float32) geom.Vec3 {
	if spread == 0 {
		return axis
	}
	side := axis.Cross(geom.Vec3{Y: 1}).Unit()
	if side == (geom.Vec3{}) {
		side.X = 1
	}
	out, along := geom.SinCos(spread * float32(math.Sqrt(float64(c.Random()))))
	sin, cos := geom.SinCos(2 * math.Pi * c.Random())
	return axis.Scale(along).Add(side.Scale(cos).Add(side.Cross(axis).Scale(sin)).Scale(out)).Unit()
}

// clearance is how far from a wall an attack starts, in metres.
const clearance = 0.02

// clear returns the hit's point, out of any wall.
func (h Hit) clear() geom.Vec3 { return h.Point.Add(h.Normal.Scale(clearance)) }

// Ricochet is for a Shot's Then. It fires another shot off a wall, as a mirror would.
type Ricochet struct {
	Shot Shot
}

// Do fires, if what was hit is a wall.
func (r Ricochet) Do(c Context) {
	if h, _ := c.Hit(); h.Normal != (geom.Vec3{}) {
		r.Shot.Along(c, geom.Ray{Origin: h.clear(), Dir: h.Direction.Sub(h.Normal.Scale(2 * h.Direction.Dot(h.Normal)))})
	}
}

// Chain is for a Shot's Then. From a character that was hit it jumps to the nearest
// other that no wall hides, and on from there, but to none twice.
type Chain struct {
	// Jumps is how many it makes at the most. Unset, it is one.
	Jumps int `unset:"one"`
	// Range is the longest jump, in metres.
	Range  float32
	Impact Impact
	// Targets and Filter say to whom it jumps.
	Targets Targets `unset:"enemies, allies and bodies"`
	Filter  Filter
}

// Do makes the jumps.
func (n Chain) Do(c Context) {
	struck := make([]ecs.ID, 0, 1024) // the most jumps, so that it stays on the stack
	last, _ := c.Hit()
	for last.Target != 0 && len(struck) < max(n.Jumps, 1) {
		struck = append(struck, last.Target)
		near := c.Find(Query{Origin: last.Point, Radius: n.Range, Targets: n.Targets, Filter: n.Filter})
		next := slices.IndexFunc(near, func(h Hit) bool { return h.Target != 0 && !slices.Contains(struck, h.Target) })
		if next < 0 {
			return
		}
		last = near[next]
		c.Land(last, n.Impact)
	}
}

// Burst hits every other character that a sphere touches and no wall hides from
// its centre. Knockback is away from the centre.
type Burst struct {
	Radius float32
	// Ahead is how far in front of the character its centre is. With any, a wall
	// between the character and the centre shelters those behind it too.
	Ahead  float32
	Impact Impact
	// Targets and Filter say whom it meets.
	Targets Targets `unset:"enemies, allies and bodies"`
	Filter  Filter
}

// Do bursts from where the character is now, at half eye height, in the
// direction that it faced at the press. In a Shot's Then it bursts at the hit.
func (b Burst) Do(c Context) {
	if h, ok := c.Hit(); ok {
		b.Ahead = 0
		c.Burst(b, h.clear())
		return
	}
	c.Burst(b, middle(c).Add(geom.Direction(c.Press().Yaw, 0).Scale(b.Ahead)))
}

func middle(c Context) geom.Vec3 { return c.Self().Position().Lerp(c.Self().Eye(), 0.5) }

// At is what Context.Burst does.
func (b Burst) At(c Context, center geom.Vec3) {
	q := Query{Origin: center, Radius: b.Radius, Targets: b.Targets, Filter: b.Filter}
	if way := center.Sub(middle(c)); b.Ahead != 0 {
		ray := geom.Ray{Origin: middle(c), Dir: way.Unit()}
		if wall, stopped := c.Wall(ray, way.Len()); stopped {
			q.Vantage = ray.At(wall.Distance - clearance).Sub(center)
		}
	}
	c.Attack(q, b.Impact, nil)
}

// Cone hits everyone within an angle of the aim whom no wall hides from the eye.
type Cone struct {
	// Range is in metres, and Angle is the half-angle in radians.
	Range, Angle float32
	Impact       Impact
	// Targets and Filter say whom it meets.
	Targets Targets `unset:"enemies, allies and bodies"`
	Filter  Filter
}

// Do attacks along the present aim.
func (n Cone) Do(c Context) {
	c.Attack(Query{Origin: c.Muzzle(""), Direction: c.Self().Input().Aim(), Radius: n.Range, Angle: n.Angle, Targets: n.Targets, Filter: n.Filter}, n.Impact, nil)
}
