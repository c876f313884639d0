package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mapOf lists a map whose node 0 is a floor of one triangle, from the origin to 8 m along X and Z.
func mapOf(t *testing.T, roots, nodes string) string {
	t.Helper()
	return strings.Join(strings.Fields(rig(t, "map", mapFile(t, roots, nodes))), " ")
}

func mapFile(t *testing.T, roots, nodes string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dock.gltf")
	text := `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0` + roots + `]}],"nodes":[{"name":"floor","mesh":0}` + nodes + `],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]},{"primitives":[{"attributes":{"POSITION":0},"mode":3}]},
			{"primitives":[{"attributes":{"POSITION":0}}],"extras":{"health":5}}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],"bufferViews":[{"buffer":0,"byteLength":36}],
		"buffers":[{"byteLength":36,"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAABBAAAAQQAAAAAAAAAA"}]}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMapListsWhatTheImporterFound(t *testing.T) {
	got := mapOf(t, ",1,3,4,5", `,{"name":"body_lift","translation":[20,1,0],"scale":[2,0.1,2],"children":[2],"extras":{"health":50}},
		{"name":"trigger_plate","extras":{"shape":"sphere"}},{"name":"spawn","translation":[1,0,1],"rotation":[0,0.707107,0,0.707107]},
		{"name":"spawn_lift","translation":[21,2,1]},{"name":"marker\u001b"}`)
	const want = `level dock, in metres with Y up static: 1 triangles, 8 x 0 x 8 ` +
		`bodies: 1 body_lift at (20, 1, 0) yaw 0° box, 4 x 0.2 x 4 {"health":50} ` +
		`triggers: 1 trigger_plate at (20, 1, 0) yaw 0° sphere, radius 2 rides body_lift {"shape":"sphere"} ` +
		`spawns: 2 spawn at (1, 0, 1) yaw 90° spawn_lift at (21, 2, 1) yaw 0° markers: 1 "marker\x1b" at (0, 0, 0) yaw 0° ` +
		`walkable area: 24 m² for the default character, of which 24 m² can be reached from the spawns links, counting each way: 0 walk, 0 drop, 0 jump, 0 lift, 0 climb`
	if got != want {
		t.Errorf("it printed\n%s\nand not\n%s", got, want)
	}
}

func TestMapListsZonesAndItemsThatOnlyItsGameDeclares(t *testing.T) {
	got := mapOf(t, ",1,2,3,4", `,{"name":"spawn","translation":[1,0,1]},{"name":"trigger_fire","extras":{"zone_effect":"burning"}},
		{"name":"trigger_site","extras":{"zone_tag":"Zone.Site","zone_effect":"slow"}},{"name":"marker_gun","extras":{"item_ability":"rifle"}}`)
	if !strings.Contains(got, "triggers: 2") || !strings.Contains(got, "rifle") || strings.Contains(got, "warning:") {
		t.Error(got)
	}
}

func TestMapWarnsOfWhatLooksLost(t *testing.T) {
	const spawn = `,{"name":"spawn","translation":[1,0,1]},`
	for want, c := range map[string][2]string{
		"it has no spawns":                     {"", ""},
		"(30, 0, 0) has nothing under it":      {",1", `,{"name":"spawn","translation":[30,0,0]}`},
		`begin its name with "body_"`:          {",1,2", spawn + `{"name":"lift_body","mesh":0}`},
		`begin its name with "spawn_"`:         {",1,2", spawn + `{"name":"Spawnpoint"}`},
		"not in the default scene":             {",1", spawn + `{"name":"trigger"}`},
		"no faces":                             {",1,2", spawn + `{"name":"fence","mesh":1}`},
		"lies under a marker":                  {",1,2", spawn + `{"name":"marker","children":[3]},{"name":"crate","mesh":0}`},
		`"health", which only a body reads`:    {",1,2", spawn + `{"name":"crate","mesh":0,"extras":{"Health":5}}`},
		`"health" on its mesh data, where it `: {",1,2", spawn + `{"name":"body","mesh":2}`},
	} {
		if got := mapOf(t, c[0], c[1]); !strings.Contains(got, want) || strings.Count(got, "warning:") != 1 {
			t.Errorf("want one warning, with %q, in %s", want, got)
		}
	}
	if got := mapOf(t, ",1,2", spawn+`{"name":"Nobody","mesh":0}`); strings.Contains(got, "warning:") {
		t.Errorf("a sound map gives %s", got)
	}
}

func TestManualsCommandsWorkInAGamesOwnModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the tool")
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	_, script, _ := strings.Cut(string(read(t, "../../docs/characters.md")), "```sh\n")
	script, _, _ = strings.Cut(script, "```")
	enter(t)
	const module = "github.com/afterblow/afterblow"
	if err := os.WriteFile("go.mod", []byte("module example.com/duel\ngo 1.26.0\nrequire "+module+" v0.0.0\nreplace "+module+" => \""+filepath.ToSlash(root)+"\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.NewReplacer("hero.glb", "dummy.gltf", "hero", "dummy").Replace(script)) {
		line, _, _ = strings.Cut(line, "#")
		args := strings.Fields(line)
		if out, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	read(t, "dummy.rig")
}
