package systems_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// steps returns each section and the command on which it began, failing unless
// both sides have the same.
func (d *duel) steps() func() []string {
	earlier, sections := d.afterCommand, map[bool]map[int]string{false: {}, true: {}}
	d.afterCommand = func(k int, c *systems.Character, server bool) {
		if earlier != nil {
			earlier(k, c, server)
		}
		if step, _ := c.Combo(); d.script != nil {
			sections[server][k] = fmt.Sprint(step.Section, "#", step.Length)
		}
	}
	return func() (began []string) {
		for k := 0; sections[true][k] != ""; k++ {
			equal(d.t, fmt.Sprint("the client's section after command ", k), sections[false][k], sections[true][k])
			if sections[true][k] != sections[true][k-1] {
				began = append(began, fmt.Sprint(sections[true][k], "@", k))
			}
		}
		return began
	}
}

func TestComboWindowAndBufferAreExact(t *testing.T) {
	for press, next := range map[int]string{11: "#0@40", 12: "two#2@18", 17: "two#2@18", 30: "two#2@30", 31: "#0@40"} {
		link := transport.Link{RTT: 120 * ms, Jitter: 40 * ms}
		d := newDuel(t, game(swordplay(func(c *ability.Combo) { c.Window, c.Buffer = ticks(12), ticks(6) })), gametest.Config{Link: link, Seed: uint64(press)})
		steps := d.steps()
		d.play(50, func(k int, in *ability.Input) {
			presses(map[int]ability.Button{0: A, press: A})(k, in)
			// Four ticks are two sends, each way.
			if link.Loss = 0; k > press && k <= press+4 {
				link.Loss = 1
			}
			d.player.SetLink(link)
		})
		same(t, fmt.Sprint("a press at ", press), steps(), "one#1@0", next)
		d.agreed()
	}
}

func TestComboRules(t *testing.T) {
	type taps = map[int]ability.Button
	for name, test := range map[string]struct {
		edit    func(*ability.Combo)
		presses taps
		want    []string
	}{
		"any press in the step is kept, and many advance once": {nil, taps{0: A, 1: A, 3: A, 17: A}, []string{"one#1@0", "two#2@18", "#0@58"}},
		"the window stays open to the end":                     {nil, taps{0: A, 40: A}, []string{"one#1@0", "two#2@40", "#0@80"}},
		"a press in the last step is not kept for the next":    {nil, taps{0: A, 2: A, 20: A, 50: A}, []string{"one#1@0", "two#2@18", "three#3@36", "#0@76"}},
		"the heavy button branches":                            {nil, taps{0: A, 5: B}, []string{"one#1@0", "heavy#2@18", "#0@58"}},
		"a loop ends at the maximum length": {func(c *ability.Combo) {
			c.Steps[0].Next[0].Section, c.MaxLength = "one", 3
		}, taps{0: A, 2: A, 20: A, 40: A}, []string{"one#1@0", "one#2@18", "one#3@36", "#0@76"}},
		"a dash cuts in only once the window is open": {func(c *ability.Combo) {
			c.Steps[0].CancelledBy = []string{"dash"}
		}, taps{0: A, 10: C, 22: C}, []string{"one#1@0", "#0@22"}},
		"and not where the step does not allow it": {nil, taps{0: A, 22: C}, []string{"one#1@0", "#0@40"}},
		"a step that needs a hit stays shut": {func(c *ability.Combo) {
			c.Steps[0].Next[0].NeedsHit = true
		}, taps{0: A, 5: A}, []string{"one#1@0", "#0@40"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDuel(t, game(swordplay(test.edit), ability.Def{Name: "dash", Button: C, BlockedBy: []string{"State.Swinging"}}),
				gametest.Config{Link: transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}})
			steps := d.steps()
			d.play(90, presses(test.presses))
			same(t, "steps", steps(), test.want...)
			equal(t, "swinging at the end", d.server().Has("State"), false)
			d.agreed()
		})
	}
}

func TestStunEndsAComboAndItsBufferedPress(t *testing.T) {
	d := newDuel(t, game(swordplay(nil)), gametest.Config{Link: rtt(200 * ms)})
	d.on(12, func(c *systems.Character) { c.ApplyEffect("stun", 0) })
	steps := d.steps()
	d.play(120, presses(map[int]ability.Button{0: A, 5: A, 60: A}))
	if got := slices.DeleteFunc(steps(), func(s string) bool { return s[0] == '#' }); !slices.Equal(got, []string{"one#1@0", "one#1@60"}) {
		t.Errorf("steps: %v", got)
	}
}

func TestNotifiesFireOnceAtAnyRateInEveryMode(t *testing.T) {
	for rate, want := range map[float32][]string{
		0.5: {"first@0", "seventh@13", "last@79"}, 1: {"first@0", "seventh@6", "last@39"}, 3: {"first@0", "seventh@2", "last@13"},
	} {
		for name, mode := range modes {
			g := game(ability.Def{Name: "wave", Button: A, Montage: "marked", Do: ability.Func(func(c ability.Context) {
				c.Self().SetMontageRate(rate)
			})})
			if mode == systems.Capsule {
				g.Kinds = []afterblow.Kind{{Name: "baked", Rig: dummy.WithoutClips()}}
			}
			d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms), Settings: afterblow.Settings{Rewind: mode}})
			var fired []string
			d.afterCommand = func(k int, c *systems.Character, server bool) {
				for _, n := range c.Notifies() {
					if server {
						fired = append(fired, fmt.Sprint(n.Name, "@", k))
					}
				}
			}
			d.play(100, presses(map[int]ability.Button{0: A}))
			same(t, fmt.Sprint(name, " at rate ", rate), fired, want...)
			d.agreed()
		}
	}
}

func TestHeldMontageHoldsItsWindows(t *testing.T) {
	rate := func(name string, b ability.Button, rate float32) ability.Def {
		return ability.Def{Name: name, Button: b, Do: ability.Func(func(c ability.Context) { c.Self().SetMontageRate(rate) })}
	}
	d := newDuel(t, game(swordplay(nil), rate("hold", C, 0), rate("go", D, 1)), gametest.Config{Link: rtt(100 * ms)})
	target := d.monster(geom.Vec3{X: 0.6, Z: 1.4}) // late in the sweep
	steps := d.steps()
	d.on(36, func(*systems.Character) { equal(t, "health during the hold", target.Attribute(ability.Health), 100) })
	d.on(47, func(*systems.Character) { equal(t, "health after it", target.Attribute(ability.Health), 90) })
	d.play(100, presses(map[int]ability.Button{0: A, 7: C, 20: A, 37: D}))
	same(t, "steps", steps(), "one#1@0", "two#2@48", "#0@88")
	d.agreed()
}

func TestLateJoinerSeesTheSectionAtItsTime(t *testing.T) {
	d := newDuel(t, game(swordplay(func(c *ability.Combo) { c.Steps[1].Next[0].Section = "one" })), gametest.Config{Link: rtt(100 * ms)})
	fighter := d.monster(geom.Vec3{X: 20})
	type moment struct {
		section string
		at      time.Duration
	}
	past := map[uint32]moment{}
	d.afterTick = func(int, *systems.Character) {
		step, _ := fighter.Combo()
		past[d.World().Tick()] = moment{step.Section, time.Duration(step.Progress * float32(ticks(40)))}
		fighter.Drive(ability.Input{Pressed: A})
	}
	d.Run(time.Second)
	late, err := d.Join("late")
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string]int{}
	late.OnFrame = func(f *client.Frame) {
		c, from := f.Character(fighter.ID()), past[f.Moment.Tick&^1] // snapshots are of the even ticks
		sections[c.Section]++
		equal(t, "section", c.Section, from.section)
		near(t, "seconds into it", float32(c.SectionTime.Seconds()), float32((from.at + ticks(1)).Seconds()), 1.1/60)
	}
	d.Run(2 * time.Second)
	if sections["one"] == 0 || sections["two"] == 0 {
		t.Errorf("saw %v", sections)
	}
}

func TestRootMotionMovesTheCharacter(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "lunge", Button: A, Montage: "lunge"}), gametest.Config{Link: rtt(100 * ms)})
	d.on(29, func(c *systems.Character) { near(t, "distance", c.Position().Z, 2, 0.02) })
	d.play(40, presses(map[int]ability.Button{0: A}))
	d.agreed()
}

func TestCatchingUpWaitsForEachVerdict(t *testing.T) {
	d := newDuel(t, game(swordplay(nil)), gametest.Config{Link: rtt(50 * ms)})
	tickOf := map[int]uint32{}
	d.afterCommand = func(k int, _ *systems.Character, server bool) {
		if server {
			tickOf[k] = d.World().Tick()
		}
	}
	d.play(40, func(k int, in *ability.Input) {
		if link, ok := map[int]transport.Link{0: rtt(450 * ms), 12: rtt(50 * ms)}[k]; ok {
			d.player.SetLink(link)
		}
		presses(map[int]ability.Button{0: A})(k, in)
	})
	var doubled []int
	for k := range 30 {
		if tickOf[k] == tickOf[k+1] {
			doubled = append(doubled, k)
		}
	}
	// Commands 5 to 13 sweep the sword.
	if len(doubled) < 4 || slices.ContainsFunc(doubled, func(k int) bool { return k >= 5 && k <= 13 }) {
		t.Errorf("another command ran in the same tick after %v", doubled)
	}
}
