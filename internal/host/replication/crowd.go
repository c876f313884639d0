package replication

import (
	"cmp"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// A match with rules.Crowd monsters would outrun a lossy link. So those near a player go first, in rough
// deltas, and those further off only every few sends.

const (
	// nearWeight multiplies that of a monster within DetailDistance. One beyond passes it in line only after a long wait.
	nearWeight = 16
	// nearLag is the most by which such a monster is drawn behind the rest for missing some sends.
	nearLag = 35 * time.Millisecond
	// attackerWeight is that of whoever is attacking the player.
	attackerWeight = 64
	// One that is in the middle of an ability counts as that if it is within armsLength metres, or faces
	// the player to within the angle of this cosine.
	armsLength, aimed = 2.0, 0.95
	// leastSpan is the sends between two baselines, over which rounding hardly bends the line through them.
	leastSpan = 4
	// mostBorrowed is the bytes by which near monsters may have overdrawn a link's budget. That swings with
	// each loss, and a monster that misses one send is drawn late for several.
	mostBorrowed = 32_000
	// queueShows is how far above its least a round trip is once the link itself is full.
	queueShows = 40 * time.Millisecond
)

// attacks reports whether a character looks to be attacking a viewer.
func (t *tracked) attacks(v *viewer, apart geom.Vec3) bool {
	if !t.acting || v.at == nil || t.identity.Team != 0 && t.identity.Team == v.team {
		return false
	}
	squared, ahead := apart.Flat().Dot(apart), -apart.Dot(t.facing)
	return squared < armsLength*armsLength || ahead > 0 && ahead*ahead > aimed*aimed*squared
}

// attacker returns the claim of whoever is attacking the player. Outside a crowd it must not crowd out the rest.
func (r *Replicator) attacker(weight float32) claim {
	if r.crowded() {
		return claim{weight: attackerWeight, near: true}
	}
	return claim{weight: 2 * weight}
}

// rank adjusts the weight of a monster in a crowd by the square of its distance, and says how often it is due.
func (r *Replicator) rank(e *relevant, v *viewer, squared float32) {
	switch near := r.rules.DetailDistance * r.rules.DetailDistance; {
	case squared <= near:
		e.weight, e.near, e.period = e.weight*nearWeight, true, v.nearPeriod
	case v.at != nil && v.at.Stance == components.Down: // it may respawn beside any of them
		e.period = v.nearPeriod
	case squared <= 2*near:
		e.period = r.farPeriod
	default:
		e.period = min(2*r.farPeriod, engine.MaxEntityDelay)
	}
}

// pace holds back a fall in a character's rate. A monster keeps its own for a while after it has moved out to the
// next distance: it is drawn to hurry as its rate rises, so one that comes and goes should not change. After
// that, and for any other at once, its updates warn the client, and its period doubles as they allow: see warn.
func (r *Replicator) pace(l *link, c *claim, walking bool, nearPeriod int) {
	const longest = 2 * time.Second
	period := max(l.period, 1)
	// One that stands as its attack ends has no pace to keep, nor has one with no updates to warn with, or only deferred ones.
	stands := !walking && period == 1 && c.period == nearPeriod
	if c.period <= period || !l.told || l.past == nil || stands || l.warned > 2*engine.SlowingGaps*period {
		l.lingered, l.warned = 0, 0
		return
	}
	outward := l.period == nearPeriod && c.period == r.farPeriod || l.period == r.farPeriod
	if !outward || !r.crowded() || l.warned > 0 || l.lingered*r.rules.SendEvery >= r.rules.Ticks(longest) {
		l.warned++
	}
	l.lingered, c.period = l.lingered+1, l.period
}

// warn reports whether an update, some sends after the last, is to say that the gaps will double. The period
// does once the client's delay will have grown by the end of the first long gap.
func (r *Replicator) warn(l *link, gap int) bool {
	period := max(l.period, 1)
	if l.warned == 0 || gap != period {
		return false
	}
	l.slowing.low |= 1
	if l.slowing.has((engine.SlowingGaps-1)*period) && l.warned > (engine.SlowingGaps-1)*period && (r.number+uint32(l.id))&uint32(2*period-1) == 0 {
		l.period, l.lingered, l.warned = 2*period, 0, 0
	}
	return true
}

// credit returns the bytes by which near monsters may exceed a snapshot's room. There are none once a queue builds.
func (r *Replicator) credit(peer *Peer, room int) int {
	if !r.crowded() {
		return 0
	}
	rtt := peer.conn.Stats().RTT
	// The least creeps up, in case the route has grown longer.
	if peer.leastRTT = min(cmp.Or(peer.leastRTT, rtt)+r.rules.Duration(r.rules.SendEvery)/1000, rtt); rtt > peer.leastRTT+queueShows {
		return 0
	}
	return max(min(mostBorrowed-peer.borrowed, r.settings.SnapshotBytes-room, 2*room), 0)
}

// noteBlows keeps those who have just hit a player first in line for half a second.
func (r *Replicator) noteBlows(peer *Peer, v *viewer) {
	for i := range r.out.Events {
		if e := &r.out.Events[i]; e.Target == v.character && e.Target != 0 && e.Kind != wire.EventMessage {
			if l := peer.link(e.Source); l != nil && l.past != nil {
				l.feared = r.rules.TickRate / r.rules.SendEvery / 2
			}
		}
	}
}

// baselines returns the usual baseline for a peer, and in a crowd the span to a second. Those are then
// among the snapshots that carried the same near monsters as this one does.
func (r *Replicator) baselines(peer *Peer) (age, span int) {
	if r.crowded() {
		alike := peer.applied.and(peer.nearRate().inStep)
		if age = alike.newest(); age <= wire.MaxBaselineAge {
			return age, spanFrom(alike, age, Remembered)
		}
	}
	if age = peer.applied.newest(); age > wire.MaxBaselineAge {
		return 0, 0
	}
	return age, 0
}

// rate is the sends between two updates, and a window with every snapshot that is a whole number of those old.
type rate struct {
	period int
	inStep window
}

// rateWithin returns the longest period, as a power of two, at which an entity is drawn at most so far behind.
func (r *Replicator) rateWithin(lag time.Duration) rate {
	out := rate{period: 1}
	for out.period < engine.MaxEntityDelay && r.rules.Duration((2*out.period-1)*r.rules.SendEvery) <= lag {
		out.period *= 2
	}
	for age := 0; age < Remembered; age += out.period {
		out.inStep = out.inStep.or(only(age))
	}
	return out
}

// countNear notes whether a peer has a pack around it, for its next send. That is more near monsters than a lossy
// link carries at their rate: twice as many as a throng has players, since their deltas are rough.
func (peer *Peer) countNear(monsters int) {
	most := 2 * cmp.Or(peer.r.Throng, usualThrong)
	peer.packed = monsters > most || peer.packed && monsters > most*3/4
}

// nearRate returns that of the monsters within the peer's DetailDistance.
func (peer *Peer) nearRate() *rate {
	if peer.packed {
		return &peer.r.distantRate
	}
	return &peer.r.nearRate
}

// choosePeriods sets how often a crowd's monsters, and a throng's players, are sent.
func (r *Replicator) choosePeriods() {
	r.nearRate, r.distantRate = r.rateWithin(nearLag), r.rateWithin(distantLag)
	r.farPeriod = min(2*r.rules.SendsIn(rules.FarRate), engine.MaxEntityDelay)
}

// spanFrom returns how many sends before one of some snapshots another of them lies, or zero if none will do.
func spanFrom(among window, age, oldest int) int {
	span := among.and(from(age+leastSpan)).newest() - age
	if span > wire.MaxSpan || age+span > min(oldest, wire.MaxBaselineAge) {
		return 0
	}
	return span
}

func (r *Replicator) crowded() bool { return r.monsters >= rules.Crowd }
