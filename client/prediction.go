package client

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
)

// prediction is the client's own character, which runs ahead of the server's.
type prediction struct {
	self ecs.ID
	// owned is its newest record, copied, since the timer reuses records.
	owned record
	// before is how it was before the last command, to draw it in between.
	before components.PoseRecord
	// drawn is what it was last drawn between.
	drawn [2]components.PoseRecord
	// offset is the part of past corrections that is not shown yet, and fade the share
	// of such a one that this frame keeps.
	offset geom.Vec3
	fade   float32
	// teleports is its count as the player last saw it.
	teleports uint8
	// compared is the command of the last snapshot that was reconciled.
	compared uint32
	scratch  [2][]int32
}

// locate points c.pointers at the own character's components.
func (c *Client) locate() {
	c.core.Store.Locate(c.core.Store.Find(uint32(c.self)), c.owned.layout.Mask, &c.pointers)
}

func (c *Client) pack(row []int32) []int32 {
	row = slices.Grow(row[:0], c.owned.layout.Predicted)[:c.owned.layout.Predicted]
	c.locate()
	c.owned.layout.Pack(&c.pointers, row)
	return row
}

func (c *Client) restore(row []int32, command uint32) {
	c.locate()
	c.owned.layout.Unpack(&c.pointers, row[:c.owned.layout.Predicted], 0)
	(*components.Clock)(c.pointers[rules.Clock]).Command = command
}

func (c *Client) pose() components.PoseRecord {
	return components.PoseRecord{
		Transform: *engine.Component[components.Transform](&c.core, c.self, rules.Transform),
		Animation: *engine.Component[components.Animation](&c.core, c.self, rules.Animation),
		Tags:      *engine.Component[components.Tags](&c.core, c.self, rules.Tags),
		Base:      *engine.Component[components.Base](&c.core, c.self, rules.Base),
	}
}

// reconcile compares the newest snapshot with what was predicted for its
// command. If they differ it restores the server's, and runs the rest again.
func (c *Client) reconcile() {
	if !c.unreconciled {
		return
	}
	c.unreconciled = false
	h := &c.header
	c.catchUp()
	c.predicted.mark(h)
	since, stalled := c.compared, c.lostSince(c.compared+1)
	c.compared = h.Ran
	replaced := h.Self != c.self
	if replaced {
		c.hide(c.find(c.self))
		c.hide(c.find(h.Self))
		c.self, c.offset = h.Self, geom.Vec3{}
		c.predicted.disown()
	}
	if c.self == 0 {
		return
	}
	e := c.find(c.self)
	rec := e.at(h.Number)
	// States with other predicted components cannot be compared.
	reshaped := replaced || rec.layout.Mask.And(c.rules.Predicted) != c.owned.layout.Mask.And(c.rules.Predicted)
	row := append(c.owned.row[:0], rec.row...)
	c.owned = *rec
	c.owned.row = row
	c.show(e, rec.layout)
	c.locate()
	rec.layout.Unpack(&c.pointers, row, rec.layout.Predicted)
	if replaced {
		c.core.Simulation.Adopt(c.self)
	}

	actual, was := row[:rec.layout.Predicted], c.made.At(h.Ran)
	if was == nil { // the server ran a command that this client never made
		was = c.made.Put(h.Ran)
		*was = command{Command: wire.Neutral, row: was.row}
	}
	compared, harmless := was.predicted && !reshaped, false
	if compared {
		if c.takeRidersPosition(was.row, actual); slices.Equal(was.row, actual) {
			return
		}
		harmless = c.changedByOthers(since, was.row, actual)
	}
	predicted := append(c.scratch[0][:0], was.row...)
	c.scratch[0] = predicted
	was.row, was.predicted = append(was.row[:0], actual...), true
	shown, before := c.placed(c.pose()), c.before
	c.restore(actual, h.Ran)
	c.before = c.pose()
	for n := h.Ran + 1; c.started && history.Since(c.next, n) > 0 && c.made.At(n) != nil; n++ {
		cmd := c.made.At(n)
		c.scratch[1] = append(c.scratch[1][:0], cmd.row...)
		c.run(n, cmd, false)
		c.collect(n, nil)
		harmless = harmless && c.sameOutcome(c.scratch[1], cmd.row, predicted, actual)
	}
	if harmless {
		c.before = before
		return
	}
	if compared {
		c.stats.Corrections++
		c.report(Misprediction{Command: h.Ran, Stalled: stalled}, predicted, actual)
	}
	now := c.pose()
	// No snapshot before this one has the enemies that can be seen from the new place.
	if c.welcome.Sight && (replaced || now.Transform.Teleports != c.teleports) {
		c.shown, c.cut = c.newest, true
	}
	switch {
	case !replaced:
		c.offset = c.offset.Add(shown.Sub(c.placed(now)))
	case c.self == c.welcome.Character:
		c.teleports = c.welcome.Teleports
	default:
		c.teleports = now.Transform.Teleports - 1
	}
}

// placed returns where the own character's feet are in the last frame's view.
func (c *Client) placed(pose components.PoseRecord) geom.Vec3 {
	if anchor, ok := c.scene.Anchor(&pose.Base); ok {
		return anchor.ToWorld(pose.Base.Position)
	}
	return pose.Transform.Position
}

func (c *Client) run(number uint32, cmd *command, choose bool) {
	c.before, c.core.BodyIDs = c.pose(), c.bodies
	c.core.Predicting = engine.Prediction{
		Character: c.self, Number: number, Command: &cmd.Command, Sight: sight{c}, Newest: c.header.Number, Choose: choose,
	}
	if last := c.made.At(number - 1); last != nil {
		c.core.Predicting.Last = &last.Command
	}
	c.core.Simulation.Step()
	cmd.row, cmd.predicted = c.pack(cmd.row), true
}

// predict runs a new command, which chooses its activations as it goes.
func (c *Client) predict(number uint32, cmd *command) {
	if c.self == 0 {
		return
	}
	if c.config.RunTwice {
		c.scratch[0] = c.pack(c.scratch[0])
	}
	c.run(number, cmd, true)
	c.collect(number, cmd)
	if c.config.RunTwice {
		c.scratch[1] = append(c.scratch[1][:0], cmd.row...)
		c.restore(c.scratch[0], number-1)
		c.run(number, cmd, false)
		c.collect(number, nil)
		c.report(Misprediction{Command: number, Rerun: true}, c.scratch[1], cmd.row)
	}
}

// report names the fields in which two states differ, if any do.
func (c *Client) report(m Misprediction, predicted, actual []int32) {
	m.Tick = c.rules.TickOf(c.header.Number)
	layout := c.owned.layout
	for i, column := range layout.Columns[:layout.Predicted] {
		if predicted[i] != actual[i] {
			m.Fields = append(m.Fields, Difference{
				Component: c.rules.Schema.Names[column.Component], Field: column.Name, Predicted: layout.Value(i, predicted[i]), Actual: layout.Value(i, actual[i]),
			})
		}
	}
	if len(m.Fields) > 0 {
		c.emit(m)
	}
}

// collect takes what a command put out. fresh is nil when it was run again,
// and only c.predicted, which knows what has already been shown, then listens.
func (c *Client) collect(number uint32, fresh *command) {
	for i := range c.core.Events {
		e := &c.core.Events[i]
		switch {
		case e.Kind == wire.EventCue:
			c.predictCue(number, &e.Event)
		case fresh == nil:
		case e.Kind == wire.EventRefusal:
			c.emit(c.refusal(&e.Event, c.core.Tick, true))
		case e.Kind == wire.EventShot, e.Kind == wire.EventSwing, e.Kind == wire.EventBurst, e.Kind == wire.EventSplash:
			impact := c.impact(&e.Event, c.core.Tick)
			impact.Predicted, impact.Ray, impact.View = true, e.Ray, fresh.view
			c.emit(impact)
		}
	}
	for _, p := range c.core.Launches {
		c.predictLaunch(number, p)
	}
	for _, p := range c.core.Placements {
		c.predictPlacement(number, p)
	}
	c.core.Events, c.core.Launches, c.core.Placements = c.core.Events[:0], c.core.Launches[:0], c.core.Placements[:0]
}
