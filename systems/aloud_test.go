package systems_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

func TestACallThatDoesNothingOrHalfIsAMistake(t *testing.T) {
	nan := geom.Vec3{X: float32(math.NaN())}
	type (
		world     = *systems.World
		character = *systems.Character
	)
	for _, c := range []struct {
		says string
		call func(world, character)
	}{
		{`"Event.Pary", which no ability listens for; the nearest is "Event.Parry"`, func(_ world, c character) { c.Emit(ability.Event{Tag: "Event.Pary"}) }},
		{`the nearest is "Event.Parry"`, func(_ world, c character) { c.Emit(ability.Event{Tag: "Event.Pary.Perfect"}) }},
		{"", func(_ world, c character) { c.Emit(ability.Event{Tag: "Event.Parry.Perfect"}) }},
		{"", func(_ world, c character) { c.Emit(ability.Event{Tag: "Event.Taunt"}) }},
		{`so "riposte" did not start`, func(_ world, c character) {
			for range 12 {
				c.Emit(ability.Event{Tag: "Event.Parry"})
			}
		}},
		{"no Target and no Body", func(w world, _ character) { w.Hurt(systems.Damage{Amount: 1}) }},
		{"no Direction", func(w world, c character) { w.Hurt(systems.Damage{Target: c, Knockback: 5, KnockbackFor: time.Second}) }},
		{"which a player controls", func(_ world, c character) { c.Drive(ability.Input{Forward: 1}) }},
		{"a push lasts from one tick", func(_ world, c character) { c.Push(geom.Vec3{X: 5}, 0) }},
		{"a push lasts from one tick", func(_ world, c character) { c.Push(geom.Vec3{X: 5}, time.Hour) }},
		{"Push with", func(_ world, c character) { c.Push(nan, time.Second) }},
		{"Impulse with", func(_ world, c character) { c.Impulse(nan) }},
		{"Teleport with", func(_ world, c character) { c.Teleport(nan, 0) }},
		{"Respawn with", func(_ world, c character) { c.Respawn(nan, 0) }},
		{"added NaN", func(_ world, c character) { c.AddAttribute("Mana", nan.X) }},
		{"can meet nothing", func(w world, c character) { w.Attack(c.ID(), "zap", ability.Query{Range: 5}, ability.Impact{}) }},
		{"Launch with", func(w world, c character) { w.Launch(c.ID(), "bolt", geom.Ray{Dir: nan}, 0) }},
		{"KillCam keeps 1s", func(_ world, c character) { c.Player().Replay(c, 2*time.Second) }},
	} {
		g := game(ability.Def{Name: "riposte", Trigger: "Event.Parry"})
		g.KillCam, g.Projectiles = time.Second, []ability.Projectile{{Name: "bolt", Speed: 10}}
		d := newDuel(t, g, gametest.Config{})
		c.call(d.World(), d.server())
		d.Run(200 * ms)
		if got := strings.Join(d.Mistakes(), "\n"); !strings.Contains(got, c.says) || c.says == "" && got != "" {
			t.Errorf("got the mistakes %q, want one with %q", got, c.says)
		}
		near(t, "the character's height, which NaN would spoil", d.server().Eye().Len(), 2, 1)
	}
}

func TestEveryBlowIsToldToItsVictim(t *testing.T) {
	for name, sight := range map[string]bool{"plainly": false, "with sight": true} {
		t.Run(name, func(t *testing.T) {
			g := game()
			g.Sight = afterblow.Sight{On: sight}
			g.Effects = []ability.Effect{{Name: "poison", Duration: ticks(20), Period: ticks(10), Damage: 2}, {Name: "ward", Duration: ticks(5), Grants: []string{ability.Invulnerable}}}
			d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
			w, c, witch := d.World(), d.server(), d.monster(geom.Vec3{Z: 5})
			w.OnDeath(func(death systems.Death) { w.Entities().Despawn(death.Victim.ID()) })
			w.Hurt(systems.Damage{Target: c, Attacker: witch, Amount: 7, Cause: "curse", Hitbox: "head", Knockback: 6, KnockbackFor: 500 * ms})
			w.Hurt(systems.Damage{Target: c, Heal: 3, Cause: "spring"})
			c.ApplyEffect("poison", witch.ID())
			d.Run(time.Second)
			near(t, "the knockback, away from the attacker", c.Position().Z, -3.3, 0.3)
			c.ApplyEffect("ward", 0)
			w.Hurt(systems.Damage{Target: c, Amount: 50, Cause: "fall"})
			d.Run(time.Second)
			w.Hurt(systems.Damage{Target: c, Amount: 500, Cause: "sea"})
			d.Run(time.Second)
			var told []string
			for _, i := range eventsOf[client.Impact](d) {
				told = append(told, fmt.Sprint(i.Cause, " ", i.Kind == systems.EffectAttack, i.Source == witch.ID(), i.Target == c.ID(), i.Amount-i.Healed, i.Blocked, i.Killed, " ", i.Hitbox))
			}
			same(t, "cause, by an effect, from the witch, on the player, amount, blocked, killed, hitbox", told,
				"curse false true true 7 false false head", "spring false false true -3 false false body",
				"poison true true true 2 false false body", "poison true true true 2 false false body",
				"fall false false true 0 true false body", "sea false false false 500 false true ")
		})
	}
}
