package systems_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

const (
	A ability.Button = 1 << iota
	B
	C
	D
	Jump
	Crouch

	ms = time.Millisecond
)

var modes = map[string]systems.RewindMode{"nth": systems.EveryNth, "ondemand": systems.OnDemand, "capsule": systems.Capsule}

// ticks is a time at the tests' usual 60 Hz.
func ticks(n int) time.Duration { return time.Duration(n) * time.Second / 60 }

func rtt(d time.Duration) transport.Link { return transport.Link{RTT: d} }

// dummy is a trunk with a head at 1.6 m, or 1.0 m when it crouches, and a
// sword that sweeps from its right to its left, straight ahead at tick 10.
var dummy = func() *anim.Rig {
	turn := func(yaw float32) []float32 {
		q := geom.AxisAngle(geom.Vec3{Y: 1}, yaw)
		return []float32{q.X, q.Y, q.Z, q.W}
	}
	head := func(low, high float32) []anim.Track {
		return []anim.Track{{Joint: 1, Times: []float32{0, 0.5, 1}, Values: []float32{0, low, 0, 0, high, 0, 0, low, 0}}}
	}
	section := func(name string) anim.Section {
		return anim.Section{Name: name, Clip: 2, Notifies: []anim.NotifyDef{
			{Name: "hit", At: ticks(6)}, {Name: "hit_end", At: ticks(14)}, {Name: "window", At: ticks(18)},
		}}
	}
	rig, err := anim.Build(anim.Def{
		Joints: []anim.Joint{
			{Name: "root", Parent: -1}, {Name: "head", Translation: geom.Vec3{Y: 1.6}}, {Name: "arm", Translation: geom.Vec3{Y: 0.6}},
		},
		Clips: []anim.Clip{{Name: "idle", Tracks: head(1.6, 1.62)}, {Name: "crouch", Tracks: head(1, 1.02)}, {Name: "swing", Tracks: []anim.Track{{
			Joint: 2, Property: anim.Rotation, Times: []float32{0, 10. / 60, 20. / 60, 40. / 60},
			Values: slices.Concat(turn(-1.5), turn(0), turn(1.5), turn(0)),
		}}}, {Name: "lunge", Tracks: []anim.Track{{Joint: 0, Times: []float32{0, 0.5}, Values: []float32{0, 0, 0, 0, 0, 2}}}}},
		Hitboxes: []anim.Shape{
			{Name: "head", Joint: 1, Radius: 0.15}, {Name: "trunk", A: geom.Vec3{Y: 0.25}, B: geom.Vec3{Y: 0.6}, Radius: 0.25},
			{Name: "hand", Joint: 2, A: geom.Vec3{Z: 0.4}, B: geom.Vec3{Z: 0.5}, Radius: 0.05},
		},
		Sockets: []anim.Shape{{Name: "sword", Joint: 2, A: geom.Vec3{Z: 0.5}, B: geom.Vec3{Z: 1.8}, Radius: 0.03}},
		Graph: anim.Graph{
			States: []anim.Node{{Name: "stand", Samples: []anim.Sample{{Clip: 0}}}, {Name: "crouch", Samples: []anim.Sample{{Clip: 1}}}},
			Transitions: []anim.Transition{
				{To: "crouch", When: anim.Condition{Set: anim.Crouched}, Fade: 30 * ms}, {To: "stand", Fade: 30 * ms},
			},
		},
		Montages: []anim.Montage{
			{Name: "combo", Sections: []anim.Section{section("one"), section("two"), section("three"), section("heavy")}},
			{Name: "marked", Sections: []anim.Section{{Name: "only", Clip: 2, Notifies: []anim.NotifyDef{
				{Name: "first"}, {Name: "seventh", At: ticks(7)}, {Name: "last", At: ticks(40)},
			}}}},
			{Name: "lunge", Sections: []anim.Section{{Name: "lunge", Clip: 3, RootMotion: true}}},
		},
	})
	if err != nil {
		panic(err)
	}
	return rig
}()

func swordplay(edit func(*ability.Combo)) ability.Def {
	hurt := ability.Impact{Damage: 10}
	combo := &ability.Combo{Montage: "combo", Socket: "sword", Steps: []ability.Step{
		{Section: "one", Impact: hurt, Next: []ability.Branch{{Section: "two"}, {Button: B, Section: "heavy"}}},
		{Section: "two", Impact: hurt, Next: []ability.Branch{{Section: "three"}}},
		{Section: "three", Impact: hurt}, {Section: "heavy", Impact: hurt},
	}}
	if edit != nil {
		edit(combo)
	}
	return ability.Def{Name: "combo", Button: A, Combo: combo, Owns: []string{"State.Swinging"}, InterruptedBy: []string{"State.Stunned"}}
}

var stun = ability.Effect{Name: "stun", Duration: ticks(30), Grants: []string{"State.Stunned"}}

// duel is a match with one scripted player. Its commands are counted from the
// first that the script plays.
type duel struct {
	*gametest.Match
	t      testing.TB
	player *gametest.Player
	origin uint32
	script func(k int, in *ability.Input)
	events []client.Event
	// afterCommand runs on both sides, and afterTick on the server.
	afterCommand func(k int, c *systems.Character, server bool)
	afterTick    func(k int, c *systems.Character)
	verdicts     []systems.Judgement
}

// newDuel fills in what a config leaves out: 60 Hz, the dummy, and frames that
// are short enough to make one command at most.
func newDuel(t testing.TB, g afterblow.Game, config gametest.Config) *duel {
	t.Helper()
	d := &duel{t: t}
	if g.TickRate == 0 {
		g.TickRate = 60
	}
	if g.Kinds == nil {
		g.Kinds = []afterblow.Kind{{Name: "dummy", Rig: dummy, Movement: afterblow.Movement{Jump: Jump, Crouch: Crouch}}}
	}
	g.Systems = append(slices.Clip(g.Systems), systems.System{Name: "probe", After: ecs.Animation, Predicted: func(*systems.World) func(*systems.Character) {
		return func(c *systems.Character) {
			if d.afterCommand != nil && c.ID() == d.player.Frame().Self.ID() {
				d.afterCommand(d.command(c), c, c.Player() != nil)
			}
		}
	}}, systems.System{Name: "referee", Server: func(w *systems.World) func() {
		w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
			if change == systems.Joined {
				w.SpawnCharacter(systems.Spawn{Player: p})
			}
		})
		w.OnJudge(func(j *systems.Judgement) {
			kept := *j
			kept.Candidates = slices.Clone(j.Candidates)
			for i, c := range kept.Candidates {
				kept.Candidates[i].Rewound, kept.Candidates[i].Present = slices.Clone(c.Rewound), slices.Clone(c.Present)
			}
			d.verdicts = append(d.verdicts, kept)
		})
		return func() {
			if d.afterTick != nil {
				d.afterTick(d.command(d.server()), d.server())
			}
		}
	}})
	if config.Game, config.RunTwice = &g, true; config.FPS == 0 {
		config.FPS = 2 * g.TickRate
	}
	if config.OnMistake == nil {
		config.OnMistake = t.Log
	}
	var err error
	if d.Match, err = gametest.New(config); err != nil {
		t.Fatal(err)
	}
	d.player = d.join("scripted")
	d.player.OnFrame = func(f *client.Frame) {
		d.events = append(d.events, f.Events...)
		if d.script != nil {
			d.script(d.command(f.Self)+1, &d.player.Input)
		}
	}
	return d
}

func (d *duel) join(name string) *gametest.Player {
	d.t.Helper()
	p, err := d.Join(name)
	if err != nil {
		d.t.Fatal(err)
	}
	d.Run(300 * ms)
	return p
}

func (d *duel) server() *systems.Character { return d.player.Character() }
func (d *duel) client() *systems.Character { return d.player.Frame().Self }

func (d *duel) command(c *systems.Character) int {
	return int(int32(ecs.Get[components.Clock](c.Entities(), c.ID()).Command - d.origin))
}

// play runs a script for n commands, and on until the server has run them too.
// The script is asked once for each command, with no button down.
func (d *duel) play(n int, script func(k int, in *ability.Input)) {
	d.t.Helper()
	d.origin = ecs.Get[components.Clock](d.client().Entities(), d.client().ID()).Command + 20
	asked := math.MinInt
	d.script = func(k int, in *ability.Input) {
		if k != asked {
			asked, in.Held = k, 0
			if k >= 0 && k < n {
				script(k, in)
			}
		}
	}
	if !d.RunUntil(time.Minute, func() bool { return d.command(d.server()) >= n }) {
		d.t.Fatal("the server never ran the script")
	}
	d.script = nil
}

// presses is a script that taps buttons on given commands.
func presses(at map[int]ability.Button) func(int, *ability.Input) {
	return func(k int, in *ability.Input) { in.Pressed = at[k] }
}

func hold(b ability.Button) func(int, *ability.Input) {
	return func(_ int, in *ability.Input) { in.Held = b }
}

// on runs f once on the server, after the tick that runs command k.
func (d *duel) on(k int, f func(*systems.Character)) {
	earlier, done := d.afterTick, false
	d.afterTick = func(now int, c *systems.Character) {
		if earlier != nil {
			earlier(now, c)
		}
		if !done && now >= k && d.script != nil {
			if done = true; now != k {
				d.t.Errorf("the server passed command %d without a tick ending on it", k)
			}
			f(c)
		}
	}
}

// monster puts a character with no client in front of the player, and waits
// until the player sees it.
func (d *duel) monster(at geom.Vec3) *systems.Character {
	c := d.World().SpawnCharacter(systems.Spawn{Position: at})
	d.Run(600 * ms)
	return c
}

func (d *duel) aim(in *ability.Input, at geom.Vec3) {
	in.Yaw, in.Pitch = at.Sub(d.player.Frame().Eye).Angles()
}

func (d *duel) refusals() (n uint64) {
	for _, each := range d.Stats().Refusals {
		n += each
	}
	return n
}

// agreed fails unless prediction was never wrong and the server refused nothing.
func (d *duel) agreed() {
	d.t.Helper()
	d.Run(time.Second)
	if wrong := d.Mispredictions(); len(wrong) > 0 {
		d.t.Errorf("%d mispredictions, the first at %v", len(wrong), wrong[0])
	}
	equal(d.t, "refusals by the server", d.refusals(), 0)
}

// trace notes the commands after which f is true, on the client and the server.
func (d *duel) trace(f func(*systems.Character) bool) (onClient, onServer func() []int) {
	seen, earlier := map[bool]map[int]bool{false: {}, true: {}}, d.afterCommand
	d.afterCommand = func(k int, c *systems.Character, server bool) {
		if earlier != nil {
			earlier(k, c, server)
		}
		if d.script != nil {
			seen[server][k] = f(c)
		}
	}
	list := func(server bool) (ks []int) {
		for k, is := range seen[server] {
			if is && k >= 0 {
				ks = append(ks, k)
			}
		}
		slices.Sort(ks)
		return ks
	}
	return func() []int { return list(false) }, func() []int { return list(true) }
}

func span(from, upTo int) (ks []int) {
	for k := from; k < upTo; k++ {
		ks = append(ks, k)
	}
	return ks
}

func eventsOf[T client.Event](d *duel) (of []T) {
	for _, e := range d.events {
		if t, ok := e.(T); ok {
			of = append(of, t)
		}
	}
	return of
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func same[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func near(t testing.TB, what string, got, want, within float32) {
	t.Helper()
	if !(max(got-want, want-got) <= within) {
		t.Errorf("%s: got %v, want %v within %v", what, got, want, within)
	}
}

// counted is an attribute, and count an action that adds one to it.
var (
	counted = ability.Attribute{Name: "Count", Max: 10000}
	count   = ability.Add{Attribute: "Count", Amount: 1}
	mana    = ability.Attribute{Name: "Mana", Initial: 100, Max: 100}
)

func game(defs ...ability.Def) afterblow.Game {
	return afterblow.Game{Abilities: defs, Attributes: []ability.Attribute{counted, mana}, Effects: []ability.Effect{stun}}
}
