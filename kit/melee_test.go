package kit_test

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/kit"
	"github.com/afterblow/afterblow/systems"
)

const (
	guardButton ability.Button = 1 << iota
	dodgeButton
	attackButton
)

// playPage starts a match, on a bad link, of the kit that a page of the manual has in pieces.
func playPage(t *testing.T, l kit.Loader, page string, edits ...string) *gametest.Match {
	t.Helper()
	var text string
	for _, block := range regexp.MustCompile("(?s)\x60\x60\x60yaml\r?\n(.*?)\x60\x60\x60").FindAllStringSubmatch(string(must(os.ReadFile("../docs/"+page))), -1) {
		text += block[1]
	}
	g, err := l.LoadFS(fstest.MapFS{"k": {Data: []byte(strings.NewReplacer(edits...).Replace(text))}}, "k")
	if err != nil {
		t.Fatal(err)
	}
	return must(gametest.New(gametest.Config{Game: g, Link: gametest.Link{RTT: 150 * ms, Loss: 0.05}, RunTwice: true, OnMistake: t.Error}))
}

// fencers is the manual's kit for melee, and two players who face each other on a bad link.
type fencers struct {
	*gametest.Match
	t                  *testing.T
	attacker, defender *gametest.Player
}

func newFencers(t *testing.T, apart float32, edits ...string) *fencers {
	t.Helper()
	l := kit.Loader{
		Buttons: map[string]ability.Button{"guard": guardButton, "dodge": dodgeButton, "attack": attackButton},
		Rigs:    map[string]*anim.Rig{"mannequin": mannequin.Rig()},
		Game: &afterblow.Game{Systems: []systems.System{{Name: "spawn", Server: func(w *systems.World) func() {
			var z float32
			w.OnRoster(func(p *systems.Player, _ systems.RosterChange) {
				w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{Z: z}})
				z += apart
			})
			return nil
		}}}},
	}
	f := &fencers{t: t, Match: playPage(t, l, "melee.md", edits...)}
	f.attacker, f.defender = must(f.Join("ann")), must(f.Join("bob"))
	f.defender.Input.Yaw = math.Pi
	f.Run(time.Second)
	t.Cleanup(func() {
		if wrong := f.Mispredictions(); len(wrong) > 0 {
			t.Errorf("corrections: %v", wrong)
		}
	})
	return f
}

// strike has the attacker swing once, and returns what the server says came of it, and who was stunned.
func (f *fencers) strike(meanwhile func()) string {
	f.attacker.Press(attackButton)
	var stunned [2]bool
	for range 300 {
		if f.Run(10 * ms); meanwhile != nil {
			meanwhile()
		}
		for i, p := range []*gametest.Player{f.attacker, f.defender} {
			stunned[i] = stunned[i] || p.Character().Has("State.Stunned")
		}
	}
	all := gametest.Events[client.Impact](f.attacker)
	if len(all) == 0 {
		return "missed"
	}
	i, words := all[len(all)-1], []string{}
	for word, is := range map[string]bool{
		"blocked": i.Blocked, "guarded": i.Guarded, "parried": i.Parried, "broken": i.GuardBroken, "staggered": stunned[0], "stunned": stunned[1],
	} {
		if is {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return strings.TrimSpace(fmt.Sprint(i.Amount, " ", strings.Join(words, " ")))
}

// atWindUp presses a button of the defender's as it sees the blade about to come down.
func (f *fencers) atWindUp(b ability.Button) func() {
	pressed := false
	return func() {
		if c := f.defender.Frame().Character(f.attacker.Character().ID()); c.SectionTime > 380*ms && !pressed {
			f.defender.Input.Held, pressed = b, true
		}
	}
}

func TestAGuardPaysStaminaUntilItBreaks(t *testing.T) {
	f := newFencers(t, 1.5)
	f.defender.Input.Held = guardButton
	f.Run(time.Second)
	same(t, []string{f.strike(nil), f.strike(nil)}, []string{"0 blocked guarded", "0 blocked guarded"})
	same(t, f.defender.Character().Attribute("Stamina"), float32(10))
	same(t, f.strike(nil), "20 broken stunned")
	_, up := f.defender.Character().Casting()
	same(t, up, false)
}

func TestAGuardCoversOnlyWhatItSays(t *testing.T) {
	for want, edits := range map[string][][]string{
		"20":        {{"arc: 1.2", "arc: 1.2, stops: [shots, bursts]"}, {"damage: 20", "damage: 20, unblockable: true"}, nil},
		"5 guarded": {{"arc: 1.2", "arc: 1.2, passes: 0.25"}, {"arc: 1.2", "arc: 1.2, passes: 0.25", "when_seen", "health_first"}},
	} {
		for _, edit := range edits {
			f := newFencers(t, 1.5, edit...)
			if f.defender.Input.Held = guardButton; edit == nil {
				f.defender.Input.Yaw = math.Pi - 1.6
			}
			f.Run(time.Second)
			same(t, f.strike(nil), want)
		}
	}
}

func TestAParryStaggersTheAttackerAndCostsNothing(t *testing.T) {
	f := newFencers(t, 1.5)
	same(t, f.strike(f.atWindUp(guardButton)), "0 blocked parried staggered")
	same(t, f.defender.Character().Attribute("Stamina"), float32(50))
}

func TestInvulnerableFramesCountOnTheDefendersClock(t *testing.T) {
	f := newFencers(t, 1.5)
	same(t, f.strike(f.atWindUp(dodgeButton)), "0 blocked")
}

func TestPoiseShrugsOffAStunUntilItRunsOut(t *testing.T) {
	for _, lands := range []string{"when_seen", "health_first"} {
		f := newFencers(t, 1.5, "when_seen", lands)
		same(t, []string{f.strike(nil), f.strike(nil), f.strike(nil)}, []string{"20", "20 stunned", "20"})
	}
}

func TestHitStopFreezesBothForItsTime(t *testing.T) {
	f := newFencers(t, 1.5)
	var frozen [2]int
	var last [2]anim.State
	for i, p := range []*gametest.Player{f.attacker, f.defender} {
		var command uint32
		p.OnFrame = func(frame *client.Frame) {
			id := frame.Self.ID()
			if now := ecs.Get[components.Clock](frame.Entities, id).Command; now != command {
				state := ecs.Get[components.Animation](frame.Entities, id).State
				if state == last[i] {
					frozen[i] += int(now - command)
				}
				command, last[i] = now, state
			}
		}
	}
	f.strike(nil)
	for _, commands := range frozen {
		if commands < 10 || commands > 11 { // 80 ms at 128 Hz, of which a frame may show one with its neighbour
			t.Errorf("the two were frozen for %v commands", frozen)
		}
	}
}

func TestAChargedAttackKeepsItsPoseWhileItIsHeld(t *testing.T) {
	f := newFencers(t, 1.5)
	f.attacker.Input.Held = attackButton
	f.Run(5 * time.Second)
	seen := f.defender.Frame().Character(f.attacker.Character().ID())
	same(t, []any{seen.Section, seen.SectionTime.Round(5 * ms), f.defender.Character().Attribute(ability.Health)}, []any{"heavy", 380 * ms, float32(100)})
	f.attacker.Input.Held = 0
	f.Run(time.Second)
	same(t, f.defender.Character().Attribute(ability.Health), float32(80))
}

// sections lists those that the server plays for the attacker, in a hold and after it.
func (f *fencers) sections(held time.Duration) (played []string) {
	var plays uint8
	f.attacker.Input.Held = attackButton
	for began := f.Elapsed(); f.Elapsed()-began < held+3*time.Second; f.Run(5 * ms) {
		if f.Elapsed()-began >= held {
			f.attacker.Input.Held = 0
		}
		if s := ecs.Get[components.Animation](f.World().Entities(), f.attacker.Character().ID()).State; s.Plays != plays {
			plays, played = s.Plays, append(played, mannequin.Rig().Montages()[0].Sections[s.Section].Name)
		}
	}
	return played
}

func TestASustainedSectionLoopsOrHoldsAndThenGoesOn(t *testing.T) {
	const sustain, steps = "section: heavy, at: 380ms", "      steps:\n"
	windUp := steps + "        - {section: light1, next: [{section: heavy}]}\n"
	same(t, newFencers(t, 9, sustain, "section: light1, loop: true", steps, windUp).sections(1300*ms), []string{"light1", "light1", "light1", "heavy"})
	same(t, newFencers(t, 9, sustain, "section: light1", steps, windUp).sections(3*time.Second), []string{"light1", "heavy"})

	plain := "  charge: {button: attack, hold: true, montage: combo, sustain: {section: light2, loop: %v}}\n  sword:\n    button: dodge"
	const sword = "  sword:\n    button: attack"
	same(t, newFencers(t, 9, sword, fmt.Sprintf(plain, true)).sections(1300*ms), []string{"light1", "light2", "light2", "light3", "heavy"})
	f := newFencers(t, 9, sword, fmt.Sprintf(plain, false))
	f.attacker.Input.Held = attackButton
	f.Run(4 * time.Second)
	same(t, f.attacker.Frame().Character(f.attacker.Character().ID()).Section, "light2")
}

func TestAWarpReachesATargetThatRunsAsTheAttackerSawIt(t *testing.T) {
	for _, section := range []string{"heavy", "light1"} { // with root motion, and in place
		f := newFencers(t, 3, "section: heavy", "section: "+section, "at: 380ms", "at: 100ms")
		f.defender.Input.Strafe, f.attacker.Input.Yaw = 0.25, 0.3
		var gap float32
		same(t, f.strike(func() {
			frame := f.attacker.Frame()
			if own := frame.Character(frame.Self.ID()); own.Section == section && gap == 0 && own.SectionTime >= map[string]time.Duration{"heavy": 400 * ms, "light1": 180 * ms}[section] {
				gap = frame.Character(f.defender.Character().ID()).Position.Sub(own.Position).Len()
			}
		}), "20")
		if gap < 1 || gap > 1.2 {
			t.Errorf("%s: it stopped %v m short", section, gap)
		}
	}
	same(t, newFencers(t, 3, "range: 4", "range: 1").strike(nil), "missed")
}

func TestAWarpFacesATargetOffTheAimUntilTheBladeHasPassed(t *testing.T) {
	for _, yaw := range []float32{-0.6, -0.35, 0.35, 0.6} {
		f := newFencers(t, 3)
		f.attacker.Input.Yaw = yaw
		same(t, f.strike(nil), "20")
	}
}
