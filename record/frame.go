package record

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/recording"
	"github.com/afterblow/afterblow/systems"
)

// Frame is the whole match at a moment, as a client that was sent everything
// would draw it. It never changes, and is the caller's to keep.
type Frame struct {
	Moment history.Moment
	// Missing is true in a Gap, where the frame holds the last snapshot before
	// it, and in a recording that has no snapshot at all.
	Missing bool

	// These are in order of ID. Players includes those who have dropped.
	Entities    []ecs.ID
	Players     []Player
	Characters  []Character
	Projectiles []Projectile
	Bodies      []Body
	// Level is the name of the one being played: see Reader.LevelNamed.
	Level string

	// Match is the match's entity. Elapsed is the time since it began, and
	// PhaseElapsed since its Phase did.
	Match                 ecs.ID
	Phase                 uint8
	Elapsed, PhaseElapsed time.Duration
	CombatOff             bool
	Rewind                systems.RewindMode

	game     *game
	from, to []recording.Row
	fraction float32
}

// Player is one line of the roster.
type Player struct {
	ID ecs.ID
	// Name is a player's own text. Show it as text.
	Name      string
	Team      uint8
	Active    bool
	Character ecs.ID
}

// Projectile is one in flight.
type Projectile struct {
	ID   ecs.ID
	Name string
	// Deflector is the last character to deflect it, or zero.
	Shooter, Deflector ecs.ID
	Generation         components.Generation
	Index              int
	Position, Velocity geom.Vec3
	Radius             float32
}

// Character returns the character with an ID, or nil.
func (f *Frame) Character(id ecs.ID) *Character {
	if i := slices.IndexFunc(f.Characters, func(c Character) bool { return c.ID == id }); i >= 0 {
		return &f.Characters[i]
	}
	return nil
}

// Frame returns the match at a moment. One outside the recording is moved to
// its nearer end. Moments may be asked for in any order.
func (r *Reader) Frame(at history.Moment) (*Frame, error) {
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
	f := &Frame{Moment: at, Missing: true, game: r.game}
	if len(r.index) == 0 {
		return f, nil
	}
	from, to, err := r.around(at.Tick)
	if err != nil {
		return nil, err
	}
	f.Missing = at.Since(history.Moment{Tick: r.index[r.blockAt(at.Tick)].Last}) > 0
	if f.from, f.to = from.Rows, to.Rows; to.Tick != from.Tick {
		f.fraction = at.Since(history.Moment{Tick: from.Tick}) / float32(to.Tick-from.Tick)
	}
	for _, row := range f.from {
		f.Entities = append(f.Entities, row.ID)
		e := f.entity(row.ID)
		if c, ok := e.character(); ok {
			f.Characters = append(f.Characters, c)
		}
		if b, ok := e.body(); ok {
			f.Bodies = append(f.Bodies, b)
		}
		f.addPlayer(&e)
		f.addProjectile(&e)
		if m := e.part("match"); m.def != nil {
			f.Match, f.Phase = row.ID, uint8(m.int("Phase"))
			if i := m.int("Level"); uint64(i) < uint64(len(r.game.Levels)) {
				f.Level = r.game.Levels[i].Name
			}
			f.CombatOff, f.Rewind = m.int("CombatOff") != 0, rewindMode(uint8(m.int("Rewind")))
			f.Elapsed, f.PhaseElapsed = r.duration(at.Tick-uint32(m.int("Began"))), r.duration(at.Tick-uint32(m.int("PhaseBegan")))
		}
	}
	f.placeRiders()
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

func item(array string, i int) string { return array + "[" + strconv.Itoa(i) + "]" }

func (f *Frame) addPlayer(e *entity) {
	p := e.part("player")
	if p.def == nil {
		return
	}
	var raw components.Name
	for i := range raw {
		raw[i] = byte(p.int(item("Name", i)))
	}
	name := raw.String()
	if wire.CheckName(name) != nil {
		name = strconv.QuoteToGraphic(name)
	}
	f.Players = append(f.Players, Player{
		ID: e.from.ID, Name: name, Team: uint8(e.part("identity").int("Team")),
		Active: p.int("Active") != 0, Character: ecs.ID(p.int("Character")),
	})
}

func (f *Frame) addProjectile(e *entity) {
	p := e.part("projectile")
	if p.def == nil || uint64(p.int("Def")) >= uint64(len(f.game.Projectiles)) {
		return
	}
	def, velocity := f.game.Projectiles[p.int("Def")], p.vec("Velocity")
	if r := f.game.revision(p); r != nil {
		def.Gravity, def.Radius = r.Flights[p.int("Def")][0], r.Flights[p.int("Def")][1]
	}
	t := max(f.Moment.Since(history.Moment{Tick: uint32(p.int("Born"))}), 0) / float32(f.game.TickRate)
	origin := p.vec("Origin")
	if p.int("Resting") != 0 {
		t = 0
		if at := e.part("transform"); at.def != nil { // it moves with what it rests on
			origin = geom.Vec3{X: at.blended("Position.X"), Y: at.blended("Position.Y"), Z: at.blended("Position.Z")}
		}
	}
	fall := geom.Vec3{Y: -def.Gravity}.Scale(t)
	f.Projectiles = append(f.Projectiles, Projectile{
		ID: e.from.ID, Name: def.Name, Radius: def.Radius,
		Shooter: ecs.ID(p.int("Shooter")), Generation: components.Generation(p.int("Generation")), Index: int(p.int("Index")),
		Deflector: ecs.ID(p.int("Deflector")), Position: origin.Add(velocity.Add(fall.Scale(0.5)).Scale(t)), Velocity: velocity.Add(fall),
	})
}

// rewindMode reads a stored mode. Every Nth was stored as zero while it was the default.
func rewindMode(stored uint8) systems.RewindMode {
	return cmp.Or(systems.RewindMode(stored), systems.EveryNth)
}
