package replication

import (
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/playback"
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
	linked        []ecs.ID     // the entity of each link, so that a search reads none
	globals       []globalLink // sorted by entity
	lastBatch     uint32
	retained      retainedPoses
	answers       []answer // of this send, sorted by entity
	// acknowledged is true once the client has any snapshot.
	acknowledged bool
	backlog      backlog
	eventBudget  eventBudget
	// borrowed is the bytes by which its snapshots are over their budgets.
	borrowed int
	leastRTT time.Duration
	// These are as of the last send.
	team             uint8
	congested        bool
	thronged, packed bool
	viewpoint        wire.Viewpoint
	// showing is what it is being shown, or nil if it never was.
	showing *playback.Showing

	// spawned is the own character as it has been sent from snapshot spawnedAt on,
	// and drawn as the player last saw it. They outlast a connection.
	spawned, drawn Spawn
	spawnedAt      uint32
}

// Spawn is a character, and the count of its teleports.
type Spawn struct {
	Character ecs.ID
	Teleports uint8
}

// Connect starts a peer afresh, for a client that has been told nothing.
func (r *Replicator) Connect(peer *Peer, player ecs.ID, conn transport.Conn) {
	peer.Release()
	peer.r, peer.player, peer.conn, peer.lastBatch = r, player, conn, r.number
	if s := peer.showing; s != nil && s.Past {
		s.Subject = 0
	} else if s != nil && s.Subject != 0 {
		peer.Show(s.Subject, 0)
	}
}

// Release forgets all that the client was sent. Links are allocated in batches,
// so one that was only dropped would keep its character's history alive.
func (peer *Peer) Release() {
	for _, l := range peer.links {
		peer.r.freeLink(l)
	}
	for _, l := range peer.globals {
		peer.r.freeLink(l.link)
	}
	peer.links, peer.globals, peer.retained.poses = peer.links[:0], peer.globals[:0], peer.retained.poses[:0]
	peer.linked, peer.borrowed, peer.leastRTT = peer.linked[:0], 0, 0
	peer.sent, peer.applied, peer.acknowledged, peer.eventBudget = window{}, window{}, false, eventBudget{}
}

// Disconnect lets go of the connection, and of the messages that wait for it.
// What it was sent is still known.
func (peer *Peer) Disconnect() { peer.conn, peer.backlog = nil, backlog{} }

// Acknowledge notes that the client has a snapshot, and each of the 31 before
// it whose bit in missed is clear.
func (peer *Peer) Acknowledge(number, missed uint32) {
	if age := history.Since(peer.r.number, number); age >= 0 {
		peer.applied = peer.applied.or(window{uint64(^missed), 0}.older(age).and(peer.sent))
		peer.acknowledged = peer.acknowledged || peer.applied != window{}
	}
}

// Sent reports whether the client was sent the snapshot of some sends ago.
func (peer *Peer) Sent(age int) bool { return peer.sent.has(age) }

func (peer *Peer) noteSpawn(v *viewer) {
	is := Spawn{Character: v.character}
	if v.at != nil {
		is.Teleports = v.at.Teleports
	}
	if is != peer.spawned {
		peer.spawned, peer.spawnedAt = is, peer.r.number
	}
}

// Drew notes that the client has drawn a frame whose newest snapshot was this
// one. An acknowledgement does not say so, since a hidden tab sends those too.
func (peer *Peer) Drew(newest uint32) {
	if history.Since(newest, peer.spawnedAt) >= 0 {
		peer.drawn = peer.spawned
	}
}

// LastDrawn returns the player's own character as the player last saw it.
func (peer *Peer) LastDrawn() Spawn { return peer.drawn }
