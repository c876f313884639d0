package systems_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func idleServer(*systems.World) func()                      { return nil }
func idlePredicted(*systems.World) func(*systems.Character) { return func(*systems.Character) {} }

// builtIns turns short names into those of built-in systems, and leaves capitals alone.
func builtIns(names string) (all []string) {
	for name := range strings.FieldsSeq(names) {
		if strings.ToLower(name) == name {
			name = "afterblow." + name
		}
		all = append(all, name)
	}
	return all
}

func between(name, follows, precedes string) systems.System {
	return systems.System{Name: name, Follows: builtIns(follows), Precedes: builtIns(precedes)}
}

// scheduleOf makes a server system of each that has no constructor.
func scheduleOf(own []systems.System, off ...string) (*systems.Schedule, error) {
	own = slices.Clone(own)
	for i := range own {
		if own[i].Predicted == nil {
			own[i].Server = idleServer
		}
	}
	return (&afterblow.Game{Systems: own, SystemsOff: off}).Schedule()
}

func namesIn(s *systems.Schedule) (names []string) {
	for name := range s.All() {
		names = append(names, name)
	}
	return names
}

func TestASystemRunsWhereItAsksTo(t *testing.T) {
	for want, own := range map[string][]systems.System{
		"movement B animation quantise history bodies poses shots swings projectiles overdue damage completions triggers deaths tags A C sight replication": {
			{Name: "A"}, {Name: "B", Predicted: idlePredicted}, {Name: "C"},
		},
		"receive A commands riding incoming B C bend": {{Name: "C", Before: ecs.Ability}, {Name: "A", Before: ecs.Input}, {Name: "B", After: ecs.Input}},
		"animation A quantise B history":              {{Name: "A", After: ecs.Animation}, {Name: "B", Before: ecs.Snapshot}},
		"tags B sight replication A":                  {{Name: "A", After: ecs.Replication}, {Name: "B", Before: ecs.Replication}},
		"damage A B completions":                      {between("A", "damage", ""), between("B", "damage", "")},
		"triggers A B deaths":                         {between("A", "", "deaths"), between("B", "", "deaths")},
		"swings A projectiles":                        {between("A", "swings movement", "tags")},
		"movement A B animation":                      {{Name: "B", After: ecs.Movement}, between("A", "movement", "")},
		"shots B A C swings":                          {between("C", "A", ""), between("B", "shots", ""), between("A", "shots", "")},
		"tags B A sight replication":                  {{Name: "A", After: ecs.Resolve, Follows: builtIns("B")}, {Name: "B"}},
		"tags A C B sight replication":                {{Name: "A"}, {Name: "B"}, {Name: "C", After: ecs.Resolve, Precedes: builtIns("B")}},
		"triggers B A deaths":                         {between("A", "damage B", ""), between("B", "", "deaths")},
		"damage C B A completions":                    {between("A", "damage", ""), between("B", "", "A"), between("C", "", "B")},
		"damage B A completions":                      {between("A", "shots", ""), between("B", "damage", "A")},
		"damage C B A completions triggers":           {between("A", "shots", ""), between("B", "", "A"), between("C", "damage", "B")},
		"modes B A C animation":                       {{Name: "A", Replaces: "afterblow.movement"}, between("B", "", "movement"), between("C", "A", "")},
		"animation A quantise history":                {{Name: "A", Predicted: idlePredicted, Precedes: builtIns("damage")}},
		"animation B quantise":                        {{Name: "A"}, {Name: "B", Predicted: idlePredicted, Precedes: builtIns("A")}},
		"modes A movement":                            {{Name: "A", Predicted: idlePredicted, Precedes: builtIns("damage movement")}},
		"shots B swings":                              {between("A", "shots", ""), {Name: "B", Replaces: "A"}},
	} {
		s, err := scheduleOf(own)
		if err != nil {
			t.Errorf("%s: %v", want, err)
		} else if got := strings.ReplaceAll(strings.Join(namesIn(s), " "), "afterblow.", ""); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
}

func TestAnyWishesThatCanBeMetAreMet(t *testing.T) {
	bare, _ := scheduleOf(nil)
	for seed := range uint64(300) {
		random, possible := rand.New(rand.NewPCG(seed, 1)), namesIn(bare)
		own := make([]systems.System, 8)
		for i := range own {
			own[i].Name = fmt.Sprint("S", i)
			possible = slices.Insert(possible, 1+random.IntN(len(possible)-1), own[i].Name)
		}
		for i := range own {
			for s := &own[i]; len(s.Follows)+len(s.Precedes) == 0 || random.IntN(2) == 0; {
				other := []string{possible[random.IntN(len(possible))], own[random.IntN(len(own))].Name}[random.IntN(2)]
				if d := slices.Index(possible, other) - slices.Index(possible, s.Name); d < 0 {
					s.Follows = append(s.Follows, other)
				} else if d > 0 {
					s.Precedes = append(s.Precedes, other)
				}
			}
		}
		s, err := scheduleOf(own)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		got := namesIn(s)
		for _, s := range own {
			at := slices.Index(got, s.Name)
			if at < 0 || slices.ContainsFunc(s.Follows, func(n string) bool { return slices.Index(got, n) > at }) ||
				slices.ContainsFunc(s.Precedes, func(n string) bool { return slices.Index(got, n) < at }) {
				t.Fatalf("seed %d: %v is misplaced in %v", seed, s, got)
			}
		}
		same(t, "the built-in systems", slices.DeleteFunc(got, func(n string) bool { return n[0] == 'S' }), namesIn(bare)...)
	}
}

func TestABadScheduleIsAnErrorThatNamesTheSystem(t *testing.T) {
	const movement = "afterblow.movement"
	for want, own := range map[string][]systems.System{
		`"A": it Follows "afterblow.movemant", which is not a system; the nearest is "afterblow.movement"`: {between("A", "movemant", "")},
		`"A": it Precedes "Cooling", which is not a system; the nearest is "cooling"`:                      {between("A", "", "Cooling"), {Name: "cooling"}},
		`"A": it Replaces "movement", which is not a system; the nearest is "afterblow.movement"`:          {{Name: "A", Replaces: "movement"}},

		`"A" runs before "A"`:                 {between("A", "A", "")},
		`"B" runs before "A" runs before "B"`: {between("A", "B", ""), between("B", "A", "")},
		`"A": its place makes a cycle: "afterblow.swings" runs before "A" runs before "afterblow.shots" runs before "afterblow.swings"`: {between("A", "swings", "shots")},
		`"A": its place makes a cycle`: {{Name: "A", Before: ecs.Rewind, Follows: builtIns("damage")}},

		`"A": it Replaces "afterblow.quantise", which no match can do without`: {{Name: "A", Replaces: "afterblow.quantise"}},
		`"B": it Replaces "afterblow.movement", which "A" already replaces`:    {{Name: "A", Replaces: movement}, {Name: "B", Replaces: movement}},
		`"B": it Replaces "A", which is itself a replacement`:                  {{Name: "A", Replaces: movement}, {Name: "B", Replaces: "A"}},
		`"A": it takes the place`:      {{Name: "A", Replaces: movement, After: ecs.Input}},
		`"B": it takes the place`:      {{Name: "B", Replaces: movement, Precedes: builtIns("tags")}},
		`"A": a predicted system runs`: {{Name: "A", Predicted: idlePredicted, Follows: builtIns("quantise")}},
		`"B": a predicted system runs`: {{Name: "B", Predicted: idlePredicted, Precedes: builtIns("commands")}},
		`"C": a predicted system runs`: {{Name: "C", Predicted: idlePredicted, Replaces: "afterblow.shots"}},
		`"A": it may give one stage`:   {{Name: "A", Before: ecs.Input, After: ecs.Input}},
		`"B": it may give one stage`:   {{Name: "B", After: ecs.Replication + 1}},
		`"A": it needs either`:         {{Name: "A", Predicted: idlePredicted, Server: idleServer}},
		`"A": it is declared twice`:    {{Name: "A"}, {Name: "A"}},
		`tags": a built-in system has`: {{Name: "afterblow.tags"}},
		`system "": it needs a Name`:   {{}},
	} {
		if _, err := scheduleOf(own); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, name := range builtIns("receive commands riding incoming overdue quantise history bodies replication trigger") {
		if _, err := gametest.New(gametest.Config{Game: &afterblow.Game{SystemsOff: []string{name}}}); err == nil || !strings.Contains(err.Error(), `SystemsOff names "`+name) {
			t.Errorf("turning off %s: %v", name, err)
		}
	}
}

func TestAPrintedScheduleShowsEachSystemsStageAndSide(t *testing.T) {
	s, err := scheduleOf([]systems.System{
		{Name: "hover", Predicted: idlePredicted, Replaces: "afterblow.movement"},
		between("two\nlines", "projectiles", ""), between("Early", "", "history"),
		between("Old", "animation", ""), between("Older", "poses", ""), {Name: "New", Replaces: "Older"},
	}, builtIns("bend effects zones blasts activations warp modes swings completions triggers deaths tags Old")...)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the table", "\n"+s.String(), `
input        afterblow.receive      server
input        afterblow.commands     predicted
input        afterblow.riding       predicted
input        afterblow.incoming     predicted
ability      afterblow.presses      predicted
movement     hover                  predicted, replaces afterblow.movement
animation    afterblow.animation    predicted
animation    afterblow.quantise     predicted
snapshot     Early                  server
snapshot     afterblow.history      server
snapshot     afterblow.bodies       server
snapshot     afterblow.poses        server
snapshot     New                    server, replaces Older
rewind       afterblow.shots        predicted
rewind       afterblow.projectiles  server
rewind       two\nlines             server
rewind       afterblow.overdue      server
resolve      afterblow.damage       predicted
replication  afterblow.sight        server
replication  afterblow.replication  server
`)
}

func TestSystemsStartInTheOrderOfTheirDeclarationAndRunInThatOfTheSchedule(t *testing.T) {
	var log []string
	own := []systems.System{{Name: "A"}, between("B", "", "shots"), {Name: "C", Replaces: "afterblow.triggers"}, {Name: "Off"}, between("D", "Off", "")}
	for i, s := range own {
		own[i].Server = func(*systems.World) func() {
			log = append(log, "new "+s.Name)
			return func() { log = append(log, s.Name) }
		}
	}
	m, err := gametest.New(gametest.Config{Game: &afterblow.Game{Systems: own, SystemsOff: []string{"Off"}}})
	if err != nil {
		t.Fatal(err)
	}
	m.RunUntil(time.Second, func() bool { return m.Stats().Ticks == 1 })
	same(t, "what ran", log, "new A", "new B", "new C", "new D", "B", "C", "A", "D")
}

func TestAGamePlaysOnWithoutAnyBuiltInSystemThatItMayTurnOff(t *testing.T) {
	for off, want := range map[string]float32{"tags": 89, "presses": 100, "shots": 90, "projectiles": 99, "damage": 100, "poses": 89, "movement": 89} {
		g := game(ability.Def{Name: "both", Button: A, Do: ability.All{ability.Shot{Impact: ability.Impact{Damage: 1}}, ability.Launch("dart")}})
		g.Projectiles, g.SystemsOff = []ability.Projectile{{Name: "dart", Speed: 30, Impact: ability.Impact{Damage: 10}}}, builtIns(off)
		d := newDuel(t, g, gametest.Config{Link: rtt(50 * ms)})
		target := d.monster(geom.Vec3{Z: 3})
		d.play(30, func(k int, in *ability.Input) {
			if d.aim(in, geom.Vec3{Y: 0.5, Z: 3}); k == 5 {
				in.Pressed = A
			}
		})
		d.agreed()
		equal(t, "health without "+off, target.Attribute(ability.Health), want)
	}
}

func TestWhatIsQueuedForASystemThatIsOffOrReplacedDoesNotPileUp(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	for i, name := range builtIns("shots swings projectiles damage shots swings projectiles damage") {
		g := game(swordplay(nil), ability.Def{Name: "both", Button: C, Repeat: true, Do: ability.All{ability.Shot{}, ability.Launch("dart")}})
		g.Kinds, g.Projectiles = []afterblow.Kind{{Name: "dummy", Rig: dummy}}, []ability.Projectile{{Name: "dart", Speed: 60, Life: 100 * ms}}
		if i < 4 {
			g.SystemsOff = []string{name}
		} else {
			g.Systems = []systems.System{{Name: "idle", Replaces: name, Server: idleServer}}
		}
		m, err := gametest.New(gametest.Config{Game: &g})
		if err != nil {
			t.Fatal(err)
		}
		c := m.World().SpawnCharacter(systems.Spawn{})
		m.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 1}})
		var memory [2]runtime.MemStats
		for i := range memory {
			for range 500 {
				c.Drive(ability.Input{Held: C, Pressed: A})
				m.Run(10 * ms)
			}
			runtime.ReadMemStats(&memory[i])
		}
		// The runtime takes a little for itself now and then.
		if grown := memory[1].TotalAlloc - memory[0].TotalAlloc; grown > 16<<10 || m.Stats().Activations < 1000 {
			t.Errorf("without %s: %d bytes, in %d activations", name, grown, m.Stats().Activations)
		}
	}
}

func TestSystemsThatNameOnlyEachOtherTakeTheUsualPlace(t *testing.T) {
	idle := func(*systems.World) func() { return nil }
	s, err := systems.NewSchedule(nil, []systems.System{
		{Name: "second", Follows: []string{"first"}, Server: idle}, {Name: "first", Precedes: []string{"second"}, Server: idle},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for name := range s.All() {
		names = append(names, name)
	}
	same(t, "the last five", names[len(names)-5:], "afterblow.tags", "first", "second", "afterblow.sight", "afterblow.replication")
}
