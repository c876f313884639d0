package simlink

import (
	"time"

	"github.com/afterblow/afterblow/internal/base/pace"
	"github.com/afterblow/afterblow/transport"
)

// quic-go's Reno, in bytes.
const (
	segment                  = pace.PacketSize
	firstWindow, leastWindow = 32 * segment, 2 * segment
	backOff                  = 0.7
	// It widens only a window of which all but this much is in use.
	windowSlack = 3 * segment
	// staleAfter is how long a message that a newer one replaces may wait.
	staleAfter = 12 * time.Millisecond
)

// window is one direction's congestion control, and the messages that wait for it.
type window struct {
	pacer pace.Pacer
	path  pace.Path
	// threshold ends slow start.
	threshold, inFlight, acked int
	// cut is when the window last shrank. What was sent before then counts for nothing.
	cut     time.Duration
	waiting []*message
	// last is the newest packet, which what is sent at the same moment may share.
	last struct {
		sent, arrival, due time.Duration
		room               int
		lost               bool
	}
}

// receipt is the sender's news of one packet.
type receipt struct {
	from *Conn
	sent time.Duration
	size int
	// shared is true for a part of a packet that has another receipt.
	lost, shared bool
	resend       *message
}

// UseWindow makes this end send as a QUIC connection does: within Reno's window,
// under the real pacer, and with lost stream data sent again. Call it before Send.
func (c *Conn) UseWindow(client bool) {
	c.out.window = &window{
		pacer: pace.Pacer{Client: client}, threshold: 1 << 30, cut: -1,
		path: pace.Path{Window: firstWindow, RTT: c.link.RTT, LatestRTT: c.link.RTT},
	}
}

func (w *wire) enqueue(now time.Duration, m *message) {
	x := m.from.out.window
	x.pacer.Sent(len(m.data))
	kept := x.waiting[:0]
	for _, old := range x.waiting {
		if !old.reliable() && !old.begun && now-old.posted > staleAfter {
			w.recycle(old)
		} else {
			kept = append(kept, old)
		}
	}
	m.posted, m.unsent, x.waiting = now, m.missing, append(kept, m)
	w.drain(now, m.from)
}

// drain sends what the window has room for.
func (w *wire) drain(now time.Duration, from *Conn) {
	for x := from.out.window; len(x.waiting) > 0 && x.inFlight < x.path.Window; {
		m := x.waiting[0]
		if m.unsent--; m.unsent == 0 {
			x.waiting = append(x.waiting[:0], x.waiting[1:]...)
		}
		r, p := receipt{from: from, sent: now, size: m.packetSize()}, &x.last
		if r.shared = p.sent == now && r.size-packetOverhead < p.room && !m.dropped; r.shared {
			r.size -= packetOverhead
			if from.stats.BytesSent += uint64(r.size); !p.lost {
				m.missing, m.arrival = m.missing-1, max(m.arrival, p.arrival)
			}
		} else {
			p.arrival, p.lost = w.sendPacket(now, m, m.dropped)
			if p.sent, p.room, p.due = now, segment, p.arrival+w.delay(&from.out); p.lost {
				p.due = w.noticed(now, from)
			}
		}
		r.lost, p.room = p.lost, p.room-r.size
		m.begun, m.dropped, x.inFlight = true, false, x.inFlight+r.size
		switch {
		case !r.lost:
			if m.missing == 0 {
				w.arrive(m)
			}
		case m.how == transport.Datagram && packets(len(m.data)) == 1:
			w.recycle(m)
		default:
			r.resend = m
		}
		w.scheduled++
		w.events.push(entry[event]{p.due, w.scheduled, event{receipt: r}})
	}
}

func (w *wire) acknowledge(now time.Duration, r receipt) {
	x := r.from.out.window
	path := &x.path
	slowStart := path.Window < x.threshold
	limited := path.Window-x.inFlight <= windowSlack || slowStart && x.inFlight > path.Window/2
	if x.inFlight -= r.size; !r.lost {
		path.BytesReceived, path.LatestRTT = path.BytesReceived+packetOverhead, now-r.sent
		path.Deviation += ((path.RTT - path.LatestRTT).Abs() - path.Deviation) / 4
		path.RTT += (path.LatestRTT - path.RTT) / 8
	}
	switch {
	case r.sent <= x.cut || r.shared:
	case r.lost:
		path.Window = max(int(backOff*float64(path.Window)), leastWindow)
		x.threshold, x.cut, x.acked = path.Window, now, 0
	case limited:
		if x.acked++; slowStart || x.acked >= path.Window/segment {
			path.Window, x.acked = path.Window+segment, 0
		}
	}
	if m := r.resend; m != nil {
		if m.unsent++; m.unsent == 1 {
			x.waiting = append(x.waiting, nil)
			copy(x.waiting[1:], x.waiting)
			x.waiting[0] = m
		}
	}
	w.drain(now, r.from)
}

func (c *Conn) pacedBudget(interval time.Duration) int {
	c.settle()
	x := c.out.window
	// The other end's messages show that the link is up, as its acknowledgements do.
	path := x.path
	path.BytesSent, path.BytesReceived = c.stats.BytesSent, path.BytesReceived+c.stats.BytesReceived
	return min(x.pacer.Budget(c.Now(), interval, path), maxMessage)
}
