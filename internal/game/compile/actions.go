package compile

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
)

func (c *compiler) impact(i ability.Impact) {
	c.positive("Damage and Knockback", i.Damage, i.Knockback)
	c.positive("Heal, and a Falloff's distances,", i.Heal, i.Falloff.From, i.Falloff.To)
	c.shares("a Falloff's Least", i.Falloff.Least)
	c.require(i.Falloff == ability.Falloff{} || i.Falloff.From < i.Falloff.To, "a Falloff needs a To beyond its From")
	c.require(i.Impulse >= -1000 && i.Impulse <= 1000, "Impulse must lie within 1,000 of zero, not %v", i.Impulse)
	if i.Restores != "" {
		find(c, &c.Attributes, i.Restores)
		c.note(&c.uses.raised, i.Restores)
	}
	c.require(i.Knockback == 0 || i.KnockbackFor > 0, "Knockback needs a KnockbackFor")
	c.require(i.Lands <= ability.WhenSeen, "its Lands is unknown")
	c.require(i.HitStop >= 0 && i.HitStop <= time.Minute, "HitStop must lie from 0 to 1m, not %v", i.HitStop)
	c.require(i.Grab.For >= 0 && i.Grab.For <= time.Minute, "a Grab may last 1m, not %v", i.Grab.For)
	c.require(i.Grab.Offset.Len() <= 100, "a Grab's Offset may be 100 m long, not (%v, %v, %v)", i.Grab.Offset.X, i.Grab.Offset.Y, i.Grab.Offset.Z)
	c.require(i.Grab.For > 0 || i.Grab == ability.Grab{}, "a Grab needs a For")
	if c.positive("Poise", i.Poise); i.Poise > 0 {
		find(c, &c.Attributes, ability.Poise)
		c.note(&c.uses.drained, ability.Poise)
	}
	c.brief("KnockbackFor", i.KnockbackFor, moment)
	c.brief("HitStop", i.HitStop, moment)
	c.dose(i.Dose)
	c.require(i.Dose == ability.Dose{} || len(i.Effects) > 0, "a Dose needs Effects")
	for _, name := range i.Effects {
		find(c, &c.Effects, name)
	}
	for _, name := range slices.Sorted(maps.Keys(i.Hitboxes)) {
		c.positive("a hitbox's multiplier", i.Hitboxes[name])
		c.note(&c.uses.hitboxes, name)
	}
}

func (c *compiler) dose(d ability.Dose) {
	c.durations("a Dose's Duration", d.Duration)
	c.require(d.Strength >= 0 && d.Strength <= 100, "a Dose's Strength must lie from 0 to 100, not %v", d.Strength)
}

func (c *compiler) projectiles() {
	for _, def := range c.game.Projectiles {
		def.Life, def.Seek = cmp.Or(def.Life, max(5*time.Second, def.Fuse)), cmp.Or(def.Seek, 0.5)
		declare(c, &c.Projectiles, def.Name, 255, def)
		c.positive("Speed, Gravity, Radius and SplashRadius", def.Speed, def.Gravity, def.Radius, def.SplashRadius)
		c.positive("Homing, Seek, Health and Bounces", def.Homing, def.Seek, def.Health, float32(def.Bounces))
		c.shares("Bounce", def.Bounce)
		c.durations("Life", def.Life)
		c.durations("Fuse", def.Fuse)
		c.require(def.Fuse <= def.Life, "its Life would end before its Fuse")
		c.require(def.Health == 0 || def.Radius > 0, "it has Health, and so needs a Radius to be hit by")
		c.targets(def.Targets | def.SplashTargets)
		c.impact(def.Impact)
		c.impact(def.Splash)
		if def.Speed == 0 && def.Gravity == 0 && def.Fuse == 0 {
			c.warn(use{where: c.where}, "it has no Speed, so it hangs where it is launched")
		}
		if def.SplashRadius == 0 && !reflect.ValueOf(def.Splash).IsZero() {
			c.refuse(use{where: c.where}, "it has a Splash but no SplashRadius, so the splash reaches nobody")
		}
	}
}

func (c *compiler) shares(what string, values ...float32) {
	for _, v := range values {
		c.require(v >= 0 && v <= 1, "%s must lie from 0 to 1, not %v", what, v)
	}
}

func (c *compiler) targets(t ability.Targets) {
	c.require(t < 2*ability.Bodies, "its Targets are unknown")
}

// maxRays bounds the pellets of a shot and the jumps of a chain, well within the attacks of a tick.
const maxRays = 1024

func (c *compiler) shot(s ability.Shot) {
	c.positive("Range, Radius and Spread", s.Range, s.Radius, s.Spread)
	c.positive("Pierce and Penetration", float32(s.Pierce), s.Penetration)
	c.shares("PierceLoss", s.PierceLoss)
	c.require(s.Pellets >= 0 && s.Pellets <= maxRays, "Pellets must lie from 0 to %d, not %d", maxRays, s.Pellets)
	c.targets(s.Targets)
	c.impact(s.Impact)
	c.action(s.Then)
	if s.Socket != "" {
		c.note(&c.uses.sockets, s.Socket)
	}
	if n := len(s.Recoil.Pattern); n > 0 || s.Recoil.Effect != "" {
		if i := find(c, &c.Effects, s.Recoil.Effect); c.err == nil {
			e := &c.Effects.All[i]
			c.require(e.Duration != 0 && e.MaxStacks >= n-1, "the effect of its Recoil needs a Duration, and MaxStacks of at least %d", n-1)
		}
	}
}

// action checks the ranges of a built-in action's numbers, and the parts of any other.
func (c *compiler) action(a ability.Action) {
	switch a := a.(type) {
	case nil:
	case ability.All:
		for _, each := range a {
			c.require(each != nil, "All holds a nil action")
			c.action(each)
		}
	case ability.Shot:
		c.shot(a)
	case ability.Ricochet:
		c.shot(a.Shot)
	case ability.Chain:
		c.require(a.Range > 0, "a Chain needs a Range above 0, not %v", a.Range)
		c.require(a.Jumps >= 0 && a.Jumps <= maxRays, "a Chain needs Jumps from 0 to %d, not %d", maxRays, a.Jumps)
		c.targets(a.Targets)
		c.impact(a.Impact)
	case ability.Burst:
		c.positive("Radius", a.Radius)
		c.targets(a.Targets)
		c.impact(a.Impact)
	case ability.Cone:
		c.require(a.Range > 0, "a Cone needs a Range above 0, not %v", a.Range)
		c.require(a.Angle > 0 && a.Angle <= math.Pi, "a Cone needs an Angle of up to pi radians, not %v", a.Angle)
		c.targets(a.Targets)
		c.impact(a.Impact)
	case ability.Dash:
		c.require(a.For > 0, "a Dash needs a For")
		if c.brief("For", a.For, moment); a.Speed == 0 {
			c.warn(use{where: c.where}, "its Dash has no Speed, so it only holds its user still")
		}
	case ability.Heal:
		if a < 0 {
			c.warn(use{where: c.where}, "its Heal of %v takes Health away: if that is meant, use Add", a)
		}
	case ability.Add:
		if find(c, &c.Attributes, a.Attribute); a.Amount > 0 {
			c.note(&c.uses.raised, a.Attribute)
		}
	case ability.Warp:
		c.require(a.Range > 0, "a Warp needs a Range above 0, not %v", a.Range)
		c.require(a.Angle <= math.Pi, "a Warp needs an Angle of up to pi radians, not %v", a.Angle)
		c.positive("a Warp's Range, Angle and Gap", a.Range, a.Angle, a.Gap)
	case ability.ApplyDose:
		find(c, &c.Effects, a.Effect)
		c.dose(a.Dose)
	case ability.Sound:
		c.require(a.Name != "", "a Sound needs a Name")
		c.require(a.Range > 0 && a.Range <= 1e6, "a Sound needs a Range, of up to a million, not %v", a.Range)
	case ability.PickUp:
		c.parts(reflect.ValueOf(a))
		c.require(len(a.Slots) > 0, "a PickUp needs Slots")
		c.require(a.Range >= 0 && a.Range <= 100, "a PickUp needs a Range of up to 100, not %v", a.Range)
		c.require(c.hasItems(), "it picks up items, and no ability is an Item")
	case ability.Launch:
		find(c, &c.Projectiles, string(a))
	case ability.Place:
		c.parts(reflect.ValueOf(a))
		c.durations("Life", a.Life)
	case ability.Apply:
		find(c, &c.Effects, string(a))
	case ability.Grant:
		find(c, &c.Abilities, string(a))
	case ability.Revoke:
		find(c, &c.Abilities, string(a))
	default:
		c.parts(reflect.ValueOf(a))
	}
}
