package page

import (
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/systems"
)

// frameOf returns a client's frame, which is Ready, without its events.
func frameOf(game *afterblow.Game, f *client.Frame) *frame {
	out := &frame{Board: boardOf(f), Movers: moversOf(level.Drawn(nil, f))}
	if state := ecs.Get[components.MatchState](f.Entities, f.Match); state != nil {
		out.Rewind = modeName(systems.RewindMode(state.Rewind))
	}
	for i := range f.Characters {
		c := &f.Characters[i]
		out.Characters = append(out.Characters, character{
			ID: c.ID, Player: c.Player, Team: c.Team, Position: pointOf(c.Position), Yaw: c.Yaw, Down: c.Stance == components.Down, Montage: c.Montage,
		}.with(c))
	}
	for _, p := range f.Projectiles {
		out.Grenades = append(out.Grenades, pointOf(p.Position))
	}
	for id := range ecs.Each[arena.Medkit](f.Entities) {
		if t := ecs.Get[components.Transform](f.Entities, id); t != nil {
			out.Medkits = append(out.Medkits, pointOf(t.Position))
		}
	}
	if f.Self != nil {
		out.Self = selfOf(game, f.Self)
		out.Self.Eye = pointOf(f.Eye)
	}
	return out
}

// posed is a character of a client's frame, or of a recording's.
type posed interface {
	Attribute(string) float32
	Has(string) bool
	Hitboxes([]geom.Capsule) []geom.Capsule
	Socket(string) (geom.Capsule, bool)
}

// with fills in what takes a call to learn.
func (c character) with(p posed) character {
	socket := func(name string) *capsule {
		if s, ok := p.Socket(name); ok {
			return new(capsuleOf(s))
		}
		return nil
	}
	c.Health, c.Body, c.Sword, c.Rifle = p.Attribute(ability.Health), capsulesOf(p.Hitboxes(nil)), socket("weapon"), socket("rifle")
	c.Tags = slices.DeleteFunc(slices.Clone(drawnTags), func(tag string) bool { return !p.Has(tag) })
	return c
}

func selfOf(game *afterblow.Game, c *systems.Character) *self {
	s := &self{ID: c.ID(), Yaw: c.Input().Yaw, Pitch: c.Input().Pitch, Ammo: new(c.Attribute(arena.Ammo))}
	for i := range game.Abilities {
		g := c.Cooldown(game.Abilities[i].Name)
		s.Gauges = append(s.Gauges, gauge{game.Abilities[i].Name, g.Charges, g.Fraction, g.Remaining.Seconds()})
	}
	for i := range game.Effects {
		stacks, left := c.Effect(game.Effects[i].Name)
		if left == ability.Endless {
			left = 0
		}
		if stacks > 0 {
			s.Effects = append(s.Effects, effect{game.Effects[i].Name, stacks, left.Seconds()})
		}
	}
	if now, ok := c.Casting(); ok {
		s.Cast = &cast{now.Ability, now.Progress}
	}
	if step, ok := c.Combo(); ok {
		s.Combo = &combo{step.Section, step.Progress, step.Opens, step.Closes, step.Buffered, step.Hit}
	}
	return s
}

var attackTypes = map[systems.AttackKind]string{
	systems.ShotAttack: "shot", systems.SwingAttack: "swing", systems.BurstAttack: "swing", systems.ProjectileAttack: "blast",
}

// eventOf returns false for an event that the page does not show.
func eventOf(e client.Event) (event, bool) {
	switch e := e.(type) {
	case client.Impact:
		return event{
			Type: attackTypes[e.Kind], Name: e.Cause, Source: e.Source, Target: e.Target,
			Point: pointOf(e.Point), Detail: e.Hitbox, Predicted: e.Predicted,
		}, true
	case client.Cue:
		return event{Type: "cue", Name: e.Name, Source: e.Source, Point: pointOf(e.Point)}, e.State == client.CueStarted
	case client.Refusal:
		why := e.Reason.String()
		if e.Over != "" {
			why += " (" + strings.TrimPrefix(e.Over, "State.") + ")"
		}
		return event{Type: "refusal", Name: e.Ability, Detail: why, Predicted: e.Local}, true
	case client.Teleport:
		return event{Type: "teleport", Yaw: e.Yaw}, true
	case client.Message:
		kill, ok := e.Body.(arena.Kill)
		return killEvent(kill), ok
	}
	return event{}, false
}

func killEvent(k arena.Kill) event {
	return event{Type: "kill", Name: k.Cause, Source: k.Killer, Target: k.Victim, Detail: k.Hitbox}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func nettedOf(s client.Stats) *netted {
	return &netted{
		RTT: milliseconds(s.RTT), SendWait: milliseconds(s.SendWait), ServerWait: milliseconds(s.ServerWait), DrawWait: milliseconds(s.DrawWait),
		Corrections: s.Corrections,
		Packets:     s.PacketsSent, Lost: s.PacketsLost, Up: s.BytesSent, Down: s.BytesReceived,
	}
}

func hitboxNames(rig *anim.Rig) []string {
	names := []string{}
	if rig == nil {
		return names
	}
	for _, h := range rig.Hitboxes() {
		names = append(names, h.Name)
	}
	return names
}
