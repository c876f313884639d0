package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Input returns the command in progress, or else the last one run.
func (c *Character) Input() ability.Input { return c.input }

// Drive sets what a monster does, from its next command until Drive is called
// again. The server makes one command a tick from it, under the same rules as
// a player's. It has no effect on a player's character.
func (c *Character) Drive(in ability.Input) {
	in.Pressed |= c.driven.Pressed | in.Held&^c.driven.Held
	c.driven = in
}

// takeCommands is the input stage: it lists the characters that have a command.
func (w *World) takeCommands(firstPass bool) {
	w.core.Running = ecs.Input.String()
	w.running = w.running[:0]
	for _, p := range w.players {
		if p.character == nil {
			p.seat.Next(&p.idle, &p.view)
		}
	}
	for c := range w.Characters() {
		switch {
		case c.player == nil && firstPass:
			w.rules.Quantise(&c.driven, &c.command)
			c.command[wire.CmdSubTick], c.driven.Pressed = wire.FractionUnits-1, 0
			c.begin(c.clock.Command+1, true)
		// The command after a swing waits for the next tick, to see its verdict.
		case c.player != nil && (firstPass || !c.swung) && c.player.seat.Next(&c.command, &c.view):
			c.begin(c.player.seat.Ran(), false)
		default:
			continue
		}
		w.running = append(w.running, c)
	}
}

// begin starts the command in c.command.
func (c *Character) begin(number uint32, choose bool) {
	if c.w.core.Server && c.player != nil {
		// The game may have written anything since the last command, and the
		// owner continues from what it is sent.
		c.round()
	}
	c.clock.Command, c.clock.Triggered = number, 0
	c.choosing, c.swung, c.started, c.flags, c.notifies = choose, false, *c.transform, 0, nil
	if c.neutral() {
		c.command = wire.Neutral
	}
	c.w.rules.Input(&c.command, &c.input)
	if c.neutral() {
		c.input.Yaw, c.input.Pitch = c.transform.Yaw, c.motion.Pitch
	}
	if !c.life.Dead {
		c.transform.Yaw, c.motion.Pitch = c.input.Yaw, c.input.Pitch
	}
}

func (c *Character) neutral() bool { return c.command[wire.CmdNeutral] != 0 }

// finish quantises the predicted state, so both sides go on from the same bits.
func (c *Character) finish() {
	c.motion.Step = geom.Vec3{}
	if c.transform.Teleports == c.started.Teleports {
		c.motion.Step = c.transform.Position.Sub(c.started.Position)
	}
	c.round()
}

// round leaves out what is exact already: modifiers, and free slots.
func (c *Character) round() {
	c.w.owned.Round(&c.pointers)
	for slot := range c.w.rules.Slots {
		if c.abilities.Running[slot].Generation != 0 {
			c.w.activations.Round(&c.pointers)
			return
		}
	}
}
