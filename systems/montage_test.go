package systems_test

import (
	"testing"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
)

// montage returns what the player sees its own character play.
func (d *duel) montage() string { return d.player.Frame().Character(d.server().ID()).Montage }

func TestInterruptionStopsOnlyTheAbilitysOwnMontage(t *testing.T) {
	for also, want := range map[ability.Button]string{0: "", B: "combo"} {
		d := newDuel(t, game(
			ability.Def{Name: "cast", Button: A, Cast: ticks(30), Montage: "marked", InterruptedBy: []string{"State.Stunned"}},
			ability.Def{Name: "wave", Button: B, Montage: "combo"},
		), gametest.Config{})
		d.on(5, func(c *systems.Character) { c.ApplyEffect("stun", 0) })
		d.play(20, presses(map[int]ability.Button{0: A, 2: also}))
		equal(t, "the montage", d.montage(), want)
	}
}

func TestSecondComboWaitsForTheFirst(t *testing.T) {
	other := swordplay(nil)
	other.Name, other.Button = "other", C
	// The cast is there so that a slot is free.
	d := newDuel(t, game(swordplay(nil), other, ability.Def{Name: "cast", Button: D, Cast: ticks(5)}), gametest.Config{})
	d.play(10, presses(map[int]ability.Button{0: A, 5: C}))
	same(t, "refusals", d.refused(), "other: busy")
}

func TestHeldButtonDoesNotDisplaceAKeptPress(t *testing.T) {
	sword := swordplay(nil)
	sword.Repeat = true
	d := newDuel(t, game(sword), gametest.Config{})
	steps := d.steps()
	d.play(30, func(k int, in *ability.Input) {
		presses(map[int]ability.Button{5: B})(k, in)
		in.Held = A
	})
	same(t, "steps", steps(), "one#1@0", "heavy#2@18")
}
