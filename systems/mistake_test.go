package systems_test

import (
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// erring adds a system "erring", and returns what runs a function in it, once.
func erring(t *testing.T, g afterblow.Game) (*duel, func(func(*systems.World))) {
	var next func(*systems.World)
	g.Systems = append(g.Systems, systems.System{Name: "erring", Server: func(w *systems.World) func() {
		return func() {
			if f := next; f != nil {
				next = nil
				f(w)
			}
		}
	}})
	d := newDuel(t, g, gametest.Config{Link: rtt(40 * ms)})
	return d, func(f func(*systems.World)) {
		next = f
		d.Run(300 * ms)
	}
}

// blamed requires one mistake with all of some words, or with no words none.
func (d *duel) blamed(words ...string) {
	d.t.Helper()
	equal(d.t, "the player's error", d.player.Err(), nil)
	if got := d.Mistakes(); len(got) != min(len(words), 1) {
		d.t.Fatalf("the mistakes are %q, want one with %q", got, words)
	}
	for _, word := range words {
		if !strings.Contains(d.Mistakes()[0], word) {
			d.t.Errorf("%q lacks %q", d.Mistakes()[0], word)
		}
	}
}

func TestWritingAnIdentityCostsNobodyASeat(t *testing.T) {
	for name, test := range map[string]struct {
		identity components.Identity
		words    []string
	}{
		"only a team":     {components.Identity{Team: 2}, nil},
		"an unknown kind": {components.Identity{Team: 2, Kind: 9}, []string{"erring", "Identity.Kind 9"}},
		"another player":  {components.Identity{Team: 2, Player: 77}, []string{"erring", "Identity.Player"}},
	} {
		for _, how := range []string{"Set", "a pointer"} {
			t.Run(name+", by "+how, func(t *testing.T) {
				d, do := erring(t, game())
				other := d.join("other")
				do(func(w *systems.World) {
					if how == "Set" {
						ecs.Set(w.Entities(), d.server().ID(), test.identity)
					} else {
						*ecs.Get[components.Identity](w.Entities(), d.server().ID()) = test.identity
					}
				})
				d.blamed(test.words...)
				equal(t, "the other's error", other.Err(), nil)
				seen := other.Frame().Character(d.server().ID())
				equal(t, "team", seen.Team, 2)
				equal(t, "player", seen.Player, d.server().Player().ID())
			})
		}
	}
}

func TestPlayerWhoHasLeftIsGivenNothing(t *testing.T) {
	for word, use := range map[string]func(*systems.World, *systems.Player){
		"not in the match": func(w *systems.World, p *systems.Player) {
			c := w.SpawnCharacter(systems.Spawn{Player: p})
			equal(t, "alive", c.Alive(), false)
			equal(t, "affected", c.ApplyEffect("stun", 0), false)
		},
		"has left": func(_ *systems.World, p *systems.Player) { p.SetTeam(3) },
	} {
		d, do := erring(t, game())
		other := d.join("other")
		gone, last := other.Character().Player(), systems.Joined
		d.World().OnRoster(func(_ *systems.Player, change systems.RosterChange) { last = change })
		other.Client().Close()
		d.Run(300 * ms)
		do(func(w *systems.World) { use(w, gone) })
		d.blamed("erring", word)
		equal(t, "the last change", last, systems.Left)
		equal(t, "characters", len(d.player.Frame().Characters), 1)
	}
}

func TestWorkSetOffByHooksIsBounded(t *testing.T) {
	for name, again := range map[string]func(*systems.World, *systems.Character, *int){
		"damage that deals damage": func(w *systems.World, c *systems.Character, calls *int) {
			w.OnDamage(func(d *systems.Damage) {
				*calls++
				for d.Amount = 0; *calls < 1e6 && d.Point.X < 3; d.Point.X++ {
					w.Hurt(systems.Damage{Target: c, Amount: 100})
				}
			})
		},
		"deaths that kill": func(w *systems.World, c *systems.Character, calls *int) {
			w.OnDeath(func(systems.Death) {
				*calls++
				for i := 0; *calls < 1e6 && i < 2; i++ {
					c.Respawn(geom.Vec3{}, 0)
					w.Hurt(systems.Damage{Target: c, Amount: 100})
				}
			})
		},
		"damage that applies damaging effects": func(w *systems.World, c *systems.Character, calls *int) {
			w.OnDamage(func(d *systems.Damage) {
				*calls++
				for d.Amount = 0; *calls < 1e6 && d.Point.X < 3; d.Point.X++ {
					c.ApplyEffect("zap", 0)
				}
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, do := erring(t, arsenal(nil))
			c, calls, most := d.monster(geom.Vec3{}), 0, 0
			d.afterTick = func(int, *systems.Character) { calls, most = 0, max(most, calls) }
			do(func(w *systems.World) {
				again(w, c, &calls)
				w.Hurt(systems.Damage{Target: c, Amount: 100})
			})
			if most < 100 || most > 11_000 {
				t.Errorf("%d calls in a tick", most)
			}
			equal(t, "alive, since no blow passed the hooks unseen", c.Alive(), true)
			equal(t, "blamed", strings.Contains(strings.Join(d.Mistakes(), ""), `"erring"`), true)
		})
	}
}

func TestEveryHookMayChangeTheWorld(t *testing.T) {
	for name, add := range map[string]func(*systems.World, func()){
		"OnRoster":  func(w *systems.World, f func()) { w.OnRoster(func(*systems.Player, systems.RosterChange) { f() }) },
		"OnDamage":  func(w *systems.World, f func()) { w.OnDamage(func(*systems.Damage) { f() }) },
		"OnDeath":   func(w *systems.World, f func()) { w.OnDeath(func(systems.Death) { f() }) },
		"OnTag":     func(w *systems.World, f func()) { w.OnTag(func(*systems.Character, string, bool) { f() }) },
		"OnTrigger": func(w *systems.World, f func()) { w.OnTrigger(func(ecs.ID, *systems.Character, bool) { f() }) },
		"OnJudge":   func(w *systems.World, f func()) { w.OnJudge(func(*systems.Judgement) { f() }) },
		"OnAdd":     func(w *systems.World, f func()) { ecs.OnAdd(w.Entities(), func(ecs.ID, *components.Transform) { f() }) },
		"OnRemove": func(w *systems.World, f func()) {
			ecs.OnRemove(w.Entities(), func(ecs.ID, *components.Transform) { f() })
		},
	} {
		t.Run(name, func(t *testing.T) {
			hurt := ability.Impact{Damage: 60, Effects: []string{"stun"}}
			g := arsenal(ability.All{ability.Shot{Pellets: 3, Impact: hurt}, ability.Burst{Radius: 9, Impact: hurt}, ability.Launch("bolt")})
			g.Abilities[0].Trigger, g.Kinds[0].Movement.Solid = "go", true
			d := newDuel(t, g, gametest.Config{Link: rtt(40 * ms)})
			d.player.OnFrame, d.player.Input.Held = nil, A
			w, player, calls, allowed := d.World(), d.server().Player(), 0, 0
			var stale []*systems.Character
			add(w, func() {
				if allowed--; allowed < 0 {
					return
				}
				calls++
				for c := range w.Characters() {
					if stale = append(stale, c); (int(c.ID())+calls)%2 == 0 {
						w.Entities().Despawn(c.ID())
					}
				}
				w.SpawnCharacter(systems.Spawn{Player: player})
				for _, c := range stale[max(len(stale)-8, 0):] {
					c.Emit(ability.Event{Tag: "go"})
					c.Slide(geom.Vec3{X: 1})
					c.Rewind().Find(ability.Query{Radius: 9})
					w.Hurt(systems.Damage{Attacker: c, Target: c, Amount: 100})
					c.Respawn(geom.Vec3{Z: 3}, 0)
					c.ApplyEffect("burn", c.ID())
				}
				player.SetTeam(uint8(calls))
				w.SetRewind(systems.RewindMode(calls%3), calls)
				w.Near(geom.Box{Max: geom.Vec3{X: 9, Y: 9, Z: 9}}, nil)
			})
			for i := range 8 {
				allowed = 3
				d.box(geom.Vec3{})
				player.SetTeam(uint8(100 + i))
				w.Entities().Despawn(d.monster(geom.Vec3{Z: 3}).ID())
			}
			allowed = 0
			c := w.SpawnCharacter(systems.Spawn{Player: player})
			d.Run(time.Second)
			d.blamed()
			equal(t, "the hook ran", calls > 3, true)
			equal(t, "the player's character", d.client().ID(), c.ID())
			for other := range w.Characters() {
				equal(t, "controlled", other.Player() != nil, other == c)
			}
		})
	}
}

func TestCallThatCanDoNothingIsReported(t *testing.T) {
	for word, call := range map[string]func(*systems.World, *systems.Character){
		"Amount of -10": func(w *systems.World, c *systems.Character) {
			equal(t, "landed", w.Hurt(systems.Damage{Target: c, Amount: -10}), false)
		},
		`"combo" to a character of kind "blob"`: func(w *systems.World, _ *systems.Character) {
			w.SpawnCharacter(systems.Spawn{Kind: "blob"}).Grant("combo")
		},
		`the nearest is "State.Stunned"`: func(_ *systems.World, c *systems.Character) {
			equal(t, "has", c.Has("State.Stuned") || c.Has("Nothing.Like.It"), false)
		},
		`the nearest is "Modifier.MoveSpeed"`: func(_ *systems.World, c *systems.Character) { c.Modifier("Modifier.Movespeed") },
	} {
		g := game(swordplay(nil))
		g.Kinds = []afterblow.Kind{{Name: "dummy", Rig: dummy}, {Name: "blob", Abilities: []string{}}}
		d, do := erring(t, g)
		do(func(w *systems.World) { call(w, d.server()) })
		d.blamed("erring", word)
	}
}

func TestMisspeltNameIsAWarningAtStartUp(t *testing.T) {
	for meant, def := range map[string]ability.Def{
		"State.Stunned":      {BlockedBy: []string{"State.Stuned"}},
		"State.Invulnerable": {Cast: time.Second, Owns: []string{"State.Invulnrable"}},
		"Modifier.MoveSpeed": {Cast: time.Second, While: ability.Modifiers{"Modifier.MovSpeed.Casting": 0.5}},
		"Modifier.FireRate":  {Cooldown: ability.Cooldown{Time: time.Second, Rate: "Modifier.FireRat"}},
		"":                   {Cast: time.Second, Owns: []string{"State.Deafened"}, BlockedBy: []string{"State"}, While: ability.Modifiers{"Luck": 2}},
	} {
		def.Name, def.Button = "spell", A
		if d := newDuel(t, game(def), gametest.Config{}); meant == "" {
			d.blamed()
		} else {
			d.blamed(`ability "spell"`, `the nearest is "`+meant+`"`)
		}
	}
}

func TestAZoneOrAnItemThatWouldDoNothingIsWarnedOf(t *testing.T) {
	g := game()
	g.Props = []level.Node{{Name: "rungs", Trigger: &components.Trigger{Radius: 1}, Zone: &level.Zone{Tag: "ladder"}}}
	newDuel(t, g, gametest.Config{}).blamed(`node "rungs"`, `the nearest is "Zone.Ladder"`)

	g = game(ability.Def{Name: "gun", Item: &ability.Item{Attributes: ability.Amounts{"Rounds": 12}}})
	g.Slots, g.Attributes = []ability.Slot{{Name: "hand", Button: A}}, []ability.Attribute{{Name: "Rounds", Max: 99, Limit: "Clip"}, {Name: "Clip", Max: 99}}
	newDuel(t, g, gametest.Config{}).blamed(`ability "gun"`, `held to zero by its Limit, "Clip"`)
}
