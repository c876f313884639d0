package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/ecs"
)

// Board is the state of the match and its roster.
type Board struct {
	Phase string `json:"phase"`
	// Left is the seconds to the end of the phase.
	Left float64 `json:"left"`
	// Banner announces a round, or its winner.
	Banner string `json:"banner"`
	// Shop is true while perks are on sale, and Final while the match's table is up.
	Shop  bool `json:"shop"`
	Final bool `json:"final"`
	// Horde is true in a co-op, which has no rounds. Left then counts up.
	Horde bool `json:"horde"`
	// Rounds and Kills are indexed by team.
	Rounds  [3]uint8 `json:"rounds"`
	Kills   [3]uint8 `json:"kills"`
	Players []Player `json:"players,omitzero"`

	// age is the time since the match began, or FeedLife if that is less. An older kill is another match's.
	age time.Duration
}

// Who is a player's name, in its team's colour.
type Who struct {
	ID   ecs.ID `json:"id"`
	Name string `json:"name"`
	Team uint8  `json:"team"`
}

// Player is a line of the roster.
type Player struct {
	Who
	Active  bool   `json:"active"`
	Kills   uint16 `json:"kills"`
	Deaths  uint16 `json:"deaths"`
	Assists uint16 `json:"assists"`
}

var (
	phases = [...]string{arena.WarmUp: "Warm-up", arena.Buying: "Buy phase", arena.Round: "Round", arena.MatchOver: "Match over"}
	teams  = map[uint8]string{1: "Blue", 2: "Orange"}
)

func newBoard(phase uint8, elapsed time.Duration, score arena.Score, players []Player) Board {
	slices.SortFunc(players, func(p, q Player) int {
		return cmp.Or(cmp.Compare(p.Team, q.Team), cmp.Compare(q.Kills, p.Kills), cmp.Compare(p.ID, q.ID))
	})
	b := Board{
		Banner: banner(phase, elapsed, score), Shop: phase == arena.Buying, Final: phase == arena.MatchOver,
		Rounds: score.Rounds, Kills: score.Kills, Players: players, age: FeedLife,
	}
	if score.Played == 0 && phase == arena.Buying {
		b.age = elapsed
	} else if score.Played == 0 && phase == arena.Round {
		b.age = min(arena.PhaseLength[arena.Buying]+elapsed, FeedLife)
	}
	if int(phase) < len(phases) {
		b.Phase, b.Left = phases[phase], max(arena.PhaseLength[phase]-elapsed, 0).Seconds()
	}
	return b
}

// against makes it the board of a horde.
func (b *Board) against(h *arena.Horde, elapsed time.Duration) {
	b.Horde, b.Left, b.Banner, b.Phase = true, elapsed.Seconds(), "", fmt.Sprintf("Wave %d, %d to go", h.Wave, h.Left)
	if h.Wave == 1 {
		b.age = min(elapsed, FeedLife)
	}
	if elapsed < 2*time.Second {
		b.Banner = fmt.Sprint("Wave ", h.Wave)
	}
}

func banner(phase uint8, elapsed time.Duration, s arena.Score) string {
	switch {
	case phase == arena.Round && elapsed < 2*time.Second:
		return "Fight"
	case arena.Fighting(phase):
		return ""
	case max(s.Rounds[1], s.Rounds[2]) >= arena.RoundsToWin:
		return teams[arena.Leader(s.Rounds)] + " wins the match"
	case arena.Leader(s.Kills) != 0:
		return teams[arena.Leader(s.Kills)] + " wins the round"
	case s.Played > 0:
		return "The round is drawn"
	}
	return "A new match"
}

// Who returns a player, or the zero value for one who has left.
func (b Board) Who(id ecs.ID) Who {
	if i := slices.IndexFunc(b.Players, func(p Player) bool { return p.ID == id }); i >= 0 {
		return b.Players[i].Who
	}
	return Who{}
}

// String lays the board out for a terminal, in lines of under 80 columns.
func (b Board) String() string {
	var s strings.Builder
	left := int(b.Left + 0.999)
	fmt.Fprintf(&s, "%s %d:%02d   kills %d-%d   rounds %d-%d   %s\n", b.Phase, left/60, left%60, b.Kills[1], b.Kills[2], b.Rounds[1], b.Rounds[2], b.Banner)
	fmt.Fprintf(&s, "%-7s %5s %6s %7s  %s\n", "team", "kills", "deaths", "assists", "player")
	for _, p := range b.Players {
		fmt.Fprintf(&s, "%-7s %5d %6d %7d  %s\n", teams[p.Team], p.Kills, p.Deaths, p.Assists, p.Name)
	}
	return s.String()
}
