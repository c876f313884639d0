package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestAButtonThatBranchesOneStepCancelsAnother(t *testing.T) {
	roll := ability.Def{Name: "roll", Button: B, BlockedBy: []string{"State.Swinging"}, Do: count}
	for name, c := range map[string]struct {
		edit           func(*ability.Combo)
		at             map[int]ability.Button
		rolls, refused int
	}{
		"a step that it cancels":  {func(c *ability.Combo) { c.Steps[2].CancelledBy = []string{"roll"} }, map[int]ability.Button{0: A, 5: A, 25: A, 60: B}, 1, 0},
		"a step that blocks it":   {nil, map[int]ability.Button{0: A, 5: A, 25: A, 60: B}, 0, 1},
		"a step that it branches": {func(c *ability.Combo) { c.Steps[0].CancelledBy = []string{"roll"} }, map[int]ability.Button{0: A, 25: B}, 0, 0},
		"a branch that missed its hit": {func(c *ability.Combo) {
			c.Steps[0].CancelledBy, c.Steps[0].Next[1].NeedsHit = []string{"roll"}, true
		}, map[int]ability.Button{0: A, 25: B}, 1, 0},
		"a branch past the longest chain": {func(c *ability.Combo) {
			c.Steps[0].CancelledBy, c.MaxLength = []string{"roll"}, 1
		}, map[int]ability.Button{0: A, 25: B}, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDuel(t, game(swordplay(c.edit), roll), gametest.Config{Link: rtt(100 * ms)})
			d.play(130, presses(c.at))
			equal(t, "rolls", int(d.server().Attribute("Count")), c.rolls)
			equal(t, "refusals that the player heard", len(eventsOf[client.Refusal](d)), c.refused)
			d.agreed()
		})
	}
}

func TestNoPlayRateSkipsAWindow(t *testing.T) {
	for name, c := range map[string]struct {
		buffer time.Duration
		repeat bool
		script func(int, *ability.Input)
	}{
		"a kept press":                 {0, false, presses(map[int]ability.Button{0: A, 1: A})},
		"a held button":                {0, true, func(k int, in *ability.Input) { in.Held = A * ability.Button(1-min(k/6, 1)) }},
		"mashing, with a short buffer": {ms, false, func(k int, in *ability.Input) { in.Pressed = A * ability.Button(1-min(k/6, 1)) }},
	} {
		for rate := float32(2); rate <= 3; rate += 0.125 {
			t.Run(fmt.Sprint(name, " at ", rate), func(t *testing.T) {
				combo := swordplay(func(k *ability.Combo) { k.Window, k.Buffer, k.MaxLength = 50*ms, c.buffer, 2 })
				combo.Repeat, combo.Do = c.repeat, ability.Func(func(x ability.Context) { x.Self().SetMontageRate(rate) })
				g := game(combo)
				g.TickRate = 30
				d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
				d.play(40, c.script)
				equal(t, "steps", d.Stats().ComboSteps, 2)
				d.agreed()
			})
		}
	}
}

func TestOneClickIsOneSwingOfAComboThatRepeats(t *testing.T) {
	for held, swings := range map[time.Duration]uint64{20 * ms: 1, 60 * ms: 1, 120 * ms: 1, 400 * ms: 2} {
		combo := swordplay(nil)
		combo.Repeat = true
		g := game(combo)
		g.TickRate = 128
		d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
		d.player.Input.Held = A
		d.Run(held)
		d.player.Input.Held = 0
		d.agreed()
		equal(t, fmt.Sprint("swings after ", held), d.Stats().ComboSteps, swings)
	}
}

func TestAHoldEndsAtAReleaseBetweenTwoCommands(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "bow", Button: A, Hold: true, Do: count}), gametest.Config{Link: rtt(100 * ms)})
	d.play(40, func(k int, in *ability.Input) {
		if in.Held = A; k == 20 {
			in.Pressed = A
		}
	})
	d.player.Input.Held = 0
	d.agreed()
	equal(t, "arrows", d.server().Attribute("Count"), 2)
}

func TestAServerSystemReadsEachPressOnceWhereverItRuns(t *testing.T) {
	g, read := game(), map[string]int{}
	g.TickRate = 128
	for _, s := range []systems.System{
		{Name: "first", Before: ecs.Input}, {Name: "among the commands", After: ecs.Ability}, {Name: "last"},
	} {
		s.Server = func(w *systems.World) func() {
			return func() {
				for c := range w.Characters() {
					if c.Input().Pressed&A != 0 {
						read[s.Name]++
					}
				}
			}
		}
		g.Systems = append(g.Systems, s)
	}
	d := newDuel(t, g, gametest.Config{Link: transport.Link{RTT: 120 * ms, Jitter: 20 * ms, Loss: 0.03}})
	for range 500 {
		d.player.Press(A)
		d.Run(37 * ms)
	}
	d.agreed()
	for _, s := range g.Systems {
		equal(t, s.Name, read[s.Name], 500)
	}
}

func TestACastThatCanNoLongerPayIsRefusedAloud(t *testing.T) {
	d := newDuel(t, game(
		ability.Def{Name: "meteor", Button: A, Cast: ticks(30), Cost: ability.Amounts{"Mana": 80}, Do: count},
		ability.Def{Name: "spark", Button: B, Cost: ability.Amounts{"Mana": 50}},
	), gametest.Config{Link: rtt(100 * ms)})
	d.play(60, presses(map[int]ability.Button{0: A, 10: B}))
	d.Run(time.Second)
	var heard []string
	for _, r := range eventsOf[client.Refusal](d) {
		heard = append(heard, fmt.Sprint(r.Ability, " ", r.Reason, " ", r.Over))
	}
	same(t, "refusals", heard, "meteor cannot afford Mana")
}
