package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

const (
	// phases is how many groups of replayers take turns within a sendPeriod.
	phases = 8
	// commandLead is how many ticks past its newest snapshot a replayer has sent commands
	// for. That snapshot may be a send old, and the next turn is a send away.
	commandLead = 7
)

// replayer is a client that plays a script. It reads a snapshot's header, to acknowledge it and
// to keep its commands on time, and decodes and predicts nothing.
type replayer struct {
	conn   transport.Conn
	script *script
	match  int
	how    transport.Delivery

	header wire.SnapshotHeader // the newest
	missed uint32              // as in a command's header
	unsent uint32              // the first command that has had no send
	reader wire.Reader
	writer wire.Writer
}

// newReplayer returns the nth of a server's players, who fill one match after another.
func newReplayer(conn transport.Conn, rules []byte, scripts []script, n int, datagrams bool) *replayer {
	p := &replayer{conn: conn, script: &scripts[n%workload.Squad], match: n / workload.Squad, how: transport.Unordered, missed: math.MaxUint32}
	if datagrams {
		p.how = transport.Datagram
	}
	conn.Send(transport.Ordered, wire.Encode(new(wire.Encoder), &wire.Hello{Protocol: wire.Protocol, Rules: rules}))
	return p
}

// turn takes what has come and sends the commands that are due. It adds both to a sample.
func (p *replayer) turn(totals *sample) error {
	for m, ok := p.conn.Receive(); ok; m, ok = p.conn.Receive() {
		if m.Ordered {
			totals.Events.add(len(m.Data))
			continue
		}
		p.reader.Reset(m.Data)
		h := wire.ReadSnapshotHeader(&p.reader)
		if newer := history.Since(h.Number, p.header.Number); newer > 0 {
			totals.Snapshots.add(len(m.Data))
			totals.Due += uint64(newer)
			p.header, p.missed = h, ^(^p.missed<<newer | 1)
		}
	}
	if p.header.Number != 0 {
		totals.Commands.add(p.send())
	}
	return errors.Join(p.reader.Err, p.conn.Err())
}

// send repeats every command that is not known to have arrived, as a client does.
func (p *replayer) send() (bytes int) {
	h := &p.header
	due, first := h.Ran+uint32(h.Lag), h.Ran+uint32(h.Buffered)+1
	end := max(due+commandLead, min(p.unsent+2, due+4*commandLead), first)
	coder := wire.CommandHeader{Ack: h.Number, Missed: p.missed, First: first, Repeated: max(history.Since(p.unsent, first), 0)}.Write(&p.writer)
	for n := first; n < end; n++ {
		cmd := p.script.command(p.match, 2*h.Number+n-due)
		coder.Write(&p.writer, &cmd)
	}
	data := p.writer.Bytes()
	p.conn.Send(p.how, data)
	p.unsent = end
	return len(data)
}

// joinReplayer returns once the server has given it a seat.
func (l *load) joinReplayer(ctx context.Context, seed uint64) error {
	conn, err := quic.Dial(ctx, l.Addr, quic.DialConfig{Pin: l.Certificate})
	if err != nil {
		return err
	}
	p := newReplayer(conn, l.rules.Hash[:], l.Scripts, int(seed), l.Datagrams)
	for _, welcomed := conn.Receive(); !welcomed; _, welcomed = conn.Receive() {
		if err := cmp.Or(conn.Err(), ctx.Err()); err != nil {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.replayers = append(l.replayers, p)
	return nil
}

// replay gives each replayer a turn in every sendPeriod.
func (l *load) replay() {
	began := time.Now()
	for n := 0; ; n++ {
		time.Sleep(time.Until(began.Add(time.Duration(n) * sendPeriod / phases)))
		l.mu.Lock()
		for i := n % phases; i < len(l.replayers) && l.failed == nil; i += phases {
			l.failed = l.replayers[i].turn(&l.counted)
		}
		l.mu.Unlock()
	}
}
