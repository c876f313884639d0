package arena

import (
	"slices"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// The phases of a match. After the warm-up, buying and rounds alternate until the match is
// over, and the next begins with buying.
const (
	WarmUp uint8 = iota
	Buying
	Round
	MatchOver
	// Waves is the one phase of a Horde, which begins again with each wave.
	Waves
)

// PhaseLength is indexed by phase.
var PhaseLength = [...]time.Duration{WarmUp: 20 * time.Second, Buying: 5 * time.Second, Round: 90 * time.Second, MatchOver: 10 * time.Second}

// A team wins a round with KillsToWin, or by leading when time is up, and the
// match with RoundsToWin.
const (
	KillsToWin  = 20
	RoundsToWin = 3
)

// Fighting reports whether anyone can be hurt in a phase.
func Fighting(phase uint8) bool { return phase == WarmUp || phase == Round || phase == Waves }

// Leader returns the team that has more, or zero.
func Leader(counts [3]uint8) uint8 {
	switch {
	case counts[1] > counts[2]:
		return 1
	case counts[2] > counts[1]:
		return 2
	}
	return 0
}

// Warn tells the players that the server will stop within some time. No new match begins.
func Warn(w *systems.World, within time.Duration) {
	ecs.Set(w.Entities(), w.Match(), Closing{Second: uint32((w.Elapsed() + within).Round(time.Second).Seconds())})
}

// keepTime ends the phase when it is due. A change of level or of mode begins a new match.
func (r *referee) keepTime() {
	s := r.score()
	phase, elapsed := r.w.Phase()
	won := phase == Round && max(s.Kills[1], s.Kills[2]) >= KillsToWin
	switch {
	case r.w.LevelDef().Name != r.level || (r.horde != nil) != (ecs.Get[Horde](r.w.Entities(), r.w.Match()) != nil):
		r.level, r.ground = r.w.LevelDef().Name, level.Of(r.w.LevelDef())
		r.newMatch()
	case phase == Waves:
	case elapsed < PhaseLength[phase] && !won:
	case phase == WarmUp:
		r.newMatch()
	case phase == Buying:
		s.Kills = [3]uint8{}
		r.begin(Round)
	case phase == Round:
		r.endRound(s)
	case ecs.Get[Closing](r.w.Entities(), r.w.Match()) != nil:
		r.w.End()
	default:
		r.w.SetLevel(r.level) // which puts its bodies back
		r.newMatch()
	}
}

func (r *referee) begin(phase uint8) {
	r.w.SetPhase(phase)
	r.w.SetCombat(Fighting(phase))
	if phase == Buying || phase == Waves {
		r.fallen, r.spawned, r.fresh = r.fallen[:0], [3]int{}, false
		r.returning = slices.AppendSeq(r.returning[:0], r.w.Characters())
	}
}

// bringBack respawns each character once its player has seen the round end, so that its last
// shots are judged from where it fired them. A new match also ends its cooldowns.
func (r *referee) bringBack() {
	const margin = 50 * time.Millisecond // for a snapshot that was lost
	_, elapsed := r.w.Phase()
	r.returning = slices.DeleteFunc(r.returning, func(c *systems.Character) bool {
		if p := c.Player(); p != nil && p.Active() && c.Alive() && elapsed < p.ViewAge()+margin {
			return false
		}
		r.respawn(c)
		for i := 0; r.fresh && i < len(r.abilities); i++ {
			c.ResetCooldown(r.abilities[i].Name)
		}
		return true
	})
}

func (r *referee) endRound(s *Score) {
	s.Played++
	if winner := Leader(s.Kills); winner != 0 {
		s.Rounds[winner]++
	}
	if max(s.Rounds[1], s.Rounds[2]) >= RoundsToWin {
		r.begin(MatchOver)
	} else {
		r.begin(Buying)
	}
}

func (r *referee) newMatch() {
	*r.score() = Score{}
	for e := range ecs.NewQuery[struct{ *Tally }](r.w.Entities()).All() {
		*e.Tally = Tally{}
	}
	for i := range r.medkits {
		r.w.Entities().Despawn(r.medkits[i].entity)
		r.medkits[i] = medkit{}
	}
	for c := range r.w.Characters() {
		for _, perk := range Perks {
			c.RemoveEffect(perk)
		}
	}
	r.begin(r.chooseMode())
	r.fresh = true
}

// chooseMode readies the teams and the monsters for a new match, and returns its first phase.
func (r *referee) chooseMode() uint8 {
	w, was := r.w, r.horde
	if r.horde = nil; was != nil {
		was.disband()
	}
	if s := ecs.Get[Horde](w.Entities(), w.Match()); s != nil {
		ways, err := r.ways()
		if err != nil {
			w.Mistake("%v", err)
			ecs.Remove[Horde](w.Entities(), w.Match())
			return Buying
		}
		s.Wave, s.Left, r.horde = 1, s.Monsters, newHorde(w, ways, r.ground)
		for p := range w.Players() {
			p.SetTeam(1)
		}
		return Waves
	}
	for p := range w.Players() {
		if was != nil {
			p.SetTeam(r.smallerTeam())
		}
	}
	return Buying
}
