package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"

	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/action"
	"github.com/afterblow/afterblow/internal/sim/rounding"
	"github.com/afterblow/afterblow/internal/sim/schedule"
)

// control is a character's command in progress, or last run, and where it comes from.
type control struct {
	player *Player
	driven ability.Input // a monster's

	command wire.Command
	input   ability.Input
	presses schedule.Presses
	// swung is true if a verdict of this tick may change the character, so that the
	// next command must wait for it.
	swung bool
	// moved is true once a movement mode has made this command's move.
	moved    bool
	actor    action.Actor
	flags    anim.Flags
	notifies []anim.Notify
	rounding rounding.Character
}

// Input returns the command in progress, or else the last one run. A tick may run no command
// of a character, or two. So for a server system, Pressed is the buttons that went down since
// the last tick had that system's turn, and each press is there once.
func (c *Character) Input() ability.Input {
	in := c.input
	if c.w.betweenCommands() {
		in.Pressed = c.presses.Since(&c.w.pass.Pass, c.w.core.Tick)
	}
	return in
}

// betweenCommands reports whether the running code is the server's own, and no part of a command.
func (w *World) betweenCommands() bool {
	return w.core.Server && !w.pass.Predicting && w.actions.depth == 0
}

func (w *World) needsCommand(did string) {
	if w.betweenCommands() && w.pass.Stepping {
		w.caller.Mistake("it is not predicted, and %s, which belong to one command", did)
	}
}

// Drive sets what a monster does, from its next command until Drive is called
// again. The server makes one command a tick from it, under the same rules as
// a player's. Driving a player's character is a mistake.
func (c *Character) Drive(in ability.Input) {
	if c.player != nil {
		c.w.caller.Mistake("it drove character %d, which a player controls", c.id)
	}
	in.Pressed |= c.driven.Pressed | in.Held&^c.driven.Held
	c.driven = in
}

// TickInterval is the ticks between a monster's moves. In a crowd it grows with the distance from
// the nearest player, and the monster's thinking can be as rare.
func (c *Character) TickInterval() int { return c.figure.Interval }

func (c *Character) neutral() bool { return c.command[wire.CmdNeutral] != 0 }
