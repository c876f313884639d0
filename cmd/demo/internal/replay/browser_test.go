package replay

import (
	"context"
	"fmt"
	"net"
	"regexp"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/internal/test/browser"
	"github.com/afterblow/afterblow/internal/test/demopage"
)

// picture is all that the page shows: its markup, and the canvas's pixels as they are drawn.
const picture = `new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => {
	resolve([["hud", "middle", "east", "deck"].map((id) => document.getElementById(id).outerHTML).join(), document.getElementById("view").toDataURL()]);
})))`

// crowding asks whether a body at each of these depths hides one that is 4 m from the eye.
const crowding = `import("./inspector.js").then(({ inTheWay }) =>
	[[0, 0.5], [0.2, 3], [2.5, 3], [0, 6]].map(([x, z]) => inTheWay([[x, 0, z, x, 1, z, 0.2]], [0, 1, 0], [0, 1, 4])).join())`

func TestReplayInChromiumShowsTheSamePageAtAMomentHoweverItGotThere(t *testing.T) {
	browser.Find(t)
	file, _ := recordBots(t, arena.New(arena.Options{TickRate: 64}), 32*time.Second)
	r := open(t, file)
	var kill screen.Kill
	for at := 0.0; kill.At == 0 && at < 20; at++ {
		if feed := r.at(at, 0).Feed; len(feed) > 0 {
			kill = feed[0]
		}
	}
	url := demopage.Serve(t, func(ctx context.Context, l net.Listener) error { return page.Serve(ctx, l, r) })
	p := demopage.Open(t)
	pause := func(button string) {
		p.Press(input.Space)
		p.WaitText("#pause", button)
	}
	seek := func(second float64) (seen [2]string) {
		tenths := int(second * 10)
		p.Set("#seek", fmt.Sprint((float64(tenths)+0.5)/10))
		p.WaitText("#time", fmt.Sprintf(`^0:%02d\.%d `, tenths/10, tenths%10))
		p.Eval(picture, &seen)
		return seen
	}
	// The first moment has sparks, a line of the feed and a countdown. The second is just into the round.
	moments := []float64{kill.At.Seconds() + 0.1, 25.5}
	p.Load(url)
	pause("Play")
	seek(10)
	p.Set("#follow", fmt.Sprint(kill.Victim.ID))
	p.Retry("follow the victim", func() { seek(moments[0] + 1) }, func() bool { return p.Shows("#death", "Respawn in 2") })
	var first [][2]string
	for i, shown := range [][2]string{{"#feed", regexp.QuoteMeta(kill.Victim.Name) + "$"}, {"#banner", "^Fight$"}} {
		first = append(first, seek(moments[i]))
		if !p.Shows(shown[0], shown[1]) {
			t.Errorf("at %v s, %s has %q", moments[i], shown[0], p.Text(shown[0]))
		}
	}
	if first[0][0] == first[1][0] || first[0][1] == first[1][1] {
		t.Fatal("two moments look the same")
	}
	for i, moment := range moments {
		for way, arrive := range map[string]func(){
			"from the start": func() { seek(0) },
			"from the end":   func() { seek(32) },
			"back, after playing past it": func() {
				seek(moment - 0.3)
				pause("Pause")
				p.Wait(fmt.Sprintf(`document.getElementById("seek").valueAsNumber > %v`, moment+0.3))
				if p.Text("#pause") == "Pause" {
					pause("Play")
				}
			},
		} {
			arrive()
			if seen := seek(moment); seen[0] != first[i][0] {
				t.Errorf("at %v s, %s, the page is\n%s\nand at first it was\n%s", moment, way, seen[0], first[i][0])
			} else if seen[1] != first[i][1] {
				t.Errorf("at %v s, %s, the canvas differs", moment, way)
			}
		}
	}
	if seek(kill.At.Seconds() - 0.2); p.Text("#feed")+p.Text("#banner")+p.Text("#death") != "" {
		t.Errorf("before the first kill the page has %q", p.Text("#middle")+p.Text("#feed"))
	}
	seek(moments[0])
	p.ClickOn("#scores")
	p.WaitText("#roster", "Birch")
	p.ExpectNoOverlap("in a replay")

	// The very first shot is found by its player and its time.
	all := everyShot(t, r, 0)
	oldest := all[len(all)-1]
	p.ClickOn("#inspect-replay")
	p.WaitText("#figures", "Rewound by")
	p.Set("#whose", "0")
	listed := r.summary.Shots
	for _, s := range all {
		if s.Swing { // the sword's hits are listed too
			listed++
		}
	}
	p.WaitText("#shot-count", fmt.Sprintf(" of %d$", listed))
	p.Set("#whose", fmt.Sprint(oldest.Shooter.ID))
	p.Set("#when", "0")
	p.WaitText(fmt.Sprintf(`#shot-list [aria-pressed="true"][value="%d"]`, oldest.ID), fmt.Sprintf(`^0:%02d.*%s`, int(oldest.Time), regexp.QuoteMeta(oldest.Shooter.Name)))
	p.ExpectNoOverlap("in the inspector")
	var hidden string
	if p.Eval(crowding, &hidden); hidden != "true,true,false,false" {
		t.Errorf("of bodies at the eye, before the target, beside it and behind it, these are left out: %s", hidden)
	}
	p.ExpectClean()
}
