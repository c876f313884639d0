package kit_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/kit"
)

const (
	Fire ability.Button = 1 << iota
	Alt

	ms = time.Millisecond
)

type Blink struct {
	Distance float32 `doc:"In metres."`
	Towards  geom.Vec3
	OnArrive ability.Action
}

func (Blink) Do(ability.Context) {}

var loader = kit.Loader{
	Buttons: map[string]ability.Button{"fire": Fire, "alt": Alt},
	Actions: map[string]ability.Action{"blink": Blink{Distance: 5}, "taunt": ability.Func(func(ability.Context) {})},
}

// load takes a kit, then the name and the text of each other file.
func load(text string, others ...string) (*afterblow.Game, error) {
	fsys := fstest.MapFS{"kit.yaml": {Data: []byte(text)}}
	for i := 0; i < len(others); i += 2 {
		fsys[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	return loader.LoadFS(fsys, "kit.yaml")
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v\nwant\n%+v", got, want)
	}
}

const sample = `version: 1
slots:
  hand: {button: [fire, alt]}
attributes:
  Ammo: {initial: 30, max: 30, visibility: owner}
effects:
  burn: {duration: 1.5s, period: 250ms, damage: 2, grants: State.Burning}
  aura: {duration: endless}
abilities:
  gun:
    template: true
    repeat: true
    cost: {Ammo: 1, Health: 2}
    cooldown: {time: 100ms, charges: 2}
    do:
      shot: {range: 50, targets: [allies, bodies], impact: {damage: 6, effects: [burn]}}
  pistol:
    extends: gun
    cost: {Health: null}
    cooldown: {time: 1m30s}
    do: {shot: {impact: {damage: 9}}}
  hop:
    extends: pistol
    button: alt
    repeat: no
    cost: null
    do:
      - blink: {towards: {y: 1}, on_arrive: {heal: 5}}
      - equip: {slot: hand, ability: pistol}
kinds:
  scout: {abilities: [], slots: {hand: hop}, movement: {jump_speed: 8}}
`

func TestAKitMakesWhatGoWould(t *testing.T) {
	g := must(load(sample))
	cooldown := ability.Cooldown{Time: 90 * time.Second, Charges: 2}
	same(t, g.Slots, []ability.Slot{{Name: "hand", Button: Fire | Alt}})
	same(t, g.Attributes, []ability.Attribute{{Name: "Ammo", Initial: 30, Max: 30, Visibility: ecs.Owner}})
	same(t, g.Effects, []ability.Effect{
		{Name: "burn", Duration: 1500 * ms, Period: 250 * ms, Damage: 2, Grants: []string{"State.Burning"}}, {Name: "aura", Duration: ability.Endless},
	})
	same(t, g.Abilities, []ability.Def{{
		Name: "pistol", Repeat: true, Cost: ability.Amounts{"Ammo": 1}, Cooldown: cooldown,
		Do: ability.Shot{Range: 50, Targets: ability.Allies | ability.Bodies, Impact: ability.Impact{Damage: 9, Effects: []string{"burn"}}},
	}, {
		Name: "hop", Button: Alt, Cooldown: cooldown,
		Do: ability.All{Blink{Distance: 5, Towards: geom.Vec3{Y: 1}, OnArrive: ability.Heal(5)}, ability.Equip{Slot: "hand", Ability: "pistol"}},
	}})
	same(t, g.Kinds, []afterblow.Kind{{Name: "scout", Abilities: []string{}, Slots: map[string]string{"hand": "hop"}, Movement: afterblow.Movement{JumpSpeed: 8}}})
}

func TestAKitReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := must(load(sample))
	for name, text := range map[string]string{
		"on Windows": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"loosely":    strings.NewReplacer("250ms", "250 ms", "damage: 6", `damage: "6"`, "true", "Yes", "charges: 2", "charges: 2.0").Replace(sample),
	} {
		t.Run(name, func(t *testing.T) { same(t, must(load(text)), want) })
	}
	g := must(load("{\n\t\"version\": 1,\n\t\"effects\": {\"aura\": {\"duration\": \"endless\"}}\n}"))
	same(t, g.Effects, want.Effects[1:])
}

func TestAKitNamesAGamesFilter(t *testing.T) {
	l := kit.Loader{Filters: map[string]ability.Filter{"anyone": func(ability.Candidate) bool { return true }}}
	g := must(l.LoadFS(fstest.MapFS{"k": {Data: []byte("version: 1\nprojectiles: {dart: {filter: anyone}}")}}, "k"))
	same(t, g.Projectiles[0].Filter(nil), true)
}

func TestAKitSpansFiles(t *testing.T) {
	g := must(load("version: 1\ninclude: [heroes/a.yaml, common.yaml]\neffects: {c: {extends: a}}",
		"heroes/a.yaml", "version: 1\ninclude: ..\\common.yaml\neffects: {a: {extends: base, damage: 2}}",
		"common.yaml", "version: 1\ninclude: kit.yaml\neffects: {base: {template: true, duration: 1s}}"))
	same(t, g.Effects, []ability.Effect{{Name: "a", Duration: time.Second, Damage: 2}, {Name: "c", Duration: time.Second, Damage: 2}})
}

func TestEveryMistakeComesAtOnceWithItsPlace(t *testing.T) {
	_, err := load(`version: 1
include: more.yaml
abilities:
  rifle:
    button: fier
    cooldown: {tme: 1s}
    cast: 250
    cost: {Helth: 1}
    timeout:
  nuke:
    button: alt
    do:
      - shot:
          pellets: 9999
          radius: 1
          spread: -2
          impact:
            effects: [brun]
      - apply: brun
      - hael: 5
  idle: {extends: rifel}
  lost: {cast: 1s}
`, "more.yaml", "version: 1\neffects:\n  burn:\n    duration: 1s\n    max_stacks: 300\n  burn: {}")
	same(t, fmt.Sprint(err), strings.ReplaceAll(`kit.yaml:5: abilities.rifle.button: there is no button "fier"; the nearest is "fire"
kit.yaml:6: abilities.rifle.cooldown.tme: there is no field "tme"; the nearest is "time"
kit.yaml:7: abilities.rifle.cast: it must be a time with its unit, such as 250ms or 1.5s, not "250"
kit.yaml:8: abilities.rifle.cost.Helth: it names the attribute "Helth", which the game does not declare; the nearest is "Health"
kit.yaml:9: abilities.rifle.timeout: it has no value: give it one, or remove it
kit.yaml:14: abilities.nuke.do[0].shot.pellets: 'pellets' must lie from 0 to 1024, not 9999
kit.yaml:16: abilities.nuke.do[0].shot.spread: 'range', 'radius' and 'spread' must lie from 0 to a million, not -2
kit.yaml:18: abilities.nuke.do[0].shot.impact.effects[0]: it names the effect "brun", which the game does not declare; the nearest is "burn"
kit.yaml:19: abilities.nuke.do[1].apply: it names the effect "brun", which the game does not declare; the nearest is "burn"
kit.yaml:20: abilities.nuke.do[2].hael: there is no action "hael"; the nearest is "heal"
kit.yaml:21: abilities.idle.extends: there is no ability "rifel"; the nearest is "rifle"
kit.yaml:22: abilities.lost: nothing starts it: it needs a 'button' or a 'trigger', or a slot to go in
more.yaml:5: effects.burn.max_stacks: 'max_stacks' must lie from 0 to 255
more.yaml:6: effects.burn: it is given twice; the first is on line 3`, "'", "\x60"))
	if all, _ := errors.AsType[kit.Mistakes](err); len(all) == 0 || all[0].Line != 5 {
		t.Errorf("the error is a %T", err)
	}
}

func TestABadFileSaysWhy(t *testing.T) {
	bomb := "version: 1\nabilities:\n  a:\n    do:\n      - &l0 [taunt, taunt]\n"
	for i := range 25 {
		bomb += fmt.Sprintf("      - &l%d [*l%d, *l%[2]d, *l%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"":                                              "kit.yaml: the file is empty",
		"effects: {}":                                   "kit.yaml:1: \x60version: 2\x60 is missing",
		"version: 3\nheroes: {}":                        "kit.yaml:1: version: version 3 is not one that this release reads",
		"version: 1\nefects: {}":                        `the nearest is "effects"`,
		"version: 1\n\teffects: {}":                     "kit.yaml:2: not valid YAML",
		"version: 1\ninclude: other":                    `kit.yaml:2: include: cannot read "other": file does not exist`,
		"version: 1\neffects: {a: {extends: a}}":        "leads back to it",
		"version: 1\neffects: {a: {damage: .nan}}":      "must be a plain number",
		"version: 1\neffects: {a: {damage: '1,5'}}":     `not "1,5"`,
		"version: 1\neffects: {a: {duration: -1ns}}":    "must be a time",
		"version: 1\neffects: {a: &a {}, b: {<<: *a}}":  "merge keys",
		"version: 1\neffects: {\"a\\nb\": {damage: x}}": `effects."a\nb".damage`,
		"version: 1\nabilities: {a: {button: alt, do: {blink: {on_arrive: {apply: x}}}}}":           `on_arrive.apply: it names the effect "x"`,
		"version: 1\neffects: {a: {damage: null}}":                                                  "extends nothing",
		"version: 1\nabilities: {a: {do: heal}}":                                                    "it needs a value",
		"version: 1\nabilities: {a: {do: {heal: 1, cue: x}}}":                                       "write a list",
		"version: 1\nabilities: {a: {do: &a [*a]}}":                                                 "the file is endless",
		"version: 1\neffects: {a: {damage: 1,5}}":                                                   `effects.a.damage: it must be a plain number, such as 0.25, not "1,5"`,
		"version: 1\neffects: {a: {duration: 1,5s, damage: 2}}":                                     `or 1.5s, not "1,5s"`,
		"version: 1\neffects: {a: {template: true}}\nabilities: {b: {button: alt, do: {apply: a}}}": `it names the effect "a", which is only a template`,
		"version: 1\nprojectiles: {a: {targets: friends}}":                                          `there is no target "friends"`,
		bomb: "past the limit of 500000 values",
		sample + strings.Repeat("# pad\n", 1<<19): "at most 2 MB",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.60q: got %.300v, want one line with %s", text, err, want)
		}
	}
}

func TestAKitPastACeilingNamesTheEntry(t *testing.T) {
	text := "version: 1\nabilities:\n"
	for i := range 1025 {
		text += fmt.Sprintf("  a%d: {button: fire}\n", i)
	}
	_, err := load(text)
	same(t, fmt.Sprint(err), "kit.yaml:1027: abilities.a1024: a game may declare at most 1024")
}

func TestNoEditOfAKitPanics(t *testing.T) {
	words := strings.FieldsFunc(sample, func(r rune) bool { return strings.ContainsRune(" \n{}[],:", r) })
	anything := rapid.SampledFrom(append([]string{"null", "[]", "{}", "", "-1", "1e30", "[null]", ".", "999h"}, words...))
	rapid.Check(t, func(t *rapid.T) {
		text := sample
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			text = strings.Replace(text, rapid.SampledFrom(words).Draw(t, "old"), anything.Draw(t, "new"), 1)
		}
		if g, err := load(text); (g == nil) == (err == nil) {
			t.Fatalf("got %v and %v", g, err)
		}
	})
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	var s jsonschema.Schema
	must(0, json.Unmarshal(loader.Schema(), &s))
	valid := func(text string) error {
		var doc any
		must(0, yaml.Unmarshal([]byte(text), &doc))
		return must(s.Resolve(nil)).Validate(doc)
	}
	if err := valid(sample); err != nil {
		t.Error(err)
	}
	for _, wrong := range []string{"cast: 5", "cooldwn: {}", "button: jump", "do: {blink: {far: 1}}", "do: {shot: {pellets: 1.5}}", "do: heal"} {
		text := "version: 1\nabilities: {a: {trigger: t, " + wrong + "}}"
		if _, err := load(text); err == nil || valid(text) == nil {
			t.Errorf("%s: the reader says %v, and the schema %v", wrong, err, valid(text))
		}
	}
	for entry, right := range map[string]bool{
		"do: {shot: {pellets: 0}}": false, "do: {shot: {range: 0.0}}": false, "do: {shot: {targets: []}}": false, "timeout: 0": false, "timeout: 0.0ms": false,
		"do: {shot: {pellets: 1, spread: 0, targets: [enemies]}}": true, "timeout: 0.5s": true, "timeout: 10s": true, "cast: 0s": true,
		"button: fire, repeat: yes": true, "repeat: OFF": true, `button: fire, repeat: "true"`: true, "template: no": true, "repeat: maybe": false, "repeat: 1": false,
		`do: {heal: "30"}`: true, `do: {heal: " 1.5e1"}`: true, `do: {heal: "lots"}`: false, "do: {cue: 5}": true,
		`do: {shot: {pellets: "2"}}`: true, `do: {shot: {pellets: "1.5"}}`: false, `do: {shot: {pellets: "0"}}`: false,
		"cast: ": false, "cast: null": false, "do: [{shot: {spread: }}]": false, "cost: {Health: }": false,
	} {
		text := "version: 2\nabilities: {a: {trigger: t, " + entry + "}}"
		if _, err := load(text); (err == nil) != right || (valid(text) == nil) != right {
			t.Errorf("%s: the reader says %v, and the schema %v", entry, err, valid(text))
		}
	}
	same(t, s.Definitions["kit_test.Blink"].Properties["distance"].Description, "In metres.")
	same(t, s.Properties["abilities"].AdditionalProperties.Properties["cast"].Description, "\x60cast\x60 is the time from the press to completion.")
}

func TestWatchFollowsEverySaveOfEveryFile(t *testing.T) {
	dir := t.TempDir()
	save := func(name, text string) {
		must(0, os.WriteFile(filepath.Join(dir, "new"), []byte(text), 0o666))
		must(0, os.Rename(filepath.Join(dir, "new"), filepath.Join(dir, name)))
	}
	save("kit.yaml", "version: 1\ninclude: more.yaml")
	synctest.Test(t, func(t *testing.T) {
		var seen []string
		ctx, stop := context.WithCancel(t.Context())
		go loader.Watch(ctx, filepath.Join(dir, "kit.yaml"), func(g *afterblow.Game, err error) {
			if err != nil {
				seen = append(seen, "bad")
			} else {
				seen = append(seen, fmt.Sprint(g.Effects[0].Damage))
			}
		})
		for _, damage := range []string{"1", "lots", "22"} {
			time.Sleep(1100 * ms)
			save("more.yaml", "version: 1\neffects: {a: {damage: "+damage+"}}")
		}
		time.Sleep(5 * time.Second)
		stop()
		synctest.Wait()
		same(t, seen, []string{"bad", "1", "bad", "22"})
	})
}

func TestASplashWithNoRadiusIsWarnedOf(t *testing.T) {
	g := must(load(`version: 1
projectiles:
  dud: {speed: 1, splash: {damage: 5}}
  bomb: {speed: 1, splash: {damage: 5}, splash_radius: 2}
  dart: {speed: 1, impact: {damage: 5}}`))
	same(t, must(compile.New(g)).Warnings, []string{`projectile "dud": it has a Splash but no SplashRadius, so the splash reaches nobody`})
}
