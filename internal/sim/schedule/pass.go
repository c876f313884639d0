package schedule

import "github.com/afterblow/afterblow/ability"

// Pass is one run of the systems that are for each command. A tick has up to two.
type Pass struct {
	First bool
	// Begun is true once this tick has taken its first commands, and Over once it has run them
	// all. Predicting is true inside a predicted system.
	Begun, Over, Predicting bool
	// Stepping is false between ticks.
	Stepping bool
	// Commands counts the characters that have one in the pass in progress.
	Commands int
	// Steps counts the steps that have begun, and Turns the systems, so that a cache can last for one.
	Steps, Turns uint64
	// Sent is true from a tick's send to the next tick.
	Sent bool
	// Actions counts those that are running, one inside another.
	Actions int
	// Stirs changes whenever the game's own code may have changed a character.
	Stirs uint32
	// Woken is true once a body or another character has woken a monster that began its command still.
	Woken bool
}

// Presses has what a character's command last pressed in each of the two passes.
type Presses [2]struct {
	tick    uint32
	buttons ability.Button
}

// Note takes those of a command that begins.
func (p *Presses) Note(pass *Pass, tick uint32, buttons ability.Button) {
	last := &p[1]
	if pass.First {
		last = &p[0]
	}
	last.tick, last.buttons = tick, buttons
}

// Since returns those that have gone down since the last tick was at this point.
func (p *Presses) Since(pass *Pass, tick uint32) (buttons ability.Button) {
	// The systems that lie among those for each command run in a tick's first pass alone.
	for i, ran := range [...]bool{pass.Begun, pass.Over} {
		if ran && p[i].tick == tick || !ran && p[i].tick == tick-1 {
			buttons |= p[i].buttons
		}
	}
	return buttons
}
