package steer

import "math"

// Gaps between two bodies, in metres.
const (
	// notice is where a walker begins to steer round another, and room what it likes to keep.
	notice, room = 0.6, 0.1
)

// dot is a walker as others see it.
type dot struct {
	// soon is where its velocity will take it in a moment, so that two who close fast notice each other in time.
	at, soon, velocity, want point
	y, radius, rank          float32
}

// neighbours files the dots by their squares of a grid that repeats, so that it fits any level.
type neighbours struct {
	dots   []dot
	widest float32
	// filed is the dots' indexes, in order of square. Those of square i begin at starts[i].
	filed    []int32
	starts   []int32
	perMetre float32
	// side is the squares each way, which is a power of two.
	side int32
}

func (n *neighbours) square(p point) (x, z int32) {
	return int32(math.Floor(float64(p.X*n.perMetre))) & (n.side - 1), int32(math.Floor(float64(p.Z*n.perMetre))) & (n.side - 1)
}

func (n *neighbours) file() {
	for n.side = 4; int(n.side*n.side) < 2*len(n.dots); {
		n.side *= 2
	}
	n.perMetre = 1 / (2*n.widest + notice)
	n.starts, n.filed = append(n.starts[:0], make([]int32, n.side*n.side+1)...), append(n.filed[:0], make([]int32, len(n.dots))...)
	for i := range n.dots {
		x, z := n.square(n.dots[i].soon)
		n.starts[z*n.side+x]++
	}
	for i := range n.side * n.side {
		n.starts[i+1] += n.starts[i]
	}
	for i := range n.dots {
		x, z := n.square(n.dots[i].soon)
		n.starts[z*n.side+x]--
		n.filed[n.starts[z*n.side+x]] = int32(i)
	}
}

// avoid bends the velocity that a walker wants round the others, and reports whether one that has the right of way is in its path.
//
// Whoever has less far to go has the right of way. It steers round those in its path but does not slow
// for them, while they hold back, or step aside. So a door takes a queue, and not an arch of bodies.
func (c *Crowd) avoid(w *Walker, want point) (velocity point, hindered bool) {
	self, height := &c.dots[w.index], w.ground.Mesh.Walker.Height
	speed, ahead := want.Len(), want.Unit()
	var push point
	var swerve float32
	// limits has the directions in which the walker may go only so fast.
	var limits [6]struct {
		along point
		speed float32
	}
	limited := 0
	meet := func(o *dot, soon float32) {
		offset := o.at.Sub(self.at)
		distance, along := offset.Len(), point{}
		if distance > 1e-4 {
			along = offset.Scale(1 / distance)
		} else { // any direction will do, if each takes another
			along = point{X: float32(w.serial*7%11) - 5.5, Z: float32(w.serial*5%13) - 6.5}.Unit()
		}
		width := self.radius + o.radius
		gap, yields := distance-width, o.rank <= self.rank
		if gap < room && (yields || gap < 0) {
			push = push.Sub(along.Scale(min((room-gap)*6, 2.5)))
		}
		if coming := -o.want.Dot(along); yields && o.rank < self.rank && coming > 0 && gap < notice/2 && (o.want.Dot(want) <= 0 || gap < room && o.velocity.Len() < 1) {
			aside := o.want.Unit().Left()
			if aside.Dot(along) > 0 {
				aside = aside.Scale(-1)
			}
			push, w.pressedBy = push.Add(aside.Sub(along).Scale(0.5*coming)), o.want
		}
		lateral := ahead.Cross(offset)
		if ahead.Dot(along) <= 0 || max(lateral, -lateral) > width+room {
			return
		}
		if closing := speed - o.velocity.Dot(ahead); closing > 0 {
			turn := min(closing, speed) * min(1-(min(soon, distance)-width)/notice, 1) * (1 - max(lateral, -lateral)/(width+room))
			if lateral > -0.05 { // two who meet head on both keep right
				turn = -turn
			}
			swerve += turn
		}
		w.crowded = w.crowded || gap < 2*room
		if hindered = hindered || gap < 2*room && yields; yields && limited < len(limits) {
			limits[limited].along, limits[limited].speed = along, max(o.velocity.Dot(along), 0)+max(gap-room, 0)*5
			limited++
		}
	}
	x, z := c.square(self.soon)
	near := self.radius + c.widest + notice
	for dz := int32(-1); dz <= 1; dz++ {
		for dx := int32(-1); dx <= 1; dx++ {
			square := (z+dz)&(c.side-1)*c.side + (x+dx)&(c.side-1)
			for _, i := range c.filed[c.starts[square]:c.starts[square+1]] {
				o := &c.dots[i]
				offset := o.soon.Sub(self.soon)
				if squared, above := offset.Dot(offset), o.y-self.y; squared < near*near && o != self && above < height && above > -height {
					if distance := offset.Len(); distance < self.radius+o.radius+notice {
						meet(o, distance)
					}
				}
			}
		}
	}
	if hindered && w.circles() {
		// It keeps to one side, and so goes round the others until it finds a gap.
		if w.side == 0 {
			w.side = float32(math.Copysign(1, float64(swerve)))
		}
		swerve = w.side * speed
	}
	velocity = want.Add(ahead.Left().Scale(min(max(swerve, -speed), speed)))
	for _, l := range limits[:limited] {
		if excess := velocity.Dot(l.along) - l.speed; excess > 0 {
			velocity = velocity.Sub(l.along.Scale(excess))
		}
	}
	if hindered && c.now < w.pausedUntil {
		self.want, velocity = point{}, point{}
	}
	return velocity.Add(push), hindered
}

// circles reports whether the walker is near enough to a target to look for a way round those who have it surrounded.
func (w *Walker) circles() bool {
	return w.link == nil && w.goal != nil && w.goal.Target != 0 && w.next+1 == w.count && w.remaining < w.within+10*w.ground.Mesh.Walker.Radius
}
