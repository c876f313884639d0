package scene

import (
	"math"
	"slices"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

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

// posed has the poses that the server's own view and its monsters have needed in this tick. All of them
// meet the same records, and monsters that were spawned together are often in the same State.
type posed struct {
	tick uint32
	// heads has each bucket's first entry, plus one.
	heads    [256]int32
	entries  []posedEntry
	capsules []geom.Capsule
}

type posedEntry struct {
	state       anim.State
	rig         *anim.Rig
	first, next int32
}

// pose returns the hitboxes of an animated kind, in model space. They are good until the next call.
func (w *World) pose(k *rules.Kind, s *anim.State) []geom.Capsule {
	p, n := &w.posed, len(k.Rig.Hitboxes())
	// Room is made as a crowd grows, and not in the rare tick that meets all of it.
	if most := min(w.figures.Count(), mostPosed); p.tick != w.core.Tick || len(p.entries) > most {
		clear(p.heads[:])
		p.tick, p.entries, p.capsules = w.core.Tick, slices.Grow(p.entries[:0], most+1), slices.Grow(p.capsules[:0], (most+1)*n)
	}
	head := &p.heads[(uint32(s.Phase)+uint32(s.MontageTime)+math.Float32bits(s.Params[anim.Forward]+s.Params[anim.Pitch]))*0x9e3779b9>>24]
	for at := *head; at != 0; at = p.entries[at-1].next {
		if e := &p.entries[at-1]; e.rig == k.Rig && SameBits(&e.state, s) {
			return p.capsules[e.first:][:n]
		}
	}
	first := len(p.capsules)
	p.entries, p.capsules = append(p.entries, posedEntry{*s, k.Rig, int32(first), *head}), slices.Grow(p.capsules, n)[:first+n]
	*head = int32(len(p.entries))
	w.core.PoseEvaluations++
	w.core.Posers.For(k).Hitboxes(s, s, 0, p.capsules[first:])
	return p.capsules[first:]
}
