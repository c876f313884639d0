package actor

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/motion"
	"github.com/afterblow/afterblow/internal/sim/schedule"
)

// Control is an actor's command in progress, or last run.
type Control struct {
	// Driven is what a monster's commands are made from.
	Driven  ability.Input
	Command wire.Command
	Input   ability.Input
	presses schedule.Presses
	// Swung is true if a verdict of this tick may change the character, so that the
	// next command must wait for it.
	Swung bool
	// Moved is true once a movement mode has made this command's move.
	Moved bool
	// FollowUps counts what the command's attacks have gone on to put out.
	FollowUps uint32
	// Flags are the game's own for the graph, and Notifies those that its animation has passed.
	Flags    anim.Flags
	Notifies []anim.Notify
}

// Predict begins a client's command.
func (a *Actor) Predict(p *engine.Prediction) {
	a.Command = *p.Command
	a.Figure.Predict(p)
	a.begin(p.Number, p.Choose)
}

// TakeCommand begins the next command of a player's actor, and reports whether one was due.
func (a *Actor) TakeCommand() bool {
	f, last := a.Figure, a.Figure.View
	// The command after a swing waits for the next tick, to see its verdict.
	if !a.w.Pass.First && a.Swung || !a.Player.Seat.Next(&a.Command, &f.View) {
		return false
	}
	// The game may have written anything since the last command, and the
	// owner continues from what it is sent.
	a.Rounding.Round()
	f.LastView = last
	a.begin(a.Player.Seat.Ran(), false)
	return true
}

// MakeCommand begins a monster's command for this tick, and returns false if it sits the tick out.
func (a *Actor) MakeCommand(detail *motion.Detail) bool {
	if a.Mover.Rest(a.Driven.Held|a.Driven.Pressed == 0 && a.Abilities.Quiet()) {
		a.Figure.Clock.Command++
		a.Input.Pressed = 0
		return false
	}
	a.Mover.ChooseInterval(detail)
	if !a.beginStill() {
		a.w.Core.Rules.Quantise(&a.Driven, &a.Command)
		a.Command[wire.CmdSubTick], a.Driven.Pressed = wire.FractionUnits-1, 0
		a.begin(a.Figure.Clock.Command+1, true)
		a.try()
	}
	return true
}

// begin starts the command in a.Command.
func (a *Actor) begin(number uint32, choose bool) {
	core, f := a.w.Core, a.Figure
	a.Machine().Begin(number, choose)
	a.Swung, a.Moved, a.FollowUps, a.Flags, a.Notifies = false, false, 0, 0, a.Notifies[:0]
	if core.Rules.Tunable {
		a.Machine().Retune(a.revision())
		a.Rules, f.Kind = a.Machine().Rules()
	}
	a.Rounding.BeginCommand()
	a.Sighted.MeasureFrom()
	neutral := a.Command[wire.CmdNeutral] != 0
	if neutral {
		a.Command = wire.Neutral
	}
	core.Rules.Input(&a.Command, &a.Input)
	if neutral {
		a.Input.Yaw, a.Input.Pitch = f.Transform.Yaw, f.Motion.Pitch
	}
	a.presses.Note(&a.w.Pass, core.Tick, a.Input.Pressed)
	if !f.Life.Dead {
		f.Transform.Yaw, f.Motion.Pitch = a.Input.Yaw, a.Input.Pitch
	}
}

// revision returns the one that the next command is to run under.
func (a *Actor) revision() uint32 {
	switch {
	case !a.w.Core.Server:
		return uint32(a.Command[wire.CmdRevision])
	case a.Player != nil:
		return a.Player.Seat.Revision()
	}
	return a.w.Core.Rules.Revision
}

// EndCommand rounds the predicted state as it is sent, so that both sides go on from the same bits.
func (a *Actor) EndCommand() {
	a.Abilities.Checked()
	a.Mover.EndCommand()
	a.Sighted.MeasureCommand()
	if a.round(); !a.w.Core.Server {
		a.w.Out.Command, a.w.Out.Parrying = a.Command, a.Machine().Parrying()
	}
}

// Pressed returns the buttons that have gone down since the last tick had the running system's turn.
func (a *Actor) Pressed() ability.Button { return a.presses.Since(&a.w.Pass, a.w.Core.Tick) }

// Awake reports whether this tick is sure to have a whole command for it.
func (a *Actor) Awake() bool { return a.stillness != still && !a.Mover.MayRest() }

// Prefetch asks for what every command touches. Each of three rounds reads only what the one before
// asked for, so run a round over all actors before the next.
func (a *Actor) Prefetch(round int) {
	switch round {
	case 0:
		prefetch.Value(a.Figure)
		prefetch.Value(a.Mover)
	case 1:
		a.Figure.Prefetch()
		a.Abilities.Prefetch()
	default:
		prefetch.Value(a.Figure.Newest())
		if a.Player != nil {
			prefetch.Value(&a.Player.Seat)
		}
	}
}

// Refuse implements abilities.Host.
func (a *Actor) Refuse(refused *rules.Ability, g components.Generation, reason ability.Reason, over string) {
	a.w.Tell(a.Source().Owner, wire.Event{
		Kind: wire.EventRefusal, Source: a.Figure.ID, Generation: g, Code: uint16(refused.Index), Index: uint32(reason), Name: over,
	})
}

// Trading implements abilities.Host.
func (a *Actor) Trading() bool {
	r, f := a.Rules, a.Figure
	return f.Records != nil && history.Since(f.Clock.Command, f.Life.DiedCommand) <= r.TradeTicks && r.TradeTicks > 0 &&
		history.Since(r.TickOf(f.View.Newest), f.Life.DiedTick) < 0
}
