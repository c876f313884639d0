package scene

import "github.com/afterblow/afterblow/geom"

// poseCache backs the hitboxes in a character's history. They are reused in turn.
type poseCache struct {
	capsules []geom.Capsule
	next     int
	// stagger spreads the characters' evaluations over the ticks.
	stagger int
}

// EvaluatePoses evaluates each character's newest record on every Nth tick, in that mode.
func (w *World) EvaluatePoses() {
	if _, match := w.Match(); w.Mode != EveryNth || match.CombatOff {
		return
	}
	for f := range w.figures.ByID() {
		if (w.core.Tick+uint32(f.poses.stagger))%uint32(w.Every) == 0 && f.Kind.Animated() && !f.Life.Dead {
			r := f.recorded
			r.Hitboxes = f.poses.take(len(f.Kind.Rig.Hitboxes()), w.core.HistoryTicks/w.Every+3)
			w.core.PoseEvaluations++
			w.core.Posers.For(f.Kind).Hitboxes(&r.Animation.State, &r.Animation.State, 0, r.Hitboxes)
		}
	}
}

// take returns room for a pose, which lasts until as many more have been taken.
func (p *poseCache) take(hitboxes, poses int) []geom.Capsule {
	if len(p.capsules) != hitboxes*poses {
		p.capsules, p.next = make([]geom.Capsule, hitboxes*poses), 0
	}
	if p.next == len(p.capsules) {
		p.next = 0
	}
	p.next += hitboxes
	return p.capsules[p.next-hitboxes : p.next]
}
