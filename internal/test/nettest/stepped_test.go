package nettest

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// Quiver is a game's own. Only its Draw is ever between two values.
type Quiver struct {
	Arrows float32
	Zoom   float32 `net:"stepped"`
	Draw   float32
}

func TestNobodyReadsAValueBetweenTwoSteps(t *testing.T) {
	g := newGame(64)
	g.KillCam, g.Attributes[2].Initial = 3*time.Second, 20
	g.Components = append(g.Components, ecs.Predicted[Quiver]("quiver").To(ecs.Everyone))
	g.Effects[0].Modifiers = ability.Modifiers{ability.MoveSpeedModifier: 0.5}
	g.Abilities[shield-1].Cost = ability.Amounts{"Ammo": 1, ability.Health: 7.5}
	g.Abilities[shield-1].Do = ability.All{ability.Apply("shield"), ability.Func(func(c ability.Context) {
		*ecs.Get[Quiver](c.Self().Entities(), c.Self().ID()) = Quiver{Arrows: 1, Zoom: 1.5, Draw: 0.5}
	})}
	r := newRig(t, g, match.Config{Settings: afterblow.Settings{MaxSpectators: 1}})
	r.fps = 200
	ann, bob, spectator := r.join("Ann", transport.Link{}), r.join("Bob", transport.Link{}), r.spectate(transport.Link{})
	id, seat := ann.character().ID(), r.prop(geom.Vec3{Z: 9}, 0)
	ecs.Set(r.entities(), seat, components.Body{Radius: 1})
	spectator.Follow(ann.frame.Player)
	r.Advance(time.Second)

	read, blended := map[string]map[string]bool{}, map[string]bool{}
	note := func(who string, f *client.Frame) {
		if f == nil || f.Character(id) == nil {
			return
		}
		q := ecs.Get[Quiver](f.Entities, id)
		blended[who] = blended[who] || q.Draw > 0 && q.Draw < 0.5
		values := map[string]float32{
			"health": f.Character(id).Attribute(ability.Health), "arrows": q.Arrows, "zoom": q.Zoom, "seat": ecs.Get[components.Base](f.Entities, id).Position.Y,
		}
		if who != "an enemy" {
			values["ammunition"], values["speed"] = f.Self.Attribute("Ammo"), f.Self.Modifier(ability.MoveSpeedModifier)
		}
		for what, v := range values {
			if read[who+": "+what] == nil {
				read[who+": "+what] = map[string]bool{}
			}
			read[who+": "+what][fmt.Sprint(v)] = true
		}
	}
	spectator.onFrame = func(f *client.Frame) { note("a spectator", f) }
	bob.onFrame = func(f *client.Frame) { note("an enemy", f); note("a kill-cam", f.Cam) }
	r.Advance(time.Second / 2)
	ann.in.Pressed = Shield
	r.Advance(time.Second / 2)
	ann.character().Attach(systems.Attachment{To: seat, Offset: geom.Vec3{Y: 2}})
	r.Advance(time.Second / 2)
	bob.seat().Replay(ann.character(), 1500*ms)
	r.Advance(2 * time.Second)

	for _, who := range []string{"a spectator", "a kill-cam", "an enemy"} {
		want(t, who+": what glides is blended", blended[who], true)
		for what, steps := range map[string]string{
			"health": "[100 92.5]", "arrows": "[0 1]", "zoom": "[0 1.5]", "seat": "[0 2]", "ammunition": "[19 20]", "speed": "[0.5 1]",
		} {
			if who != "an enemy" || what != "ammunition" && what != "speed" {
				want(t, who+": "+what, fmt.Sprint(slices.Sorted(maps.Keys(read[who+": "+what]))), steps)
			}
		}
	}
}
