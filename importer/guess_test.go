package importer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/geom"
)

// skinned is the slider with a box 0.4 wide and 1 tall on each joint. The second joint is the head.
func skinned() *fixture {
	f := slider()
	f.at("nodes", 0)["name"], f.at("nodes", 1)["name"] = "mixamorig:Hips", "mixamorig:Head"
	var positions, weights []float32
	var joints []uint8
	for i := range 16 {
		positions = append(positions, float32(i&1)*0.4-0.2, float32(i>>1&1+i>>3), float32(i>>2&1)*0.4-0.2)
		joints, weights = append(joints, uint8(1-i>>3), uint8(i>>3), 0, 0), append(weights, 0.1, 0.9, 0, 0)
	}
	f.at("skins", 0)["inverseBindMatrices"] = f.floats("MAT4",
		1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
		1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1)
	attributes := object{"POSITION": f.floats("VEC3", positions...), "JOINTS_0": f.accessor("VEC4", 5121, 16, joints), "WEIGHTS_0": f.floats("VEC4", weights...)}
	f.add("nodes", object{"skin": 0, "mesh": f.add("meshes", object{"primitives": []object{{"attributes": attributes}}})})
	return f
}

func TestGuessedHitboxesFitTheSkinnedVertices(t *testing.T) {
	d := must(Guess(save(t, t.TempDir(), "m.glb", skinned().glb())))
	head := hitboxes(d.Rig, anim.State{})["head"]
	if !near(head.A, geom.Vec3{Y: 1.08}) || !near(head.B, geom.Vec3{Y: 1.62}) || head.Radius != 0.18 {
		t.Errorf("the head is %v", head)
	}
	if said := strings.Join(d.Guesses, "\n"); !strings.Contains(said, "falls back on {index: 0}") {
		t.Errorf("it did not say that there is no attack:\n%s", said)
	}
}

func TestAVertexFollowsItsHeaviestJointInAnySet(t *testing.T) {
	f := skinned()
	want := must(Guess(save(t, t.TempDir(), "m.glb", f.glb()))).Rig.Hash()
	a := f.at("meshes", 0)["primitives"].([]object)[0]["attributes"].(object)
	a["JOINTS_1"], a["WEIGHTS_1"] = a["JOINTS_0"], a["WEIGHTS_0"]
	a["WEIGHTS_0"] = f.floats("VEC4", slices.Repeat([]float32{0.01, 0, 0, 0}, 16)...)
	if d := must(Guess(save(t, t.TempDir(), "m.glb", f.glb()))); d.Rig.Hash() != want {
		t.Errorf("the hitboxes are %v", hitboxes(d.Rig, anim.State{}))
	}
}

func TestAGuessedCharacterIsTurnedToFaceAheadOnTheOrigin(t *testing.T) {
	text := strings.Replace(string(must(os.ReadFile("testdata/dummy.gltf"))),
		`"name":"Root","translation":[0,0,0]`, `"name":"Root","translation":[300,-80,0],"rotation":[0,0.7071,0,0.7071]`, 1)
	want := hitboxes(must(Guess("testdata/dummy.gltf")).Rig, anim.State{})
	d := must(Guess(save(t, t.TempDir(), "m.gltf", []byte(text))))
	if !strings.Contains(string(d.File(".")), "facing: -90") || want["hand.l"].A.X < 0.5 {
		t.Errorf("the left hand is at %v in\n%s", want["hand.l"], d.File("."))
	}
	for name, c := range hitboxes(d.Rig, anim.State{}) {
		if !near(c.A, want[name].A) || !near(c.B, want[name].B) {
			t.Errorf("%s is at %v; want %v", name, c, want[name])
		}
	}
}

func TestASavedGuessIsTheSameRig(t *testing.T) {
	d, dir := must(Guess("testdata/dummy.gltf")), t.TempDir()
	if must(Character(save(t, dir, "c.yaml", d.File(dir)), Options{})).Hash() != d.Rig.Hash() {
		t.Error("the file gives another rig")
	}
}

// checkArena checks what the demo needs of a rig, and returns the combo's sections.
func checkArena(t *testing.T, rig *anim.Rig) []anim.SectionInfo {
	t.Helper()
	top := float32(0)
	for _, c := range hitboxes(rig, anim.State{}) {
		top = max(top, c.A.Y+c.Radius, c.B.Y+c.Radius)
	}
	if top < 1.5 || top > 2.1 || rig.Sockets()[0].Name != "weapon" || rig.Montages()[0].Name != "combo" {
		t.Errorf("it is %.2f m tall, with the socket %q and the montage %q", top, rig.Sockets()[0].Name, rig.Montages()[0].Name)
	}
	sections := rig.Montages()[0].Sections
	for i, name := range []string{"light1", "light2", "light3", "heavy"} {
		s := sections[i]
		var notifies []string
		for _, n := range s.Notifies {
			notifies = append(notifies, n.Name)
		}
		if s.Name != name || s.Length < anim.Second/2 || s.Length > anim.Second || !slices.Equal(notifies, []string{"hit", "hit_end", "window"}) {
			t.Errorf("section %d is %+v", i, s)
		}
	}
	return sections
}

// checkSwingsLand plays each swing at a copy of the rig that stands ahead, facing it.
func checkSwingsLand(t *testing.T, rig *anim.Rig, distances ...float32) {
	t.Helper()
	e, target := rig.NewEvaluator(), hitboxes(rig, anim.State{})
	for i, section := range checkArena(t, rig) {
		for _, distance := range distances {
			place := func(p geom.Vec3) geom.Vec3 { return geom.Vec3{X: -p.X, Y: p.Y, Z: distance - p.Z} }
			var s anim.State
			least := float32(9)
			for rig.Play(&s, 0, i); s.MontageTime <= section.Notifies[1].At; rig.Advance(&s, 0, anim.Second/128) {
				for _, c := range target {
					if s.MontageTime >= section.Notifies[0].At {
						gap, _ := e.Socket(&s, &s, 0, 0).Gap(geom.Capsule{A: place(c.A), B: place(c.B), Radius: c.Radius})
						least = min(least, gap)
					}
				}
			}
			if t.Logf("%s at %g m: gap %.2f m", section.Name, distance, least); least > -0.05 {
				t.Errorf("%s misses or only grazes a target at %g m", section.Name, distance)
			}
		}
	}
}

func TestEveryRealModelIsPlayableWithNoCharacterFile(t *testing.T) {
	references := must(filepath.Glob(realModel(t, "*.poses.json")))
	if len(references) == 0 {
		t.Fatal("AFTERBLOW_RIGS holds no models")
	}
	for _, reference := range references {
		path := strings.TrimSuffix(reference, ".poses.json")
		t.Run(filepath.Base(path), func(t *testing.T) {
			d, err := Guess(path)
			if err != nil {
				t.Fatal(err)
			}
			if _, warnings, err := load(t, string(d.File(".")), path); err != nil || warnings != nil {
				t.Errorf("its character file gives %q, %v", warnings, err)
			}
			if strings.Contains(strings.Join(d.Guesses, "\n"), "like an attack") {
				checkArena(t, d.Rig)
			} else {
				checkSwingsLand(t, d.Rig, 1)
			}
			if said := strings.Join(d.Guesses, "\n"); strings.Contains(said, "outside it in") || strings.Contains(said, "checked against the skin") == strings.Contains(path, "draco") {
				t.Errorf("its hitboxes are unchecked, or lose vertices in a clip:\n%s", said)
			}
			headed := slices.ContainsFunc(d.Rig.Joints(), func(j anim.Joint) bool { return strings.Contains(strings.ToLower(j.Name), "head") })
			if _, ok := hitboxes(d.Rig, anim.State{})["head"]; ok != headed {
				t.Errorf("a hitbox named head: %v; a joint: %v", ok, headed)
			}
		})
	}
}

func TestTheKnightsSwordPassesThroughATargetAhead(t *testing.T) {
	checkSwingsLand(t, must(Character("../examples/knight.yaml", Options{Model: realModel(t, "Knight.glb")})), 1, 1.25, 1.5)
}

func TestACompressedMeshGivesHitboxesFromItsBonesAndBounds(t *testing.T) {
	f := skinned()
	p := f.at("meshes", 0)["primitives"].([]object)[0]
	p["extensions"] = object{"KHR_draco_mesh_compression": object{}}
	positions := f.at("accessors", p["attributes"].(object)["POSITION"].(int))
	positions["min"], positions["max"] = []float32{-0.2, 0, -0.2}, []float32{0.2, 2, 0.2}
	delete(positions, "bufferView")
	d := must(Guess(save(t, t.TempDir(), "m.glb", f.glb())))
	if all := hitboxes(d.Rig, anim.State{}); !near(all["belly"].B, geom.Vec3{Y: 0.9}) || !near(all["head"].A, geom.Vec3{Y: 1.35}) {
		t.Errorf("the hitboxes are %v", all)
	}
}

func TestEverySectionAndStateOfTheKnightNamesItsClip(t *testing.T) {
	text := strings.ReplaceAll(string(must(os.ReadFile("../examples/knight.yaml"))), "        rate: 1.", "        root_motion: true\n        rate: 1.")
	r, _, err := load(t, text+"root: hips\n", realModel(t, "Knight.glb"))
	if err != nil {
		t.Fatal(err)
	}
	var states []anim.State
	for i := range uint8(255) {
		states = append(states, anim.State{Current: i})
	}
	for i, m := range r.Montages() {
		for k := range m.Sections {
			states = append(states, anim.State{Montage: uint8(i + 1), Section: uint8(k)})
		}
	}
	for _, s := range states {
		if got := r.NewEvaluator().Playing(&s, &s, 0, nil); len(got) == 0 || got[len(got)-1].Clip == "" {
			t.Errorf("%+v plays %+v", s, got)
		}
	}
}
