package record_test

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
)

const (
	fire ability.Button = 1 << iota
	rocket
	sword
	stomp
	crouch

	ms = time.Millisecond
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// dummy nods, crouches, leans with its aim and swings an arm.
var dummy = func() *anim.Rig {
	turn := func(yaw float32) []float32 {
		q := geom.AxisAngle(geom.Vec3{Y: 1}, yaw)
		return []float32{q.X, q.Y, q.Z, q.W}
	}
	nod := func(low, high float32) []anim.Track {
		return []anim.Track{{Joint: 1, Times: []float32{0, 0.25, 0.5}, Values: []float32{0, low, 0, 0, high, 0, 0, low, 0}}}
	}
	return must(anim.Build(anim.Def{
		Joints: []anim.Joint{{Name: "root", Parent: -1}, {Name: "head"}, {Name: "arm", Translation: geom.Vec3{Y: 1}}},
		Clips: []anim.Clip{{Tracks: nod(1.5, 1.7)}, {Tracks: nod(1, 1.1)}, {Tracks: []anim.Track{
			{Joint: 2, Property: anim.Rotation, Times: []float32{0, 0.3}, Values: slices.Concat(turn(-1.5), turn(1.5))},
		}}},
		Hitboxes: []anim.Shape{{Name: "head", Joint: 1, Radius: 0.2}, {Name: "trunk", A: geom.Vec3{Y: 0.3}, B: geom.Vec3{Y: 1.1}, Radius: 0.3}},
		Sockets:  []anim.Shape{{Name: "sword", Joint: 2, A: geom.Vec3{Z: 0.5}, B: geom.Vec3{Z: 3}, Radius: 0.03}},
		Graph: anim.Graph{
			States: []anim.Node{{Name: "stand", Samples: []anim.Sample{{Clip: 0}}}, {Name: "crouch", Samples: []anim.Sample{{Clip: 1}}}},
			Transitions: []anim.Transition{
				{To: "crouch", When: anim.Condition{Set: anim.Crouched}, Fade: 100 * ms}, {To: "stand", Fade: 100 * ms},
			},
			Aim: anim.Aim{Joints: []anim.AimJoint{{Joint: 2, Share: 1}}},
		},
		Montages: []anim.Montage{{Name: "cut", BlendIn: 50 * ms, BlendOut: 50 * ms, Sections: []anim.Section{
			{Name: "one", Clip: 2, Notifies: []anim.NotifyDef{{Name: "hit", At: 100 * ms}, {Name: "hit_end", At: 200 * ms}}},
		}}},
	}))
}()

type (
	// Score has a field of every width and sign.
	Score struct {
		Hits   [2]uint16
		Debt   int8
		Big    uint32
		Huge   uint64
		Least  int64
		Open   bool
		Leader ecs.ID
	}
	Orb struct {
		Size float32
		Spin float32 `net:"angle"`
	}
	Secret struct{ Code uint8 }
	Ouch   struct {
		Who    ecs.ID
		Amount float32
		Words  string
	}
)

var floor = must(geom.NewMesh([]geom.Vec3{{X: -99, Z: -99}, {X: 99, Z: -99}, {X: 99, Z: 99}, {X: -99, Z: 99}}, []uint32{0, 2, 1, 0, 3, 2}))

func newGame() *afterblow.Game {
	hurt, ready := ability.Impact{Damage: 1}, ability.Cooldown{Time: 500 * ms}
	return &afterblow.Game{
		Name: "duel", Version: "1.2", TickRate: 60, Level: floor,
		Kinds: []afterblow.Kind{{Name: "dummy", Rig: dummy, Movement: afterblow.Movement{Crouch: crouch}}, {Name: "post", Abilities: []string{}}},
		Attributes: []ability.Attribute{
			{Name: "Cap", Initial: 30, Max: 100}, {Name: "Mana", Initial: 30, Max: 100, Limit: "Cap", Visibility: ecs.Owner},
		},
		Abilities: []ability.Def{
			{Name: "rifle", Button: fire, Repeat: true, BlockedBy: []string{"State.Jammed"}, Cooldown: ability.Cooldown{Time: 100 * ms}, Do: ability.Shot{Impact: hurt}},
			{Name: "launcher", Button: rocket, Repeat: true, Cooldown: ready, Do: ability.Launch("rocket")},
			{Name: "stomp", Button: stomp, Repeat: true, Cooldown: ready, Do: ability.All{ability.Cue("thud"), ability.Burst{Radius: 4, Impact: hurt}}},
			{Name: "cut", Button: sword, Repeat: true, Cooldown: ready, Combo: &ability.Combo{Montage: "cut", Socket: "sword", Steps: []ability.Step{{Section: "one", Impact: hurt}}}},
		},
		Effects:     []ability.Effect{{Name: "jam", Duration: 300 * ms, Grants: []string{"State.Jammed"}, Bonus: ability.Amounts{"Cap": -20}}},
		Projectiles: []ability.Projectile{{Name: "rocket", Speed: 8, Gravity: 9, Radius: 0.1, Impact: hurt}},
		Components: []ecs.Component{
			ecs.Replicated[Score]("score"), ecs.Interpolated[Orb]("orb"), ecs.Replicated[Secret]("secret").To(ecs.ServerOnly),
		},
		Messages: []afterblow.Message{afterblow.ToClient[Ouch]("ouch")},
		Systems:  []systems.System{{Name: "referee", Server: referee}},
	}
}

func referee(w *systems.World) func() {
	ecs.Set(w.Entities(), w.Match(), Score{Debt: -3, Big: math.MaxUint32, Huge: math.MaxUint64 - 1, Least: math.MinInt64, Open: true})
	ecs.Set(w.Entities(), w.Match(), Secret{7})
	ecs.Set(w.Entities(), w.Match(), Orb{})
	w.SpawnCharacter(systems.Spawn{Kind: "post", Position: geom.Vec3{X: 20}})
	var team uint8
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Joined {
			team++
			p.SetTeam(team)
			w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{Z: 2 * float32(team)}})
			w.SetPhase(team)
		}
	})
	w.OnDamage(func(d *systems.Damage) {
		if d.Body != 0 {
			return
		}
		score := ecs.Get[Score](w.Entities(), w.Match())
		score.Hits[1]++
		score.Leader = d.Target.ID()
		d.Target.AddAttribute(ability.Health, 0.5)
		systems.Send(w, nil, Ouch{d.Target.ID(), d.Amount, "<b>ow</b>"})
	})
	return func() {
		*ecs.Get[Orb](w.Entities(), w.Match()) = Orb{float32(w.Tick()) / 8, geom.WrapAngle(float32(w.Tick()) / 2)}
	}
}

// duel is Ann, who uses everything on Bob, and Bob, who dodges.
type duel struct {
	*gametest.Match
	ann, bob *gametest.Player
	// watch sees each of Ann's frames.
	watch func(*client.Frame)
}

func newDuel(config gametest.Config) *duel {
	if config.Game == nil {
		config.Game = newGame()
	}
	d := &duel{Match: must(gametest.New(config))}
	d.ann, d.bob = must(d.Join("Ann")), must(d.Join("Bob"))
	d.Run(500 * ms)
	d.ann.OnFrame = func(f *client.Frame) {
		if d.watch != nil {
			d.watch(f)
		}
		if bob := f.Character(d.bob.Character().ID()); bob != nil {
			d.ann.Input = ability.Input{Yaw: bob.Position.X / 3, Pitch: -0.2, Held: fire | rocket | sword | stomp}
		}
	}
	d.bob.OnFrame = func(f *client.Frame) {
		beat := int(f.Elapsed / (400 * ms))
		d.bob.Input = ability.Input{Strafe: float32(beat%2) - 0.5, Yaw: float32(beat%3) / 10, Pitch: 0.25, Held: crouch * ability.Button(beat/2%2)}
	}
	return d
}

// film records a duel in memory.
func film(t testing.TB, config gametest.Config, play func(*duel)) []byte {
	t.Helper()
	var file bytes.Buffer
	config.Recorder = record.NewWriter(&file)
	play(newDuel(config))
	if err := config.Recorder.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func open(file []byte) (*record.Reader, error) {
	return record.NewReader(bytes.NewReader(file), int64(len(file)))
}

func frameAt(r *record.Reader, tick uint32) *frame.Frame {
	return must(r.Frame(history.Moment{Tick: tick}))
}

func collect[T any](seq iter.Seq2[T, error]) (all []T) {
	for v, err := range seq {
		all = append(all, must(v, err))
	}
	return all
}
