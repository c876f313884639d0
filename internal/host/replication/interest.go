package replication

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// link is what one client has been told of one entity.
type link struct {
	id ecs.ID
	// current is the snapshots that left the client up to date with it, by an
	// entry or because nothing had changed; removed, those that took it away.
	current, removed window
	// serial is the projection that it follows, or zero once it has left view, and
	// run is for how many sends that has been so.
	serial uint64
	run    int
	// told is true while the client may have it.
	told bool
	// priority grows, and waited counts, while a change is deferred.
	priority float32
	waited   int

	// For another's character, what a rewind needs, even after it despawns.
	kind *rules.Kind
	past *history.Ring[components.PoseRecord]
}

// entry is something that a snapshot has to say.
type entry struct {
	link       *link
	projection *projection // nil for a removal
	age        int         // of the baseline, or zero for none
	delta      wire.Run
	// needed is true for what goes whatever the budget.
	needed, chosen bool
}

// viewer is where a player looks from.
type viewer struct {
	player, character ecs.ID
	team              uint8
	at                *tracked // its character, or nil
}

// Weights in the share of a snapshot, beside the game's own.
const (
	globalWeight = 16
	// halfWeight is the distance in metres at which an entity counts half.
	halfWeight = 15
)

// weight returns the claim on a player's snapshots of an entity in its view, at
// the square of some distance. Zero hides it.
func (r *Replicator) weight(v *viewer, t *tracked, squared float32) float32 {
	if t.id == v.character {
		return globalWeight
	}
	weight := float32(1)
	if v.at != nil && t.placed {
		weight = 0.1 + 1/(1+squared/(halfWeight*halfWeight))
	}
	if r.core.Interest != nil {
		weight *= r.core.Interest(v.player, t.id)
	}
	return weight
}

func (v *viewer) audience(t *tracked) ecs.Visibility {
	switch {
	case t.identity.Player == v.player:
		return ecs.Owner
	case v.team != 0 && t.identity.Team == v.team:
		return ecs.Team
	}
	return ecs.Everyone
}

func (r *Replicator) viewer(peer *Peer) viewer {
	p := r.world.Player(peer.player)
	v := viewer{player: peer.player, team: p.Team()}
	if c := p.Character(); c != nil {
		v.character, v.at = c.ID(), r.scoped[search(r.scoped, c.ID())]
	}
	return v
}

// search returns where an entity is, or would be, in a sorted list.
func search(list []*tracked, id ecs.ID) int {
	lo, hi := 0, len(list)
	for lo < hi {
		if mid := (lo + hi) / 2; list[mid].id < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// candidates returns, in order, the entities that may be in a viewer's range.
func (r *Replicator) candidates(v *viewer) []*tracked {
	d := r.rules.ViewDistance
	if d == 0 || v.at == nil {
		return r.scoped
	}
	half := geom.Vec3{X: d, Y: d, Z: d}
	r.near = r.world.Near(geom.Box{Min: v.at.position.Sub(half), Max: v.at.position.Add(half)}, r.near[:0])
	found, rest, unplaced := r.inRange[:0], r.scoped, r.unplaced
	for _, id := range r.near {
		for ; len(unplaced) > 0 && unplaced[0].id < id; unplaced = unplaced[1:] {
			found = append(found, unplaced[0])
		}
		if len(rest) > 0 && rest[0].id < id {
			rest = rest[search(rest, id):]
		}
		if len(rest) > 0 && rest[0].id == id && rest[0].placed {
			found, rest = append(found, rest[0]), rest[1:]
		}
	}
	r.inRange = append(found, unplaced...)
	return r.inRange
}

// survey ages a peer's links, lines them up with what its player may see, and
// lists in r.entries what it has yet to be told.
func (r *Replicator) survey(peer *Peer, v *viewer) {
	r.entries = r.entries[:0]
	was, is := peer.links, slices.Grow(peer.spare[:0], 32)
	limit := r.rules.ViewDistance * r.rules.ViewDistance
	for _, t := range r.candidates(v) {
		var squared float32
		if v.at != nil && t.placed {
			apart := t.position.Sub(v.at.position)
			if squared = apart.Dot(apart); squared > limit && limit > 0 {
				continue
			}
		}
		weight := r.weight(v, t, squared)
		if !(weight > 0) {
			continue
		}
		f := t.projections[v.audience(t)]
		if f == nil {
			continue
		}
		for ; len(was) > 0 && was[0].id < t.id; was = was[1:] {
			if r.hide(peer, was[0]) {
				is = append(is, was[0])
			}
		}
		var l *link
		if len(was) > 0 && was[0].id == t.id {
			l, was = was[0], was[1:]
		} else {
			l = r.newLink(v, t)
		}
		is = append(is, l)
		if f.fresh || f.captured != r.number {
			r.capture(t, f)
		}
		r.show(peer, l, f, weight, t.id == v.character)
	}
	for _, l := range was {
		if r.hide(peer, l) {
			is = append(is, l)
		}
	}
	peer.links, peer.spare = is, peer.links
	sorted := len(r.entries)
	r.surveyGlobal(peer, v)
	for i, e := range r.entries[sorted:] {
		at := sorted + i
		for ; at > 0 && r.entries[at-1].link.id > e.link.id; at-- {
			r.entries[at] = r.entries[at-1]
		}
		r.entries[at] = e
	}
}

func (r *Replicator) newLink(v *viewer, t *tracked) *link {
	if len(r.freeLinks) == 0 {
		// Enough for a few more entities in everyone's view.
		batch := make([]link, 8*min(r.peers, 32))
		r.freeLinks = slices.Grow(r.freeLinks, 2*len(batch))
		for i := range batch {
			r.freeLinks = append(r.freeLinks, &batch[len(batch)-1-i])
		}
	}
	l := r.freeLinks[len(r.freeLinks)-1]
	r.freeLinks = r.freeLinks[:len(r.freeLinks)-1]
	l.id = t.id
	if t.past != nil && t.id != v.character {
		l.kind, l.past = &r.rules.Kinds.All[t.identity.Kind], t.past
	}
	return l
}

func (l *link) follow(serial uint64) {
	l.current, l.removed = l.current.aged(), l.removed.aged()
	if l.run = min(l.run+1, Remembered-1); l.serial != serial {
		l.serial, l.run = serial, 0
	}
}

// show reports whether the client has acknowledged the projection's newest row, and
// otherwise lists an entry.
func (r *Replicator) show(peer *Peer, l *link, f *projection, weight float32, own bool) (settled bool) {
	l.follow(f.serial)
	age := l.current.and(peer.applied).newest()
	switch {
	case age <= l.run && r.number-f.changed >= uint32(age):
		l.current.low |= 1
		return true
	case age > min(l.run, wire.MaxBaselineAge):
		age = 0
	}
	l.priority += weight
	l.waited++
	r.entries = append(r.entries, entry{link: l, projection: f, age: age, delta: r.delta(f, age), needed: own})
	return false
}

// hide tells the client that an entity has gone until it acknowledges that,
// and keeps the link for as long as a rewind could still reach it.
func (r *Replicator) hide(peer *Peer, l *link) (kept bool) {
	l.follow(0)
	if l.told = l.told && l.removed.and(peer.applied).newest() > l.run; l.told {
		r.entries = append(r.entries, entry{link: l, needed: true})
	} else if l.past == nil || l.current == (window{}) {
		*l = link{}
		r.freeLinks = append(r.freeLinks, l)
		return false
	}
	return true
}

// sees reports whether the player was to be sent an entity in the last send.
func (peer *Peer) sees(id ecs.ID) bool {
	i, ok := slices.BinarySearchFunc(peer.globals, id, func(l globalLink, id ecs.ID) int { return cmp.Compare(l.id, id) })
	return ok && peer.globals[i].serial != 0 || peer.watches(id)
}

// watches is sees for an entity that is not global.
func (peer *Peer) watches(id ecs.ID) bool {
	lo, hi := 0, len(peer.links)
	for lo < hi {
		if mid := (lo + hi) / 2; peer.links[mid].id < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo < len(peer.links) && peer.links[lo].id == id && peer.links[lo].serial != 0
}
