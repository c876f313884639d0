package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

// Page is one tab.
type Page struct {
	t    testing.TB
	pipe *pipe
	tab  *rod.Page
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Call runs any DevTools method that has no result.
func (p *Page) Call(method interface{ Call(proto.Client) error }) {
	p.t.Helper()
	p.check(method.Call(p.tab))
}

// Prepare runs a script in each document from now on, before the document's own.
func (p *Page) Prepare(script string) {
	p.t.Helper()
	_, err := p.tab.EvalOnNewDocument(script)
	p.check(err)
}

// Navigate returns once url has loaded.
func (p *Page) Navigate(url string) {
	p.t.Helper()
	p.check(p.tab.Navigate(url))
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
	reply, err := proto.RuntimeEvaluate{Expression: expression, AwaitPromise: true, ReturnByValue: result != nil}.Call(p.tab)
	switch {
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		return fmt.Errorf("%s %s", reply.ExceptionDetails.Text, describe(reply.ExceptionDetails.Exception))
	case result == nil:
		return nil
	case reply.Result.Type == proto.RuntimeRemoteObjectTypeUndefined || reply.Result.UnserializableValue != "":
		return fmt.Errorf("its value is undefined, or is no JSON: %s", describe(reply.Result))
	}
	return reply.Result.Value.Unmarshal(result)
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
	p.Call(proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1})
}

// Screenshot writes the viewport to a file: JPEG if its name says so, or else PNG.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	var request proto.PageCaptureScreenshot
	if ext := filepath.Ext(path); ext == ".jpg" || ext == ".jpeg" {
		request.Format, request.Quality = proto.PageCaptureScreenshotFormatJpeg, new(85)
	}
	image, err := p.tab.Screenshot(false, &request)
	p.check(err)
	p.check(os.WriteFile(path, image, 0o644))
}

// Hide minimises the window: animation frames stop, and timers slow down.
func (p *Page) Hide() {
	p.t.Helper()
	p.check(p.tab.SetWindow(&proto.BrowserBounds{WindowState: proto.BrowserWindowStateMinimized}))
	p.Wait("document.hidden")
}

// Freeze hides the page and stops its timers and callbacks too, as a browser
// does to a tab long hidden.
func (p *Page) Freeze() {
	p.t.Helper()
	p.Hide()
	p.Call(proto.PageSetWebLifecycleState{State: proto.PageSetWebLifecycleStateStateFrozen})
}

// Show undoes Hide and Freeze.
func (p *Page) Show() {
	p.t.Helper()
	p.Call(proto.PageSetWebLifecycleState{State: proto.PageSetWebLifecycleStateStateActive})
	p.check(p.tab.SetWindow(&proto.BrowserBounds{WindowState: proto.BrowserWindowStateNormal}))
	p.Wait("!document.hidden")
}
