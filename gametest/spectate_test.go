package gametest_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/gametest"
)

func TestASpectatorGetsAndKeepsTheMatchAtAnyTickRate(t *testing.T) {
	for _, rate := range []int{10, 20, 30, 60, 100, 128} {
		m, err := gametest.New(gametest.Config{Game: &afterblow.Game{TickRate: rate}, Settings: afterblow.Settings{MaxSpectators: 1}})
		if err == nil {
			_, err = m.Join("Ann")
		}
		if err != nil {
			t.Fatal(err)
		}
		m.Run(time.Second)
		p, err := m.Spectate()
		if err != nil {
			t.Fatal(err)
		}
		m.Run(time.Second)
		if m.RunUntil(3*time.Second, func() bool { return len(p.Frame().Players) != 1 }) {
			t.Errorf("at %d Hz it lacks Ann at %v", rate, m.Elapsed())
		}
	}
}
