package arena_test

import (
	"errors"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestTheNextMatchStartsCleanUnlessTheServerIsStopping(t *testing.T) {
	m, err := gametest.New(gametest.Config{Game: arena.New(arena.Options{TickRate: 20}), Settings: afterblow.Settings{Level: "yard"}})
	if err != nil {
		t.Fatal(err)
	}
	ann, _ := m.Join("Ann")
	bob, _ := m.Join("Bob")
	w := m.World()
	until := func(want uint8) {
		t.Helper()
		if !m.RunUntil(2*time.Minute, func() bool { phase, _ := w.Phase(); return phase == want }) {
			t.Fatalf("phase %d never came", want)
		}
	}
	at := func(node string) *geom.Vec3 {
		return &ecs.Get[components.Transform](w.Entities(), w.Named(node)).Position
	}
	win := func() {
		for range arena.RoundsToWin {
			until(arena.Buying)
			_ = client.Send(ann.Client(), arena.Buy{Perk: "boots"})
			until(arena.Round)
			ann.Press(arena.Haste)
			m.Run(time.Second)
			ecs.Get[arena.Score](w.Entities(), w.Match()).Kills[1] = arena.KillsToWin - 1
			w.Hurt(systems.Damage{Attacker: ann.Character(), Target: bob.Character(), Amount: 100})
		}
		until(arena.MatchOver)
	}
	kept := func() [5]bool {
		boots, _ := ann.Character().Effect("boots")
		return [...]bool{
			boots > 0, ann.Character().Cooldown("haste").Charges == 0, at("payload 1").X != 0,
			*ecs.Get[arena.Score](w.Entities(), w.Match()) != arena.Score{}, *ecs.Get[arena.Tally](w.Entities(), ann.Frame().Player) != arena.Tally{},
		}
	}
	win()
	ann.Press(arena.Haste)
	m.Run(time.Second)
	at("payload 1").X = 5
	before := kept()
	if until(arena.Buying); before != [5]bool{true, true, true, true, true} || kept() != [5]bool{} || bob.Character().Attribute(ability.Health) != 100 {
		t.Errorf("of the perk, the cooldown, the payload, the score and the tally, it had %v and keeps %v", before, kept())
	}
	lift := *at("lift 1")
	if m.Run(3 * time.Second); *at("lift 1") == lift {
		t.Error("the lift has stopped")
	}
	arena.Warn(w, time.Hour)
	win()
	if m.Run(arena.PhaseLength[arena.MatchOver] + time.Second); !errors.Is(ann.Err(), client.ErrMatchEnded) || len(m.Mistakes()) > 0 {
		t.Errorf("after the last match the player has %v, and the mistakes are %q", ann.Err(), m.Mistakes())
	}
}
