package scenes

import (
	"fmt"
	"math"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/nav"
	"github.com/afterblow/afterblow/systems"
)

const ms = time.Millisecond

var scratch = ability.Impact{Damage: 1}

type (
	fuel struct{ Left, Heat float32 }
	note struct {
		Text string
		At   geom.Vec3
	}
)

// All are the features. A size that is "declared" or "idle" is one that nobody uses.
var All = []Feature{
	{"characters", "monsters", 30, func(s *Scene, n int) { s.Monsters = n }},
	{"abilities", "declared", 100, func(s *Scene, n int) {
		s.fight(6, 250*ms, ability.Def{Do: ability.Shot{Impact: scratch}})
		for i := range n {
			s.Abilities = append(s.Abilities, ability.Def{Name: fmt.Sprint("idle", i), Button: 2, Cooldown: ability.Cooldown{Time: time.Second}, Do: ability.Heal(1)})
		}
	}},
	{"cooldowns", "running", 6, func(s *Scene, n int) {
		for s.armed = true; len(s.Abilities) < n; {
			s.use(time.Second, ability.Def{Do: ability.Heal(1)})
		}
	}},
	{"casts", "casters", 30, func(s *Scene, n int) {
		s.Monsters, s.armed = n, true
		s.use(100*ms, ability.Def{Cast: 300 * ms, Montage: "heal", Owns: []string{"State.Casting"}, While: ability.Modifiers{"Modifier.MoveSpeed.Casting": 0.5}, Do: ability.Heal(1)})
	}},
	{"effects", "on each", 6, func(s *Scene, n int) {
		var all ability.All
		for i := range n {
			name := fmt.Sprint("e", i)
			all, s.Effects = append(all, ability.Apply(name)), append(s.Effects, ability.Effect{
				Name: name, Duration: time.Duration(400+7*i) * ms, Period: time.Duration(200+3*i) * ms, Damage: 1,
				Grants: []string{"State." + name}, Modifiers: ability.Modifiers{"Modifier.MoveSpeed." + name: 0.999},
			})
		}
		s.fight(6, 700*ms, ability.Def{Do: all})
	}},
	{"idle-effects", "declared", 100, func(s *Scene, n int) {
		for i := range n {
			name := fmt.Sprint("e", i)
			s.Effects = append(s.Effects, ability.Effect{Name: name, Duration: 150 * ms, Period: 50 * ms, Damage: 1, Grants: []string{"State." + name}, Modifiers: ability.Modifiers{"Modifier.MoveSpeed." + name: 0.9}})
		}
		s.fight(6, 250*ms, ability.Def{Do: ability.Apply("e0")})
	}},
	{"attributes", "that change", 15, func(s *Scene, n int) {
		gains := ability.Amounts{}
		for i := range n {
			s.Attributes, gains[fmt.Sprint("x", i)] = append(s.Attributes, ability.Attribute{Name: fmt.Sprint("x", i), Max: 1e5}), 1
		}
		s.armed, s.Effects = true, []ability.Effect{{Name: "gain", Duration: time.Second, Period: 100 * ms, Add: gains}}
		s.use(900*ms, ability.Def{Do: ability.Apply("gain")})
		s.prove(func(c *systems.Character) bool { return c.Attribute("x0") > 0 })
	}},
	{"idle-attributes", "declared", 15, func(s *Scene, n int) {
		for i := range n {
			s.Attributes = append(s.Attributes, ability.Attribute{Name: fmt.Sprint("x", i), Initial: 5, Max: 10})
		}
		s.fight(6, 250*ms, ability.Def{Do: ability.Shot{Impact: scratch}})
	}},
	{"tags", "that come and go", 20, func(s *Scene, n int) {
		s.armed, s.Effects = true, []ability.Effect{{Name: "marks", Duration: 200 * ms}}
		for i := range n {
			s.Effects[0].Grants = append(s.Effects[0].Grants, fmt.Sprintf("Mark.g%d.t%d", i%7, i))
		}
		s.use(400*ms, ability.Def{Do: ability.Apply("marks")})
		s.prove(func(c *systems.Character) bool { return c.Has("Mark") })
	}},
	{"combos", "swingers", 20, func(s *Scene, n int) {
		s.fight(n, 100*ms, ability.Def{Combo: &ability.Combo{Montage: "combo", Socket: "weapon", Steps: []ability.Step{
			{Section: "light1", Impact: scratch, Next: []ability.Branch{{Section: "light2"}}}, {Section: "light2", Impact: scratch},
		}}})
	}},
	{"shots", "shooters", 30, func(s *Scene, n int) { s.fight(n, 250*ms, ability.Def{Do: ability.Shot{Impact: scratch}}) }},
	{"pellets", "in a shot", 10, func(s *Scene, n int) {
		s.fight(6, 250*ms, ability.Def{Do: ability.Shot{Pellets: n, Spread: 0.3, Impact: scratch}})
	}},
	{"pierce", "targets", 20, func(s *Scene, n int) {
		s.Monsters, s.hurts = n, true
		s.use(250*ms, ability.Def{Do: ability.Shot{Radius: 4, Pierce: n, Impact: scratch}})
	}},
	{"chains", "jumps", 10, func(s *Scene, n int) {
		s.Monsters, s.hurts = 2*n, true
		s.use(250*ms, ability.Def{Do: ability.Shot{Radius: 1, Then: ability.Chain{Jumps: n, Range: 8, Impact: scratch}}})
	}},
	{"bursts", "targets", 20, func(s *Scene, n int) {
		s.Monsters, s.hurts = n, true
		s.use(250*ms, ability.Def{Do: ability.Burst{Radius: 60, Impact: scratch}})
	}},
	{"projectiles", "throwers", 20, func(s *Scene, n int) {
		s.Projectiles = []ability.Projectile{{Name: "grenade", Speed: 8, Gravity: 15, Radius: 0.1, Bounce: 0.5, Fuse: 800 * ms, SplashRadius: 3, Splash: scratch}}
		s.fight(n, 400*ms, ability.Def{Do: ability.Launch("grenade")})
	}},
	{"guards", "blows that wait", 20, func(s *Scene, n int) {
		s.use(ms, ability.Def{Hold: true, Channel: time.Minute, Guard: &ability.Guard{Parry: 200 * ms}})
		s.Monsters, s.hurts = n, true
		s.rule(func(w *systems.World) func() {
			return func() {
				for p := range w.Players() {
					for i := int(w.Tick() % 64); i < n && p.Character() != nil; i += 64 {
						w.Attack(s.monsters[i].ID(), "curse", ability.Query{Origin: p.Character().Eye(), Radius: 1.5}, scratch)
					}
				}
			}
		})
	}},
	{"grabs", "grabbers", 20, func(s *Scene, n int) {
		s.fight(n, 600*ms, ability.Def{Do: ability.Shot{Range: 5, Radius: 0.5, Impact: ability.Impact{Damage: 1, Grab: ability.Grab{For: 300 * ms, Offset: geom.Vec3{Z: 1.5}}}}})
	}},
	{"bodies", "with a rider each", 30, func(s *Scene, n int) {
		s.Monsters = n
		s.nodes(n, level.Node{Position: geom.Vec3{Y: -0.1}, Body: &components.Body{HalfSize: geom.Vec3{X: 1.4, Y: 0.1, Z: 1.4}}})
		s.rule(func(w *systems.World) func() {
			lifts := ecs.NewQuery[struct {
				*components.Transform
				*components.Body
			}](w.Entities())
			return func() {
				for lift := range lifts.All() {
					lift.Position.Y = 0.1 * float32(1-math.Cos(3*w.Elapsed().Seconds()))
				}
			}
		})
		s.prove(func(c *systems.Character) bool { return c.Base() != 0 })
	}},
	{"props", "placers", 20, func(s *Scene, n int) {
		s.Monsters, s.armed, s.proves = n, true, true
		s.Props = []level.Node{{Name: "wall", Body: &components.Body{HalfSize: geom.Vec3{X: 0.5, Y: 0.5, Z: 0.1}, Health: 10}}}
		s.use(500*ms, ability.Def{Do: ability.Place{Prop: "wall", Offset: geom.Vec3{Y: 0.5, Z: -1.5}, Life: 700 * ms}})
		s.rule(func(w *systems.World) func() {
			w.OnPlace(func(ecs.ID, *systems.Character) { s.worked++ })
			return nil
		})
	}},
	{"triggers", "and monsters", 30, func(s *Scene, n int) {
		s.Monsters, s.proves = n, true
		s.nodes(n, level.Node{Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 1, Y: 2, Z: 1}}})
		s.rule(func(w *systems.World) func() {
			w.OnTrigger(func(ecs.ID, *systems.Character, bool) { s.worked++ })
			return nil
		})
	}},
	{"zones", "and monsters", 30, func(s *Scene, n int) {
		s.Monsters, s.Effects = n, []ability.Effect{{Name: "mud", Duration: ability.Endless, Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Mud": 0.8}}}
		s.nodes(n, level.Node{Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 1, Y: 2, Z: 1}}, Zone: &level.Zone{Tag: "Zone.Mud", Effect: "mud"}})
		s.prove(func(c *systems.Character) bool { return c.Has("Zone.Mud") })
	}},
	{"modes", "pools and swimmers", 30, func(s *Scene, n int) {
		s.Monsters, s.armed, s.Kinds[0].Movement = n, true, afterblow.Movement{Jump: Use, Mantle: 2}
		s.nodes(n, level.Node{Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 1.2, Y: 3, Z: 1.2}}, Zone: &level.Zone{Tag: level.Water}})
		s.prove(func(c *systems.Character) bool { return c.Has("State.Swimming") })
	}},
	{"items", "on the ground", 50, func(s *Scene, n int) {
		s.armed, s.Slots = true, []ability.Slot{{Name: "hand", Button: 2}}
		s.Attributes = append(s.Attributes, ability.Attribute{Name: "Ammo", Max: 9})
		s.Abilities = []ability.Def{{Name: "gun", Item: &ability.Item{Attributes: ability.Amounts{"Ammo": 9}}, Do: ability.Shot{}}}
		s.use(300*ms, ability.Def{Do: ability.All{ability.Drop{Slot: "hand"}, ability.PickUp{Slots: []string{"hand"}, Range: 4}}})
		s.nodes(n, level.Node{Item: "gun", Position: geom.Vec3{Y: 0.2}})
		s.prove(func(c *systems.Character) bool { return c.Equipped("hand") == "gun" })
	}},
	{"layers", "notifies in six", 20, func(s *Scene, n int) {
		s.Kinds[0].Rig, s.err = anim.Build(skeleton(24, n, anim.MaxLayers))
		s.Abilities = []ability.Def{{Name: "step", Trigger: "step", Do: ability.Cue("step")}}
	}},
	{"rigs", "joints", 25, func(s *Scene, n int) {
		s.Kinds[0].Rig, s.err = anim.Build(skeleton(n, 0, 0))
		s.fight(6, 250*ms, ability.Def{Do: ability.Shot{Radius: 0.3, Impact: scratch}})
	}},
	{"sounds", "behind walls", 20, func(s *Scene, n int) {
		s.Monsters, s.armed, s.Sight.On = n, true, true
		s.walls(n)
		s.use(250*ms, ability.Def{Do: ability.All{ability.Cue("flash"), ability.Sound{Name: "bang", Range: 60}}})
	}},
	{"messages", "a second", 64, func(s *Scene, n int) {
		s.Messages = []afterblow.Message{afterblow.ToClient[note]("note")}
		s.rule(func(w *systems.World) func() {
			return func() {
				for i := int(w.Tick() % 128); i < n; i += 128 {
					systems.Send(w, nil, note{"the bridge is down", s.place(i, n)})
				}
			}
		})
	}},
	{"components", "that change", 100, func(s *Scene, n int) { s.fires(n, 1, ecs.Interpolated[fuel]("fuel")) }},
	{"idle-components", "entities", 300, func(s *Scene, n int) { s.fires(n, 0, ecs.Interpolated[fuel]("fuel")) }},
	{"rewound", "that change", 100, func(s *Scene, n int) {
		fires := s.fires(n, 1, ecs.Replicated[fuel]("fuel").Rewound())
		s.proves = true
		s.use(100*ms, ability.Def{Do: ability.Func(func(c ability.Context) {
			for _, id := range (*fires)[:min(len(*fires), 10)] {
				if _, ok := systems.Seen[fuel](c.Self(), id); ok {
					s.worked++
				}
			}
		})})
	}},
	{"sight", "monsters and walls", 30, func(s *Scene, n int) {
		s.Monsters, s.Sight = n, afterblow.Sight{On: true, Shared: true}
		s.walls(n)
	}},
	{"navigation", "chasers and walls", 30, func(s *Scene, n int) {
		s.Monsters, s.steered = n, true
		s.walls(n)
		s.rule(func(w *systems.World) func() {
			meshes, err := nav.Load(&s.Game, nav.Options{})
			if err != nil {
				panic(err)
			}
			crowd, teams := nav.NewCrowd(w, meshes, nav.CrowdOptions{}), 0
			w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
				for i := teams; i < n && change == systems.Joined; i += Players {
					crowd.Chase(s.monsters[i], p.Character().ID(), 1.5)
				}
				teams++
			})
			return crowd.Update
		})
		s.prove(func(c *systems.Character) bool { return c.Player() == nil && c.Velocity().Len() > 3 })
	}},
	{"solid", "monsters", 30, func(s *Scene, n int) { s.Monsters, s.Kinds[0].Movement.Solid = n, true }},
	{"spectators", "who watch", 4, func(s *Scene, n int) {
		s.Spectators = n
		s.fight(6, 250*ms, ability.Def{Do: ability.Shot{Impact: scratch}})
	}},
	{"kill-cams", "monsters", 30, func(s *Scene, n int) {
		s.Monsters, s.KillCam = n, 2*time.Second
		s.rule(func(w *systems.World) func() {
			return func() {
				for p := range w.Players() {
					if (w.Tick()+32*uint32(p.ID()))%128 == 0 {
						p.Replay(s.monsters[0], 750*ms)
					}
				}
			}
		})
	}},
	{"recording", "shooters", 30, func(s *Scene, n int) {
		s.Recorded = true
		s.fight(n, 250*ms, ability.Def{Do: ability.Shot{Impact: scratch}})
	}},
	{"retunes", "abilities", 100, func(s *Scene, n int) {
		s.Tunable = true
		s.fight(6, 250*ms, ability.Def{Do: ability.Shot{Impact: scratch}})
		for i := range n {
			s.Abilities = append(s.Abilities, ability.Def{Name: fmt.Sprint("idle", i), Button: 2, Do: ability.Shot{Impact: scratch}})
		}
		s.Retuned = func(revision int) *afterblow.Game {
			g := s.Game
			g.Abilities = append([]ability.Def(nil), g.Abilities...)
			g.Abilities[0].Do = ability.Shot{Impact: ability.Impact{Damage: float32(2 + revision)}}
			return &g
		}
	}},
	{"levels", "triangles", 20_000, func(s *Scene, n int) {
		s.Level, s.err = geom.NewMesh(Terrain(n))
		s.fight(6, 250*ms, ability.Def{Do: ability.Shot{Radius: 0.3, Impact: scratch}})
	}},
}

// fires spawns n entities whose fuel burns at some rate. Only the server's list of them is filled.
func (s *Scene) fires(n int, rate float32, declared ecs.Component) *[]ecs.ID {
	var ids []ecs.ID
	s.Components = []ecs.Component{declared}
	s.rule(func(w *systems.World) func() {
		for i := range n {
			ids = append(ids, w.Entities().Spawn())
			ecs.Set(w.Entities(), ids[i], components.Transform{Position: s.place(i, n)})
			ecs.Set(w.Entities(), ids[i], fuel{Left: 100 * s.random.Float32()})
		}
		if rate == 0 {
			return nil
		}
		all := ecs.NewQuery[struct{ *fuel }](w.Entities())
		return func() {
			for f := range all.All() {
				f.Left -= rate / 128
			}
		}
	})
	return &ids
}
