package client

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/systems"
)

// simulation is the game's systems on a client.
type simulation struct {
	core  engine.Core
	world *systems.World
}

// output is what a command put out. It is good until the next step.
type output struct {
	events     []engine.Event
	launches   []engine.Launch
	placements []engine.Placement
}

// step runs a command, among those entities that may be bodies.
func (s *simulation) step(p engine.Prediction, bodies []ecs.ID) output {
	c := &s.core
	c.Predicting, c.BodyIDs = p, bodies
	c.Simulation.Step()
	out := output{c.Events, c.Launches, c.Placements}
	c.Events, c.Launches, c.Placements = c.Events[:0], c.Launches[:0], c.Placements[:0]
	return out
}

// adopt lets an entity be read as a systems.Character.
func (s *simulation) adopt(character ecs.ID) { s.core.Simulation.Adopt(character) }

// mirror is a client's copy of one match, whether it plays there or watches.
type mirror struct {
	replica replica
	inbox   inbox
	drawer  drawer
	sim     simulation
}

func newMirror(r *rules.Rules) *mirror {
	m := &mirror{replica: replica{rules: r, layouts: wire.Layouts{Schema: r.Schema}}}
	m.inbox, m.drawer = inbox{rules: r, replica: &m.replica}, drawer{rules: r, replica: &m.replica}
	return m
}

// start makes the world. It runs the game's code, so the timer must not call it.
func (m *mirror) start(game *compile.Game, report func(system, cause string)) {
	c, d := &m.sim.core, &m.drawer
	c.Rules, c.Report = d.rules, report
	m.sim.world = game.Schedule.Start(c)
	d.store, d.scene.Sight, d.scene.Posers, d.frame.ByName = c.Store, &m.replica, c.Posers, byName{c.Store, d.rules}
}

// begin starts a frame, and brings the systems to its moment.
func (m *mirror) begin(seen engine.Seen) {
	view := seen.View()
	m.sim.core.Tick, m.sim.core.BodyIDs = view.Moment(m.drawer.rules).Tick, m.replica.bodies
	m.drawer.frame.Self = m.sim.world.Character(m.drawer.self)
	m.drawer.begin(seen)
}
