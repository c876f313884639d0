package agreement

import (
	"slices"

	"github.com/afterblow/afterblow/systems"
)

// verdicts counts one kind of attack.
type verdicts struct{ seen, afterDeath, confirmed, unseen, unexplained *int }

func (a *Audit) countAttacks(c *Counts, w *Witness, late []news) {
	of := map[systems.AttackKind]verdicts{
		systems.ShotAttack:  {&c.ShotsSeenHitting, &c.ShotsAfterDeath, &c.ShotsConfirmed, &c.ShotsUnseenHits, &c.ShotsUnexplained},
		systems.SwingAttack: {&c.SwingsSeenHitting, &c.SwingsAfterDeath, &c.SwingsConfirmed, &c.SwingsUnseenHits, &c.SwingsUnexplained},
	}
	for id, seen := range w.attacks {
		judged, ran := a.attacks[id]
		if len(seen.hits) == 0 {
			continue
		}
		// A swing may outlast its wielder. A shot that was judged was fired in time.
		living := slices.DeleteFunc(slices.Clone(seen.hits), func(h seenHit) bool {
			return afterDeath(late, h.made) && (!ran || id.kind == systems.SwingAttack && !a.has(judged, h.Hit))
		})
		v := of[id.kind]
		if len(living) == 0 {
			*v.afterDeath++
		} else if *v.seen++; a.same(living, judged) {
			*v.confirmed++
		} else if !a.truce[id] && !a.corrected(w, seen.made, 0) {
			*v.unexplained++
		}
	}
	for id, judged := range a.attacks {
		if id.by != w.self {
			continue
		}
		seen, made := w.attacks[id]
		if id.kind == systems.SwingAttack {
			seen.made, made = a.careers[w.self].commandsOf(id.act)
			if c.Swings++; a.same(seen.hits, judged) {
				c.SwingsAgreed++
			}
		}
		if v := of[id.kind]; len(judged) > 0 && len(seen.hits) == 0 {
			if *v.unseen++; !made || !a.corrected(w, seen.made, 0) {
				*v.unexplained++
			}
		}
	}
}

// has asks only for the same target of capsule rewind, which has no hitboxes to agree on.
func (a *Audit) has(judged []Hit, h Hit) bool {
	return slices.ContainsFunc(judged, func(j Hit) bool { return j == h || a.capsule && j.Target == h.Target })
}

func (a *Audit) same(seen []seenHit, judged []Hit) bool {
	return !slices.ContainsFunc(seen, func(h seenHit) bool { return !a.has(judged, h.Hit) }) &&
		!slices.ContainsFunc(judged, func(j Hit) bool {
			return !slices.ContainsFunc(seen, func(h seenHit) bool { return h.Target == j.Target })
		})
}
