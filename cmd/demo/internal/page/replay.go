package page

import (
	"fmt"
	"math"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/level"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/record"
)

// Replay shows a recording. It reads the arena's components by name, so one
// made under other rules shows whatever the two have in common.
type Replay struct {
	reader   *record.Reader
	summary  record.Summary
	level    *geom.Mesh // nil if none was recorded
	hitboxes []string

	// shown is the tick of the last frame, and shots are those last listed.
	shown uint32
	shots *Casebook
}

// NewReplay returns a show of a recording, which must stay open.
func NewReplay(reader *record.Reader) (*Replay, error) {
	r := &Replay{reader: reader, summary: reader.Summary(), hitboxes: []string{}, shots: &Casebook{}}
	if kinds := reader.Schema().Kinds; len(kinds) > 0 {
		r.hitboxes = hitboxNames(reader.Rig(kinds[0]))
	}
	vertices, indices := reader.Level()
	if len(indices) == 0 {
		return r, nil
	}
	var err error
	r.level, err = geom.NewMesh(vertices, indices)
	return r, err
}

func (r *Replay) setup() setup {
	ground := level.Arena
	if r.level != nil && r.level.Hash() == level.Yard.Mesh().Hash() {
		ground = level.Yard
	}
	s := newSetup("replay", ground, r.hitboxes)
	s.Seconds = r.summary.Duration.Seconds()
	if r.summary.CutShort {
		s.Notice = "This recording was cut short."
	}
	// A recording has a level's triangles, and not its materials or its paint.
	if r.level != nil && r.level.Hash() != ground.Mesh().Hash() {
		s.Solids = s.Solids[:1]
		floor := &s.Solids[0]
		floor.Triangles = nil
		vertices, indices := r.reader.Level()
		for _, i := range indices {
			floor.Triangles = append(floor.Triangles, pointOf(vertices[i]))
		}
	}
	return s
}

func (r *Replay) leave() {}

func (r *Replay) answer(q *request) *reply {
	ticks, fraction := math.Modf(min(max(q.At, 0), r.summary.Duration.Seconds()) * float64(r.summary.TickRate))
	at := history.Moment{Tick: r.summary.First + uint32(ticks), Fraction: float32(fraction)}
	var out reply
	var err error
	switch {
	case q.List:
		r.shots, err = r.shotsBefore(at.Tick, q.Follow)
		out.Shots = r.shots.list()
	case q.Shot != 0:
		out.Shot = r.shots.explain(q.Shot)
	case q.Draw:
		out.Frame, err = r.frame(at, q.Follow)
	default:
		return nil
	}
	if err != nil {
		out.Frame = &frame{Notice: err.Error()}
	}
	return &out
}

func (r *Replay) frame(at history.Moment, follow ecs.ID) (*frame, error) {
	f, err := r.reader.Frame(at)
	if err != nil {
		return nil, err
	}
	field := func(entity ecs.ID, component, name string) float64 {
		found, _ := f.Field(entity, component, name)
		return found.Value
	}
	out := &frame{Rewind: modeName(f.Rewind), Movers: moversOf(recorded(f.Bodies))}
	if f.Missing {
		out.Notice = "Nothing was recorded of this moment."
	}
	out.setPhase(f.Phase, f.PhaseElapsed)
	for team := range out.Kills {
		out.Kills[team] = uint8(field(f.Match, "score", fmt.Sprintf("Kills[%d]", team)))
		out.Rounds[team] = uint8(field(f.Match, "score", fmt.Sprintf("Rounds[%d]", team)))
	}
	for _, p := range f.Players {
		tally := func(name string) uint16 { return uint16(field(p.ID, "tally", name)) }
		out.Players = append(out.Players, player{p.ID, p.Name, p.Team, p.Active, tally("Kills"), tally("Deaths"), tally("Assists")})
	}
	out.rank()
	for i := range f.Characters {
		c := &f.Characters[i]
		out.Characters = append(out.Characters, character{
			ID: c.ID, Player: c.Player, Team: c.Team, Position: pointOf(c.Position), Yaw: c.Yaw, Down: c.Stance == components.Down, Montage: c.Montage,
		}.with(c))
		if c.Player == follow && follow != 0 {
			out.Self = &self{ID: c.ID, Eye: pointOf(c.Eye), Yaw: c.Yaw, Pitch: c.Pitch}
		}
	}
	for _, p := range f.Projectiles {
		out.Grenades = append(out.Grenades, pointOf(p.Position))
	}
	for _, id := range f.Entities {
		if axis := func(name string) float32 { return float32(field(id, "transform", "Position."+name)) }; field(id, "medkit", "Health") > 0 {
			out.Medkits = append(out.Medkits, point{axis("X"), axis("Y"), axis("Z")})
		}
	}
	out.Events, err = r.eventsUpTo(at.Tick)
	return out, err
}

func recorded(bodies []record.Body) (all []level.Body) {
	for _, b := range bodies {
		all = append(all, level.Body{ID: b.ID, Position: b.Position, Rotation: b.Rotation, Collider: b.Collider, Mesh: b.Mesh})
	}
	return all
}

var recordedTypes = map[record.EventKind]string{
	record.CueEvent: "cue", record.ShotEvent: "shot", record.SwingEvent: "swing", record.BurstEvent: "swing", record.ImpactEvent: "blast",
}

// eventsUpTo returns those since the last frame, or none after a seek.
func (r *Replay) eventsUpTo(tick uint32) (events []event, _ error) {
	from := r.shown + 1
	r.shown = tick
	if passed := history.Since(tick, from); passed < 0 || passed > r.summary.TickRate {
		return nil, nil
	}
	for e, err := range r.reader.Events(from, tick) {
		if err != nil {
			return nil, err
		}
		var kill arena.Kill
		if kind, ok := recordedTypes[e.Kind]; ok {
			events = append(events, event{
				Type: kind, Name: e.Name, Source: e.Source, Target: e.Target, Point: pointOf(e.Point), Detail: e.Hitbox,
				Age: float64(history.Since(tick, e.Tick)) / float64(r.summary.TickRate),
			})
		} else if e.Kind == record.MessageEvent && e.Name == "kill" && e.Decode(&kill) == nil {
			events = append(events, killEvent(kill))
		}
	}
	return events, nil
}
