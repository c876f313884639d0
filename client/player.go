package client

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// smoothingSeconds is the time in which a correction's offset falls to 1/e.
const smoothingSeconds = 0.08

// player is a seat in a live match. Data goes one way through it: what is received goes to the
// replica and the inbox, a step makes commands and predicts them, and a frame is drawn from both.
type player struct {
	*mirror
	rules   *rules.Rules
	conn    transport.Conn
	welcome *wire.Welcome
	// overtook is how many snapshots came before the welcome.
	overtook int

	timeline   timeline
	commands   commands
	sender     sender
	prediction prediction
	// unreconciled is true if a snapshot has come since the last step.
	unreconciled bool
	// unreceipted is the cost of the messages that have been handed over since the last receipt.
	unreceipted int
	// beyond is the server's last word that the view is past the rewind cap, and when that came.
	beyond struct {
		ticks int
		at    float64
	}
}

func newPlayer(m *mirror, conn transport.Conn, clock *clock, welcome *wire.Welcome, overtook int, runTwice bool) *player {
	r, replica := m.drawer.rules, &m.replica
	replica.predicts, replica.lineOfSight, m.inbox.delivered = true, welcome.Sight, welcome.Snapshot
	p := &player{mirror: m, rules: r, conn: conn, welcome: welcome, overtook: overtook}
	p.timeline = timeline{rules: r, clock: clock, replica: replica, maxDelay: float64(welcome.MaxDelay)}
	p.commands = commands{
		rules: r, clock: clock, replica: replica, stallLimit: float64(welcome.StallLimit), made: history.NewRing[command]((backlogSeconds + 1) * r.TickRate),
	}
	p.sender = sender{rules: r, clock: clock, replica: replica, commands: &p.commands, conn: conn, how: transport.Unordered}
	if welcome.Datagrams {
		p.sender.how = transport.Datagram
	}
	p.prediction = prediction{
		rules: r, replica: replica, commands: &p.commands, incoming: incoming{rules: r}, sim: &m.sim, drawer: &m.drawer, welcome: welcome, runTwice: runTwice,
		events: predictedEvents{rules: r, replica: replica, drawer: &m.drawer},
	}
	return p
}

func (p *player) readBatch(data []byte) error {
	events, err := p.inbox.read(data)
	for i := range events {
		if events[i].Kind == wire.EventGone {
			p.prediction.events.end(&events[i]) // at once: the flight is drawn on the command clock
		}
	}
	return err
}

// readSnapshot applies one. The first must be no older than those that overtook the welcome: one that was
// resent would start both clocks a round trip late.
func (p *player) readSnapshot(data []byte, now float64) error {
	r, in := &p.replica, &p.replica.reader
	in.Reset(data)
	h := wire.ReadSnapshotHeader(in)
	if in.Err != nil {
		return in.Err
	}
	first, ahead := len(r.applied) == 0, history.Since(h.Number, r.header.Number)
	if first && p.overtook > 0 && history.Since(h.Number, p.welcome.Snapshot) < p.overtook {
		return nil
	}
	at, duplicate := slices.BinarySearchFunc(r.applied, h.Number, history.Since)
	if !first && !duplicate && ahead < 0 && ahead > -ackSpan {
		p.timeline.overtaken(-ahead, p.conn.Stats().RTT, now)
	}
	if p.prediction.incoming.read(in, &h, first || ahead > 0); in.Err != nil {
		return in.Err
	}
	// A late snapshot is still of use, unless it would change what has been
	// drawn, or is too old to acknowledge.
	if !first && (duplicate || ahead <= -ackSpan || history.Since(h.Number, p.timeline.seen.View().To) <= 0) {
		return nil
	}
	if r.readEntries(&h); in.Err == nil && h.Self != 0 && !r.playable(r.find(h.Self).at(h.Number)) {
		in.Fail("a snapshot names a character that it does not describe")
	}
	if in.Err != nil {
		return in.Err
	}
	r.snapshots++
	if r.applied = slices.Insert(r.applied, at, h.Number); first || ahead > 0 {
		p.timeline.arrived(h.Number, now, first)
		if was := r.header.Self; was != 0 && was != h.Self {
			p.inbox.former = was
		}
		r.header, r.headerAt, p.unreconciled = h, now, true
		if h.Beyond > 0 {
			p.beyond.ticks, p.beyond.at = h.Beyond, now
		}
		p.commands.acknowledged(now)
		r.prune()
	}
	return nil
}

// step turns a frame's input into commands, predicts them, and sends them without waiting for the drawing.
func (p *player) step(in ability.Input, seen View, elapsed float64) {
	p.commands.latch(in, cmp.Or(seen, p.drawer.frame.View, View(p.timeline.seen)))
	p.prediction.incoming.update(&p.replica.header, p.timeline.seen.View().From)
	// No snapshot before this one has the enemies that can be seen from a new place.
	if p.unreconciled && p.prediction.reconcile() && p.welcome.Sight {
		p.timeline.jump()
	}
	p.unreconciled = false
	p.commands.make(elapsed, p.timeline.lossCover(), p.conn)
	p.prediction.runNew()
	p.sender.sendIfDue()
}

// draw fills the frame. Once the connection has ended, it shows all that came.
func (p *player) draw(elapsed float64, ended bool) {
	d, events := &p.drawer, &p.prediction.events
	p.timeline.advance(elapsed, ended)
	seen, fade := p.timeline.seen.Between(p.commands.due), float32(math.Exp(-elapsed/float64(p.rules.TickRate)/smoothingSeconds))
	if !ended {
		p.prediction.foresee(seen)
	}
	p.begin(seen)
	if d.frame.Player = p.welcome.Player; d.self != 0 { // first, since it may carry others
		p.prediction.drawSelf(seen.SubTick(), fade)
	}
	d.drawEntities()
	events.hideCopies(fade)
	p.prediction.incoming.draw(d)
	p.inbox.deliver(d.scene.View.From, ended, func(q *queuedEvent) {
		if events.tell(q); q.Kind == wire.EventMessage {
			p.unreceipted += q.Cost()
		}
	})
	events.audit(p.inbox.delivered)
	events.draw(p.commands.next-1, p.commands.due)
	d.end()
}

// sendReceipts makes room for more of the game's messages.
func (p *player) sendReceipts() {
	for ; p.unreceipted >= wire.ReceiptCost; p.unreceipted -= wire.ReceiptCost {
		p.conn.Send(transport.Ordered, []byte(wire.Receipt))
	}
}

// describe fills in what only a player has of its Stats.
func (p *player) describe(s *Stats) {
	t, tick := &p.timeline, mean(p.rules.Duration(1))
	s.Corrections, s.Resyncs, s.Delay = p.prediction.corrections, p.commands.resyncs, time.Duration(t.delay*float64(tick))
	s.SendWait, s.DrawWait = time.Duration((t.frameWait/2+p.sender.sendWait)*tick), time.Duration((t.drawWait+t.frameWait/2)*tick)
	s.ServerWait = max(time.Duration(p.commands.pacing.answerWait*tick)-s.RTT, 0)
	if t.clock.ticks()-p.beyond.at < float64(p.rules.TickRate) {
		s.BeyondCap = p.rules.Duration(p.beyond.ticks)
	}
}
