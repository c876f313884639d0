package page

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// tab is a page in a viewport that software can draw.
type tab struct {
	*browser.Page
	t *testing.T
}

const width, height = 400, 225

func open(t *testing.T, url string) tab {
	p := tab{browser.Open(t, "about:blank"), t}
	p.Resize(width, height)
	p.Navigate(url)
	p.Wait(`!document.getElementById("hud").hidden`)
	return p
}

func (p tab) text(id string) (text string) {
	p.Eval(fmt.Sprintf("document.getElementById(%q).textContent", id), &text)
	return text
}

func (p tab) waitState(state string) {
	p.Wait(fmt.Sprintf("document.body.dataset.state === %q", state))
}

// set gives a slider or a menu a value, as a drag or a choice does.
func (p tab) set(id, value string) {
	p.Eval(fmt.Sprintf(`{ const e = document.getElementById(%q); e.value = %q; e.dispatchEvent(new Event("input")) }`, id, value), nil)
}

func (p tab) clickOn(selector string) {
	var at [2]float64
	p.Eval(fmt.Sprintf(`{ const r = document.querySelector(%q).getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }`, selector), &at)
	p.Click(at[0], at[1])
}

func (p tab) expectClean() {
	var images int
	if p.Eval("document.images.length", &images); images > 0 {
		p.t.Error("a player's name became markup")
	}
	if errs := p.Errors(); len(errs) > 0 {
		p.t.Errorf("the console has errors: %q", errs)
	}
}

// until waits for something to be true of the server's copy of the page's character.
func (r *rig) until(what string, is func(*systems.Character) bool) {
	r.t.Helper()
	for done, end := false, time.Now().Add(browser.Patience); !done; time.Sleep(10 * time.Millisecond) {
		if r.with("You", func(c *systems.Character) { done = is(c) }); time.Now().After(end) {
			r.t.Fatalf("the server never saw the player %s", what)
		}
	}
}

// dashTwice presses the key, and again in the very frame that shows the gauge full.
const dashTwice = `new Promise((resolve) => {
	const gauge = document.getElementById("gauge-dash");
	const press = () => ["keydown", "keyup"].forEach((type) => dispatchEvent(new KeyboardEvent(type, { code: "ShiftLeft" })));
	let spent = false;
	new MutationObserver((_, observer) => {
		const ready = gauge.classList.contains("ready");
		if (spent && ready) { press(); observer.disconnect(); resolve(); }
		spent ||= !ready;
	}).observe(gauge, { attributeFilter: ["class"] });
	press();
})`

func TestPlayerInChromiumMovesDashesAndInspectsAHit(t *testing.T) {
	browser.Find(t)
	// A starved machine is not the link under test, so the server is patient with it.
	r := newRig(t, afterblow.Settings{StallLimit: time.Second, RewindCap: 1500 * time.Millisecond})
	l := must[*quic.Listener](t)(quic.Listen("", quic.Config{Logger: slog.New(slog.DiscardHandler)}))
	t.Cleanup(func() { l.Close() })
	go r.server.Serve(l) //nolint:errcheck // the client fails if this does
	r.sit(SeatConfig{Dial: func(ctx context.Context) (transport.Conn, error) {
		return quic.Dial(ctx, l.Addr().String(), quic.DialConfig{Pin: l.Pin(), Impairment: r.lab.Link})
	}})
	r.other(ability.Input{})
	p := open(t, serve(t, r.seat))

	p.set("rtt", "200")
	p.clickOn(`#modes [value="ondemand"]`)
	p.Wait(`parseInt(document.getElementById("net-rtt").textContent) >= 195 && document.querySelector('#modes [value="ondemand"]').ariaPressed === "true"`)
	p.clickOn("#play")
	p.waitState("playing")

	start := r.position("You")
	p.KeyDown("KeyW")
	r.until("walk forward", func(c *systems.Character) bool { return c.Position().X > start.X+1 })
	p.KeyUp("KeyW")

	p.Eval(dashTwice, nil)
	r.until("dash twice", func(*systems.Character) bool { return r.match.Stats().Activations == 2 })
	if refusal, stats := p.text("refusal"), r.match.Stats(); refusal != "" || stats.Refusals != [16]uint64{} {
		t.Errorf("the page says %q, and the server refused %v", refusal, stats.Refusals)
	}

	// The target is off to the right, so that the mouse has to find it.
	const turn = 0.44
	r.place(otherName, geom.Vec3{X: -20}.Add(geom.Direction(math.Pi/2-turn, 0).Scale(3)), 0)
	r.place("You", geom.Vec3{X: -20}, math.Pi/2-2*turn)
	r.until("face the way that it was placed", func(c *systems.Character) bool { return math.Abs(float64(c.Input().Yaw)-(math.Pi/2-2*turn)) < 0.01 })
	p.Eval(`dispatchEvent(new MouseEvent("mousemove", { movementX: -200, movementY: 60 }))`, nil)
	r.until("turn", func(c *systems.Character) bool { return c.Input().Pitch < -0.1 })
	p.Wait(fmt.Sprintf(`document.getElementById("tags").textContent === %q`, otherName))
	p.MouseDown(browser.Left)
	p.MouseUp(browser.Left)
	r.until("fire", func(c *systems.Character) bool { return c.Attribute(arena.Ammo) < arena.Magazine })

	p.Press("KeyI")
	p.waitState("inspecting")
	p.Wait(`document.getElementById("outcome").textContent`)
	outcome, reason, figures := p.text("outcome"), p.text("reason"), p.text("figures")
	if outcome != "hit" || !strings.Contains(reason, otherName) || !strings.Contains(figures, "On demand") || !strings.HasSuffix(figures, "rewound0.0 mm") {
		t.Errorf("the inspector says %q: %s %s", outcome, reason, figures)
	}

	retuned := arena.New(arena.Options{Harmless: true})
	retuned.Abilities[0].Cooldown.Time *= 2
	if err := r.server.Retune(retuned); err != nil {
		t.Fatal(err)
	}
	p.Wait(`document.getElementById("notice").textContent === "Retuned: revision 1"`)
	r.seat.KitSaved(errors.New(otherName))
	p.Wait(fmt.Sprintf(`document.getElementById("notice").textContent === %q`, "The kit was not applied: "+otherName))
	p.expectClean()
}

func TestReplayInChromiumPausesSeeksAndInspects(t *testing.T) {
	browser.Find(t)
	file, _ := recordBots(t, arena.New(arena.Options{}), 8*time.Second)
	p := open(t, serve(t, openReplay(t, file)))
	p.Wait(`document.getElementById("seek").valueAsNumber > 0`)
	p.Press("Space")
	p.Wait(`document.getElementById("pause").textContent === "Play"`)
	p.set("seek", "7.5")
	p.Wait(`document.getElementById("left").textContent === "0:13"`)
	if players := p.text("follow"); players != otherName+"BirchCedarElm" {
		t.Errorf("it offers the views of %q", players)
	}
	p.clickOn("#inspect-replay")
	p.Wait(`document.getElementById("figures").textContent.includes("Rewound by")`)
	p.expectClean()
}
