package systems

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// System is a game's own part of the tick. It has one of Predicted and Server:
// a constructor that runs once for each match or client. Systems at the same
// place run in the order of their declaration.
type System struct {
	Name string
	// Before or After places it. With neither, a predicted system runs after
	// ecs.Movement, and a server system after ecs.Resolve.
	Before, After ecs.Stage
	// Predicted returns a function that runs once for each command of each
	// character, on the server and on its owner's client. The client runs a
	// command again after a correction, so the function may change only that
	// character's predicted components, and may keep no state of its own.
	Predicted func(*World) func(*Character)
	// Server returns a function that runs once a tick, on the server only, or
	// nil if it needs only hooks. Its closure is the place for a match's state.
	Server func(*World) func()
}

type system struct {
	name    string
	command func(*Character)
	tick    func()
}

// stages is the World as its driver sees it.
type stages struct{ *World }

func (w stages) Start() {
	if w.core.Server {
		w.reserve()
		w.match = ecs.ID(w.core.Store.Spawn(1 << rules.MatchState))
		m := w.matchState()
		m.Began, m.PhaseBegan, m.Rewind = w.core.Tick, w.core.Tick, uint8(w.mode)
	}
	for _, def := range w.declared {
		w.core.Running = def.Name
		s, after := system{name: def.Name}, cmp.Or(def.After, ecs.Resolve)
		if def.Predicted != nil {
			s.command, after = def.Predicted(w.World), cmp.Or(def.After, ecs.Movement)
		} else if w.core.Server {
			s.tick = def.Server(w.World)
		}
		if def.Before != 0 {
			w.before[def.Before] = append(w.before[def.Before], s)
		} else {
			w.after[after] = append(w.after[after], s)
		}
	}
}

func (w stages) Tick(receive, replicate func()) {
	w.core.Tick++
	w.lapped = time.Now()
	w.characters = slices.DeleteFunc(w.characters, func(c *Character) bool { return c.gone })
	w.core.Running = ecs.Input.String()
	receive()
	w.runSystems(w.before[ecs.Input], true)
	// A character that has fallen behind catches up by one command a tick.
	for pass := range 2 {
		if w.takeCommands(pass == 0); pass == 0 || len(w.running) > 0 {
			w.runCommands(pass == 0)
		}
	}
	w.running = w.running[:0]
	w.stage(ecs.Snapshot, (*World).snapshot, true)
	w.stage(ecs.Rewind, (*World).judge, true)
	w.stage(ecs.Resolve, (*World).resolve, true)
	w.stage(ecs.Replication, func(w *World) {
		w.publishTags()
		replicate()
	}, true)
}

func (w stages) Predict(id ecs.ID, number uint32, cmd *wire.Command, sight engine.Sight, choose bool) {
	c := w.Character(id)
	if c == nil {
		c = w.adopt(id)
	}
	c.sight, c.command, c.view = sight, *cmd, engine.ViewOf(w.rules, cmd)
	c.begin(number, choose)
	w.running = append(w.running[:0], c)
	w.runCommands(false)
	w.judge()
	*cmd = c.command
}

// runCommands takes the characters in w.running through one command each.
func (w *World) runCommands(firstPass bool) {
	w.runSystems(w.after[ecs.Input], firstPass)
	w.lap(ecs.Input)
	w.stage(ecs.Ability, func(w *World) { w.each((*Character).runAbilities) }, firstPass)
	w.stage(ecs.Movement, func(w *World) { w.each((*Character).move) }, firstPass)
	w.stage(ecs.Animation, func(w *World) { w.each((*Character).animate) }, firstPass)
	w.each((*Character).finish)
}

func (w *World) stage(s ecs.Stage, run func(*World), ticking bool) {
	w.runSystems(w.before[s], ticking)
	w.core.Running = s.String()
	run(w)
	w.runSystems(w.after[s], ticking)
	w.lap(s)
}

func (w *World) runSystems(list []system, ticking bool) {
	for _, s := range list {
		w.core.Running = s.name
		if s.command != nil {
			w.each(s.command)
		} else if s.tick != nil && ticking {
			s.tick()
		}
	}
}

func (w *World) each(run func(*Character)) {
	for _, c := range w.running {
		if !c.gone {
			run(c)
		}
	}
}

// lap charges a stage with the time since the last lap.
func (w *World) lap(s ecs.Stage) {
	if w.core.Server {
		d := time.Since(w.lapped)
		w.core.StageTime[s] += d
		w.lapped = w.lapped.Add(d)
	}
}

// hook is a game's function, under the name of the system that added it.
type hook[F any] struct {
	system string
	f      F
}

type hooks[F any] []hook[F]

func (h *hooks[F]) add(w *World, f F) { *h = append(*h, hook[F]{w.core.Running, f}) }

// call hands each function to run, with a panic blamed on its system.
func (h hooks[F]) call(w *World, run func(F)) {
	was := w.core.Running
	for _, each := range h {
		w.core.Running = each.system
		run(each.f)
	}
	w.core.Running = was
}
