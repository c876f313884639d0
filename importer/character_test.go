package importer

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

const version1 = "testdata/version1.yaml"

func edited(t *testing.T, edit func(string) string) (*anim.Rig, error) {
	rig, _, err := load(t, edit(string(must(os.ReadFile(version1)))), "testdata/dummy.gltf")
	return rig, err
}

func load(t *testing.T, text, model string) (_ *anim.Rig, warnings []string, _ error) {
	var log strings.Builder
	rig, err := Character(save(t, t.TempDir(), "c.yaml", []byte(text)), Options{Model: model, Logger: slog.New(slog.NewJSONHandler(&log, nil))})
	for line := range strings.Lines(log.String()) {
		var record struct{ Msg string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		warnings = append(warnings, record.Msg)
	}
	return rig, warnings, err
}

// fitted is the file of version 1 as one would write it today.
func fitted() string { return string(must(os.ReadFile(version1))) + "fitted_at: 0.01\n" }

func TestALikelyMistakeIsReportedAndTheFileStillOpens(t *testing.T) {
	for _, c := range [][3]string{
		{"rate: 0.5", "rate:", `"rate" has no value`},
		{"rate: -1}", "rate}", `"rate" has no value`},
		{"facing: 0", "facing: #90", `"facing" has no value`},
		{"when: waving", "when: ~", `"when" has no value`},
		{"to: Head", "to: Null", "in quotes, if it is the name Null"},
		{"mask: [LeftArm]", "mask: []", "means the whole body"},
		{"from: [move, tired]", "from: []", "means any state"},
		{"  - {from: [crouch, tired], to: move}", "  - {to: move}\n  - {to: crouch, when: crouched}", "never taken"},
		{"from: dead, to: move", "from: crouch, to: move", "never taken"},
		{"forward < 0.1", "fatigue < 0.1", `no room for "fatigue"`},
		{"scale: 0.01", "scale: 0.02", `resizes the model but not its capsules`},
	} {
		text := fitted()
		line := 1 + strings.Count(text[:strings.Index(text, c[0])]+c[1], "\n")
		if text = strings.Replace(text, c[0], c[1], 1); strings.HasPrefix(c[0], "scale") {
			text, _, _ = strings.Cut(text, "fitted_at")
		}
		_, warnings, err := load(t, text, "testdata/dummy.gltf")
		if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], fmt.Sprintf("c.yaml: line %d: ", line)) || !strings.Contains(warnings[0], c[2]) {
			t.Errorf("%q gives %q, %v", c[1], warnings, err)
		}
	}
}

func TestChangingTheScaleResizesTheWholeCharacter(t *testing.T) {
	for _, text := range []string{fitted(), string(must(Guess("testdata/dummy.gltf")).File("."))} {
		scale := regexp.MustCompile(`(?m)^scale: \S+`).FindString(text)
		var size float32
		must(fmt.Sscanf(scale, "scale: %g", &size))
		small, warnings, err := load(t, text, "testdata/dummy.gltf")
		if err != nil || warnings != nil {
			t.Fatalf("%q, %v", warnings, err)
		}
		giant, warnings, err := load(t, strings.Replace(text, scale, fmt.Sprint("scale: ", 2*size), 1), "testdata/dummy.gltf")
		if err != nil || warnings != nil {
			t.Fatalf("doubled: %q, %v", warnings, err)
		}
		capsules := func(rig *anim.Rig) map[string]geom.Capsule {
			all, s := hitboxes(rig, anim.State{}), anim.State{}
			all["weapon"] = rig.NewEvaluator().Socket(&s, &s, 0, 0)
			return all
		}
		for name, c := range capsules(small) {
			if got := capsules(giant)[name]; !near(got.A, c.A.Scale(2)) || !near(got.B, c.B.Scale(2)) || got.Radius != 2*c.Radius {
				t.Errorf("%s was %v, and doubled is %v", name, c, got)
			}
		}
	}
	if rig, _, _ := load(t, fitted(), "testdata/dummy.gltf"); rig.Hash() != must(edited(t, strings.Clone)).Hash() {
		t.Error("naming the present scale in fitted_at changed the rig")
	}
}

func TestAVersion1FileKeepsItsMeaning(t *testing.T) {
	rig := must(Character(version1, Options{}))
	settled := func(s anim.State, flags anim.Flags) anim.State {
		for range 128 {
			rig.Advance(&s, flags, anim.Second/128)
		}
		return s
	}
	for name, want := range map[string]geom.Capsule{
		"head":  {A: geom.Vec3{Y: 1.75}, B: geom.Vec3{Y: 1.75}, Radius: 0.12},
		"Chest": {A: geom.Vec3{Y: 1.3}, B: geom.Vec3{Y: 1.65}, Radius: 0.2},
		"crown": {A: geom.Vec3{Y: 1.85}, B: geom.Vec3{Y: 1.85}, Radius: 0.01},
		"leg.l": {A: geom.Vec3{X: 0.1, Y: 0.95}, B: geom.Vec3{X: 0.1, Y: 0.05}, Radius: 0.1},
	} {
		if c := hitboxes(rig, anim.State{})[name]; !near(c.A, want.A) || !near(c.B, want.B) || c.Radius != want.Radius {
			t.Errorf("%s is %v; want %v", name, c, want)
		}
	}
	if head := hitboxes(rig, settled(anim.State{}, anim.Crouched))["head"]; !near(head.A, geom.Vec3{Y: 1.35}) {
		t.Errorf("crouched, the head is at %v", head.A)
	}
	// The chest bends 40 degrees, and the head 40 more.
	up := anim.State{Params: [6]float32{anim.Pitch: 1.3963}}
	if head := hitboxes(rig, up)["head"]; !near(head.A, geom.Vec3{Y: 1.5855, Z: -0.3235}) {
		t.Errorf("aiming up, the head is at %v", head.A)
	}
	tired, running := anim.State{Params: [6]float32{3: 0.6}}, anim.State{Params: [6]float32{anim.Forward: 1, 3: 0.6}}
	dead := settled(anim.State{}, anim.Dead)
	if got := fmt.Sprint(settled(tired, 0).Current, settled(running, 0).Current, dead.Current, settled(dead, 0).Current); got != "2 0 3 0" {
		t.Errorf("tired, running, dead and revived are in the states %s", got)
	}
	if s := settled(anim.State{}, 1<<3); s.LayerWeight[0] != 255 || dead.LayerWeight[0] != 0 {
		t.Errorf("the layer's weight is %d when waving, and %d when not", s.LayerWeight[0], dead.LayerWeight[0])
	}

	lunge, timings := rig.Montages()[0].Sections[0], ""
	for _, n := range lunge.Notifies {
		timings += fmt.Sprintf("%s %.3f, ", n.Name, n.At.Duration().Seconds())
	}
	if timings != "step 0.000, hit 0.300, hit_end 0.700, step 1.000, " || lunge.Length != anim.Second {
		t.Errorf("the lunge lasts %v, with %s", lunge.Length.Duration(), timings)
	}
	var s anim.State
	rig.Play(&s, 0, 0)
	if step := rig.Advance(&s, 0, anim.Second); !near(step.RootMotion, geom.Vec3{Z: 0.5}) {
		t.Errorf("the lunge travels %v", step.RootMotion)
	}
}

func TestAFileMeansTheSameHoweverItWasSaved(t *testing.T) {
	want := must(Character(version1, Options{})).Hash()
	for name, edit := range map[string]func(string) string{
		"Windows":   func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"documents": func(s string) string { return "---\n" + s + "---\n" },
		"aliases":   strings.NewReplacer("{clip: Idle, at: [", "{clip: &i Idle, at: [", "{clip: Idle, at: 0", "{clip: *i, at: 0").Replace,
		"numbers":   strings.NewReplacer("version: 1", `version: "1"`, "pitch: 80", "pitch: 080").Replace,
		"spacing":   strings.NewReplacer("fatigue > 0.5 and", "fatigue>0.5   and").Replace,
	} {
		if rig, err := edited(t, edit); err != nil || rig.Hash() != want {
			t.Errorf("%s: another rig, or the error %v", name, err)
		}
	}
}

func TestAMistakeNamesItsLineAndTheNearestName(t *testing.T) {
	text := string(must(os.ReadFile(version1)))
	for _, c := range [][3]string{
		{"joint: Head,", "joint: Haed,", `unknown joint "Haed"; the nearest is "Head"`},
		{"mask: LeftArm", "mask: leftarm", `the nearest is "LeftArm"`},
		{"clip: Attack", "clip: Atack", `unknown clip "Atack"; the nearest is "Attack"`},
		{"clip: level", "clip: levels", `the nearest is "level"`},
		{"hitboxes:", "hitbox:", `unknown key "hitbox"; the nearest is "hitboxes"`},
		{"root_motion", "rootMotion", `the nearest is "root_motion"`},
		{"to: crouch,", "to: crouching,", `unknown state "crouching"; the nearest is "crouch"`},
		{"when: crouched", "when: crouch", `unknown flag "crouch"; the nearest is "crouched"`},
		{"blend: fatigue", "blend: fatige", `the nearest is "fatigue"`},
		{"fatigue > 0.5", "fatigue > half", "must compare with > or <"},
		{"when: crouched", "when: crouched or dead", "is not a condition"},
		{"to: {index: 10}", "to: Foot", `2 joints are named "Foot": write {index: 10} or {index: 11}`},
		{"up: {index: 6}", "up: Look", `2 clips are named "Look"`},
		{"up: {index: 6}", "up: {index: 8}", "no clip with index 8"},
		{"crouch: Crouch", "move: Crouch", `"move" is given twice; the first is on line 15`},
		{"crouch: Crouch", "crouch:", `"clip" is missing`},
		{", radius: 0.12", "", `"radius" is missing`},
		{"radius: 0.12", "radius: NaN", `"radius" must be a plain number`},
		{"scale: 0.01", "scale: 0,01", `must be a plain number, such as 0.25, not "0,01"`},
		{"from: [0, 0.1, 0]", "from: [0, 0,1, 0]", "must be [x, y, z]"},
		{"at: [1, 0]", "at: [0, 0]", "at the same place"},
		{"at: [1, 0]", "at: 1", "a number for each"},
		{"hit: 0.4", "hit: 0.8", "outside its range of 0.250 s to 0.750 s"},
		{"end: 0.75", "end: 2", "outside its range"},
		{"rate: 0.5", "rate: 0", "away from 0"},
		{"pitch: 0}", "pitch: 1}", "must have a pitch of 0"},
		{"version: 1", "version: 2\nnovelty: 1", "the newest is 1"},
		{"  crouch: Crouch", "  crouch: Crouch: x", "not valid YAML"},
		{"scale: 0.01", "scale:\u00a00.01", "line 4 has a tab or a no-break space"},
	} {
		line := 1 + strings.Count(text[:strings.Index(text, c[0])], "\n")
		_, err := edited(t, func(s string) string { return strings.Replace(s, c[0], c[1], 1) })
		wantError(t, err, "c.yaml: ", fmt.Sprintf("line %d: ", line), c[2])
	}
}

func TestAFilePastedWithItsMarkdownFenceIsToldSo(t *testing.T) {
	_, err := edited(t, func(s string) string { return "```yaml\n" + s + "```\n" })
	wantError(t, err, "remove the ``` lines")
}

func TestAMissingModelIsTracedToItsLine(t *testing.T) {
	_, err := Character(save(t, t.TempDir(), "c.yaml", must(os.ReadFile(version1))), Options{})
	wantError(t, err, "c.yaml: line 3: ", "dummy.gltf", "put the model there")
}

func TestFilesPastTheLimitsAreRefused(t *testing.T) {
	_, err := edited(t, func(s string) string { return s + strings.Repeat("#", 1<<20) })
	wantError(t, err, "the limit is 1048576")

	many := func(first, rest string) string {
		for i := range 200 {
			first += fmt.Sprintf(", n%d: %s", i, rest)
		}
		return "{" + first + "}"
	}
	section := "&s {clip: Idle, notifies: " + many("a: 0", "0") + "}"
	montage := "&m {sections: " + many("a: "+section, "*s") + "}"
	_, err = edited(t, func(string) string { return "version: 1\nmontages: " + many("a: "+montage, "*m") })
	wantError(t, err, "expands past the limit")
}

func TestTheManualsCharacterFileLoads(t *testing.T) {
	_, text, _ := strings.Cut(string(must(os.ReadFile("../docs/characters.md"))), "```yaml")
	text, _, _ = strings.Cut(text, "```")
	if rig, warnings, err := load(t, text, "testdata/dummy.gltf"); err != nil || warnings != nil || len(rig.Hitboxes()) != 2 {
		t.Errorf("it gives another rig, or %q, %v", warnings, err)
	}
}

func TestARefusalNamesTheLineOfItsCause(t *testing.T) {
	sound := string(must(os.ReadFile("testdata/version1.yaml")))
	for want, text := range map[string]string{
		`line 7: \"root\" has no value`: strings.Replace(sound, "root: Root", "root:", 1),
		"and line 1 has // or /*":       "// exported\n{\"version\": 1}",
	} {
		var log strings.Builder
		_, err := Character(save(t, t.TempDir(), "hero.yaml", []byte(text)), Options{Model: "testdata/dummy.gltf", Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if err == nil || !strings.Contains(log.String()+err.Error(), want) {
			t.Errorf("%q is not in %v, or in %s", want, err, &log)
		}
	}
}
