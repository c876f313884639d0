package lane

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/afterblow/afterblow/internal/base/pace"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/inbox"
)

const (
	// linger is how long Close goes on trying to deliver.
	linger = 2 * time.Second
	// silence is how often PingWhileSilent looks.
	silence = 500 * time.Millisecond
	// burstSeconds of each rate may arrive at once, as they do after a stall.
	burstSeconds = 3
)

// Conn implements transport.Conn.
type Conn struct {
	session Session
	limits  Limits
	err     atomic.Pointer[transport.CloseError]
	ending  atomic.Bool
	ended   chan struct{} // the session is closed

	inMu                  sync.Mutex
	in                    inbox.Inbox
	messageRate, byteRate *rate.Limiter // nil if unlimited
	awaited               atomic.Int64  // streams that have a goroutine
	unfinished            atomic.Int64  // those of them that are inside a message
	unfinishedBytes       atomic.Int64

	outMu    sync.Mutex
	out      outbox
	wake     chan struct{}
	hold     *time.Timer // wakes the writer for ordered messages that found no company
	holding  bool
	deadline *time.Timer // ends a close that the peer does not answer
	pingSent time.Time   // zero when no pong is due
	pingRTT  time.Duration
	ponged   chan struct{}
	writing  bool // the writer is in a turn

	// These belong to the writer during its turn, and otherwise to whoever holds outMu.
	streams  streamRing
	packedAt uint64 // Path.BytesSent once the last turn has left

	pacer pace.Pacer // belongs to the goroutine that sends
}

var _ transport.Conn = (*Conn)(nil)

// New starts the lanes on a session, which it then owns.
func New(session Session, limits Limits) *Conn {
	c := &Conn{
		session: session,
		limits:  limits,
		ended:   make(chan struct{}),
		in:      inbox.Inbox{Limit: limits.QueuedInput},
		wake:    make(chan struct{}, 1),
		ponged:  make(chan struct{}, 1),
		pacer:   pace.Pacer{Client: limits.Client},
	}
	if n := limits.MessagesPerSecond; n > 0 {
		c.messageRate = rate.NewLimiter(rate.Limit(n), n*burstSeconds)
	}
	if n := limits.BytesPerSecond; n > 0 {
		c.byteRate = rate.NewLimiter(rate.Limit(n), max(n*burstSeconds, limits.ReceiveSize))
	}
	c.hold = time.AfterFunc(time.Hour, c.wakeWriter)
	c.hold.Stop()
	go c.write()
	go c.readOrdered()
	go c.readStreams()
	go c.readDatagrams()
	return c
}

// Send implements transport.Conn.
func (c *Conn) Send(how transport.Delivery, data []byte) {
	if len(data) > c.limits.SendSize {
		c.Close(transport.MessageTooLarge, errFrameTooLarge.Error())
		return
	}
	c.outMu.Lock()
	defer c.outMu.Unlock()
	switch {
	case c.err.Load() != nil:
		return
	case c.out.bytes()+len(data) > c.limits.QueuedOutput:
		c.closeLocked(transport.TooSlow, "too much output is queued")
		return
	case how == transport.Ordered:
		c.out.ordered.add(kindMessage, data)
		if !c.holding {
			c.holding = true
			c.hold.Reset(holdOrdered)
		}
	default:
		if now := time.Now(); how == transport.Datagram || !c.sendAtOnce(data, now) {
			c.out.add(how, data, now)
			c.wakeWriter()
		}
	}
	c.pacer.Sent(len(data))
}

// Receive implements transport.Conn.
func (c *Conn) Receive() (transport.Message, bool) {
	c.inMu.Lock()
	data, ordered, waited, ok := c.in.Take()
	c.inMu.Unlock()
	return transport.Message{Data: data, Ordered: ordered, Waited: waited}, ok
}

// Budget implements transport.Conn.
func (c *Conn) Budget(interval time.Duration) int {
	now := time.Now()
	path := c.session.Path()
	budget := c.pacer.Budget(now, interval, pace.Path{
		RTT: path.RTT, LatestRTT: path.LatestRTT, Deviation: path.Deviation,
		BytesSent: path.BytesSent, BytesReceived: path.BytesReceived, Window: path.Window,
	})
	c.outMu.Lock()
	blocked := c.out.blocked(now)
	c.outMu.Unlock()
	if blocked {
		return 0
	}
	return min(budget, c.limits.SendSize)
}

// Stats implements transport.Conn.
func (c *Conn) Stats() transport.Stats {
	stats := c.session.Path().Stats
	if stats.RTT == 0 {
		c.outMu.Lock()
		stats.RTT = c.pingRTT
		c.outMu.Unlock()
	}
	return stats
}

// Ping measures the round trip on the ordered stream, unless a ping is already
// on its way. The channel yields once the answer is in.
func (c *Conn) Ping() <-chan struct{} {
	c.outMu.Lock()
	defer c.outMu.Unlock()
	if c.pingSent.IsZero() && c.err.Load() == nil {
		c.pingSent = time.Now()
		c.out.ordered.add(kindPing, padding[:])
		c.wakeWriter()
	}
	return c.ponged
}

// PingWhileSilent returns when the connection has ended. Until then it pings a peer that has
// sent nothing for a while, so that even an idle client hears of a restarted server. QUIC's own
// keep-alives and acknowledgements are too small to draw a stateless reset.
func (c *Conn) PingWhileSilent() {
	ticker := time.NewTicker(silence)
	defer ticker.Stop()
	for received := uint64(0); ; {
		select {
		case <-ticker.C:
		case <-c.ended:
			return
		}
		before := received
		received = c.session.Path().BytesReceived
		c.outMu.Lock()
		if received == before && c.err.Load() == nil {
			c.out.ordered.add(kindPing, padding[:])
			c.wakeWriter()
		}
		c.outMu.Unlock()
	}
}

// Close implements transport.Conn. The goodbye follows the ordered messages, and
// the peer answers it by ending the session.
func (c *Conn) Close(code transport.Code, reason string) {
	c.outMu.Lock()
	defer c.outMu.Unlock()
	c.closeLocked(code, reason)
}

func (c *Conn) closeLocked(code transport.Code, reason string) {
	why := &transport.CloseError{Code: code, Reason: ClipReason(reason)}
	if !c.err.CompareAndSwap(nil, why) {
		return
	}
	c.out.ordered.buf = appendGoodbye(c.out.ordered.buf, why.Code, why.Reason)
	c.wakeWriter()
	c.deadline = time.AfterFunc(linger, func() { c.end(why) })
}

// Err implements transport.Conn.
func (c *Conn) Err() error {
	if err := c.err.Load(); err != nil {
		return err
	}
	return nil
}

// Done is closed once the session has ended, at most two seconds after Close.
func (c *Conn) Done() <-chan struct{} { return c.ended }

// end closes the session, which stops every goroutine. An earlier reason wins.
func (c *Conn) end(why *transport.CloseError) {
	if !c.err.CompareAndSwap(nil, why) {
		why = c.err.Load()
	}
	if c.ending.Swap(true) {
		return
	}
	c.outMu.Lock()
	c.hold.Stop()
	if c.deadline != nil {
		c.deadline.Stop()
	}
	c.outMu.Unlock()
	c.session.Close(why.Code, why.Reason)
	close(c.ended)
	c.wakeWriter()
}

// Greet waits for the server's first answer, and from then on measures the round trip
// each second. It is for a client whose session cannot.
func (c *Conn) Greet(ctx context.Context) error {
	select {
	case <-c.Ping():
	case <-c.Done():
		// A server that closed with a reason has answered: Err will give it.
		if why := c.err.Load(); !why.Remote {
			return cmp.Or(ctx.Err(), error(why))
		}
	}
	go func() {
		for {
			select {
			case <-time.After(time.Second):
				c.Ping()
			case <-c.Done():
				return
			}
		}
	}()
	return nil
}

// Serve offers the connection to a listener's Accept, and calls taken once that has it. It
// returns when the connection has ended, and ends it if the listener stops first.
func (c *Conn) Serve(running context.Context, ready chan<- transport.Conn, taken func()) {
	select {
	case ready <- c:
		taken()
	case <-c.Done():
	case <-running.Done():
	}
	select {
	case <-c.Done():
	case <-running.Done():
		c.Close(transport.Closed, "the server has stopped")
		<-c.Done()
	}
}
