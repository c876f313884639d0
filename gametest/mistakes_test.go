package gametest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
)

// Each side has a game whose system "vandal" makes a mistake there, and only there.
var vandals = map[string]systems.System{
	"server": {Name: "vandal", Server: func(w *systems.World) func() {
		return func() { w.Entities().Despawn(w.Match()) }
	}},
	"client": {Name: "vandal", Predicted: func(w *systems.World) func(*systems.Character) {
		return func(*systems.Character) { w.Entities().Despawn(w.Entities().Spawn()) }
	}},
}

func playVandal(t *testing.T, vandal systems.System, config gametest.Config) {
	config.Game = &afterblow.Game{Systems: []systems.System{vandal, {Name: "spawn", Server: func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, _ systems.RosterChange) { w.SpawnCharacter(systems.Spawn{Player: p}) })
		return nil
	}}}}
	m, err := gametest.New(config)
	if err == nil {
		_, err = m.Join("Ann")
	}
	if err != nil {
		t.Fatal(err)
	}
	m.Run(time.Second)
}

func TestMistakeFailsATestThatDoesNotLookForIt(t *testing.T) {
	for side, vandal := range vandals {
		t.Run(side, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, `system "vandal"`) {
					t.Errorf("the test ended with %s", got)
				}
			}()
			playVandal(t, vandal, gametest.Config{})
		})
	}
}

func TestOnMistakeIsToldOfEachSortOnce(t *testing.T) {
	for side, vandal := range vandals {
		var told []any
		playVandal(t, vandal, gametest.Config{OnMistake: func(mistake ...any) { told = append(told, mistake...) }})
		if len(told) != 1 || !strings.HasPrefix(fmt.Sprint(told...), `system "vandal"`) {
			t.Errorf("of a mistake on the %s the test is told %q", side, told)
		}
	}
}
