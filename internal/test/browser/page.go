package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// Page is one tab.
type Page struct {
	t       testing.TB
	pipe    *pipe
	session string
	x, y    float64 // the pointer
	buttons int     // those held, as MouseEvent.buttons
}

// Call runs any DevTools method, and decodes its reply into result unless that is nil.
func (p *Page) Call(method string, params Params, result any) {
	p.t.Helper()
	if err := p.pipe.call(p.session, method, params, result); err != nil {
		p.t.Fatalf("%s: %v", method, err)
	}
}

// Navigate returns once url has loaded.
func (p *Page) Navigate(url string) {
	p.t.Helper()
	var result struct{ ErrorText string }
	p.Call("Page.navigate", Params{"url": url}, &result)
	if result.ErrorText != "" {
		p.t.Fatalf("opening %s: %s", url, result.ErrorText)
	}
	p.Wait(`document.readyState === "complete"`)
}

// Eval runs JavaScript, awaits it if it is a promise, and decodes its value as
// JSON into result unless that is nil.
func (p *Page) Eval(expression string, result any) {
	p.t.Helper()
	if err := p.eval(expression, result); err != nil {
		p.t.Fatalf("evaluating %s: %v", expression, err)
	}
}

func (p *Page) eval(expression string, result any) error {
	var reply struct {
		Result           object
		ExceptionDetails *exception
	}
	params := Params{"expression": expression, "awaitPromise": true, "returnByValue": result != nil}
	if err := p.pipe.call(p.session, "Runtime.evaluate", params, &reply); err != nil {
		return err
	}
	switch {
	case reply.ExceptionDetails != nil:
		return reply.ExceptionDetails
	case result == nil:
		return nil
	case reply.Result.Value == nil:
		return fmt.Errorf("its value is undefined, or is no JSON: %s", reply.Result)
	}
	return json.Unmarshal(reply.Result.Value, result)
}

// Wait polls a JavaScript expression until it is truthy, for up to Patience.
// One that throws counts as not yet true.
func (p *Page) Wait(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(Patience); ; time.Sleep(25 * time.Millisecond) {
		var met bool
		err := p.eval("(async () => !!await ("+condition+"))()", &met)
		if met {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("waited %v for %s\nlast error: %v\nthe page's errors: %q", Patience, condition, err, p.Errors())
		}
	}
}

// Errors returns the console's errors, failed loads and uncaught exceptions so far.
func (p *Page) Errors() []string {
	p.pipe.mu.Lock()
	defer p.pipe.mu.Unlock()
	return slices.Clone(p.pipe.errors)
}

// Resize sets the viewport, in CSS pixels.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	p.Call("Emulation.setDeviceMetricsOverride", Params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

// Screenshot writes the viewport to a file: JPEG if its name says so, or else PNG.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	params := Params{"format": "png"}
	if ext := filepath.Ext(path); ext == ".jpg" || ext == ".jpeg" {
		params = Params{"format": "jpeg", "quality": 85}
	}
	var image struct{ Data []byte }
	p.Call("Page.captureScreenshot", params, &image)
	if err := os.WriteFile(path, image.Data, 0o644); err != nil {
		p.t.Fatal(err)
	}
}

// Hide minimises the window: animation frames stop, and timers slow down.
func (p *Page) Hide() {
	p.t.Helper()
	p.setWindow("minimized")
	p.Wait("document.hidden")
}

// Freeze hides the page and stops its timers and callbacks too, as a browser
// does to a tab long hidden.
func (p *Page) Freeze() {
	p.t.Helper()
	p.Hide()
	p.Call("Page.setWebLifecycleState", Params{"state": "frozen"}, nil)
}

// Show undoes Hide and Freeze.
func (p *Page) Show() {
	p.t.Helper()
	p.Call("Page.setWebLifecycleState", Params{"state": "active"}, nil)
	p.setWindow("normal")
	p.Wait("!document.hidden")
}

func (p *Page) setWindow(state string) {
	p.t.Helper()
	var window struct{ WindowID int }
	p.Call("Browser.getWindowForTarget", nil, &window)
	p.Call("Browser.setWindowBounds", Params{"windowId": window.WindowID, "bounds": Params{"windowState": state}}, nil)
}
