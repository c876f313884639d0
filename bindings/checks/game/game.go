// Package game is the shooting range that bindings/check plays in each language.
package game

import (
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/level"
	"github.com/afterblow/afterblow/systems"
)

// The buttons.
const (
	Fire ability.Button = 1 << iota
	// Crash makes the rules panic, on the client that presses it.
	Crash
	// Hang makes them never return, and Abort ends the whole process.
	Hang
	Abort
)

// Tally is on each player.
type Tally struct{ Pings int16 }

// Ping is answered by a Pong with the same text, and "replay" by a kill-cam too.
type (
	Ping struct{ Text string }
	Pong Ping
)

// New returns the game. It has no use for a host's data.
func New([]byte) (*afterblow.Game, error) {
	left, right := geom.AxisAngle(geom.Vec3{Z: 1}, 0.4), geom.AxisAngle(geom.Vec3{Z: 1}, -0.4)
	rig, err := anim.Build(anim.Def{
		Joints: []anim.Joint{{Name: "trunk", Parent: -1, Translation: geom.Vec3{Y: 0.8}}, {Name: "head", Translation: geom.Vec3{Y: 0.8}}},
		Clips: []anim.Clip{{Name: "sway", Tracks: []anim.Track{{
			Property: anim.Rotation, Times: []float32{0, 0.5, 1}, Values: []float32{0, 0, left.Z, left.W, 0, 0, right.Z, right.W, 0, 0, left.Z, left.W},
		}}}},
		Hitboxes: []anim.Shape{{Name: "trunk", B: geom.Vec3{Y: 0.4}, Radius: 0.25}, {Name: "head", Joint: 1, Radius: 0.15}},
		Graph:    anim.Graph{States: []anim.Node{{Name: "swaying", Samples: []anim.Sample{{}}}}},
	})
	return &afterblow.Game{
		Name: "range", KillCam: time.Second, Kinds: []afterblow.Kind{{Name: "dummy", Rig: rig}},
		Abilities: []ability.Def{
			{Name: "rifle", Button: Fire, Repeat: true, Cooldown: ability.Cooldown{Time: 100 * time.Millisecond}, Do: ability.Shot{Spread: 0.015}},
			{Name: "crash", Button: Crash, Do: ability.Func(func(c ability.Context) { ecs.Get[Tally](c.Self().Entities(), c.Self().ID()).Pings++ })},
			{Name: "hang", Button: Hang, Do: ability.Func(func(ability.Context) { time.Sleep(time.Hour) })},
			{Name: "abort", Button: Abort, Do: ability.Func(func(ability.Context) {
				go panic("on another goroutine")
				time.Sleep(time.Hour)
			})},
		},
		Levels: []level.Def{{Name: "range", FileNodes: map[string]int{"body:crate.001": 7}, Nodes: []level.Node{
			{Name: "body:crate.001", Position: geom.Vec3{Z: -20}, Body: &components.Body{Radius: 1}},
			{Name: "made in Go", Position: geom.Vec3{Z: -25}, Body: &components.Body{Radius: 1}},
		}}},
		Components: []ecs.Component{ecs.Replicated[Tally]("tally")},
		Messages:   []afterblow.Message{afterblow.ToServer[Ping]("ping"), afterblow.ToClient[Pong]("pong")},
		Systems:    []systems.System{{Name: "range", Server: shootingRange}},
	}, err
}

// shootingRange has one target, who runs in a circle.
func shootingRange(w *systems.World) func() {
	target := w.SpawnCharacter(systems.Spawn{Position: geom.Vec3{Z: 10}})
	w.OnRoster(func(p *systems.Player, change systems.RosterChange) {
		if change == systems.Joined {
			ecs.Set(w.Entities(), p.ID(), Tally{})
			w.SpawnCharacter(systems.Spawn{Player: p})
		}
	})
	systems.OnMessage(w, func(p *systems.Player, m Ping) {
		ecs.Get[Tally](w.Entities(), p.ID()).Pings++
		if systems.Send(w, p, Pong(m)); m.Text == "replay" {
			p.Replay(target, time.Second)
		}
	})
	return func() { target.Drive(ability.Input{Forward: 1, Yaw: 2 * float32(w.Elapsed().Seconds())}) }
}
