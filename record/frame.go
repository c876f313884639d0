package record

import (
	"slices"
	"sort"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/game/framing"
	"github.com/afterblow/afterblow/internal/game/recording"
)

// Frame returns the match at a moment, as a spectator who flies free would draw it. A moment
// outside the recording is moved to its nearer end, and they may be asked for in any order. The
// frame is the caller's to keep. Its Entities hold the game's own components only after [Reader.For].
func (r *Reader) Frame(at history.Moment) (*frame.Frame, error) {
	s := &r.summary
	switch {
	case r.place(at.Tick) < 0:
		at = history.Moment{Tick: s.First}
	case r.place(at.Tick) >= r.place(s.Last):
		at = history.Moment{Tick: s.Last}
	case at.Fraction > 0:
		at.Fraction = min(at.Fraction, 1)
	default:
		at.Fraction = 0
	}
	f := &frame.Frame{Ready: len(r.index) > 0, Moment: at, Missing: true, Game: r.declared, Spectator: true, Past: true}
	between := span{game: r.game}
	if f.Ready {
		from, to, err := r.around(at.Tick)
		if err != nil {
			return nil, err
		}
		f.Missing = at.Since(history.Moment{Tick: r.index[r.blockAt(at.Tick)].Last}) > 0
		if between.from, between.to, between.ticks = from.Rows, to.Rows, to.Tick-from.Tick; between.ticks != 0 {
			between.fraction = at.Since(history.Moment{Tick: from.Tick}) / float32(between.ticks)
		}
	}
	p := &picture{Reader: r}
	for _, row := range between.from {
		p.entities = append(p.entities, between.entity(row.ID))
	}
	var err error
	if f.Entities, err = r.world(p.entities); err != nil {
		return nil, err
	}
	f.ByName, f.Characters, f.Bodies = between, p.characters(nil), p.bodies()
	for i := range f.Characters {
		framing.Resolve(&f.Characters[i], f.Entities)
	}
	for _, e := range p.entities {
		if flight := ecs.Get[components.Projectile](f.Entities, e.from.ID); flight != nil && int(flight.Def) < len(r.game.Projectiles) {
			f.Projectiles = append(f.Projectiles, r.game.projectile(f, e, flight))
		}
	}
	// A projectile that can be shot down is drawn as a projectile.
	f.Bodies = slices.DeleteFunc(f.Bodies, func(b frame.Body) bool { return ecs.Get[components.Projectile](f.Entities, b.ID) != nil })
	framing.Match(f, s.TickRate, r.game.names.Levels, nil, nil)
	return f, nil
}

// around returns the last snapshot at or before a tick, and the next, or the
// same again before a gap and at the end.
func (r *Reader) around(tick uint32) (from, to *recording.Snapshot, err error) {
	block := r.blockAt(tick)
	play, err := r.play(block)
	if err != nil {
		return nil, nil, err
	}
	all := play.Snapshots
	i := max(sort.Search(len(all), func(i int) bool { return r.place(all[i].Tick) > r.place(tick) })-1, 0)
	switch {
	case i+1 < len(all):
		return &all[i], &all[i+1], nil
	case block+1 == len(r.index) || r.index[block+1].First != r.index[block].Last:
		return &all[i], &all[i], nil
	}
	if play, err = r.play(block + 1); err != nil {
		return nil, nil, err
	}
	return &all[i], &play.Snapshots[0], nil
}

func (g *game) projectile(f *frame.Frame, e *entity, flight *components.Projectile) frame.Projectile {
	def := g.Projectiles[flight.Def]
	if r := g.revision(e.part("projectile")); r != nil {
		def.Gravity, def.Radius = r.Flights[flight.Def][0], r.Flights[flight.Def][1]
	}
	origin, t := flight.Origin, max(f.Moment.Since(history.Moment{Tick: flight.Born}), 0)/float32(g.TickRate)
	if flight.Resting {
		t = 0
		if at := ecs.Get[components.Transform](f.Entities, e.from.ID); at != nil { // it moves with what it rests on
			origin = at.Position
		}
	}
	fall := geom.Vec3{Y: -def.Gravity}.Scale(t)
	p := framing.Projectile(e.from.ID, flight, origin.Add(flight.Velocity.Add(fall.Scale(0.5)).Scale(t)), flight.Velocity.Add(fall))
	p.Name, p.Radius = def.Name, def.Radius
	return p
}
