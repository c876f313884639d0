package browser

import (
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// Text returns that of the first element that a selector matches.
func (p *Page) Text(selector string) (text string) {
	p.t.Helper()
	p.Eval(fmt.Sprintf("document.querySelector(%q).textContent", selector), &text)
	return text
}

// WaitText waits until an element is shown, with text that matches a regular expression.
func (p *Page) WaitText(selector, pattern string) {
	p.t.Helper()
	p.Wait(shows(selector, pattern))
}

func shows(selector, pattern string) string {
	return fmt.Sprintf(`((e) => { if (e.checkVisibility() && new RegExp(%q).test(e.textContent)) return true; throw new Error("it has: " + e.textContent) })(document.querySelector(%q))`,
		pattern, selector)
}

// Shows reports whether an element is shown now, with text that matches a regular expression.
func (p *Page) Shows(selector, pattern string) bool {
	return p.eval(shows(selector, pattern), nil) == nil
}

// Retry acts, and again every two seconds, until something is true. It is for an input that
// a starved machine may lose.
func (p *Page) Retry(what string, act func(), done func() bool) {
	p.t.Helper()
	for deadline, next := time.Now().Add(Patience), time.Now(); ; time.Sleep(25 * time.Millisecond) {
		if !time.Now().Before(next) {
			act()
			next = time.Now().Add(2 * time.Second)
		}
		if done() {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("tried for %v to %s\nthe page's errors: %q", Patience, what, p.Errors())
		}
	}
}

// Set gives a slider or a menu a value, as a drag or a choice does.
func (p *Page) Set(selector, value string) {
	p.t.Helper()
	p.Eval(fmt.Sprintf(`{ const e = document.querySelector(%q); e.value = %q; for (const type of ["input", "change"]) e.dispatchEvent(new Event(type)) }`, selector, value), nil)
}

// ClickOn clicks the middle of an element, once it is shown.
func (p *Page) ClickOn(selector string) {
	p.t.Helper()
	p.WaitText(selector, "")
	var at [2]float64
	p.Eval(fmt.Sprintf(`{ const r = document.querySelector(%q).getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }`, selector), &at)
	p.Click(at[0], at[1])
}

// Coarse lays the page out at a size, and draws it with a sixteenth of the pixels, which
// software can keep up with.
func (p *Page) Coarse(width, height int) {
	p.t.Helper()
	p.Call(proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 0.25})
}
