package motion

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
)

// Bend leans the character as its buttons ask, and keeps its legs still as it turns on the spot.
// It follows the command's turn and comes before its attacks, so none starts beyond a wall.
func (m *Mover) Bend(held ability.Button) {
	const leanTime, catchUp, still = 0.15, 8, 0.1 // seconds; radians a second; metres a second
	k, s := m.Kind, &m.Animation.State
	if k.Twist > 0 {
		twist := s.Twist + geom.WrapAngle(m.Transform.Yaw-m.Started.Yaw)
		if m.Motion.Velocity.Len() > still || !m.Motion.Grounded || s.Montage != 0 || m.Life.Dead {
			twist = towards(twist, 0, float32(catchUp*m.Seconds()))
		}
		s.Twist = towards(0, twist, k.Twist)
	}
	var want float32
	if held&k.LeanRight != 0 && !m.Life.Dead {
		want += k.Lean
	}
	if held&k.LeanLeft != 0 && !m.Life.Dead {
		want -= k.Lean
	}
	lean := towards(s.Lean, want, float32(k.Lean/leanTime*m.Seconds()))
	if s.Lean = 0; lean == 0 {
		return
	}
	// The room around the eye covers a camera's near plane, and the step that the command has yet to make.
	eye := m.Eye()
	head := geom.Capsule{A: eye, B: eye, Radius: min(0.15, k.Standing.Radius/2)}
	if wall, stopped := m.Obstacles(&m.w.terrain.Obstacles, level.Walking).Sweep(head, geom.Vec3{X: -lean}.Turn(m.Transform.Yaw)); stopped {
		lean = towards(0, lean, max(wall.Distance, 0))
	}
	s.Lean = lean
}

func towards(from, to, most float32) float32 { return from + min(max(to-from, -most), most) }
