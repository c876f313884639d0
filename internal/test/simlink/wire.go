package simlink

import (
	"math/rand/v2"
	"time"

	"github.com/afterblow/afterblow/internal/base/loss"
	"github.com/afterblow/afterblow/transport"
)

const (
	packetPayload  = 1200
	packetOverhead = 32 // QUIC's header, frame and tag
	// A sender learns of a loss from the acknowledgement of later packets.
	lossDetection = 16 * time.Millisecond
	// A link at capacity loses what would wait longer than this.
	maxBacklog = 500 * time.Millisecond
	// Charged per queued message, so that empty ones are bounded too.
	messageCost = 64
)

// wire is what the two ends share. It has no timers: each call on a Conn first
// settles what has fallen due, so an idle link costs nothing.
type wire struct {
	clock       *Clock
	link        transport.Link
	ends        [2]*Conn
	outageSince time.Duration // meaningful while link.Loss is 1
	events      schedule[event]
	scheduled   uint64
	free        *message
}

// event is a message's arrival or next try, or else a receipt.
type event struct {
	message *message
	receipt receipt
}

// path is one direction.
type path struct {
	random    *rand.Rand
	window    *window // nil without UseWindow
	busyUntil time.Duration
	channel   loss.Channel
	ordered   fifo // sent, and not yet delivered
	queued    int  // bytes of reliable messages that are not yet received
}

type message struct {
	from    *Conn
	how     transport.Delivery
	data    []byte
	goodbye bool
	missing int           // packets that have yet to get through
	arrival time.Duration // of the last packet that did
	whole   bool
	next    *message

	// While it waits for a window: since when, and how many packets are to go.
	posted         time.Duration
	unsent         int
	begun, dropped bool
}

func (m *message) reliable() bool {
	return m.how == transport.Ordered || m.how == transport.Unordered
}

func packets(bytes int) int { return max(1, (bytes+packetPayload-1)/packetPayload) }

func (w *wire) newMessage(from *Conn, how transport.Delivery, data []byte) *message {
	m := w.free
	if m == nil {
		m = &message{data: make([]byte, 0, 512)}
	}
	w.free = m.next
	*m = message{from: from, how: how, data: append(m.data[:0], data...), missing: packets(len(data))}
	if m.reliable() {
		from.out.queued += len(data) + messageCost
	}
	return m
}

func (w *wire) recycle(m *message) {
	if m.reliable() {
		m.from.out.queued -= len(m.data) + messageCost
	}
	m.next, w.free = w.free, m
}

// carry returns how long the link is busy with that many bytes.
func (w *wire) carry(bytes int) time.Duration {
	if w.link.BytesPerSecond <= 0 {
		return 0
	}
	return time.Duration(bytes) * time.Second / time.Duration(w.link.BytesPerSecond)
}

func (w *wire) delay(p *path) time.Duration {
	d := w.link.RTT / 2
	if w.link.Jitter > 0 {
		d += time.Duration(p.random.Int64N(int64(w.link.Jitter)+1)) - w.link.Jitter/2
	}
	return max(d, 0)
}

func (w *wire) schedule(at time.Duration, m *message) {
	w.scheduled++
	w.events.push(entry[event]{at, w.scheduled, event{message: m}})
}

func (w *wire) post(m *message, drop bool) {
	if m.how == transport.Ordered {
		m.from.out.ordered.push(m)
	}
	if m.dropped = drop; m.from.out.window != nil {
		w.enqueue(w.clock.now, m)
	} else {
		w.transmit(w.clock.now, m, drop)
	}
}

func (m *message) packetSize() int { return len(m.data)/packets(len(m.data)) + packetOverhead }

// sendPacket sends one of the packets of m that are missing.
func (w *wire) sendPacket(now time.Duration, m *message, drop bool) (arrival time.Duration, lost bool) {
	p, stats, size := &m.from.out, &m.from.stats, m.packetSize()
	stats.PacketsSent++
	stats.BytesSent += uint64(size)
	full := p.busyUntil-now > maxBacklog
	if !full {
		p.busyUntil = max(p.busyUntil, now) + w.carry(size)
	}
	if full || drop || p.channel.Lost(epoch.Add(now), w.link.Loss, w.link.LossBurst, p.random.Float64()) {
		stats.PacketsLost++
		return 0, true
	}
	arrival = p.busyUntil + w.delay(p)
	m.missing, m.arrival = m.missing-1, max(m.arrival, arrival)
	return arrival, false
}

// noticed returns when a sender learns that what it sends now is lost.
func (w *wire) noticed(now time.Duration, from *Conn) time.Duration {
	return max(now, from.out.busyUntil) + max(w.link.RTT, 0) + lossDetection
}

// arrive schedules a message whose packets are all on their way.
func (w *wire) arrive(m *message) {
	w.schedule(m.arrival, m)
	if p := &m.from.out; !m.reliable() && p.random.Float64() < w.link.Duplicate {
		twin := w.newMessage(m.from, m.how, m.data)
		twin.missing = 0
		w.schedule(p.busyUntil+w.delay(p), twin)
	}
}

// transmit sends the packets of m that are missing, and schedules its arrival
// or its next try.
func (w *wire) transmit(now time.Duration, m *message, drop bool) {
	for range m.missing {
		w.sendPacket(now, m, drop)
	}
	switch {
	case m.missing == 0:
		w.arrive(m)
	case m.reliable():
		w.schedule(w.noticed(now, m.from), m)
	default:
		w.recycle(m)
	}
}

// settle brings the link up to the clock.
func (w *wire) settle() {
	until := w.clock.now
	timedOut := w.link.Loss >= 1 && until >= w.outageSince+IdleTimeout
	if timedOut {
		until = w.outageSince + IdleTimeout
	}
	for w.events.due(until) {
		e := w.events.pop()
		m := e.value.message
		if m == nil {
			w.acknowledge(e.at, e.value.receipt)
			continue
		}
		from := m.from
		switch {
		case m.missing > 0:
			w.transmit(e.at, m, false)
		case m.how != transport.Ordered:
			from.peer.deliver(e.at, m)
		default:
			m.whole = true
			for q := &from.out.ordered; q.head != nil && q.head.whole; {
				from.peer.deliver(e.at, q.pop())
			}
		}
	}
	if timedOut {
		w.events = nil
		for _, c := range w.ends {
			if c.err == nil {
				c.err = &transport.CloseError{Code: transport.TimedOut, Reason: "the peer fell silent"}
			}
		}
	}
}

// fifo is a queue linked through message.next.
type fifo struct{ head, tail *message }

func (q *fifo) push(m *message) {
	m.next = nil
	if q.head == nil {
		q.head = m
	} else {
		q.tail.next = m
	}
	q.tail = m
}

func (q *fifo) pop() *message {
	m := q.head
	if m != nil {
		q.head = m.next
	}
	return m
}

// removeOldestLatest needs two latest-lane messages in q, so that the tail stays.
func (q *fifo) removeOldestLatest() *message {
	link := &q.head
	for (*link).how == transport.Ordered {
		link = &(*link).next
	}
	m := *link
	*link = m.next
	return m
}
