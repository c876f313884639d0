package systems

import (
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/base/spell"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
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
	if _, isBody := w.bodies.live.Get(a.To); c.gone() || !w.core.Server || w.Ref(a.To).ID(w) == 0 || w.overloaded(a.To) || w.carries(c.id, a.To) {
		return false
	} else if carrier == nil && !isBody {
		w.caller.Mistake("it attached a character to entity %d, which is neither a body nor a character", a.To)
		return false
	}
	if a.Socket != "" {
		var names []string
		if carrier != nil && carrier.kind.Rig != nil {
			for i, socket := range carrier.kind.Rig.Sockets() {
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
	if !c.base.Attached {
		c.clear = c.transform.Position
	}
	base.Teleports = w.teleportsOf(a.To)
	*c.base, c.carrier, w.bodies.ridden = base, w.Ref(a.To), true
	c.stop()
	c.motion.Grounded = true
	return true
}

// carries reports whether an entity is another or lies under it, or the stack is full.
func (w *World) carries(under, id ecs.ID) bool {
	for range engine.MaxStack {
		base := engine.Component[components.Base](w.core, id, rules.Base)
		if id == under || base == nil || base.Entity == 0 {
			return id == under
		}
		id = base.Entity
	}
	return true
}

// overloaded reports, as a mistake too, whether a base has no room for what rides on it.
func (w *World) overloaded(base ecs.ID) bool {
	full := base != 0 && w.carries(0, base)
	if full {
		w.caller.Mistake("it stacked over %d bases on each other, or made a loop of them, at entity %d", engine.MaxStack, base)
	}
	return full
}

// Detach lets go of an attached character, on the server, as near to where it is as the
// level allows. It goes on with its carrier's velocity.
func (c *Character) Detach() {
	if !c.base.Attached || !c.w.core.Server {
		return
	}
	under, at := c.base.Entity, c.clear
	c.stop()
	for range engine.MaxStack {
		if carrier := c.w.Character(under); carrier != nil && carrier.Alive() {
			c.motion.Velocity, under = c.motion.Velocity.Add(carrier.motion.Velocity), carrier.base.Entity
		}
	}
	*c.base, c.transform.Position, c.placed = components.Base{}, at, at
	if body, ok := c.w.bodies.at(under, c.w.bodies.tick); ok {
		c.anchor, c.displaced = body.Pose(), true
		*c.base = components.Base{Entity: under, Position: c.anchor.ToLocal(at)}
	}
}

// drop lets go of what the game has based on a life that is ending, such as a flag. A
// components.Base has no room for a Ref, and the game may write one at any time. A child of
// the character belongs to all of its lives, and stays.
func (c *Character) drop() {
	if !c.w.core.Server {
		return
	}
	for e := range c.w.bodies.carried.All() {
		if e.base.Entity == c.id && (e.parent == nil || e.parent.ID != c.id) {
			*e.base = components.Base{}
		}
	}
}

// teleportsOf returns the count of a carrier, plus those of all that it is attached to.
func (w *World) teleportsOf(carrier ecs.ID) uint8 {
	n := engine.Component[components.Transform](w.core, carrier, rules.Transform).Teleports
	if c := w.Character(carrier); c != nil && c.base.Attached && c.carrier.ID(w) != 0 {
		n += w.teleportsOf(c.base.Entity)
	}
	return n
}
