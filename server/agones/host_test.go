package agones

import (
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/server"
)

func TestPlayersHaveTwoMinutesToArriveByDefault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := server.New(server.Config{Game: &afterblow.Game{}, Open: true, Logger: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		began := time.Now()
		m, err := (&host{server: s}).start(Allocation{ID: "a"}, 1)
		if err != nil {
			t.Fatal(err)
		}
		select {
		case <-m.Done():
		case <-time.After(time.Hour):
		}
		if waited := time.Since(began); waited != 2*time.Minute {
			t.Errorf("waited %v", waited)
		}
	})
}
