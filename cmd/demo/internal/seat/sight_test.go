package seat

import (
	"math"
	"regexp"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/host"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/internal/test/demopage"
	"github.com/afterblow/afterblow/systems"
)

// pinkness counts the pixels that the wall hack has painted.
const pinkness = `new Promise((resolve) => requestAnimationFrame(() => {
	const view = document.getElementById("view"), pen = new OffscreenCanvas(view.width, view.height).getContext("2d");
	pen.drawImage(view, 0, 0);
	resolve(pen.getImageData(0, 0, view.width, view.height).data.filter((red, i, all) => i % 4 === 0 && red > all[i + 1] + 40 && all[i + 2] > all[i + 1] + 15).length);
}))`

func TestPlayerInChromiumSeesThroughWallsOnlyWithoutSightAndSkipsAKillCam(t *testing.T) {
	browser.Find(t)
	game := arena.New(arena.Options{TickRate: 32, Sight: true, KillCam: true})
	game.Systems = append(game.Systems, systems.System{Name: "clock", Server: func(w *systems.World) func() {
		host.SwitchSight(w, false)
		return func() { w.SetPhase(arena.WarmUp) }
	}})
	settings := patient
	settings.Level = level.Yard.Name
	r := newRig(t, game, settings)
	r.sit().other(ability.Input{})
	p := demopage.Open(t).Load(r.serve())

	// It faces the other's spawn, with the whole yard between them.
	r.place(ownName, level.Yard.Spawns(1)[0].Position, math.Pi/2)
	pink := func() (n int) { p.Eval(pinkness, &n); return n }
	p.WaitText("#sent", "sent 1 of 1")
	without := pink()
	p.ClickOn("#hack")
	p.Retry("see the enemy through the walls", nothing, func() bool { return pink() > without+3 })
	p.ClickOn(`#sight [value="on"]`)
	p.WaitText("#sent", "sent 0 of 1")
	p.WaitText(`#sight [aria-pressed="true"]`, "On")
	p.Retry("lose the enemy", nothing, func() bool { return pink() <= without })

	// The killer has too little ammunition to be taken for the victim.
	p.Play()
	r.with(otherName, func(c *systems.Character) { c.AddAttribute(arena.Ammo, -23) })
	p.Retry("see a kill-cam", func() { r.kill(otherName, ownName) }, func() bool { return p.Shows("#death", "Kill-cam") && p.Shows("#death .only-playing", "Space skips") })
	p.KeyDown(input.Tab)
	p.Retry("keep its own gauges and row in a kill-cam", func() { r.kill(otherName, ownName) }, func() bool {
		return p.Shows("#ammo", "^30$") && p.Shows("#gauge-rifle", "dead") && p.Shows("#roster .own", "^"+ownName) && !p.Shows("#vitals", "") && p.Shows("#death", "Kill-cam")
	})
	p.KeyUp(input.Tab)
	var skipped bool
	p.Retry("skip a kill-cam", func() { r.kill(otherName, ownName) }, func() bool {
		p.Eval(skip, &skipped)
		return skipped
	})
	p.Pause()
	p.Retry("see a kill-cam that offers no key", func() { r.kill(otherName, ownName) }, func() bool {
		return p.Shows("#death", "Kill-cam") && !p.Shows("#death .only-playing", "")
	})
	p.ExpectClean()
}

// skip presses the key if a kill-cam has a second left to run, and reports whether that ended it.
const skip = `(async () => {
	const death = document.getElementById("death");
	if (!/in [23]Kill-cam/.test(death.textContent)) return false;
	dispatchEvent(new KeyboardEvent("keydown", { code: "Space" }));
	dispatchEvent(new KeyboardEvent("keyup", { code: "Space" }));
	while (death.textContent.includes("Kill-cam")) await new Promise(requestAnimationFrame);
	return /in [23]$/.test(death.textContent);
})()`

func TestSpectatorInChromiumFollowsEachPlayerAndFliesFree(t *testing.T) {
	browser.Find(t)
	r := newRig(t, arena.New(arena.Options{TickRate: 32, Harmless: true}), afterblow.Settings{MaxSpectators: 1})
	r.sit().other(ability.Input{Yaw: -1, Pitch: 0.5})
	r.with(otherName, func(c *systems.Character) { c.AddAttribute(arena.Ammo, -arena.Magazine) })
	r.config.Client.Spectate, r.config.Match, r.config.Shots, r.ended = true, nil, inspector.NewLog(r.game), make(chan error, 2)
	p := demopage.Open(t).Load(r.sit().serve())

	p.WaitText("#watched", "^"+ownName+"$")
	p.WaitText("#gauge-rifle.ready", "")
	p.Press(input.ArrowRight)
	p.WaitText("#watched", regexp.QuoteMeta(otherName))
	p.WaitText("#gauge-rifle.barred", "no ammo")
	f := r.draw()
	if self := r.seat.Answer(&page.Request{Draw: true, Follow: f.Players[1].ID}).Self; len(f.Players) != 2 || math.Hypot(float64(self.Yaw+1), float64(self.Pitch-0.5)) > 0.02 {
		t.Errorf("among %+v, it aims as %+v", f.Players, self)
	}
	p.Press(input.KeyT)
	p.WaitText("#roster .own", regexp.QuoteMeta(otherName))
	p.WaitText("#net-behind", `^[1-9]\d* ms$`)
	p.Eval(`feed.append(...Array.from({ length: 5 }, () => Object.assign(document.createElement("li"), { textContent: "A kill" })))`, nil)
	p.ExpectNoOverlap("while spectating", "#feed li:last-child")
	p.ClickOn("#previous")
	p.WaitText("#watched", "^"+ownName+"$")

	// Rising from that player's eyes, and looking down, brings its name into view.
	p.Press(input.KeyF)
	p.WaitText("#watched", "Flying free")
	p.Eval(`document.getElementById("view").dispatchEvent(new PointerEvent("pointermove", { buttons: 1, movementY: 400 }))`, nil)
	p.KeyDown(input.KeyE)
	p.WaitText("#tags", ownName)
	if p.Text("#kit") != "" {
		t.Error("in the air there are still gauges")
	}
	p.ExpectClean()
}
