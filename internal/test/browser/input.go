package browser

import "strings"

// KeyDown presses the key with a KeyboardEvent.code, such as "KeyW", "Digit1" or "Space".
func (p *Page) KeyDown(code string) { p.t.Helper(); p.key("keyDown", code) }

// KeyUp releases a key.
func (p *Page) KeyUp(code string) { p.t.Helper(); p.key("keyUp", code) }

// Press presses and releases a key.
func (p *Page) Press(code string) { p.t.Helper(); p.KeyDown(code); p.KeyUp(code) }

// Type puts text into the focused field.
func (p *Page) Type(text string) { p.t.Helper(); p.Call("Input.insertText", Params{"text": text}, nil) }

// The browser's own reactions, such as moving the focus, go by these numbers.
var virtualKeys = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Space": 32,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
}

func (p *Page) key(event, code string) {
	p.t.Helper()
	key, text, virtual := code, "", virtualKeys[code]
	switch {
	case strings.HasPrefix(code, "Key"), strings.HasPrefix(code, "Digit"):
		key = strings.ToLower(code[len(code)-1:])
		text, virtual = key, int(code[len(code)-1])
	case code == "Space":
		key, text = " ", " "
	case code == "Enter":
		text = "\r"
	case !strings.HasPrefix(code, "Arrow"):
		key = strings.TrimSuffix(strings.TrimSuffix(code, "Left"), "Right")
	}
	p.Call("Input.dispatchKeyEvent", Params{"type": event, "code": code, "key": key, "text": text, "windowsVirtualKeyCode": virtual}, nil)
}

// Button is a mouse button.
type Button int

// The buttons, as the bits of MouseEvent.buttons.
const (
	Left  Button = 1
	Right Button = 2
)

// MouseMove moves the pointer to a place in the viewport.
func (p *Page) MouseMove(x, y float64) {
	p.t.Helper()
	p.x, p.y = x, y
	p.mouse("mouseMoved", Button(p.buttons&-p.buttons), 0)
}

// MouseDown presses a button where the pointer is.
func (p *Page) MouseDown(b Button) {
	p.t.Helper()
	p.buttons |= int(b)
	p.mouse("mousePressed", b, 1)
}

// MouseUp releases a button.
func (p *Page) MouseUp(b Button) {
	p.t.Helper()
	p.buttons &^= int(b)
	p.mouse("mouseReleased", b, 1)
}

// Click moves the pointer and clicks the left button.
func (p *Page) Click(x, y float64) {
	p.t.Helper()
	p.MouseMove(x, y)
	p.MouseDown(Left)
	p.MouseUp(Left)
}

func (p *Page) mouse(event string, b Button, clicks int) {
	p.t.Helper()
	name := [...]string{0: "none", Left: "left", Right: "right"}[b]
	p.Call("Input.dispatchMouseEvent", Params{"type": event, "x": p.x, "y": p.y, "button": name, "buttons": p.buttons, "clickCount": clicks}, nil)
}
