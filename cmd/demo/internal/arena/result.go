package arena

import (
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// Setup is what a lobby starts a match with. Without one, matches follow each other for ever.
type Setup struct {
	// Length is the longest that the match may last.
	Length time.Duration
}

// Result is what such a match reports, however it ends.
type Result struct {
	Score
	// Winner is the team that leads by rounds, or else by kills, or zero.
	Winner uint8
	// Players is by subject, and keeps those who have left.
	Players map[string]Tally
}

// results ends a lobby's match, once a team has won or the time is up.
func results(w *systems.World) func() {
	setup := afterblow.Setup[Setup](w)
	if setup.Length == 0 {
		return nil
	}
	result := &Result{Players: map[string]Tally{}}
	afterblow.SetResult(w, result)
	return func() {
		result.Score = *ecs.Get[Score](w.Entities(), w.Match())
		if result.Winner = Leader(result.Rounds); result.Winner == 0 {
			result.Winner = Leader(result.Kills)
		}
		for p := range w.Players() {
			if tally := ecs.Get[Tally](w.Entities(), p.ID()); tally != nil {
				result.Players[p.Subject()] = *tally
			}
		}
		// The final score is shown for a while, but the next match must not begin.
		if phase, elapsed := w.Phase(); w.Elapsed() >= setup.Length || phase == MatchOver && elapsed >= PhaseLength[MatchOver]/2 {
			w.End()
		}
	}
}
