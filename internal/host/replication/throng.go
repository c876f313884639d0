package replication

import (
	"cmp"
	"time"
)

// A throng is more players in one view than a snapshot has room for. Were they to take turns by
// priority, each would come at uneven gaps and every snapshot would be full. So those further off
// are sent at a steady, lower rate. They keep their precision, and are hit as they were drawn.

const (
	// usualThrong is the most players' characters in view that are not a throng. One lasts until an eighth fewer are.
	usualThrong = 64
	// closeShare and middleShare are the parts of DetailDistance within which a player is sent at the full
	// rate, and at that of a near monster.
	closeShare, middleShare = 0.2, 0.5
	// distantLag is the most by which one further off, or a monster in a pack, is drawn behind the rest.
	distantLag = 50 * time.Millisecond
)

// countPlayers notes whether a peer has a throng in view, for its next send.
func (peer *Peer) countPlayers(inView int) {
	most := cmp.Or(peer.r.Throng, usualThrong)
	peer.thronged = inView > most || peer.thronged && inView > most-most/8
}

// throngPeriod returns the sends between two updates of a player, by the square of its distance.
func (r *Replicator) throngPeriod(squared float32) int {
	switch detail := r.rules.DetailDistance * r.rules.DetailDistance; {
	case squared <= closeShare*closeShare*detail:
		return 0
	case squared <= middleShare*middleShare*detail:
		return r.nearRate.period
	}
	return r.distantRate.period
}
