package recording

import (
	"math"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/systems"
)

// A block of play is a run of entries, each a kind, a tick counted from the
// block's first, and a body. It begins with a snapshot and needs no other block.
const (
	snapshotEntry = 1 + iota
	eventEntry
	judgementEntry
	poseEntry
)

const maxItems = 1 << 16

// Play is a decoded block of play.
type Play struct {
	Snapshots  []Snapshot
	Events     []Event
	Judgements []Judgement
	// Size is the memory that it takes.
	Size int
}

// storedKinds is the kinds of event that a file holds, by its own numbers for them.
var storedKinds = []wire.EventKind{
	wire.EventCue, wire.EventLaunch, wire.EventRefusal, wire.EventShot, wire.EventSwing,
	wire.EventBurst, wire.EventImpact, wire.EventMessage, wire.EventEffect, wire.EventHurt,
}

// Event is an event with its names resolved.
type Event struct {
	Tick               uint32
	Kind               wire.EventKind
	Name               string
	Source, Target, To ecs.ID
	// Wall is the body that was hit.
	Wall          ecs.ID
	Generation    components.Generation
	Index         int
	Hitbox        string
	Origin, Point geom.Vec3
	Amount        int32 // as in a wire.Event
	Outcome       wire.Outcome
	Waited        uint32
	Reason        ability.Reason
	Over          string
	Body          []byte
}

func (e *Event) code(c *coder) {
	stored := max(slices.Index(storedKinds, e.Kind), 0)
	number(c, "an event's kind", &stored, len(storedKinds)-1)
	e.Kind = storedKinds[stored]
	c.text(&e.Name)
	word(c, &e.Source)
	word(c, &e.To)
	word(c, &e.Generation)
	number(c, "an index", &e.Index, math.MaxInt32)
	switch e.Kind {
	case wire.EventCue:
		c.vec(&e.Point)
	case wire.EventRefusal:
		number(c, "a reason", &e.Reason, math.MaxUint8)
		c.text(&e.Over)
	case wire.EventShot, wire.EventSwing, wire.EventBurst, wire.EventImpact, wire.EventEffect, wire.EventHurt:
		word(c, &e.Target)
		c.text(&e.Hitbox)
		if c.vec(&e.Point); e.Kind == wire.EventShot {
			c.vec(&e.Origin)
		}
		if c.since(3) {
			word(c, &e.Wall)
		}
		if c.since(6) {
			amount := uint32(zigzag(int64(e.Amount)))
			number(c, "an amount", &amount, math.MaxUint32)
			e.Amount = int32(unzigzag(uint64(amount)))
			number(c, "an outcome", &e.Outcome, 2*wire.Capped-1)
		}
		if c.since(7) {
			word(c, &e.Waited)
		}
	case wire.EventMessage:
		c.bytes(&e.Body)
	}
	// Twice, for the spare room of the list that it is read into.
	c.spend(2 * int(unsafe.Sizeof(*e)))
}

// Judgement is a verdict, and the snapshots that its attacker drew.
type Judgement struct {
	systems.Judgement
	// Known is false where the server does not know what was drawn.
	Known              bool
	Characters, Bodies []Span
	Placed             []Placed
	// Poses stand in for the candidates' Present capsules, where the tick has no snapshot that gives them.
	Poses []Pose
}

// Pose is how a character's row differs from that of the last snapshot, in what its hitboxes follow from.
type Pose struct {
	ID    ecs.ID
	Moves []Move
}

// Move is added to one of a row's Values.
type Move struct {
	Field int
	By    int64
}

// Placed is where a character was drawn that was not between its two records: on its base, or past the second.
type Placed struct {
	ID   ecs.ID
	Feet geom.Vec3
}

// Span is a character or a body drawn between the snapshots of two ticks.
type Span struct {
	ID       ecs.ID
	From, To uint32
	Fraction float32
}

func (j *Judgement) code(c *coder) {
	number(c, "an attack's kind", &j.Kind, math.MaxUint8)
	word(c, &j.Attacker)
	word(c, &j.Generation)
	number(c, "an index", &j.Index, math.MaxInt32)
	c.text(&j.Cause)
	number(c, "a rewind mode", &j.Mode, math.MaxUint8)
	c.moment(&j.Claimed)
	c.moment(&j.Viewed)
	number(c, "a clamp", &j.Clamp, math.MaxUint8)
	c.vec(&j.Ray.Origin)
	c.vec(&j.Ray.Dir)
	number(c, "a result", &j.Result, math.MaxUint8)
	word(c, &j.Hit.Target)
	c.text(&j.Hit.Hitbox)
	c.vec(&j.Hit.Point)
	c.float(&j.Hit.Distance)
	list(c, "the count of candidates", &j.Candidates, maxItems, func(c *coder, v *systems.Candidate) {
		word(c, &v.ID)
		list(c, "the count of capsules", &v.Rewound, maxItems, (*coder).capsule)
		list(c, "the count of capsules", &v.Present, maxItems, (*coder).capsule)
	})
	c.flag(&j.Known)
	c.spans("the count of characters drawn", &j.Characters)
	if c.since(3) {
		word(c, &j.Hit.Body)
		c.spans("the count of bodies drawn", &j.Bodies)
		list(c, "the count of characters placed", &j.Placed, maxItems, func(c *coder, r *Placed) {
			word(c, &r.ID)
			c.vec(&r.Feet)
		})
	}
	if c.since(7) {
		word(c, &j.Victim)
	}
	if c.since(8) {
		list(c, "the count of poses", &j.Poses, maxItems, (*coder).pose)
	}
	c.spend(2 * int(unsafe.Sizeof(*j)))
}

func (c *coder) pose(p *Pose) {
	word(c, &p.ID)
	list(c, "the count of moves", &p.Moves, maxItems, func(c *coder, m *Move) {
		number(c, "a field", &m.Field, math.MaxInt32)
		c.signed(&m.By)
	})
}

// latePose codes one that is added to an earlier judgement's.
func (c *coder) latePose(p *Pose) {
	c.pose(p)
	c.spend(2 * int(unsafe.Sizeof(*p)))
}

// spans leaves out the times of one that was drawn as the one before it was.
func (c *coder) spans(what string, all *[]Span) {
	var last Span
	list(c, what, all, maxItems, func(c *coder, s *Span) {
		word(c, &s.ID)
		last.ID = s.ID
		same := !c.reading && *s == last
		if c.since(8) {
			c.flag(&same)
		}
		if same {
			*s = last
			return
		}
		word(c, &s.From)
		word(c, &s.To)
		c.fraction(&s.Fraction)
		last = *s
	})
}

func (c *coder) fraction(f *float32) {
	c.float(f)
	c.require(!c.reading || *f >= 0 && *f <= 1, "a fraction is out of range")
}

func (c *coder) moment(m *history.Moment) {
	word(c, &m.Tick)
	c.fraction(&m.Fraction)
}

func (c *coder) capsule(v *geom.Capsule) {
	c.vec(&v.A)
	c.vec(&v.B)
	c.float(&v.Radius)
}

// DecodePlay reads the contents of a PlayBlock. The result refers to them.
func DecodePlay(s *Schema, h *Head, contents []byte) (*Play, error) {
	p, c := new(Play), &coder{data: contents, reading: true, format: s.Format}
	var at, shots uint32
	var last Snapshot
	for len(c.data) > 0 && c.err == nil {
		kind, before := c.next(), at
		number(c, "an entry's tick", &at, h.Last-h.First)
		c.require(at >= before, "its ticks run backwards")
		c.require(len(p.Snapshots) > 0 || kind == snapshotEntry && at == 0, "it does not begin with a snapshot")
		switch tick := h.First + at; kind {
		case snapshotEntry:
			c.require(len(p.Snapshots) == 0 || tick != last.Tick, "a tick has two snapshots")
			last = Snapshot{tick, c.readSnapshot(s)}
			p.Snapshots = append(p.Snapshots, last)
		case eventEntry:
			p.Events = append(p.Events, Event{Tick: tick})
			p.Events[len(p.Events)-1].code(c)
		case judgementEntry:
			p.Judgements = append(p.Judgements, Judgement{Judgement: systems.Judgement{Tick: tick}})
			j := &p.Judgements[len(p.Judgements)-1]
			if j.code(c); j.Kind == systems.ShotAttack {
				shots++
			}
		case poseEntry:
			if i := c.next(); c.require(c.since(8) && i < uint64(len(p.Judgements)), "a pose is of no judgement") {
				j := &p.Judgements[i]
				j.Poses = append(j.Poses, Pose{})
				c.latePose(&j.Poses[len(j.Poses)-1])
			}
		default:
			c.require(false, "an entry is of an unknown kind")
		}
	}
	c.require(len(p.Snapshots) > 0, "it is empty")
	c.require(shots == h.Shots, "its head miscounts its shots")
	p.Size = c.spent + len(contents)
	return p, c.err
}
