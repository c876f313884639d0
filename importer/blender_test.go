package importer_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/internal/test/long"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

func exportFromBlender(t *testing.T) level.Def {
	long.Test(t)
	path := filepath.Join(t.TempDir(), "dock.glb")
	blender := exec.CommandContext(t.Context(), "blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", "testdata/dock.py", "--", path)
	// Blender looks along the PATH for its Python, and must not find another one first.
	blender.Env = append(os.Environ(), "PATH="+filepath.Dir(blender.Path))
	if out, err := blender.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	dock, warnings, err := importer.InspectMap(path)
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	return dock
}

func TestMapFromBlenderPlaysAsItWasBuilt(t *testing.T) {
	dock := exportFromBlender(t)
	if len(dock.Spawns) != 4 || len(dock.Nodes) != 5 || dock.Node("trigger_goal").Team != 2 {
		t.Fatalf("it read %+v", dock)
	}
	var lift struct{ Speed float32 }
	if err := json.Unmarshal(dock.Node("body_lift").Extras, &lift); err != nil {
		t.Fatal(err)
	}
	joined, goals := 0, 0
	rules := func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, _ systems.RosterChange) {
			w.SpawnCharacter(systems.Spawn{Player: p, Position: dock.Spawns[joined].Position})
			joined++
		})
		w.OnTrigger(func(trigger ecs.ID, _ *systems.Character, entered bool) {
			if entered && trigger == w.Named("trigger_goal") {
				goals++
			}
		})
		return func() {
			risen := min(max(float32(w.Elapsed().Seconds())-4, 0), 2) * lift.Speed
			ecs.Get[components.Transform](w.Entities(), w.Named("body_lift")).Position.Y = 0.1 + risen
		}
	}
	match, err := gametest.New(gametest.Config{
		Game: &afterblow.Game{Levels: []level.Def{dock}, Systems: []systems.System{{Name: "dock", Before: ecs.Input, Server: rules}}},
		Link: gametest.Link{RTT: 100 * time.Millisecond},
	})
	if err != nil {
		t.Fatal(err)
	}
	// Each walks the way that its spawn faces, until something stops it a body's width short.
	walks := []struct {
		name    string
		forward float32
		end     geom.Vec3
	}{
		{"along the arrayed pier to the hidden wall", 1, geom.Vec3{Z: 29.6}},
		{"to the mirrored wall", 1, geom.Vec3{X: -8.6, Z: 5}},
		{"to an instance of the door", 1, geom.Vec3{X: 3, Z: 9.5}},
		{"up with the lift", 0, geom.Vec3{X: -4.5, Y: 3.2, Z: 19.5}},
	}
	players := make([]*gametest.Player, len(walks))
	for i, walk := range walks {
		if players[i], err = match.Join("Ann"); err != nil {
			t.Fatal(err)
		}
		players[i].Input.Forward, players[i].Input.Yaw = walk.forward, dock.Spawns[i].Yaw
	}
	match.Run(8 * time.Second)
	for i, walk := range walks {
		if at := players[i].Character().Position(); at.Sub(walk.end).Len() > 0.15 {
			t.Errorf("going %s ends at %v, and not at %v", walk.name, at, walk.end)
		}
	}
	if wrong := match.Mispredictions(); goals != 1 || len(wrong) > 0 {
		t.Errorf("%d entered the goal, with the mispredictions %v", goals, wrong)
	}
	want := map[string]geom.Vec3{
		"body_lift": {X: -5, Y: 3.1, Z: 20}, "body_crate": {X: -6, Y: 3.7, Z: 21},
		"Door/body_door": {X: 3, Y: 1.5, Z: 10}, "Door.001/body_door": {X: 6, Y: 1.5, Z: 10},
	}
	for _, body := range players[0].Frame().Bodies {
		if body.Position.Sub(want[body.Name]).Len() < 0.01 && (body.Collider.Health == 40) == (body.Position.Z < 15) {
			delete(want, body.Name)
		}
	}
	if len(want) > 0 {
		t.Errorf("a client lacks %v among %+v", want, players[0].Frame().Bodies)
	}
}
