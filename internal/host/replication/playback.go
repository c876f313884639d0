package replication

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

const (
	// A playback's message holds the samples of this long, or goes once it has so many bytes.
	playbackInterval = 50 * time.Millisecond
	playbackBytes    = 64 << 10
	// rewindSpeed is how many samples of the past are sent in each send.
	rewindSpeed = 2
)

// playback turns samples into messages for one showing: a kill-cam, a followed player, or all the spectators.
type playback struct {
	wire.Playback
	r *Replicator
	// next is the sample to write, and end the last of a kill-cam.
	next, end uint32
	// through is the peer whose knowledge bounds it, or nil for none.
	through *Peer
	// told is the entities that it has, in order, and before those of the sample before.
	told, before []told

	// parts backs Parts, which has so many samples, and key is true if the first is whole.
	parts   []byte
	samples int
	key     bool
	send    func(message []byte, key bool)
}

type told struct {
	id     ecs.ID
	layout *wire.Layout
}

// Show implements engine.Seat.
func (peer *Peer) Show(subject ecs.ID, ticks int) {
	r := peer.r
	if r == nil { // it is still joining: see Connect
		peer.playback = &playback{Playback: wire.Playback{Subject: subject, Past: ticks > 0}}
		return
	}
	if peer.playback == nil {
		peer.playback = new(playback)
	}
	l := peer.playback
	if l.send == nil {
		l.r, l.send = r, func(message []byte, _ bool) { peer.conn.Send(transport.Ordered, message) }
	}
	l.Playback = wire.Playback{Number: l.Number + 1, Subject: subject, Past: ticks > 0, Parts: l.Parts[:0]}
	l.told, l.parts, l.samples, l.end = l.told[:0], l.parts[:0], 0, r.number+1
	l.Start = l.end - uint32(ticks/r.rules.SendEvery)
	if l.next = l.Start; l.Past {
		l.next = r.keyBefore(l.Start - uint32(r.sends(lead)))
	} else if subject != 0 {
		r.following = true
	} else if peer.conn != nil {
		l.flush()
	}
}

// keyBefore returns the last key sample up to one, or else the first that is kept.
func (r *Replicator) keyBefore(number uint32) uint32 {
	found := r.number + 1
	for n := r.number; r.samples != nil && r.samples.At(n) != nil && history.Since(found, number) > 0; n-- {
		if r.samples.At(n).key || r.samples.At(n-1) == nil {
			found = n
		}
	}
	return found
}

// play sends a player the next of what it is being shown.
func (r *Replicator) play(peer *Peer) {
	l := peer.playback
	if l == nil || l.Subject == 0 || l.Last {
		return
	}
	if l.through = peer; !l.Past {
		r.following = true
		if i := slices.IndexFunc(r.served, func(p *Peer) bool { return p.player == l.Subject }); i >= 0 {
			l.through = r.served[i]
		}
		if !peer.congested && l.through != peer {
			l.write(r.samples.At(r.number), l.next != r.number)
		}
		return
	}
	for i := 0; i < rewindSpeed && !peer.congested && !l.Last; i++ {
		t := r.samples.At(l.next)
		if t != nil {
			l.write(t, false)
		}
		if l.Last = t == nil || t.number == l.end; l.Last {
			l.flush()
		}
	}
}

// audience returns which of an entity's rows the playback may have, if any.
func (l *playback) audience(f *sampled) (ecs.Visibility, bool) {
	peer := l.through
	if peer == nil || f.id == l.Subject && f.character {
		return ecs.Owner, true
	}
	// What has gone since cannot be asked about: a projectile goes by its shooter.
	gone := l.Past && (f.owner == peer.player && f.character || f.shooter != 0 && (f.shooter == l.Subject || peer.watches(f.shooter)))
	return audience(peer.player, peer.team, f.owner, f.team), gone || f.global || peer.watches(f.id)
}

// write adds a sample. With rekey, it relies on none before.
func (l *playback) write(t *sample, rekey bool) {
	r, w := l.r, &l.r.snapshot
	if rekey && l.samples > 0 {
		l.flush()
	}
	views := t.views
	if l.through != nil {
		i := slices.IndexFunc(views, func(v wire.Viewpoint) bool { return v.Player == l.Subject || v.Character == l.Subject })
		views = views[max(i, 0) : i+1]
	}
	wire.WriteSample(w, t.number, r.rules.TickOf(t.number), views)
	was, is, previous := l.told, l.before[:0], ecs.ID(0)
	head := func(id ecs.ID, form wire.Form) {
		wire.WriteHead(w, id, previous, form, false)
		previous = id
	}
	for i := range t.entities {
		f := &t.entities[i]
		audience, may := l.audience(f)
		for ; len(was) > 0 && was[0].id < f.id; was = was[1:] {
			head(was[0].id, wire.Removed)
		}
		row, known := &f.rows[audience], len(was) > 0 && was[0].id == f.id
		switch follows := known && was[0].layout == row.layout && !row.new && !rekey; {
		case !may || row.layout == nil || !follows && row.whole.Len() == 0:
			continue
		case !follows:
			head(f.id, wire.Whole)
			row.layout.WriteShape(w)
			w.Copy(&t.bits, row.whole)
		case row.delta.Len() > 0:
			head(f.id, wire.Delta)
			w.Copy(&t.bits, row.delta)
		}
		if is = append(is, told{f.id, row.layout}); known {
			was = was[1:]
		}
	}
	for _, gone := range was {
		head(gone.id, wire.Removed)
	}
	if l.told, l.before, l.next = is, l.told, t.number+1; len(l.Parts) == 0 {
		l.key = rekey
	}
	l.add(w.Bytes())
	l.tell(t, views)
	if l.samples++; l.samples >= r.sends(playbackInterval) {
		l.flush()
	}
}

// tell adds a sample's events.
func (l *playback) tell(t *sample, views []wire.Viewpoint) {
	r, own := l.r, ecs.ID(0)
	if l.through != nil && len(views) > 0 {
		own = views[0].Character
	}
	b := &r.playbackBatch
	b.Snapshot, b.Events = t.number, b.Events[:0]
	tell := func(e *engine.Event, d disclosure) {
		b.Events = append(b.Events, r.censor(e, d))
		b.Events[len(b.Events)-1].Age = uint32(history.Since(r.rules.TickOf(t.number), e.Tick))
	}
	flush := func() {
		if len(b.Events) > 0 {
			l.add(wire.Encode(&r.partEncoder, b))
			b.Events = b.Events[:0]
		}
	}
	for i := range t.events[:min(len(t.events), mostOthers)] {
		d := disclosure{source: true, target: true, amount: true}
		if l.through == nil || r.disclose(&d, &t.events[i], own, l) {
			tell(&t.events[i], d)
		}
	}
	flush()
	// A player has had the game's messages already.
	for i := 0; l.through == nil && i < len(r.core.Events); i++ {
		if e := &r.core.Events[i]; e.Kind == wire.EventMessage && e.To == 0 {
			tell(e, disclosure{})
			flush()
		}
	}
}

func (l *playback) add(part []byte) {
	if len(l.parts) > playbackBytes {
		l.flush()
	}
	at := len(l.parts)
	l.parts = append(l.parts, part...)
	l.Parts = append(l.Parts, l.parts[at:])
}

func (l *playback) flush() {
	l.send(wire.Encode(&l.r.playbackEncoder, &l.Playback), l.key)
	l.Parts, l.parts, l.samples, l.key = l.Parts[:0], l.parts[:0], 0, false
}

func has(list []told, id ecs.ID) bool {
	_, ok := slices.BinarySearchFunc(list, id, func(t told, id ecs.ID) int { return cmp.Compare(t.id, id) })
	return ok
}

func (l *playback) watches(id ecs.ID) bool { return has(l.told, id) }
func (l *playback) watched(id ecs.ID) bool { return has(l.told, id) || has(l.before, id) }
