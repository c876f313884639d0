package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// attack is a ray, a burst or a swing that waits for the rewind stage.
type attack struct {
	kind       AttackKind
	by         *Character
	source     source
	ability    *rules.Ability
	generation components.Generation
	index      uint16
	view       engine.View
	subTick    int32
	impact     ability.Impact

	ray           geom.Ray
	reach, radius float32
	vantage       geom.Vec3 // a burst hits those who can be seen from here
	sameView      bool      // a pellet after the first
}

// land tells clients where an attack ended, and queues what it does there.
func (w *World) land(a *attack, kind wire.EventKind, h Hit, from geom.Vec3) {
	e := wire.Event{
		Kind: kind, Source: a.by.id, Generation: a.generation, Index: a.index,
		Code: uint16(a.ability.Index), Target: h.Target, Hitbox: h.hitbox, Wall: h.Body,
	}
	e.SetPoint(h.Point)
	w.core.Events = append(w.core.Events, engine.Event{Event: e, Tick: w.core.Tick, Ray: a.ray})
	if h.struck() != 0 && w.core.Server {
		w.queues.blows = append(w.queues.blows, blow{source: a.source, hit: h, from: from, cause: a.ability.Name, impact: a.impact})
	}
}
