package nettest

import (
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// Both levels of the mix are two rooms, west and east of a wall that nobody can pass or see over.
const mixWall, mixRoom, mixHeight = 3, 30, 60

// Beyond mixBack each room has a tower, mixTower high with a ladder, and a pen with a door.
const mixBack, mixTower = 26, 4

var mixProjectiles = []string{"rocket", "grenade", "limpet", "missile", "bolt"}

// mixButtons is how many there are: Jump, then one for each ability.
const mixButtons = 16

func mixLevel(name string, pace float32) level.Def {
	def, blocks := level.Def{Name: name}, [][2]geom.Vec3{
		{{X: -mixWall, Z: -100}, {X: mixWall, Y: mixHeight, Z: 100}},
		{{X: -100, Z: -20}, {X: 100, Y: mixHeight, Z: -15}},
		{{X: -100, Z: 15}, {X: 100, Y: mixHeight, Z: 20}},
	}
	for i, side := range []string{"west", "east"} {
		sign := float32(2*i - 1)
		block := func(x0, x1, height, z0, z1 float32) [2]geom.Vec3 {
			return [2]geom.Vec3{{X: min(sign*x0, sign*x1), Z: z0}, {X: max(sign*x0, sign*x1), Y: height, Z: z1}}
		}
		blocks = append(blocks, block(mixRoom, mixRoom+5, mixHeight, -100, 100), block(mixBack, mixRoom, mixTower, -3, 3),
			block(mixBack, mixRoom, mixHeight, 8, 8.4), block(mixBack, mixBack+0.4, mixHeight, 8, 11), block(mixBack, mixBack+0.4, mixHeight, 13, 15))
		x := 16 * sign
		def.Nodes = append(def.Nodes,
			level.Node{Name: side + " door", Position: geom.Vec3{X: sign * (mixBack + 0.2), Y: 4, Z: 12}, Body: &components.Body{HalfSize: geom.Vec3{X: 0.1, Y: 4, Z: 1}}},
			level.Node{
				Name: side + " ladder", Position: geom.Vec3{X: sign * (mixBack - 0.1), Y: mixTower / 2},
				Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 0.1, Y: mixTower / 2, Z: 0.6}}, Zone: &level.Zone{Tag: level.Ladder},
			},
			level.Node{Name: side + " lift", Position: geom.Vec3{X: x, Z: -6 * pace}, Body: &components.Body{HalfSize: geom.Vec3{X: 3, Y: 0.2, Z: 3}}},
			level.Node{Name: side + " ram", Position: geom.Vec3{X: x + 6, Y: 1}, Body: &components.Body{HalfSize: geom.Vec3{X: 2, Y: 1, Z: 0.3}}},
			level.Node{Name: side + " fan", Position: geom.Vec3{X: x - 5, Y: 0.1, Z: 6 * pace}, Body: &components.Body{HalfSize: geom.Vec3{X: 4, Y: 0.1, Z: 1}}},
			level.Node{Name: side + " pool", Position: geom.Vec3{X: x, Y: 2, Z: -12}, Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 6, Y: 2, Z: 3}}, Zone: &level.Zone{Tag: level.Water, Effect: "parry"}},
			level.Node{Name: side + " rack", Position: geom.Vec3{X: x, Y: 0.2}, Item: "pistol"},
			level.Node{Name: side + " lava", Position: geom.Vec3{X: x, Z: 12}, Trigger: &components.Trigger{HalfSize: geom.Vec3{X: 4, Y: 1, Z: 2}}},
		)
	}
	def.Static = blockGame(blocks...).Level
	slices.SortFunc(def.Nodes, func(a, b level.Node) int { return strings.Compare(a.Name, b.Name) })
	return def
}

var mixLevels = []level.Def{mixLevel("day", 1), mixLevel("night", -1)}

// mixGame has some of every feature, and all of it hurts. Each impact has a Type of its
// own, which tells apart the blows of one activation. A retune changes power.
func mixGame(s mixSetup, power float32) *afterblow.Game {
	blow := func(name string, damage float32) ability.Impact {
		return ability.Impact{Type: name, Damage: damage * power}
	}
	splash := func(damage, impulse float32) ability.Impact {
		return ability.Impact{Type: "splash", Damage: damage * power, Impulse: impulse}
	}
	cut := blow("a", 15)
	cut.Lands, cut.HitStop, cut.Poise = ability.WhenSeen, 50*ms, 20
	g := &afterblow.Game{
		Attributes: []ability.Attribute{{Name: ability.Poise, Initial: 30, Max: 30}, {Name: "Stamina", Initial: 40, Max: 40}, {Name: "Ammo", Max: 9}},
		Slots:      []ability.Slot{{Name: "hand", Button: 2}},
		Name:       "mix", TickRate: s.tickRate, SendEvery: s.sendEvery, Levels: mixLevels, Tunable: true, KillCam: 2 * time.Second,
		DetailDistance: 10, Sight: s.sight, ViewDistance: s.viewDistance, Combat: afterblow.Combat{TradeWindow: s.trade},
		Kinds: []afterblow.Kind{
			{Name: "scarecrow", Rig: scarecrow, Slots: map[string]string{"hand": "pistol"}, Movement: afterblow.Movement{Jump: 1, Mantle: 2, Lean: 0.3, LeanLeft: 4, LeanRight: 8, Solid: s.solid, PassesAllies: s.solid && s.seed%2 == 0}},
			{Name: "post", Movement: afterblow.Movement{Jump: 1}, Abilities: []string{"gun", "dash", "grenade", "trade"}},
		},
		Props: []level.Node{
			{Name: "wall", Body: &components.Body{HalfSize: geom.Vec3{X: 1.5, Y: 1.5, Z: 0.2}, Health: 40}},
			{Name: "barrel", Body: &components.Body{HalfSize: geom.Vec3{Y: 0.3}, Radius: 0.4, Health: 20}},
			{Name: "cloud", Body: &components.Body{Radius: 4, Characters: components.BlocksNone, Attacks: components.BlocksNone}},
			{Name: "fog", Body: &components.Body{HalfSize: geom.Vec3{X: 50, Y: mixHeight, Z: 35}, Characters: components.BlocksNone, Attacks: components.BlocksNone}},
		},
		Abilities: []ability.Def{
			{Name: "gun", Repeat: true, Do: ability.All{ability.Shot{Pierce: 1, Impact: blow("gun", 12)}, ability.Cue("bang")}},
			{Name: "slash", Repeat: true, Owns: []string{"State.Swinging"}, InterruptedBy: []string{"State.Stunned"}, Do: ability.Warp{Range: 4, Gap: 1}, Combo: &ability.Combo{
				Montage: "slash", Socket: "stick", Steps: []ability.Step{
					{Section: "a", Impact: cut, Next: []ability.Branch{{Section: "b"}}, CancelledBy: []string{"dash"}},
					{Section: "b", Impact: ability.Impact{Type: "b", Damage: 20, Knockback: 8, KnockbackFor: 200 * ms, Effects: []string{"stun"}}},
				},
			}},
			{Name: "dash", BlockedBy: []string{"State.Swinging"}, Do: ability.Dash{Speed: 15, For: 200 * ms}},
			{Name: "nova", Cast: 200 * ms, Do: ability.Burst{Radius: 5, Impact: ability.Impact{Type: "nova", Damage: 5, Effects: []string{"poison"}}}},
			{Name: "parry", Do: ability.All{ability.Apply("parry"), ability.Func(lookBack), ability.Func(lookAround)}},
			{Name: "wall", Do: ability.Place{Prop: "wall", Offset: geom.Vec3{Y: 1.5, Z: 2}, Life: time.Second}},
			{Name: "guard", Channel: 500 * ms, Guard: &ability.Guard{Stamina: "Stamina", Broken: []string{"stun"}, Parry: 200 * ms, Stagger: []string{"stun"}}},
			{Name: "hook", Do: ability.Shot{Radius: 0.3, Impact: ability.Impact{Type: "hook", Damage: 1, Grab: ability.Grab{For: 500 * ms, Offset: geom.Vec3{Z: 1.5}}}}},
			{Name: "trade", Do: ability.All{ability.Drop{Slot: "hand"}, ability.PickUp{Slots: []string{"hand"}, Range: 6}, ability.Sound{Name: "clatter", Range: mixEarshot}}},
			{Name: "zap", Do: ability.Shot{Then: ability.Chain{Jumps: 3, Range: 8, Impact: blow("chain", 10)}}},
		},
		Effects: []ability.Effect{
			{Name: "stun", Duration: 300 * ms, Grants: []string{"State.Stunned"}, Modifiers: ability.Modifiers{ability.MoveSpeedModifier: 0}},
			{Name: "poison", Duration: time.Second, Period: 250 * ms, Damage: 2 * power, MaxStacks: 3},
			{Name: "parry", Duration: 600 * ms, Grants: []string{"State.Parrying"}},
		},
		Projectiles: []ability.Projectile{
			{Name: "rocket", Speed: 25, Life: 2 * time.Second, Impact: blow("direct", 25), SplashRadius: 3, SplashTargets: ability.Enemies | ability.Self | ability.Bodies, Splash: splash(15, 8)},
			{Name: "grenade", Speed: 12, Gravity: 20, Bounce: 0.4, Fuse: 1500 * ms, SplashRadius: 4, Splash: splash(30, 5)},
			{Name: "limpet", Speed: 20, Gravity: 3, Radius: 0.3, Sticks: true, Fuse: 2 * time.Second, Impact: blow("direct", 5), SplashRadius: 2, Splash: splash(40, 0)},
			{Name: "missile", Speed: 12, Homing: 3, Radius: 0.2, Health: 10, Life: 2 * time.Second, Targets: ability.Enemies, Impact: blow("direct", 25)},
			{Name: "bolt", Speed: 30, Radius: 0.5, Life: time.Second, Impact: blow("direct", 10)},
		},
		Components: []ecs.Component{ecs.Replicated[Score]("score").Rewound(), ecs.Replicated[Leash]("leash").Rewound()},
		Messages:   []afterblow.Message{afterblow.ToClient[Point]("point")},
	}
	for _, name := range mixProjectiles {
		g.Abilities = append(g.Abilities, ability.Def{Name: name, Do: ability.Launch(name)})
	}
	for i := range g.Abilities {
		g.Abilities[i].Button, g.Abilities[i].Cooldown.Time = 2<<i, time.Duration(power*float32(300*ms))
	}
	g.Abilities = append(g.Abilities, ability.Def{
		Name: "pistol", Item: &ability.Item{Attributes: ability.Amounts{"Ammo": 9}}, Cost: ability.Amounts{"Ammo": 1}, Do: ability.Shot{Impact: blow("pistol", 5)},
	})
	return g
}

// lookBack reads rewound components of the entities around a character's ID, whatever has become of them.
func lookBack(c ability.Context) {
	for i := range ecs.ID(64) {
		systems.Seen[Score](c.Self(), c.Self().ID()+i-32)
		systems.Seen[Leash](c.Self(), c.Self().ID()+i-32)
	}
}
