package rules

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// The phases, which alternate. Nobody can be hurt while a round's result is shown.
const (
	Playing uint8 = iota
	Result
)

// phaseLength is indexed by phase.
var phaseLength = [...]time.Duration{Playing: 3 * time.Minute, Result: 8 * time.Second}

const payloadSpeed = 1.5 // metres a second

// Round is on the match's entity, and is all that the page shows of a round.
type Round struct {
	// Number counts from one. Seconds is the length of the present phase.
	Number, Seconds uint16
	// Progress is the share of its way that the payload has come.
	Progress float32 `net:"step=1/1024"`
	// Attacked and Defended are true while someone of that team is beside the payload.
	Attacked, Defended bool
	// Winner is zero until the Result. Wins counts the rounds of each team.
	Winner uint8
	Wins   [Defenders + 1]uint16
}

// rounds rolls the payload while attackers alone are beside it. They win a round as the payload
// reaches the finish, and the defenders win as time runs out.
func rounds(w *systems.World) func() {
	var beside []*systems.Character
	w.OnTrigger(func(id ecs.ID, c *systems.Character, entered bool) {
		if !entered && id == w.Named("escort") {
			beside = slices.DeleteFunc(beside, func(other *systems.Character) bool { return other == c })
		} else if entered && id == w.Named("escort") {
			beside = append(beside, c)
		}
	})
	escorts := func(team uint8) bool {
		return slices.ContainsFunc(beside, func(c *systems.Character) bool { return c.Team() == team })
	}
	begin := func(phase uint8, round Round) {
		round.Seconds = uint16(phaseLength[phase].Seconds())
		ecs.Set(w.Entities(), w.Match(), round)
		w.SetPhase(phase)
		w.SetCombat(phase == Playing)
	}
	begin(Playing, Round{Number: 1})
	start, finish := w.LevelDef().Node("payload").Position.Z, w.LevelDef().Node("finish").Position.Z
	return func() {
		round := ecs.Get[Round](w.Entities(), w.Match())
		phase, elapsed := w.Phase()
		over := elapsed >= phaseLength[phase]
		if phase == Result {
			if over {
				begin(Playing, Round{Number: round.Number + 1, Wins: round.Wins})
				w.SetLevel("street") // which puts the payload back
				beside = beside[:0]
				for c := range w.Characters() {
					respawn(w, c)
				}
			}
			return
		}
		cart := ecs.Get[components.Transform](w.Entities(), w.Named("payload"))
		if round.Attacked, round.Defended = escorts(Attackers), escorts(Defenders); round.Attacked && !round.Defended {
			cart.Position.Z += payloadSpeed * float32(w.TickTime().Seconds())
		}
		if round.Progress = min((cart.Position.Z-start)/(finish-start), 1); cart.Position.Z >= finish {
			round.Winner = Attackers
		} else if over {
			round.Winner = Defenders
		}
		if round.Winner != 0 {
			round.Wins[round.Winner]++
			begin(Result, *round)
		}
	}
}
