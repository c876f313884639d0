package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// receiveSystem hands the players' messages to the OnMessage hooks, and their goings to OnRoster.
func receiveSystem(w *World) func() {
	return func() {
		for _, n := range w.input.News {
			switch p := w.Player(n.Player); {
			case n.Message.IsValid():
				w.mailbox.deliver(p, n.Type, n.Message)
			case n.Left:
				p.leave()
			default:
				p.setActive(false)
			}
		}
	}
}

// replicationSystem readies the world to be sent.
func replicationSystem(w *World) func() {
	return func() {
		// Tags are sent as they are now, and history must hold what is sent.
		w.scene.RecordTags()
		w.scene.RecordBodies() // those that are new since the snapshot stage
		w.identities.Check()   // hooks may have written any
	}
}

// The rest implement engine.Simulation.

func (s *simulation) State() *engine.State   { return s.core }
func (s *simulation) Output() *engine.Output { return &s.out }
func (s *simulation) Resume(player ecs.ID)   { s.Player(player).setActive(true) }
func (s *simulation) Asks() bool             { return len(s.hooks.interest) > 0 }

func (s *simulation) Interest(player, entity ecs.ID) float32 {
	viewer, weight := s.Player(player), float32(1)
	s.hooks.interest.Call(s.caller, func(f func(*Player, ecs.ID) float32) { weight *= f(viewer, entity) })
	return weight
}

func (s *simulation) BodyPast(id ecs.ID) *history.Ring[engine.BodyRecord] {
	return s.scene.BodyPast(id)
}
func (s *simulation) PastBodies(out []ecs.ID) []ecs.ID { return s.scene.PastBodies(out) }
func (s *simulation) Hidden(player ecs.ID) ([]ecs.ID, ecs.ID) {
	return s.fog.Hidden(&s.Player(player).viewer)
}
func (s *simulation) Emerged(entity ecs.ID) (uint32, bool) { return s.fog.Emerged(entity) }
func (s *simulation) Judged() (engine.Records, engine.View) {
	return s.scratch.judged.Records, s.scratch.judged.View
}
