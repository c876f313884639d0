package screen

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// Of returns a client's frame, which is Ready, or a recording's, without its events and kills.
func Of(f *client.Frame) *Frame {
	out := &Frame{Board: BoardOf(f), Level: f.Level, Rewind: RewindName(f.Rewind), Movers: Movers(f.Bodies), Props: Props(f.Bodies)}
	out.Swords = arena.Spars(f.Entities, f.Match)
	for i := 0; out.Shop && i < len(arena.Perks); i++ {
		out.Perks = append(out.Perks, perkNote(f.Game, arena.Perks[i]))
	}
	if f.Missing {
		out.Notice = "Nothing was recorded of this moment."
	}
	if s := ecs.Get[arena.Sight](f.Entities, f.Match); s != nil {
		out.Sight = !s.Off
	}
	for i := range f.Characters {
		out.Characters = append(out.Characters, characterOf(&f.Characters[i]))
	}
	for _, p := range f.Projectiles {
		out.Grenades = append(out.Grenades, Grenade{p.Name, PointOf(p.Position), PointOf(p.Velocity)})
	}
	type medkit struct {
		Medkit *arena.Medkit
		At     *components.Transform
	}
	for m := range ecs.NewQuery[medkit](f.Entities).ByID() {
		out.Medkits = append(out.Medkits, PointOf(m.At.Position))
	}
	if c := f.Character(f.Watched); f.Self != nil {
		out.Self = selfOf(f)
	} else if c != nil { // a recording has no gauges
		if out.Self = (&Self{ID: c.ID, Player: c.Player, Watched: true, Eye: PointOf(c.Eye), Yaw: c.Yaw, Pitch: c.Pitch}); c.Stance == components.Down {
			out.Self.Death = &Death{}
		}
	}
	return out
}

// BoardOf is the Board of Of.
func BoardOf(f *client.Frame) Board {
	var players []Player
	for _, p := range slices.Concat(f.Players, f.Dropped) {
		t := cmp.Or(ecs.Get[arena.Tally](f.Entities, p.ID), &arena.Tally{})
		players = append(players, Player{Who{p.ID, p.Name, p.Team}, p.Active, t.Kills, t.Deaths, t.Assists})
	}
	b := newBoard(f.Phase, f.PhaseElapsed, *cmp.Or(ecs.Get[arena.Score](f.Entities, f.Match), &arena.Score{}), players)
	if h := ecs.Get[arena.Horde](f.Entities, f.Match); h != nil {
		b.against(h, f.PhaseElapsed)
	}
	return b
}

var attackTypes = map[systems.AttackKind]string{
	systems.ShotAttack: "shot", systems.SwingAttack: "swing", systems.BurstAttack: "swing", systems.ProjectileAttack: "blast",
}

// Defence puts into words what a guard made of a blow, or returns "".
func Defence(guarded, parried, broken bool) string {
	switch {
	case parried:
		return "parried"
	case guarded:
		return "guarded"
	case broken:
		return "guard broken"
	}
	return ""
}

// EventOf returns false for an event that the page does not show.
func EventOf(e client.Event) (Event, bool) {
	switch e := e.(type) {
	case client.Impact:
		return Event{
			Type: attackTypes[e.Kind], Name: e.Cause, Source: e.Source, Target: e.Target,
			Point: PointOf(e.Point), Detail: e.Hitbox, Predicted: e.Predicted, Defence: Defence(e.Guarded, e.Parried, e.GuardBroken),
		}, attackTypes[e.Kind] != "" && e.Cause != arena.Canister
	case client.Cue:
		return Event{Type: "cue", Name: e.Name, Source: e.Source, Point: PointOf(e.Point)}, e.State == client.CueStarted
	case client.Refusal:
		if !e.Local {
			return Refusal(e.Ability, why(e.Reason, e.Over)+", said the server"), true
		}
		return Refusal(e.Ability, why(e.Reason, e.Over)), true
	case client.Teleport:
		return Event{Type: "teleport", Yaw: e.Yaw}, true
	case client.Message:
		no, ok := e.Body.(arena.NoSale)
		return Event{Type: "refusal", Detail: no.Why}, ok
	}
	return Event{}, false
}
