package client

import (
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/systems"
)

// simulation is the game's systems on a client.
type simulation struct {
	engine.Simulation
	world *systems.World
}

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
	m.sim.world, m.sim.Simulation = game.Schedule.Start(engine.Setup{Rules: m.drawer.rules, Report: report})
	c, d := m.sim.State(), &m.drawer
	d.store, d.scene.Records, d.scene.Posers, d.frame.ByName = c.Store, &m.replica, c.Posers, byName{c.Store, d.rules}
}

// begin starts a frame, and brings the systems to its moment.
func (m *mirror) begin(seen engine.Seen) {
	view := seen.View()
	m.sim.Show(view.Moment(m.drawer.rules).Tick, &m.replica.bodies)
	m.drawer.frame.Self = m.sim.world.Character(m.drawer.self)
	m.drawer.begin(seen)
}
