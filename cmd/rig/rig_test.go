package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/importer"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// enter moves to a new folder that holds dummy.gltf, with the given replacements made in it.
func enter(t *testing.T, replacements ...string) {
	text := strings.NewReplacer(replacements...).Replace(string(read(t, "../../importer/testdata/dummy.gltf")))
	t.Chdir(t.TempDir())
	if err := os.WriteFile("dummy.gltf", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func rig(t *testing.T, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	if err := run(args, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func refused(t *testing.T, want string, args ...string) {
	t.Helper()
	var out bytes.Buffer
	if err := run(args, &out); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") || out.Len() > 0 {
		t.Errorf("%q gave the error %v and printed %q; want one line with %q", args, err, &out, want)
	}
}

func TestInfoListsJointsAndClipsWithTheirIndices(t *testing.T) {
	enter(t)
	out := strings.Join(strings.Fields(rig(t, "info", "dummy.gltf")), " ")
	for _, want := range []string{"13 joints", "3 Head 12 \"\"", "8 clips", "2 Attack 0.000 1.000 2"} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is not in %q", want, out)
		}
	}
}

func TestInitThenBakeGivesARigThatLoadsAlone(t *testing.T) {
	enter(t)
	if out := rig(t, "init", "dummy.gltf"); !strings.Contains(out, "idle: Idle") {
		t.Errorf("init does not say what it guessed:\n%s", out)
	}
	rig(t, "bake", "dummy.yaml")
	rig(t, "bake", "dummy.yaml", "--no-clips", "-o", "server.rig")
	draft, err := importer.Guess("dummy.gltf")
	if err != nil {
		t.Fatal(err)
	}
	for path, clips := range map[string]bool{"dummy.rig": true, "server.rig": false} {
		if baked, err := anim.Load(read(t, path)); err != nil || baked.Hash() != draft.Rig.Hash() || baked.HasClips() != clips {
			t.Errorf("%s is not the rig that was guessed (error: %v)", path, err)
		}
	}
}

func TestFilesAreReplacedOnlyWhenForced(t *testing.T) {
	enter(t)
	if err := os.WriteFile("dummy.yaml", []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	refused(t, "--force", "init", "dummy.gltf")
	if string(read(t, "dummy.yaml")) != "mine" {
		t.Error("the file was replaced")
	}
	rig(t, "init", "dummy.gltf", "--force")
	rig(t, "bake", "dummy.yaml")
	refused(t, "--force", "bake", "dummy.yaml")
	refused(t, "is the input", "bake", "dummy.yaml", "--force", "-o", "dummy.yaml")
	refused(t, "is the input", "init", "dummy.gltf", "--force", "-o", "./dummy.gltf")
}

func TestMistakesGetOneLine(t *testing.T) {
	enter(t)
	refused(t, "--colour", "info", "dummy.gltf", "--colour")
	refused(t, "absent.glb", "info", "absent.glb")
	refused(t, "has 8 clips", "pose", "dummy.gltf", "--clip", "8", "--time", "0")
	refused(t, "--time", "pose", "dummy.gltf", "--clip", "0", "--time", "NaN")
	refused(t, "--time", "pose", "dummy.gltf", "--clip", "0")
	refused(t, "dummy.gltf: it is a model", "bake", "dummy.gltf")
}

func TestNamesFromFilesStayText(t *testing.T) {
	enter(t, `"Head"`, `"Head\u001b[2J\u009b\u202e"`, `"Idle"`, `"Idle\u001b[2J\u009b\u202e"`)
	for _, args := range []string{"info", "init", "pose --clip 0 --time 0", "pose --clip 0 --time 0 --json"} {
		out := rig(t, append(strings.Fields(args), "dummy.gltf")...)
		if strings.ContainsAny(out, "\x1b\u009b\u202e") || !strings.Contains(out, `[2J\u009b\u202e`) {
			t.Errorf("%s printed %q", args, out)
		}
	}
}

// errorsOf returns how far apart two poses of a joint are, in the model's units and in degrees.
func errorsOf(a, b jointPose) (distance, degrees float64) {
	var dot, aa, bb float64
	for i := range 3 {
		distance = math.Hypot(distance, float64(a.Position[i]-b.Position[i]))
	}
	for i := range 4 {
		x, y := float64(a.Rotation[i]), float64(b.Rotation[i])
		dot, aa, bb = dot+x*y, aa+x*x, bb+y*y
	}
	return distance, math.Acos(min(1, math.Abs(dot)/math.Sqrt(aa*bb))) * 360 / math.Pi
}

// A sheared matrix has no single rotation.
var sheared = regexp.MustCompile(`^mannequiny\.glb (calf|foot|ball)\.[lr]$`)

func TestRealModelsMatchTheirReferencePoses(t *testing.T) {
	dir := os.Getenv("AFTERBLOW_RIGS")
	if dir == "" {
		t.Skip("set AFTERBLOW_RIGS to a folder of real models to run this test")
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.poses.json"))
	if len(paths) == 0 {
		t.Fatal("AFTERBLOW_RIGS holds no reference poses")
	}
	for _, path := range paths {
		var reference struct {
			File    string
			Height  float64
			Samples []struct {
				ClipIndex int
				sample
			}
		}
		if err := json.Unmarshal(read(t, path), &reference); err != nil {
			t.Fatal(err)
		}
		times, wanted := map[int][]string{}, map[int][]sample{}
		for _, s := range reference.Samples {
			times[s.ClipIndex], wanted[s.ClipIndex] = append(times[s.ClipIndex], fmt.Sprint(s.Time)), append(wanted[s.ClipIndex], s.sample)
		}
		var position, rotation, shear float64
		for clip, samples := range wanted {
			var got struct{ Samples []sample }
			out := rig(t, "pose", filepath.Join(dir, reference.File), "--clip", fmt.Sprint(clip), "--time", strings.Join(times[clip], ","), "--json")
			if err := json.Unmarshal([]byte(out), &got); err != nil {
				t.Fatal(err)
			}
			for i, want := range samples {
				if s := got.Samples[i]; s.Time != want.Time || len(s.Joints) != len(want.Joints) {
					t.Fatalf("%s: got %d joints at %g s; want %d at %g s", reference.File, len(s.Joints), s.Time, len(want.Joints), want.Time)
				}
				for k, j := range got.Samples[i].Joints {
					if j.Node != want.Joints[k].Node || j.Name != want.Joints[k].Name {
						t.Fatalf("%s: got joint %+v; want %+v", reference.File, j, want.Joints[k])
					}
					distance, degrees := errorsOf(j, want.Joints[k])
					if position = max(position, distance/reference.Height); sheared.MatchString(reference.File + " " + j.Name) {
						shear = max(shear, degrees)
					} else {
						rotation = max(rotation, degrees)
					}
				}
			}
		}
		t.Logf("%-24s %.1e of height, %.3f degrees (%.3f where sheared)", reference.File, position, rotation, shear)
		if !(position <= 0.001 && rotation <= 0.5 && shear <= 2) {
			t.Errorf("%s is out of tolerance", reference.File)
		}
	}
}
