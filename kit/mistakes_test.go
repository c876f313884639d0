package kit_test

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/anim/mannequin"
	"github.com/afterblow/afterblow/kit"
)

// logged loads a kit, and returns what the loader warned of.
func logged(text string) (string, error) {
	var log bytes.Buffer
	l := kit.Loader{
		Game: &afterblow.Game{Props: props}, Buttons: map[string]ability.Button{}, Logger: slog.New(slog.NewTextHandler(&log, nil)),
		Rigs: map[string]*anim.Rig{"mannequin": mannequin.Rig()},
	}
	for i, name := range strings.Fields("fire jump crouch reload swap drop use buy plant flash smoke left right guard dodge attack heavy heal") {
		l.Buttons[name] = 1 << i
	}
	_, err := l.LoadFS(fstest.MapFS{"k": {Data: []byte(text)}}, "k")
	return log.String(), err
}

func TestALikelySlipLoadsWithAWarningAtItsLine(t *testing.T) {
	const sound = `version: 2
attributes:
  Poise: {initial: 30, max: 30}
  Stamina: {initial: 60, max: 60}
effects:
  burn: {duration: 3s, period: 500ms, damage: 1}
abilities:
  mend: {button: heal, cast: 900ms, do: {heal: 60}}
  step: {trigger: footstep, do: {cue: step}}
  wait: {button: use, await: hit, do: {cue: step}}
  guard: {button: guard, hold: true, guard: {stamina: Stamina, parry: 200ms}}
  dash: {button: dodge, do: {dash: {speed: 18, for: 180ms}}}
  gun: {button: fire, repeat: true, cooldown: {time: 100ms}, do: {shot: {impact: {poise: 5, hit_stop: 40ms, knockback: 1, knockback_for: 250ms}}}}
  own: {trigger: Own.Event, do: {cue: step}}
kinds:
  hero: {rig: mannequin, movement: {lean: 0.3, lean_left: left, lean_right: right}}
projectiles:
  dart: {speed: 20}
`
	for _, test := range [][3]string{
		{"", "", ""},
		{"heal: 60", "heal: -60", "k:8: abilities.mend.do.heal: "},
		{"trigger: footstep", "trigger: footsteps", "k:9: abilities.step.trigger: "},
		{"await: hit", "await: Hit", "k:10: abilities.wait.await: "},
		{"200ms", "200s", "k:11: abilities.guard.guard.parry: its `parry` lasts 200s: was 200ms meant?"},
		{"900ms", "900s", "k:8: abilities.mend.cast: "},
		{"180ms", "180s", "k:12: abilities.dash.do.dash.for: "},
		{"speed: 18, ", "", "k:12: abilities.dash.do"},
		{"100ms", "100s", "k:13: abilities.gun.cooldown.time: "},
		{"40ms", "40s", "k:13: abilities.gun.do.shot.impact.hit_stop: "},
		{"250ms", "250s", "k:13: abilities.gun.do.shot.impact.knockback_for: "},
		{"500ms", "500s", "k:6: effects.burn.period: "},
		{"initial: 30, ", "", "k:3: attributes.Poise: "},
		{"initial: 60, ", "", "k:4: attributes.Stamina: "},
		{"initial: 60, max: 60}\neffects:", "max: 60}\neffects:\n  rest: {add: {Stamina: 5}}", "k:4: attributes.Stamina: "},
		{"initial: 60, max: 60}\neffects:\n  burn: {duration: 3s, period: 500ms, damage: 1}\nabilities:",
			"max: 60}\neffects:\n  rest: {add: {Stamina: 5}}\nabilities:\n  rest: {button: swap, do: {apply: rest}}", ""},
		{"damage: 1}", "modifiers: {MoveSpeed: 0.5}}", `k:6: effects.burn.modifiers.MoveSpeed: `},
		{"damage: 1}", "modifiers: {MoveSpeed.Mud: 0.5}}", `the nearest is \"Modifier.MoveSpeed.Mud\"`},
		{"damage: 1}", "modifiers: {Modifier.MoveSpeed.Mud: 0.5, Luck: 2}}", ""},
		{"damage: 1}", "grants: [Invulnerable]}", `the nearest is \"State.Invulnerable\"`},
		{"effects:", "  health: {max: 200}\neffects:", "k:5: attributes.health"},
		{"effects:", "  move_speed: {max: 9}\neffects:", "k:5: attributes.move_speed"},
		{"effects:", "  Health: {max: 200}\neffects:", ""},
		{"3s, period: 500ms, damage: 1", "endless, add: {Stamina: 2}", "k:6: effects.burn.duration: "},
		{"3s, period: 500ms,", "endless,", "k:6: effects.burn.duration: "},
		{"3s, period: 500ms, damage: 1", "endless, add: {Stamina: 2}, bonus: {Poise: 5}", ""},
		{"{speed: 20}", "{radius: 1}", "k:18: projectiles.dart: "},
		{"{speed: 20}", "{gravity: 10}", ""},
		{"button: dodge,", "button: dodge, cost: {Stamina: -1},", "k:12: abilities.dash.cost.Stamina: "},
		{"lean_right: right", "lean_right: left", "k:16: kinds.hero.movement.lean_right: "},
	} {
		log, err := logged(strings.Replace(sound, test[0], test[1], 1))
		if err != nil || !strings.Contains(log, test[2]) || strings.Count(log, "\n") != min(len(test[2]), 1) {
			t.Errorf("%q for %q: got %v and %q, want a warning of %q", test[1], test[0], err, log, test[2])
		}
	}
}

func TestAMistakeInAComboNamesWhatWasMeantAndOnlyAKindThatHasIt(t *testing.T) {
	const sound = `version: 2
abilities:
  claw: {button: attack, combo: {montage: combo, socket: weapon, steps: [{section: heavy, impact: {damage: 1}}]}}
kinds:
  hero: {rig: mannequin, abilities: []}
  monster: {rig: mannequin, abilities: [claw]}
`
	for _, test := range [][3]string{
		{"heavy", "hevy", `on kind "monster", the montage "combo" has no section "hevy"; the nearest is "heavy"`},
		{"weapon", "wepon", `on kind "monster", the rig has no socket "wepon"; the nearest is "weapon"`},
		{"montage: combo", "montage: comb", `the montage "comb"; the nearest is "combo"`},
		{"damage: 1", "knockback: 3", "impact.knockback: `knockback` needs a `knockback_for`"},
	} {
		if _, err := logged(strings.Replace(sound, test[0], test[1], 1)); err == nil || !strings.HasSuffix(err.Error(), test[2]) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want only %s", test[1], err, test[2])
		}
	}
}

// Each value of the manual's kits is spoilt in turn, with every key on a line of its own.
func TestAValueThatIsOutOfRangeIsReportedAtItsOwnLine(t *testing.T) {
	reported := 0
	for _, page := range []string{"shooter.md", "melee.md"} {
		var text string
		for _, block := range regexp.MustCompile("(?s)\x60\x60\x60yaml\r?\n(.*?)\x60\x60\x60").FindAllStringSubmatch(string(must(os.ReadFile("../docs/"+page))), -1) {
			text += block[1]
		}
		reported += spoilEach(t, text)
	}
	if reported += spoilEach(t, string(must(os.ReadFile("testdata/numbers.yaml")))); reported < 200 {
		t.Errorf("only %d values were refused", reported)
	}
}

func spoilEach(t *testing.T, text string) (reported int) {
	var root yaml.Node
	must(0, yaml.Unmarshal([]byte(text), &root))
	var unfold func(*yaml.Node)
	unfold = func(n *yaml.Node) {
		n.Style = 0
		for _, child := range n.Content {
			unfold(child)
		}
	}
	unfold(&root)
	lines := strings.Split(string(must(yaml.Marshal(&root))), "\n")
	if log, err := logged(strings.Join(lines, "\n")); err != nil {
		t.Fatal(log, err)
	}
	number := regexp.MustCompile(`: [0-9.]+(m?s)?$`)
	for i, line := range lines {
		found := number.FindStringSubmatch(line)
		if found == nil || i == 0 {
			continue
		}
		for _, bad := range map[bool][]string{false: {"-7", "3000000"}, true: {"2h"}}[found[1] != ""] {
			spoilt := slices.Clone(lines)
			spoilt[i] = number.ReplaceAllString(line, ": "+bad)
			_, err := logged(strings.Join(spoilt, "\n"))
			if mistakes, ok := errors.AsType[kit.Mistakes](err); ok {
				if reported++; !slices.ContainsFunc(mistakes, func(m kit.Mistake) bool { return m.Line == i+1 }) {
					t.Errorf("%q on line %d: %v", strings.TrimSpace(spoilt[i]), i+1, err)
				}
			}
		}
	}
	return reported
}
