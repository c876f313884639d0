package systems_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// These are the recipes of docs/combat.md.

var longRifle = ability.Shot{
	Targets: ability.Enemies | ability.Bodies, Pierce: 2, PierceLoss: 0.25, Penetration: 0.5,
	Impact: ability.Impact{
		Damage: 80, Hitboxes: map[string]float32{"head": 2}, Falloff: ability.Falloff{From: 30, To: 50, Least: 0.5},
	},
}

var spray = ability.Effect{Name: "spray", Duration: 400 * time.Millisecond, MaxStacks: 2}
var carbine = ability.Shot{
	Socket: "sword", Impact: ability.Impact{Damage: 10},
	Recoil: ability.Recoil{Effect: "spray", Pattern: []ability.Kick{{}, {Pitch: 0.01}, {Pitch: 0.02, Yaw: 0.005}}},
}

var bankShot = ability.Shot{Then: ability.Ricochet{Shot: ability.Shot{Impact: ability.Impact{Damage: 30}}}}
var lightning = ability.Shot{Then: ability.Chain{Jumps: 3, Range: 6, Targets: ability.Enemies, Impact: ability.Impact{Damage: 20}}}
var flame = ability.Cone{Range: 6, Angle: 0.4, Impact: ability.Impact{Damage: 5, Type: "fire"}}

var healingBeam = ability.Def{
	Name: "beam", Button: A, Hold: true, Channel: time.Minute, Pulse: 125 * time.Millisecond,
	Do: ability.Shot{Range: 15, Radius: 0.4, Targets: ability.Allies, Impact: ability.Impact{Heal: 5}},
}

var layers = []ability.Attribute{{Name: "Shield", Max: 50, Absorbs: 1}, {Name: "Armour", Max: 100, Absorbs: 0.5}}
var shieldAllies = ability.Burst{Radius: 8, Targets: ability.Allies | ability.Self, Impact: ability.Impact{Heal: 50, Restores: "Shield"}}

var ordnance = []ability.Projectile{
	{Name: "grenade", Speed: 14, Gravity: 20, Bounce: 0.5, Fuse: 2 * time.Second, SplashRadius: 4, Splash: ability.Impact{Damage: 60}},
	{Name: "limpet", Speed: 20, Sticks: true, Fuse: time.Second, SplashRadius: 2, Splash: ability.Impact{Damage: 90}},
	{Name: "missile", Speed: 12, Homing: 2, Radius: 0.2, Health: 20, Targets: ability.Enemies, Impact: ability.Impact{Damage: 70}},
}

var jumper = ability.Projectile{
	Name: "rocket", Speed: 30, SplashRadius: 3, SplashTargets: ability.Enemies | ability.Self,
	Splash: ability.Impact{Damage: 40, Impulse: 11, Falloff: ability.Falloff{From: 1, To: 3}},
}

func parry(w *systems.World) func() {
	w.OnImpact(func(k *systems.Collision) {
		if k.Target != nil && k.Target.Has("State.Parrying") {
			k.Deflect(k.Target, k.Target.Input().Aim())
		}
	})
	return nil
}

func sentry(w *systems.World, turret ecs.ID, at geom.Vec3) {
	if near := w.Find(turret, ability.Query{Origin: at, Radius: 15, Targets: ability.Enemies, Nearest: true}); len(near) > 0 {
		w.Attack(turret, "turret", ability.Query{Origin: at, Direction: near[0].Direction, Range: 15}, ability.Impact{Damage: 6})
	}
}

var barrel = level.Node{Name: "barrel", Body: &components.Body{HalfSize: geom.Vec3{Y: 0.3}, Radius: 0.4, Health: 30}}

func execute(c ability.Context) {
	hits := c.Find(ability.Query{Origin: c.Muzzle(""), Direction: c.Self().Input().Aim(), Range: 10})
	c.Land(hits[0], ability.Impact{Damage: 20 + c.Velocity().Len()})
}

type curse struct {
	Effect string `names:"effect"`
	Blow   ability.Impact
}

func (k curse) Do(c ability.Context) {
	c.Self().ApplyEffect(k.Effect, c.Self().ID())
	c.Shoot(ability.Shot{Impact: k.Blow}, c.Self().Input().Aim())
}

func TestEveryRecipeIsAValidGameThatCorrectsNobody(t *testing.T) {
	g := game(healingBeam, ability.Def{Name: "parry", Button: B, Channel: time.Second, Owns: []string{"State.Parrying"}})
	g.Attributes, g.Effects, g.Projectiles, g.Props = layers, []ability.Effect{spray}, append(ordnance, jumper), []level.Node{barrel}
	g.Systems = []systems.System{{Name: "parry", Server: parry}}
	y := firing(t, g, ability.All{
		longRifle, carbine, bankShot, lightning, flame, shieldAllies, ability.Func(execute), curse{Effect: "spray"},
		ability.Launch("grenade"), ability.Launch("limpet"), ability.Launch("missile"), ability.Launch("rocket"),
	})
	row := y.line(2, 2, 2, 2)
	sentry(y.World(), y.World().SpawnProp("barrel", geom.Vec3{X: 12, Y: 1, Z: 10}, 0), geom.Vec3{X: 12, Y: 1, Z: 10})
	y.fire(0)
	equal(t, "the nearest lives", row[0].Alive(), false)
	equal(t, "the shooter's shield", y.server().Attribute("Shield"), 50)
	equal(t, "corrections", y.corrections(), 0)
}
