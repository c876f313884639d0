package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func heal(cast time.Duration) ability.Def {
	return ability.Def{
		Name: "heal", Button: A, Cast: cast, Do: ability.Heal(60), InterruptedBy: []string{"State.Stunned"},
		Owns: []string{"State.Casting"}, While: ability.Modifiers{"Modifier.MoveSpeed.Casting": 0.5},
	}
}

func speed(c *systems.Character) float32 {
	return ecs.Get[components.Motion](c.Entities(), c.ID()).Velocity.Len()
}

func TestCastEndsOnTheSameCommandOnBothSides(t *testing.T) {
	dash := ability.Def{Name: "dash", Button: B, BlockedBy: []string{"State"}, Do: ability.Dash{Speed: 20, For: ticks(6)}}
	d := newDuel(t, game(heal(3*time.Second), dash), gametest.Config{Link: rtt(200 * ms)})
	d.server().AddAttribute(ability.Health, -70)
	d.Run(time.Second)
	corrections := len(d.Mispredictions())
	slowOnClient, slowOnServer := d.trace(func(c *systems.Character) bool { return speed(c) == 3 })
	fastOnClient, fastOnServer := d.trace(func(c *systems.Character) bool { return speed(c) > 19 })
	d.play(200, func(k int, in *ability.Input) {
		in.Forward = 1
		presses(map[int]ability.Button{0: A, 90: B, 180: B})(k, in)
		if want, ok := map[int]float32{180: 30, 181: 90}[k]; ok {
			equal(t, "the client's health", d.client().Attribute(ability.Health), want)
			equal(t, "the server's, which is behind", d.server().Attribute(ability.Health), 30)
		}
		if cast, _ := d.client().Casting(); k == 91 {
			equal(t, "the cast bar", cast.Progress, 0.5)
		}
	})
	same(t, "slowed on the client", slowOnClient(), span(3, 180)...)
	same(t, "slowed on the server", slowOnServer(), span(3, 180)...)
	same(t, "dashing on the client", fastOnClient(), span(180, 185)...)
	same(t, "dashing on the server", fastOnServer(), span(180, 185)...)
	equal(t, "refusals", len(eventsOf[client.Refusal](d)), 1)
	equal(t, "corrections", len(d.Mispredictions()), corrections)
}

func TestLateEndLeavesTheNextCastAlone(t *testing.T) {
	d := newDuel(t, game(heal(ticks(30))), gametest.Config{Link: rtt(200 * ms)})
	var first systems.Cast
	d.on(5, func(c *systems.Character) { first, _ = c.Casting() })
	d.on(35, func(c *systems.Character) {
		equal(t, "ending the first cast again", c.Interrupt(first.Generation), false)
	})
	onClient, onServer := d.trace(func(c *systems.Character) bool {
		return c.Has("State.Casting") && c.Modifier("Modifier.MoveSpeed") == 0.5
	})
	d.play(70, presses(map[int]ability.Button{0: A, 30: A}))
	same(t, "casting on the client", onClient(), span(0, 60)...)
	same(t, "casting on the server", onServer(), span(0, 60)...)
	d.agreed()
}

func TestInterruptedCastCostsNothing(t *testing.T) {
	def := heal(time.Second)
	def.Cooldown.Time, def.Cost, def.Do = time.Minute, ability.Amounts{"Mana": 10}, count
	d := newDuel(t, game(def), gametest.Config{Link: rtt(200 * ms)})
	d.on(55, func(c *systems.Character) { c.ApplyEffect("stun", 0) }) // the client has finished by the time that it hears
	d.play(120, presses(map[int]ability.Button{0: A}))
	for _, c := range []*systems.Character{d.client(), d.server()} {
		same(t, "count, mana, charges, speed", []float32{
			c.Attribute("Count"), c.Attribute("Mana"), float32(c.Cooldown("heal").Charges), c.Modifier("Modifier"),
		}, 0, 100, 1, 1)
	}
}

func TestDashGoesTheWayOfThePress(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "dash", Button: A, Cast: ticks(5), Do: ability.Dash{Speed: 12, For: ticks(10)}}), gametest.Config{Link: rtt(200 * ms)})
	d.play(40, func(k int, in *ability.Input) {
		if *in = (ability.Input{Yaw: math.Pi}); k == 0 {
			*in = ability.Input{Strafe: 1, Pressed: A}
		}
	})
	for _, c := range []*systems.Character{d.client(), d.server()} {
		near(t, "how far to the first right", -c.Position().X, 2.4, 0.3)
	}
	d.agreed()
}

func TestPressCarriesItsTargetAndAxes(t *testing.T) {
	g := game(ability.Def{Name: "blink", Button: A, Cast: ticks(10), Do: ability.Func(func(c ability.Context) {
		c.Self().Teleport(c.Press().Target, 0)
		c.Self().AddAttribute("Count", c.Press().Axes[0]+c.Self().Input().Axes[0]*100)
	})})
	g.Axes = []ability.Axis{{Name: "slot", Max: 9, Step: 1}}
	d := newDuel(t, g, gametest.Config{Link: rtt(100 * ms)})
	d.play(20, func(k int, in *ability.Input) {
		if in.Target, in.Axes[0] = (geom.Vec3{}), 50; k == 0 {
			in.Target, in.Axes[0], in.Pressed = geom.Vec3{X: 7, Z: -3}, 4, A
		}
	})
	equal(t, "position", d.server().Position(), geom.Vec3{X: 7, Z: -3})
	equal(t, "the axis then, and clamped now", d.server().Attribute("Count"), 904)
	d.agreed()
}

func TestHitLandsOnceWhenCommandsBunchUp(t *testing.T) {
	d := newDuel(t, game(ability.Def{
		Name: "slam", Button: A, Channel: ticks(40), Pulse: ticks(38), Do: ability.Burst{Radius: 2, Impact: ability.Impact{Damage: 10}},
	}), gametest.Config{Link: rtt(100 * ms)})
	target := d.monster(geom.Vec3{Z: 1})
	d.play(60, func(k int, in *ability.Input) {
		if link, ok := map[int]transport.Link{0: rtt(300 * ms), 12: rtt(100 * ms)}[k]; ok {
			d.player.SetLink(link)
		}
		presses(map[int]ability.Button{1: A})(k, in)
	})
	equal(t, "health", target.Attribute(ability.Health), 90)
	d.agreed()
}

func TestEachPressCountsOnce(t *testing.T) {
	for name, fps := range map[string]int{"in a frame of five ticks": 12, "pressed and released inside a tick": 600} {
		d := newDuel(t, game(ability.Def{Name: "tap", Button: A, Do: count}), gametest.Config{Link: rtt(50 * ms), FPS: fps})
		for range 10 {
			d.player.Input.Held = A
			d.Run(time.Second / time.Duration(fps))
			d.player.Input.Held = 0
			d.Run(257 * ms)
		}
		d.agreed()
		equal(t, name, d.server().Attribute("Count"), 10)
	}
}

func TestPhasesOfAnAbility(t *testing.T) {
	heldFor := func(n int) func(int, *ability.Input) {
		return func(k int, in *ability.Input) {
			if k < n {
				in.Held = A
			}
		}
	}
	for name, test := range map[string]struct {
		def    ability.Def
		script func(int, *ability.Input)
		fires  []int
		lasts  int
	}{
		"a channel pulses":              {ability.Def{Cast: ticks(5), Channel: ticks(30), Pulse: ticks(10)}, heldFor(1), []int{15, 25, 35}, 35},
		"a held channel ends early":     {ability.Def{Hold: true, Channel: ticks(30), Pulse: ticks(10)}, heldFor(25), []int{10, 20}, 25},
		"a hold fires on release":       {ability.Def{Hold: true, Cast: ticks(5)}, heldFor(20), []int{20}, 20},
		"an early release fires none":   {ability.Def{Hold: true, Cast: ticks(5)}, heldFor(4), nil, 4},
		"a hold times out":              {ability.Def{Hold: true, Timeout: ticks(15)}, heldFor(30), nil, 15},
		"an event wakes it":             {ability.Def{Await: "Event.Ping"}, presses(map[int]ability.Button{0: A, 12: B}), []int{12}, 12},
		"a notify of its montage does":  {ability.Def{Await: "seventh", Montage: "marked"}, heldFor(1), []int{6}, 6},
		"another ability cancels it":    {ability.Def{Cast: ticks(30)}, presses(map[int]ability.Button{0: A, 9: C}), nil, 9},
		"a second press does not start": {ability.Def{Cast: ticks(30)}, presses(map[int]ability.Button{0: A, 9: A}), []int{30}, 30},
	} {
		t.Run(name, func(t *testing.T) {
			def := test.def
			def.Name, def.Button, def.Do, def.Owns = "it", A, count, []string{"State.Busy.It"}
			d := newDuel(t, game(def,
				ability.Def{Name: "ping", Button: B, Do: ability.Func(func(c ability.Context) { c.Self().Emit(ability.Event{Tag: "Event.Ping.Loud"}) })},
				ability.Def{Name: "stop", Button: C, Cancels: []string{"State.Busy"}},
			), gametest.Config{Link: transport.Link{RTT: 120 * ms, Jitter: 30 * ms, Loss: 0.05}})
			fired := d.counting()
			_, running := d.trace(func(c *systems.Character) bool { return c.Has("State.Busy") })
			d.play(50, test.script)
			same(t, "fired on", fired(), test.fires...)
			same(t, "running on", running(), span(0, test.lasts)...)
			d.agreed()
		})
	}
}

func TestStallCancelsAHoldWithoutFiringIt(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "bow", Button: A, Hold: true, Owns: []string{"State.Drawing"}, Do: count}), gametest.Config{Link: rtt(50 * ms)})
	d.player.Input.Held = A
	d.Run(500 * ms)
	equal(t, "drawing", d.server().Has("State.Drawing"), true)
	d.player.Freeze(time.Second)
	d.player.Input.Held = 0
	d.Run(3 * time.Second)
	equal(t, "drawing", d.server().Has("State.Drawing"), false)
	equal(t, "shots", d.server().Attribute("Count"), 0)
}

func TestServerEventStartsAnAbilityWithItsPayload(t *testing.T) {
	d := newDuel(t, game(ability.Def{Name: "riposte", Trigger: "Event.Hurt", Cast: ticks(30), Do: ability.Func(func(c ability.Context) {
		c.Self().AddAttribute("Count", c.Event().Amount)
		c.Cue("riposte", c.Event().Point)
	}), Start: ability.Cue("ready")}), gametest.Config{Link: rtt(100 * ms)})
	d.server().Emit(ability.Event{Tag: "Event.Hurtle", Amount: 1})
	d.server().Emit(ability.Event{Tag: "Event.Hurt.Fire", Amount: 7, Point: geom.Vec3{X: 2}})
	d.Run(2 * time.Second)
	equal(t, "the client's count", d.client().Attribute("Count"), 7)
	equal(t, "corrections", len(d.Mispredictions()), 1)
	same(t, "the first cue", cueStates(d, "ready"), client.CueStarted, client.CueConfirmed)
	same(t, "the second", cueStates(d, "riposte"), client.CueStarted, client.CueConfirmed)
}

func TestGrantsSurviveARespawnAndCastsDoNot(t *testing.T) {
	long, lasting := heal(time.Minute), gun(time.Minute)
	long.Button, lasting.Name, lasting.Cooldown.SurvivesDeath = B, "ultimate", true
	g := game(gun(time.Minute), lasting, long)
	g.Effects = append(g.Effects, ability.Effect{Name: "title", Duration: ability.Endless, Grants: []string{"Title"}, SurvivesDeath: true},
		ability.Effect{Name: "buff", Duration: ability.Endless, Grants: []string{"Buff"}})
	d := newDuel(t, g, gametest.Config{Link: rtt(50 * ms)})
	c := d.server()
	d.play(2, hold(A|B))
	c.Revoke("gun")
	c.ApplyEffect("title", 0)
	c.ApplyEffect("buff", 0)
	equal(t, "casting", c.Has("State.Casting"), true)
	d.World().Hurt(systems.Damage{Target: c, Amount: 100})
	same(t, "dead, casting, title, buff", []bool{c.Has(ability.Dead), c.Has("State.Casting"), c.Has("Title"), c.Has("Buff")}, true, false, true, false)
	equal(t, "a press while dead", c.Refusal("heal"), ability.Blocked)
	c.Respawn(geom.Vec3{X: 5}, 1)
	d.Run(time.Second)
	same(t, "refusals", []ability.Reason{d.client().Refusal("gun"), d.client().Refusal("ultimate"), d.client().Refusal("heal")},
		ability.NotGranted, ability.OnCooldown, 0)
	c.Grant("gun")
	d.Run(time.Second)
	equal(t, "the granted gun, whose cooldown the respawn reset", d.client().Refusal("gun"), 0)
}

func TestRandomNumbersAgreeOnBothSides(t *testing.T) {
	def := gun(ticks(1))
	def.Do = ability.Func(func(c ability.Context) { c.Self().AddAttribute("Count", c.Random()+c.Random()) })
	d := newDuel(t, game(def), gametest.Config{Link: transport.Link{RTT: 100 * ms, Loss: 0.1}})
	d.play(500, hold(A))
	near(t, "the sum of 1,000", d.server().Attribute("Count"), 500, 30)
	d.agreed()
}

func cueStates(d *duel, name string) (states []client.CueState) {
	for _, cue := range eventsOf[client.Cue](d) {
		if cue.Name == name {
			states = append(states, cue.State)
		}
	}
	return states
}

func TestCueStartsOnceThroughCorrections(t *testing.T) {
	for refused, end := range map[bool]client.CueState{false: client.CueConfirmed, true: client.CueCancelled} {
		runs := 0
		d := newDuel(t, game(ability.Def{Name: "flash", Button: A, BlockedBy: []string{"State.Stunned"}, Do: ability.Func(func(c ability.Context) {
			runs++
			c.Cue("flash", geom.Vec3{})
		})}), gametest.Config{Link: transport.Link{RTT: 500 * ms, Duplicate: 0.1}})
		watcher := d.join("watcher")
		d.Run(4 * time.Second)
		d.afterTick = func(_ int, c *systems.Character) { c.AddAttribute(ability.MoveSpeed, 0.01) } // each snapshot is a correction
		if refused {
			d.on(39, func(c *systems.Character) { c.ApplyEffect("stun", 0) })
		}
		d.play(100, presses(map[int]ability.Button{40: A}))
		if runs < 2+12 {
			t.Errorf("the action ran %d times, which is too few to prove anything", runs)
		}
		same(t, "the owner's cue", cueStates(d, "flash"), client.CueStarted, end)
		equal(t, "the watcher saw it once", len(gametest.Events[client.Cue](watcher)) == 1, !refused)
	}
}
