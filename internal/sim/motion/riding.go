package motion

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/collide"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// crushDepth is how far into a body a character may be left before it counts as crushed.
const crushDepth = 0.05

// riding is a character's dealings with bodies, in the command in progress. None of it
// is state: each command finds it again from its own view, and that of the one before.
type riding struct {
	now, earlier scene.View
	// anchor is the frame of its Base, if anchored is true.
	anchor   geom.Pose
	anchored bool
	// crushedBy passes through it.
	crushedBy ecs.ID
	// shoved is how far the bodies have pushed it, if it has no base.
	shoved geom.Vec3
	// On a server, placed is where the framework last put it, and clear is as near to
	// where it is attached as the level has let it come.
	placed, clear geom.Vec3
	// displaced is true once the server has put it somewhere on a base as that is now. In
	// its last command's view, that place may be anywhere.
	displaced bool
}

// Ride brings a character to where the bodies have taken it since its last command's view:
// its base carries it, and others push it.
func (m *Mover) Ride() {
	if !m.w.AnyBodies() && m.Base.Entity == 0 && m.Motion.LevelAt == 0 {
		if m.now.Records != nil {
			m.riding = riding{}
		}
		return
	}
	if !m.Base.Attached {
		m.followWrites()
	}
	continuous := m.look()
	m.anchored, m.crushedBy, m.shoved = false, 0, geom.Vec3{}
	if mo := m.Motion; mo.LevelAt != 0 && history.Since(m.now.Claimed.Tick, mo.LevelAt) >= 0 {
		mo.LevelAt = 0
	}
	switch {
	case m.Motion.LevelAt != 0:
	case m.Base.Attached:
		riders := &m.w.riders
		riders.Records, riders.View = m.now.Records, m.now.View
		m.anchor, m.anchored = riders.Anchor(m.Base)
		if m.anchored = m.anchored && (m.Records == nil || !riders.Precedes(m.Base)); m.anchored {
			m.Transform.Position = m.anchor.ToWorld(m.Base.Position)
		}
		if m.Motion.GrabbedFor > 0 {
			m.hold(riders.Fallen(m.Base))
		}
	default:
		m.meetBodies(continuous)
	}
	m.Started.Position = m.Transform.Position
}

// meetBodies has a character that is not attached carried and pushed.
func (m *Mover) meetBodies(continuous bool) {
	stood := m.Base.Entity != 0
	from, to, ok := m.carried(continuous)
	if !ok {
		return
	}
	mark := len(m.w.Crushes)
	at := m.pushed(from, to, continuous)
	if m.w.core.Server && continuous && (m.anchored || !stood) {
		at = m.sweepSkipped(from, at, mark)
	}
	if m.Transform.Position = at; !stood {
		m.shoved = at.Sub(from)
	}
	if m.crushedBy != 0 {
		m.Motion.Velocity.Y = 0
	}
}

// look takes the command's view, and reports whether it follows on from the last.
func (m *Mover) look() (continuous bool) {
	core := m.w.core
	if m.earlier = m.now; !core.Server {
		if m.earlier = (scene.View{}); m.w.Predicting.Last != nil {
			m.earlier = m.ViewOf(&m.LastView, 0)
		}
	}
	m.now = m.ViewOf(&m.View, core.BodyCap)
	// After a stall the view falls back from the present, and no body has gone that way.
	if continuous = m.earlier.Records != nil && (!m.earlier.Blind || m.View.Blind) && !m.displaced; !continuous {
		m.earlier = m.now
	}
	m.displaced = false
	return continuous
}

// carried returns where the character stood in the last view, and where its base has it
// in this one. It has to wait for a base that its player has yet to see.
func (m *Mover) carried(continuous bool) (from, to geom.Vec3, ok bool) {
	from = m.Transform.Position
	if m.Base.Entity == 0 {
		return from, from, true
	}
	was, had := m.w.Body(&m.earlier, m.Base.Entity)
	is, has := m.w.Body(&m.now, m.Base.Entity)
	if had && continuous {
		from = was.Pose().ToWorld(m.Base.Position)
	}
	switch {
	case !had && !has:
		return from, from, false
	case has && is.Stops(is.From.Body.Characters, m.Identity.Team) && (!had || was.From.Transform.Teleports == is.From.Transform.Teleports):
		m.anchor, m.anchored = is.Pose(), true
		return from, m.anchor.ToWorld(m.Base.Position), true
	case !had:
		was = is
	}
	to = was.Pose().ToWorld(m.Base.Position)
	m.Motion.Velocity, m.Motion.Grounded = m.Motion.Velocity.Add(was.Velocity(m.w.rules, m.Base.Position)), false
	*m.Base = components.Base{}
	return from, to, true
}

// pushed returns where a character ends that is carried from one place to another while
// the bodies move. Only the level is never passed: a body that leaves it no room is.
func (m *Mover) pushed(from, to geom.Vec3, continuous bool) geom.Vec3 {
	body := m.Body()
	t := m.terrain(collide.Grow(collide.Union(m.BoxAt(from), m.BoxAt(to)), body.Radius), &m.earlier)
	if len(t.Near) == 0 && from == to {
		return to
	}
	t.StillOnly = true
	var at geom.Vec3
	if continuous {
		at = walk.Shift(t, body, from, to)
	} else {
		at = walk.Shift(scene.Ground(t.Static), body, from, to)
	}
	// Each body is swept as the character sees it, so that none is too thin or too fast.
	for i := range t.Near {
		if o := &t.Near[i]; o.Was != o.Pose {
			start := o.Carry(from)
			want := walk.Shift(&o.Solid, body, start, at)
			if at = walk.Shove(t, body, at, want); at.Sub(want).Len() > crushDepth && at.Sub(walk.Shift(&o.Solid, body, start, at)).Len() > crushDepth {
				m.crush(o.ID)
			}
		}
	}
	return m.freed(t, body, at)
}

// crush lets a body pass through the character, and has a server report that.
func (m *Mover) crush(body ecs.ID) {
	if m.crushedBy = body; m.w.core.Server {
		m.w.Crushes = append(m.w.Crushes, Crush{m.Ref(), body})
	}
}

// freed moves a character out of the bodies that it is in, as far as the level lets it.
func (m *Mover) freed(t *scene.Terrain, body walk.Body, at geom.Vec3) geom.Vec3 {
	const rounds = 3
	for round, inside := 0, true; inside && round <= rounds; round++ {
		inside = false
		for i := range t.Near {
			out, ok := t.Near[i].Overlap(body.Capsule(at))
			if ok && round < rounds {
				at, inside = walk.Shove(t, body, at, at.Add(out.Normal.Scale(out.Distance+walk.Rest))), true
			} else if ok && out.Distance > crushDepth {
				m.crush(t.Near[i].ID)
			}
		}
	}
	return at
}
