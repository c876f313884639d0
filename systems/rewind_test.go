package systems_test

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
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func rewinding(mode systems.RewindMode, link transport.Link) gametest.Config {
	return gametest.Config{Link: link, Settings: afterblow.Settings{Rewind: mode}}
}

func (d *duel) hitboxes() (names []string) {
	for _, j := range d.verdicts {
		names = append(names, j.Hit.Hitbox)
	}
	return names
}

func TestRewindIsOnDemandUnlessAModeOrAnNIsGiven(t *testing.T) {
	for settings, mode := range map[afterblow.Settings]systems.RewindMode{
		{}: systems.OnDemand, {Every: 8}: systems.EveryNth, {Rewind: systems.EveryNth}: systems.EveryNth, {Rewind: systems.OnDemand, Every: 8}: systems.OnDemand,
	} {
		d := newDuel(t, game(rifle(10)), gametest.Config{Settings: settings})
		d.play(2, func(_ int, in *ability.Input) { in.Pressed = A })
		d.Run(time.Second)
		equal(t, "the mode", d.verdicts[0].Mode, mode)
	}
}

func TestShotHitsThePoseThatWasSeen(t *testing.T) {
	for _, mode := range []systems.RewindMode{systems.EveryNth, systems.OnDemand} {
		d := newDuel(t, game(rifle(10)), rewinding(mode, rtt(150*ms)))
		target := d.monster(geom.Vec3{Z: 8})
		d.on(10, func(*systems.Character) { target.Drive(ability.Input{Yaw: 2, Held: Crouch}) })
		d.on(19, func(*systems.Character) {
			live := ecs.Get[components.Transform](d.World().Entities(), target.ID())
			equal(t, "the live target", *live, components.Transform{Position: geom.Vec3{Z: 8}, Yaw: 2, Stance: components.Crouching, Teleports: 1})
		})
		d.play(25, func(k int, in *ability.Input) {
			if height, ok := map[int]float32{18: 1.6, 19: 1}[k]; ok {
				equal(t, "the stance drawn", d.player.Frame().Character(target.ID()).Stance, components.Standing)
				d.aim(in, geom.Vec3{Y: height, Z: 8})
				in.Pressed = A
			}
		})
		same(t, "hit", d.hitboxes(), "head", "")
		equal(t, "health", target.Attribute(ability.Health), 70)
		j := d.verdicts[1]
		near(t, "the rewound head", j.Candidates[0].Rewound[0].A.Y, 1.61, 0.02)
		near(t, "the present head", j.Candidates[0].Present[0].A.Y, 1.01, 0.02)
		equal(t, "the result", j.Result, systems.Missed)
	}
}

func TestRewoundRootIsTheDrawnOne(t *testing.T) {
	for name, mode := range modes {
		for _, ping := range []time.Duration{20 * ms, 100 * ms, 250 * ms} {
			d := newDuel(t, game(rifle(0)), rewinding(mode, transport.Link{RTT: ping, Jitter: 30 * ms, Loss: 0.05}))
			target := d.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 15, Z: 8}})
			target.AddAttribute(ability.MoveSpeed, 4)
			target.Drive(ability.Input{Strafe: 1})
			d.Run(500 * ms)
			var drawn []geom.Vec3
			d.play(100, func(_ int, in *ability.Input) {
				at := d.player.Frame().Character(target.ID()).Position
				d.aim(in, at.Add(geom.Vec3{Y: 0.4}))
				drawn, in.Pressed = append(drawn, at), A
			})
			equal(t, "shots", len(d.verdicts), 100)
			between := 0
			for i, j := range d.verdicts {
				trunk := j.Candidates[0].Rewound[min(1, len(j.Candidates[0].Rewound)-1)].A
				near(t, fmt.Sprint(name, " at ", ping), trunk.X, drawn[i].X, 0.001)
				equal(t, "the target", j.Hit.Target, target.ID())
				equal(t, "the clamp", j.Clamp, systems.Unclamped)
				if j.Viewed.Fraction > 0 {
					between++
				}
			}
			equal(t, "most views lay between two ticks", between > 50, true)
		}
	}
}

func TestNothingIsHitBetweenTheEndsOfATeleport(t *testing.T) {
	for name, mode := range modes {
		for _, respawn := range []bool{false, true} {
			var middle, ends, seen int
			d := newDuel(t, game(), rewinding(mode, rtt(100*ms)))
			target := d.monster(geom.Vec3{X: -3, Z: 8})
			d.afterTick = func(k int, _ *systems.Character) {
				if move := map[bool]func(geom.Vec3, float32){false: target.Teleport, true: target.Respawn}[respawn]; k%7 == 0 {
					move(geom.Vec3{X: -target.Position().X, Z: 8}, 0)
				}
			}
			d.afterCommand = func(_ int, c *systems.Character, server bool) {
				if view := c.Rewind(); server {
					seen++
					middle += len(view.Find(ability.Query{Origin: geom.Vec3{Y: 0.5, Z: 8}, Radius: 2.3}))
					for _, way := range []geom.Vec3{{X: -3, Z: 8}, {X: 3, Z: 8}} {
						if view.Find(ability.Query{Origin: geom.Vec3{Y: 0.4}, Direction: way, Range: 20})[0].Target != 0 {
							ends++
						}
					}
				}
			}
			d.Run(2 * time.Second)
			equal(t, name+": hits on the way", middle, 0)
			equal(t, name+": hits at one end or the other", ends, seen)
		}
	}
}

func TestOneVerdictDrivesDamageAndChain(t *testing.T) {
	for name, mode := range modes {
		for _, dodges := range []bool{false, true} {
			d := newDuel(t, game(swordplay(func(c *ability.Combo) {
				c.Steps[0].Next[0].NeedsHit, c.Steps[1].Next[0].NeedsHit = true, true
			})), rewinding(mode, rtt(150*ms)))
			// The player runs beside what it sees, which the server has long left behind.
			target := d.World().SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 4, Z: 1.4}})
			target.Drive(ability.Input{Strafe: 1})
			d.RunUntil(5*time.Second, func() bool {
				c := d.player.Frame().Character(target.ID())
				return c != nil && c.Position.X < 0.4
			})
			d.player.Input.Strafe = 1
			if dodges {
				d.on(2, func(*systems.Character) { target.Push(geom.Vec3{Z: 30}, time.Second) })
			}
			steps := d.steps()
			d.play(80, presses(map[int]ability.Button{0: A, 5: A, 25: A}))
			want, health := []string{"one#1@0", "two#2@18", "three#3@36", "#0@76"}, float32(70)
			if dodges {
				want, health = []string{"one#1@0", "two#2@18", "#0@58"}, 90
			}
			same(t, name, steps(), want...)
			equal(t, name+": health", target.Attribute(ability.Health), health)
			d.agreed()
		}
	}
}

func TestFastSwingStrikesEachTargetOnceInSubSteps(t *testing.T) {
	g := game(swordplay(nil))
	g.TickRate = 10 // the sword passes through all three between two ticks
	d := newDuel(t, g, rewinding(systems.OnDemand, rtt(0)))
	struck := []*systems.Character{d.monster(geom.Vec3{X: -0.5, Z: 1.8}), d.monster(geom.Vec3{Z: 1.9}), d.monster(geom.Vec3{X: 0.5, Z: 1.8})}
	behind := d.monster(geom.Vec3{Z: -1.2})
	d.play(10, presses(map[int]ability.Button{0: A}))
	for _, c := range struck {
		equal(t, "health", c.Attribute(ability.Health), 90)
	}
	equal(t, "health behind", behind.Attribute(ability.Health), 100)
}

func wall(t *testing.T, z float32) geom.Level {
	t.Helper()
	mesh, err := geom.NewMesh([]geom.Vec3{
		{X: -50, Z: -50}, {X: 50, Z: -50}, {X: 50, Z: 50}, {X: -50, Z: 50}, {X: -9, Z: z}, {X: 9, Z: z}, {X: 9, Y: 9, Z: z}, {X: -9, Y: 9, Z: z},
	}, []uint32{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7})
	if err != nil {
		t.Fatal(err)
	}
	return mesh
}

func TestWallsStopShotsSwingsAndBursts(t *testing.T) {
	sword := swordplay(nil)
	sword.Button = C
	g := game(rifle(10), sword, ability.Def{Name: "burst", Button: D, Do: ability.Burst{Radius: 3, Impact: ability.Impact{Damage: 10}}})
	g.Level = wall(t, 0.7)
	d := newDuel(t, g, gametest.Config{})
	target := d.monster(geom.Vec3{Z: 1.4})
	d.play(60, presses(map[int]ability.Button{0: A, 2: D, 4: C}))
	equal(t, "health", target.Attribute(ability.Health), 100)
	equal(t, "the shot's result", d.verdicts[0].Result, systems.Sheltered)
}

func TestDespawnedTargetIsSafeToName(t *testing.T) {
	d := newDuel(t, game(rifle(10)), rewinding(systems.OnDemand, rtt(200*ms)))
	target, other := d.monster(geom.Vec3{Z: 5}), d.monster(geom.Vec3{Z: 9})
	d.on(5, func(*systems.Character) { d.World().Entities().Despawn(target.ID()) })
	d.play(20, presses(map[int]ability.Button{10: A}))
	equal(t, "the target named", d.verdicts[0].Hit.Target, target.ID())
	target.AddAttribute(ability.Health, -50)
	equal(t, "hurting it", d.World().Hurt(systems.Damage{Target: target, Amount: 1}), false)
	equal(t, "the health of the one that took its place in memory", other.Attribute(ability.Health), 100)
}

func TestCombatOffEvaluatesNothingAndResumesRightly(t *testing.T) {
	for name, mode := range modes {
		d := newDuel(t, game(rifle(10)), rewinding(mode, rtt(100*ms)))
		target, dead := d.monster(geom.Vec3{Z: 5}), d.monster(geom.Vec3{Z: 3})
		d.World().Hurt(systems.Damage{Target: dead, Amount: 100})
		d.World().SetCombat(false)
		target.Drive(ability.Input{Held: Crouch})
		before := d.Stats().PoseEvaluations
		d.on(99, func(*systems.Character) {
			equal(t, name+": evaluations while off", d.Stats().PoseEvaluations, before)
			d.World().SetCombat(true)
		})
		d.play(101, func(k int, in *ability.Input) {
			d.aim(in, geom.Vec3{Y: 1.01, Z: 5})
			presses(map[int]ability.Button{50: A, 100: A})(k, in)
		})
		want := "head"
		if mode == systems.Capsule {
			want = "body"
		}
		same(t, name, d.hitboxes(), "", want)
		equal(t, name+": the first result", d.verdicts[0].Result, systems.NoCombat)

		before, start := d.Stats().PoseEvaluations, d.Stats().Ticks
		d.RunUntil(time.Minute, func() bool { return d.Stats().Ticks == start+40 })
		equal(t, name+": evaluations of the two living in 40 ticks", d.Stats().PoseEvaluations-before, map[string]uint64{"nth": 20}[name])
	}
}

func rocket(def ability.Projectile) afterblow.Game {
	g := game(ability.Def{Name: "launch", Button: A, Do: ability.Launch("rocket")})
	def.Name, def.Impact.Damage, def.Life = "rocket", 10, time.Second
	g.Projectiles = []ability.Projectile{def}
	return g
}

func TestProjectileCatchesUpAgainstEachStepsOwnHistory(t *testing.T) {
	for name, mode := range modes {
		// It flies half a metre a tick. Each target is at the spot for one tick.
		for step, health := range map[uint32]float32{6: 90, 9: 100} {
			d := newDuel(t, rocket(ability.Projectile{Speed: 30}), rewinding(mode, rtt(250*ms)))
			target, away := d.monster(geom.Vec3{X: 20}), geom.Vec3{X: 20}
			// The script sees a tick a round trip after the server made it, so
			// the visit is fixed first and the press follows it.
			visit := d.World().Tick() + 60
			d.afterTick = func(int, *systems.Character) {
				if target.Teleport(away, 0); d.World().Tick()+1 == visit {
					target.Teleport(geom.Vec3{Z: 2.9}, 0)
				}
			}
			fired := false
			d.script = func(_ int, in *ability.Input) {
				if d.player.Frame().Moment.Tick == visit-step && !fired {
					fired, in.Pressed = true, A
				}
			}
			d.Run(3 * time.Second)
			equal(t, name+": fired", fired, true)
			equal(t, fmt.Sprint(name, ": health of the one there on step ", step), target.Attribute(ability.Health), health)
			if step == 6 && int(d.verdicts[0].Tick-visit) < 3 {
				t.Errorf("judged at %d, so it did not catch up nine ticks", d.verdicts[0].Tick)
			}
		}
	}
}

func TestPredictedProjectileIsOneThroughout(t *testing.T) {
	for _, test := range []struct {
		wall     float32
		lastSeen int
	}{{40, 61}, {0.9, 2}} {
		g := rocket(ability.Projectile{Speed: 30})
		g.Level = wall(t, test.wall)
		d := newDuel(t, g, gametest.Config{Link: rtt(200 * ms)})
		watcher, watched := d.join("watcher"), 0
		watcher.Character().Teleport(geom.Vec3{X: 5}, 0)
		watcher.OnFrame = func(f *client.Frame) { watched = max(watched, len(f.Projectiles)) }
		d.on(13, func(c *systems.Character) { c.AddAttribute("Count", 1) })
		var seen []int
		var z float32
		d.play(150, func(k int, in *ability.Input) {
			presses(map[int]ability.Button{20: A})(k, in)
			for _, p := range d.player.Frame().Projectiles {
				seen = append(seen, k-20)
				equal(t, "it never moves back", p.Position.Z >= z, true)
				z = p.Position.Z
			}
		})
		same(t, "shown on", seen, span(1, test.lastSeen+1)...)
		equal(t, "the most that the watcher saw", watched, map[float32]int{40: 1}[test.wall])
	}
}

func TestProjectileFallsAndSplashes(t *testing.T) {
	d := newDuel(t, rocket(ability.Projectile{Speed: 10, Gravity: 10, SplashRadius: 2, Splash: ability.Impact{
		Damage: 5, Effects: []string{"stun"}, Knockback: 6, KnockbackFor: ticks(10),
	}}), gametest.Config{Link: rtt(100 * ms)})
	lands := float32(10 * math.Sqrt(2*1.62/10))
	beside, far := d.monster(geom.Vec3{X: 1.5, Z: lands}), d.monster(geom.Vec3{X: -2.6, Z: lands})
	d.play(45, presses(map[int]ability.Button{0: A}))
	near(t, "where it landed", d.verdicts[0].Hit.Point.Z, lands, 0.02)
	same(t, "health", []float32{beside.Attribute(ability.Health), far.Attribute(ability.Health)}, 95, 100)
	equal(t, "stunned and thrown back", beside.Has("State.Stunned") && beside.Position().X > 2, true)
	d.Run(time.Second)
	impacts := eventsOf[client.Impact](d)
	near(t, "where the client is told that it landed", impacts[len(impacts)-1].Point.Z, lands, 0.02)
}

func TestPelletsSpreadAlikeOnBothSides(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "shotgun", Button: A, Do: ability.Shot{Pellets: 12, Spread: 0.05}}), rewinding(systems.OnDemand, rtt(100*ms)))
	d.monster(geom.Vec3{Z: 5})
	d.play(5, presses(map[int]ability.Button{0: A}))
	var rays []geom.Ray
	for _, j := range d.verdicts {
		rays = append(rays, j.Ray)
		near(t, "the cosine off the aim", j.Ray.Dir.Z, 1, 0.00126)
	}
	equal(t, "poses evaluated", d.Stats().PoseEvaluations, 1)
	equal(t, "distinct rays", len(slices.Compact(slices.Clone(rays))), 12)
	for i, e := range eventsOf[client.Impact](d)[:12] {
		equal(t, "the client's ray", e.Ray, rays[i])
	}
}
