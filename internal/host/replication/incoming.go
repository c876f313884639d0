package replication

const (
	// bodyRepeats is how many snapshots have an incoming blow's body after each change. By then its
	// player has drawn it, so a later one would be of no use.
	bodyRepeats = 4
	// mostBodyBytes is the size of a snapshot from which the bodies that are left wait for the next.
	mostBodyBytes = 400
)

// writeIncoming follows a snapshot's header with what is on its way to the player's character.
func (r *Replicator) writeIncoming() {
	var previous uint32
	for _, b := range r.incoming {
		body := b.Sends < bodyRepeats && r.snapshot.Size() < mostBodyBytes
		if b.Write(&r.snapshot, r.rules.TickOf(r.number), previous, body); body {
			b.Sends++
		}
		previous = b.Serial
	}
}
