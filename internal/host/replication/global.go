package replication

import "slices"

// The match and the players are global: every player is sent them all, which
// makes for the square of their number in links. They seldom change, so a link
// that is up to date goes dormant, and costs a send one comparison.

// globalLink is a link to a global entity.
type globalLink struct {
	*link
	// settled is what the client had acknowledged at snapshot since: the entity's
	// version and the player's team. It is zero while the link is awake.
	settled uint64
	since   uint32
}

// revise captures a global entity, and gives it a new version if it has changed.
func (r *Replicator) revise(t *tracked) {
	for _, f := range t.projections {
		if f != nil && (f.fresh || f.captured != r.number) {
			if r.capture(t, f); f.changed == r.number {
				r.serial++
				t.version = r.serial << 8
			}
		}
	}
}

// wake accounts for the sends that a link was dormant for.
func (l *globalLink) wake(number uint32) {
	if l.settled != 0 {
		sends := int(min(number-l.since-1, Remembered))
		older := from(sends)
		l.current, l.removed = l.current.older(sends).or(window{^older.low, ^older.high}), l.removed.older(sends)
		l.run, l.settled = min(l.run+sends, Remembered-1), 0
	}
}

// surveyGlobal is the part of survey for global entities.
func (r *Replicator) surveyGlobal(peer *Peer, v *viewer) {
	i := 0
	r.strangers = false
	hide := func() {
		if peer.globals[i].wake(r.number); r.hide(peer, peer.globals[i].link) {
			i++
		} else {
			peer.globals = slices.Delete(peer.globals, i, i+1)
		}
	}
	for _, t := range r.global {
		stamp := t.version | uint64(v.team)
		if i < len(peer.globals) && peer.globals[i].settled == stamp {
			i++
			continue
		}
		f := t.projections[v.audience(t)]
		if f == nil {
			continue
		}
		for i < len(peer.globals) && peer.globals[i].id < t.id {
			hide()
		}
		if i == len(peer.globals) || peer.globals[i].id != t.id {
			peer.globals = slices.Insert(peer.globals, i, globalLink{link: r.newLink(v, t)})
		}
		l := &peer.globals[i]
		// Until one is acknowledged, any snapshot may be the first to arrive, and
		// must have what every frame names.
		needed := !peer.acknowledged && (t.id == v.player || t.id == r.world.Match())
		if l.wake(r.number); r.show(peer, l.link, t, f, &claim{weight: globalWeight, near: r.crowded()}, needed) {
			l.settled, l.since = stamp, r.number
		}
		r.strangers = r.strangers || !l.known
		i++
	}
	for i < len(peer.globals) {
		hide()
	}
}
