package record

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/game/recording"
	"github.com/afterblow/afterblow/systems"
)

// EventKind tells what an Event's fields mean.
type EventKind uint8

// The kinds of event. Later releases may add more.
const (
	CueEvent     EventKind = iota // the cue Name, at Point
	LaunchEvent                   // the projectile Name was launched
	RefusalEvent                  // the server refused the ability Name, for Reason, over the tag or attribute Over
	ShotEvent                     // a ray of the ability Name went from Origin to Point
	SwingEvent                    // a swing of the ability Name hit at Point
	BurstEvent                    // a burst of the ability Name hit at Point
	ImpactEvent                   // the projectile Name stopped at Point
	MessageEvent                  // the game's message Name: see Event.Decode
	EffectEvent                   // the effect Name hurt or healed at Point
	HurtEvent                     // systems.World.Hurt, for the cause Name, hit at Point
)

// Event is something that the server told its clients.
type Event struct {
	Tick uint32
	Kind EventKind
	Name string
	// Source is the character that acted, and Target the one that it hit, if
	// any. To is the only player that was told, or zero.
	Source, Target, To ecs.ID
	// Body is the one that was hit, if any.
	Body          ecs.ID
	Generation    components.Generation
	Index         int
	Hitbox        string
	Origin, Point geom.Vec3
	Reason        ability.Reason
	Over          string

	body []byte
}

// Decode reads a message into what v points to: a struct, whose fields are
// matched by name, or a map[string]any. Fields that only one side has are skipped.
func (e *Event) Decode(v any) error {
	if err := cbor.Unmarshal(e.body, v); err != nil {
		return fmt.Errorf("record: the message %q at tick %d: %w", e.Name, e.Tick, err)
	}
	return nil
}

// Judgement is one verdict, as systems.World.OnJudge explained it.
type Judgement struct {
	systems.Judgement

	sighted        bool
	sights, bodies []recording.Sight
	riders         []recording.Rider
}

// Events visits the events from one tick to another, both included, in order.
// Ticks wrap, so for all of them pass the Summary's First and Last. An error is
// the last thing that it yields.
func (r *Reader) Events(from, to uint32) iter.Seq2[Event, error] {
	return entries(r, from, to, func(p *recording.Play) []recording.Event { return p.Events }, func(e *recording.Event) (uint32, Event) {
		return e.Tick, Event{
			Tick: e.Tick, Kind: EventKind(e.Kind), Name: e.Name, Source: e.Source, Target: e.Target, To: e.To, Body: e.Wall,
			Generation: e.Generation, Index: e.Index, Hitbox: e.Hitbox, Origin: e.Origin, Point: e.Point,
			Reason: e.Reason, Over: e.Over, body: e.Body,
		}
	})
}

// Judgements is Events for judged attacks.
func (r *Reader) Judgements(from, to uint32) iter.Seq2[Judgement, error] {
	return entries(r, from, to, func(p *recording.Play) []recording.Judgement { return p.Judgements }, func(j *recording.Judgement) (uint32, Judgement) {
		read := Judgement{j.Judgement, j.Sighted, j.Sights, j.Bodies, j.Riders}
		read.Mode = rewindMode(uint8(j.Mode))
		return j.Tick, read
	})
}

func entries[E, T any](r *Reader, from, to uint32, list func(*recording.Play) []E, convert func(*E) (uint32, T)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		// The tick that two blocks share has entries in both.
		for i := r.blockAt(from - 1); i < len(r.index) && r.place(r.index[i].First) <= r.place(to); i++ {
			play, err := r.play(i)
			if err != nil {
				yield(*new(T), err)
				return
			}
			all := list(play)
			for k := range all {
				tick, v := convert(&all[k])
				if r.place(tick) >= r.place(from) && r.place(tick) <= r.place(to) && !yield(v, nil) {
					return
				}
			}
		}
	}
}

// Drawn returns the other characters as an attacker's screen showed them, in
// order of ID, to set beside a candidate's Rewound and Present capsules.
//
// They are rebuilt from the very snapshots that the attacker had, lost ones and
// all, so they have the same bits as on its screen. If the server clamped the
// view, or the attacker had no client, or for a projectile, they are those of
// the Frame at the Claimed moment. Any whose snapshots lie in a Gap are left out.
func (r *Reader) Drawn(j Judgement) ([]Character, error) {
	if !j.sighted {
		f, err := r.Frame(j.Claimed)
		if err != nil || f.Missing {
			return nil, err
		}
		return slices.DeleteFunc(f.Characters, func(c Character) bool { return c.ID == j.Attacker }), nil
	}
	drawn, err := rebuild(r, j.sights, (*entity).character)
	feet := map[ecs.ID]geom.Vec3{}
	for _, rider := range j.riders {
		feet[rider.ID] = rider.Feet
	}
	for i := range drawn {
		if at, rides := feet[drawn[i].ID]; rides {
			drawn[i].moveTo(at)
		}
	}
	return drawn, err
}

// DrawnBodies is Drawn for the bodies.
func (r *Reader) DrawnBodies(j Judgement) ([]Body, error) {
	if j.sighted {
		return rebuild(r, j.bodies, (*entity).body)
	}
	f, err := r.Frame(j.Claimed)
	if err != nil || f.Missing {
		return nil, err
	}
	return f.Bodies, nil
}

// rebuild draws each of some entities between its own two snapshots.
func rebuild[T any](r *Reader, sights []recording.Sight, draw func(*entity) (T, bool)) ([]T, error) {
	// Looking each tick up once bounds the work, however a file orders them.
	var ticks []uint32
	for _, s := range sights {
		ticks = append(ticks, s.From, s.To)
	}
	slices.SortFunc(ticks, func(a, b uint32) int { return cmp.Compare(r.place(b), r.place(a)) })
	rows, blocks := map[uint32][]recording.Row{}, map[int]bool{}
	for _, tick := range slices.Compact(ticks) {
		if blocks[r.blockAt(tick)] = true; len(blocks) > maxViewBlocks {
			break
		}
		snapshot, _, err := r.around(tick)
		if err != nil {
			return nil, err
		}
		if tick-snapshot.Tick < uint32(r.summary.SendEvery) {
			rows[tick] = snapshot.Rows
		}
	}
	var drawn []T
	for _, s := range sights {
		e := r.game.between(s.ID, rows[s.From], rows[s.To], s.Fraction)
		if c, ok := draw(&e); ok && rows[s.To] != nil {
			drawn = append(drawn, c)
		}
	}
	return drawn, nil
}

// maxViewBlocks bounds the memory that one view holds on to. At four seconds,
// it is several times what a rewind reaches back.
const maxViewBlocks = 8
