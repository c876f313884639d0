package rules

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
)

const (
	ms = time.Millisecond
	// foes is what most attacks meet, so that they pass through teammates.
	foes = ability.Enemies | ability.Bodies
)

var loadouts = map[string][]string{
	"sniper": {"rifle", "pistol"}, "rocketeer": {"rocket", "grenade"}, "medic": {"beam", "dart"},
	"guardian": {"hook", "barrier"}, "engineer": {"turret", "mine"}, "duelist": {"combo", "deflect"},
}

var armour = map[string]ability.Amounts{"guardian": {"Armour": 100}}

var attributes = []ability.Attribute{
	{Name: ability.Health, Initial: 200, Max: 200},
	{Name: "Armour", Max: 100, Absorbs: 0.5},
}

var effects = []ability.Effect{
	{Name: "spray", Duration: 400 * ms, MaxStacks: 3},
	{Name: "grabbed", Duration: time.Second, KeepTimer: true, Grants: []string{"State.Staggered.Grabbed"}},
	{Name: "staggered", Duration: 400 * ms, Grants: []string{"State.Staggered"}},
}

var staggered = []string{"State.Staggered"}

func every(d time.Duration) ability.Cooldown { return ability.Cooldown{Time: d} }

var abilities = []ability.Def{
	{Name: "rifle", BlockedBy: staggered, Button: Primary, Cooldown: every(time.Second), Do: ability.Shot{
		Targets: foes, Pierce: 2, PierceLoss: 0.25, Penetration: 1,
		Impact: ability.Impact{Damage: 80, Hitboxes: map[string]float32{"head": 2}, Falloff: ability.Falloff{From: 30, To: 50, Least: 0.5}},
	}},
	{Name: "pistol", BlockedBy: staggered, Button: Secondary, Repeat: true, Cooldown: every(125 * ms), Do: ability.Shot{
		Targets: foes, Impact: ability.Impact{Damage: 8},
		Recoil: ability.Recoil{Effect: "spray", Pattern: []ability.Kick{{}, {Pitch: 0.004}, {Pitch: 0.008}, {Pitch: 0.01, Yaw: 0.004}}},
	}},

	{Name: "rocket", Button: Primary, Cooldown: every(time.Second), Do: ability.Launch("rocket")},
	{Name: "grenade", Button: Secondary, Cooldown: every(4 * time.Second), Do: ability.Launch("grenade")},

	{Name: "beam", InterruptedBy: staggered, Button: Primary, Hold: true, Channel: time.Minute, Pulse: 125 * ms, Do: ability.Shot{
		Range: 15, Radius: 0.4, Targets: ability.Allies, Impact: ability.Impact{Heal: 5},
	}},
	{Name: "dart", Button: Secondary, Cooldown: every(3 * time.Second), Do: ability.Launch("dart")},

	{Name: "hook", BlockedBy: staggered, Button: Primary, Cooldown: every(3 * time.Second), Do: ability.Shot{
		Range: 18, Radius: 0.25, Targets: foes, Impact: ability.Impact{Damage: 30, Effects: []string{"grabbed"}},
	}},
	{Name: "barrier", Button: Secondary, Cooldown: every(10 * time.Second), Do: ability.Place{Prop: "barrier", Offset: geom.Vec3{Y: 1.5, Z: 3}, Life: 6 * time.Second}},

	{Name: "turret", Button: Primary, Cooldown: every(12 * time.Second), Do: ability.Place{Prop: "turret", Offset: geom.Vec3{Y: 0.5, Z: 1.5}, Life: 12 * time.Second}},
	{Name: "mine", Button: Secondary, Cooldown: every(6 * time.Second), Do: ability.Place{Prop: "mine", Offset: geom.Vec3{Y: 0.1, Z: 1}, Life: 30 * time.Second}},

	{Name: "combo", Button: Primary, Owns: []string{"State.Swinging"}, InterruptedBy: staggered, Combo: &ability.Combo{
		Montage: "combo", Socket: "blade", Targets: foes, Steps: []ability.Step{
			{Section: "left", Impact: ability.Impact{Damage: 30}, Next: []ability.Branch{{Section: "right"}}},
			{Section: "right", Impact: ability.Impact{Damage: 30}, Next: []ability.Branch{{Section: "finish", NeedsHit: true}}},
			{Section: "finish", Impact: ability.Impact{Damage: 60, Knockback: 6, KnockbackFor: 200 * ms}},
		},
	}},
	{Name: "deflect", Button: Secondary, Cooldown: every(6 * time.Second), Channel: 1500 * ms, Owns: []string{"State.Deflecting"}, Cancels: []string{"State.Swinging"}},
}

var projectiles = []ability.Projectile{
	{
		Name: "rocket", Speed: 30, Radius: 0.15, Health: 20, Targets: foes, Impact: ability.Impact{Damage: 90},
		SplashRadius: 3, SplashTargets: foes | ability.Self,
		Splash: ability.Impact{Damage: 40, Impulse: 11, Falloff: ability.Falloff{From: 1, To: 3, Least: 0.25}},
	},
	{
		Name: "grenade", Speed: 14, Gravity: 20, Bounce: 0.5, Fuse: 2 * time.Second, Radius: 0.1, Targets: foes, Impact: ability.Impact{Damage: 70},
		SplashRadius: 4, SplashTargets: foes, Splash: ability.Impact{Damage: 60, Falloff: ability.Falloff{From: 2, To: 4, Least: 0.5}},
	},
	{Name: "dart", Speed: 18, Radius: 0.3, Life: 2 * time.Second, Homing: 5, Targets: ability.Allies, Impact: ability.Impact{Heal: 60}},
}

var props = []level.Node{
	{Name: "barrier", Body: &components.Body{
		HalfSize: geom.Vec3{X: 2.5, Y: 1.5, Z: 0.05}, Health: 400, Resistance: 100,
		Characters: components.BlocksNone, Attacks: components.BlocksEnemies, Sight: components.BlocksNone,
	}},
	{Name: "turret", Body: &components.Body{Radius: 0.4, Health: 100, Characters: components.BlocksNone, Attacks: components.BlocksEnemies}},
	{Name: "mine", Trigger: &components.Trigger{Radius: 1}},
}
