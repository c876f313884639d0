package replication

import (
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/transport"
)

// Peer is what one player's client has been sent, and has acknowledged.
type Peer struct {
	r      *Replicator
	player ecs.ID
	conn   transport.Conn

	// sent and applied are the snapshots that went out, and that the client has.
	sent, applied window
	links, spare  []*link      // links is sorted by entity
	globals       []globalLink // sorted by entity
	lastBatch     uint32
	retained      retainedPoses
}

// Connect starts a peer afresh, for a client that has been told nothing.
func (r *Replicator) Connect(peer *Peer, player ecs.ID, conn transport.Conn) {
	peer.r, peer.player, peer.conn, peer.lastBatch = r, player, conn, r.number
	peer.sent, peer.applied, peer.links = window{}, window{}, peer.links[:0]
	peer.globals, peer.retained.poses = peer.globals[:0], peer.retained.poses[:0]
}

// Disconnect lets go of the connection. What it was sent is still known.
func (peer *Peer) Disconnect() { peer.conn = nil }

// Acknowledge notes that the client has a snapshot, and each of the 31 before
// it whose bit in missed is clear.
func (peer *Peer) Acknowledge(number, missed uint32) {
	if age := history.Since(peer.r.number, number); age >= 0 {
		peer.applied = peer.applied.or(window{uint64(^missed), 0}.older(age).and(peer.sent))
	}
}

// Sent reports whether the client was sent the snapshot of some sends ago.
func (peer *Peer) Sent(age int) bool { return peer.sent.has(age) }
