package importer

import (
	"bytes"
	"log/slog"
	"math"
	"strings"
	"testing"

	"github.com/afterblow/afterblow/geom"
)

func TestSpawnFacesItsZHoweverItIsScaled(t *testing.T) {
	for scale, turn := range map[[3]int]float64{
		{-1, 1, 1}: 0, {1, -1, 1}: 0, {-1, -1, 1}: 0, {1, 1, -1}: math.Pi, {1, -1, -1}: math.Pi, {-1, -1, -1}: math.Pi,
		{0, 1, 1}: 0, {1, 0, 1}: 0, {1, 1, 0}: 0, {0, 1, 0}: 0, {0, 0, 0}: 0, {0, -1, -1}: math.Pi,
	} {
		def := must(mapOf(t,
			object{"name": "spawn", "rotation": quarterTurn, "scale": scale},
			object{"rotation": quarterTurn, "scale": scale, "children": []int{3}}, object{"name": "marker"},
		))
		for _, yaw := range []float32{def.Spawns[0].Yaw, def.Nodes[0].Yaw} {
			if !(math.Cos(float64(yaw)-math.Pi/2-turn) > 1-1e-8) {
				t.Errorf("scaled by %v, its yaw is %v", scale, yaw)
			}
		}
	}
}

func TestFlatBodyKeepsItsYawAndSize(t *testing.T) {
	for _, n := range []object{
		{"rotation": []float64{0, math.Sin(0.5), 0, math.Cos(0.5)}, "scale": []int{2, 3, 0}},
		{"matrix": []float64{2 * math.Cos(1), 0, -2 * math.Sin(1), 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}},
	} {
		n["name"] = "body"
		got := must(mapOf(t, n)).Nodes[0]
		if math.Abs(float64(got.Yaw)-1) > 1e-5 || got.Body.Rotation != (geom.Quat{}) || !near(got.Body.HalfSize, geom.Vec3{X: 2, Y: 3}) {
			t.Errorf("%v gives %+v at a yaw of %v", n, got.Body, got.Yaw)
		}
	}
}

func TestInstancesOfACollectionAreNamedAfterTheirParents(t *testing.T) {
	def := must(mapOf(t,
		object{"name": "Door", "children": []int{2}}, object{"name": "body_door", "children": []int{3}}, object{"name": "trigger"},
		object{"name": "Door.001", "translation": []int{5, 0, 0}, "children": []int{5, 7}},
		object{"name": "body_door", "children": []int{6}}, object{"name": "trigger"}, object{"name": "marker"},
	))
	var got []string
	for _, n := range def.Nodes {
		got = append(got, n.Name+"@"+n.On)
	}
	const want = "Door/body_door@ Door/body_door/trigger@Door/body_door " +
		"Door.001/body_door@ Door.001/body_door/trigger@Door.001/body_door marker@"
	if strings.Join(got, " ") != want || def.Node("Door.001/body_door").Position.X != 5 {
		t.Errorf("it read %q", got)
	}
}

func TestExtrasThatAreNoObjectAreKept(t *testing.T) {
	for want, extras := range map[string]any{`"note"`: "note", "[1,2]": []int{1, 2}, "7": 7, "": nil} {
		if def, err := mapOf(t, object{"name": "spawn", "extras": extras}); err != nil || string(def.Spawns[0].Extras) != want {
			t.Errorf("%v gives %+v, %v", extras, def.Spawns, err)
		}
	}
}

func TestHiddenNodeIsPartOfTheMap(t *testing.T) {
	f, _ := floor()
	f.add("nodes", object{"name": "trigger", "mesh": 0, "extensions": object{"KHR_node_visibility": object{"visible": false}}})
	f.doc["extensionsRequired"] = []string{"KHR_node_visibility", "KHR_node_selectability", "KHR_node_hoverability"}
	if def, err := Map(save(t, t.TempDir(), "dock.glb", f.glb())); err != nil || def.Node("trigger") == nil {
		t.Errorf("it read %+v, %v", def, err)
	}
}

func TestWhatGltfpackDropsIsNotLostInSilence(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	packed := func(nodes ...object) string {
		log.Reset()
		f, _ := floor()
		f.doc["asset"], f.doc["nodes"] = object{"version": "2.0", "generator": "gltfpack 1.3"}, nodes
		return save(t, t.TempDir(), "dock.glb", f.glb())
	}
	bare := packed(object{"mesh": 0})
	must(Level(bare))
	_, err := Map(bare)
	wantError(t, err, "-kn -ke")

	ground, lift := object{"name": "floor", "mesh": 0}, object{"name": "body", "extras": object{"team": 1}}
	for i, c := range []struct {
		nodes []object
		warns bool
	}{
		{[]object{ground, {"name": "body"}}, true}, {[]object{{"mesh": 0}, lift}, true},
		{[]object{ground, lift}, false}, {[]object{ground}, false},
	} {
		if must(Map(packed(c.nodes...))); strings.Contains(log.String(), "-kn -ke") != c.warns {
			t.Errorf("case %d logs %q", i, &log)
		}
	}
}
