package engine

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// Incoming is something on its way to a player's character, with each side's notes on it.
type Incoming struct {
	wire.Incoming

	// On a client, Decided is true once the command DecidedOn has Met it or dodged it. Running
	// that command again forgets so.
	Decided, Met bool
	DecidedOn    uint32

	// The rest is a server's. Sends counts the snapshots that have had its body since that changed.
	Sends int
	// Told is true once any has. The victim's client cannot predict one that it is never told of.
	Told bool
	// Swept is how far a blade or a bolt has been tested, in the units of its End, or -1.
	Swept float32
	// Kind and Past are those of a blade's wielder, which may despawn meanwhile.
	Kind *rules.Kind
	Past *history.Ring[components.PoseRecord]
}
