// Package inbox holds the messages that wait for a connection's next Receive.
package inbox

import "time"

// The latest lane keeps this many messages, oldest dropped first: four seconds
// of them at 64 a second.
const maxLatest = 256

// Charged per message, so that empty ones are bounded too.
const messageCost = 64

// Buffers larger than this are not kept for reuse.
const maxKept = 16 << 10

// Inbox yields messages in order of arrival. Its owner locks it.
type Inbox struct {
	// Limit bounds the bytes waiting on each lane. A lane that is empty takes
	// a message of any size.
	Limit int

	ordered, latest lane
	arrivals        uint64
	held, free      *message
}

type message struct {
	data    []byte
	arrival uint64
	at      time.Time
	next    *message
}

type lane struct {
	head, tail   *message
	count, bytes int
}

func (l *lane) pop() *message {
	m := l.head
	l.head = m.next
	l.count--
	l.bytes -= len(m.data) + messageCost
	return m
}

// Put copies data in. A full latest lane drops its oldest messages; a full
// ordered lane refuses, and Put returns false.
func (in *Inbox) Put(data []byte, ordered bool, now time.Time) bool {
	l := &in.latest
	if ordered {
		l = &in.ordered
	}
	for l.count > 0 && (l.bytes+len(data) > in.Limit || !ordered && l.count == maxLatest) {
		if ordered {
			return false
		}
		in.recycle(l.pop())
	}
	m := in.free
	if m == nil {
		m = &message{data: make([]byte, 0, 256)}
	}
	in.free = m.next
	in.arrivals++
	*m = message{data: append(m.data[:0], data...), arrival: in.arrivals, at: now}
	if l.head == nil {
		l.head = m
	} else {
		l.tail.next = m
	}
	l.tail = m
	l.count++
	l.bytes += len(data) + messageCost
	return true
}

// Take returns the oldest message, which is valid until the next Take, and how
// long it has waited.
func (in *Inbox) Take() (data []byte, ordered bool, waited time.Duration, ok bool) {
	if in.held != nil {
		in.recycle(in.held)
		in.held = nil
	}
	o, l := in.ordered.head, in.latest.head
	switch {
	case o != nil && (l == nil || o.arrival < l.arrival):
		in.held = in.ordered.pop()
	case l != nil:
		in.held = in.latest.pop()
	default:
		return nil, false, 0, false
	}
	return in.held.data, in.held == o, time.Since(in.held.at), true
}

func (in *Inbox) recycle(m *message) {
	if cap(m.data) <= maxKept {
		m.next, in.free = in.free, m
	}
}
