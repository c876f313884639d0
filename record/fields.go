package record

import (
	"iter"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/internal/game/recording"
)

// span is the two snapshots that a frame lies between. It is a recording's frame.ByName.
type span struct {
	game     *game
	from, to []recording.Row
	fraction float32
	ticks    uint32 // between the two
}

func (s span) Field(entity ecs.ID, component, name string) (frame.Field, bool) {
	p := s.entity(entity).part(component)
	i, ok := p.names[name]
	if !ok {
		return frame.Field{}, false
	}
	return p.field(i), true
}

func (s span) Has(entity ecs.ID, component string) bool {
	return s.entity(entity).part(component).def != nil
}

func (s span) Fields(entity ecs.ID) iter.Seq[frame.Field] {
	return func(yield func(frame.Field) bool) {
		e := s.entity(entity)
		for component := range s.game.Components {
			p := e.partAt(component)
			for i := range p.from {
				if !yield(p.field(i)) {
					return
				}
			}
		}
	}
}

// entity is one between two snapshots. If it is absent, its mask is empty.
type entity struct {
	game     *game
	from, to recording.Row
	fraction float32
	ticks    uint32
}

// entity holds the first snapshot where nothing may be blended.
func (s span) entity(id ecs.ID) *entity {
	e := &entity{s.game, recording.Find(s.from, id), recording.Find(s.to, id), s.fraction, s.ticks}
	if t := e.part("transform"); e.to.Mask.Empty() || t.int("Teleports") != t.next().int("Teleports") {
		e.to, e.fraction, e.ticks = e.from, 0, 0
	}
	return e
}

// move applies a pose, if there is one, to an entity that stands at one snapshot.
func (e *entity) move(pose *recording.Pose) {
	if pose == nil {
		return
	}
	e.from.Values = slices.Clone(e.from.Values)
	for _, c := range pose.Moves {
		if c.Field < len(e.from.Values) {
			e.from.Values[c.Field] += c.By
		}
	}
	e.to = e.from
}

// part is one component of an entity. Whatever the entity, or the game that was
// recorded, lacks reads as zero.
type part struct {
	def      *recording.Component // nil if the entity lacks it
	names    map[string]int
	from, to []int64
	fraction float32
}

func (e *entity) part(component string) part {
	if i, ok := e.game.components[component]; ok {
		return e.partAt(i)
	}
	return part{}
}

func (e *entity) partAt(i int) part {
	def := &e.game.Components[i]
	if !e.from.Mask.Has(i) {
		return part{}
	}
	values := func(row recording.Row) []int64 { return row.Values[e.game.Width(row.Mask.Below(i)):][:len(def.Fields)] }
	p := part{def: def, names: e.game.fields[i], from: values(e.from), fraction: e.fraction}
	if p.to = p.from; e.to.Mask.Has(i) {
		p.to = values(e.to)
	}
	return p
}

// next returns the part as of the second snapshot.
func (p part) next() part {
	p.from = p.to
	return p
}

func (p part) field(i int) frame.Field {
	def := &p.def.Fields[i]
	f := frame.Field{Component: p.def.Name, Name: def.Name}
	switch def.Type {
	case recording.Float, recording.Angle:
		x, y := float32(float32(p.from[i])*def.Step), float32(float32(p.to[i])*def.Step)
		if x != y && !p.renamed() {
			x = def.Blending.Between(x, y, p.fraction, def.Type == recording.Angle)
		}
		f.Value = float64(x)
	case recording.Unsigned:
		f.Int, f.Value = p.from[i], float64(uint64(p.from[i]))
	default:
		f.Int, f.Value = p.from[i], float64(p.from[i])
	}
	return f
}

// renamed reports whether the component comes to name another entity, across which nothing is blended.
func (p part) renamed() bool {
	for i := 0; p.fraction > 0 && i < len(p.from); i++ {
		if p.def.Fields[i].Type == recording.Entity && p.from[i] != p.to[i] {
			return true
		}
	}
	return false
}

// int reads the first snapshot, and blended reads between the two.

func (p part) int(name string) int64 {
	if i, ok := p.names[name]; ok {
		return p.from[i]
	}
	return 0
}

func (p part) blended(name string) float32 {
	if i, ok := p.names[name]; ok {
		return float32(p.field(i).Value)
	}
	return 0
}
