package replication

import (
	"errors"
	"slices"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// backlog paces the game's messages to one client, so that a burst overflows
// neither the connection nor the client. Its amounts are in wire.Event.Cost.
type backlog struct {
	waiting []*engine.Event
	// held is the cost of those, and reserved that of the messages of the next send.
	held, reserved int
	// unreceipted has been sent, and may not have reached the game.
	unreceipted int
}

func (b *backlog) open() bool { return b.unreceipted < wire.MessageWindow }

// Reserve implements engine.Seat.
func (peer *Peer) Reserve(cost int) bool {
	b := &peer.backlog
	if b.held+b.reserved+cost > wire.MaxBacklog {
		return false
	}
	if peer.conn != nil {
		b.reserved += cost
	}
	return true
}

// Receipt takes a client's wire.Receipt.
func (peer *Peer) Receipt() error {
	if peer.backlog.unreceipted < wire.ReceiptCost {
		return errors.New("a receipt for messages that were not sent")
	}
	peer.backlog.unreceipted -= wire.ReceiptCost
	return nil
}

// hold puts one of the output's events in a backlog. Every backlog shares one copy.
func (r *Replicator) hold(b *backlog, event int) {
	e := r.copies[event]
	if e == nil {
		e = new(r.out.Events[event])
		e.Body, e.Needs = slices.Clone(e.Body), slices.Clone(e.Needs)
		r.copies[event] = e
	}
	b.waiting, b.held = append(b.waiting, e), b.held+e.Cost()
}

// sendBacklog sends as many waiting messages as the window allows, and returns their size.
func (r *Replicator) sendBacklog(peer *Peer, number uint32) int {
	b, batch := &peer.backlog, wire.Batch{Snapshot: number}
	for ; len(b.waiting) > 0 && b.open(); b.waiting = b.waiting[1:] {
		e, tick := b.waiting[0].Event, b.waiting[0].Tick
		b.waiting[0], b.held = nil, b.held-e.Cost()
		e.Age = uint32(history.Since(r.rules.TickOf(number), tick))
		e.Needs = slices.DeleteFunc(slices.Clone(e.Needs), func(id ecs.ID) bool { return !peer.sees(id) })
		batch.Events, b.unreceipted = append(batch.Events, e), b.unreceipted+e.Cost()
	}
	if len(b.waiting) == 0 {
		b.waiting = nil
	}
	data := wire.Encode(new(wire.Encoder), &batch)
	peer.conn.Send(transport.Ordered, data)
	return len(data)
}
