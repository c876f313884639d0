package replication

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
)

// viewer is where a player looks from.
type viewer struct {
	player, character ecs.ID
	team              uint8
	// at is its character's, or nil. It is good until the game's code next runs.
	at *components.Transform
	// from is its viewpoint, if positioned is true.
	from       geom.Vec3
	positioned bool
	thronged   bool
	// nearPeriod is the sends between two updates of a near monster.
	nearPeriod int
}

// Weights in the share of a snapshot, beside the game's own.
const (
	globalWeight = 16
	// halfWeight is the distance in metres at which an entity counts half.
	halfWeight = 15
	// A body that a character may soon walk on, walk into or pick up, within bodyRange metres, has the
	// global weight. Deferred, it would be drawn from before BodyCap, and its player corrected.
	// Weight cannot help once the own character fills a snapshot, so up to mostUnderfoot such bodies go whatever the budget.
	bodyRange, mostUnderfoot = 4, 4
)

// relevant is an entity in a player's view, and its claim on the snapshots.
type relevant struct {
	*tracked
	claim
}

type claim struct {
	weight float32
	// period is the sends between its updates, or zero for every one. near is true for a monster that may not wait.
	period int
	near   bool
	// underfoot is true for a body within bodyRange.
	underfoot bool
}

// answer is the claim of an entity once the game has been asked.
type answer struct {
	id ecs.ID
	claim
}

func (v *viewer) audience(t *tracked) ecs.Visibility {
	return audience(v.player, v.team, t.owner, t.identity.Team)
}

// audience returns what a player on a team is to an entity with an owner and a team.
func audience(player ecs.ID, team uint8, owner ecs.ID, ownersTeam uint8) ecs.Visibility {
	switch {
	case owner == player:
		return ecs.Owner
	case team != 0 && ownersTeam == team:
		return ecs.Team
	}
	return ecs.Everyone
}

func (r *Replicator) viewer(peer *Peer) viewer {
	p := r.world.Player(peer.player)
	v := viewer{player: peer.player, team: p.Team(), thronged: peer.thronged, nearPeriod: peer.nearRate().period}
	v.from, v.positioned = p.Viewpoint()
	if c := p.Character(); c != nil {
		v.character, v.at = c.ID(), engine.Component[components.Transform](r.core, c.ID(), rules.Transform)
	}
	return v
}

// Ask puts each entity in a peer's range to the game's rules of interest, if it
// has any. They may change the world in any way, so they all run before Track.
func (r *Replicator) Ask(peer *Peer) {
	if !r.asking {
		return
	}
	v := r.viewer(peer)
	peer.answers = peer.answers[:0]
	for _, e := range r.inView(&v) {
		if e.id != v.character && r.core.Entities().Exists(e.id) {
			if interest := r.sim.Interest(v.player, e.id); e.weight*interest > 0 {
				if e.weight *= interest; interest > 1 {
					e.period = 0
				}
				peer.answers = append(peer.answers, answer{e.id, e.claim})
			}
		}
	}
}

// relevantTo returns, in order, the scoped entities that a peer is to be sent.
func (r *Replicator) relevantTo(peer *Peer, v *viewer) []relevant {
	if !r.asking {
		return r.inView(v)
	}
	if i, listed := slices.BinarySearchFunc(peer.answers, v.character, func(a answer, id ecs.ID) int { return cmp.Compare(a.id, id) }); !listed && v.at != nil {
		peer.answers = slices.Insert(peer.answers, i, answer{v.character, claim{weight: globalWeight}})
	}
	found, rest := r.relevant[:0], r.scoped
	for _, a := range peer.answers {
		if rest = seek(rest, a.id); len(rest) > 0 && rest[0].id == a.id {
			found, rest = append(found, relevant{rest[0], a.claim}), rest[1:]
		}
	}
	r.relevant = found
	return found
}

// inView returns, in order, the scoped entities in a viewer's range, weighed by
// their distance.
func (r *Replicator) inView(v *viewer) []relevant {
	found, limit := r.relevant[:0], r.rules.ViewDistance*r.rules.ViewDistance
	newest := ecs.ID(r.core.Store.Newest())
	hidden, judged := []ecs.ID(nil), newest
	if r.rules.Sight.On {
		hidden, judged = r.sim.Hidden(v.player)
	}
	candidates, n := r.candidates(v), 0
	found = slices.Grow(found, len(candidates))[:len(candidates)]
	for _, t := range candidates {
		for len(hidden) > 0 && hidden[0] < t.id {
			hidden = hidden[1:]
		}
		e := &found[n] // filled in place, since a copy would wait for each of its fields
		e.tracked, e.claim = t, claim{weight: 1}
		if t.id == v.character {
			e.weight = globalWeight
		} else if len(hidden) > 0 && hidden[0] == t.id || t.id-judged-1 < newest-judged { // IDs wrap
			continue
		} else if t.positioned && !v.positioned && limit > 0 {
			continue
		} else if t.positioned && v.positioned {
			apart := t.position.Sub(v.from)
			squared := apart.Dot(apart)
			if t.body != nil {
				gap := max(apart.Len()-t.reach, 0)
				squared = gap * gap
			}
			if e.weight = 0.1 + 1/(1+squared/(halfWeight*halfWeight)); squared > limit && limit > 0 || !(e.weight > 0) {
				continue
			}
			if t.body != nil && v.at != nil && squared < bodyRange*bodyRange && t.met {
				e.weight, e.underfoot = globalWeight, true
			}
			attacks := t.attacks(v, apart)
			if attacks {
				e.claim = r.attacker(e.weight)
			} else if r.crowded() && t.past != nil && !t.controlled {
				r.rank(e, v, squared)
			} else if r.crowded() { // all else keeps its place among the near
				e.weight, e.near = e.weight*nearWeight, t.past != nil || t.body != nil
			}
			if v.thronged && t.controlled && !attacks {
				e.period = r.throngPeriod(squared)
			}
		}
		n++
	}
	r.relevant = found[:n]
	return r.relevant
}

// seek returns a sorted list from where an entity is, or would be.
func seek(list []*tracked, id ecs.ID) []*tracked {
	if len(list) == 0 || list[0].id >= id {
		return list
	}
	lo, hi := 0, len(list)
	for lo < hi {
		if mid := (lo + hi) / 2; list[mid].id < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return list[lo:]
}

// candidates returns, in order, the entities that may be in a viewer's range.
func (r *Replicator) candidates(v *viewer) []*tracked {
	d := r.rules.ViewDistance
	if d == 0 || !v.positioned {
		return r.scoped
	}
	half := geom.Vec3{X: d, Y: d, Z: d}
	r.near = r.world.Near(geom.Box{Min: v.from.Sub(half), Max: v.from.Add(half)}, r.near[:0])
	// The dead may look from afar, and still have their own character.
	if i, listed := slices.BinarySearch(r.near, v.character); !listed && v.character != 0 {
		r.near = slices.Insert(r.near, i, v.character)
	}
	found, rest, unindexed := r.inRange[:0], r.scoped, r.unindexed
	for _, id := range r.near {
		for ; len(unindexed) > 0 && unindexed[0].id < id; unindexed = unindexed[1:] {
			found = append(found, unindexed[0])
		}
		if rest = seek(rest, id); len(rest) > 0 && rest[0].id == id && rest[0].indexed() {
			found, rest = append(found, rest[0]), rest[1:]
		}
	}
	r.inRange = append(found, unindexed...)
	return r.inRange
}
