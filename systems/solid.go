package systems

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

const (
	// parting is the speed, in metres a second, at which two who overlap move apart.
	parting, slowestParting = 3, 0.25
	// foresight is the most, in seconds, by which another's path is carried on.
	foresight = 0.5
	// longestOverlap is how long a character keeps to its side of another.
	longestOverlap = 3 * time.Second
)

// avoid bends a velocity around other solid characters, where the player saw
// them. Both sides know that exactly, so a bump needs no correction.
//
// That view is old, so two who walk head on would each stop beyond the other.
// Hence a character also keeps out of the way that the other has since come, if
// it went on as it was going; and one that is overrun all the same backs out on
// the side from which it came.
func (c *Character) avoid(v geom.Vec3) geom.Vec3 {
	body, feet, m := c.kind.Body(c.transform.Stance), c.transform.Position, c.motion
	r, rate := &c.w.judging.bodies, float32(c.w.rules.TickRate)
	if c.sight == nil && c.w.core.Server && !c.w.core.Unpruned {
		// Those who overlap it may add to its speed.
		r.openBeside(c, body.Radius+float32((v.Len()+2*parting)*c.w.rules.Seconds))
	} else {
		r.open(c, &c.view, everywhere)
	}
	limit := func(away geom.Vec3, least float32) {
		if has := v.Dot(away); has < least {
			v = v.Add(away.Scale(least - has))
		}
	}
	was, age := m.Overlap, c.viewAge()
	m.Overlap = components.Overlap{}
	for i := range r.seen {
		other := &r.seen[i]
		apart, theirs := feet.Sub(other.Position()), other.Kind.Body(other.From.Transform.Stance)
		if !other.Kind.Solid || other.From.Transform.Stance == components.Down || other.From.Base.Attached || apart.Y >= theirs.Height || -apart.Y >= body.Height {
			continue
		}
		apart = flat(apart)
		away, width := apart.Unit(), body.Radius+theirs.Radius
		if away == (geom.Vec3{}) {
			if away.X = 1; c.id < other.ID {
				away.X = -1
			}
		}
		deep, now := 0.75*width, components.Overlap{With: other.ID, Side: away, Teleports: other.From.Transform.Teleports}
		held := was.With == now.With && was.Teleports == now.Teleports && int(was.Commands) < c.w.rules.Ticks(longestOverlap) &&
			apart.Dot(was.Side) < deep && apart.Cross(was.Side).Len() < width
		if held {
			away, now.Side, now.Commands = was.Side, was.Side, was.Commands+1
		}
		if held || c.sight != nil && m.Overlap.With == 0 && apart.Len() < deep {
			m.Overlap = now
		}
		// The other backs out too, unseen. At full speed the two would bounce.
		clears := float32((width - apart.Dot(away)) * rate)
		limit(away, min(clears, max(clears/(1+float32(2*age)), slowestParting), parting))

		if ahead := c.unseenTravel(other, age); !held && ahead.Dot(apart) > 0 {
			clear := apart.Sub(geom.Capsule{B: ahead}.Closest(apart))
			if gap := clear.Len() - width; gap > 0 {
				limit(clear.Unit(), float32(-gap*rate))
			} else {
				limit(away, 0)
			}
		}
	}
	return v
}

// openBeside is open for a monster, and for only those whose bodies may come
// within a level distance of its feet.
func (r *Rewind) openBeside(c *Character, distance float32) {
	s := r.w.space
	r.seen, distance = r.seen[:0], distance+s.widest
	for _, i := range s.search(boxAround(c.transform.Position, geom.Vec3{X: distance, Y: s.reach, Z: distance})) {
		if other := s.entries[i].character; other != nil && other != c && !other.gone() {
			r.seen = append(r.seen, engine.NewDrawn(other.id, other.kind, other.newest(), nil, 0))
		}
	}
}

// viewAge returns the ticks from what the player saw to its command's being due.
func (c *Character) viewAge() float32 {
	if c.sight == nil {
		return 0
	}
	age := history.Moment{Tick: c.clock.Epoch + c.clock.Command}.Since(c.view.Moment(c.w.rules))
	return min(max(age, 0), float32(foresight*float32(c.w.rules.TickRate)))
}

// unseenTravel returns how far another goes in some ticks, if it keeps its velocity.
func (c *Character) unseenTravel(other *engine.Drawn, ticks float32) geom.Vec3 {
	if other.Delayed { // its records are not those of the view
		return geom.Vec3{}
	}
	span := max(history.Since(c.view.To, c.view.From)*c.w.rules.SendEvery, 1)
	travel := other.To.Transform.Position.Sub(other.From.Transform.Position)
	if from, to := &other.From.Base, &other.To.Base; from.Entity != to.Entity {
		return geom.Vec3{}
	} else if from.Entity != 0 && from.Entity == c.base.Entity {
		travel = c.anchor.Rotation.Rotate(to.Position.Sub(from.Position))
	}
	return flat(travel).Scale(ticks / float32(span))
}
