package lobby_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/afterblow/afterblow/lobby"
)

func parties(sizes ...int) (all []lobby.Party) {
	for i, size := range sizes {
		all = append(all, lobby.Party{Players: make([]lobby.Player, size), Waited: time.Duration(len(sizes)-i) * time.Second})
	}
	return all
}

func TestOldestFirstFillsTeamsExactlyUntilPatienceRunsOut(t *testing.T) {
	for _, test := range []struct {
		patience time.Duration
		sizes    []int
		want     string
	}{
		{0, []int{1, 1, 1, 1, 1, 4, 4}, "[[[1 4] [1 4]]]"},
		{0, []int{1, 3, 2, 2, 5}, "[[[1 2 2] [5]]]"},
		{0, []int{4, 3, 2, 5}, "[[[3 2] [5]]]"},
		{time.Hour, []int{4, 4, 4}, "[]"},
		{3 * time.Second, []int{4, 4, 4}, "[[[4] [4]]]"},
		{time.Second, []int{1, 1, 1, 1}, "[[[1 1] [1 1]]]"},
	} {
		var got [][][]int
		for _, g := range lobby.OldestFirst(lobby.Mode{Teams: 2, TeamSize: 5, Patience: test.patience}, parties(test.sizes...)) {
			teams := make([][]int, len(g))
			for i, team := range g {
				for _, p := range team {
					teams[i] = append(teams[i], len(p.Players))
				}
			}
			got = append(got, teams)
		}
		if fmt.Sprint(got) != test.want {
			t.Errorf("%v gave %v, want %s", test.sizes, got, test.want)
		}
	}
}

func TestNoPartyIsGroupedTwiceAndEveryTeamIsFull(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mode := lobby.Mode{Teams: rapid.IntRange(1, 4).Draw(t, "teams"), TeamSize: rapid.IntRange(1, 9).Draw(t, "size")}
		seen := map[time.Duration]bool{}
		for _, g := range lobby.OldestFirst(mode, parties(rapid.SliceOfN(rapid.IntRange(1, mode.TeamSize), 0, 60).Draw(t, "parties")...)) {
			for _, team := range g {
				size := 0
				for _, p := range team {
					if seen[p.Waited] {
						t.Fatal("a party is in two teams")
					}
					size, seen[p.Waited] = size+len(p.Players), true
				}
				if size != mode.TeamSize || len(g) != mode.Teams {
					t.Fatalf("a team of %d, among %d", size, len(g))
				}
			}
		}
	})
}

func BenchmarkOldestFirst(b *testing.B) {
	for _, n := range []int{500, 5000} {
		sizes := make([]int, n)
		for i := range sizes {
			sizes[i] = 1 + i*i%7%5
		}
		waiting := parties(sizes...)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				lobby.OldestFirst(lobby.Mode{Teams: 2, TeamSize: 5}, waiting)
			}
		})
	}
}
