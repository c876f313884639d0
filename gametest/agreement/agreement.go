// Package agreement counts how far what players were shown agrees with what the server
// decided. Each client's side comes from that client's frames, and the server's from its
// world. They meet only in the Counts.
//
// Add [Audit.System] to the game, give each player's frames to a [Witness] from
// [Audit.Witness], play, let the last commands arrive, and call [Audit.Counts].
//
// Each player must keep one character. An Audit's memory grows with the length of the match.
package agreement

import (
	"fmt"
	"io"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/systems"
)

// Counts is what a match showed. Scripts rely on the JSON names, which docs/internals/sim.md defines.
type Counts struct {
	ShotsSeenHitting int `json:"shots_seen_hitting"`
	ShotsAfterDeath  int `json:"shots_after_death"`
	ShotsConfirmed   int `json:"shots_confirmed"`
	ShotsUnseenHits  int `json:"shots_unseen_hits"`
	ShotsUnexplained int `json:"shots_unexplained"`

	Swings            int `json:"swings"`
	SwingsAgreed      int `json:"swings_agreed"`
	SwingsSeenHitting int `json:"swings_seen_hitting"`
	SwingsAfterDeath  int `json:"swings_after_death"`
	SwingsConfirmed   int `json:"swings_confirmed"`
	SwingsUnseenHits  int `json:"swings_unseen_hits"`
	SwingsUnexplained int `json:"swings_unexplained"`

	Corrections          int `json:"corrections"`
	CorrectionsAlive     int `json:"corrections_alive"`
	ActivationsRefused   int `json:"activations_refused"`
	RefusalsAlive        int `json:"refusals_alive"`
	ComboMismatches      int `json:"combo_mismatches"`
	ComboMismatchesAlive int `json:"combo_mismatches_alive"`

	RideErrorP99     float64 `json:"ride_error_mm_p99"`
	RideErrorMax     float64 `json:"ride_error_mm_max"`
	BoardingErrorMax float64 `json:"boarding_error_mm_max"`
	DeferredLagMax   float64 `json:"deferred_lag_ms_max"`
}

// Audit is one match's two sides. The zero value is ready. The server and each Witness may
// run on a goroutine of its own, but all must have stopped before Counts.
type Audit struct {
	tickRate int
	capsule  bool
	attacks  map[attack][]Hit
	// truce has the attacks that arrived while combat was off.
	truce     map[attack]bool
	careers   map[ecs.ID]*career
	witnesses []*Witness
}

// Hit is a character that an attack struck.
type Hit struct {
	Target ecs.ID
	Hitbox string
}

// act names a shot, or a step of a combo, on both sides.
type act struct {
	by         ecs.ID
	generation components.Generation
	index      int
}

type attack struct {
	act
	kind systems.AttackKind
}

// span is some commands or some ticks, with both ends included.
type span struct{ first, last uint32 }

func (s span) meets(o span) bool {
	return history.Since(s.last, o.first) >= 0 && history.Since(o.last, s.first) >= 0
}

// Counts compares the two sides.
func (a *Audit) Counts() (c Counts) {
	var rideErrors []float32
	for _, w := range a.witnesses {
		if a.careers[w.self] == nil {
			continue
		}
		c.DeferredLagMax = max(c.DeferredLagMax, float64(w.lag.Microseconds())/1000)
		late := a.lateNews(w)
		a.countCorrections(&c, w, late)
		a.countAttacks(&c, w, late)
		a.countCombos(&c, w, late)
		rideErrors = a.rideErrors(&c, rideErrors, w)
	}
	c.setRideErrors(rideErrors)
	return c
}

// Print writes the counts for a person, as lines of a name, a tab and a value.
func (c *Counts) Print(out io.Writer) {
	attacks := func(name string, seen, confirmed, unseen, unexplained, dead int) {
		fmt.Fprintf(out, "%s seen hitting\t%d\n  confirmed\t%d (%.2f%%)\n", name, seen, confirmed, 100*float64(confirmed)/float64(max(seen, 1)))
		fmt.Fprintf(out, "  besides, unseen hits\t%d\n  besides, after death\t%d\n  disputed with no cause\t%d\n", unseen, dead, unexplained)
	}
	attacks("Shots", c.ShotsSeenHitting, c.ShotsConfirmed, c.ShotsUnseenHits, c.ShotsUnexplained, c.ShotsAfterDeath)
	attacks("Swings", c.SwingsSeenHitting, c.SwingsConfirmed, c.SwingsUnseenHits, c.SwingsUnexplained, c.SwingsAfterDeath)
	fmt.Fprintf(out, "Corrections\t%d, %d while alive\nRefusals\t%d, %d while alive\nCombo mismatches\t%d, %d while alive\n",
		c.Corrections, c.CorrectionsAlive, c.ActivationsRefused, c.RefusalsAlive, c.ComboMismatches, c.ComboMismatchesAlive)
	if c.DeferredLagMax > 0 {
		fmt.Fprintf(out, "Lag of deferred characters\t%.0f ms at most\n", c.DeferredLagMax)
	}
	if c.RideErrorMax > 0 {
		fmt.Fprintf(out, "Riders' error\t%.1f mm at most, %.1f mm at p99\n  getting on or off\t%.1f mm at most\n", c.RideErrorMax, c.RideErrorP99, c.BoardingErrorMax)
	}
}
