// Package replication decides what each client is told of a world, and tells
// it: tracking, interest, snapshots and events. It remembers what each was sent
// and has acknowledged, which is how a rewind knows what a player drew.
package replication

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/playback"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/systems"
)

// Replicator is one match's replication, and its reused buffers.
type Replicator struct {
	sim      engine.Readable
	core     *engine.State
	out      *engine.Output
	rules    *rules.Rules
	world    *systems.World
	settings afterblow.Settings
	stats    *afterblow.Stats

	// number is the latest snapshot's, and sinceSend the ticks since.
	number    uint32
	sinceSend int
	peers     int
	// asking is true if this send puts entities to the game's rules of interest.
	asking bool
	// monsters counts those that are tracked, and farPeriod is the sends between two updates of a far one.
	monsters, farPeriod int
	// nearRate is that of a near monster, and distantRate that of one in a pack, or of a distant player in a throng.
	nearRate, distantRate rate
	// Throng takes the place of usualThrong, unless it is zero.
	Throng int
	// baseline and span are those of the snapshot that is being made.
	baseline, span int
	// strangers is true if its client may lack one of the players.
	strangers bool

	tracked, spareTracked []tracked  // sorted by ID
	global, scoped        []*tracked // the two parts of tracked
	unindexed, inRange    []*tracked // parts of scoped
	relevant              []relevant // to one peer
	near                  []ecs.ID
	projections           projectionPool
	freeLinks             []*link
	serial                uint64

	pointers          store.Pointers
	offCourse         components.Transform // a projectile's as it is sent, less its flight
	rebased           components.Projectile
	deltas            wire.Writer        // of every projection, for this send
	entries           []entry            // of one peer
	queue, spareQueue []uint64           // see choose
	incoming          []*engine.Incoming // of one peer
	snapshot          wire.Writer
	rewound           rewound
	woken             link // for Peer.anyLink
	eventCache
	// served is the peers of this send.
	served []*Peer
	// Playbacks takes a sample of each send, whose rows are written in sampleBits.
	Playbacks  *playback.Archive
	sampleBits wire.Writer
	// copies has those of the output's events that are in a backlog, by index.
	copies map[int]*engine.Event
}

// New returns a replicator whose first snapshot follows the one numbered origin.
// It counts into stats.
func New(sim engine.Readable, world *systems.World, settings afterblow.Settings, origin uint32, stats *afterblow.Stats) *Replicator {
	r := &Replicator{sim: sim, core: sim.State(), out: sim.Output(), rules: sim.State().Rules, world: world, settings: settings, stats: stats, number: origin, copies: map[int]*engine.Event{}}
	r.choosePeriods()
	r.rewound.pasts, r.rewound.free = map[rewoundKey]*rewoundPast{}, map[int][]*rewoundPast{}
	r.Playbacks = playback.New(r.rules, &r.settings)
	return r
}

// Sending reports whether the next tick will end with a send.
func (r *Replicator) Sending() bool { return r.sinceSend+1 >= r.rules.SendEvery }

// Latest returns the number of the latest snapshot, and the ticks since.
func (r *Replicator) Latest() (number uint32, ticks int) { return r.number, r.sinceSend }

// Advance counts a tick, and reports whether a snapshot is due. If one is, the
// caller calls Ask for each connected peer, Track, Send for each, and Finish.
func (r *Replicator) Advance(peers int) bool {
	if r.sinceSend++; r.sinceSend < r.rules.SendEvery {
		return false
	}
	r.number, r.sinceSend, r.peers = r.number+1, 0, peers
	if r.entries == nil && peers > 0 {
		r.reserve()
	}
	if r.asking = r.sim.Asks() && peers > 0; r.asking {
		r.track()
	}
	return true
}

// Track reads the world, which must not change again before Finish.
func (r *Replicator) Track() {
	if r.deltas.Reset(); r.peers == 0 && !r.Playbacks.Wanted() {
		return
	}
	r.track()
	if !r.rules.Rewound.Empty() {
		r.keepRewound()
	}
	r.prefetch()
	for _, t := range r.global {
		r.revise(t)
	}
}

// Finish serves those who are watching, and forgets the events that have been sent.
func (r *Replicator) Finish() {
	if r.Playbacks.Wanted() {
		r.record()
		for _, peer := range r.served {
			r.play(peer)
		}
		r.Playbacks.Broadcast(r.out.Events)
	}
	r.served = r.served[:0]
	r.out.Reset()
	clear(r.copies)
}

// reserve makes room for a busy send in a small match, which would otherwise
// allocate now and then for minutes.
func (r *Replicator) reserve() {
	const entities, events = 64, 32
	r.tracked, r.spareTracked, r.scoped = make([]tracked, 0, entities), make([]tracked, 0, entities), make([]*tracked, 0, entities)
	r.unindexed, r.inRange, r.near = make([]*tracked, 0, entities), make([]*tracked, 0, entities), make([]ecs.ID, 0, entities)
	r.entries, r.queue = make([]entry, 0, entities), make([]uint64, 0, entities)
	r.relevant, r.incoming = make([]relevant, 0, entities), make([]*engine.Incoming, 0, wire.MaxIncoming)
	for _, s := range []*selection{&r.wanted, &r.encoded} {
		s.picks, s.needs = make([]pick, 0, events), make([]ecs.ID, 0, events)
	}
	r.batch.Events, r.optional = make([]wire.Event, 0, events), make([]optional, 0, events)
}
