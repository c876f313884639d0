package systems_test

import (
	"testing"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
)

func TestEventDuringTheCastDoesNotCompleteAnAwait(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "parry", Button: A, Cast: ticks(10), Await: "Struck", Do: count}), gametest.Config{})
	for k, done := range map[int]float32{9: 0, 10: 1} {
		d.on(k, func(c *systems.Character) {
			c.Emit(ability.Event{Tag: "Struck"})
			equal(t, "parries", c.Attribute("Count"), done)
		})
	}
	d.play(15, presses(map[int]ability.Button{0: A}))
}

func TestAbilityThatTriggersItselfRunsElevenTimesEachUnderItsOwnGeneration(t *testing.T) {
	generations := map[components.Generation]bool{}
	d := newDuel(t, game(ability.Def{Name: "echo", Trigger: "Echo", Do: ability.All{count, ability.Func(func(c ability.Context) {
		generations[c.Generation()] = true
		c.Self().Emit(ability.Event{Tag: "Echo"})
	})}}), gametest.Config{})
	d.server().Emit(ability.Event{Tag: "Echo"})
	equal(t, "runs", d.server().Attribute("Count"), 11)
	equal(t, "generations", len(generations), 11)
}
