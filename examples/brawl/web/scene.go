//go:build js

package main

import (
	"math"
	"slices"
	"syscall/js"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/examples/brawl/rules"
	"github.com/afterblow/afterblow/geom"
)

const (
	ink    = "#14273a"
	shadow = "#14273a30"
	snow   = "#ffffff"
	beak   = "#ffa62b"
	danger = "#e5484d"
)

var scarves = []string{"#f2555a", "#2fa66a", "#9b6bf2", "#f5b014", "#2b8cf0", "#f06fb5", "#12b5b0"}

// colour goes by the order of joining, which every page agrees on.
func colour(f *client.Frame, player ecs.ID) string {
	earlier := 0
	for _, p := range slices.Concat(f.Players, f.Dropped) {
		if p.ID < player {
			earlier++
		}
	}
	return scarves[earlier%len(scarves)]
}

// scene draws the floe from above, in metres.
type scene struct {
	canvas, pen js.Value
	zoom        float32   // CSS pixels to a metre
	self        geom.Vec3 // where the own penguin was last drawn
	ripples     []ripple
	shouts      map[ecs.ID]shout
	// reach is each character's in the frame before, since a slam has spent
	// its rush by the time that its cue is seen.
	reach map[ecs.ID]float32
}

type ripple struct {
	at     geom.Vec3
	radius float32
	colour string
	began  time.Time
}

type shout struct {
	text  string
	until time.Time
}

func newScene() *scene {
	canvas := element("floe")
	return &scene{
		canvas: canvas, pen: canvas.Call("getContext", "2d"), zoom: 1,
		shouts: map[ecs.ID]shout{}, reach: map[ecs.ID]float32{},
	}
}

func (s *scene) draw(f *client.Frame) {
	now := time.Now()
	s.react(f, now)
	s.fit()
	s.floe(f)
	s.ripples = slices.DeleteFunc(s.ripples, func(r ripple) bool { return now.Sub(r.began) > 400*time.Millisecond })
	for _, r := range s.ripples {
		age := float32(now.Sub(r.began).Seconds() / 0.4)
		s.pen.Set("globalAlpha", 1-age)
		s.ring(r.at, r.radius*min(1, 0.4+2*age), 1, 0.14, r.colour)
	}
	s.pen.Set("globalAlpha", 1)

	clear(s.reach)
	for i := range f.Characters {
		if c := &f.Characters[i]; !c.Has(ability.Dead) {
			s.character(f, c)
		}
	}
	for _, ball := range f.Projectiles {
		s.oval(ball.Position.X+0.1, ball.Position.Z+0.25, 0.25, 0.22, shadow)
		s.oval(ball.Position.X, ball.Position.Z, 0.25, 0.25, snow)
		s.ring(ball.Position, 0.25, 1, 0.05, "#6fa3c4")
	}
	for _, p := range slices.Concat(f.Players, f.Dropped) {
		if c := f.Character(p.Character); c != nil && !c.Has(ability.Dead) {
			if !p.Active {
				p.Name += " (away)"
			}
			s.caption(c.Position, 1.35, p.Name, ink, snow)
			if said := s.shouts[p.ID]; now.Before(said.until) {
				s.caption(c.Position, -1.2, said.text, snow, ink)
			}
		}
	}
}

// react turns the frame's events into things to draw for a while.
func (s *scene) react(f *client.Frame, now time.Time) {
	for _, event := range f.Events {
		switch e := event.(type) {
		case client.Cue:
			if e.State == client.CueStarted {
				s.ripples = append(s.ripples, ripple{e.Point, s.reach[e.Source], "#2b8cf0", now})
			}
		case client.Impact:
			if !e.Predicted && e.Target != 0 {
				s.ripples = append(s.ripples, ripple{e.Point, 0.8, beak, now})
			}
		case client.TagChange:
			if c := f.Character(e.Entity); c != nil && e.Tag == ability.Dead && e.Has {
				s.ripples = append(s.ripples, ripple{c.Position, 1.6, snow, now})
			}
		case client.Message:
			if m, ok := e.Body.(rules.Shouted); ok {
				s.shouts[m.Player] = shout{m.Text, now.Add(4 * time.Second)}
			}
		case client.RosterChange:
			delete(s.shouts, e.Player.ID)
		}
	}
}

// fit clears the canvas and centres the floe in the window.
func (s *scene) fit() {
	width, height, density := window.Get("innerWidth").Float(), window.Get("innerHeight").Float(), window.Get("devicePixelRatio").Float()
	if w, h := int(width*density), int(height*density); w != s.canvas.Get("width").Int() || h != s.canvas.Get("height").Int() {
		s.canvas.Set("width", w)
		s.canvas.Set("height", h)
	}
	zoom := min(width, height) / (2*rules.FloeRadius + 2.5)
	s.zoom = float32(zoom)
	s.pen.Call("reset")
	s.pen.Call("setTransform", zoom*density, 0, 0, zoom*density, width*density/2, height*density/2)
	s.pen.Set("lineCap", "round")
}

func (s *scene) floe(f *client.Frame) {
	swell, _ := geom.SinCos(float32(f.Elapsed.Seconds()))
	s.ring(geom.Vec3{Z: 0.2}, rules.FloeRadius+0.6+0.15*swell, 1, 0.12, "#ffffff28")
	s.oval(0, 0.4, rules.FloeRadius, rules.FloeRadius, "#7db7d8")
	s.oval(0, 0, rules.FloeRadius, rules.FloeRadius, "#f4fbff")
	s.oval(0, 0, rules.FloeRadius-0.6, rules.FloeRadius-0.6, "#d9eefa")
	s.pen.Call("save")
	for i := range 14 { // old skate marks
		n := float32(i)
		s.pen.Call("rotate", 2.4)
		s.ring(geom.Vec3{X: 2 + 0.33*n}, 2+float32(i%3), 0.16, 0.05, "#ffffffb0")
	}
	s.pen.Call("restore")

	// The hole takes the colour of whoever has it alone.
	anglers, rim := 0, "#9cc6df"
	for _, c := range f.Characters {
		if c.Player != 0 && c.Position.Len() < rules.HoleRadius {
			anglers, rim = anglers+1, colour(f, c.Player)
		}
	}
	if anglers > 1 {
		rim = ink
	}
	s.oval(0, 0, rules.HoleRadius, rules.HoleRadius, "#c4e2f4")
	s.ring(geom.Vec3{}, rules.HoleRadius, 1, 0.14, rim)
	s.oval(0, 0, 0.9, 0.9, "#7db7d8")
	s.oval(0, 0.08, 0.82, 0.8, "#17587f")
	s.pen.Call("save")
	s.pen.Call("rotate", 1.5*f.Elapsed.Seconds())
	s.oval(0, 0.42, 0.26, 0.11, beak)
	s.oval(0.29, 0.42, 0.06, 0.14, beak)
	s.pen.Call("restore")
}

func (s *scene) character(f *client.Frame, c *client.Character) {
	var rush rules.Rush
	if r := ecs.Get[rules.Rush](f.Entities, c.ID); r != nil {
		rush = *r
	}
	s.reach[c.ID] = rush.Reach()
	if c.Has("State.Rearing") {
		s.oval(c.Position.X, c.Position.Z, rush.Reach(), rush.Reach(), danger+"50")
	} else if rush.Level > 0 && c.Player != 0 {
		s.oval(c.Position.X, c.Position.Z, rush.Reach(), rush.Reach(), colour(f, c.Player)+"24")
	}
	if c.Player == f.Player && f.Self != nil {
		s.self = c.Position
		s.ring(c.Position, 0.82, 1-f.Self.Cooldown("slam").Fraction, 0.1, colour(f, c.Player))
	}

	// In a body's own space it faces down the screen.
	s.pen.Call("save")
	s.pen.Call("translate", c.Position.X, c.Position.Z)
	if c.Kind == "walrus" {
		s.oval(0.08, 0.2, 0.95, 0.95, shadow)
		s.pen.Call("rotate", -c.Yaw)
		s.oval(0, -0.92, 0.48, 0.2, "#6e4b3a")
		s.oval(0, 0.15, 1.1, 0.22, "#6e4b3a")
		s.oval(0, 0, 0.78, rules.WalrusRadius, "#94684f")
		s.pair(0.17, 0.98, 0.09, 0.33, "#6e4b3a")
		s.pair(0.17, 0.98, 0.06, 0.3, "#fff3d6")
		s.pair(0.17, 0.66, 0.23, 0.18, "#c9a184")
		s.pair(0.27, 0.33, 0.07, 0.07, ink)
	} else {
		s.oval(0.06, 0.16, 0.56, 0.56, shadow)
		s.pen.Call("rotate", -c.Yaw)
		s.oval(0, -0.03, 0.7, 0.15, ink)
		s.oval(0, 0, rules.PenguinRadius, rules.PenguinRadius, ink)
		s.oval(0, 0.06, 0.42, 0.42, colour(f, c.Player))
		s.oval(0, 0.54, 0.1, 0.19, beak)
		s.oval(0, 0.16, 0.31, 0.31, ink)
		s.pair(0.13, 0.28, 0.1, 0.11, snow)
		s.pair(0.12, 0.31, 0.045, 0.045, ink)
	}
	s.pen.Call("restore")
}

func (s *scene) oval(x, y, rx, ry float32, fill string) {
	s.pen.Set("fillStyle", fill)
	s.pen.Call("beginPath")
	s.pen.Call("ellipse", x, y, rx, ry, 0, 0, 2*math.Pi)
	s.pen.Call("fill")
}

func (s *scene) pair(x, y, rx, ry float32, fill string) {
	s.oval(-x, y, rx, ry, fill)
	s.oval(x, y, rx, ry, fill)
}

// ring strokes a share of a circle, clockwise from the top.
func (s *scene) ring(at geom.Vec3, radius, share, width float32, stroke string) {
	s.pen.Set("strokeStyle", stroke)
	s.pen.Set("lineWidth", width)
	s.pen.Call("beginPath")
	s.pen.Call("arc", at.X, at.Z, radius, -math.Pi/2, (2*share-0.5)*math.Pi)
	s.pen.Call("stroke")
}

// caption writes outlined text, at one size whatever the zoom.
func (s *scene) caption(at geom.Vec3, below float32, text, fill, outline string) {
	s.pen.Call("save")
	s.pen.Call("translate", at.X, at.Z+below)
	s.pen.Call("scale", 1/s.zoom, 1/s.zoom)
	s.pen.Set("font", "600 13px system-ui, sans-serif")
	s.pen.Set("textAlign", "center")
	s.pen.Set("lineJoin", "round")
	s.pen.Set("lineWidth", 4)
	s.pen.Set("strokeStyle", outline)
	s.pen.Set("fillStyle", fill)
	s.pen.Call("strokeText", text, 0, 0)
	s.pen.Call("fillText", text, 0, 0)
	s.pen.Call("restore")
}
