package game

import (
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
)

func join(t *testing.T) (*gametest.Match, *gametest.Player) {
	g, err := Hosted()
	if err != nil {
		t.Fatal(err)
	}
	m, err := gametest.New(gametest.Config{Game: g, OnMistake: t.Error, Link: gametest.Link{RTT: 200 * time.Millisecond, Loss: 0.05}})
	if err != nil {
		t.Fatal(err)
	}
	ann, err := m.Join("Ann")
	if err != nil {
		t.Fatal(err)
	}
	return m, ann
}

func TestAnnParriesTheSwingThatSheSees(t *testing.T) {
	m, ann := join(t)
	parried := m.RunUntil(10*time.Second, func() bool {
		f := ann.Frame()
		for _, c := range f.Characters {
			if c.Kind == "monster" {
				ann.Input.Yaw, _ = c.Position.Sub(f.Eye).Angles()
				if c.Section == "heavy" && c.SectionTime > 350*time.Millisecond {
					ann.Input.Held = Guard
				}
			}
		}
		return slices.ContainsFunc(gametest.Events[client.Impact](ann), func(i client.Impact) bool { return i.Parried && !i.Predicted })
	})
	if health := ann.Character().Attribute(ability.Health); !parried || health != 100 {
		t.Errorf("parried: %v; health: %v", parried, health)
	}
}

func TestTheMonsterHuntsAnnThroughHerLives(t *testing.T) {
	m, ann := join(t)
	m.Run(40 * time.Second)
	blows := gametest.Events[client.Impact](ann)
	if kills := len(slices.DeleteFunc(blows, func(i client.Impact) bool { return !i.Killed })); kills < 2 {
		t.Errorf("she was killed %d times", kills)
	}
}
