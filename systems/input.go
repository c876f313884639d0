package systems

import (
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"

	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// control is a character's command in progress, or last run, and where it comes from.
type control struct {
	player *Player
	sight  engine.Sight  // nil for a monster, which sees the present
	driven ability.Input // a monster's
	// lives counts the spawn and the respawns, and so names the present life.
	lives uint32
	// recorded is its newest record in history, where to look for it would miss the cache.
	recorded   *components.PoseRecord
	recordedAt uint32

	command wire.Command
	input   ability.Input
	view    engine.View
	// choosing is true where the buttons decide what starts, and not the command.
	choosing bool
	// swung is true if a verdict of this tick may change the character, so that the
	// next command must wait for it.
	swung bool
	// sequels counts what the command's attacks have gone on to put out.
	sequels  uint32
	started  components.Transform
	flags    anim.Flags
	notifies []anim.Notify

	// rounded is the layout that quantises a character with these components.
	rounded struct {
		mask   store.Mask
		layout *wire.Layout
	}
	decay decay
	path  path
	// speedometer is used in a game with Sight.
	speedometer speedometer
	riding
	pastTags *history.Ring[components.MoreTags]
	struck   struckList
}

// path is the steps of the commands that ran in a tick.
type path struct {
	tick  uint32
	n     int
	steps [2]step
}

type step struct{ from, to geom.Vec3 }

func (c *Character) steps() []step {
	if c.path.tick != c.w.core.Tick {
		c.path = path{tick: c.w.core.Tick}
	}
	return c.path.steps[:c.path.n]
}

// Input returns the command in progress, or else the last one run.
func (c *Character) Input() ability.Input { return c.input }

// Drive sets what a monster does, from its next command until Drive is called
// again. The server makes one command a tick from it, under the same rules as
// a player's. It has no effect on a player's character.
func (c *Character) Drive(in ability.Input) {
	in.Pressed |= c.driven.Pressed | in.Held&^c.driven.Held
	c.driven = in
}

func (c *Character) neutral() bool { return c.command[wire.CmdNeutral] != 0 }
