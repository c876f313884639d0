package compile_test

import (
	"strings"
	"testing"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/systems"
)

func component[T any]() afterblow.Game {
	return afterblow.Game{Components: []ecs.Component{ecs.Replicated[T]("mine")}}
}

func one(def ability.Def) afterblow.Game {
	def.Name, def.Button = "zap", 1
	return afterblow.Game{Abilities: []ability.Def{def}}
}

func combo(t *testing.T, notifies []anim.NotifyDef, next string) afterblow.Game {
	rig, err := anim.Build(anim.Def{
		Joints: []anim.Joint{{Parent: -1}}, Sockets: []anim.Shape{{Name: "blade", Radius: 1}},
		Clips:    []anim.Clip{{Tracks: []anim.Track{{Times: []float32{0, 1}, Values: make([]float32, 6)}}}},
		Montages: []anim.Montage{{Name: "m", Sections: []anim.Section{{Name: "a", Notifies: notifies}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	g := one(ability.Def{Combo: &ability.Combo{Montage: "m", Socket: "blade", Steps: []ability.Step{{Section: "a", Next: []ability.Branch{{Section: next}}}}}})
	g.Kinds = []afterblow.Kind{{Name: "knight", Rig: rig}}
	return g
}

func TestMistakesAreNamedAtStartUp(t *testing.T) {
	type inner struct{ Names [2]string }
	for want, g := range map[string]afterblow.Game{
		`component "mine": field Bag.Names[0] is of type string`: component[struct{ Bag inner }](),
		`field Count is of type int`:                             component[struct{ Count int }](),
		`field Target.id is not exported`:                        component[struct{ Target arche.Entity }](),
		`field Next is of type *int32`:                           component[struct{ Next *int32 }](),
		`past the limit of 4096`:                                 component[struct{ Big [1 << 20]uint8 }](),
		`field X: step=0 is not a positive`: component[struct {
			X float32 `net:"step=0"`
		}](),
		`float32 is not a struct`:                     component[float32](),
		`message "m": field .Do is of type func()`:    {Messages: []afterblow.Message{afterblow.ToServer[struct{ Do func() }]("m")}},
		`ability "zap": it names the attribute "Mp"`:  one(ability.Def{Cost: ability.Amounts{"Mp": 1}}),
		`it names the effect "burn"`:                  one(ability.Def{Do: ability.All{ability.Shot{Impact: ability.Impact{Effects: []string{"burn"}}}}}),
		`it names the projectile "arrow"`:             one(ability.Def{Start: ability.Launch("arrow")}),
		`the tag "State..X" is not words`:             one(ability.Def{BlockedBy: []string{"State..X"}}),
		`Owns and While would last no time`:           one(ability.Def{Owns: []string{"State.X"}}),
		`Cooldown.Time, times its charges, may be at`: one(ability.Def{Cooldown: ability.Cooldown{Time: time.Hour}}),
		`has no Rig with the montage "wave"`:          one(ability.Def{Montage: "wave"}),
		`the hitbox "Body", which no kind has`:        one(ability.Def{Do: ability.Shot{Impact: ability.Impact{Hitboxes: map[string]float32{"Body": 2}}}}),
		`the socket "muzzle", which no kind has`:      one(ability.Def{Do: ability.Shot{Socket: "muzzle"}}),
		`"dud": it has a Splash but no SplashRadius`:  {Projectiles: []ability.Projectile{{Name: "dud", Splash: ability.Impact{Damage: 1}}}},
		`ability "idle": nothing starts it`:           {Abilities: []ability.Def{{Name: "idle"}}},
		`effect "e": it is declared twice`:            {Effects: []ability.Effect{{Name: "e"}, {Name: "e"}}},
		`TickRate must lie from 10 to 256`:            {TickRate: -1},
		`system "s": it needs either Predicted`:       {Systems: []systems.System{{Name: "s"}}},
		`on kind "knight": step "a" leads to "b"`:     combo(t, []anim.NotifyDef{{Name: "window"}}, "b"),
		`has no "window" notify`:                      combo(t, nil, "a"),
		`may not come before "hit"`:                   combo(t, []anim.NotifyDef{{Name: "window"}, {Name: "hit", At: time.Second}}, "a"),
	} {
		if _, err := compile.New(&g); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %s", err, want)
		}
	}
}

func TestHashFollowsWhatBothSidesMustShare(t *testing.T) {
	base := func() afterblow.Game {
		return one(ability.Def{Cooldown: ability.Cooldown{Time: time.Second}, Cast: time.Second, While: ability.Modifiers{"a": 1, "b": 2, "c": 3},
			Do: ability.Shot{Impact: ability.Impact{Hitboxes: map[string]float32{"body": 2}}}})
	}
	hash := func(edit func(*afterblow.Game)) [32]byte {
		g := base()
		edit(&g)
		compiled, err := compile.New(&g)
		if err != nil {
			t.Fatal(err)
		}
		return compiled.Hash
	}
	usual := hash(func(*afterblow.Game) {})
	for name, test := range map[string]struct {
		edit    func(*afterblow.Game)
		differs bool
	}{
		"the default, spelled out": {func(g *afterblow.Game) { g.TickRate = 128 }, false},
		"a server system": {func(g *afterblow.Game) {
			g.Systems = []systems.System{{Name: "s", Server: func(*systems.World) func() { return nil }}}
		}, false},
		"a predicted system": {func(g *afterblow.Game) {
			g.Systems = []systems.System{{Name: "s", Predicted: func(*systems.World) func(*systems.Character) { return nil }}}
		}, true},
		"a cooldown":          {func(g *afterblow.Game) { g.Abilities[0].Cooldown.Time++ }, true},
		"an action's numbers": {func(g *afterblow.Game) { g.Abilities[0].Do.(ability.Shot).Impact.Hitboxes["body"]++ }, true},
		"a factor of zero":    {func(g *afterblow.Game) { g.Abilities[0].While["d"] = 0 }, true},
		"a bare action":       {func(g *afterblow.Game) { g.Abilities[0].Start = &ability.Shot{} }, true},
		"a message":           {func(g *afterblow.Game) { g.Messages = []afterblow.Message{afterblow.ToServer[struct{ X int8 }]("m")} }, true},
		"the version":         {func(g *afterblow.Game) { g.Version = "2" }, true},
		"a component":         {func(g *afterblow.Game) { g.Components = component[struct{ X int8 }]().Components }, true},
	} {
		if differs := hash(test.edit) != usual; differs != test.differs {
			t.Errorf("%s: the hash differs: %v", name, differs)
		}
	}
}
