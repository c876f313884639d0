package systems

import (
	"unsafe"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// snapshot is the snapshot stage, then the evaluate half of the animation
// stage, which poses what was just recorded.
func (w *World) snapshot() {
	for c := range w.Characters() {
		c.record()
	}
	if w.mode != EveryNth || w.matchState().CombatOff {
		return
	}
	w.lap(ecs.Snapshot)
	for c := range w.Characters() {
		if (w.core.Tick+uint32(c.stagger))%uint32(w.every) == 0 && c.kind.Animated() && !c.life.Dead {
			c.storePose()
		}
	}
	w.lap(ecs.Animation)
}

// record writes the character into history exactly as others are sent it.
// Replication reads it from there, so a later change waits for the next tick.
func (c *Character) record() {
	r := c.past.Put(c.w.core.Tick)
	*r = components.PoseRecord{Transform: *c.transform, Animation: *c.animation, Tags: *c.tags}
	p := &c.w.recording
	p[rules.Transform], p[rules.Animation] = unsafe.Pointer(&r.Transform), unsafe.Pointer(&r.Animation)
	c.w.shown.Round(p)
}

// publishTags brings the newest records' tags up to what is about to be sent.
func (w *World) publishTags() {
	for c := range w.Characters() {
		c.past.At(w.core.Tick).Tags = *c.tags
	}
}

func (c *Character) storePose() {
	w, n := c.w, len(c.kind.Rig.Hitboxes())
	// Poses are reused in turn, and there are enough to outlast the history.
	if size := n * (w.core.HistoryTicks/w.every + 3); len(c.poses) != size {
		c.poses, c.nextPose = make([]geom.Capsule, size), 0
	}
	if c.nextPose == len(c.poses) {
		c.nextPose = 0
	}
	r := c.past.At(w.core.Tick)
	r.Hitboxes = c.poses[c.nextPose : c.nextPose+n]
	c.nextPose += n
	w.core.PoseEvaluations++
	w.core.Posers.For(c.kind).Hitboxes(&r.Animation.State, &r.Animation.State, 0, r.Hitboxes)
}
