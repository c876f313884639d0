package importer

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

var quarterTurn = []float64{0, math.Sqrt2 / 2, 0, math.Sqrt2 / 2}

// mapOf reads a floor and some more nodes, which are numbered from 1. Mesh 0 is a unit square.
func mapOf(t *testing.T, nodes ...object) (level.Def, error) {
	f, _ := floor()
	for _, n := range nodes {
		f.add("nodes", n)
	}
	return Map(save(t, t.TempDir(), "dock.glb", f.glb()))
}

func TestMapIsPlayedAsTheArtistBuiltIt(t *testing.T) {
	def := must(mapOf(t,
		object{
			"name": "body_lift", "translation": []int{10, 2, 0}, "rotation": quarterTurn, "scale": []int{4, 4, 4}, "children": []int{2, 3},
			"extras": object{"speed": 1.5},
		},
		object{"name": "Plane.004", "mesh": 0},
		object{"name": "group", "children": []int{4}},
		object{"name": "trigger_call", "mesh": 0, "translation": []float64{0, 0.25, 0}},
		object{"name": "Spawn.001", "mesh": 0, "translation": []int{12, 3, -2}, "rotation": quarterTurn, "extras": object{"team": 2}},
		object{"name": "marker top", "translation": []int{10, 9, 0}},
	))
	if _, indices := def.Static.(*geom.Mesh).Triangles(); def.Name != "dock" || len(indices) != 6 || len(def.Nodes) != 3 || len(def.Spawns) != 1 {
		t.Fatalf("it read %+v, with %d static corners", def, len(indices))
	}
	if s := def.Spawns[0]; s.Team != 2 || math.Abs(float64(s.Yaw)-math.Pi/2) > 1e-5 {
		t.Errorf("the spawn is %+v", s)
	}
	if lift, top := def.Node("body_lift"), def.Node("marker top"); string(lift.Extras) != `{"speed":1.5}` || top.Position.Y != 9 || top.Body != nil {
		t.Errorf("the lift is %+v, and the marker %+v", lift, top)
	}
	m := must(gametest.New(gametest.Config{Game: &afterblow.Game{Levels: []level.Def{def}}}))
	w := m.World()
	rider := w.SpawnCharacter(systems.Spawn{Position: def.Spawns[0].Position})
	var entered []ecs.ID
	w.OnTrigger(func(id ecs.ID, _ *systems.Character, _ bool) { entered = append(entered, id) })
	m.Run(time.Second)
	for range 100 {
		ecs.Get[components.Transform](w.Entities(), w.Named("body_lift")).Position.Y += 0.05
		m.Run(w.TickTime())
	}
	m.Run(time.Second)
	if rider.Position().Sub(geom.Vec3{X: 12, Y: 7, Z: -2}).Len() > 0.01 || len(entered) != 1 || entered[0] != w.Named("trigger_call") {
		t.Errorf("the rider is at %v, and has crossed the triggers %v", rider.Position(), entered)
	}
}

func TestPropertiesMarkZonesAndItems(t *testing.T) {
	def := must(mapOf(t,
		object{"name": "trigger_site", "extras": object{"Zone_Tag ": " Zone.Site", "zone_effect": "Burning", "zone_for": "Enemies"}},
		object{"name": "trigger_ladder", "extras": object{"zone_mode": "Ladder"}},
		object{"name": "marker_rack", "extras": object{"item_ability": "AK"}},
		object{"name": "trigger_own", "extras": object{"tag": "the game's"}},
	))
	if n := def.Nodes; *n[0].Zone != (level.Zone{Tag: "Zone.Site", Effect: "Burning", For: level.Enemies}) || n[1].Zone.Tag != level.Ladder || n[2].Item != "AK" || n[3].Zone != nil {
		t.Errorf("it read %+v", n)
	}
	for want, node := range map[string]object{
		"only a trigger": {"name": "marker", "extras": object{"zone_tag": "Zone"}}, "only a marker": {"name": "spawn", "extras": object{"item_ability": "AK"}},
		"one of ladder": {"name": "trigger", "extras": object{"zone_mode": "ladr"}}, "has both": {"name": "trigger", "extras": object{"zone_mode": "water", "zone_tag": "Wet"}},
	} {
		if _, err := mapOf(t, node); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", node, err)
		}
	}
}

func TestFirstWordOfANameGivesItsRole(t *testing.T) {
	for name, isBody := range map[string]bool{
		"body": true, "Body.001": true, "BODY-door": true, " body door": true, "bodyDoor": true, "body2": true, "body_дверь": true,
		"bodyguard": false, "BODYGUARD": false, "car_body": false, "": false,
	} {
		if def := must(mapOf(t, object{"name": name, "mesh": 0})); (len(def.Nodes) == 1) != isBody || isBody && def.Nodes[0].Name != name {
			t.Errorf("%q gives %+v", name, def.Nodes)
		}
	}
}

func TestShapesFillTheirNodes(t *testing.T) {
	for shape, want := range map[string]components.Body{
		"": {HalfSize: geom.Vec3{X: 1, Y: 3, Z: 0.5}}, "box": {HalfSize: geom.Vec3{X: 1, Y: 3, Z: 0.5}},
		"Sphere": {Radius: 3}, "capsule ": {Radius: 1, HalfSize: geom.Vec3{Y: 2}},
	} {
		node := func(name string) object {
			return object{"name": name, "rotation": quarterTurn, "scale": []float64{1, 3, 0.5}, "extras": object{"shape": shape}}
		}
		def := must(mapOf(t, node("body"), node("trigger")))
		b, zone := def.Nodes[0].Body, def.Nodes[1].Trigger
		if !near(b.HalfSize, want.HalfSize) || !near(zone.HalfSize, want.HalfSize) || b.Rotation != (geom.Quat{}) ||
			!near(geom.Vec3{X: b.Radius, Y: zone.Radius}, geom.Vec3{X: want.Radius, Y: want.Radius}) {
			t.Errorf("%q gives %+v and %+v", shape, b, zone)
		}
	}
}

func TestBodyStopsRaysWhereTheSameStaticMeshWould(t *testing.T) {
	for name, n := range map[string]object{
		"tilted": {"rotation": []float64{0.2, 0.5, -0.1, 0.8}}, "on end": {"rotation": []float64{1, 0, 0, 1}},
		"upside down": {"rotation": []float64{0.6, 0, 0.8, 0}}, "mirrored": {"scale": []int{2, 1, -3}},
		"as a box": {"rotation": []float64{0.2, 0.5, -0.1, 0.8}, "scale": []int{2, 1, 3}, "extras": object{"shape": "box"}},
	} {
		n["mesh"], n["translation"] = 0, []int{5, 9, 5}
		vertices, _ := must(mapOf(t, n)).Static.(*geom.Mesh).Triangles()
		n["name"] = "body"
		w := must(gametest.New(gametest.Config{Game: &afterblow.Game{Levels: []level.Def{must(mapOf(t, n))}}})).World()
		for _, corner := range vertices[4:] {
			from, want := geom.Vec3{X: 1, Y: 20, Z: -7}, corner.Lerp(vertices[4].Lerp(vertices[7], 0.5), 0.05)
			c, _ := w.Obstacles(systems.Attacking, 0).Raycast(geom.Ray{Origin: from, Dir: want.Sub(from).Unit()}, 100)
			if c.Body == 0 || c.Point.Sub(want).Len() > 0.001 {
				t.Errorf("%s: a ray at %v meets %+v", name, want, c)
			}
		}
	}
}

func TestExtrasMayBeTypedAnyWay(t *testing.T) {
	want := components.Body{Health: 50, Off: true, Characters: components.BlocksEnemies, Attacks: components.BlocksAllies, Sight: components.BlocksNone}
	for _, extras := range []object{
		{"team": 2, "health": 50, "off": true, "characters": "enemies", "attacks": "allies", "sight": "none", "own": []int{1}},
		{"Team": "2", "health ": " 50.0", "OFF": 1, "characters": "Enemies", "attacks": "allies ", "sight": "NONE", "shape": nil},
	} {
		if n := must(mapOf(t, object{"name": "body", "mesh": 0, "extras": extras})).Nodes[0]; *n.Body != want || n.Team != 2 || n.Mesh == nil {
			t.Errorf("%v gives %+v of team %d", extras, n.Body, n.Team)
		}
	}
}

func TestMistakeInAMapNamesItsNode(t *testing.T) {
	for want, n := range map[string]object{
		`its "team" is "red", and must be a number from 0 to 255`: {"extras": object{"team": "red"}},
		`its "team" is "1.5", and must be a whole number`:         {"extras": object{"team": 1.5}},
		`its "health" is "1,5"`:                                   {"extras": object{"health": "1,5"}},
		`its "sight" is "enemy", and must be one of all, enemies`: {"extras": object{"sight": "enemy"}},
		`its extras have "off" more than once`:                    {"extras": object{"off": 1, "Off": 0}},
		"its shape is a mesh, and it has none":                    {"extras": object{"shape": "mesh"}},
		"it is 0 m across":                                        {"scale": []int{0, 0, 0}},
	} {
		n["name"] = "body_x"
		_, err := mapOf(t, n)
		wantError(t, err, `dock.glb: node 1 ("body_x"): `+want)
	}
	_, err := mapOf(t, object{"name": "body_x"}, object{"name": "body_x"})
	wantError(t, err, "node 1 has the same name")
}

func TestRealLevelWithNoRolesIsAllStatic(t *testing.T) {
	dir := os.Getenv("AFTERBLOW_LEVELS")
	if dir == "" {
		t.Skip("AFTERBLOW_LEVELS is not set")
	}
	for _, name := range []string{"nav_test", "undulating"} {
		path := filepath.Join(dir, name+".glb")
		if def := must(Map(path)); def.Name != name || len(def.Nodes) > 0 || def.Static.(*geom.Mesh).Hash() != must(Level(path)).Hash() {
			t.Errorf("%s is not the mesh that Level reads", name)
		}
	}
}

func TestMarkersDeclareAreasAndLinks(t *testing.T) {
	def, err := mapOf(t,
		object{"name": "marker_bog", "translation": []float64{1, 0, 2}, "scale": []float64{3, 1, 4}, "extras": object{"Nav_Area": " Mud", "nav_cost": "4"}},
		object{"name": "marker_foot", "extras": object{"nav_to": "MARKER_top", "nav_body": "body_Lift", "nav_one_way": 1}},
		object{"name": "marker_top", "translation": []float64{0, 5, 0}}, object{"name": "body_Lift"})
	area := level.Area{Name: "mud", Position: geom.Vec3{X: 1, Z: 2}, HalfSize: geom.Vec3{X: 3, Y: 1, Z: 4}, Cost: 4}
	link := level.Link{Name: "marker_foot", Kind: level.Lift, To: geom.Vec3{Y: 5}, OneWay: true, Body: "body_Lift"}
	if err != nil || !slices.Equal(def.Areas, []level.Area{area}) || !slices.Equal(def.Links, []level.Link{link}) {
		t.Errorf("got %+v, %+v, %v", def.Areas, def.Links, err)
	}
	for want, extras := range map[string]object{
		"no marker or body has that name": {"nav_to": "marker_tpo"},
		"which is not a body":             {"nav_to": "marker_top", "nav_body": "marker_top"},
		`needs a "nav_body"`:              {"nav_to": "marker_top", "nav_link": "lift"},
		"one of walk, drop, jump, lift":   {"nav_to": "marker_top", "nav_link": "fly"},
		"neither":                         {"nav_cost": 2},
	} {
		if _, err := mapOf(t, object{"name": "marker_foot", "extras": extras}, object{"name": "marker_top"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", extras, err, want)
		}
	}
}
