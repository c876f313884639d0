package replication

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/playback"
	"github.com/afterblow/afterblow/transport"
)

// record makes a sample of this send, for the playbacks.
func (r *Replicator) record() {
	t := r.Playbacks.Add(r.number, len(r.tracked), len(r.served), len(r.out.Events))
	r.sampleBits.Reset()
	for i := range r.tracked {
		t.Entities = append(t.Entities, r.sample(&r.tracked[i], t.Key))
	}
	t.Bits.Keep(&r.sampleBits)
	r.Playbacks.Keep()
	for _, peer := range r.served {
		t.Views = append(t.Views, peer.viewpoint)
	}
	for i := range r.out.Events {
		// Messages are not kept, nor what is said to one player.
		if e := &r.out.Events[i]; e.To == 0 && e.Kind != wire.EventMessage {
			t.Events = append(t.Events, *e)
		}
	}
}

func (r *Replicator) sample(t *tracked, key bool) playback.Entity {
	out := playback.Entity{ID: t.id, Owner: t.owner, Team: t.identity.Team, Global: t.global, Character: t.past != nil}
	if flight := (*components.Projectile)(r.core.Store.Get(t.entity, rules.Projectile)); flight != nil {
		out.Shooter = cmp.Or(flight.Deflector, flight.Shooter)
	}
	for audience, f := range t.projections {
		if f == nil {
			continue
		} else if shared := f.layout.Audience; int(shared) != audience {
			out.Rows[audience] = out.Rows[shared]
			continue
		}
		if f.fresh || f.captured != r.number {
			r.capture(t, f)
		}
		is := playback.Row{Layout: f.layout, New: f.sampledAt != r.number}
		if f.sampledAt = r.number + 1; key || is.New {
			is.Whole = r.sampleBits.Append(&r.deltas, r.delta(f, 0))
		}
		if !is.New && f.changed == r.number {
			is.Delta = r.sampleBits.Append(&r.deltas, r.delta(f, 1))
		}
		out.Rows[audience] = is
	}
	return out
}

// Show implements engine.Seat.
func (peer *Peer) Show(subject ecs.ID, ticks int) {
	if peer.showing == nil {
		peer.showing = playback.NewShowing(func(message []byte, _ bool) {
			if peer.conn != nil {
				peer.conn.Send(transport.Ordered, message)
			}
		})
	}
	if r := peer.r; r != nil {
		r.Playbacks.Show(peer.showing, subject, ticks, r.number)
	} else { // it is still joining: see Connect
		peer.showing.Subject, peer.showing.Past = subject, ticks > 0
	}
}

// play sends a player the next of what it is being shown.
func (r *Replicator) play(peer *Peer) {
	switch s := peer.showing; {
	case s == nil || s.Subject == 0 || s.Last:
	case s.Past && !peer.congested:
		r.Playbacks.PlayPast(s, peer)
	case !s.Past:
		var followed playback.Viewer
		if i := slices.IndexFunc(r.served, func(p *Peer) bool { return p.player == s.Subject }); i >= 0 && !peer.congested && r.served[i] != peer {
			followed = r.served[i]
		}
		r.Playbacks.PlayLive(s, followed)
	}
}

// Player implements playback.Viewer.
func (peer *Peer) Player() ecs.ID { return peer.player }

// Audience implements playback.Viewer.
func (peer *Peer) Audience(owner ecs.ID, team uint8) ecs.Visibility {
	return audience(peer.player, peer.team, owner, team)
}

// Disclose implements playback.Viewer.
func (peer *Peer) Disclose(e *engine.Event, own ecs.ID, to playback.Listener) (wire.Event, bool) {
	var d disclosure
	if !peer.r.disclose(&d, e, own, to) {
		return wire.Event{}, false
	}
	return peer.r.censor(e, d), true
}
