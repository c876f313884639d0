package record_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

var sail = must(geom.NewMesh([]geom.Vec3{{X: -1}, {X: 1}, {Y: 3}}, []uint32{0, 1, 2}))

// fairground starts in the second of three levels. Its bodies move after the snapshot
// stage, so that the live ones are never what history has.
func fairground(link transport.Link) gametest.Config {
	g := newGame()
	g.Levels = []level.Def{{Name: "fair", Static: floor, Nodes: []level.Node{
		{Name: "disc", Position: geom.Vec3{Y: 0.1, Z: 8}, Body: &components.Body{HalfSize: geom.Vec3{X: 4, Y: 0.1, Z: 4}}},
		{Name: "sail", Position: geom.Vec3{Z: 3}, Team: 3, Mesh: sail, Body: &components.Body{
			Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, 0.2), Health: 500, Sight: components.BlocksNone,
		}},
	}}, {Name: "tent", Static: sail}}
	g.Systems = append(g.Systems, systems.System{Name: "motors", Server: func(w *systems.World) func() {
		return func() {
			if e := w.Entities(); w.LevelDef().Name == "fair" {
				ecs.Get[components.Transform](e, w.Named("disc")).Yaw = geom.WrapAngle(float32(w.Tick()) / 30)
				ecs.Get[components.Transform](e, w.Named("sail")).Position.X = 2 * float32(math.Sin(float64(w.Tick())/9))
			}
		}
	}})
	return gametest.Config{Game: g, Link: link, FPS: 47, Settings: afterblow.Settings{Level: "fair", Rewind: systems.OnDemand}}
}

// ride puts Bob on the disc with a load on his sword, and has Ann shoot at him.
func (d *duel) ride() {
	bob := d.bob.Character()
	bob.Teleport(geom.Vec3{X: 2, Y: 0.3, Z: 8}, 0)
	d.World().SpawnCharacter(systems.Spawn{}).Attach(systems.Attachment{To: bob.ID(), Socket: "sword"})
	d.ann.OnFrame = func(f *client.Frame) {
		if d.watch != nil {
			d.watch(f)
		}
		yaw, pitch := f.Character(bob.ID()).Position.Add(geom.Vec3{Y: 1}).Sub(f.Eye).Angles()
		d.ann.Input = ability.Input{Yaw: yaw, Pitch: pitch, Held: fire}
	}
}

func picture(bodies []frame.Body, characters []frame.Character, except ecs.ID) (s string) {
	for _, b := range bodies {
		s += fmt.Sprintln(b.ID, b.Name, b.Team, b.Position, b.Rotation, b.Collider, b.Mesh != nil && b.Mesh.Hash() == sail.Hash())
	}
	for _, c := range characters {
		if c.ID != except {
			s += fmt.Sprintln(c.ID, c.Position, c.Base, c.Attached, c.Hitboxes(nil))
		}
	}
	return s
}

func TestAFrameHasTheLevelTheBodiesAndTheRidersThatAClientDrew(t *testing.T) {
	drew := map[history.Moment]string{}
	var ann ecs.ID
	r := must(open(film(t, fairground(transport.Link{RTT: 100 * ms}), func(d *duel) {
		ann, d.watch = d.ann.Character().ID(), func(f *client.Frame) { drew[f.Moment] = f.Level + picture(f.Bodies, f.Characters, f.Self.ID()) }
		d.ride()
		d.Run(2 * time.Second)
		d.World().SetLevel("tent")
		d.Run(500 * ms)
	})))
	riding, levels := 0, map[string]int{}
	for at, want := range drew {
		f := must(r.Frame(at))
		if got := f.Level + picture(f.Bodies, f.Characters, ann); got != want {
			t.Fatalf("at %v the recording has\n%s\nand the client drew\n%s", at, got, want)
		}
		if levels[f.Level]++; slices.ContainsFunc(f.Characters, func(c frame.Character) bool { return f.Body(c.Base) != nil }) {
			riding++
		}
	}
	if riding < 50 || levels["tent"] < 10 {
		t.Errorf("%d frames had a rider, and the levels were %v", riding, levels)
	}
	opening, _ := r.Level()
	tent, _ := r.LevelNamed("tent")
	if !slices.Equal(r.Schema().Levels, []string{"", "fair", "tent"}) || len(opening) != 4 || len(tent) != 3 {
		t.Errorf("the levels are %q; the opening one is %v, and the tent %v", r.Schema().Levels, opening, tent)
	}
}

func TestLevelIsTheOneThatTheMatchBeganIn(t *testing.T) {
	config := fairground(transport.Link{})
	config.Settings.Level = "tent"
	if vertices, _ := must(open(film(t, config, func(*duel) {}))).Level(); len(vertices) != 3 {
		t.Errorf("it is %v", vertices)
	}
}

func TestShotKeepsTheBodiesAndTheRidersAsItsShooterDrewThem(t *testing.T) {
	type seen struct {
		picture string
		body    ecs.ID
	}
	screens, shots := map[client.View]string{}, map[components.Generation]seen{}
	r := must(open(film(t, fairground(transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.15}), func(d *duel) {
		d.watch = func(f *client.Frame) {
			screens[f.View] = picture(f.Bodies, f.Characters, f.Self.ID())
			for _, e := range f.Events {
				if i, ok := e.(client.Impact); ok && i.Predicted && i.Kind == systems.ShotAttack && screens[i.View] != "" {
					shots[i.Generation] = seen{screens[i.View], i.Body}
				}
			}
		}
		d.ride()
		d.Run(8 * time.Second)
	})))
	s, stopped, compared := r.Summary(), 0, 0
	for _, j := range collect(r.Judgements(s.First, s.Last)) {
		want, ok := shots[j.Generation]
		if !ok || j.Kind != systems.ShotAttack {
			continue
		}
		if got := (seen{picture(must(r.DrawnBodies(j)), must(r.Drawn(j)), 0), j.Hit.Body}); got != want {
			t.Fatalf("at tick %d the recording has\n%v\nand the shooter drew\n%v", j.Tick, got, want)
		}
		if compared++; j.Hit.Body != 0 {
			stopped++
		}
	}
	for _, e := range collect(r.Events(s.First, s.Last)) {
		e, hit := e.Event.(frame.Impact)
		if want, ok := shots[e.Generation]; ok && hit && e.Kind == systems.ShotAttack && e.Body != want.body {
			t.Errorf("the event %+v should name the body %d", e, want.body)
		}
	}
	if compared < 60 || stopped < 5 {
		t.Errorf("it compared %d shots, of which bodies stopped %d", compared, stopped)
	}
}

func TestStuckProjectileIsRecordedWhereItsBaseTakesIt(t *testing.T) {
	config := fairground(transport.Link{})
	config.Game.Projectiles = append(slices.Clip(config.Game.Projectiles), ability.Projectile{Name: "limpet", Speed: 10, Sticks: true})
	var at history.Moment
	var drawn geom.Vec3
	r := must(open(film(t, config, func(d *duel) {
		d.World().Launch(d.bob.Character().ID(), "limpet", geom.Ray{Origin: geom.Vec3{X: 3, Y: 1, Z: 8}, Dir: geom.Vec3{Y: -1}}, 0)
		d.Run(time.Second)
		at, drawn = d.ann.Frame().Moment, d.ann.Frame().Projectiles[0].Position
	})))
	if got := must(r.Frame(at)).Projectiles[0].Position; got.Sub(drawn).Len() > 0.005 {
		t.Errorf("the recording has it at %v, and the client drew it at %v", got, drawn)
	}
}
