package record

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/frame"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/framing"
	"github.com/afterblow/afterblow/internal/game/recording"
	"github.com/afterblow/afterblow/systems"
)

// Entry is something that the server told its clients.
type Entry struct {
	Tick uint32
	// To is the only player that was told, or zero.
	To ecs.ID
	// Event is a frame.Cue, Impact, Refusal, Message or Launch. An Impact has a Ray only for a shot,
	// and in a file older than version 6 does not say what came of the blow.
	Event frame.Event
}

func (b *binding) event(e *recording.Event, tickRate int) frame.Event {
	switch e.Kind {
	case wire.EventCue:
		return frame.Cue{Tick: e.Tick, Name: e.Name, Source: e.Source, Generation: e.Generation, Index: e.Index, Point: e.Point}
	case wire.EventLaunch:
		return frame.Launch{Tick: e.Tick, Name: e.Name, Source: e.Source, Generation: e.Generation, Index: e.Index}
	case wire.EventRefusal:
		return frame.Refusal{Tick: e.Tick, Source: e.Source, Ability: e.Name, Reason: e.Reason, Over: e.Over, Generation: e.Generation}
	case wire.EventMessage:
		m := frame.Message{Tick: e.Tick, Name: e.Name, Body: cbor.RawMessage(e.Body)}
		for i := 0; b.declared != nil && i < len(b.declared.Messages); i++ {
			if d := b.declared.Messages[i]; d.Name == e.Name && !d.ToServer && d.Type != nil {
				if body := reflect.New(d.Type); m.Decode(body.Interface()) == nil {
					m.Body = body.Elem().Interface()
				}
			}
		}
		return m
	}
	i := frame.Impact{
		Tick: e.Tick, Kind: framing.AttackKinds[e.Kind], Cause: e.Name, Source: e.Source, Generation: e.Generation, Index: e.Index,
		Target: e.Target, Body: e.Wall, Hitbox: e.Hitbox, Point: e.Point,
	}
	if framing.Outcome(&i, e.Amount, e.Outcome, time.Duration(e.Waited)*time.Second/time.Duration(tickRate)); e.Kind == wire.EventShot {
		i.Ray = geom.Ray{Origin: e.Origin, Dir: e.Point.Sub(e.Origin).Unit()}
	}
	return i
}

// Judgement is one verdict, as systems.World.OnJudge explained it.
type Judgement struct {
	systems.Judgement

	known              bool
	characters, bodies []recording.Span
	placed             []recording.Placed
	poses              []recording.Pose
}

// Events visits the events from one tick to another, both included, in order.
// Ticks wrap, so for all of them pass the Summary's First and Last. An error is
// the last thing that it yields.
func (r *Reader) Events(from, to uint32) iter.Seq2[Entry, error] {
	return entries(r, from, to, func(p *recording.Play) []recording.Event { return p.Events }, func(e *recording.Event) (uint32, Entry) {
		return e.Tick, Entry{e.Tick, e.To, r.event(e, r.summary.TickRate)}
	})
}

// Judgements is Events for judged attacks.
func (r *Reader) Judgements(from, to uint32) iter.Seq2[Judgement, error] {
	stored := entries(r, from, to, func(p *recording.Play) []recording.Judgement { return p.Judgements }, func(j *recording.Judgement) (uint32, Judgement) {
		read := Judgement{j.Judgement, j.Known, j.Characters, j.Bodies, j.Placed, j.Poses}
		read.Mode = framing.RewindMode(uint8(j.Mode))
		return j.Tick, read
	})
	return func(yield func(Judgement, error) bool) {
		for j, err := range stored {
			if err == nil {
				err = r.pose(&j)
			}
			if !yield(j, err) || err != nil {
				return
			}
		}
	}
}

// pose fills in the hitboxes that a file leaves out of a verdict, since its snapshots give them.
func (r *Reader) pose(j *Judgement) error {
	j.Candidates = slices.Clone(j.Candidates)
	posed := map[ecs.ID]*recording.Pose{}
	for i, p := range j.poses {
		posed[p.ID] = &j.poses[i]
	}
	candidates := map[ecs.ID]*systems.Candidate{}
	var present []recording.Span
	for i, c := range j.Candidates {
		if candidates[c.ID] != nil { // which bounds the work, however often a file lists it
			continue
		}
		switch candidates[c.ID] = &j.Candidates[i]; {
		case len(c.Present) > 0:
		case posed[c.ID] != nil:
			present = append(present, recording.Span{ID: c.ID, From: j.Tick - 1, To: j.Tick - 1})
		case r.place(j.Tick)%r.summary.SendEvery == 0:
			present = append(present, recording.Span{ID: c.ID, From: j.Tick, To: j.Tick})
		}
	}
	p, err := r.rebuild(present)
	if err != nil {
		return err
	}
	for _, e := range p.entities {
		e.move(posed[e.from.ID])
	}
	for _, c := range p.characters(map[ecs.ID]geom.Vec3{}) {
		candidates[c.ID].Present = c.Hitboxes(nil)
	}

	drawn := *j
	drawn.characters = nil
	for _, s := range j.characters {
		if c := candidates[s.ID]; c != nil && len(c.Rewound) == 0 {
			drawn.characters = append(drawn.characters, s)
		}
	}
	if j.known {
		rewound, err := r.Drawn(drawn)
		if err != nil {
			return err
		}
		for i := range rewound {
			candidates[rewound[i].ID].Rewound = rewound[i].Hitboxes(nil)
		}
	}
	for _, s := range drawn.characters {
		delete(candidates, s.ID)
	}
	for _, c := range candidates {
		if len(c.Rewound) == 0 {
			c.Rewound = c.Present
		}
	}
	return nil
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
func (r *Reader) Drawn(j Judgement) ([]frame.Character, error) {
	if !j.known {
		f, err := r.Frame(j.Claimed)
		if err != nil || f.Missing {
			return nil, err
		}
		return slices.DeleteFunc(f.Characters, func(c frame.Character) bool { return c.ID == j.Attacker }), nil
	}
	p, err := r.rebuild(j.characters)
	if err != nil {
		return nil, err
	}
	feet := map[ecs.ID]geom.Vec3{}
	for _, c := range j.placed {
		feet[c.ID] = c.Feet
	}
	return p.characters(feet), nil
}

// DrawnBodies is Drawn for the bodies.
func (r *Reader) DrawnBodies(j Judgement) ([]frame.Body, error) {
	if j.known {
		p, err := r.rebuild(j.bodies)
		if err != nil {
			return nil, err
		}
		return p.bodies(), nil
	}
	f, err := r.Frame(j.Claimed)
	if err != nil || f.Missing {
		return nil, err
	}
	return f.Bodies, nil
}

// rebuild finds each of some entities in its own two snapshots.
func (r *Reader) rebuild(spans []recording.Span) (*picture, error) {
	// Looking each tick up once bounds the work, however a file orders them.
	var ticks []uint32
	for _, s := range spans {
		ticks = append(ticks, s.From, s.To)
	}
	slices.SortFunc(ticks, func(a, b uint32) int { return cmp.Compare(r.place(b), r.place(a)) })
	rows, block, held := map[uint32][]recording.Row{}, -1, 0
	for _, tick := range slices.Compact(ticks) {
		if at := r.blockAt(tick); at != block {
			play, err := r.play(at)
			if err != nil {
				return nil, err
			}
			if block, held = at, held+max(play.Size, maxViewBytes/maxViewBlocks); held > maxViewBytes {
				break
			}
		}
		snapshot, _, err := r.around(tick)
		if err != nil {
			return nil, err
		}
		if tick-snapshot.Tick < uint32(r.summary.SendEvery) {
			rows[tick] = snapshot.Rows
		}
	}
	p := &picture{Reader: r}
	for _, s := range spans {
		if e := (span{r.game, rows[s.From], rows[s.To], s.Fraction, s.To - s.From}).entity(s.ID); rows[s.To] != nil && e.from.ID != 0 {
			p.entities = append(p.entities, e)
		}
	}
	return p, nil
}

// These bound the work and the memory of one view. It may reach back much further than a rewind
// does, for a character whose updates have been held back.
const maxViewBlocks, maxViewBytes = 64, 8 * recording.MaxDecoded
