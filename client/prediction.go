package client

import (
	"slices"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/store"
)

// prediction is the client's own character, which runs ahead of the server's.
type prediction struct {
	rules    *rules.Rules
	replica  *replica
	commands *commands
	sim      *simulation
	drawer   *drawer
	events   predictedEvents
	incoming incoming
	welcome  *wire.Welcome
	runTwice bool

	// before is how it was before the last command, to draw it in between.
	before components.PoseRecord
	// drawn is what it was last drawn between.
	drawn [2]components.PoseRecord
	// offset is the part of past corrections that is not shown yet.
	offset geom.Vec3
	// stood is its base in the last frame.
	stood components.Base
	// teleports is its count as the player last saw it.
	teleports uint8
	// compared is the command of the last snapshot that was reconciled.
	compared    uint32
	corrections uint64
	scratch     [2][]int32
	trial       wire.Command
	tagSets     rules.TagSets
	pointers    store.Pointers
}

// locate points p.pointers at the own character's components.
func (p *prediction) locate() {
	p.drawer.store.Locate(p.drawer.store.Find(uint32(p.drawer.self)), p.drawer.owned.layout.Mask, &p.pointers)
}

func (p *prediction) pack(row []int32) []int32 {
	row = slices.Grow(row[:0], p.drawer.owned.layout.Predicted)[:p.drawer.owned.layout.Predicted]
	p.locate()
	p.drawer.owned.layout.Pack(&p.pointers, row)
	return row
}

func (p *prediction) restore(row []int32, command uint32) {
	p.locate()
	p.drawer.owned.layout.Unpack(&p.pointers, row[:p.drawer.owned.layout.Predicted], 0)
	(*components.Clock)(p.pointers[rules.Clock]).Command = command
}

func (p *prediction) pose() components.PoseRecord {
	return components.PoseRecord{
		Transform: *component[components.Transform](p.drawer.store, p.drawer.self, rules.Transform),
		Animation: *component[components.Animation](p.drawer.store, p.drawer.self, rules.Animation),
		Tags:      p.tagSets.Of(component[components.Tags](p.drawer.store, p.drawer.self, rules.Tags).Bits, p.before.Tags),
		Base:      *component[components.Base](p.drawer.store, p.drawer.self, rules.Base),
	}
}

// reconcile compares the newest snapshot with what was predicted for its
// command. If they differ it restores the server's, and runs the rest again.
//
// It reports whether the character has jumped to a new place.
func (p *prediction) reconcile() (jumped bool) {
	h := &p.replica.header
	for p.commands.catchUp() {
		p.runNew()
	}
	p.events.mark(h)
	since, stalled := p.compared, p.commands.lostSince(p.compared+1)
	p.compared = h.Ran
	replaced := h.Self != p.drawer.self
	if replaced {
		p.drawer.hide(p.replica.find(p.drawer.self))
		p.drawer.hide(p.replica.find(h.Self))
		p.drawer.self, p.offset, p.commands.pacing.held = h.Self, geom.Vec3{}, false
		p.events.disown()
	}
	if p.drawer.self == 0 {
		return false
	}
	e := p.replica.find(p.drawer.self)
	rec := e.at(h.Number)
	// States with other predicted components cannot be compared.
	reshaped := replaced || rec.layout.Mask.And(p.rules.Predicted) != p.drawer.owned.layout.Mask.And(p.rules.Predicted)
	row := append(p.drawer.owned.row[:0], rec.row...)
	p.drawer.owned = *rec
	p.drawer.owned.row = row
	p.drawer.show(e, rec.layout)
	p.locate()
	rec.layout.Unpack(&p.pointers, row, rec.layout.Predicted)
	if replaced {
		p.sim.Adopt(p.drawer.self)
	}

	actual, was := row[:rec.layout.Predicted], p.commands.made.At(h.Ran)
	if was == nil { // the server ran a command that this client never made
		was = p.commands.made.Put(h.Ran)
		*was = command{Command: wire.Neutral, row: was.row}
	}
	compared, harmless := was.predicted && !reshaped, false
	if compared {
		if p.takeRidersPosition(was.row, actual); slices.Equal(was.row, actual) {
			return false
		}
		harmless = p.changedByOthers(since, was.row, actual)
	}
	predicted := append(p.scratch[0][:0], was.row...)
	p.scratch[0] = predicted
	was.row, was.predicted = append(was.row[:0], actual...), true
	shown, before := p.feet(p.pose()), p.before
	p.restore(actual, h.Ran)
	p.before = p.pose()
	for n := h.Ran + 1; p.commands.started && history.Since(p.commands.next, n) > 0 && p.commands.made.At(n) != nil; n++ {
		cmd := p.commands.made.At(n)
		p.scratch[1] = append(p.scratch[1][:0], cmd.row...)
		p.run(n, cmd, false)
		harmless = harmless && p.sameOutcome(p.scratch[1], cmd.row, predicted, actual)
	}
	if harmless {
		p.before = before
		return false
	}
	if compared {
		p.corrections++
		p.report(Misprediction{Command: h.Ran, Stalled: stalled}, predicted, actual)
	}
	now := p.pose()
	jumped = replaced || now.Transform.Teleports != p.teleports
	switch {
	case !replaced:
		p.offset = p.offset.Add(shown.Sub(p.feet(now)))
	case p.drawer.self == p.welcome.Character:
		p.teleports = p.welcome.Teleports
	default:
		p.teleports = now.Transform.Teleports - 1
	}
	return jumped
}

// feet returns where the own character's feet are in the last frame's view.
func (p *prediction) feet(pose components.PoseRecord) geom.Vec3 {
	if anchor, ok := p.drawer.scene.Anchor(&pose.Base); ok && !p.drawer.scene.Precedes(&pose.Base) {
		return anchor.ToWorld(pose.Base.Position)
	}
	return pose.Transform.Position
}

// simulate runs a command, and returns what that put out.
func (p *prediction) simulate(number uint32, cmd *wire.Command, choose bool) *engine.Output {
	step := engine.Prediction{
		Character: p.drawer.self, Number: number, Command: cmd, Choose: choose,
		Records: p.replica, Newest: p.replica.header.Number, Bodies: &p.replica.bodies, Incoming: p.incoming.known,
	}
	if last := p.commands.made.At(number - 1); last != nil {
		step.Last = &last.Command
	}
	out := p.sim.Output()
	out.Reset()
	p.sim.Predict(step)
	p.incoming.collect(out)
	return out
}

// foresee tries the command that will name a frame's view, if that may meet a blow, and undoes it.
// So the frame that draws a contact has its impact, although the command comes a frame later.
func (p *prediction) foresee(seen engine.Seen) {
	cs, view := p.commands, seen.View()
	if p.drawer.self == 0 || !cs.started || !p.incoming.reached(&view) {
		return
	}
	in := cs.input
	in.Pressed, p.trial = cs.pending.Pressed, cs.aim
	p.rules.Quantise(&in, &p.trial)
	seen.Claim(&p.trial, kept)
	p.trial[wire.CmdRevision] = int32(p.rules.Revision)
	p.scratch[0] = p.pack(p.scratch[0])
	p.simulate(cs.next, &p.trial, true)
	p.restore(p.scratch[0], cs.next-1)
	p.incoming.forget(cs.next)
}

func (p *prediction) run(number uint32, cmd *command, choose bool) {
	p.before = p.pose()
	out := p.simulate(number, &cmd.Command, choose)
	cmd.Command, p.commands.pacing.held = out.Command, out.Parrying
	if cmd.row, cmd.predicted = p.pack(cmd.row), true; !choose {
		cmd = nil
	}
	p.collect(out, number, cmd)
}

// runNew predicts the commands that have been made since its last call.
func (p *prediction) runNew() {
	for cs := p.commands; cs.unrun != cs.next; cs.unrun++ {
		p.predict(cs.unrun, cs.made.At(cs.unrun))
	}
}

// predict runs a new command, which chooses its activations as it goes.
func (p *prediction) predict(number uint32, cmd *command) {
	if p.drawer.self == 0 {
		return
	}
	if p.runTwice {
		p.scratch[0] = p.pack(p.scratch[0])
	}
	p.run(number, cmd, true)
	if p.runTwice {
		p.scratch[1] = append(p.scratch[1][:0], cmd.row...)
		p.restore(p.scratch[0], number-1)
		p.run(number, cmd, false)
		p.report(Misprediction{Command: number, Rerun: true}, p.scratch[1], cmd.row)
	}
}

// report names the fields in which two states differ, if any do.
func (p *prediction) report(m Misprediction, predicted, actual []int32) {
	m.Tick = p.rules.TickOf(p.replica.header.Number)
	layout := p.drawer.owned.layout
	for i, column := range layout.Columns[:layout.Predicted] {
		if predicted[i] != actual[i] {
			m.Fields = append(m.Fields, Difference{
				Component: p.rules.Schema.Names[column.Component], Field: column.Name, Predicted: layout.Value(i, predicted[i]), Actual: layout.Value(i, actual[i]),
			})
		}
	}
	if len(m.Fields) > 0 {
		p.drawer.emit(m)
	}
}

// collect takes what a command put out. fresh is nil when it was run again,
// and only p.events, which knows what has already been shown, then listens.
func (p *prediction) collect(out *engine.Output, number uint32, fresh *command) {
	for i := range out.Events {
		e := &out.Events[i]
		switch {
		case e.Kind == wire.EventCue:
			p.events.predictCue(number, &e.Event)
		case fresh == nil, e.Serial != 0:
		case e.Kind == wire.EventRefusal:
			p.drawer.emit(p.drawer.refusal(&e.Event, p.drawer.frame.Moment.Tick, true))
		case e.Kind == wire.EventShot, e.Kind == wire.EventSwing, e.Kind == wire.EventBurst, e.Kind == wire.EventSplash:
			impact := p.drawer.impact(&e.Event, p.drawer.frame.Moment.Tick)
			impact.Predicted, impact.Ray, impact.View = true, e.Ray, fresh.view
			p.drawer.emit(impact)
		}
	}
	for _, made := range out.Launches {
		p.events.predictLaunch(number, made)
	}
	for _, made := range out.Placements {
		p.events.predictPlacement(number, made)
	}
}

// drawSelf puts the own character between its last two commands, with what
// is left of its corrections. fade is the share of those that this frame keeps.
func (p *prediction) drawSelf(subTick, fade float32) {
	p.drawn = [...]components.PoseRecord{p.before, p.pose()}
	from, to := &p.drawn[0], &p.drawn[1]
	p.offset = p.offset.Scale(fade)
	if more := int8(to.Transform.Teleports - p.teleports); more != 0 {
		// The count falls when a predicted teleport is undone, or a game overwrites
		// the Transform. That is a jump, but Facing is then an older teleport's.
		if p.teleports, p.offset = to.Transform.Teleports, (geom.Vec3{}); more > 0 {
			p.drawer.emit(Teleport{Yaw: component[components.Motion](p.drawer.store, p.drawer.self, rules.Motion).Facing})
		}
	}
	if from.Transform.Teleports != to.Transform.Teleports {
		*from = *to
	}
	from.Tags, from.Transform.Stance = to.Tags, to.Transform.Stance
	d := &p.drawer.scene.Own
	*d = engine.NewDrawn(p.drawer.self, p.drawer.owned.kind, from, to, subTick)
	p.drawer.scene.Place(d)
	d.MoveTo(d.Position().Add(p.offset))
	p.drawer.frame.Eye = d.Eye()
	p.turnWith(&to.Base)
}

// turnWith notes how far the own character's base has turned.
func (p *prediction) turnWith(base *components.Base) {
	var now components.Base
	if anchor, ok := p.drawer.scene.Anchor(base); ok {
		now = components.Base{Entity: base.Entity, Yaw: anchor.Yaw()}
	}
	if now.Entity == p.stood.Entity {
		p.drawer.frame.Turned = geom.WrapAngle(now.Yaw - p.stood.Yaw)
	}
	p.stood = now
}
