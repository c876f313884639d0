package session

import (
	"encoding/json"
	"slices"

	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/systems"
)

var (
	cueStates     = [...]string{client.CueStarted: "started", client.CueConfirmed: "confirmed", client.CueCancelled: "cancelled"}
	rosterChanges = [...]string{systems.Joined: "joined", systems.Left: "left", systems.Dropped: "dropped", systems.Resumed: "resumed", systems.TeamChanged: "team"}
)

func (x *flattener) event(event client.Event) {
	var out layout.Event
	switch e := event.(type) {
	case client.Cue:
		out = layout.Event{
			Kind: layout.EventKindCue, Tick: e.Tick, Name: x.text(e.Name), Detail: x.text(cueStates[e.State]),
			Source: uint32(e.Source), Generation: uint32(e.Generation), Index: uint32(e.Index), Point: layout.Vec3(e.Point),
		}
	case client.Impact:
		out = layout.Event{
			Kind: layout.EventKindImpact, Tick: e.Tick, Name: x.text(e.Cause), Detail: x.text(e.Hitbox), Attack: layout.Attack(e.Kind),
			Source: uint32(e.Source), Generation: uint32(e.Generation), Index: uint32(e.Index), Point: layout.Vec3(e.Point),
			Target: uint32(e.Target), Body: uint32(e.Body), Origin: layout.Vec3(e.Ray.Origin), Amount: e.Amount, Healed: e.Healed,
			Blocked: flag(e.Blocked), Killed: flag(e.Killed), Predicted: flag(e.Predicted),
			Guarded: flag(e.Guarded), Parried: flag(e.Parried), GuardBroken: flag(e.GuardBroken),
		}
	case client.Refusal:
		out = layout.Event{
			Kind: layout.EventKindRefusal, Tick: e.Tick, Name: x.text(e.Ability), Detail: x.text(e.Reason.String()), Generation: uint32(e.Generation), Predicted: flag(e.Local),
		}
	case client.Message:
		// A message holds plain data, and its decoder has refused what is not finite.
		body, _ := json.Marshal(e.Body)
		out = layout.Event{Kind: layout.EventKindMessage, Tick: e.Tick, Name: x.text(e.Name), Detail: x.text(string(body))}
	case client.RosterChange:
		out = layout.Event{Kind: layout.EventKindRoster, Source: uint32(e.Player.ID), Name: x.text(e.Player.Name), Detail: x.text(rosterChanges[e.Change])}
	case client.TagChange:
		out = layout.Event{Kind: layout.EventKindTagGained, Source: uint32(e.Entity), Name: x.text(e.Tag)}
		if x.tags[e.Entity] = slices.DeleteFunc(x.tags[e.Entity], func(t layout.Text) bool { return t == out.Name }); e.Has {
			x.tags[e.Entity] = append(x.tags[e.Entity], out.Name)
		} else {
			out.Kind = layout.EventKindTagLost
		}
	case client.Presence:
		if out = (layout.Event{Kind: layout.EventKindEntered, Source: uint32(e.Entity)}); !e.Present {
			out.Kind = layout.EventKindLeft
			delete(x.tags, e.Entity)
		}
	case client.Teleport:
		out = layout.Event{Kind: layout.EventKindTeleport, Amount: e.Yaw}
	case client.Retune:
		out = layout.Event{Kind: layout.EventKindRetune, Index: uint32(e.Revision)}
	case client.Misprediction:
		if out = (layout.Event{Kind: layout.EventKindMisprediction, Tick: e.Tick, Detail: x.text(e.String())}); e.Stalled {
			out.Name = x.text("stall")
		}
	default:
		return
	}
	x.events = append(x.events, out)
}
