package systems

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// attack is a ray, a burst or a swing that waits for the rewind stage.
type attack struct {
	kind       AttackKind
	by         *Character
	ability    *rules.Ability
	generation components.Generation
	index      uint16
	view       engine.View
	subTick    int32
	impact     ability.Impact

	ray           geom.Ray
	reach, radius float32
	sameView      bool // a pellet after the first
}

// judge is the rewind stage. A client runs it too, after each command, on
// what it drew: for its hit markers, and for combo steps that need a hit.
func (w *World) judge() {
	// When two kill each other in one tick, the earlier press comes first.
	slices.SortStableFunc(w.attacks, func(a, b attack) int { return cmp.Compare(a.subTick, b.subTick) })
	// Hooks may queue more.
	for i := 0; i < len(w.attacks); i++ {
		a := &w.attacks[i]
		if !a.sameView {
			w.rewind.aim(a.by, &a.view)
		}
		if a.kind == ShotAttack {
			w.judgeShot(a)
		} else {
			w.judgeBurst(a)
		}
	}
	w.attacks = w.attacks[:0]
	for i := range w.swings {
		w.judgeSwing(&w.swings[i])
	}
	w.swings = w.swings[:0]
	if w.core.Server {
		w.flyProjectiles()
	}
}

func (w *World) judgeShot(a *attack) {
	w.core.Shots++
	w.core.RewindTicks += float64(history.Moment{Tick: w.core.Tick}.Since(w.moment(a.by, &a.view)))
	if a.view.Clamp != engine.Unclamped {
		w.core.ShotsClamped++
	}
	h, stopped := w.rewind.Sweep(a.ray, a.radius, a.reach)
	w.land(a, wire.EventShot, h, a.ray.Origin)
	w.explain(a, h, stopped)
}

func (w *World) judgeBurst(a *attack) {
	center := a.ray.Origin
	hits := w.rewind.exposed(geom.Capsule{A: center, B: center, Radius: a.radius}, center)
	for _, h := range hits {
		w.land(a, wire.EventBurst, h, center)
		w.explain(a, h, true)
	}
	if len(hits) == 0 {
		w.explain(a, Hit{Point: center}, false)
	}
}

// land tells clients where an attack ended, and queues what it does there.
func (w *World) land(a *attack, kind wire.EventKind, h Hit, from geom.Vec3) {
	e := wire.Event{
		Kind: kind, Source: a.by.id, Generation: a.generation, Index: a.index,
		Code: uint16(a.ability.Index), Target: h.Target, Hitbox: h.hitbox,
	}
	e.SetPoint(h.Point)
	w.core.Events = append(w.core.Events, engine.Event{Event: e, Tick: w.core.Tick, Ray: a.ray})
	if h.Target != 0 && w.core.Server {
		w.landed = append(w.landed, landing{attacker: a.by.id, hit: h, from: from, cause: a.ability.Name, impact: a.impact, seen: h.seen})
	}
}
