package main

import (
	"slices"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/examples/brawl/rules"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/systems"
)

// Ann plays in Chromium, by keyboard and mouse, and Bob over native QUIC. The
// steps share one match, because starting the browser is most of their cost.
func TestABrowserPlaysWithANativeClient(t *testing.T) {
	g := newTable(t)
	for _, step := range []struct {
		promise string
		run     func()
	}{
		{"the browser's own acts need no correction", g.skateAndStrike},
		{"the two hit each other", g.tradeSnowballs},
		{"what a player types stays text", g.shout},
		{"a tab hidden for a moment keeps its connection", func() { g.lookAway(stallLimit) }},
		{"so does one hidden for longer than a client may be silent", func() { g.lookAway(silence + stallLimit) }},
		{"a tab frozen until it is dropped resumes its seat", g.sleepAndResume},
		{"a reloaded tab keeps its seat", g.reload},
		{"a tab whose seat has gone takes a new one", g.sleepAndRejoin},
	} {
		t.Log(step.promise)
		step.run()
		if errors := g.page.Errors(); len(errors) > 0 {
			t.Fatalf("the page has errors: %q", errors)
		}
	}
}

// skateAndStrike has Ann skate two ways at speed, slam and throw, as the
// server confirms, and requires that her prediction of all that was exact.
func (g *table) skateAndStrike() {
	before := g.corrections()
	g.page.MouseMove(width/2, 0)
	g.page.MouseDown(browser.Left)
	for _, leg := range []struct {
		key input.Key
		way geom.Vec3
	}{{input.KeyD, geom.Vec3{X: 1}}, {input.KeyA, geom.Vec3{X: -1}}} {
		var slam, throw components.Generation
		g.withAnn(func(c *systems.Character) {
			slam, throw = c.Cooldown("slam").Generation, c.Cooldown("throw").Generation
		})
		g.page.KeyDown(leg.key)
		g.untilAnn("has rush and has thrown", func(c *systems.Character) bool {
			return c.Velocity().Dot(leg.way) > 4.5 && ecs.Get[rules.Rush](c.Entities(), c.ID()).Level > 0.2 &&
				c.Cooldown("throw").Generation != throw
		})
		g.until("Ann has slammed", func() (done bool) {
			g.page.Press(input.Space)
			g.withAnn(func(c *systems.Character) { done = c.Cooldown("slam").Generation != slam })
			return done
		})
		g.page.KeyUp(leg.key)
	}
	g.page.MouseUp(browser.Left)
	g.settle()
	if after := g.corrections(); after != before {
		var logged []string
		g.page.Eval("logged", &logged)
		g.Fatalf("%d corrections with no stall to explain them; the page logged:\n%q", after-before, logged)
	}
}

func (g *table) tradeSnowballs() {
	var ann, bob ecs.ID
	lineUp := func() {
		g.do(func(w *systems.World) {
			a, b := named(w, annsName).Character(), named(w, "Bob").Character()
			ann, bob = a.ID(), b.ID()
			a.Teleport(geom.Vec3{X: -3, Z: 4}, 0)
			b.Teleport(geom.Vec3{X: 3, Z: 4}, 0)
		})
		g.settle()
	}
	hit := func(source, target ecs.ID) bool {
		return count(g.bob, func(i client.Impact) bool { return !i.Predicted && i.Source == source && i.Target == target }) > 0
	}

	lineUp()
	g.bob.forget()
	const zoom = height / (2*rules.FloeRadius + 2.5)
	g.page.MouseMove(width/2+3*zoom, height/2+4*zoom)
	g.page.MouseDown(browser.Left)
	g.until("Bob is told that Ann has hit him", func() bool { return hit(ann, bob) })
	g.page.MouseUp(browser.Left)
	g.settle()

	lineUp()
	west, _ := geom.Vec3{X: -1}.Angles()
	g.bob.hold(ability.Input{Yaw: west, Held: rules.Throw})
	g.until("Bob is told that he has hit Ann", func() bool { return hit(bob, ann) })
	g.untilAnn("has slid away from Bob", func(c *systems.Character) bool { return c.Position().X < -4 })
	g.bob.hold(ability.Input{})
	g.settle()

	// The page predicts a shove. This shows that its count of corrections can rise.
	lineUp()
	before := g.corrections()
	g.do(func(w *systems.World) { named(w, annsName).Character().Push(geom.Vec3{X: 2}, 100*time.Millisecond) })
	g.until("the page is corrected for the server's own push", func() bool { return g.corrections() > before })
	g.settle()
}

func (g *table) shout() {
	const text = `<img src=x> & "é"`
	g.page.Press(input.Enter)
	g.page.Type(text)
	g.page.Press(input.Enter)
	g.until("Bob hears the shout", func() bool {
		return count(g.bob, func(m client.Message) bool { return m.Body.(rules.Shouted).Text == text }) == 1
	})
	var names []string
	g.page.Eval(`[...document.querySelectorAll("#scores bdi")].map(e => e.textContent)`, &names)
	if !slices.Contains(names, annsName) {
		g.Fatalf("the scores name %q", names)
	}
}

func (g *table) lookAway(d time.Duration) {
	g.bob.forget()
	stalls := g.match.Stats().Stalls
	g.page.Hide()
	g.until("the server runs Ann's commands for her", func() bool { return g.match.Stats().Stalls > stalls })
	time.Sleep(d)
	g.comeBack()
	if n := g.bob.sawAnn(systems.Dropped); n != 0 {
		g.Fatalf("Ann was dropped %d times", n)
	}
}

func (g *table) sleepAndResume() {
	g.do(func(w *systems.World) { ecs.Get[rules.Catch](w.Entities(), named(w, annsName).ID()).Fish = 7 })
	g.sleep()
	g.comeBack()
	g.page.Wait(`scores.firstChild.textContent.endsWith("7 / 15")`)
	if resumed, joined := g.bob.sawAnn(systems.Resumed), g.bob.sawAnn(systems.Joined); resumed != 1 || joined != 0 {
		g.Fatalf("Ann resumed %d times and joined %d", resumed, joined)
	}
}

func (g *table) reload() {
	g.bob.forget()
	g.open()
	g.until("Ann has resumed", func() bool { return g.bob.sawAnn(systems.Resumed) == 1 })
	g.page.Wait(`scores.firstChild.textContent.endsWith("7 / 15")`)
}

func (g *table) sleepAndRejoin() {
	var seat ecs.ID
	g.do(func(w *systems.World) { seat = named(w, annsName).ID() })
	g.sleep()
	g.do(func(w *systems.World) { w.Player(seat).Kick("") }) // in place of waiting out the grace period
	g.until("Ann has left", func() bool { return g.bob.sawAnn(systems.Left) == 1 })
	g.comeBack()
	if joined := g.bob.sawAnn(systems.Joined); joined != 1 {
		g.Fatalf("Ann joined %d times", joined)
	}
}

func (g *table) sleep() {
	g.bob.forget()
	g.page.Freeze()
	g.until("Ann is dropped", func() bool { return g.bob.sawAnn(systems.Dropped) == 1 })
}

// comeBack shows the tab, and requires that play goes on as exactly as before.
func (g *table) comeBack() {
	before := g.corrections()
	g.page.Show()
	g.until("Ann is seated", func() (seated bool) {
		g.do(func(w *systems.World) { seated = named(w, annsName) != nil })
		return seated
	})
	g.skateAndStrike()
	var status string
	if g.page.Eval(`document.getElementById("status").textContent`, &status); status != "" || g.corrections() != before {
		g.Fatalf("the page says %q, after %d more corrections", status, g.corrections()-before)
	}
}
