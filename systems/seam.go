package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/schedule"
	"github.com/afterblow/afterblow/internal/sim/step"
	"github.com/afterblow/afterblow/internal/store"
)

// simulation is a World as the match or client that drives it sees it.
type simulation struct {
	*step.Runner
	w *World
}

// Start makes a world, and runs the systems' constructors. It is for packages
// server, client and gametest, which alone can make its argument.
func (s *Schedule) Start(setup engine.Setup) (*World, engine.Simulation) {
	w := newWorld(setup)
	w.runner = step.New(w.actors, s.order, len(builtIn), func() {
		w.queues.endStep()
		w.completions.dropped()
		w.pass.attacks = 0
	})
	w.runner.Construct(func(e *schedule.Entry) func() {
		switch d := &s.systems[e.Index]; {
		case e.Predicted:
			return forEachCommand(w, d.Predicted(w), e)
		case e.Shared:
			return d.Shared(w)
		case e.Server && setup.Server:
			return d.Server(w)
		}
		return nil
	})
	return w, &simulation{w.runner, w}
}

// forEachCommand makes a system of a predicted one's function, which may be nil.
func forEachCommand(w *World, command func(*Character), e *schedule.Entry) func() {
	p := &w.pass
	switch games := e.Index >= len(builtIn); {
	case command == nil:
		return nil
	case games && e.Replaces == "": // a monster that sits a tick out still has the game's own rules
		return func() {
			eachPresent(p.characters, command)
			eachPresent(p.resting, command)
		}
	case games || !e.Idles:
		return func() { eachPresent(p.characters, command) }
	}
	return func() {
		all := p.busy
		if p.stirs != w.actors.Pass.Stirs || w.actors.Pass.Woken {
			all = p.characters
		}
		for _, c := range all {
			if !c.actor.Still() && !c.gone() {
				command(c)
				c.actor.Recheck()
			}
		}
	}
}

func eachPresent(all []*Character, f func(*Character)) {
	for _, c := range all {
		if !c.gone() {
			f(c)
		}
	}
}

// receiveSystem hands the players' messages to the OnMessage hooks, and their goings to OnRoster.
func receiveSystem(w *World) func() {
	return func() {
		for _, n := range w.runner.Input.News {
			switch p := w.Player(n.Player); {
			case n.Message.IsValid():
				w.mailbox.Deliver(n)
			case n.Left:
				p.leave()
			default:
				p.setActive(false)
			}
		}
	}
}

// replicationSystem readies the world to be sent.
func replicationSystem(w *World) func() { return w.runner.ReadyToSend }

// The rest implement engine.Simulation.

func (s *simulation) Join(name, subject string, team uint8, seat engine.Seat) ecs.ID {
	w := s.w
	h := w.core.Store.Spawn(store.MaskOf(rules.PlayerState, rules.Identity, len(w.rules.Types)+playerComponent))
	h.Required, h.Permanent = h.Mask, true
	p := w.Player(ecs.ID(h.ID))
	*p = Player{w: w, state: w.actors.NewPlayer(ecs.ID(h.ID), name, team, seat), subject: subject, incoming: w.incoming.NewList(&p.state)}
	p.state.Publish()
	w.core.Store.Announce()
	p.report(Joined)
	return p.ID()
}

func (s *simulation) Adopt(character ecs.ID) {
	newCharacter(s.w, s.w.actors.Adopt(character, s.w.characterMask))
}

func (s *simulation) Resume(player ecs.ID) { s.w.Player(player).setActive(true) }
func (s *simulation) Asks() bool           { return len(s.w.hooks.interest) > 0 }

func (s *simulation) Interest(player, entity ecs.ID) float32 {
	viewer, weight := s.w.Player(player), float32(1)
	s.w.hooks.interest.Call(s.w.caller, func(f func(*Player, ecs.ID) float32) { weight *= f(viewer, entity) })
	return weight
}

func (s *simulation) Hidden(player ecs.ID) ([]ecs.ID, ecs.ID) {
	return s.w.Player(player).state.Hidden()
}

func (s *simulation) Incoming(player ecs.ID, out []*engine.Incoming) []*engine.Incoming {
	return s.w.Player(player).incoming.Pending(out)
}

func (s *simulation) Judged() *engine.Judged { return &s.w.scratch.judged }
