package recording

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"unsafe"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/systems"
)

// capture is the part of a Writer that runs on the match's goroutine. It codes
// into the open block, and leaves compression to the disk's goroutine.
type capture struct {
	core  *engine.Core
	cells [][]cell
	start uint32
	// taken is how many of the core's events have been recorded.
	taken int

	open coder
	head Head
	// tables holds the last snapshot, and the one before as spare room.
	tables [2]table

	// These are here to keep them off the heap.
	event     Event
	judgement Judgement
	drawn     []engine.Drawn
}

type table struct {
	rows   []Row
	values []int64
}

// Begin starts recording a match that has not ticked yet.
func (w *Writer) Begin(core *engine.Core, match string, log *slog.Logger) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.out == nil:
		return errors.New("the Recorder must come from record.Create or record.NewWriter")
	case w.closed || w.core != nil:
		return errors.New("the Recorder is closed, or has a match already")
	case core.Rules.Predicted.Has(rules.Overflow) || slices.ContainsFunc(core.Rules.Kinds.All, func(k rules.Kind) bool { return slices.Contains(k.Has, false) }):
		return errors.New("the recording format has no room for a game this large, or with PerKind attributes")
	}
	flat, cells := flatten(core.Rules)
	w.core, w.cells, w.start, w.log = core, cells, core.Tick, log
	w.head = Head{Kind: PlayBlock, First: core.Tick, Last: core.Tick}
	w.snapshot()
	go w.drain(func() ([]byte, error) { return describe(core.Rules, match, flat) })
	return nil
}

// Tick records a tick. It must run just before the replication stage, which
// empties the core's events on every send.
func (w *Writer) Tick() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.recording() {
		return
	}
	r, tick := w.core.Rules, w.core.Tick
	if tick-w.start > MaxTicks {
		w.fail(fmt.Errorf("the match is past the limit of %d ticks", MaxTicks))
		return
	}
	w.events()
	if w.head.Last = tick; (tick-w.start)%uint32(r.SendEvery) != 0 {
		return
	}
	// A block ends before it would outlast half a second.
	if int(tick-w.head.First)+r.SendEvery > r.TickRate/2 || len(w.open.data) > MaxBlock/16 || w.open.spent > MaxDecoded/16 {
		w.seal(false)
		w.head, w.tables[0].rows = Head{Kind: PlayBlock, First: tick, Last: tick}, w.tables[0].rows[:0]
	}
	w.snapshot()
	w.taken = 0
}

// End records the events since the last tick, such as a game's farewell.
func (w *Writer) End() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.recording() {
		w.events()
	}
}

// Judge is the hook for systems.World.OnJudge.
func (w *Writer) Judge(verdict *systems.Judgement) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.recording() {
		return
	}
	w.events()
	j := &w.judgement
	j.Judgement, j.Sights = *verdict, j.Sights[:0]
	// A clamped view no longer says which snapshots were drawn.
	if j.Sighted = w.core.JudgedSight != nil && j.Clamp == systems.Unclamped && !w.core.JudgedView.Blind; j.Sighted {
		w.drawn = w.core.JudgedSight.Drawn(&w.core.JudgedView, w.drawn[:0])
		for i := range w.drawn {
			d := &w.drawn[i]
			j.Sights = append(j.Sights, Sight{d.ID, w.tickOf(d, d.From, ^uint32(0)), w.tickOf(d, d.To, 1), d.Fraction})
		}
	}
	w.entry(judgementEntry, verdict.Tick)
	if j.code(&w.open); j.Kind == systems.ShotAttack {
		w.head.Shots++
	}
}

// tickOf finds one of a drawn character's records in its history, by stepping
// away from the moment that lies between them.
func (c *capture) tickOf(d *engine.Drawn, record *components.PoseRecord, step uint32) uint32 {
	tick := d.At.Tick
	for n := 0; n < c.core.HistoryTicks && d.Past.At(tick) != record; n++ {
		tick += step
	}
	return tick
}

func (c *capture) entry(kind uint64, tick uint32) {
	c.head.Last = tick
	c.open.put(kind)
	c.open.put(uint64(tick - c.head.First))
}

func (c *capture) snapshot() {
	world, t := c.core.Store, &c.tables[1]
	t.rows, t.values = t.rows[:0], t.values[:0]
	for e := range world.All() {
		row, start := Row{ID: ecs.ID(e.ID), Mask: e.Mask.And(c.core.Rules.Schema.Visible[ecs.Owner])}, len(t.values)
		// What others draw is what history holds, whatever has changed since.
		var shown *components.PoseRecord
		if past := (*components.PoseHistory)(world.Get(e, rules.PoseHistory)); past != nil && past.Records != nil {
			shown = past.Records.At(c.core.Tick)
		}
		for component := range row.Mask.All() {
			p := world.Get(e, component)
			if shown != nil && component == rules.Transform {
				p = unsafe.Pointer(&shown.Transform)
			} else if shown != nil && component == rules.Animation {
				p = unsafe.Pointer(&shown.Animation)
			}
			cells, at := c.cells[component], len(t.values)
			t.values = slices.Grow(t.values, len(cells))[:at+len(cells)]
			for k, values := 0, t.values[at:]; k < len(cells); k++ {
				values[k] = cells[k].read(p)
			}
		}
		if row.Values = t.values[start:]; !row.Mask.Empty() {
			t.rows = append(t.rows, row)
		}
	}
	c.entry(snapshotEntry, c.core.Tick)
	c.open.writeSnapshot(c.tables[0].rows, t.rows)
	c.tables[0], c.tables[1] = c.tables[1], c.tables[0]
}

func (c *capture) events() {
	r := c.core.Rules
	for ; c.taken < len(c.core.Events); c.taken++ {
		from, e := &c.core.Events[c.taken], &c.event
		*e = Event{
			Source: from.Source, Target: from.Target, To: from.To, Generation: from.Generation, Index: int(from.Index),
			Origin: from.Ray.Origin, Point: from.Point(), Body: from.Body,
		}
		switch from.Kind {
		case wire.EventCue:
			e.Kind, e.Name = Cue, from.Name
		case wire.EventLaunch:
			e.Kind, e.Name = Launch, r.Projectiles.Names[from.Code]
		case wire.EventRefusal:
			e.Kind, e.Name = Refusal, r.Abilities.Names[from.Code]
			e.Index, e.Reason, e.Over = 0, ability.Reason(from.Index), from.Name
		case wire.EventShot:
			e.Kind, e.Name = Shot, r.Cause(&from.Event)
		case wire.EventSwing:
			e.Kind, e.Name = Swing, r.Cause(&from.Event)
		case wire.EventBurst, wire.EventSplash:
			e.Kind, e.Name = Burst, r.Cause(&from.Event)
		case wire.EventImpact:
			e.Kind, e.Name = Impact, r.Projectiles.Names[from.Code]
		case wire.EventMessage:
			e.Kind, e.Name = Message, r.MessageNames[from.Code]
		default:
			continue
		}
		if target := engine.Component[components.Identity](c.core, e.Target, rules.Identity); target != nil {
			e.Hitbox = r.HitboxName(target.Kind, from.Hitbox)
		}
		c.entry(eventEntry, from.Tick)
		e.code(&c.open)
	}
}
