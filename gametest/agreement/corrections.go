package agreement

import (
	"slices"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/history"
)

// correction is one that the snapshot of a tick brought. The commands that it redid had
// been shown from a wrong state.
type correction struct {
	tick  uint32
	redid span
	life  bool
}

// changesLife reports whether a misprediction is such as a death or a respawn makes.
func changesLife(m client.Misprediction) bool {
	return slices.ContainsFunc(m.Fields, func(d client.Difference) bool {
		return d.Field == "Dead" || d.Field == "DiedTick" || d.Field == "Teleports"
	})
}

// news is a death or a respawn on its way to the player. unaware is the commands that the
// client made before it came, and dead those of them that found the character dead.
type news struct {
	correction    int
	unaware, dead span
	died          bool
}

// lateNews pairs each of a character's deaths and respawns with the correction that told its player.
func (a *Audit) lateNews(w *Witness) (all []news) {
	changes := a.careers[w.self].changes
	for n, c := range changes {
		i := slices.IndexFunc(w.corrections, func(k correction) bool { return k.life && history.Since(k.tick, c.tick) >= 0 })
		if i < 0 {
			continue
		}
		unaware := span{c.command, w.corrections[i].redid.last}
		dead := unaware
		if n+1 < len(changes) && history.Since(dead.last, changes[n+1].command) > 0 {
			dead.last = changes[n+1].command
		}
		all = append(all, news{i, unaware, dead, c.died})
	}
	return all
}

func unaware(late []news, commands span) bool {
	return slices.ContainsFunc(late, func(n news) bool { return n.unaware.meets(commands) })
}

func afterDeath(late []news, commands span) bool {
	return slices.ContainsFunc(late, func(n news) bool { return n.died && n.dead.meets(commands) })
}

// corrected reports whether any of some commands was shown from a state that was then
// corrected, or lies within some commands after such a one.
func (a *Audit) corrected(w *Witness, commands span, after int) bool {
	// The states parted at some time since the last snapshot that arrived.
	parted := uint32(a.tickRate / 8)
	return slices.ContainsFunc(w.corrections, func(k correction) bool {
		return span{k.redid.first - parted, k.redid.last + uint32(after)}.meets(commands)
	})
}

func (a *Audit) countCorrections(c *Counts, w *Witness, late []news) {
	for i := range w.corrections {
		if c.Corrections++; !slices.ContainsFunc(late, func(n news) bool { return n.correction == i }) {
			c.CorrectionsAlive++
		}
	}
	for _, r := range w.refusals {
		s := a.careers[w.self].at(r.Tick)
		if c.ActivationsRefused++; s == nil || !unaware(late, span{s.command, s.command}) {
			c.RefusalsAlive++
		}
	}
}
