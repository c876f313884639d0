package motion

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/walk"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/scene"
)

// Carry writes the bodies into history, and puts all that rides on anything where that now has it.
func (w *World) Carry() {
	riders, present := &w.riders, w.Present()
	riders.Records, riders.View = present.Records, present.View
	for e := range w.carried.ByID() {
		if !w.overloaded(e.base.Entity) {
			e.follow(w.carried, riders, 0)
		}
	}
	w.leadProjectiles()
	if w.RecordBodies(); !w.AnyBodies() && !w.ridden {
		return
	}
	riders.Records, w.ridden = w.ViewAt(w.core.Tick).Records, false
	for m := range w.movers.ByID() {
		if overloaded := w.overloaded(m.Base.Entity); overloaded && m.Base.Attached {
			m.Detach()
		} else if m.Base.Entity != 0 && !overloaded {
			m.followCarriers(riders)
			m.follow(riders)
			w.ridden = true
		}
	}
}

// followCarriers has those that a rider is on, and whose turn has yet to come, go first: a wall may stop one short.
func (m *Mover) followCarriers(riders *engine.Scene) {
	if carrier := m.w.mover(m.Base.Entity); carrier != nil && carrier.Base.Entity != 0 {
		if carrier.followCarriers(riders); carrier.ID > m.ID {
			carrier.follow(riders)
		}
	}
}

type shootable struct {
	projectile *components.Projectile
	transform  *components.Transform
	base       *components.Base `ecs:"optional"`
	_          *components.Body
}

// leadProjectiles puts those that can be shot down where this tick will fly or carry them,
// since history takes the bodies before that.
func (w *World) leadProjectiles() {
	for e := range w.projectiles.All() {
		if p := e.projectile; !p.Resting && int(p.Def) < len(w.rules.Projectiles.All) {
			e.transform.Position, _ = engine.Flight(w.rules, p, float32(history.Since(w.core.Tick, p.Born)))
		} else if e.base == nil || w.Teleporting(e.base.Entity) {
			continue
		} else if anchor, ok := w.riders.Anchor(e.base); ok {
			e.transform.Position = anchor.ToWorld(e.base.Position)
		}
	}
}

// carriedEntity is one that is neither a character nor a projectile, and has a base.
type carriedEntity struct {
	base      *components.Base
	transform *components.Transform
	parent    *ecs.Parent `ecs:"optional"`
	_         ecs.Without[Mover]
	_         ecs.Without[components.Projectile]
}

func (e *carriedEntity) follow(all *ecs.Query[carriedEntity], riders *engine.Scene, depth int) {
	if depth == engine.MaxStack {
		return
	}
	if under, ok := all.Get(e.base.Entity); ok {
		under.follow(all, riders, depth+1)
	}
	if anchor, ok := riders.Anchor(e.base); ok {
		e.transform.Position, e.transform.Yaw = anchor.ToWorld(e.base.Position), geom.WrapAngle(anchor.Yaw()+e.base.Yaw)
	}
}

// follow brings a rider from where its player saw its base to where that is.
func (m *Mover) follow(riders *engine.Scene) {
	w, record := m.w, m.Newest()
	defer m.Amended()
	if !m.Base.Attached {
		m.followWrites()
	} else if !w.Lasts(m.carrier) && !m.awaitsFall() {
		m.Detach()
		m.Record()
		return
	}
	anchor, ok := riders.Anchor(m.Base)
	if !ok {
		// One that stands on a body leaves it by itself, in the view in which it has gone.
		if m.Base.Attached {
			m.Detach()
		} else if w.GoneFor(m.Base.Entity) > w.core.BodyCap+w.rules.SendEvery {
			*m.Base = components.Base{}
		}
		return
	}
	// A base that teleports leaves those who stand on it behind.
	if seen, ok := w.Body(&m.now, m.Base.Entity); ok && m.anchored && !m.Base.Attached {
		if now, _ := w.BodyAt(seen.ID, w.core.Tick); now.From != nil && now.From.Transform.Teleports != seen.From.Transform.Teleports {
			return
		}
	}
	at, stopped := anchor.ToWorld(m.Base.Position), false
	if m.Base.Attached {
		if carrier := w.mover(m.Base.Entity); carrier != nil && carrier.Base.Attached {
			m.clear = carrier.clear
		} else if carrier != nil {
			m.clear = carrier.Transform.Position
		}
		m.clear, m.Base.Teleports = m.shifted(m.clear, at), m.baseTeleports()
		if stopped = m.Motion.GrabbedFor > 0 && m.clear.Sub(at).Len() > scrape; stopped {
			at = m.clear
		}
	} else {
		at, stopped = m.shortOfLevel(at)
	}
	m.Transform.Position, m.placed, m.anchor = at, at, anchor
	if m.Record(); stopped { // others are not to draw it on its base
		record.Base = components.Base{}
	}
	m.ForgetSteps()
	m.Stepped(at.Sub(scene.StepTo(record, m.Past)))
}

// scrape is how far, in metres, the level may shift a rider before that counts as stopping it.
const scrape = 0.01

// shortOfLevel stops a rider where its base would take it into the level, as its player
// will find once its view has come so far.
func (m *Mover) shortOfLevel(to geom.Vec3) (at geom.Vec3, stopped bool) {
	// The way from the last tick's place is short, and so follows a base round a corner.
	if last := m.Past.At(m.w.core.Tick - 1); last != nil && last.Transform.Teleports == m.Transform.Teleports && !last.Base.Attached {
		if at = m.shifted(last.Transform.Position, to); at.Sub(to).Len() < scrape {
			return at, false
		}
	}
	at = m.shifted(m.Transform.Position, to)
	return at, at.Sub(to).Len() >= scrape
}

func (m *Mover) shifted(from, to geom.Vec3) geom.Vec3 {
	return walk.Shift(scene.Ground(m.w.Level().Static), m.Body(), from, to)
}
