package browser

import (
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

// The mouse's buttons.
const (
	Left  = proto.InputMouseButtonLeft
	Right = proto.InputMouseButtonRight
)

// KeyDown presses a key.
func (p *Page) KeyDown(key input.Key) { p.t.Helper(); p.check(p.tab.Keyboard.Press(key)) }

// KeyUp releases a key.
func (p *Page) KeyUp(key input.Key) { p.t.Helper(); p.check(p.tab.Keyboard.Release(key)) }

// Press presses and releases a key.
func (p *Page) Press(key input.Key) { p.t.Helper(); p.check(p.tab.Keyboard.Type(key)) }

// Type puts text into the focused field.
func (p *Page) Type(text string) { p.t.Helper(); p.check(p.tab.InsertText(text)) }

// MouseMove moves the pointer to a place in the viewport.
func (p *Page) MouseMove(x, y float64) {
	p.t.Helper()
	p.check(p.tab.Mouse.MoveTo(proto.Point{X: x, Y: y}))
}

// MouseDown presses a button where the pointer is.
func (p *Page) MouseDown(b proto.InputMouseButton) { p.t.Helper(); p.check(p.tab.Mouse.Down(b, 1)) }

// MouseUp releases a button.
func (p *Page) MouseUp(b proto.InputMouseButton) { p.t.Helper(); p.check(p.tab.Mouse.Up(b, 1)) }

// Click moves the pointer and clicks the left button.
func (p *Page) Click(x, y float64) {
	p.t.Helper()
	p.MouseMove(x, y)
	p.check(p.tab.Mouse.Click(Left, 1))
}
