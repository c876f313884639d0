package replication

import (
	"cmp"
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

const (
	// keyInterval is the time between two samples at which a playback can begin.
	keyInterval = 500 * time.Millisecond
	// lead is how long before its start a kill-cam's playback begins, as its subject drew the past.
	lead = 250 * time.Millisecond
)

// sampler is the recent sends, as every audience would have had them. Playbacks are made from it.
// It runs only for a game with a kill-cam, or while someone may be watching.
type sampler struct {
	samples *history.Ring[sample] // by the send's number
	// following is true while a player is following another.
	following bool
	scratch   wire.Writer
	// These are shared by the playbacks.
	playbackBatch                wire.Batch
	playbackEncoder, partEncoder wire.Encoder
}

// sample is one send.
type sample struct {
	number uint32
	// key is true if every row is there whole.
	key      bool
	entities []sampled // in order of ID
	bits     wire.Writer
	views    []wire.Viewpoint
	events   []engine.Event
}

// sampled is an entity in a sample.
type sampled struct {
	id, owner ecs.ID
	// shooter is whose attack a projectile is.
	shooter           ecs.ID
	team              uint8
	global, character bool
	rows              [ecs.ServerOnly]row
}

// row is a sampled entity for one audience, or has no layout if that is sent nothing.
type row struct {
	layout *wire.Layout
	// delta is against the sample before, and empty if nothing changed. whole is empty
	// except in a key sample, and for a row that is new.
	delta, whole wire.Run
	new          bool
}

func (r *Replicator) sends(d time.Duration) int { return max(r.rules.Ticks(d)/r.rules.SendEvery, 1) }

func (r *Replicator) sampling() bool {
	return r.rules.KillCamTicks > 0 || r.following || r.spectators.open(&r.settings)
}

// record makes a sample of this send.
func (r *Replicator) record() {
	if r.samples == nil {
		length := 1
		if r.rules.KillCamTicks > 0 {
			length = r.rules.KillCamTicks/r.rules.SendEvery + r.sends(2*keyInterval+lead)
		}
		r.samples = history.NewRing[sample](length)
	}
	t := r.samples.Put(r.number)
	// One who follows a player must have each enemy from the send in which it is revealed.
	t.number, t.key, r.following = r.number, r.following || r.number%uint32(r.sends(keyInterval)) == 0, false
	t.entities, t.views = room(t.entities, len(r.tracked)), room(t.views, len(r.served))
	// Sized by its own send alone, each sample of the ring would grow on the day that a busy one fell to it.
	t.events = room(t.events, max(len(r.core.Events), len(r.served)))
	r.scratch.Reset()
	for i := range r.tracked {
		t.entities = append(t.entities, r.sampled(&r.tracked[i], t.key))
	}
	t.bits.Keep(&r.scratch)
	for _, peer := range r.served {
		t.views = append(t.views, peer.viewpoint)
	}
	for i := range r.core.Events {
		// Messages are not kept, nor what is said to one player.
		if e := &r.core.Events[i]; e.To == 0 && e.Kind != wire.EventMessage {
			t.events = append(t.events, *e)
		}
	}
}

// room empties a slice of a sample, and sees that it holds n with some to spare.
func room[T any](s []T, n int) []T {
	if cap(s) < n {
		return slices.Grow(s[:0], n+max(n/2, 4))
	}
	return s[:0]
}

func (r *Replicator) sampled(t *tracked, key bool) sampled {
	out := sampled{id: t.id, owner: t.owner, team: t.identity.Team, global: t.global, character: t.past != nil}
	if flight := (*components.Projectile)(r.core.Store.Get(t.entity, rules.Projectile)); flight != nil {
		out.shooter = cmp.Or(flight.Deflector, flight.Shooter)
	}
	for audience, f := range t.projections {
		if f == nil {
			continue
		} else if shared := f.layout.Audience; int(shared) != audience {
			out.rows[audience] = out.rows[shared]
			continue
		}
		if f.fresh || f.captured != r.number {
			r.capture(t, f)
		}
		is := row{layout: f.layout, new: f.sampledAt != r.number}
		if f.sampledAt = r.number + 1; key || is.new {
			is.whole = r.scratch.Append(&r.deltas, r.delta(f, 0))
		}
		if !is.new && f.changed == r.number {
			is.delta = r.scratch.Append(&r.deltas, r.delta(f, 1))
		}
		out.rows[audience] = is
	}
	return out
}
