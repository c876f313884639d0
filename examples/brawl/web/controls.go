//go:build js

package main

import (
	"syscall/js"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/examples/brawl/rules"
	"github.com/afterblow/afterblow/geom"
)

// On the screen, X is to the right and Z is down. Keys are named by position,
// so WASD is in the same place on any layout.
var (
	directions = map[string]geom.Vec3{
		"KeyW": {Z: -1}, "KeyA": {X: -1}, "KeyS": {Z: 1}, "KeyD": {X: 1},
		"ArrowUp": {Z: -1}, "ArrowLeft": {X: -1}, "ArrowDown": {Z: 1}, "ArrowRight": {X: 1},
	}
	buttons = map[string]ability.Button{"Space": rules.Slam, "Mouse": rules.Throw}
)

// controls is the keyboard and the mouse.
type controls struct {
	down    map[string]bool
	pressed ability.Button // since the last frame, so that a quick tap counts
	x, y    float32        // the pointer, in CSS pixels from the middle of the window
}

func newControls() *controls {
	c := &controls{down: map[string]bool{}}
	press := func(key string) {
		c.down[key] = true
		c.pressed |= buttons[key]
	}
	listen(window, "keydown", func(e js.Value) {
		if !e.Get("repeat").Bool() && !e.Get("target").Equal(element("shout")) {
			press(e.Get("code").String())
		}
	})
	listen(window, "keyup", func(e js.Value) { delete(c.down, e.Get("code").String()) })
	listen(element("floe"), "mousedown", func(e js.Value) {
		if e.Get("button").Int() == 0 {
			press("Mouse")
		}
	})
	listen(window, "mouseup", func(js.Value) { delete(c.down, "Mouse") })
	listen(window, "mousemove", func(e js.Value) {
		c.x = float32(e.Get("clientX").Float() - window.Get("innerWidth").Float()/2)
		c.y = float32(e.Get("clientY").Float() - window.Get("innerHeight").Float()/2)
	})
	// A key that comes up in another window is never heard of.
	listen(window, "blur", func(js.Value) { clear(c.down) })
	return c
}

// input faces the pointer and skates the way that the keys say, whatever the facing.
func (c *controls) input(s *scene) ability.Input {
	in := ability.Input{Pressed: c.pressed}
	c.pressed = 0
	var heading geom.Vec3
	for key := range c.down {
		heading = heading.Add(directions[key])
		in.Held |= buttons[key]
	}
	in.Yaw, _ = geom.Vec3{X: c.x, Z: c.y}.Scale(1 / s.zoom).Sub(s.self).Angles()
	in.SetHeading(heading)
	return in
}

// onShout makes Enter open the text box, and Enter again hand over what it holds.
func onShout(f func(text string)) {
	box := element("shout")
	box.Set("maxLength", rules.MaxShout)
	listen(window, "keydown", func(e js.Value) {
		if e.Get("key").String() != "Enter" || e.Get("isComposing").Bool() {
			return
		}
		if !e.Get("target").Equal(box) {
			box.Call("focus")
			return
		}
		if text := box.Get("value").String(); text != "" {
			f(text)
		}
		box.Set("value", "")
		box.Call("blur")
	})
}
