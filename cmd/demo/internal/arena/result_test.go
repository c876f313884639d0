package arena_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
)

func TestALobbysMatchEndsWithItsScoreBeforeTheNextWouldBegin(t *testing.T) {
	m, err := gametest.New(gametest.Config{Game: arena.New(arena.Options{TickRate: 16}), Setup: arena.Setup{Length: time.Hour}})
	if err != nil {
		t.Fatal(err)
	}
	w := m.World()
	w.SetPhase(arena.Round)
	*ecs.Get[arena.Score](w.Entities(), w.Match()) = arena.Score{Rounds: [3]uint8{2: arena.RoundsToWin - 1}, Kills: [3]uint8{2: arena.KillsToWin}}
	m.Run(time.Second)
	if _, ended := m.Result(); ended {
		t.Fatal("nobody had time to see the score")
	}
	m.Run(time.Minute)
	if value, ended := m.Result(); !ended || value.(*arena.Result).Winner != 2 || value.(*arena.Result).Rounds[2] != arena.RoundsToWin {
		t.Errorf("ended: %v, with %+v", ended, value)
	}
}
