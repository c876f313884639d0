package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/motion"
)

// commandSystem begins each character's next command, and lists those that have one.
func commandSystem(w *World) func() {
	if !w.core.Server {
		return func() {
			p := &w.scene.Predicting
			c := w.Character(p.Character)
			c.command = *p.Command
			c.figure.Predict(p)
			c.begin(p.Number, p.Choose)
		}
	}
	players := ecs.NewQuery[struct{ *Player }](w.Entities())
	characters := ecs.NewQuery[struct{ *Character }](w.Entities())
	all := make([]*Character, 0, 64)
	detail := motion.NewDetail(w.rules)
	var unused struct {
		command wire.Command
		view    engine.View
	}
	return func() {
		pass := &w.pass
		if pass.First {
			all = all[:0]
			for c := range characters.ByID() {
				if !c.mover.MayRest() {
					all = append(all, c.Character)
				}
			}
			prefetchCharacters(all)
		}
		pass.characters, pass.Begun = pass.characters[:0], true
		pass.resting, detail.Viewpoints = slices.Grow(pass.resting[:0], characters.Count()), detail.Viewpoints[:0]
		for p := range players.All() {
			if at, ok := p.Viewpoint(); ok {
				detail.Viewpoints = append(detail.Viewpoints, at)
			}
			if p.character == nil {
				p.seat.Next(&unused.command, &unused.view)
			}
		}
		for c := range characters.ByID() {
			var last engine.View
			if c.player != nil {
				last = c.figure.View
			}
			switch {
			case c.player == nil && pass.First && c.mover.Rest(c.driven.Held|c.driven.Pressed == 0 && c.abilities.Quiet()):
				c.figure.Clock.Command++
				c.input.Pressed, pass.resting = 0, append(pass.resting, c.Character)
			case c.player == nil && pass.First:
				c.mover.ChooseInterval(&detail)
				w.rules.Quantise(&c.driven, &c.command)
				c.command[wire.CmdSubTick], c.driven.Pressed = wire.FractionUnits-1, 0
				c.begin(c.figure.Clock.Command+1, true)
			// The command after a swing waits for the next tick, to see its verdict.
			case c.player != nil && (pass.First || !c.swung) && c.player.seat.Next(&c.command, &c.figure.View):
				// The game may have written anything since the last command, and the
				// owner continues from what it is sent.
				c.rounding.Round()
				c.figure.LastView = last
				c.begin(c.player.seat.Ran(), false)
			}
		}
	}
}

// begin starts the command in c.command.
func (c *Character) begin(number uint32, choose bool) {
	c.w.pass.characters = append(c.w.pass.characters, c)
	c.machine().Begin(number, choose)
	c.actor.FollowUps = 0
	c.swung, c.moved, c.flags, c.notifies = false, false, 0, c.notifies[:0]
	if c.w.rules.Tunable {
		c.machine().Retune(c.revision())
		c.rules, c.figure.Kind = c.machine().Rules()
	}
	c.rounding.BeginCommand()
	c.sighted.MeasureFrom()
	if c.neutral() {
		c.command = wire.Neutral
	}
	c.w.rules.Input(&c.command, &c.input)
	if c.neutral() {
		c.input.Yaw, c.input.Pitch = c.figure.Transform.Yaw, c.figure.Motion.Pitch
	}
	c.presses.Note(&c.w.pass.Pass, c.w.core.Tick, c.input.Pressed)
	if !c.figure.Life.Dead {
		c.figure.Transform.Yaw, c.figure.Motion.Pitch = c.input.Yaw, c.input.Pitch
	}
}

// revision returns the one that the character's next command is to run under.
func (c *Character) revision() uint32 {
	switch {
	case !c.w.core.Server:
		return uint32(c.command[wire.CmdRevision])
	case c.player != nil:
		return c.player.seat.Revision()
	}
	return c.w.rules.Revision
}

// quantiseSystem ends a command. It rounds the predicted state as it is sent, so
// that both sides go on from the same bits.
func quantiseSystem(w *World) func(*Character) {
	return func(c *Character) {
		c.abilities.Checked()
		c.mover.EndCommand()
		c.sighted.MeasureCommand()
		if c.rounding.EndCommand(); !w.core.Server {
			w.out.Command, w.out.Parrying = c.command, c.machine().Parrying()
		}
	}
}

// prefetchCharacters asks for what every command touches.
func prefetchCharacters(all []*Character) {
	for _, c := range all {
		prefetch.Value(c)
	}
	for _, c := range all {
		prefetch.Value(c.figure)
		prefetch.Value(c.mover)
	}
	for _, c := range all {
		prefetch.Value(c.control)
		c.figure.Prefetch()
		c.abilities.Prefetch()
	}
	for _, c := range all {
		prefetch.Value(c.figure.Newest())
		if c.player != nil {
			prefetch.Value(&c.player.seat)
		}
	}
}
