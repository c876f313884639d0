package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/spell"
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
	w, base := c.w, components.Base{Entity: a.To, Position: a.Offset, Attached: true}
	carrier := w.Character(a.To)
	if _, isBody := w.scene.Live.Get(a.To); c.gone() || !w.core.Server || w.Ref(a.To).ID(w) == 0 || w.motion.Overloaded(a.To) || w.motion.Carries(c.id, a.To) {
		return false
	} else if carrier == nil && !isBody {
		w.caller.Mistake("it attached a character to entity %d, which is neither a body nor a character", a.To)
		return false
	}
	if a.Socket != "" {
		var names []string
		if carrier != nil && carrier.figure.Kind.Rig != nil {
			for i, socket := range carrier.figure.Kind.Rig.Sockets() {
				if names = append(names, socket.Name); socket.Name == a.Socket {
					base.Socket = uint8(i + 1)
				}
			}
		}
		if base.Socket == 0 {
			w.caller.Mistake("it attached a character to the socket %q, which its carrier lacks%s", a.Socket, spell.Hint(a.Socket, names))
			return false
		}
	}
	c.mover.Attach(base)
	return true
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
