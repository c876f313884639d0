package screen

import (
	"fmt"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/ecs"
)

// Self is the character whose eyes and HUD the page shows.
type Self struct {
	ID     ecs.ID `json:"id"`
	Player ecs.ID `json:"player"`
	// Watched is true if it is someone else's view: a spectator's, a kill-cam's or a replay's.
	Watched bool     `json:"watched"`
	Eye     Point    `json:"eye"`
	Yaw     float32  `json:"yaw"`
	Pitch   float32  `json:"pitch"`
	Death   *Death   `json:"death,omitzero"`
	Ammo    *float32 `json:"ammo,omitzero"`
	Gauges  []Gauge  `json:"gauges,omitzero"`
	Effects []Effect `json:"effects,omitzero"`
	Cast    *Meter   `json:"cast,omitzero"`
	Combo   *Meter   `json:"combo,omitzero"`
}

// Effect is one that is on the character.
type Effect struct {
	Name   string `json:"name"`
	Stacks int    `json:"stacks"`
	// Left is zero for one that does not end.
	Left float64 `json:"left"`
}

// Meter is a cast, or a step of a combo with its window for the next press.
type Meter struct {
	Name     string  `json:"name"`
	Progress float32 `json:"progress"`
	Opens    float32 `json:"opens"`
	Closes   float32 `json:"closes"`
	Buffered bool    `json:"buffered"`
}

func selfOf(f *client.Frame) *Self {
	c := f.Self
	s := &Self{
		ID: c.ID(), Player: f.Player, Eye: PointOf(f.Eye), Yaw: c.Input().Yaw, Pitch: c.Input().Pitch,
		Ammo: new(c.Attribute(arena.Ammo)), Gauges: Gauges(f),
	}
	if watched := f.Character(f.Watched); watched != nil {
		s.Watched, s.Yaw, s.Pitch = true, watched.Yaw, watched.Pitch
	}
	if !c.Alive() {
		s.Death = &Death{Left: arena.RespawnAfter.Seconds()}
	}
	for i := range f.Game.Effects {
		stacks, left := c.Effect(f.Game.Effects[i].Name)
		if left == ability.Endless {
			left = 0
		}
		if stacks > 0 {
			s.Effects = append(s.Effects, Effect{f.Game.Effects[i].Name, stacks, left.Seconds()})
		}
	}
	if cast, ok := c.Casting(); ok {
		s.Cast = &Meter{Name: cast.Ability, Progress: cast.Progress}
		if c.Has(arena.Guarding) {
			s.Cast = &Meter{Name: "Guard: stamina", Progress: c.Attribute(arena.Stamina) / arena.FullStamina}
		}
	}
	if step, ok := c.Combo(); ok {
		s.Combo = &Meter{fmt.Sprint("Swing ", step.Length), step.Progress, step.Opens, step.Closes, step.Buffered}
		if step.Section == heavy {
			s.Combo.Name = "Heavy finisher"
		}
	}
	return s
}
