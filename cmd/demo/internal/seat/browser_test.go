package seat

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/go-rod/rod/lib/input"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/internal/test/demopage"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// patient is for a starved machine, which is not the link under test.
var patient = afterblow.Settings{StallLimit: time.Second, RewindCap: 1500 * time.Millisecond, MaxDelay: time.Second}

func (r *rig) serve() string {
	return demopage.Serve(r.t, func(ctx context.Context, l net.Listener) error { return page.Serve(ctx, l, r.seat) })
}

func (r *rig) overQUIC() *rig {
	l := must[*quic.Listener](r.t)(quic.Listen("", quic.Config{Logger: slog.New(slog.DiscardHandler)}))
	r.t.Cleanup(func() { l.Close() })
	go r.server.Serve(l) //nolint:errcheck // the client fails if this does
	r.config.Dial = func(ctx context.Context) (transport.Conn, error) {
		return quic.Dial(ctx, l.Addr().String(), quic.DialConfig{Pin: l.Pin(), Impairment: r.config.Link})
	}
	return r
}

func nothing() {}

// dashTwice presses the key, and its twin in the very frame that shows the gauge full.
const dashTwice = `new Promise((resolve) => {
	const gauge = document.getElementById("gauge-dash");
	let spent = false;
	const press = () => ["keydown", "keyup"].forEach((type) => dispatchEvent(new KeyboardEvent(type, { code: spent ? "ShiftRight" : "ShiftLeft" })));
	new MutationObserver((_, observer) => {
		const ready = gauge.classList.contains("ready");
		if (spent && ready) { press(); observer.disconnect(); resolve(); }
		spent ||= !ready;
	}).observe(gauge, { attributeFilter: ["class"] });
	press();
})`

func TestPlayerInChromiumMovesDashesAndInspectsAHit(t *testing.T) {
	browser.Find(t)
	r := newRig(t, harmless(), patient)
	r.overQUIC().sit().other(ability.Input{})
	url := r.serve()
	p := demopage.Open(t).Load(url)

	var reached []string
	for range 24 {
		var id string
		p.Press(input.Tab)
		p.Eval("document.activeElement.id || document.activeElement.value || ''", &id)
		reached = append(reached, id)
	}
	for _, id := range []string{"play", "yard", "rtt", "ondemand"} {
		if !slices.Contains(reached, id) {
			t.Errorf("Tab reaches %q, and not %s", reached, id)
		}
	}
	p.Set("#rtt", "200")
	p.Wait(`document.querySelector('#modes [value="ondemand"]').ariaPressed === "true"`)
	p.ClickOn(`#modes [value="nth"]`)
	p.Wait(`document.querySelector('#modes [value="nth"]').ariaPressed === "true"`)
	p.ClickOn(`#modes [value="ondemand"]`)
	p.Wait(`parseInt(document.getElementById("net-rtt").textContent) >= 195 && document.querySelector('#modes [value="ondemand"]').ariaPressed === "true"`)
	p.Play()

	p.KeyDown(input.KeyW)
	p.Retry("walk forward", nothing, r.is(func(c *systems.Character) bool { return c.Position().X > level.Arena.Spawns(1)[0].Position.X+1 }))
	p.KeyUp(input.KeyW)

	p.Eval(dashTwice, nil)
	p.Retry("dash twice", nothing, func() bool { return r.match.Stats().Activations == 2 })
	if refusal, stats := p.Text("#refusal"), r.match.Stats(); refusal != "" || stats.Refusals != [16]uint64{} {
		t.Errorf("the page says %q, and the server refused %v", refusal, stats.Refusals)
	}
	for key, answer := range map[input.Key]string{input.KeyF: "Heavy: needs a sword hit", input.KeyR: "Reload: ammo is full", input.Digit1: "only in the buy phase"} {
		p.Press(key)
		p.WaitText("#refusal", answer)
	}
	p.WaitText("#gauge-heavy.barred", "needs a sword hit")

	// The target is off to the right, so that the mouse has to find it.
	const turn = 0.44
	r.place(otherName, geom.Vec3{X: -20}.Add(geom.Direction(math.Pi/2-turn, 0).Scale(3)), 0)
	r.place(ownName, geom.Vec3{X: -20}, math.Pi/2-2*turn)
	p.Retry("face the way that it was placed", nothing, r.is(func(c *systems.Character) bool { return math.Abs(float64(c.Input().Yaw)-(math.Pi/2-2*turn)) < 0.01 }))
	p.Eval(`dispatchEvent(new MouseEvent("mousemove", { movementX: -200, movementY: 60 }))`, nil)
	p.Retry("turn", nothing, r.is(func(c *systems.Character) bool { return c.Input().Pitch < -0.1 }))
	p.WaitText("#tags", "^"+regexp.QuoteMeta(otherName)+"$")

	// A starved page draws so late that the server rightly moves its view. So it fires until
	// a shot is judged as it was drawn, and that one must be exact.
	var exact atomic.Pointer[time.Duration]
	r.do(func(w *systems.World) {
		w.OnJudge(func(j *systems.Judgement) {
			if j.Clamp == systems.Unclamped {
				exact.CompareAndSwap(nil, new(w.Elapsed()))
			}
		})
	})
	p.Retry("fire in time", func() {
		r.with(ownName, func(c *systems.Character) { c.AddAttribute(arena.Ammo, 1) })
		p.MouseDown(browser.Left)
		p.MouseUp(browser.Left)
	}, func() bool { return exact.Load() != nil })
	p.Press(input.KeyI)
	p.WaitText("#shot-list", regexp.QuoteMeta(ownName+"→"+otherName))
	p.Set("#when", fmt.Sprint(exact.Load().Seconds()))
	p.WaitText("#figures", "On demand.*rewound0.0 mm$")
	if outcome, reason := p.Text("#outcome"), p.Text("#reason"); outcome != "hit" || !strings.Contains(reason, otherName) {
		t.Errorf("the inspector says %q: %s", outcome, reason)
	}
	p.Set("#whose", "0")
	r.other(ability.Input{Held: arena.Fire, Pitch: 1})
	p.Retry("list new shots", func() { p.ClickOn("#refresh") }, func() bool { return p.Shows("#shot-list", "miss") })
	p.WaitText("#whose:has(:checked[value='0'])", "Everyone's")

	retuned := harmless()
	retuned.Abilities[0].Cooldown.Time *= 2
	p.Retry("show a retune", func() {
		retuned.Abilities[0].Cooldown.Time += time.Millisecond
		if err := r.server.Retune(retuned); err != nil {
			t.Fatal(err)
		}
	}, func() bool { return p.Shows("#notice", `^Retuned: revision \d+$`) })
	r.seat.KitSaved(errors.New(otherName))
	p.WaitText("#notice", "^The kit was not applied: "+regexp.QuoteMeta(otherName)+"$")
	p.ExpectClean()

	second, _, err := websocket.Dial(t.Context(), url+"/socket", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer second.CloseNow() //nolint:errcheck // it has been taken over in turn
	p.WaitText("#why", "^Another tab has taken over.$")
	var controls []string
	if p.Eval(`[...document.querySelectorAll("button, input, select")].filter((e) => e.checkVisibility()).map((e) => e.id)`, &controls); !slices.Equal(controls, []string{"reload"}) {
		t.Errorf("the tab still offers %q", controls)
	}
	p.Prepare("HTMLCanvasElement.prototype.getContext = () => null")
	p.ClickOn("#reload")
	p.WaitText("#why", "^This page needs WebGL2")
}

// The match's clock stands still but for the test, so that a slow page misses no phase.
func TestPlayerInChromiumPlaysAMatchToItsEndAndIntoTheNext(t *testing.T) {
	browser.Find(t)
	game, due := arena.New(arena.Options{TickRate: 32}), false
	game.Systems = append(game.Systems, systems.System{Name: "clock", Precedes: []string{"rounds"}, Server: func(w *systems.World) func() {
		return func() {
			state := ecs.Get[components.MatchState](w.Entities(), w.Match())
			if state.PhaseBegan = w.Tick(); due {
				state.PhaseBegan, due = state.PhaseBegan-uint32(arena.PhaseLength[state.Phase]/w.TickTime()), false
			}
		}
	}})
	r := newRig(t, game, patient)
	r.sit().other(ability.Input{})
	p := demopage.Open(t).Load(r.serve())
	timeUp := func(banner string) {
		t.Helper()
		r.do(func(*systems.World) { due = true })
		p.WaitText("#banner", "^"+banner+"$")
	}
	has := func(perk string) func() bool {
		return r.is(func(c *systems.Character) bool { stacks, _ := c.Effect(perk); return stacks > 0 })
	}
	p.Press(input.KeyM)
	p.WaitText("#muted", "Muted")
	timeUp("A new match")
	p.Press(input.Digit2) // while paused
	p.Play()
	p.Press(input.Digit3)
	p.WaitText("#shop .owned", "focus-20% cooldowns")
	p.Press(input.Digit3)
	p.WaitText("#refusal", "You have that perk already")
	p.Pause()
	p.Press(input.Digit1)
	p.ExpectNoOverlap("on the start screen")
	p.Play()
	p.ExpectNoOverlap("in the buy phase", "#hint")
	if !has("focus")() {
		t.Error("a perk was bought while paused")
	}

	timeUp("Fight")
	p.Retry("see a death", func() { r.kill(otherName, ownName) }, func() bool {
		return p.Shows("#death", "Taken down by "+regexp.QuoteMeta(otherName)+"Respawn in [12]") && p.Shows("#gauge-rifle.barred", "dead")
	})
	timeUp("Orange wins the round")
	timeUp("Fight")
	timeUp("The round is drawn")
	for round := 1; round <= arena.RoundsToWin; round++ {
		timeUp("Fight")
		r.do(func(w *systems.World) {
			ecs.Get[arena.Score](w.Entities(), w.Match()).Kills[1] = arena.KillsToWin - 1
			named(w, ownName).Teleport(geom.Vec3{X: -20}, 0)
			named(w, otherName).Teleport(geom.Vec3{X: -20, Z: 1.5}, 0)
			named(w, otherName).AddAttribute(ability.Health, -99)
		})
		p.Retry("use haste", func() { p.Press(input.KeyX) }, func() bool { return p.Shows("#gauge-haste.waiting", "") })
		p.Retry("land the last blow", func() {
			p.MouseDown(browser.Right)
			p.MouseUp(browser.Right)
		}, func() bool { return p.Shows("#banner", "^Blue wins") })
		p.WaitText("#rounds1", "^"+strings.Repeat("●", round)+"○*$")
	}
	p.WaitText("#banner", "^Blue wins the match$")
	p.WaitText("#roster .own", "^"+ownName+"3[1-9]")
	p.ExpectNoOverlap("at the final table")
	p.Pause()
	p.ExpectNoOverlap("paused at the final table")
	p.Play()

	timeUp("A new match")
	p.WaitText("#gauge-haste.barred", "buy phase") // and no longer waiting
	p.KeyDown(input.Tab)
	p.WaitText("#roster", "^BlueKDA"+ownName+"000OrangeKDA"+regexp.QuoteMeta(otherName)+"000$")
	if score := p.Text("#score .team1") + p.Text("#score .team2"); score != "0○○○0○○○" || has("focus")() || p.Shows("#shop .owned", "") {
		t.Errorf("the next match begins at %s, or with the perk", score)
	}
	p.KeyUp(input.Tab)

	timeUp("Fight")
	p.Pause()
	p.ClickOn(`#maps [value="yard"]`)
	p.WaitText(`#maps [aria-pressed="true"]`, "Yard")
	p.WaitText("#banner", "^A new match$")
	p.Wait(fmt.Sprintf(`import("./level.js").then(({ level }) => level.solids.length === %d)`, len(level.Yard.Solids())))
	p.ExpectClean()
}

func TestPageSaysWhenThePingIsBeyondTheRewindCap(t *testing.T) {
	browser.Find(t)
	r := newRig(t, harmless(), afterblow.Settings{RewindCap: 300 * time.Millisecond})
	r.overQUIC().sit().other(ability.Input{})
	p := demopage.Open(t).Load(r.serve())
	p.Set("#rtt", "400")
	p.Play()
	p.WaitText("#notice", `^High ping: your view is \d+ ms older than this server rewinds`)
	p.ExpectClean()
}
