package nettest

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// watchFor counts the frames in which an enemy that stands still is in a player's plain
// view, and those of them that lack it.
func (p *player) watchFor(enemy *player) (plain, missing *int) {
	plain, missing = new(int), new(int)
	p.onFrame = func(f *client.Frame) {
		line := enemy.character().Position().Add(geom.Vec3{Y: 1.6}).Sub(f.Eye)
		if _, stopped := p.r.game.Level.Raycast(geom.Ray{Origin: f.Eye, Dir: line.Unit()}, line.Len()); !stopped {
			if *plain++; !p.has(enemy) {
				*missing++
			}
		}
	}
	return plain, missing
}

// moving makes the shield's button do something else, once in ten seconds.
func moving(do ability.Action) func(*afterblow.Game) {
	return func(g *afterblow.Game) {
		g.Abilities[shield-1].Do, g.Abilities[shield-1].Cooldown.Time = do, 10*time.Second
	}
}

// whileHeld has a predicted system act for as long as the shield's button is down.
func whileHeld(do func(*systems.Character)) func(*afterblow.Game) {
	return func(g *afterblow.Game) {
		g.Systems = append(g.Systems, systems.System{Name: "own", Predicted: func(*systems.World) func(*systems.Character) {
			return func(c *systems.Character) {
				if c.Input().Held&Shield != 0 {
					do(c)
				}
			}
		}})
	}
}

// roller has a montage that takes it 9 m ahead in 0.3 s.
var roller = must(anim.Build(anim.Def{
	Joints:   []anim.Joint{{Name: "root", Parent: -1}},
	Clips:    []anim.Clip{{Name: "roll", Tracks: []anim.Track{{Times: []float32{0, 0.3}, Values: []float32{0, 0, 0, 0, 0, 9}}}}},
	Hitboxes: []anim.Shape{{Name: "body", B: geom.Vec3{Y: 1.5}, Radius: 0.3}},
	Montages: []anim.Montage{{Name: "roll", Sections: []anim.Section{{Name: "roll", RootMotion: true}}}},
}))

func lunge(c ability.Context) { c.Self().Push(geom.Vec3{X: 30}, 300*ms) }

func blink(by geom.Vec3) ability.Func {
	return func(c ability.Context) { c.Self().Teleport(c.Self().Position().Add(by), 0) }
}

func TestAnEnemyIsNeverMissingOnTheFirstUseOfAnyWayToMove(t *testing.T) {
	// Ann is at the origin, and Bob beyond Z 6.
	fence, corner := [][2]geom.Vec3{{{X: -100, Z: 5}, {X: 100, Y: 3.2, Z: 5.2}}}, [][2]geom.Vec3{{{X: -100, Z: 5}, {X: 4, Y: 30, Z: 6}}}
	stairs := [][2]geom.Vec3{{{X: -100, Z: 5}, {X: 100, Y: 3.4, Z: 5.2}}}
	for i := float32(0); i < 20; i++ {
		stairs = append(stairs, [2]geom.Vec3{{X: 0.5 + i*0.4, Z: -2}, {X: 20, Y: 0.3 + i*0.3, Z: 2}})
	}
	for name, test := range map[string]struct {
		blocks [][2]geom.Vec3
		change func(*afterblow.Game)
		in     ability.Input
	}{
		"a rocket jump": {fence, func(g *afterblow.Game) {
			moving(ability.Launch("bolt"))(g)
			g.Projectiles[0] = ability.Projectile{Name: "bolt", Speed: 40, SplashRadius: 3, SplashTargets: ability.Self, Splash: ability.Impact{Impulse: 18}}
		}, ability.Input{Pitch: -1.57}},
		"a burst under its feet": {fence, moving(ability.Func(func(c ability.Context) {
			c.Burst(ability.Burst{Radius: 2, Targets: ability.Self, Impact: ability.Impact{Impulse: 18}}, c.Self().Position().Add(geom.Vec3{Y: 0.1}))
		})), ability.Input{}},
		"the game's own leap": {fence, moving(ability.Func(func(c ability.Context) { c.Self().Push(geom.Vec3{Y: 18}, 0) })), ability.Input{}},
		"the game's own dash": {corner, moving(ability.Func(lunge)), ability.Input{}},
		"a dash after a cast": {corner, func(g *afterblow.Game) {
			moving(ability.Func(lunge))(g)
			g.Abilities[shield-1].Cast = 500 * ms
		}, ability.Input{}},
		"a blink":                {corner, moving(blink(geom.Vec3{X: 9})), ability.Input{}},
		"a blink through a wall": {fence, moving(blink(geom.Vec3{Z: 7})), ability.Input{}},
		"a blink upward":         {fence, moving(blink(geom.Vec3{Y: 7})), ability.Input{}},
		"a blink that only goes sideways": {corner, moving(ability.Func(func(c ability.Context) {
			blink(geom.Vec3{X: 9 * max(c.Press().Strafe, -c.Press().Strafe)})(c)
		})), ability.Input{Strafe: -1}},
		"a blink that only goes back": {corner, moving(ability.Func(func(c ability.Context) {
			blink(geom.Vec3{X: 9 * max(-c.Press().Forward, 0)})(c)
		})), ability.Input{Forward: -1}},
		"a blink that is charged": {corner, func(g *afterblow.Game) {
			moving(ability.Func(func(c ability.Context) { blink(geom.Vec3{X: 12 * float32(min(c.Elapsed().Seconds(), 1))})(c) }))(g)
			g.Abilities[shield-1].Hold = true
		}, ability.Input{}},
		"haste": {corner, func(g *afterblow.Game) {
			g.Effects[0].Modifiers, g.Kinds[0].Movement.Acceleration = ability.Modifiers{ability.MoveSpeedModifier: 6}, 1000
		}, ability.Input{Forward: 1, Yaw: math.Pi / 2}},
		"root motion": {corner, func(g *afterblow.Game) {
			g.Kinds[0].Rig, g.Kinds[0].Abilities, g.Abilities[shield-1].Montage = roller, []string{"shield"}, "roll"
		}, ability.Input{Yaw: math.Pi / 2}},
		"a dash that then panics without a match": {corner, moving(ability.Func(func(c ability.Context) {
			lunge(c)
			if ecs.Get[components.Identity](c.Self().Entities(), c.Self().ID()).Player == 0 {
				panic("no player")
			}
		})), ability.Input{}},
		"a hook that needs a wall": {append(corner, [2]geom.Vec3{{X: 12, Z: -3}, {X: 13, Y: 5, Z: 1}}), moving(ability.Func(func(c ability.Context) {
			if wall, ok := c.Wall(geom.Ray{Origin: c.Self().Eye(), Dir: c.Press().Aim()}, 25); ok && wall.Normal.Y == 0 {
				c.Self().Push(wall.Direction.Scale(30), time.Duration(wall.Distance/30*float32(time.Second)))
			}
		})), ability.Input{Yaw: math.Pi / 2}},
		"a pounce that needs a target": {corner, func(g *afterblow.Game) {
			moving(ability.Func(func(c ability.Context) {
				if h := c.Find(ability.Query{Origin: c.Self().Eye(), Direction: c.Press().Aim(), Range: 25, Radius: 1})[0]; h.Target != 0 {
					c.Self().Push(h.Direction.Scale(30), time.Duration(h.Distance/30*float32(time.Second)))
				}
			}))(g)
			g.Systems = append(g.Systems, systems.System{Name: "prey", Server: func(w *systems.World) func() {
				w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{X: 12}})
				return nil
			}})
		}, ability.Input{Yaw: math.Pi / 2}},
		"a jet pack":       {fence, whileHeld(func(c *systems.Character) { c.Push(geom.Vec3{Y: 15}, 0) }), ability.Input{}},
		"a written place":  {corner, whileHeld(func(c *systems.Character) { ecs.Get[components.Transform](c.Entities(), c.ID()).Position.X += 0.4 }), ability.Input{}},
		"a dash up stairs": {stairs, moving(ability.Dash{Speed: 25, For: 400 * ms}), ability.Input{Yaw: math.Pi / 2}},
	} {
		g := blockGame(test.blocks...)
		test.change(g)
		r := newRig(t, g, match.Config{})
		ann, bob := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 0, 30)
		ann.near.SetLink(transport.Link{RTT: 250 * ms})
		r.Advance(2 * time.Second)
		plain, missing := ann.watchFor(bob)
		ann.in = test.in
		ann.in.Held = Shield
		if g.Abilities[shield-1].Hold {
			r.Advance(time.Second)
			ann.in.Held = 0
		}
		r.Advance(1500 * ms)
		between(t, name+": frames in plain view", *plain, 5, 100)
		want(t, name+": frames without him", *missing, 0)
	}
}

func TestAMoveWidensSightOnlyWhileItIsReady(t *testing.T) {
	g := walledGame(6)
	moving(ability.Func(func(c ability.Context) { c.Self().Push(c.Press().Heading().Scale(30), 300*ms) }))(g)
	r := newRig(t, g, match.Config{})
	ann, bob := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 0, 30)
	ann.near.SetLink(transport.Link{RTT: 250 * ms})
	r.Advance(2 * time.Second)
	want(t, "sent while she could dash past the corner", ann.has(bob), true)
	ann.in.Pressed = Shield // on the spot
	r.Advance(2 * time.Second)
	want(t, "sent while she cannot", ann.has(bob), false)
}

func TestAMoveThatNoRehearsalShowsIsCoveredByTheMarginOrOnceItIsSeen(t *testing.T) {
	for _, margin := range []float32{0, 9} {
		g := walledGame(4)
		g.Sight.Margin = margin
		g.Abilities[shield-1].Do = ability.Func(func(c ability.Context) {
			if c.Self().Attribute("Morale") > 0 {
				lunge(c)
			}
		})
		r := newRig(t, g, match.Config{})
		ann, bob := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 0, 30)
		ann.near.SetLink(transport.Link{RTT: 250 * ms})
		ann.character().AddAttribute("Morale", 1)
		for use := range 2 {
			ann.character().Teleport(geom.Vec3{Y: 0.01}, 0)
			r.Advance(2 * time.Second)
			plain, missing := ann.watchFor(bob)
			ann.in.Pressed = Shield
			r.Advance(time.Second)
			if between(t, "frames in plain view", *plain, 5, 100); margin > 0 || use > 0 {
				want(t, fmt.Sprint("with a margin of ", margin, ", frames without him on use ", use+1), *missing, 0)
			}
		}
	}
}

func TestSightFollowsARetuneOfAMoveBothWays(t *testing.T) {
	with := func(speed float32) *afterblow.Game {
		g := walledGame(6)
		g.Tunable = true
		moving(ability.Dash{Speed: speed, For: 300 * ms})(g)
		return g
	}
	r := newRig(t, with(7), match.Config{})
	ann, bob := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 0, 30)
	ann.near.SetLink(transport.Link{RTT: 250 * ms})
	for _, speed := range []float32{8, 30, 8} {
		r.Retune(must(r.rules.Retuned(with(speed))))
		r.Advance(2 * time.Second)
		want(t, fmt.Sprint("sent with a dash of ", speed, " m/s"), ann.has(bob), speed == 30)
	}
}

func TestBeingThrownByOthersWidensNobodysSightAfterwards(t *testing.T) {
	r := newRig(t, walledGame(6), match.Config{})
	ann, bob := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 0, 30)
	ann.near.SetLink(transport.Link{RTT: 250 * ms})
	ann.character().Push(geom.Vec3{X: -60, Y: 30}, 300*ms)
	r.Advance(4 * time.Second)
	ann.character().Teleport(geom.Vec3{Y: 0.01}, 0)
	r.Advance(time.Second)
	want(t, "sent", ann.has(bob), false)
}

func TestASnapSendsNoEnemyFromBehindAThickWall(t *testing.T) {
	for _, how := range []string{"is attached", "is carried through a teleport", "is seated", "has her seat put elsewhere"} {
		for phase := range 4 {
			r := newRig(t, blockGame([2]geom.Vec3{{X: -60, Z: 5}, {X: 60, Y: 10, Z: 25}}), match.Config{})
			ann, cat, bob := r.post("Ann", 1, 0, 0), r.post("Cat", 1, 15, 0), r.post("Bob", 2, 0, 30)
			seat := r.prop(geom.Vec3{X: -15, Y: 0.5}, 0)
			ecs.Set(r.entities(), seat, components.Body{HalfSize: geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}})
			sent := 0
			count := func(viewer, enemy *player) {
				viewer.onFrame = func(*client.Frame) {
					if viewer.has(enemy) {
						sent++
					}
				}
			}
			count(ann, bob)
			count(bob, ann)
			r.ticks(phase)
			to := cat.character().ID()
			if how == "is seated" || how == "has her seat put elsewhere" {
				to = seat
			}
			want(t, "attached", ann.character().Attach(systems.Attachment{To: to, Offset: geom.Vec3{Y: 1}}), true)
			r.Advance(time.Second)
			switch how {
			case "is carried through a teleport":
				sent = 0
				cat.character().Teleport(geom.Vec3{X: -20, Y: 0.01}, 0)
			case "has her seat put elsewhere":
				sent = 0
				ecs.Get[components.Transform](r.entities(), seat).Position.X = 20
			}
			r.Advance(time.Second)
			want(t, fmt.Sprint("Ann ", how, " on tick ", phase, ": frames with an enemy"), sent, 0)
		}
	}
}

func TestSmokeOfThreeMetresHidesAnEnemyBehindItFromOneWhoCannotDash(t *testing.T) {
	r := newRig(t, blockGame(), match.Config{})
	ann, bob := r.post("Ann", 1, 0, 10), r.post("Bob", 2, 0, 30)
	ecs.Set(r.entities(), r.prop(geom.Vec3{Y: 1, Z: 20}, 0), components.Body{Radius: 3, Characters: components.BlocksNone, Attacks: components.BlocksNone})
	for _, test := range []struct {
		aside float32
		sent  bool
	}{{0, false}, {1.5, false}, {4, true}} {
		bob.character().Teleport(geom.Vec3{X: test.aside, Y: 0.01, Z: 30}, 0)
		r.Advance(time.Second / 2)
		want(t, fmt.Sprint("each has the other at ", test), [2]bool{ann.has(bob), bob.has(ann)}, [2]bool{test.sent, test.sent})
	}
}

func TestSmokeHidesThoseInsideItFromBeyondAFewMetresBothWays(t *testing.T) {
	for name, smoke := range map[string]components.Body{
		"sphere": {Radius: 6}, "capsule": {Radius: 6, HalfSize: geom.Vec3{Y: 2}}, "box": {HalfSize: geom.Vec3{X: 6, Y: 6, Z: 6}},
	} {
		r := newRig(t, blockGame(), match.Config{})
		ann, bob := r.post("Ann", 1, 0, 0), r.post("Bob", 2, 0, 20)
		smoke.Characters, smoke.Attacks = components.BlocksNone, components.BlocksNone
		ecs.Set(r.entities(), r.prop(geom.Vec3{Y: 1, Z: 20}, 0), smoke)
		// Bob is at so many metres from its middle, towards Ann.
		for _, test := range []struct {
			ann, bob float32
			sent     bool
		}{{40, 0, false}, {10, 0, false}, {5, 0, false}, {2, 0, true}, {20, 5.5, true}, {20, -5.5, false}} {
			ann.character().Teleport(geom.Vec3{Y: 0.01, Z: 20 - test.ann}, 0)
			bob.character().Teleport(geom.Vec3{Y: 0.01, Z: 20 - test.bob}, 0)
			r.Advance(time.Second / 2)
			want(t, fmt.Sprint("in a ", name, ", each has the other at ", test), [2]bool{ann.has(bob), bob.has(ann)}, [2]bool{test.sent, test.sent})
		}
	}
}
