package record_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestAFrameIsWhatAClientDrewAtThatMoment(t *testing.T) {
	// The view is a fraction of the way between snapshots, since frames do not keep step with ticks.
	config := gametest.Config{Link: transport.Link{RTT: 100 * ms}, FPS: 47}
	drew := map[history.Moment]string{}
	var ann ecs.ID
	// One renderer draws both.
	render := func(f *frame.Frame) string {
		c := f.Character(ann)
		blade, _ := c.Socket("sword")
		spin, _ := f.Field(f.Match, "orb", "Spin")
		return fmt.Sprintf("%v %v %v %v %q %q %v %v %v %v %v %v", c.Player, c.Team, c.Position, c.Yaw, c.Montage, c.Section, c.SectionTime,
			c.Has("State"), c.Hitboxes(nil), blade, c.Joints(nil), []any{
				c.Eye, c.Velocity, c.Grounded, c.State, c.Locals(nil), c.Playing(nil), f.Phase, f.Elapsed, f.PhaseElapsed, f.Rewind, f.Players,
				*ecs.Get[Orb](f.Entities, f.Match), spin, slices.Collect(f.Fields(f.Match)), f.Has(f.Match, "orb"), f.Has(f.Match, "secret"),
			})
	}
	r := must(must(open(film(t, config, func(d *duel) {
		ann = d.ann.Character().ID()
		steer := d.bob.OnFrame
		d.bob.OnFrame = func(f *client.Frame) {
			steer(f)
			drew[f.Moment] = render(f)
		}
		d.Run(time.Second)
		d.ann.Character().ApplyEffect("jam", 0)
		d.ann.Character().Teleport(geom.Vec3{X: 1}, 0)
		d.Run(time.Second)
	}))).For(newGame()))
	// A map gives the moments in a random order, and so tests seeking.
	between := 0
	for at, want := range drew {
		if got := render(must(r.Frame(at))); got != want {
			t.Fatalf("at %v the recording has\n%s\nand the client drew\n%s", at, got, want)
		}
		if at.Fraction > 0 {
			between++
		}
	}
	if all := strings.Join(slices.Collect(maps.Values(drew)), ""); between < 50 || !strings.Contains(all, `"cut" "one"`) || !strings.Contains(all, "true [") {
		t.Errorf("the client drew %d frames between ticks, or no swing or tag", between)
	}
}

func TestSnapshotsHoldTheServersState(t *testing.T) {
	type state struct {
		eye                 geom.Vec3
		pitch, health, mana float32
		hits                uint16
		rockets             []geom.Vec3
	}
	want := map[uint32]state{}
	var bob ecs.ID
	var stats afterblow.Stats
	r := must(open(film(t, gametest.Config{}, func(d *duel) {
		w, c := d.World(), d.bob.Character()
		bob = c.ID()
		c.ApplyEffect("jam", 0)
		d.Run(100 * ms)
		d.RunUntil(2*time.Second, func() bool {
			s := state{c.Eye(), c.Input().Pitch, c.Attribute(ability.Health), c.Attribute("Mana"), ecs.Get[Score](w.Entities(), w.Match()).Hits[1], nil}
			for e := range ecs.NewQuery[having[components.Projectile]](w.Entities()).ByID() {
				id := e.ID
				s.rockets = append(s.rockets, ecs.Get[components.Transform](w.Entities(), id).Position)
			}
			if w.Tick()%2 == 0 {
				want[w.Tick()] = s
			}
			return false
		})
		stats = d.Stats()
	})))
	s := r.Summary()
	if s.Game != "duel" || s.GameVersion != "1.2" || s.TickRate != 60 || s.Ticks != int(stats.Ticks) || s.Shots != int(stats.Shots) || s.Shots < 10 || s.CutShort || s.Gaps != nil {
		t.Errorf("the summary is %+v, of %d ticks and %d shots", s, stats.Ticks, stats.Shots)
	}
	rockets, capped := 0, 0
	for tick, s := range want {
		f := frameAt(r, tick)
		c := f.Character(bob)
		hits, _ := f.Field(f.Match, "score", "Hits[1]")
		same := c.Eye.Sub(s.eye).Len() < 0.004 && c.Pitch == s.pitch && c.Attribute(ability.Health) == s.health &&
			c.Attribute("Mana") == s.mana && hits.Value == float64(s.hits) &&
			slices.EqualFunc(f.Projectiles, s.rockets, func(p frame.Projectile, at geom.Vec3) bool { return p.Position.Sub(at).Len() < 0.002 })
		if !same {
			t.Fatalf("at tick %d the server had %+v, and the recording has %v %v %v %v %v %v", tick, s, c.Eye, c.Pitch, c.Attribute(ability.Health), c.Attribute("Mana"), hits, f.Projectiles)
		}
		if rockets += len(s.rockets); s.mana == 10 {
			capped++
		}
	}
	if rockets == 0 || capped == 0 {
		t.Errorf("%d rockets and %d capped attributes were compared", rockets, capped)
	}

	f := frameAt(r, s.Last)
	got := map[string]frame.Field{}
	for field := range f.Fields(f.Match) {
		got[field.Component+"."+field.Name] = field
	}
	for name, value := range map[string]float64{"Debt": -3, "Big": math.MaxUint32, "Huge": math.MaxUint64, "Least": math.MinInt64, "Open": 1, "Leader": float64(bob)} {
		if got["score."+name].Value != value {
			t.Errorf("score.%s is %v, not %v", name, got["score."+name], value)
		}
	}
	if _, leaked := got["secret.Code"]; leaked || uint64(got["score.Huge"].Int) != math.MaxUint64-1 {
		t.Errorf("the match's fields are %v", got)
	}
	vertices, indices := r.Level()
	if must(geom.NewMesh(vertices, indices)).Hash() != floor.Hash() || r.Rig("dummy").Hash() != dummy.Hash() || r.Rig("post") != nil {
		t.Error("the level or the rigs differ")
	}
}

func TestEveryVerdictIsKeptWithWhatItsShooterDrew(t *testing.T) {
	for name, mode := range map[string]systems.RewindMode{
		"nth": systems.EveryNth, "ondemand": systems.OnDemand, "between snapshots": systems.OnDemand, "off": systems.NoRewind,
	} {
		t.Run(name, func(t *testing.T) {
			var verdicts []string
			var bob ecs.ID
			drew := map[history.Moment][]geom.Capsule{}
			game := newGame()
			if name == "between snapshots" {
				game.TickRate = 128
			}
			game.Systems = append(game.Systems, systems.System{Name: "spy", Server: func(w *systems.World) func() {
				w.OnJudge(func(j *systems.Judgement) { verdicts = append(verdicts, explain(j)) })
				return nil
			}})
			// With loss, a shooter blends across snapshots that the recording has.
			config := gametest.Config{Game: game, Settings: afterblow.Settings{Rewind: mode}, Link: transport.Link{RTT: 100 * ms, Loss: 0.15}, FPS: 47}
			r := must(open(film(t, config, func(d *duel) {
				bob = d.bob.Character().ID()
				d.watch = func(f *client.Frame) { drew[f.Moment] = f.Character(bob).Hitboxes(nil) }
				d.Run(4 * time.Second)
			})))
			all := collect(r.Judgements(r.Summary().First, r.Summary().Last))
			if len(all) != len(verdicts) {
				t.Fatalf("%d of %d verdicts were kept", len(all), len(verdicts))
			}
			kinds, shots, unlikeFrame := map[systems.AttackKind]bool{}, 0, 0
			for i, j := range all {
				if got := explain(&j.Judgement); got != verdicts[i] {
					t.Fatalf("the recording has\n%s\nand the server judged\n%s", got, verdicts[i])
				}
				want, known := drew[j.Claimed]
				if kinds[j.Kind] = true; j.Kind != systems.ShotAttack || j.Clamp != systems.Unclamped || !known {
					continue
				}
				drawn := must(r.Drawn(j))
				if len(drawn) != 2 || drawn[1].ID != bob || !slices.Equal(drawn[1].Hitboxes(nil), want) {
					t.Fatalf("the shot at tick %d was not drawn as %v", j.Tick, want)
				}
				for _, c := range j.Candidates {
					if mode == systems.OnDemand && c.ID == bob && !slices.Equal(c.Rewound, want) {
						t.Fatalf("the shot at tick %d was rewound to %v, not %v", j.Tick, c.Rewound, want)
					}
				}
				if shots++; !slices.Equal(must(r.Frame(j.Claimed)).Character(bob).Hitboxes(nil), want) {
					unlikeFrame++
				}
			}
			if len(kinds) != 4 || shots < 20 || unlikeFrame == 0 {
				t.Errorf("there were %d kinds of attack, and %d shots, %d across a lost snapshot", len(kinds), shots, unlikeFrame)
			}
		})
	}
}

// explain prints all that a game can read of a verdict.
func explain(j *systems.Judgement) string {
	c := *j
	c.Hit = ability.Hit{Target: j.Hit.Target, Hitbox: j.Hit.Hitbox, Point: j.Hit.Point, Distance: j.Hit.Distance}
	return fmt.Sprintf("%+v", c)
}

func TestEventsAreThoseThatClientsWereTold(t *testing.T) {
	var told []string
	describe := func(e frame.Event) string {
		if i, ok := e.(frame.Impact); ok { // what came of a blow is not recorded
			i.Amount, i.Healed, i.Blocked, i.Killed, i.Ray = 0, 0, false, false, geom.Ray{}
			e = i
		}
		return fmt.Sprintf("%T%+v", e, e)
	}
	r := must(open(film(t, gametest.Config{Link: transport.Link{RTT: 200 * ms}}, func(d *duel) {
		d.watch = func(f *client.Frame) {
			for _, e := range f.Events {
				if e, ok := e.(client.Refusal); ok && !e.Local {
					told = append(told, describe(e))
				}
			}
		}
		steer := d.bob.OnFrame
		d.bob.OnFrame = func(f *client.Frame) {
			steer(f)
			for _, e := range f.Events {
				switch e.(type) {
				case client.Cue, client.Impact, client.Message:
					told = append(told, describe(e))
				}
			}
		}
		d.Run(time.Second)
		d.ann.Character().ApplyEffect("jam", 0)
		d.Run(time.Second)
		d.ann.OnFrame, d.ann.Input = nil, ability.Input{}
		d.Run(2 * time.Second)
	})))
	s := r.Summary()
	r = must(r.For(newGame()))
	all, kinds := collect(r.Events(s.First, s.Last)), map[string]bool{}
	var kept []string
	for _, e := range all {
		i, _ := e.Event.(frame.Impact)
		kinds[fmt.Sprintf("%T %v", e.Event, i.Kind)] = true
		if _, launch := e.Event.(frame.Launch); !launch {
			kept = append(kept, describe(e.Event))
		}
	}
	slices.Sort(told)
	if slices.Sort(kept); !slices.Equal(kept, told) || len(kinds) != 8 {
		t.Fatalf("the recording has %d kinds of event:\n%q\nand clients were told:\n%q", len(kinds), kept, told)
	}

	var singly []record.Entry
	for tick := s.First; tick <= s.Last; tick++ {
		singly = append(singly, collect(r.Events(tick, tick))...)
	}
	if !reflect.DeepEqual(singly, all) {
		t.Errorf("asking tick by tick gives %d of %d events", len(singly), len(all))
	}
}

func TestAMatchsLastWordsAreKept(t *testing.T) {
	for extra := range 2 { // on a tick that sends, and on one that does not
		r := must(open(film(t, gametest.Config{}, func(d *duel) {
			d.Run(time.Duration(extra) * 17 * ms)
			systems.Send(d.World(), nil, Ouch{Words: "goodbye"})
			d.World().End()
			d.Run(time.Second)
		})))
		found := 0
		for _, e := range collect(r.Events(0, r.Summary().Last)) {
			var body map[string]any
			if m, ok := e.Event.(frame.Message); ok && m.Decode(&body) == nil && body["Words"] == "goodbye" {
				found++
			}
		}
		if found != 1 {
			t.Errorf("the last message was kept %d times", found)
		}
	}
}

func TestEachFileKeepsTheRulesThatItWasPlayedBy(t *testing.T) {
	type Heat struct{ Degrees float32 }
	changed := newGame()
	changed.TickRate, changed.SendEvery, changed.Level = 30, 1, nil
	changed.Components = slices.Insert(changed.Components, 0, ecs.Predicted[Heat]("heat"))
	changed.Attributes = slices.Insert(changed.Attributes, 0, ability.Attribute{Name: "Luck", Initial: 7, Max: 9})
	changed.Abilities[0].Name = "pistol"
	slices.Reverse(changed.Abilities)

	for game, want := range map[*afterblow.Game]string{newGame(): "60 rifle false 0 30 -3", changed: "30 pistol true 7 30 -3"} {
		r := must(open(film(t, gametest.Config{Game: game}, func(d *duel) { d.Run(300 * ms) })))
		f, gun := frameAt(r, r.Summary().Last), ""
		for _, e := range collect(r.Events(0, r.Summary().Last)) {
			if i, ok := e.Event.(frame.Impact); ok && i.Kind == systems.ShotAttack {
				gun = i.Cause
			}
		}
		c := f.Character(f.Players[0].Character)
		_, heat := f.Field(c.ID, "heat", "Degrees")
		debt, _ := f.Field(f.Match, "score", "Debt")
		if got := fmt.Sprintln(r.Summary().TickRate, gun, heat, c.Attribute("Luck"), c.Attribute("Mana"), debt.Value); got != want+"\n" {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARecordingFillsTheTypesOfAGameThatHasChanged(t *testing.T) {
	type (
		laterScore struct {
			Added uint8
			Debt  float32
			Open  bool
		}
		unrecorded struct{ N uint8 }
		laterOuch  struct {
			Added int32
			Words string
		}
	)
	r := must(open(film(t, gametest.Config{}, func(d *duel) {
		systems.Send(d.World(), nil, Ouch{Words: "hello"})
		d.Run(100 * ms)
	})))
	later := &afterblow.Game{
		Components: []ecs.Component{ecs.Replicated[unrecorded]("new"), ecs.Replicated[laterScore]("score")},
		Messages:   []afterblow.Message{afterblow.ToClient[laterOuch]("ouch")},
	}
	typed, s := must(r.For(later)), r.Summary()
	f := frameAt(typed, s.Last)
	if got := ecs.Get[laterScore](f.Entities, f.Match); *got != (laterScore{Debt: -3, Open: true}) || ecs.Get[unrecorded](f.Entities, f.Match) != nil {
		t.Errorf("the score is %+v", got)
	}
	if !slices.ContainsFunc(collect(typed.Events(s.First, s.Last)), func(e record.Entry) bool {
		m, ok := e.Event.(frame.Message)
		return ok && m.Body == laterOuch{Words: "hello"}
	}) {
		t.Error("the message did not come as its new type")
	}
	later.Components = append(later.Components, ecs.Replicated[laterScore]("twin"))
	if _, err := r.For(later); err == nil || !strings.Contains(err.Error(), `"twin"`) {
		t.Errorf("with one type under two names: %v", err)
	}
}

func TestGoroutinesMayShareAReader(t *testing.T) {
	r := must(open(film(t, gametest.Config{}, func(d *duel) { d.Run(2 * time.Second) })))
	pose := func(tick int) []geom.Capsule {
		f := frameAt(r, uint32(40+tick))
		return f.Characters[2].Hitboxes(nil)
	}
	var want [100][]geom.Capsule
	for i := range want {
		want[i] = pose(i)
	}
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(want)) {
				if !slices.Equal(pose(i), want[i]) {
					t.Errorf("pose %d differs", i)
				}
			}
		})
	}
	group.Wait()
}

func TestEveryFieldOfAPoseComesBack(t *testing.T) {
	var want anim.State
	next := 0
	var fill func(reflect.Value)
	fill = func(v reflect.Value) {
		switch next++; {
		case v.Kind() == reflect.Struct:
			for _, field := range v.Fields() {
				fill(field)
			}
		case v.Kind() == reflect.Array:
			for i := range v.Len() {
				fill(v.Index(i))
			}
		default:
			v.Set(reflect.ValueOf(next).Convert(v.Type()))
		}
	}
	fill(reflect.ValueOf(&want).Elem())
	game, still := newGame(), anim.Node{Samples: []anim.Sample{{}}}
	game.Kinds[0].Abilities, game.Kinds[0].Movement = []string{}, afterblow.Movement{Lean: 1, LeanLeft: crouch, Twist: 1}
	game.Kinds[0].Rig = must(anim.Build(anim.Def{
		Joints: []anim.Joint{{Parent: -1}}, Clips: []anim.Clip{{}},
		Graph: anim.Graph{Layers: slices.Repeat([]anim.Layer{{Node: still}}, anim.MaxLayers), Aim: anim.Aim{Waist: new(0)}},
	}))
	game.Systems = []systems.System{{Name: "poser", Server: func(w *systems.World) func() {
		ecs.Get[components.PoseHistory](w.Entities(), w.SpawnCharacter(systems.Spawn{}).ID()).Records.At(0).Animation.State = want
		return nil
	}}}
	var file bytes.Buffer
	w := record.NewWriter(&file)
	must(gametest.New(gametest.Config{Game: game, Recorder: w}))
	must(0, w.Close())
	f := frameAt(must(open(file.Bytes())), 0)
	if got := ecs.Get[components.Animation](f.Entities, f.Characters[0].ID).State; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	} else if c := f.Characters[0]; want.Lean == 0 || c.Eye.X != c.Position.X-want.Lean {
		t.Errorf("it leans by %v, and its eye is at %v", want.Lean, c.Eye)
	}
}

// having is a query for one component.
type having[T any] struct {
	ID  ecs.ID
	Has *T
}

func TestARecordedImpactSaysWhatCameOfIt(t *testing.T) {
	var told, read []string
	outcome := func(list *[]string, i frame.Impact) {
		*list = append(*list, fmt.Sprint(i.Amount, i.Healed, i.Blocked, i.Killed))
	}
	r := must(open(film(t, gametest.Config{}, func(d *duel) {
		d.ann.OnFrame, d.bob.OnFrame = nil, nil
		d.World().OnDamage(func(blow *systems.Damage) { blow.Blocked = blow.Amount == 7 })
		for _, blow := range []systems.Damage{{Amount: 20.5}, {Heal: 3}, {Amount: 7}, {Amount: 1000}} {
			blow.Target = d.bob.Character()
			d.World().Hurt(blow)
		}
		d.Run(500 * ms)
		for _, i := range gametest.Events[frame.Impact](d.bob) {
			outcome(&told, i)
		}
	})))
	for _, e := range collect(r.Events(r.Summary().First, r.Summary().Last)) {
		if i, ok := e.Event.(frame.Impact); ok {
			outcome(&read, i)
		}
	}
	if want := "[20.5 0 false false 0 3 false false 0 0 true false 1000 0 false true]"; fmt.Sprint(read) != want || !slices.Equal(read, told) {
		t.Errorf("read %v\ntold %v\nwant %v", read, told, want)
	}
}

// recordParry has Bob parry one of Ann's cuts and block another.
func recordParry(t testing.TB) []byte {
	g := newGame()
	g.Abilities[3].Combo.Steps[0].Impact.Lands = ability.WhenSeen
	g.Abilities = append(g.Abilities, ability.Def{Name: "guard", Button: 1 << 12, Channel: 5 * time.Second, Guard: &ability.Guard{Arc: math.Pi, Parry: 700 * ms}})
	return film(t, gametest.Config{Game: g, Link: transport.Link{RTT: 100 * ms}}, func(d *duel) {
		d.ann.OnFrame, d.bob.OnFrame = nil, nil
		d.bob.Character().Teleport(d.ann.Character().Position().Add(geom.Vec3{Z: 1.2}), 0)
		d.Run(300 * ms)
		d.bob.Press(1 << 12)
		for range 2 {
			d.ann.Press(sword)
			d.Run(1200 * ms)
		}
		d.World().Attack(0, "blast", ability.Query{Origin: d.ann.Character().Eye(), Radius: 0.5}, ability.Impact{Damage: 1})
		d.Run(400 * ms)
	})
}

func TestARecordingHasTheVictimsSideOfABlow(t *testing.T) {
	checkParry(t, must(open(recordParry(t))))
}

func checkParry(t *testing.T, r *record.Reader) {
	var blows []string
	for _, e := range collect(r.Events(r.Summary().First, r.Summary().Last)) {
		if i, ok := e.Event.(frame.Impact); ok {
			blows = append(blows, fmt.Sprint(i.Cause, " ", i.Parried, i.Guarded, i.Waited > 100*ms))
		}
	}
	if want := "[cut true false true cut false true true blast false false true]"; fmt.Sprint(blows) != want {
		t.Errorf("the blows are %v, want %v", blows, want)
	}
	if !slices.ContainsFunc(collect(r.Judgements(r.Summary().First, r.Summary().Last)), func(j record.Judgement) bool { return j.Cause == "blast" && j.Victim != 0 }) {
		t.Error("the blast has no verdict in its victim's view")
	}
}

func TestARunnerHasItsVelocityAcrossLostSnapshotsAndInTheLastFrame(t *testing.T) {
	var runner ecs.ID
	r := must(open(film(t, gametest.Config{Link: gametest.Link{RTT: 50 * ms, Loss: 0.2}}, func(d *duel) {
		c := d.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 9}})
		runner = c.ID()
		c.Drive(ability.Input{Forward: 1})
		d.Run(5000 * ms)
	})))
	s := r.Summary()
	drawn := frameAt(r, s.Last).Characters
	for _, j := range collect(r.Judgements(s.Last-180, s.Last)) {
		drawn = append(drawn, must(r.Drawn(j))...)
	}
	drawn = slices.DeleteFunc(drawn, func(c frame.Character) bool { return c.ID != runner })
	for i, c := range drawn {
		if c.Velocity.Sub(geom.Vec3{Z: 6}).Len() > 0.3 || len(drawn) < 20 {
			t.Errorf("in picture %d of %d it runs at %v", i, len(drawn), c.Velocity)
		}
	}
}
