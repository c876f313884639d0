package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/ecs"
)

// Board is the state of the match and its roster.
type Board struct {
	Phase string `json:"phase"`
	// Left is the seconds to the end of the phase.
	Left float64 `json:"left"`
	// Rounds and Kills are indexed by team.
	Rounds  [3]uint8 `json:"rounds"`
	Kills   [3]uint8 `json:"kills"`
	Players []player `json:"players,omitzero"`
}

type player struct {
	ID      ecs.ID `json:"id"`
	Name    string `json:"name"`
	Team    uint8  `json:"team"`
	Active  bool   `json:"active"`
	Kills   uint16 `json:"kills"`
	Deaths  uint16 `json:"deaths"`
	Assists uint16 `json:"assists"`
}

var (
	phases = [...]string{arena.WarmUp: "Warm-up", arena.Buying: "Buy phase", arena.Round: "Round"}
	teams  = map[uint8]string{1: "Blue", 2: "Orange"}
)

func (b *Board) setPhase(phase uint8, elapsed time.Duration) {
	if int(phase) < len(phases) {
		b.Phase, b.Left = phases[phase], max(arena.PhaseLength[phase]-elapsed, 0).Seconds()
	}
}

func (b *Board) rank() {
	slices.SortFunc(b.Players, func(p, q player) int {
		return cmp.Or(cmp.Compare(p.Team, q.Team), cmp.Compare(q.Kills, p.Kills), cmp.Compare(p.ID, q.ID))
	})
}

func boardOf(f *client.Frame) (b Board) {
	b.setPhase(f.Phase, f.PhaseElapsed)
	if score := ecs.Get[arena.Score](f.Entities, f.Match); score != nil {
		b.Rounds, b.Kills = score.Rounds, score.Kills
	}
	for _, p := range slices.Concat(f.Players, f.Dropped) {
		line := player{ID: p.ID, Name: p.Name, Team: p.Team, Active: p.Active}
		if t := ecs.Get[arena.Tally](f.Entities, p.ID); t != nil {
			line.Kills, line.Deaths, line.Assists = t.Kills, t.Deaths, t.Assists
		}
		b.Players = append(b.Players, line)
	}
	b.rank()
	return b
}

// String lays the board out for a terminal, in lines of under 80 columns.
func (b Board) String() string {
	var s strings.Builder
	left := int(b.Left + 0.999)
	fmt.Fprintf(&s, "%s %d:%02d   kills %d-%d   rounds %d-%d\n", b.Phase, left/60, left%60, b.Kills[1], b.Kills[2], b.Rounds[1], b.Rounds[2])
	fmt.Fprintf(&s, "%-7s %5s %6s %7s  %s\n", "team", "kills", "deaths", "assists", "player")
	for _, p := range b.Players {
		fmt.Fprintf(&s, "%-7s %5d %6d %7d  %s\n", teams[p.Team], p.Kills, p.Deaths, p.Assists, p.Name)
	}
	return s.String()
}
