// Package demopage drives the demo's page in a browser, for tests.
package demopage

import (
	"context"
	"fmt"
	"net"
	"sync"
	"testing"

	"github.com/afterblow/afterblow/internal/test/browser"
)

// Tab is the demo's page in Chromium.
type Tab struct {
	*browser.Page
	t *testing.T
}

// Serve returns the URL of a server, which runs until the test ends.
func Serve(t *testing.T, serve func(context.Context, net.Listener) error) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := serve(t.Context(), l); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(serving.Wait)
	return "http://" + l.Addr().String()
}

// Open starts a browser with an empty tab.
func Open(t *testing.T) Tab {
	p := Tab{browser.Open(t, "about:blank"), t}
	p.Coarse(1280, 720)
	p.Prepare(unhurried)
	return p
}

// unhurried rests between animation frames, since drawing in software would take every core.
const unhurried = `{
	const request = requestAnimationFrame, waiting = [];
	window.requestAnimationFrame = (f) => waiting.push(f) === 1 && setTimeout(request, 60, (time) => waiting.splice(0).forEach((f) => f(time)));
}`

// Load returns once the page has drawn a frame.
func (p Tab) Load(url string) Tab {
	p.t.Helper()
	p.Navigate(url)
	p.WaitText("#phase", ".")
	return p
}

// In reports whether the page is in a state.
func (p Tab) In(state string) func() bool {
	return func() bool { return p.Shows(fmt.Sprintf("body[data-state=%s]", state), "") }
}

// Play takes the pointer.
func (p Tab) Play() {
	p.t.Helper()
	p.Retry("play", func() {
		if p.In("paused")() {
			p.ClickOn("#play")
		}
	}, p.In("playing"))
}

// Pause frees the pointer. Esc would, but a browser takes that key from a real keyboard only.
func (p Tab) Pause() {
	p.t.Helper()
	p.Eval("document.exitPointerLock()", nil)
	p.WaitText("#play", "")
}

// ExpectClean fails if the console has errors, or a player's name has become markup.
func (p Tab) ExpectClean() {
	p.t.Helper()
	var images int
	if p.Eval("document.images.length", &images); images > 0 {
		p.t.Error("a player's name became markup")
	}
	if errs := p.Errors(); len(errs) > 0 {
		p.t.Errorf("the console has errors: %q", errs)
	}
}

const overlaps = `{
	const panels = [...document.querySelectorAll("#score, #under > *, #vitals, #kit, #ammo, .column > *, body > .panel")]
		.filter((e) => e.checkVisibility() && e.textContent.trim()).map((e) => [e.id, e.getBoundingClientRect()]);
	panels.flatMap(([id, a], i) => [
		...(a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight ? [id + " and the edge"] : []),
		...panels.slice(0, i).filter(([, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom).map(([other]) => id + " and " + other),
	])
}`

// ExpectNoOverlap fails if one panel covers another, or one of some selectors is not shown, in a window of any of several shapes.
func (p Tab) ExpectNoOverlap(when string, shown ...string) {
	p.t.Helper()
	for _, size := range [][2]int{{640, 900}, {960, 950}, {800, 800}, {1024, 768}, {1152, 720}, {900, 560}, {1160, 720}, {1280, 720}} {
		p.Coarse(size[0], size[1])
		p.Wait(fmt.Sprintf("innerWidth === %d && innerHeight === %d", size[0], size[1]))
		var found []string
		if p.Eval(overlaps, &found); len(found) > 0 {
			p.t.Errorf("%s, at %d by %d, these overlap: %q", when, size[0], size[1], found)
		}
		for _, selector := range shown {
			if !p.Shows(selector, "") {
				p.t.Errorf("%s, at %d by %d, %s is not shown", when, size[0], size[1], selector)
			}
		}
	}
}
