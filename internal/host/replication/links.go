package replication

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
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
	// carried is those that had an entry for it, and late and slowing as in engine.Updates.
	carried, late, slowing window
	// serial is the projection that it follows, or zero once it has left view, and
	// run is for how many sends that has been so.
	serial uint64
	run    int
	// told is true while the client may have it, and known once it is sure to
	// have had it.
	told, known bool
	// priority grows by weight, and waited counts, while a change is deferred.
	priority, weight float32
	waited           int
	// period is as in its claim, and feared counts down the sends for which it is an attacker.
	period, feared int
	// lingered counts the sends for which it has kept a shorter period than its distance calls for, and
	// warned those of them since its updates began to say that this will double.
	lingered, warned int

	// For another's character, what a rewind needs, even after it despawns.
	kind *rules.Kind
	past *history.Ring[components.PoseRecord]
	// rewound is true for any other that has been in history, which a view may also still have.
	rewound bool
}

// entry is something that a snapshot has to say.
type entry struct {
	link       *link
	tracked    *tracked
	projection *projection // nil for a removal
	age        int         // of the baseline, or zero for none
	// span is the sends from that to a second baseline, and older true if the entry must say both.
	span        int
	older, near bool
	delta       wire.Run
	owner       ecs.ID // the player that its Identity names
	// needed is true for what goes whatever the budget.
	needed, chosen bool
}

// survey ages a peer's links, lines them up with what its player may see, and
// lists in r.entries what it has yet to be told.
func (r *Replicator) survey(peer *Peer, v *viewer) {
	peer.prefetch()
	r.entries = r.entries[:0]
	was, is, players, near := peer.links, slices.Grow(peer.spare[:0], 32), 0, 0
	relevant := r.relevantTo(peer, v)
	underfoot := 0
	for i := range relevant {
		t := relevant[i].tracked
		f := t.projections[v.audience(t)]
		if f == nil {
			continue
		}
		if t.controlled {
			players++
		} else if relevant[i].near {
			near++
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
		is, l.rewound = append(is, l), l.rewound || t.body != nil || !t.mask.And(r.rules.Rewound).Empty()
		if f.fresh {
			r.capture(t, f)
		}
		forced, entries := relevant[i].underfoot && underfoot < mostUnderfoot, len(r.entries)
		if r.show(peer, l, t, f, &relevant[i].claim, t.id == v.character || forced); forced {
			underfoot += len(r.entries) - entries
		}
	}
	for _, l := range was {
		if r.hide(peer, l) {
			is = append(is, l)
		}
	}
	peer.links, peer.spare, peer.linked = is, peer.links, slices.Grow(peer.linked[:0], cap(is))
	for _, l := range is {
		peer.linked = append(peer.linked, l.id)
	}
	peer.countPlayers(players)
	peer.countNear(near)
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

func (r *Replicator) freeLink(l *link) {
	*l = link{}
	r.freeLinks = append(r.freeLinks, l)
}

func (l *link) follow(serial uint64) {
	l.current, l.removed = l.current.aged(), l.removed.aged()
	l.carried, l.late, l.slowing = l.carried.aged(), l.late.aged(), l.slowing.aged()
	if l.run = min(l.run+1, Remembered-1); l.serial != serial {
		l.serial, l.run = serial, 0
	}
}

// show reports whether the client has acknowledged the projection's newest row, and
// otherwise lists an entry.
func (r *Replicator) show(peer *Peer, l *link, t *tracked, f *projection, c *claim, needed bool) (settled bool) {
	l.follow(f.serial)
	if l.feared > 0 {
		if l.feared--; c.weight < attackerWeight {
			*c = r.attacker(c.weight)
		}
	}
	if c.period != l.period || l.lingered > 0 {
		r.pace(l, c, t.walking, peer.nearRate().period)
	}
	l.weight, l.period = c.weight, c.period
	held := l.current.and(peer.applied)
	age := held.newest()
	l.known = l.known || age < Remembered
	// One that had changed by its last capture needs no other until it is encoded, which most of a crowd are not.
	if f.captured != r.number && age <= l.run && r.number-f.changed >= uint32(age) {
		r.capture(t, f)
	}
	switch {
	case age <= l.run && r.number-f.changed >= uint32(age):
		l.current.low |= 1
		return true
	case age > min(l.run, wire.MaxBaselineAge):
		age = 0
	}
	near := c.near
	if l.priority += c.weight; age == 0 && c.period > 1 && l.carried.newest() > l.run {
		l.priority, near = l.priority+c.weight*nearWeight, true // a far monster's first word may not wait
	}
	// One that has come into view is repeated until the client has it, or a loss would make it late by its period.
	if l.waited++; c.period > 1 && age > 0 && l.waited <= c.period && (r.number+uint32(l.id))&uint32(c.period-1) != 0 {
		return false
	}
	if age > 0 && r.span > 0 && r.baseline > age && r.baseline <= l.run && held.has(r.baseline) {
		age = r.baseline // which saves naming another
	}
	r.entries = append(r.entries, entry{}) // filled in place, since a copy would wait for each of its fields
	e := &r.entries[len(r.entries)-1]
	e.link, e.projection, e.age, e.older, e.owner, e.needed, e.near = l, f, age, age != r.baseline, t.identity.Player, needed, near
	if e.tracked = t; age > 0 && r.span > 0 && f.layout.HasRough() {
		if e.span = r.span; e.older || !held.has(age+e.span) || age+e.span > min(l.run, wire.MaxBaselineAge) {
			e.span, e.older = spanFrom(held, age, l.run), true
		}
	}
	if !r.crowded() { // most of a large crowd's will not fit, and so need no delta
		r.encode(e)
	}
	return false
}

// encode gives an entry its delta, if it needs one and has none.
func (r *Replicator) encode(e *entry) {
	f := e.projection
	if f == nil || e.delta.Len() > 0 {
		return
	} else if f.captured != r.number {
		r.capture(e.tracked, f)
	}
	if e.age > 0 && r.span > 0 && f.layout.HasRough() {
		e.delta = r.roughDelta(f, e.age, e.span)
	} else {
		e.delta = r.delta(f, e.age)
	}
}

// hide tells the client that an entity has gone until it acknowledges that,
// and keeps the link for as long as a rewind could still reach it.
func (r *Replicator) hide(peer *Peer, l *link) (kept bool) {
	l.follow(0)
	if l.told = l.told && l.removed.and(peer.applied).newest() > l.run; l.told {
		r.entries = append(r.entries, entry{link: l, needed: true})
	} else if l.past == nil && !l.rewound || l.current == (window{}) {
		r.freeLink(l)
		return false
	}
	return true
}

// sees reports whether the player was to be sent an entity in the last send.
func (peer *Peer) sees(id ecs.ID) bool {
	i, ok := peer.global(id)
	return ok && peer.globals[i].serial != 0 || peer.Watches(id)
}

func (peer *Peer) global(id ecs.ID) (int, bool) {
	return slices.BinarySearchFunc(peer.globals, id, func(l globalLink, id ecs.ID) int { return cmp.Compare(l.id, id) })
}

// anyLink is link, for a global entity too. That is good until the next call.
func (peer *Peer) anyLink(id ecs.ID) *link {
	i, ok := peer.global(id)
	if !ok {
		return peer.link(id)
	}
	woken := peer.globals[i]
	peer.r.woken, woken.link = *woken.link, &peer.r.woken
	woken.wake(peer.r.number + 1)
	return woken.link
}

// Watches reports whether the client has an entity, other than a global one.
func (peer *Peer) Watches(id ecs.ID) bool { return peer.weight(id) > 0 }

// Watched is Watches, or true if this send is the first without the entity.
func (peer *Peer) Watched(id ecs.ID) bool {
	l := peer.link(id)
	return l != nil && (l.serial != 0 || l.run == 0)
}

// weight returns that of an entity which the player watches, or else zero.
func (peer *Peer) weight(id ecs.ID) float32 {
	if l := peer.link(id); l != nil && l.serial != 0 {
		return l.weight
	}
	return 0
}

func (peer *Peer) link(id ecs.ID) *link {
	if i, ok := slices.BinarySearch(peer.linked, id); ok {
		return peer.links[i]
	}
	return nil
}
