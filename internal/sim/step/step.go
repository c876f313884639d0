// Package step runs a world's systems in the order of its schedule: for each tick on a server, and
// for each command on a client. It is the part of engine.Simulation that calls no hook.
package step

import (
	"cmp"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/sim/actor"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/internal/sim/schedule"
	"github.com/afterblow/afterblow/internal/store"
)

// outside is blamed for what is done between two steps.
const outside = "(between ticks)"

// Runner is one world's.
type Runner struct {
	// Input is the server's, for the tick in progress.
	Input engine.Input

	w     *actor.World
	order *schedule.Order
	// systems has the function of each of the order's entries, or nil if that has nothing to run here.
	systems []func()
	// builtIn counts the built-in systems. Those with a higher Index are the game's.
	builtIn int
	// sending is the entry in whose time the driver sends.
	sending    int
	ended      func()
	identities scene.Identities
}

// New returns a runner, which calls ended as each step ends.
func New(w *actor.World, order *schedule.Order, builtIn int, ended func()) *Runner {
	r := &Runner{w: w, order: order, systems: make([]func(), len(order.Entries)), builtIn: builtIn, sending: order.Find("afterblow.replication"), ended: ended}
	if w.Core.SystemTime = make([]time.Duration, len(r.systems)); w.Core.Server {
		r.identities.Start(w.Scene)
	}
	return r
}

// Construct has a function make each system, in the order of their declaration.
func (r *Runner) Construct(construct func(*schedule.Entry) func()) {
	core := r.w.Core
	core.Store.Asked, core.Store.Queried = store.Mask{}, store.Mask{} // they are to tell of the game's own
	for _, i := range r.order.Declared {
		e, asked, queried := &r.order.Entries[i], core.Store.Asked, core.Store.Queried
		core.Caller().Running = e.Name
		if r.systems[i] = construct(e); e.Index < r.builtIn {
			core.Store.Asked, core.Store.Queried = asked, queried
		}
	}
	core.Caller().Running = outside
}

// step is the one function by which a server runs a tick, and a client a command.
func (r *Runner) step() {
	commands, pass := r.order.Commands, &r.w.Pass
	r.w.Core.Caller().Renew()
	pass.Steps++
	pass.Stepping, pass.First, pass.Begun, pass.Over, pass.Sent = true, true, false, false, false
	r.run(0, commands.End)
	if r.w.Core.Server {
		// A character that has fallen behind catches up by one command a tick.
		pass.First = false
		if r.run(commands.Start, commands.Start+1); pass.Commands > 0 {
			r.run(commands.Start+1, commands.End)
		}
	}
	pass.First, pass.Over, pass.Commands = true, true, 0
	r.run(commands.End, r.sending+1)
}

func (r *Runner) run(start, end int) {
	w, caller := r.w, r.w.Core.Caller()
	for i := start; i < end; i++ {
		e, system := &r.order.Entries[i], r.systems[i]
		if system == nil || !w.Pass.First && !e.OnClients() { // a second pass is for commands alone
			continue
		}
		caller.Running = e.Name
		w.Pass.Turns++
		if w.Scene.Reindex(true); e.Predicted {
			before := w.Rounding.Unpredicted.Sum()
			w.Pass.Predicting = true
			system()
			w.Pass.Predicting = false
			w.Rounding.Unpredicted.Check(before)
		} else {
			system()
		}
		if w.Core.Server && e.Index >= r.builtIn {
			w.Pass.Stirs++
			r.identities.CheckIfLent()
		}
		r.lap(i)
	}
}

func (r *Runner) lap(i int) {
	e := &r.order.Entries[i]
	r.w.Core.Lap(i, cmp.Or(e.Charged, e.Stage))
}

// ReadyToSend is the system afterblow.replication.
func (r *Runner) ReadyToSend() {
	// Tags are sent as they are now, and history must hold what is sent.
	r.w.Scene.RecordTags()
	r.w.Scene.RecordBodies() // those that are new since the snapshot stage
	r.identities.Check()     // hooks may have written any
}

// The rest are as in engine.Simulation.

func (r *Runner) Tick(in engine.Input) {
	r.w.Core.Tick++
	r.Input = in
	r.w.Core.StartLaps(in.Began)
	r.identities.CheckIfLent()
	r.step()
}

func (r *Runner) EndTick() {
	w := r.w
	w.Pass.Sent = true
	r.lap(r.sending)
	r.run(r.sending+1, len(r.systems))
	r.ended()
	w.Scene.Reindex(false)
	w.Core.Store.EndTick()
	w.Pass.Stepping, w.Core.Caller().Running = false, outside
}

func (r *Runner) Predict(p engine.Prediction) {
	r.w.Scene.Predicting = p
	r.step()
	r.EndTick()
}

func (r *Runner) Show(tick uint32, bodies engine.BodyIndex) {
	r.w.Core.Tick, r.w.Scene.Predicting.Bodies = tick, bodies
}

func (r *Runner) State() *engine.State                 { return r.w.Core }
func (r *Runner) Output() *engine.Output               { return &r.w.Out }
func (r *Runner) Emerged(entity ecs.ID) (uint32, bool) { return r.w.Fog.Emerged(entity) }
func (r *Runner) PastBodies(out []ecs.ID) []ecs.ID     { return r.w.Scene.PastBodies(out) }

func (r *Runner) BodyPast(id ecs.ID) *history.Ring[engine.BodyRecord] { return r.w.Scene.BodyPast(id) }
