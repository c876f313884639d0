package motion

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// SetWarp aims the section that is playing at a target, or at nobody.
func (m *Mover) SetWarp(target ecs.ID, gap, most float32) {
	state, end := &m.Animation.State, m.notified(ability.HitNotify)
	if m.Motion.Warp = (components.Warp{}); target != 0 && state.MontageTime < end {
		m.Motion.Warp = components.Warp{Target: target, Plays: state.Plays, Gap: gap, Left: most}
	}
}

// notified returns the time in the playing section of the first of some notifies that it has, or else its length.
func (m *Mover) notified(names ...string) anim.Time {
	section, _ := m.Kind.Section(&m.Animation.State)
	for _, name := range names {
		for _, n := range section.Notifies {
			if n.Name == name {
				return n.At
			}
		}
	}
	return section.Length
}

// RootMotion returns the velocity that its montage gives it in this command, in which the section
// may go up to a limit.
func (m *Mover) RootMotion(limit anim.Time) geom.Vec3 {
	state, rig, rate := &m.Animation.State, m.Kind.Rig, float32(m.w.rules.TickRate)
	if state.Montage == 0 || rig == nil {
		return geom.Vec3{}
	}
	if m.warping {
		return m.warpStep.Scale(rate)
	}
	ahead := *state
	return rig.AdvanceTo(&ahead, 0, m.w.rules.Tick, limit).RootMotion.Turn(m.Transform.Yaw).Scale(rate)
}

// Warp turns the character to its target, as its command's view has that, and works out its step.
func (m *Mover) Warp(limit anim.Time) {
	warp, state := &m.Motion.Warp, &m.Animation.State
	if m.warping = false; warp.Target == 0 || m.Held() {
		return
	}
	target, seen := m.w.others.Other(m.Figure, &m.View, warp.Target)
	end, struck := m.notified(ability.HitNotify), m.notified(ability.HitEndNotify, ability.HitNotify)
	if !seen || target.From.Transform.Stance == components.Down || state.Plays != warp.Plays || state.MontageTime >= struck {
		// Or it would slide on at the speed of the lunge.
		*warp, m.Motion.Velocity = components.Warp{}, geom.Vec3{Y: m.Motion.Velocity.Y}
		return
	}
	way := target.Position().Sub(m.Transform.Position).Flat()
	if way != (geom.Vec3{}) {
		m.Transform.Yaw, _ = way.Angles()
	}
	if state.MontageTime >= end { // it has arrived, and faces the target while its blade is out
		m.warpStep, m.warping = geom.Vec3{}, true
		return
	}
	ahead, atEnd := *state, *state
	step := m.Kind.Rig.AdvanceTo(&ahead, 0, m.w.rules.Tick, min(limit, end))
	share := float32(step.To-step.From) / float32(end-step.From)
	const inPlace = 0.05 // metres of root motion that are too few to scale
	if rest := m.Kind.Rig.AdvanceTo(&atEnd, 0, anim.Forever, end).RootMotion.Len(); rest > inPlace {
		share = min(step.RootMotion.Len()/rest, 1)
	}
	metres := float32(min(max(way.Len()-warp.Gap, 0), warp.Left) * share)
	warp.Left, m.warpStep, m.warping = warp.Left-metres, way.Unit().Scale(metres), true
}

// Warping reports whether its root motion, even if that is zero, is all of its step in this command.
func (m *Mover) Warping() bool { return m.warping }
