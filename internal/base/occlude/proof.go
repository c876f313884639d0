package occlude

// Track is the zone of something that moves, and how it has moved lately.
type Track struct {
	Zone
	// walked is all the way that it has come, in metres.
	walked float64
	// pace, rise and fall are what a step has lately added to that, to High, and to the depth of Low.
	pace, rise, fall float32
}

// Step moves it on to its next zone.
func (t *Track) Step(z Zone) {
	const longest, far = 0.6, 1000 // metres
	step := flat(z.At.Sub(t.At)).Len()
	if !(step+abs(z.At.Y-t.At.Y) < longest) { // it may have come through a wall, which no proof outlasts
		*t = Track{Zone: z, walked: t.walked + far}
		return
	}
	t.rise, t.fall = t.rise+(z.High-t.High-t.rise)/4, t.fall+(t.Low-z.Low-t.fall)/4
	t.Zone, t.walked, t.pace = z, t.walked+float64(step), step
}

// grown returns a zone that will hold it for some more steps, if it goes on as it has.
func (t *Track) grown(steps float32) Zone {
	// A lesser fall counts as none, since any takes a zone under the floor, and so past the foot of a wall.
	const jitter, leastFall = 0.05, 0.003 // metres
	z := t.Zone
	if steps == 0 {
		return z
	}
	room := steps*t.pace + jitter
	if z.Travel += room; z.Through > 0 {
		z.Through += room
	}
	if t.fall > leastFall {
		z.Low -= steps * t.fall
	}
	z.High += steps*max(t.rise, 0) + jitter
	return z
}

// limits is a zone for which a proof was made, with its radii counted from where its track began.
type limits struct {
	travel, through float64
	low, high       float32
}

func (t *Track) limits(z *Zone) limits {
	return limits{t.walked + float64(z.Travel), t.walked + float64(z.Through), z.Low, z.High}
}

func (l *limits) hold(t *Track) bool {
	return t.walked+float64(t.Travel) <= l.travel && t.Low >= l.low && t.High <= l.high && (t.Through == 0 || t.walked+float64(t.Through) <= l.through)
}

// Proof is what last hid one track from another. It must be cleared when the level changes, when either
// of the two is teleported, and when either takes a step that Hidden is not asked about.
type Proof struct {
	// It holds while each track keeps within its limits, if it is lasting: if no body had a part in it.
	lasting bool
	// room is the index in rooms at which it is next renewed. That rises after patience renewals.
	room, patience uint8
	eye, target    limits

	walls   walls
	patch   patch
	section section
}

// rooms are the steps for which a proof may be made. The deeper in cover, the longer it lasts.
var rooms = [...]float32{0, 2, 6, 14}

// Holds reports whether it still serves as it is.
func (p *Proof) Holds(eye, target *Track) bool {
	return p.lasting && p.eye.hold(eye) && p.target.hold(target)
}

// Hidden reports whether nothing in one track's zone can be seen from anywhere in another's.
func (s *Scene) Hidden(eye, target *Track, p *Proof) bool {
	if s.work = 0; p.Holds(eye, target) {
		return true
	}
	hidden := s.renew(eye, target, p)
	if !hidden {
		*p, s.eye, s.target, s.relied = Proof{}, eye.Zone, target.Zone, false
		hidden = s.search(p)
	}
	p.lasting, p.eye, p.target = hidden && !s.relied, eye.limits(&s.eye), target.limits(&s.target)
	return hidden
}

// renew tries a proof's own walls, patch or section again, with as much room to spare as they allow.
func (s *Scene) renew(eye, target *Track, p *Proof) bool {
	const patience = 4
	if p.walls[0] == 0 && p.patch.sheet == 0 && !p.section.found() {
		return false
	}
	if p.patience > 0 {
		p.patience--
	} else if int(p.room) < len(rooms)-1 {
		p.room++
	}
	for ; ; p.room, p.patience = p.room-1, patience {
		s.eye, s.target, s.relied = eye.grown(rooms[p.room]), target.grown(rooms[p.room]), false
		if held := s.covers(&p.patch) || s.stillCuts(&p.section) || p.walls[0] != 0 && s.walledOff(&p.walls); held || p.room == 0 {
			return held
		}
	}
}

// Work returns what the last answer cost, in steps of about ten nanoseconds. It is the same on every run.
func (s *Scene) Work() int { return s.work }
