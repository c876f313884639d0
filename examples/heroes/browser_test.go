package main

import (
	"context"
	"fmt"
	"math"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/examples/heroes/rules"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
)

// name is markup, which the page must show as text.
const name = "<img src=x>"

// table is a server, and a page that plays on it.
type table struct {
	*browser.Page
	t     *testing.T
	url   string
	match *server.Match
	stop  func()
}

func start(t *testing.T, page *browser.Page, character string, bots int) *table {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ready, ended := make(chan *server.Match), make(chan error, 1)
	go func() { ended <- host(ctx, tcp, nil, character, bots, func(m *server.Match) { ready <- m }) }()
	p := &table{Page: page, t: t, url: "http://" + tcp.Addr().String() + "/?name=" + url.QueryEscape(name)}
	select {
	case err := <-ended:
		t.Fatal(err)
	case p.match = <-ready:
	}
	p.stop = sync.OnceFunc(func() {
		cancel()
		t.Log("the host ended:", <-ended)
	})
	t.Cleanup(p.stop)
	return p
}

// with runs f on the server, with the page's player.
func (p *table) with(f func(*systems.World, *systems.Player)) {
	if err := p.match.Do(p.t.Context(), func(w *systems.World) {
		for player := range w.Players() {
			if player.Name() == name {
				f(w, player)
			}
		}
	}); err != nil {
		p.t.Fatal(err)
	}
}

// pixels counts those of the canvas, within some pixels of its middle, for whose r, g and b a condition holds.
func (p *table) pixels(within int, condition string) (n int) {
	p.Eval(fmt.Sprintf(`new Promise((resolve) => requestAnimationFrame(() => {
		const side = 2 * %d, pen = new OffscreenCanvas(side, side).getContext("2d");
		pen.drawImage(view, (side - view.width) / 2, (side - view.height) / 2);
		resolve(pen.getImageData(0, 0, side, side).data.filter((r, i, { [i + 1]: g, [i + 2]: b }) => i %% 4 === 0 && %s).length);
	}))`, within, condition), &n)
	return n
}

func nothing() {}

// The Knight is used if AFTERBLOW_RIGS names a folder that has it, after the generated figure.
func TestThePageDrawsOurPosesAndHitboxesOverEitherTransport(t *testing.T) {
	browser.Find(t)
	characters := []string{""}
	if rigs := os.Getenv("AFTERBLOW_RIGS"); rigs != "" {
		characters = append(characters, filepath.Join(rigs, "Knight.glb"))
	}
	page := browser.Open(t, "about:blank")
	page.Resize(400, 240)
	for i, character := range characters {
		p := start(t, page, character, 1)
		play := func(transport string) {
			p.Navigate(p.url)
			p.WaitText("#net", transport+", ")
			p.with(func(w *systems.World, _ *systems.Player) { w.SetCombat(false) }) // the dead have no hitboxes
			p.Press(input.Digit6)
			p.WaitText("#hero", "duelist")
			const wire = "g > 150 && r < 80 && b < 80"
			without := p.pixels(200, wire)
			p.Press(input.KeyH)
			p.WaitText("#net", "within")
			if with := p.pixels(200, wire); without > 0 || with < 150 {
				t.Errorf("%q has %d pixels of hitbox before H, and %d after", character, without, with)
			}
			p.KeyDown(input.KeyD)
			time.Sleep(2 * time.Second) // for poses of a run
			p.KeyUp(input.KeyD)
			var gap float64
			p.Eval(`+net.textContent.match(/within (\S+) mm/)[1]`, &gap)
			if t.Logf("%q over %s: %v mm", character, transport, gap); !(gap <= 10) || len(p.Errors()) > 0 {
				t.Errorf("the hands are %v mm off, and the errors %q", gap, p.Errors())
			}
		}
		if play("webTransport"); i == len(characters)-1 {
			p.Prepare("delete window.WebTransport")
			play("webSocket")
			p.WaitText("#net", "fell back")
		}
	}
}

func TestARoundInChromium(t *testing.T) {
	browser.Find(t)
	p := start(t, browser.Open(t, "about:blank"), "", 0)
	p.Resize(640, 360)
	p.Navigate(p.url)
	p.WaitText("#hero", "sniper")
	p.WaitText("#picks", "^1sniper2rocketeer3medic4guardian5engineer6duelist$")
	for _, step := range []func(){p.hitsWhatTheCrosshairIsOn, p.namesTheKiller, p.keepsItsSeatThroughAReload, p.showsEachResult} {
		step()
	}
	var images int
	if p.Eval("document.images.length", &images); images > 0 || len(p.Errors()) > 0 {
		t.Errorf("%d names became markup, and the errors are %q", images, p.Errors())
	}
	p.stop()
	p.WaitText("#status", `^The server has stopped\. Reload the page once it is running again\.$`)
}

// The test puts an enemy in the middle of the picture, as the pixels there confirm, and clicks.
func (p *table) hitsWhatTheCrosshairIsOn() {
	p.Retry("take the pointer", func() { p.Click(320, 180) }, func() bool { return p.Shows("body[data-state=playing]", "") })
	var enemy *systems.Character
	var shots []ability.Hit
	p.with(func(w *systems.World, _ *systems.Player) {
		enemy = w.SpawnCharacter(systems.Spawn{Kind: "medic", Team: rules.Defenders})
		w.OnJudge(func(j *systems.Judgement) { shots = append(shots, j.Hit) })
	})
	const right, up, radiansPerPixel, trunk = 0.7, 0.45, 0.0025, 1.15 // the page's
	lowered := 0
	for _, metres := range []float32{5, 30, 60} {
		var eye float32
		p.with(func(_ *systems.World, own *systems.Player) {
			own.Character().Teleport(geom.Vec3{X: 12, Z: -30}, 0)
			enemy.Respawn(geom.Vec3{X: 12 - right, Z: metres - 30}, math.Pi)
			eye, shots = own.Character().Eye().Y, nil
		})
		down := int(math.Round(math.Atan(float64((eye+up-trunk)/metres)) / radiansPerPixel))
		p.Eval(fmt.Sprintf(`view.dispatchEvent(new MouseEvent("mousemove", { movementY: %d }))`, down-lowered), nil)
		lowered = down
		p.WaitText("#gauges .ready", "rifle")
		p.Retry("see the enemy under the crosshair", nothing, func() bool { return p.Shows("#cross.on", "") && p.pixels(1, "r > 1.4 * g && r > 1.4 * b") >= 2 })
		p.Eval(`marker.className = ""`, nil)
		var hit []ability.Hit
		p.Retry("fire", func() {
			p.MouseDown(browser.Left)
			p.MouseUp(browser.Left)
		}, func() bool {
			p.with(func(*systems.World, *systems.Player) { hit = shots })
			return len(hit) > 0
		})
		if h := hit[0]; h.Target != enemy.ID() || h.Hitbox != "trunk" || math.Abs(float64(h.Point.Y-trunk)) > 0.15 || math.Abs(float64(h.Distance-metres)) > 0.5 {
			p.t.Errorf("at %v m the shot met %+v", metres, h)
		}
		p.Wait(`marker.className === "hit" && plates.firstChild.style.getPropertyValue("--share") < 0.9`)
	}
}

func (p *table) namesTheKiller() {
	p.Retry("see a death", func() {
		p.with(func(w *systems.World, own *systems.Player) {
			w.Hurt(systems.Damage{Attacker: own.Character(), Target: own.Character(), Amount: 1000, Cause: "rocket"})
		})
	}, func() bool {
		return p.Shows("#death", `^Killed by `+regexp.QuoteMeta(name)+` \(rocket\)Back in \d s$`) && p.Shows("#feed", regexp.QuoteMeta(name+"rocket"+name))
	})
}

func (p *table) keepsItsSeatThroughAReload() {
	p.Press(input.Digit4)
	p.WaitText("#hero", "guardian")
	seats := func() (characters []ecs.ID) {
		p.with(func(_ *systems.World, own *systems.Player) { characters = append(characters, own.Character().ID()) })
		return characters
	}
	before := seats()
	p.Eval("window.old = true", nil)
	p.Eval("setTimeout(() => location.reload())", nil)
	p.Wait(`!window.old && hero.textContent`)
	if after := seats(); len(after) != 1 || after[0] != before[0] || p.Text("#hero") != "guardian" {
		p.t.Errorf("it had the character %v, and after a reload has %v, a %s", before, after, p.Text("#hero"))
	}
}

func (p *table) showsEachResult() {
	timeUp := func() {
		p.with(func(w *systems.World, _ *systems.Player) {
			ecs.Get[components.MatchState](w.Entities(), w.Match()).PhaseBegan -= uint32(w.Ticks(time.Hour))
		})
	}
	p.WaitText("#clock", `^[0-2]:\d\d$`)
	p.with(func(w *systems.World, own *systems.Player) {
		ecs.Get[components.Transform](w.Entities(), w.Named("payload")).Position.Z = 20
		own.Character().Teleport(geom.Vec3{X: 2, Z: 22.5}, 0)
	})
	p.WaitText("#payload", `^[89]\d% · The payload is moving$`)
	p.WaitText("#banner", `^Victory: Attackers win round 1The payload reached the finish\. The next round starts in \d s\.$`)
	p.WaitText("#scores .own", regexp.QuoteMeta(name)+"0[1-9]$")
	timeUp()
	p.WaitText("#payload", "^0% · Push")
	timeUp()
	p.WaitText("#banner", "^Defeat: Defenders win round 2Time ran out")
	p.WaitText("#round", `^\s*10:0\d1\s`)
}
