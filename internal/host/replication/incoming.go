package replication

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

const (
	// bodyRepeats is how many snapshots have an incoming blow's body after each change. By then its
	// player has drawn it, so a later one would be of no use.
	bodyRepeats = 4
	// mostBodyBytes is the size of a snapshot from which the bodies that are left wait for the next.
	mostBodyBytes = 400
)

// listIncoming leaves out the attacks that would newly tell of an attacker whom the player is not being sent.
func (r *Replicator) listIncoming(peer *Peer) {
	r.incoming = slices.DeleteFunc(r.sim.Incoming(peer.player, r.incoming[:0]), func(b *engine.Incoming) bool {
		return !b.Told && b.Form != wire.FormReaction && !peer.Watched(b.Projectile) && r.secret(peer, b.Source)
	})
}

// secret reports whether an entity has a place, and the player does not have that entity. A mine
// that has gone off has no place.
func (r *Replicator) secret(peer *Peer, id ecs.ID) bool {
	return !peer.Watched(id) && engine.Component[components.Transform](r.core, id, rules.Transform) != nil
}

// writeIncoming follows a snapshot's header with what is on its way to the player's character.
func (r *Replicator) writeIncoming(peer *Peer) {
	var previous uint32
	for _, b := range r.incoming {
		body := b.Sends < bodyRepeats && r.snapshot.Size() < mostBodyBytes
		told := b.Incoming
		if r.secret(peer, told.Source) {
			told.Source = 0
		}
		if told.Write(&r.snapshot, r.rules.TickOf(r.number), previous, body); body {
			b.Sends, b.Told = b.Sends+1, true
		}
		previous = b.Serial
	}
}
