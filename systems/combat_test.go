package systems_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// firing is a yard with the player on team 1 at (10, 0, 0), and one ability on A.
func firing(t *testing.T, g afterblow.Game, do ability.Action, nodes ...level.Node) *yard {
	t.Helper()
	g.Abilities = append(g.Abilities, ability.Def{Name: "attack", Button: A, Do: do})
	y := newYard(t, g, lossy, nodes...)
	y.server().Player().SetTeam(1)
	y.corrections = y.put(geom.Vec3{X: 10})
	return y
}

// line puts monsters of some teams ahead of the player, two metres apart from the fourth.
func (y *yard) line(teams ...uint8) (all []*systems.Character) {
	for i, team := range teams {
		all = append(all, y.World().SpawnCharacter(systems.Spawn{Team: team, Position: geom.Vec3{X: 10, Z: float32(4 + 2*i)}}))
	}
	y.Run(600 * ms)
	return all
}

// fire presses A once, at a pitch, and lets it land.
func (y *yard) fire(pitch float32) {
	y.play(60, func(k int, in *ability.Input) {
		if in.Pitch = pitch; k == 0 {
			in.Pressed = A
		}
	})
}

// reports returns the server's impacts, and fails unless the player predicted just those.
func (y *yard) reports() (judged []client.Impact) {
	y.t.Helper()
	y.Run(500 * ms)
	var drawn []client.Impact
	for _, i := range eventsOf[client.Impact](y.duel) {
		if i.Predicted {
			drawn = append(drawn, i)
		} else {
			judged = append(judged, i)
		}
	}
	if !slices.EqualFunc(drawn, judged, func(a, b client.Impact) bool { return a.Target == b.Target && a.Body == b.Body && a.Point == b.Point }) {
		y.t.Errorf("drawn %+v\njudged %+v", drawn, judged)
	}
	return judged
}

func healths(all ...*systems.Character) (of []float32) {
	for _, c := range all {
		of = append(of, c.Attribute(ability.Health))
	}
	return of
}

var forty = ability.Impact{Damage: 40}

func TestAttackMeetsOnlyItsTargets(t *testing.T) {
	beyond := func(c ability.Candidate) bool { return c.Position().Z > 7 && !c.Has("State.Stunned") && c.Team() == 2 }
	for name, test := range map[string]struct {
		do   ability.Action
		want []float32
	}{
		"a teammate stops a plain shot": {ability.Shot{Impact: forty}, []float32{100, 100, 100}},
		"or is transparent":             {ability.Shot{Impact: forty, Targets: ability.Enemies}, []float32{100, 60, 100}},
		"a filter":                      {ability.Shot{Impact: forty, Filter: beyond}, []float32{100, 100, 60}},
		"piercing":                      {ability.Shot{Impact: forty, Targets: ability.Enemies, Pierce: 1, PierceLoss: 0.25}, []float32{100, 60, 70}},
		"piercing runs out":             {ability.Shot{Impact: forty, Pierce: 1}, []float32{100, 60, 100}},
		"falloff":                       {ability.Shot{Impact: ability.Impact{Damage: 40, Falloff: ability.Falloff{From: 6, To: 7, Least: 0.5}}, Pierce: 2}, []float32{100, 60, 80}},
		"a cone":                        {ability.Cone{Range: 7, Angle: 0.3, Impact: forty}, []float32{100, 60, 100}},
		"a burst at the hit":            {ability.Shot{Then: ability.Burst{Radius: 2.5, Impact: forty}}, []float32{100, 60, 100}},
		"a chain":                       {ability.Shot{Then: ability.Chain{Jumps: 5, Range: 2.5, Impact: forty, Targets: ability.Enemies}}, []float32{100, 60, 60}},
		"the game's own, of the steps": {ability.Func(func(c ability.Context) {
			hits := c.Find(ability.Query{Origin: c.Muzzle(""), Direction: c.Self().Input().Aim(), Range: 50, Pierce: 9})
			c.Land(hits[len(hits)-2], ability.Impact{Damage: 10 * float32(c.Team()), Hitboxes: map[string]float32{"head": 3}})
		}), []float32{100, 100, 70}},
	} {
		t.Run(name, func(t *testing.T) {
			y := firing(t, game(), test.do)
			row, aside := y.line(1, 2, 2), y.monster(geom.Vec3{X: 14, Z: 3})
			y.fire(0)
			same(t, "health", healths(append(row, aside)...), append(test.want, 100)...)
			y.reports()
			equal(t, "corrections", y.corrections(), 0)
		})
	}
}

func TestShotPassesWallsByThicknessAndMaterial(t *testing.T) {
	wall := func(thickness, resistance float32) level.Node {
		n := slab("wall", geom.Vec3{X: 10, Y: 1, Z: 2}, geom.Vec3{X: 2, Y: 1, Z: thickness / 2})
		n.Body.Resistance = resistance
		return n
	}
	shot := ability.Shot{Impact: forty, Penetration: 1}
	for _, test := range []struct{ thickness, resistance, health float32 }{{0.25, 0, 70}, {0.5, 0, 80}, {0.25, 3, 90}, {1.1, 0, 100}, {0.25, 5, 100}} {
		y := firing(t, game(), shot, wall(test.thickness, test.resistance))
		row := y.line(2)
		y.fire(0)
		near(t, fmt.Sprint("health behind a body of ", test), healths(row...)[0], test.health, 0.05)
		y.reports()

		g, n := game(), wall(test.thickness, 0)
		box := geom.Box{Min: n.Position.Sub(n.Body.HalfSize), Max: n.Position.Add(n.Body.HalfSize)}
		g.Levels = []level.Def{{Name: "walled", Static: slabs(geom.Box{Min: geom.Vec3{X: -50, Y: -1, Z: -50}, Max: geom.Vec3{X: 50, Z: 50}}, box), Materials: []level.Material{{Within: box, Resistance: test.resistance}}}}
		y = firing(t, g, shot)
		y.World().SetLevel("walled")
		row = y.line(2)
		y.fire(0)
		near(t, fmt.Sprint("health behind a wall of ", test), healths(row...)[0], test.health, 0.05)
	}
}

// slabs is a level of boxes.
func slabs(boxes ...geom.Box) *geom.Mesh {
	var vertices []geom.Vec3
	var indices []uint32
	for _, b := range boxes {
		for _, i := range []uint32{0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3} {
			indices = append(indices, uint32(len(vertices))+i)
		}
		for i := range 8 {
			ends := [...]geom.Vec3{b.Min, b.Max}
			vertices = append(vertices, geom.Vec3{X: ends[i>>2].X, Y: ends[i>>1&1].Y, Z: ends[i&1].Z})
		}
	}
	mesh, err := geom.NewMesh(vertices, indices)
	if err != nil {
		panic(err)
	}
	return mesh
}

func TestRicochetTellsOthersWhereItStarted(t *testing.T) {
	y := firing(t, game(), ability.Shot{Then: ability.Ricochet{Shot: ability.Shot{Impact: forty}}})
	row := y.line(2)
	y.fire(-0.5) // off the floor 2.97 m ahead, and up into its trunk
	same(t, "health", healths(row...), 60)
	equal(t, "impacts", len(y.reports()), 2)
	seen := gametest.Events[client.Impact](y.watcher)
	near(t, "where another draws it from", seen[1].Ray.Origin.Sub(seen[0].Point).Len(), 0, 0.03)
}

func TestShotFromASocketFliesToTheAim(t *testing.T) {
	y := firing(t, game(), ability.Shot{Socket: "sword", Impact: ability.Impact{Damage: 40, Hitboxes: map[string]float32{"head": 2}}})
	row := y.line(2)
	y.fire(0)
	same(t, "health", healths(row...), 20)
	near(t, "its origin's distance from the sword's tip", y.reports()[0].Ray.Origin.Sub(geom.Vec3{X: 10, Y: 0.6, Z: 1.8}).Len(), 0, 0.01)
}

func TestRecoilFollowsItsPatternAndStartsAgainAfterAPause(t *testing.T) {
	g := game()
	g.Effects = append(g.Effects, ability.Effect{Name: "spray", Duration: ticks(20), MaxStacks: 2})
	y := firing(t, g, ability.Shot{Range: 100, Recoil: ability.Recoil{Effect: "spray", Pattern: []ability.Kick{{}, {Pitch: 0.01}, {Pitch: 0.02}}}})
	y.play(80, presses(map[int]ability.Button{0: A, 10: A, 20: A, 30: A, 70: A}))
	var rises []int
	for _, i := range y.reports() {
		rises = append(rises, int(i.Point.Y-1.62+0.5))
	}
	same(t, "metres of rise at 100", rises, 0, 1, 2, 2, 0)
	equal(t, "corrections", y.corrections(), 0)
}

func TestHidingGivesNoImmunityToABlastAndIsNotGivenAway(t *testing.T) {
	y := firing(t, game(), ability.Burst{Radius: 5, Impact: forty})
	y.World().OnInterest(func(*systems.Player, ecs.ID) float32 { return 0 })
	row := y.line(2)
	y.fire(0)
	same(t, "health", healths(row...), 60)
	equal(t, "impacts", len(y.reports()), 0)
}

func TestHealingShieldsAndImpulsesTakeTheDamagePath(t *testing.T) {
	g := game()
	g.Attributes = append(g.Attributes, ability.Attribute{Name: "Shield", Max: 50, Absorbs: 1}, ability.Attribute{Name: "Armour", Initial: 50, Max: 50, Absorbs: 0.5})
	y := firing(t, g, ability.Shot{Pierce: 2, Impact: ability.Impact{Damage: 40, Type: "light", Heal: 30, Restores: "Shield", Impulse: 2}})
	row := y.line(1, 2, 2)
	row[1].AddAttribute("Shield", 10)
	row[2].AddAttribute(ability.Health, -90)
	var seen []systems.Damage
	y.World().OnDamage(func(d *systems.Damage) { seen, d.Heal = append(seen, *d), d.Heal/2 })
	y.fire(0)
	same(t, "health", healths(row...), 100, 85, 0)
	same(t, "the ally's shield, and the enemy's shield and armour", []float32{row[0].Attribute("Shield"), row[1].Attribute("Shield"), row[1].Attribute("Armour")}, 15, 0, 35)
	if row[1].Position().Z < 6.01 {
		t.Error("the impulse did not move it")
	}
	impacts := y.reports()
	if d := seen[1]; d.Kind != systems.ShotAttack || d.Type != "light" || d.Team != 1 || d.Direction.Z < 0.99 || d.Generation != impacts[1].Generation || d.Heal != 0 || d.Source != y.server().ID() {
		t.Errorf("the hook saw %+v", d)
	}
	var told []string
	for _, i := range impacts {
		told = append(told, fmt.Sprint(i.Amount, i.Healed, i.Blocked, i.Killed))
	}
	same(t, "what the shooter was told", told, "0 15 false false", "40 0 false false", "40 0 false true")
}

func TestBlockedBlowIsReportedSo(t *testing.T) {
	y := firing(t, game(), ability.Shot{Impact: forty})
	y.line(1)
	y.fire(0)
	equal(t, "Blocked", y.reports()[0].Blocked, true)
}

func TestSteadyChangesThatAlterNoCommandCorrectNothing(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*systems.Character)
		read   func(*systems.Character) float32
	}{
		"health": {
			func(c *systems.Character) { c.AddAttribute(ability.Health, -0.25) },
			func(c *systems.Character) float32 { return c.Attribute(ability.Health) },
		},
		"an effect's end": {
			func(c *systems.Character) { c.ApplyEffect("chill", 0) },
			func(c *systems.Character) float32 { _, left := c.Effect("chill"); return float32(left.Seconds()) },
		},
		"the game's own one": {
			func(c *systems.Character) { ecs.Get[Tank](c.Entities(), c.ID()).Fuel++ },
			func(c *systems.Character) float32 { return float32(ecs.Get[Tank](c.Entities(), c.ID()).Fuel) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, matters := game(ability.Def{Name: "cast", Button: B, Cast: ticks(5), Repeat: true, Owns: []string{"State.Stunned"}}), false
			g.Effects = append(g.Effects, ability.Effect{Name: "chill", Duration: time.Minute})
			g.Components = []ecs.Component{ecs.Predicted[Tank]("tank")}
			g.Systems = []systems.System{{Name: "reader", Predicted: func(*systems.World) func(*systems.Character) {
				return func(c *systems.Character) {
					if v := test.read(c); matters {
						c.Push(geom.Vec3{X: v / 20}, ticks(1))
					}
				}
			}}}
			y := firing(t, g, nil)
			y.server().ApplyEffect("chill", 0)
			corrections := y.put(geom.Vec3{})
			y.player.Input, y.move = ability.Input{Forward: 1, Held: B}, func() { test.change(y.server()) }
			y.Run(2 * time.Second)
			y.move = nil
			equal(t, "corrections", corrections(), 0)
			equal(t, "the client's health", y.client().Attribute(ability.Health), y.server().Attribute(ability.Health))
			equal(t, "its fuel", *ecs.Get[Tank](y.client().Entities(), y.client().ID()), *ecs.Get[Tank](y.World().Entities(), y.server().ID()))

			matters = true
			y.Run(time.Second)
			before := corrections()
			test.change(y.server())
			equal(t, "corrections once it moves the character", corrections()-before, 1)
		})
	}
}

func TestTurretCreditsItsOwner(t *testing.T) {
	y := firing(t, game(), nil, slab("turret", geom.Vec3{X: 10, Y: 1.6, Z: -3}, geom.Vec3{X: 0.3, Y: 0.3, Z: 0.3}))
	w, owner, row := y.World(), y.server().Player(), y.line(0)
	owner.SetTeam(0)
	turret := w.Named("turret")
	ecs.Set(w.Entities(), turret, components.Identity{Player: owner.ID()})
	var deaths []systems.Death
	w.OnDeath(func(d systems.Death) { deaths = append(deaths, d) })
	y.Run(time.Second)
	near := w.Find(turret, ability.Query{Origin: y.at("turret").Position, Radius: 10, Targets: ability.Enemies})
	if len(near) != 1 || near[0].Target != row[0].ID() {
		t.Fatalf("it found %+v", near)
	}
	w.Attack(turret, "sentry", ability.Query{Origin: y.at("turret").Position, Direction: geom.Vec3{Z: 2}, Range: 20, Targets: ability.Enemies}, ability.Impact{Damage: 100})
	y.Run(time.Second)
	if len(deaths) != 1 || deaths[0].Victim != row[0] || deaths[0].Owner != owner || deaths[0].Cause != "sentry" {
		t.Errorf("deaths: %+v", deaths)
	}
	if i := eventsOf[client.Impact](y.duel); len(i) != 1 || i[0].Source != turret || i[0].Cause != "sentry" || !i[0].Killed {
		t.Errorf("impacts: %+v", i)
	}
}

func TestEndlessRicochetIsCut(t *testing.T) {
	var again ability.Func
	again = func(c ability.Context) { ability.Shot{Then: again}.Do(c) }
	d := newDuel(t, game(ability.Def{Name: "loop", Button: A, Do: again}), gametest.Config{})
	d.play(10, presses(map[int]ability.Button{0: A}))
	equal(t, "shots", d.Stats().Shots, 17)
	equal(t, "mistakes", len(d.Mistakes()), 1)
}

func TestAnOutsideChangeThatAltersALaterCommandIsACorrection(t *testing.T) {
	g := game()
	g.Systems = []systems.System{{Name: "leap", Predicted: func(*systems.World) func(*systems.Character) {
		return func(c *systems.Character) {
			if c.Input().Pressed&A != 0 {
				c.Push(geom.Vec3{X: c.Attribute(ability.Health) / 20}, ticks(2))
			}
		}
	}}}
	d := newDuel(t, g, gametest.Config{Link: rtt(300 * ms)})
	d.on(0, func(c *systems.Character) { c.AddAttribute(ability.Health, -50) })
	d.play(60, presses(map[int]ability.Button{8: A}))
	if all := d.Mispredictions(); len(all) != 1 || len(all[0].Fields) != 1 || all[0].Fields[0].Component != "attributes" {
		t.Errorf("the corrections are %v", all)
	}
}
