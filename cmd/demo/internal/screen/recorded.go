package screen

import (
	"fmt"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/record"
)

// Recorded returns a recording's frame, through the eyes of a player if it is there, without
// its events and kills. It reads the arena's components by name, so one that was made under
// other rules shows whatever the two have in common.
func Recorded(f *record.Frame, follow ecs.ID) *Frame {
	out := &Frame{Board: RecordedBoard(f), Level: f.Level, Rewind: RewindName(f.Rewind), Movers: Movers(level.Recorded(f.Bodies))}
	if f.Missing {
		out.Notice = "Nothing was recorded of this moment."
	}
	for i := range f.Characters {
		c := &f.Characters[i]
		down := c.Stance == components.Down
		out.Characters = append(out.Characters, Character{
			ID: c.ID, Player: c.Player, Team: c.Team, Position: PointOf(c.Position), Yaw: c.Yaw, Down: down, Montage: c.Montage,
		}.with(c))
		if c.Player == follow && follow != 0 {
			if out.Self = (&Self{ID: c.ID, Player: follow, Watched: true, Eye: PointOf(c.Eye), Yaw: c.Yaw, Pitch: c.Pitch}); down {
				out.Self.Death = &Death{}
			}
		}
	}
	for _, p := range f.Projectiles {
		out.Grenades = append(out.Grenades, Grenade{PointOf(p.Position), PointOf(p.Velocity)})
	}
	for _, id := range f.Entities {
		if axis := func(name string) float32 { return field[float32](f, id, "transform", "Position."+name) }; field[int](f, id, "medkit", "Health") > 0 {
			out.Medkits = append(out.Medkits, Point{axis("X"), axis("Y"), axis("Z")})
		}
	}
	return out
}

func field[T int | uint8 | uint16 | float32](f *record.Frame, entity ecs.ID, component, name string) T {
	found, _ := f.Field(entity, component, name)
	return T(found.Value)
}

// RecordedBoard is the Board of Recorded.
func RecordedBoard(f *record.Frame) Board {
	score := arena.Score{Played: field[uint8](f, f.Match, "score", "Played")}
	for team := range score.Kills {
		score.Kills[team] = field[uint8](f, f.Match, "score", fmt.Sprintf("Kills[%d]", team))
		score.Rounds[team] = field[uint8](f, f.Match, "score", fmt.Sprintf("Rounds[%d]", team))
	}
	var players []Player
	for _, p := range f.Players {
		tally := func(name string) uint16 { return field[uint16](f, p.ID, "tally", name) }
		players = append(players, Player{Who{p.ID, p.Name, p.Team}, p.Active, tally("Kills"), tally("Deaths"), tally("Assists")})
	}
	return newBoard(f.Phase, f.PhaseElapsed, score, players)
}

var recordedTypes = map[record.EventKind]string{
	record.CueEvent: "cue", record.ShotEvent: "shot", record.SwingEvent: "swing", record.BurstEvent: "swing", record.ImpactEvent: "blast",
}

// RecordedEvent returns false for an event that the page does not show.
func RecordedEvent(e *record.Event) (Event, bool) {
	kind, ok := recordedTypes[e.Kind]
	return Event{Type: kind, Name: e.Name, Source: e.Source, Target: e.Target, Point: PointOf(e.Point), Detail: e.Hitbox}, ok
}
