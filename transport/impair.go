package transport

import (
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/afterblow/afterblow/internal/base/loss"
)

const (
	// A link at capacity loses what would wait longer than this.
	maxBacklog = 500 * time.Millisecond
	maxDelayed = 1 << 14 // packets in one direction
)

// Impairment makes real sockets behave like a [Link]. It is safe for use from
// any goroutine.
type Impairment struct{ link atomic.Pointer[Link] }

// Impair returns an impairment that starts as link. Give it to quic.DialConfig,
// or call Wrap.
func Impair(link Link) *Impairment {
	im := new(Impairment)
	im.SetLink(link)
	return im
}

// Link returns the link in force.
func (im *Impairment) Link() Link { return *im.link.Load() }

// SetLink changes every wrapped socket. Packets on their way keep their fate.
func (im *Impairment) SetLink(link Link) { im.link.Store(&link) }

// Wrap returns conn with the link applied to what it sends and to what it
// receives, so only one end of a connection needs wrapping. Closing the result
// closes conn.
func (im *Impairment) Wrap(conn net.PacketConn) net.PacketConn {
	c := &impairedConn{
		PacketConn: conn,
		arrived:    make(chan packet, 1024),
		failed:     make(chan struct{}),
		newLimit:   make(chan struct{}),
	}
	c.out = newDelayLine(im, func(p packet) { conn.WriteTo(p.data, p.addr) }) //nolint:errcheck // as good as lost
	c.in = newDelayLine(im, func(p packet) {
		select {
		case c.arrived <- p:
		default: // like a full socket buffer
		}
	})
	go c.read()
	return c
}

type packet struct {
	data []byte
	addr net.Addr
	due  time.Time
}

type impairedConn struct {
	net.PacketConn
	in, out *delayLine
	arrived chan packet
	failed  chan struct{}
	failure error // set before failed closes

	mu       sync.Mutex
	limit    time.Time     // the read deadline
	newLimit chan struct{} // closed when it changes
}

func (c *impairedConn) read() {
	buf := make([]byte, 1<<16)
	for {
		n, addr, err := c.PacketConn.ReadFrom(buf)
		if err != nil {
			c.failure = err
			close(c.failed)
			return
		}
		c.in.put(buf[:n], addr)
	}
}

func (c *impairedConn) ReadFrom(buf []byte) (int, net.Addr, error) {
	for {
		c.mu.Lock()
		limit, changed := c.limit, c.newLimit
		c.mu.Unlock()
		var expired <-chan time.Time
		if !limit.IsZero() {
			expired = time.After(time.Until(limit))
		}
		select {
		case p := <-c.arrived:
			return copy(buf, p.data), p.addr, nil
		case <-c.failed:
			return 0, nil, c.failure
		case <-expired:
			return 0, nil, os.ErrDeadlineExceeded
		case <-changed:
		}
	}
}

func (c *impairedConn) WriteTo(data []byte, addr net.Addr) (int, error) {
	select {
	case <-c.failed:
		return 0, c.failure
	default:
		c.out.put(data, addr)
		return len(data), nil
	}
}

func (c *impairedConn) SetDeadline(t time.Time) error { return c.SetReadDeadline(t) }

// SetWriteDeadline has nothing to do, since writes never wait.
func (c *impairedConn) SetWriteDeadline(time.Time) error { return nil }

func (c *impairedConn) SetReadDeadline(t time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.newLimit)
	c.limit, c.newLimit = t, make(chan struct{})
	return nil
}

func (c *impairedConn) Close() error {
	c.in.close()
	c.out.close()
	return c.PacketConn.Close()
}

// delayLine is one direction of an impaired socket.
type delayLine struct {
	im      *Impairment
	deliver func(packet)

	mu        sync.Mutex
	waiting   []packet // by due time
	busyUntil time.Time
	channel   loss.Channel
	timer     *time.Timer
	closed    bool
}

func newDelayLine(im *Impairment, deliver func(packet)) *delayLine {
	l := &delayLine{im: im, deliver: deliver}
	l.timer = time.AfterFunc(time.Hour, l.release)
	l.timer.Stop()
	return l
}

func (l *delayLine) put(data []byte, addr net.Addr) {
	link, now := l.im.Link(), time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.busyUntil.Before(now) {
		l.busyUntil = now
	}
	if l.closed || l.busyUntil.Sub(now) > maxBacklog || len(l.waiting) >= maxDelayed {
		return
	}
	if link.BytesPerSecond > 0 {
		l.busyUntil = l.busyUntil.Add(time.Duration(len(data)) * time.Second / time.Duration(link.BytesPerSecond))
	}
	if l.channel.Lost(now, link.Loss, link.LossBurst, rand.Float64()) {
		return
	}
	copies := 1
	if rand.Float64() < link.Duplicate {
		copies = 2
	}
	for range copies {
		delay := link.RTT/2 + time.Duration((rand.Float64()-0.5)*float64(link.Jitter))
		p := packet{slices.Clone(data), addr, l.busyUntil.Add(max(delay, 0))}
		i := len(l.waiting)
		for i > 0 && l.waiting[i-1].due.After(p.due) {
			i--
		}
		l.waiting = slices.Insert(l.waiting, i, p)
		if i == 0 {
			// In a synctest bubble a timer that is due runs on the spot, and two at once crash Go's race detector.
			l.timer.Reset(max(p.due.Sub(now), time.Nanosecond))
		}
	}
}

func (l *delayLine) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.waiting) > 0 {
		if wait := time.Until(l.waiting[0].due); wait > 0 && !l.closed {
			l.timer.Reset(wait)
			return
		}
		l.deliver(l.waiting[0])
		l.waiting = l.waiting[1:]
	}
}

// close delivers early what is on its way: a peer's last words would outlive
// its socket on a real link too.
func (l *delayLine) close() {
	l.mu.Lock()
	l.closed = true
	l.timer.Stop()
	l.mu.Unlock()
	l.release()
}
