package systems

import (
	"slices"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/internal/base/prefetch"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/sim/motion"
)

// Input returns the command in progress, or else the last one run. A tick may run no command
// of a character, or two. So for a server system, Pressed is the buttons that went down since
// the last tick had that system's turn, and each press is there once.
func (c *Character) Input() ability.Input {
	in := c.actor.Input
	if c.w.actors.BetweenCommands() {
		in.Pressed = c.actor.Pressed()
	}
	return in
}

// Drive sets what a monster does, from its next command until Drive is called
// again. The server makes one command a tick from it, under the same rules as
// a player's. Driving a player's character is a mistake.
func (c *Character) Drive(in ability.Input) {
	if c.player != nil {
		c.w.caller.Mistake("it drove character %d, which a player controls", c.id)
	}
	in.Pressed |= c.actor.Driven.Pressed | in.Held&^c.actor.Driven.Held
	c.actor.Driven = in
}

// TickInterval is the ticks between a monster's moves. In a crowd it grows with the distance from
// the nearest player, and the monster's thinking can be as rare.
func (c *Character) TickInterval() int { return c.figure.Interval }

// commandSystem begins each character's next command, and lists those that have one.
func commandSystem(w *World) func() {
	pass := &w.pass
	if !w.core.Server {
		return func() {
			c := w.Character(w.scene.Predicting.Character)
			pass.characters, w.actors.Pass.Commands = append(pass.characters[:0], c), 1
			pass.busy = pass.characters
			c.actor.Predict(&w.scene.Predicting)
		}
	}
	all, awake := make([]*Character, 0, 64), make([]*Character, 0, 64)
	detail := motion.NewDetail(w.rules)
	var unused struct {
		command wire.Command
		view    engine.View
	}
	return func() {
		first := w.actors.Pass.First
		all = all[:0]
		for c := range w.characters.ByID() {
			all = append(all, c.Character)
		}
		if first {
			awake = prefetchAwake(all, awake[:0])
		}
		pass.characters, w.actors.Pass.Begun = pass.characters[:0], true
		pass.busy, pass.stirs, w.actors.Pass.Woken = slices.Grow(pass.busy[:0], len(all)), w.actors.Pass.Stirs, false
		pass.resting, detail.Viewpoints = slices.Grow(pass.resting[:0], len(all)), detail.Viewpoints[:0]
		for p := range w.players.All() {
			if at, ok := p.Viewpoint(); ok {
				detail.Viewpoints = append(detail.Viewpoints, at)
			}
			if p.character == nil {
				p.state.Seat.Next(&unused.command, &unused.view)
			}
		}
		for _, c := range all {
			switch monster := c.player == nil; {
			case monster && first && c.actor.MakeCommand(&detail), !monster && c.actor.TakeCommand():
				if pass.characters = append(pass.characters, c); !c.actor.Still() {
					pass.busy = append(pass.busy, c)
				}
			case monster && first:
				pass.resting = append(pass.resting, c)
			}
		}
		w.actors.Pass.Commands = len(pass.characters)
	}
}

// prefetchAwake appends the characters that are sure to have a whole command, and asks for what that touches.
func prefetchAwake(all, awake []*Character) []*Character {
	for _, c := range all {
		if c.actor.Awake() {
			awake = append(awake, c)
			prefetch.Value(c)
		}
	}
	for round := range 3 {
		for _, c := range awake {
			c.actor.Prefetch(round)
		}
	}
	return awake
}

type pass struct {
	// attacks counts those that the tick has queued.
	attacks int
	// targeted is the step that has listed the targets.
	targeted uint64
	// characters are those that have a command, in order of ID.
	characters []*Character
	// busy leaves out the monsters that were still when Pass.Stirs was stirs.
	busy  []*Character
	stirs uint32
	// resting are the monsters that sit this tick out.
	resting []*Character
}
