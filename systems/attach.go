package systems

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
)

// Attachment is where a character is carried.
type Attachment struct {
	// To is a body or a character.
	To ecs.ID
	// Socket, if set, names one of that character's rig. Its first end stands for the feet.
	Socket string
	// Offset is where the feet go, in the frame of a body, or turned by a character's yaw.
	Offset geom.Vec3
}

// Attach seats the character on a body, or has another carry it, on the server. It can
// still aim and use abilities, but does not move itself or meet the level. It is let go
// by Detach, by a teleport or a respawn, and when its carrier dies, respawns or is despawned.
//
// Attach returns false if either of the two is gone, if the carrier is dead, or if the character is itself
// carrying the other.
func (c *Character) Attach(a Attachment) bool {
	return !c.gone() && c.w.core.Server && c.mover.Attach(a.To, a.Socket, a.Offset)
}

// Detach lets go of an attached character, on the server, as near to where it is as the
// level allows. It goes on with its carrier's velocity.
func (c *Character) Detach() {
	if c.figure.Base.Attached && c.w.core.Server {
		c.mover.Detach()
	}
}

// Base returns what the character stands on or is attached to, or zero.
func (c *Character) Base() ecs.ID { return c.figure.Base.Entity }
