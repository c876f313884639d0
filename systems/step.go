package systems

import (
	"cmp"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
)

// simulation is a World as the match or client that drives it sees it.
type simulation struct {
	*World
	schedule *Schedule
	// running is the schedule's entries, as this world has made them.
	running []running
	// sending is the one in whose time the driver sends.
	sending int
}

// running has one of the functions, or neither if the system has nothing to run here.
type running struct {
	*System
	command func(*Character)
	tick    func()
	// games is true for one of the game's own.
	games bool
	// account is the stage that takes its time.
	account ecs.Stage
}

// Start makes a world, and runs the systems' constructors. It is for packages
// server, client and gametest, which alone can make its argument.
func (s *Schedule) Start(setup engine.Setup) (*World, engine.Simulation) {
	w := newWorld(setup)
	core, sim := w.core, &simulation{World: w, schedule: s, running: make([]running, len(s.order.Entries))}
	core.SystemTime = make([]time.Duration, len(sim.running))
	sim.sending = s.order.Find("afterblow.replication")
	for _, i := range s.order.Declared {
		place := &s.order.Entries[i]
		e := &s.systems[place.Index]
		w.caller.Running, sim.running[i] = e.Name, running{System: e, games: place.Index >= len(builtIn), account: cmp.Or(place.Charged, place.Stage)}
		asked, queried := core.Store.Asked, core.Store.Queried
		if e.Predicted != nil {
			sim.running[i].command = e.Predicted(w)
		} else if e.Shared != nil {
			sim.running[i].tick = e.Shared(w)
		} else if core.Server && e.Server != nil {
			sim.running[i].tick = e.Server(w)
		}
		if !sim.running[i].games {
			core.Store.Asked, core.Store.Queried = asked, queried
		}
	}
	w.caller.Running = outside
	return w, sim
}

// outside is blamed for what is done between two steps.
const outside = "(between ticks)"

// Tick implements engine.Simulation.
func (s *simulation) Tick(in engine.Input) {
	s.core.Tick++
	s.input = in
	s.core.StartLaps(in.Began)
	s.identities.CheckIfLent()
	s.step()
}

// Predict implements engine.Simulation.
func (s *simulation) Predict(p engine.Prediction) {
	s.scene.Predicting = p
	s.step()
	s.EndTick()
}

// Show implements engine.Simulation.
func (s *simulation) Show(tick uint32, bodies engine.BodyIndex) {
	s.core.Tick, s.scene.Predicting.Bodies = tick, bodies
}

// step is the one function by which a server runs a tick, and a client a command.
func (s *simulation) step() {
	commands := s.schedule.order.Commands
	s.caller.Renew()
	s.pass.targeted, s.pass.sent = false, false
	s.pass.Stepping, s.pass.First, s.pass.Begun, s.pass.Over = true, true, false, false
	s.run(0, commands.End)
	if s.core.Server {
		// A character that has fallen behind catches up by one command a tick.
		s.pass.First = false
		if s.run(commands.Start, commands.Start+1); len(s.pass.characters) > 0 {
			s.run(commands.Start+1, commands.End)
		}
	}
	s.pass.First, s.pass.Over, s.pass.characters = true, true, s.pass.characters[:0]
	s.run(commands.End, s.sending+1)
}

// EndTick implements engine.Simulation.
func (s *simulation) EndTick() {
	s.pass.sent = true
	s.core.Lap(s.sending, s.running[s.sending].account)
	s.run(s.sending+1, len(s.running))
	s.queues.endStep()
	s.completions.dropped()
	s.scene.Reindex(false)
	s.core.Store.EndTick()
	s.pass.Stepping, s.pass.attacks, s.caller.Running = false, 0, outside
}

func (s *simulation) run(start, end int) {
	for i := start; i < end; i++ {
		r := &s.running[i]
		s.caller.Running, s.rewinds.attacks.shot.By = r.Name, nil
		s.scene.Reindex(true)
		switch {
		case r.command != nil:
			before := s.rounding.Unpredicted.Sum()
			s.pass.Predicting = true
			for _, c := range s.pass.characters {
				if !c.gone() {
					r.command(c)
				}
			}
			// A monster that sits this tick out still has the game's own rules.
			for i := 0; r.games && r.Replaces == "" && i < len(s.pass.resting); i++ {
				if c := s.pass.resting[i]; !c.gone() {
					r.command(c)
				}
			}
			s.pass.Predicting = false
			s.rounding.Unpredicted.Check(before)
		case r.tick != nil && (s.pass.First || r.Shared != nil):
			r.tick()
		default:
			continue
		}
		if s.core.Server && r.games {
			s.identities.CheckIfLent()
		}
		s.core.Lap(i, r.account)
	}
}
