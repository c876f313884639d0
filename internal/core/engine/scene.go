package engine

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
)

// MaxStack is how many bases may lie under one entity.
const MaxStack = 8

// Scene is what one view holds. It puts each rider on its base as that view has the
// base, which is how a client draws it and how the server rewinds it.
type Scene struct {
	// Records is not a narrower interface, since converting one to another allocates, at a random call.
	Records Records
	View    View
	Posers  Posers
	// Own is the viewer's character, which the Records lack, or has no ID.
	Own Drawn
}

// Place puts a character on its base. Where the view lacks that, the character stays
// where the server had it.
func (s *Scene) Place(d *Drawn) {
	if d.From.Base.Entity|d.To.Base.Entity != 0 {
		s.place(d, 0)
	}
}

func (s *Scene) place(d *Drawn, depth int) {
	// Another's records are of the same two ticks as the bodies', so between two bases
	// the straight way is the true one.
	if d.From.Base.Entity != d.To.Base.Entity && d.ID != s.Own.ID && !d.Delayed {
		return
	}
	at := func(r *components.PoseRecord) geom.Vec3 {
		if anchor, ok := s.anchor(&r.Base, depth); ok && (d.ID != s.Own.ID || !s.Precedes(&r.Base)) {
			return anchor.ToWorld(r.Base.Position)
		}
		return r.Transform.Position
	}
	d.MoveTo(at(d.From).Lerp(at(d.To), d.Fraction))
}

// Anchor returns the frame in which a base's Position lies.
func (s *Scene) Anchor(b *components.Base) (geom.Pose, bool) { return s.anchor(b, 0) }

// Precedes reports whether the view still has the carrier of the viewer's own character as that was
// before a teleport, or in an earlier life.
func (s *Scene) Precedes(b *components.Base) bool {
	if !b.Attached {
		return false
	}
	d, ok := s.Records.Character(&s.View, b.Entity)
	return ok && !d.carries(b)
}

// Fallen reports whether the view has the character that is a base dead.
func (s *Scene) Fallen(b *components.Base) bool {
	d, ok := s.Records.Character(&s.View, b.Entity)
	return ok && d.carries(b) && d.From.Transform.Stance == components.Down
}

// carries reports whether it has not teleported since a base was counted. A grab's count lacks
// that of the attacker's own carrier.
func (d *Drawn) carries(b *components.Base) bool {
	own := d.To.Transform.Teleports
	return b.Teleports == own+d.To.Base.Teleports || b.Teleports == own
}

func (s *Scene) anchor(b *components.Base, depth int) (geom.Pose, bool) {
	if b.Entity == 0 || depth == MaxStack {
		return geom.Pose{}, false
	}
	if body, ok := s.Records.Body(&s.View, b.Entity); ok {
		return body.Pose(), true
	}
	d := s.Own
	if d.ID != b.Entity {
		var ok bool
		if d, ok = s.Records.Character(&s.View, b.Entity); !ok {
			return geom.Pose{}, false
		}
	} else if b.Attached && !d.carries(b) {
		// The viewer is ahead of those that it carries, and may be in its next life.
		return geom.Pose{}, false
	}
	if !d.moved && d.From.Base.Entity|d.To.Base.Entity != 0 {
		s.place(&d, depth+1)
	}
	origin := d.Position()
	if b.Socket != 0 && d.Kind.Animated() && int(b.Socket) <= len(d.Kind.Rig.Sockets()) {
		origin = d.Socket(s.Posers, int(b.Socket)-1).A
	}
	return geom.Upright(origin, d.Yaw()), true
}

// Travel returns how far a character goes between its two records, less its base's way.
func (s *Scene) Travel(d *Drawn) geom.Vec3 {
	if d.To.Base.Attached && d.To.Base != d.From.Base { // a snap to its seat is no speed
		return geom.Vec3{}
	}
	if anchor, ok := s.Anchor(&d.From.Base); ok && d.From.Base.Entity == d.To.Base.Entity {
		return anchor.Rotation.Rotate(d.To.Base.Position.Sub(d.From.Base.Position))
	}
	return d.To.Transform.Position.Sub(d.From.Transform.Position)
}
