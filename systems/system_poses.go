package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// poseCache backs the hitboxes in a character's history. They are reused in turn.
type poseCache struct {
	capsules []geom.Capsule
	next     int
	// stagger spreads the characters' evaluations over the ticks.
	stagger int
}

// poseSystem evaluates each character's newest record on every Nth tick, in that mode.
func poseSystem(w *World) func() {
	characters := ecs.NewQuery[struct {
		*Character
		cache *poseCache
	}](w.Entities())
	return func() {
		if w.judging.mode != EveryNth || w.matchState().CombatOff {
			return
		}
		for c := range characters.ByID() {
			if (w.core.Tick+uint32(c.cache.stagger))%uint32(w.judging.every) == 0 && c.kind.Animated() && !c.life.Dead {
				r := c.newest()
				r.Hitboxes = c.cache.take(len(c.kind.Rig.Hitboxes()), w.core.HistoryTicks/w.judging.every+3)
				w.core.PoseEvaluations++
				w.core.Posers.For(c.kind).Hitboxes(&r.Animation.State, &r.Animation.State, 0, r.Hitboxes)
			}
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
