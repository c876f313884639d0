package simlink

import (
	"math/rand/v2"
	"time"

	"github.com/afterblow/afterblow/transport"
)

// The limits match the defaults of a QUIC server.
const (
	// IdleTimeout is how long an outage lasts before both ends time out.
	IdleTimeout = 10 * time.Second

	maxMessage = 1 << 20
	maxQueued  = 4 << 20 // reliable bytes sent and not yet received
	maxLatest  = 256     // latest-lane messages waiting for Receive
)

// Conn is one end of a link.
//
// Ordered and Unordered messages are sent again after a loss and arrive once.
// Latest and Datagram messages are lost with any of their packets, and are the
// ones that Link.Duplicate repeats.
type Conn struct {
	// Filter, if set, sees each message once, as it is sent, and must not keep
	// data. Returning true loses its first transmission.
	Filter func(how transport.Delivery, data []byte) (drop bool)

	*wire
	peer  *Conn
	out   path
	stats transport.Stats
	err   *transport.CloseError

	arrived  fifo
	latest   int      // how many of arrived are on the latest lane
	held     *message // what Receive returned last
	spent    time.Duration
	interval time.Duration // as last given to Budget
}

var _ transport.Conn = (*Conn)(nil)

// Pair returns the two ends of a new link.
func Pair(clock *Clock, seed uint64, link transport.Link) (a, b *Conn) {
	w := &wire{clock: clock, link: link, outageSince: clock.now}
	a, b = &Conn{wire: w}, &Conn{wire: w}
	a.peer, b.peer = b, a
	a.out.random = rand.New(rand.NewPCG(seed, 1))
	b.out.random = rand.New(rand.NewPCG(seed, 2))
	a.spent, b.spent = clock.now-time.Second, clock.now-time.Second
	w.ends = [2]*Conn{a, b}
	return a, b
}

// Now returns the time on the link's clock.
func (c *Conn) Now() time.Time { return c.clock.Now() }

// Every starts a timer on the link's clock.
func (c *Conn) Every(d time.Duration, f func() bool) { c.clock.Every(d, f) }

// SetLink changes both directions. Packets already on their way keep their fate.
func (c *Conn) SetLink(link transport.Link) {
	c.settle()
	if c.link.Loss < 1 {
		c.outageSince = c.clock.now
	}
	c.link = link
}

// Send implements transport.Conn.
func (c *Conn) Send(how transport.Delivery, data []byte) {
	c.settle()
	switch {
	case c.err != nil:
		return
	case len(data) > maxMessage:
		c.Close(transport.MessageTooLarge, "message is past the size limit")
		return
	case c.out.queued+len(data) > maxQueued:
		c.Close(transport.TooSlow, "too much output is queued")
		return
	}
	drop := c.Filter != nil && c.Filter(how, data)
	m := c.newMessage(c, how, data)
	cost := c.carry(len(data) + m.missing*packetOverhead)
	if c.out.busyUntil-c.clock.now > 2*c.interval {
		cost += cost / 4 // at the link's own rate, a queue would stand for ever
	}
	c.spent = max(c.spent, c.clock.now-c.burst()) + cost
	c.post(m, drop)
}

// Receive implements transport.Conn.
func (c *Conn) Receive() (transport.Message, bool) {
	c.settle()
	if c.held != nil {
		c.recycle(c.held)
	}
	if c.held = c.arrived.pop(); c.held == nil {
		return transport.Message{}, false
	}
	ordered := c.held.how == transport.Ordered
	if !ordered {
		c.latest--
	}
	return transport.Message{Data: c.held.data, Ordered: ordered, Waited: c.clock.now - c.held.arrival}, true
}

// Budget implements transport.Conn. Without a window it follows Link.BytesPerSecond alone.
func (c *Conn) Budget(interval time.Duration) int {
	if c.out.window != nil {
		return c.pacedBudget(interval)
	}
	if c.link.BytesPerSecond <= 0 {
		return maxMessage
	}
	c.interval = interval
	saved := min(c.clock.now-c.spent, c.burst())
	bytes := int(saved.Seconds() * float64(c.link.BytesPerSecond))
	return min(max(bytes-packets(bytes)*packetOverhead, 0), maxMessage)
}

// burst is the most link time that a sender can save up.
func (c *Conn) burst() time.Duration {
	return max(2*c.interval, c.carry(packetPayload+packetOverhead))
}

// Stats implements transport.Conn.
func (c *Conn) Stats() transport.Stats {
	c.settle()
	s := c.stats
	s.RTT = c.link.RTT
	return s
}

// Close implements transport.Conn. The reason follows the ordered messages.
func (c *Conn) Close(code transport.Code, reason string) {
	c.settle()
	if c.err != nil {
		return
	}
	c.err = &transport.CloseError{Code: code, Reason: reason}
	m := c.newMessage(c, transport.Ordered, nil)
	m.goodbye = true
	c.post(m, false)
}

// Err implements transport.Conn.
func (c *Conn) Err() error {
	c.settle()
	if c.err == nil {
		return nil
	}
	return c.err
}

// deliver takes a message that is whole and, if ordered, next in turn.
func (c *Conn) deliver(now time.Duration, m *message) {
	switch {
	case c.err != nil:
		c.recycle(m)
		return
	case m.goodbye:
		c.err = &transport.CloseError{Code: c.peer.err.Code, Reason: c.peer.err.Reason, Remote: true}
		c.recycle(m)
		return
	}
	c.stats.BytesReceived += uint64(len(m.data) + packets(len(m.data))*packetOverhead)
	m.arrival = now
	c.arrived.push(m)
	if m.how == transport.Ordered {
		return
	}
	if c.latest++; c.latest > maxLatest {
		c.latest--
		c.recycle(c.arrived.removeOldestLatest())
	}
}
