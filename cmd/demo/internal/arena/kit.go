package arena

import (
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// The buttons.
const (
	Jump ability.Button = 1 << iota
	Crouch
	Fire
	Reload
	Throw
	Light
	Heavy
	Dash
	Heal
	Shield
	Haste
)

// The tags and the attribute that the kit shares.
const (
	Casting  = "State.Casting"
	Swinging = "State.Swinging"
	Stunned  = "State.Stunned"
	Shielded = "State.Shielded"
	Ammo     = "Ammo"
	Magazine = 30
)

const ms = time.Millisecond

var (
	busy    = []string{Casting, Swinging}
	stunned = []string{Stunned}
)

var attributes = []ability.Attribute{{Name: Ammo, Initial: Magazine, Max: Magazine, Visibility: ecs.Owner}}

func abilities() []ability.Def {
	return []ability.Def{{
		Name: "rifle", Button: Fire, Repeat: true, BlockedBy: busy, InterruptedBy: stunned,
		Cooldown: ability.Cooldown{Time: 100 * ms, Rate: ability.FireRateModifier}, Cost: ability.Amounts{Ammo: 1},
		Do: ability.Shot{Spread: 0.004, Impact: ability.Impact{Damage: 6, Hitboxes: map[string]float32{
			"head": 2.5, "hand.l": 0.5, "hand.r": 0.5, "shin.l": 0.75, "shin.r": 0.75, "foot.l": 0.5, "foot.r": 0.5,
		}}},
	}, {
		Name: "reload", Button: Reload, Cast: 900 * ms, Owns: []string{Casting + ".Reload"}, BlockedBy: busy, InterruptedBy: stunned,
		Do: ability.Add{Attribute: Ammo, Amount: Magazine},
	}, {
		Name: "grenade", Button: Throw, Cast: 200 * ms, Montage: "throw", Cooldown: ability.Cooldown{Time: 7 * time.Second, Charges: 2},
		Owns: []string{Casting + ".Throw"}, BlockedBy: busy, InterruptedBy: stunned,
		Do: ability.Launch("grenade"),
	}, {
		Name: "combo", Button: Light, Combo: combo, Do: ability.Func(cueSection),
		Owns: []string{Swinging}, BlockedBy: []string{Casting}, InterruptedBy: stunned,
		While: ability.Modifiers{"Modifier.MoveSpeed.Swinging": 0.75},
	}, {
		Name: "dash", Button: Dash, Cooldown: ability.Cooldown{Time: 2 * time.Second}, BlockedBy: busy, InterruptedBy: stunned,
		Do: ability.All{ability.Dash{Speed: 18, For: 180 * ms}, ability.Cue("dash")},
	}, {
		Name: "heal", Button: Heal, Cast: 1500 * ms, Montage: "heal", Cooldown: ability.Cooldown{Time: 10 * time.Second},
		Owns: []string{Casting + ".Heal"}, BlockedBy: busy, InterruptedBy: stunned,
		While: ability.Modifiers{"Modifier.MoveSpeed.Casting": 0.5},
		Do:    ability.All{ability.Heal(60), ability.Cue("heal")},
	}, {
		Name: "shield", Button: Shield, Cooldown: ability.Cooldown{Time: 12 * time.Second}, InterruptedBy: stunned,
		Do: ability.All{ability.Apply("shield"), ability.Cue("shield")},
	}, {
		Name: "haste", Button: Haste, Cooldown: ability.Cooldown{Time: 20 * time.Second, SurvivesDeath: true}, InterruptedBy: stunned,
		Do: ability.All{ability.Apply("haste"), ability.Cue("haste")},
	}}
}

var combo = &ability.Combo{Montage: "combo", Socket: "weapon", Steps: []ability.Step{{
	Section: "light1", Impact: ability.Impact{Damage: 20}, CancelledBy: []string{"dash"},
	Next: []ability.Branch{{Section: "light2"}, {Button: Heavy, Section: "heavy", NeedsHit: true}},
}, {
	Section: "light2", Impact: ability.Impact{Damage: 20, Effects: []string{"slow"}}, CancelledBy: []string{"dash"},
	Next: []ability.Branch{{Section: "light3"}, {Button: Heavy, Section: "heavy", NeedsHit: true}},
}, {
	Section: "light3", Impact: ability.Impact{Damage: 35},
}, {
	Section: "heavy", Impact: ability.Impact{Damage: 30, Effects: []string{"stun"}, Knockback: 9, KnockbackFor: 250 * ms},
}}}

// cueSection starts a cue that is named after the swing that has just begun.
func cueSection(c ability.Context) {
	if step, ok := c.Self().(*systems.Character).Combo(); ok {
		c.Cue(step.Section, c.Self().Position())
	}
}

var projectiles = []ability.Projectile{{
	Name: "grenade", Speed: 22, Gravity: 12, Radius: 0.12, SplashRadius: 3,
	Impact: ability.Impact{Damage: 35, Effects: []string{"poison", "slow"}},
	Splash: ability.Impact{Damage: 15, Effects: []string{"poison", "slow"}},
}}

// Perks are the effects on sale in the buy phase. A player has one at a time.
var Perks = []string{"boots", "trigger", "focus"}

var effects = []ability.Effect{
	{Name: "shield", Duration: 2 * time.Second, Grants: []string{Shielded}, Dispels: []string{"State.Ailing"}},
	{Name: "haste", Duration: 4 * time.Second, Grants: []string{"State.Hasted"}, Modifiers: ability.Modifiers{"Modifier.CooldownRate.Haste": 2}},
	{
		Name: "slow", Duration: 1500 * ms, Grants: []string{"State.Ailing.Slowed"}, BlockedBy: []string{Shielded},
		Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Slow": 0.6},
	},
	{
		Name: "poison", Duration: 3 * time.Second, Period: 500 * ms, Damage: 2, MaxStacks: 3,
		Grants: []string{"State.Ailing.Poisoned"}, BlockedBy: []string{Shielded},
	},
	{
		Name: "stun", Duration: 800 * ms, Grants: stunned, BlockedBy: []string{Shielded},
		Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Stun": 0},
	},
	perk("boots", ability.Effect{Modifiers: ability.Modifiers{"Modifier.MoveSpeed.Boots": 1.1}}),
	perk("trigger", ability.Effect{Modifiers: ability.Modifiers{"Modifier.FireRate.Trigger": 1.15}}),
	perk("focus", ability.Effect{Bonus: ability.Amounts{ability.CooldownPercent: 20}}),
}

func perk(name string, e ability.Effect) ability.Effect {
	e.Name, e.Duration, e.SurvivesDeath = name, ability.Endless, true
	e.Grants, e.Dispels = []string{"Perk." + name}, []string{"Perk"}
	return e
}
