package recording

import (
	"cmp"
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/sim/scene"
	"github.com/afterblow/afterblow/systems"
)

// awaited is the record that a candidate had at one of the open block's judgements.
type awaited struct {
	judgement int
	id        ecs.ID
	record    components.PoseRecord
}

// Judge is the hook for systems.World.OnJudge. It leaves out the capsules that a reader can pose again.
func (w *Writer) Judge(verdict *systems.Judgement) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.recording() {
		return
	}
	w.events()
	j, judged := &w.judgement, w.sim.Judged()
	*j, w.moves, w.drawn = Judgement{*verdict, false, j.Characters[:0], j.Bodies[:0], j.Placed[:0], j.Poses[:0]}, w.moves[:0], w.drawn[:0]
	// A clamped view no longer says which snapshots were drawn.
	if j.Known = judged.Records != nil && j.Clamp == systems.Unclamped && !judged.View.Blind; j.Known {
		w.see(j, judged)
	}
	w.candidates = append(w.candidates[:0], j.Candidates...)
	for i := range w.candidates {
		c := &w.candidates[i]
		at, seen := slices.BinarySearchFunc(j.Characters, c.ID, func(s Span, id ecs.ID) int { return cmp.Compare(s.ID, id) })
		if seen && j.Mode == systems.OnDemand && testedAs(judged, &w.drawn[at]) != nil || !seen && slices.EqualFunc(c.Rewound, c.Present, sameCapsule) {
			c.Rewound = nil
		}
		if len(c.Present) > 0 && w.notePresent(j, c.ID) {
			c.Present = nil
		}
	}
	j.Candidates = w.candidates
	w.entry(judgementEntry, verdict.Tick)
	if j.code(&w.open); j.Kind == systems.ShotAttack {
		w.head.Shots++
	}
	w.judged++
}

func sameCapsule(a, b geom.Capsule) bool { return scene.SameBits(&a, &b) }

// testedAs returns a character as a verdict tested it, if that was between the records that its attacker drew.
// A victim is not: it is tested as it stands.
func testedAs(judged *engine.Judged, d *engine.Drawn) *engine.Drawn {
	for i := range judged.Tested {
		if t := &judged.Tested[i]; t.From == d.From && t.To == d.To && t.Fraction == d.Fraction {
			return t
		}
	}
	return nil
}

// notePresent sees that a reader can find a character's newest record. It returns false for one that has
// come since the last snapshot.
func (c *capture) notePresent(j *Judgement, id ecs.ID) bool {
	// As a victim's command begins, the tick has no record yet.
	now := c.recordAt(id, j.Tick)
	record := cmp.Or(now, c.recordAt(id, j.Tick-1))
	if record == nil || c.last == j.Tick || Find(c.open.past[0], id).Mask.Empty() {
		return false
	}
	if now != nil && (j.Tick-c.start)%uint32(c.core.Rules.SendEvery) == 0 {
		c.awaiting = append(c.awaiting, awaited{c.judged, id, *now})
	} else {
		j.Poses = append(j.Poses, c.pose(id, record))
	}
	return true
}

// amend adds a pose to each of the tick's judgements for a candidate that its snapshot will not have as it
// was, such as one that the blow removed.
func (c *capture) amend() {
	for i := range c.awaiting {
		a := &c.awaiting[i]
		if r := c.recordAt(a.id, c.core.Tick); r == nil || !scene.SameBits(&r.Transform, &a.record.Transform) || !scene.SameBits(&r.Animation, &a.record.Animation) {
			c.moves = c.moves[:0]
			pose := c.pose(a.id, &a.record)
			c.entry(poseEntry, c.core.Tick)
			c.open.put(uint64(a.judgement))
			c.open.latePose(&pose)
		}
	}
	c.awaiting = c.awaiting[:0]
}

func (c *capture) recordAt(id ecs.ID, tick uint32) *components.PoseRecord {
	if past := engine.Component[components.PoseHistory](c.core, id, rules.PoseHistory); past != nil && past.Records != nil {
		return past.Records.At(tick)
	}
	return nil
}

// pose returns how a character's record differs from the last snapshot.
func (c *capture) pose(id ecs.ID, record *components.PoseRecord) Pose {
	row, first, field := Find(c.open.past[0], id), len(c.moves), 0
	for component := range row.Mask.All() {
		cells := c.cells[component]
		for k, p := 0, posed(record, component, nil); p != nil && k < len(cells); k++ {
			if by := cells[k].read(p) - row.Values[field+k]; by != 0 {
				c.moves = append(c.moves, Move{field + k, by})
			}
		}
		field += len(cells)
	}
	return Pose{id, c.moves[first:]}
}

// see notes what an attacker drew.
func (c *capture) see(j *Judgement, judged *engine.Judged) {
	records, view := judged.Records, &judged.View
	c.drawn, c.bodies = records.Drawn(view, c.drawn), c.sim.PastBodies(c.bodies[:0])
	c.scene = engine.Scene{Records: records, View: *view, Posers: c.core.Posers, Own: c.viewer(j.Attacker)}
	for i := range c.drawn {
		d := &c.drawn[i]
		j.Characters = append(j.Characters, Span{d.ID, d.From.Tick, d.To.Tick, d.Fraction})
		if d.From.Base.Entity|d.To.Base.Entity != 0 {
			// The attacker may be its base, and have been moved or removed since the test.
			c.scene.Place(d)
			d = cmp.Or(testedAs(judged, d), d)
		}
		if d.Moved() {
			j.Placed = append(j.Placed, Placed{d.ID, d.Position()})
		}
	}
	for _, id := range c.bodies {
		if b, ok := records.Body(view, id); ok {
			past := c.sim.BodyPast(id)
			j.Bodies = append(j.Bodies, Span{id, c.tickOf(past, b.At, b.From, -1), c.tickOf(past, b.At, b.To, 1), b.Fraction})
		}
	}
}

// viewer returns an attacker as the base of those whom it carries, as a rewind has it.
func (c *capture) viewer(id ecs.ID) engine.Drawn {
	identity, at := engine.Component[components.Identity](c.core, id, rules.Identity), engine.Component[components.Transform](c.core, id, rules.Transform)
	animation, base := engine.Component[components.Animation](c.core, id, rules.Animation), engine.Component[components.Base](c.core, id, rules.Base)
	if identity == nil || at == nil || animation == nil || base == nil || int(identity.Kind) >= len(c.core.Rules.Kinds.All) {
		return engine.Drawn{}
	}
	c.own = components.PoseRecord{Transform: *at, Animation: *animation, Base: *base}
	return engine.NewDrawn(id, &c.core.Rules.Kinds.All[identity.Kind], &c.own, nil, 0)
}

// tickOf finds one of the two records that a body was drawn from in its history, by
// stepping away from the moment that lies between them.
func (c *capture) tickOf(past *history.Ring[engine.BodyRecord], between history.Moment, record *engine.BodyRecord, step int) uint32 {
	tick := between.Tick
	for n := 0; n < c.core.HistoryTicks && past.At(tick) != record; n++ {
		tick += uint32(step)
	}
	return tick
}
