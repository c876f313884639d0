package nettest

import (
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

const (
	Fire ability.Button = 1 << iota
	Shield
	Bolt
	Slash
	Draw
	Smite // not granted
	Jump

	ms = time.Millisecond
)

// The indices of some abilities, as a command gives them.
const (
	gun = iota + 1
	shield
	smite
	riposte
)

type (
	Score  struct{ N int32 }
	Plan   struct{ N int32 }
	Purse  struct{ N int32 }
	Secret struct{ N int32 }
	Glide  struct {
		X    float32
		Turn float32 `net:"angle"`
		Step int32
	}
	Heat  struct{ N float32 }
	Mural struct{ Tiles [900]int32 }
	Leash struct{ To ecs.ID }

	Say struct {
		Text   string
		About  ecs.ID
		Volume float32
	}
	Point struct {
		At   ecs.ID
		N    int
		Note string
	}
)

// scarecrow nods, so that its pose differs at every tick, and swings a stick.
var scarecrow = func() *anim.Rig {
	beats := []anim.NotifyDef{{Name: "hit", At: 100 * ms}, {Name: "hit_end", At: 200 * ms}, {Name: "window", At: 250 * ms}}
	sway := func(joint int, y float32) []anim.Track {
		return []anim.Track{{Joint: joint, Times: []float32{0, 0.2, 0.4}, Values: []float32{-0.2, y, 0, 0.2, y, 0, -0.2, y, 0}}}
	}
	return must(anim.Build(anim.Def{
		Joints:   []anim.Joint{{Name: "pole", Parent: -1}, {Name: "head"}, {Name: "hand"}},
		Clips:    []anim.Clip{{Name: "nod", Tracks: sway(1, 1.6)}, {Name: "swipe", Tracks: sway(2, 1)}},
		Hitboxes: []anim.Shape{{Name: "head", Joint: 1, Radius: 0.2}, {Name: "pole", B: geom.Vec3{Y: 1.4}, Radius: 0.3}},
		Sockets:  []anim.Shape{{Name: "stick", Joint: 2, B: geom.Vec3{Z: 1.5}, Radius: 0.05}},
		Graph:    anim.Graph{States: []anim.Node{{Name: "nod", Samples: []anim.Sample{{Clip: 0}}}}},
		Montages: []anim.Montage{{Name: "slash", Sections: []anim.Section{{Name: "a", Clip: 1, Notifies: beats}, {Name: "b", Clip: 1, Notifies: beats}}}},
	}))
}()

// newGame uses a little of everything that travels. Nothing in it does damage,
// and players stand 3 m apart along X.
func newGame(tickRate int) *afterblow.Game {
	return &afterblow.Game{
		Name: "nettest", TickRate: tickRate,
		Kinds: []afterblow.Kind{
			{Name: "scarecrow", Rig: scarecrow, Movement: afterblow.Movement{Jump: Jump}, Abilities: []string{"gun", "shield", "riposte", "bolt", "slash", "bow"}},
			{Name: "post", Abilities: []string{}, Movement: afterblow.Movement{Solid: true}},
		},
		Axes: []ability.Axis{{Name: "lean"}},
		Attributes: []ability.Attribute{
			{Name: "Shots", Max: 1e5}, {Name: "Morale", Max: 1e5, Visibility: ecs.Team}, {Name: "Ammo", Max: 1e5, Visibility: ecs.Owner},
		},
		Abilities: []ability.Def{
			{Name: "gun", Button: Fire, Repeat: true, Cooldown: ability.Cooldown{Time: time.Second},
				Do: ability.All{ability.Shot{}, ability.Cue("bang"), ability.Add{Attribute: "Shots", Amount: 1}}},
			{Name: "shield", Button: Shield, Do: ability.Apply("shield")},
			{Name: "smite", Button: Smite, Do: ability.Add{Attribute: "Shots", Amount: 100}},
			{Name: "riposte", Trigger: "Parry", Do: ability.Add{Attribute: "Shots", Amount: 100}},
			{Name: "bolt", Button: Bolt, Cooldown: ability.Cooldown{Time: 200 * ms, Charges: 2}, Do: ability.Launch("bolt")},
			{Name: "slash", Button: Slash, Owns: []string{"State.Swinging"}, Combo: &ability.Combo{Montage: "slash", Socket: "stick", Steps: []ability.Step{
				{Section: "a", Next: []ability.Branch{{Section: "b"}}}, {Section: "b"},
			}}},
			{Name: "bow", Button: Draw, Hold: true, Cast: 50 * ms, Channel: 300 * ms, Pulse: 100 * ms, Do: ability.Burst{Radius: 2}},
		},
		Effects: []ability.Effect{
			{Name: "shield", Duration: 2 * time.Second, Grants: []string{ability.Invulnerable}},
			{Name: "cheer", Duration: time.Second, Period: 100 * ms, MaxStacks: 3, Add: ability.Amounts{"Morale": 1},
				Bonus: ability.Amounts{ability.MoveSpeed: 1}, Modifiers: ability.Modifiers{ability.CooldownRateModifier: 2}},
		},
		Projectiles: []ability.Projectile{{Name: "bolt", Speed: 20, Gravity: 5, Life: time.Second}},
		Components: []ecs.Component{
			ecs.Replicated[Score]("score"), ecs.Replicated[Plan]("plan").To(ecs.Team), ecs.Replicated[Purse]("purse").To(ecs.Owner),
			ecs.Replicated[Secret]("secret").To(ecs.ServerOnly), ecs.Interpolated[Glide]("glide"),
			ecs.Predicted[Heat]("heat").To(ecs.Everyone), ecs.Replicated[Mural]("mural"), ecs.Replicated[Leash]("leash"),
		},
		Messages: []afterblow.Message{afterblow.ToServer[Say]("say"), afterblow.ToClient[Point]("point")},
		Systems: []systems.System{
			{Name: "heat", Predicted: func(*systems.World) func(*systems.Character) {
				return func(c *systems.Character) { ecs.Get[Heat](c.Entities(), c.ID()).N += c.Input().Axes[0] }
			}},
			{Name: "spawn", Server: func(w *systems.World) func() {
				joined := 0
				w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
					if change == systems.Joined {
						w.SpawnCharacter(systems.Spawn{Player: p, Position: geom.Vec3{X: float32(joined % 16 * 3)}})
						joined++
					}
				})
				return nil
			}},
		},
	}
}

// brawl is the input of a player who never rests, t seconds in.
func brawl(t float32, in *ability.Input) {
	sin, cos := geom.SinCos(geom.WrapAngle(3 * t))
	in.Forward, in.Strafe, in.Yaw, in.Pitch, in.Axes[0] = 1, float32(int(t*2)%3-1), geom.WrapAngle(t)+cos/4, sin/4, float32(int(t)%2*2-1)
	in.Held = Fire | [...]ability.Button{Bolt, 0, Slash, 0, Slash, Jump, Draw, Draw, 0, Shield}[int(t*5)%10]
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
