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
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/systems"
)

// capture is the part of a Writer that runs on the match's goroutine. It codes
// into the open block, and leaves compression to the disk's goroutine.
type capture struct {
	sim   engine.Readable
	core  *engine.State
	cells [][]cell
	start uint32
	// taken is how many of the output's events have been recorded.
	taken int

	open coder
	head Head
	// tables are used in turn, from next. All but that one are the open block's past.
	tables [len(past{}) + 1]table
	next   int

	// judged counts the open block's judgements, and last is the tick of its newest snapshot.
	judged int
	last   uint32
	// awaiting has the candidates whose present pose is left to this tick's snapshot.
	awaiting []awaited

	// These are here to keep them off the heap.
	event      Event
	judgement  Judgement
	candidates []systems.Candidate
	moves      []Move
	drawn      []engine.Drawn
	bodies     []ecs.ID
	scene      engine.Scene
	own        components.PoseRecord
	identity   components.Identity
}

type table struct {
	rows   []Row
	values []int64
}

// Begin starts recording a match that has not ticked yet.
func (w *Writer) Begin(sim engine.Readable, match string, log *slog.Logger) error {
	core := sim.State()
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.out == nil:
		return errors.New("the Recorder must come from record.Create or record.NewWriter")
	case w.closed || w.core != nil:
		return errors.New("the Recorder is closed, or has a match already")
	}
	flat, cells := flatten(core.Rules)
	w.sim, w.core, w.cells, w.start, w.log = sim, core, cells, core.Tick, log
	w.head = Head{Kind: PlayBlock, First: core.Tick, Last: core.Tick}
	w.snapshot()
	var opening uint8
	for state := range ecs.NewQuery[struct{ *components.MatchState }](core.Entities()).All() {
		opening = state.Level
	}
	first := core.Rules.At(0) // which no retune changes
	go w.drain(func() ([]byte, error) { return describe(first, match, opening, flat) })
	return nil
}

// Tick records a tick. It must run just before the replication stage, which
// empties the output's events on every send.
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
	w.amend()
	// A block ends before it would outlast half a second.
	if int(tick-w.head.First)+r.SendEvery > r.TickRate/2 || len(w.open.data) > MaxBlock/16 || w.open.spent > MaxDecoded/16 {
		w.seal(false)
		w.head, w.judged = Head{Kind: PlayBlock, First: tick, Last: tick}, 0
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

func (c *capture) entry(kind uint64, tick uint32) {
	c.head.Last = tick
	c.open.put(kind)
	c.open.put(uint64(tick - c.head.First))
}

func (c *capture) snapshot() {
	world, t := c.core.Store, &c.tables[c.next]
	t.rows, t.values = t.rows[:0], t.values[:0]
	for e := range world.All() {
		row, start := Row{ID: ecs.ID(e.ID), Mask: e.Mask.And(c.core.Rules.Schema.Visible[ecs.Owner])}, len(t.values)
		// What others draw is what history holds, whatever has changed since.
		var shown *components.PoseRecord
		var body *engine.BodyRecord
		if past := (*components.PoseHistory)(world.Get(e, rules.PoseHistory)); past != nil && past.Records != nil {
			shown = past.Records.At(c.core.Tick)
		} else if past := c.sim.BodyPast(row.ID); past != nil && past.At(c.core.Tick) != nil {
			body, row.Mask = past.At(c.core.Tick), row.Mask.With(rules.Transform).With(rules.Body)
		} else if c.core.Tick != c.start { // before the first tick there is no history
			row.Mask = row.Mask.Without(store.MaskOf(rules.Body))
		}
		for component := range row.Mask.All() {
			p := world.Get(e, component)
			if shown != nil {
				p = posed(shown, component, p)
			} else if body != nil {
				p = c.embodied(body, component, p)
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
	c.open.writeSnapshot(t.rows)
	c.next, c.last = (c.next+1)%len(c.tables), c.core.Tick
}

// posed and embodied return a component as a record has it, or else as it is.

func posed(r *components.PoseRecord, component int, live unsafe.Pointer) unsafe.Pointer {
	switch component {
	case rules.Transform:
		return unsafe.Pointer(&r.Transform)
	case rules.Animation:
		return unsafe.Pointer(&r.Animation)
	case rules.Base:
		return unsafe.Pointer(&r.Base)
	}
	return live
}

func (c *capture) embodied(r *engine.BodyRecord, component int, live unsafe.Pointer) unsafe.Pointer {
	switch component {
	case rules.Transform:
		return unsafe.Pointer(&r.Transform)
	case rules.Body:
		return unsafe.Pointer(&r.Body)
	case rules.Identity:
		c.identity = *(*components.Identity)(live)
		c.identity.Team = r.Team
		return unsafe.Pointer(&c.identity)
	}
	return live
}

func (c *capture) events() {
	r := c.core.Rules
	for ; c.taken < len(c.sim.Output().Events); c.taken++ {
		from, e := &c.sim.Output().Events[c.taken], &c.event
		*e = Event{
			Kind: from.Kind, Source: from.Source, Target: from.Target, To: from.To, Wall: from.Wall, Generation: from.Generation, Index: int(from.Index),
			Origin: from.Ray.Origin, Point: from.Point(), Body: from.Body, Amount: from.Amount, Outcome: from.Outcome, Waited: from.Waited,
		}
		switch from.Kind {
		case wire.EventCue, wire.EventEffect, wire.EventHurt:
			e.Name = from.Name
		case wire.EventShot, wire.EventSwing, wire.EventBurst:
			e.Name = r.Cause(&from.Event)
		case wire.EventSplash:
			e.Kind, e.Name = wire.EventBurst, r.Cause(&from.Event)
		case wire.EventLaunch, wire.EventImpact:
			e.Name = r.Projectiles.Names[from.Code]
		case wire.EventRefusal:
			e.Name, e.Index, e.Reason, e.Over = r.Abilities.Names[from.Code], 0, ability.Reason(from.Index), from.Name
		case wire.EventMessage:
			e.Name = r.MessageNames[from.Code]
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
