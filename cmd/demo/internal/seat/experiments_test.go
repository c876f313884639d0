package seat

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/host"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/internal/test/demopage"
	"github.com/afterblow/afterblow/systems"
)

func TestEachExperimentIsOneClickAndTheYardsKeysWork(t *testing.T) {
	browser.Find(t)
	game := arena.New(arena.Options{TickRate: 32, Sight: true})
	game.Systems = append(game.Systems, systems.System{Name: "clock", Server: func(w *systems.World) func() {
		host.SwitchSight(w, false)
		return func() {
			w.SetPhase(arena.WarmUp)
			w.SetCombat(true)
		}
	}})
	r := newRig(t, game, patient)
	p := demopage.Open(t).Load(r.sit().serve())
	p.WaitText("#about", "Go framework")
	for i, want := range []struct {
		tip, rewind   string
		rtt           time.Duration
		swords, sight bool
	}{{"You will miss", "off", 200, false, false}, {"what you hit", "ondemand", 200, false, false}, {"parry", "ondemand", 200, true, false}, {"cheat", "ondemand", 60, false, true}} {
		if i > 0 {
			p.Pause()
		}
		p.Retry("start an experiment", func() {
			if p.In("paused")() {
				p.ClickOn(fmt.Sprintf("#experiments button:nth-of-type(%d)", i+1))
			}
		}, p.In("playing"))
		p.WaitText("#tip", want.tip)
		p.Retry("set up "+want.tip, nothing, func() bool {
			r.seat.mu.Lock()
			defer r.seat.mu.Unlock()
			f := screen.Of(r.seat.frame)
			return f.Rewind == want.rewind && f.Swords == want.swords && f.Sight == want.sight && r.config.Link.Link().RTT == want.rtt*time.Millisecond
		})
	}

	p.WaitText("#gauge-smoke.ready", "")
	p.Retry("stand by a rifle", func() { r.place(ownName, level.Racks[0].Add(geom.Vec3{Z: -1}), 0) }, func() bool { return p.Shows("#prompt", "T takes the marksman's rifle") })
	p.ExpectNoOverlap("in the yard", "#tip")
	p.Press(input.KeyT)
	p.WaitText("#gauge-marksman", "")
	p.WaitText("#ammo", "^6$")
	p.KeyDown(input.KeyQ)
	p.Retry("lean", nothing, r.is(func(c *systems.Character) bool { return c.Eye().X > c.Position().X+0.3 }))
	p.KeyUp(input.KeyQ)
	p.Eval(`dispatchEvent(new MouseEvent("mousemove", { movementY: 1000 }))`, nil)
	p.Press(input.KeyB)
	p.WaitText("#smoke", "")
	p.ExpectClean()
}
