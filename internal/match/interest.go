package match

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/rules"
	"github.com/afterblow/afterblow/internal/wire"
)

// link is what one client has been told of one entity.
type link struct {
	id ecs.ID
	// current is the snapshots that left the client up to date with it, by an
	// entry or because nothing had changed; removed, those that took it away.
	current, removed window
	// serial is the feed that it follows, or zero once it has left view, and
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
	link  *link
	feed  *feed // nil for a removal
	age   int   // of the baseline, or zero for none
	delta span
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
	vitalWeight = 16
	// halfWeight is the distance in metres at which an entity counts half.
	halfWeight = 15
)

// weight returns an entity's claim on a player's snapshots. Zero hides it.
func (m *Match) weight(v *viewer, t *tracked) float32 {
	if t.vital || t.id == v.character {
		return vitalWeight
	}
	weight := float32(1)
	if v.at != nil && t.placed {
		apart := t.position.Sub(v.at.position)
		squared := apart.Dot(apart)
		if limit := m.rules.ViewDistance; limit > 0 && squared > limit*limit {
			return 0
		}
		weight = 0.1 + 1/(1+squared/(halfWeight*halfWeight))
	}
	if m.core.Interest != nil {
		weight *= m.core.Interest(v.player, t.id)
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

func (m *Match) viewer(s *seat) viewer {
	p := m.world.Player(s.player)
	v := viewer{player: s.player, team: p.Team()}
	if c := p.Character(); c != nil {
		i, _ := slices.BinarySearchFunc(m.tracked, c.ID(), func(t tracked, id ecs.ID) int { return cmp.Compare(t.id, id) })
		v.character, v.at = c.ID(), &m.tracked[i]
	}
	return v
}

// survey ages a seat's links, lines them up with what its player may see, and
// lists in m.entries what it has yet to be told.
func (m *Match) survey(s *seat, v *viewer) {
	m.entries = m.entries[:0]
	was, is := s.links, s.spare[:0]
	for i := range m.tracked {
		t := &m.tracked[i]
		weight := m.weight(v, t)
		if !(weight > 0) {
			continue
		}
		f := t.feeds[v.audience(t)]
		if f == nil {
			continue
		}
		for ; len(was) > 0 && was[0].id < t.id; was = was[1:] {
			is = m.hide(s, was[0], is)
		}
		var l *link
		if len(was) > 0 && was[0].id == t.id {
			l, was = was[0], was[1:]
		} else {
			l = m.newLink(v, t)
		}
		is = append(is, l)
		if f.fresh || f.captured != m.number {
			m.capture(t, f)
		}
		m.show(s, l, f, weight, t.id == v.character)
	}
	for _, l := range was {
		is = m.hide(s, l, is)
	}
	s.links, s.spare = is, s.links
}

func (m *Match) newLink(v *viewer, t *tracked) (l *link) {
	if n := len(m.freeLinks); n > 0 {
		l, m.freeLinks = m.freeLinks[n-1], m.freeLinks[:n-1]
	} else {
		l = new(link)
	}
	l.id = t.id
	if t.past != nil && t.id != v.character {
		l.kind, l.past = &m.rules.Kinds.All[t.identity.Kind], t.past
	}
	return l
}

func (l *link) follow(serial uint64) {
	l.current, l.removed = l.current.aged(), l.removed.aged()
	if l.run = min(l.run+1, windowSize-1); l.serial != serial {
		l.serial, l.run = serial, 0
	}
}

func (m *Match) show(s *seat, l *link, f *feed, weight float32, own bool) {
	l.follow(f.serial)
	age := l.current.and(s.applied).newest()
	switch {
	case age <= l.run && m.number-f.changed >= uint32(age):
		l.current[0] |= 1 // the client has acknowledged this very row
		return
	case age > min(l.run, wire.MaxBaselineAge):
		age = 0
	}
	l.priority += weight
	l.waited++
	m.entries = append(m.entries, entry{link: l, feed: f, age: age, delta: m.delta(f, age), needed: own})
}

// hide tells the client that an entity has gone until it acknowledges that,
// and keeps the link for as long as a rewind could still reach it.
func (m *Match) hide(s *seat, l *link, kept []*link) []*link {
	l.follow(0)
	if l.told = l.told && l.removed.and(s.applied).newest() > l.run; l.told {
		m.entries = append(m.entries, entry{link: l, needed: true})
	} else if l.past == nil || l.current == (window{}) {
		*l = link{}
		m.freeLinks = append(m.freeLinks, l)
		return kept
	}
	return append(kept, l)
}

// sees reports whether the player was to be sent an entity in the last send.
func (s *seat) sees(id ecs.ID) bool {
	i, ok := slices.BinarySearchFunc(s.links, id, func(l *link, id ecs.ID) int { return cmp.Compare(l.id, id) })
	return ok && s.links[i].serial != 0
}
