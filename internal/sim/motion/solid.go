package motion

import (
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

const (
	// parting is the speed, in metres a second, at which two who overlap move apart.
	parting, slowestParting = 3, 0.4
	// longestOverlap is how long a character keeps to its side of another.
	longestOverlap = time.Second
	// skew, in metres, turns the way out of a deep overlap by the two IDs, so that
	// those on one spot or in one line spread out to all sides.
	skew = 0.02
	// foresight is the most, in seconds, by which it carries on the path of another.
	foresight = 0.5
)

// avoid bends a velocity around other solid characters, where the player saw
// them. Both sides know that exactly, so a bump needs no correction.
//
// That view is old, so two who walk head on would each stop beyond the other.
// Hence a character also keeps out of the way that the other has since come, if
// it went on as it was going; and one that is overrun all the same backs out on
// the side from which it came.
//
// Two who go the same way each see the other behind, and would flee from each
// other for ever. So the one with the lower ID waits for the other to pass.
func (m *Mover) avoid(v geom.Vec3) geom.Vec3 {
	body, feet, mo := m.Body(), m.Transform.Position, m.Motion
	var others []engine.Drawn
	age := m.viewAge()
	rate := float32(m.w.rules.TickRate) / float32(m.Span)
	// Those who overlap it may add to its speed.
	switch reach := body.Radius + float32((v.Len()+2*parting)*m.Seconds()); {
	case !m.w.core.Server || m.w.core.Unpruned:
		others = m.w.others.Others(m.Figure, &m.View, geom.Sphere{})
	case m.Records == nil:
		m.w.beside = m.w.Beside(m.Figure, reach, m.w.beside[:0])
		others = m.w.beside
	default:
		m.w.beside = m.w.others.SeenBeside(m.Figure, &m.View, reach, age, m.w.beside[:0])
		others = m.w.beside
	}
	limit := func(away geom.Vec3, least float32) {
		if has := v.Dot(away); has < least {
			v = v.Add(away.Scale(least - has))
		}
	}
	var out geom.Vec3 // the sum of the velocities that would clear each overlap in one command
	was := mo.Overlap
	mo.Overlap = components.Overlap{}
	for i := range others {
		other := &others[i]
		apart, theirs := feet.Sub(other.Position()), other.Kind.Body(other.From.Transform.Stance)
		if !m.Kind.Blocks(other.Kind, m.Identity.Team, other.From.Team) || other.From.Transform.Stance == components.Down || other.From.Base.Attached || apart.Y >= theirs.Height || -apart.Y >= body.Height {
			continue
		}
		apart = apart.Flat()
		away, width, ahead := apart.Unit(), body.Radius+theirs.Radius, m.unseenTravel(other, age)
		distance, deep := apart.Len(), float32(0.75*width)
		if distance < deep {
			away = apart.Add(scatter(m.ID).Sub(scatter(other.ID)).Unit().Scale(skew)).Unit()
		}
		now := components.Overlap{With: other.ID, Side: away, Teleports: other.From.Transform.Teleports}
		held := was.With == now.With && was.Teleports == now.Teleports && apart.Dot(was.Side) < deep && apart.Cross(was.Side).Len() < width
		if held {
			// Once the view has caught up, one that still comes this way has taken the same side.
			longest := m.w.rules.Ticks(longestOverlap)
			now.Commands = uint16(min(int(was.Commands)+1, longest))
			held = int(now.Commands) < longest && (float32(was.Commands) <= age || ahead.Dot(was.Side) <= 0)
		}
		if held {
			away, now.Side = was.Side, was.Side
		}
		if held || m.Records != nil && mo.Overlap.With == 0 && distance < deep {
			mo.Overlap = now
		}
		clears := float32((width - apart.Dot(away)) * rate)
		limit(away, min(clears, 0))
		if waits := !held && m.ID < other.ID && ahead.Dot(away) > 0.75*distance; clears > 0 && !waits {
			out = out.Add(away.Scale(clears))
		}

		if !held && ahead.Dot(apart) > 0 {
			clear := apart.Sub(geom.Capsule{B: ahead}.Closest(apart))
			if gap := clear.Len() - width; gap > 0 {
				limit(clear.Unit(), float32(-gap*rate))
			} else {
				limit(away, 0)
			}
		}
	}
	// The others back out too, unseen. At full speed they would bounce.
	if clears := out.Len(); clears > 0 {
		limit(out.Unit(), min(clears, max(clears/(1+float32(2*age)), slowestParting), parting))
	}
	return v
}

// scatter spreads consecutive IDs evenly over a square.
func scatter(id ecs.ID) geom.Vec3 {
	return geom.Vec3{X: float32(uint32(id) * 0xC13FA9A9 >> 8), Z: float32(uint32(id) * 0x91E10DA5 >> 8)}
}

// viewAge returns the ticks from what the player saw to its command's being due.
func (m *Mover) viewAge() float32 {
	if m.Records == nil {
		return 0
	}
	age := history.Moment{Tick: m.Clock.Epoch + m.Clock.Command}.Since(m.View.Moment(m.w.rules))
	return min(max(age, 0), float32(foresight*float32(m.w.rules.TickRate)))
}

// unseenTravel returns how far another goes in some ticks, if it keeps its velocity.
func (m *Mover) unseenTravel(other *engine.Drawn, ticks float32) geom.Vec3 {
	if other.Delayed { // its records are not those of the view
		return geom.Vec3{}
	}
	span := max(history.Since(m.View.To, m.View.From)*m.w.rules.SendEvery, 1)
	travel := other.To.Transform.Position.Sub(other.From.Transform.Position)
	if from, to := &other.From.Base, &other.To.Base; from.Entity != to.Entity {
		return geom.Vec3{}
	} else if from.Entity != 0 && from.Entity == m.Base.Entity {
		travel = m.anchor.Rotation.Rotate(to.Position.Sub(from.Position))
	}
	return travel.Flat().Scale(ticks / float32(span))
}

// Unjostled reports whether a monster that stands still has no solid character to avoid.
func (m *Mover) Unjostled() bool {
	m.w.beside = m.w.Beside(m.Figure, m.Body().Radius+float32(2*parting*m.Seconds()), m.w.beside[:0])
	return len(m.w.beside) == 0
}
