package lane

import (
	"errors"
	"slices"
	"time"

	"github.com/afterblow/afterblow/transport"
)

const (
	// holdOrdered is how long an ordered message waits to share a packet with
	// one on the latest lane.
	holdOrdered = time.Millisecond
	// orderedChunk is how much of the ordered stream goes between two turns of
	// the latest lane. quic-go takes this much without waiting.
	orderedChunk = 1100
	// staleAfter is how long a message waits before a newer one replaces it.
	staleAfter = 12 * time.Millisecond
	// blockedAfter is the wait past which there is no budget for another.
	blockedAfter = 250 * time.Millisecond

	messageCost = 64       // charged per queued message, so that empty ones are bounded too
	maxKept     = 16 << 10 // larger buffers are not kept for reuse
)

// outbox is what Send has queued and the writer has not taken.
type outbox struct {
	ordered     orderedQueue
	latest      []outgoing
	latestBytes int
	spare       [][]byte
	frame       []byte // for sendAtOnce
}

type outgoing struct {
	how    transport.Delivery
	frame  []byte
	size   int // of the payload, which ends frame
	queued time.Time
}

type orderedQueue struct {
	buf   []byte
	taken int
}

func (q *orderedQueue) add(k kind, payload []byte) {
	if q.taken > len(q.buf)/2 {
		q.buf, q.taken = append(q.buf[:0], q.buf[q.taken:]...), 0
	}
	q.buf = appendFrame(q.buf, k, payload)
}

// take appends the next chunk to dst.
func (q *orderedQueue) take(dst []byte) []byte {
	end := min(q.taken+orderedChunk, len(q.buf))
	dst, q.taken = append(dst, q.buf[q.taken:end]...), end
	if end == len(q.buf) && cap(q.buf) > maxKept {
		*q = orderedQueue{}
	}
	return dst
}

func (o *outbox) bytes() int { return len(o.ordered.buf) - o.ordered.taken + o.latestBytes }

func (o *outbox) blocked(now time.Time) bool {
	return len(o.latest) > 0 && o.latest[0].how == transport.Unordered && now.Sub(o.latest[0].queued) > blockedAfter
}

func (o *outbox) add(how transport.Delivery, data []byte, now time.Time) {
	if len(o.latest) > 0 && now.Sub(o.latest[0].queued) > staleAfter {
		o.latest = slices.DeleteFunc(o.latest, func(m outgoing) bool {
			stale := m.how != transport.Unordered && now.Sub(m.queued) > staleAfter
			if stale {
				o.latestBytes -= m.size + messageCost
				o.recycle(m.frame)
			}
			return stale
		})
	}
	var buf []byte
	if n := len(o.spare); n > 0 {
		buf, o.spare = o.spare[n-1], o.spare[:n-1]
	}
	o.latest = append(o.latest, outgoing{how, appendFrame(buf, kindMessage, data), len(data), now})
	o.latestBytes += len(data) + messageCost
}

// take appends about a packet's worth of the latest lane to dst, leaving the
// rest where it can still go stale.
func (o *outbox) take(dst []outgoing) []outgoing {
	n := 0
	for bytes := 0; n < len(o.latest) && bytes < orderedChunk; n++ {
		bytes += o.latest[n].size + messageCost
		o.latestBytes -= o.latest[n].size + messageCost
	}
	dst = append(dst, o.latest[:n]...)
	o.latest = slices.Delete(o.latest, 0, n)
	return dst
}

func (o *outbox) recycle(buf []byte) {
	if cap(buf) <= maxKept && len(o.spare) < 16 {
		o.spare = append(o.spare, buf[:0])
	}
}

func (c *Conn) wakeWriter() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// sendAtOnce hands a message to a rested stream, with the ordered ones that wait for company, if
// nothing is ahead of it. That spares waking the writer. The caller holds outMu.
func (c *Conn) sendAtOnce(data []byte, now time.Time) bool {
	ordered, ok := c.session.(tryWriter)
	waiting := c.out.ordered.buf[c.out.ordered.taken:]
	if !ok || c.writing || len(c.out.latest) > 0 || max(len(waiting), len(data)) > orderedChunk {
		return false
	}
	path := c.session.Path()
	stream, ok := c.streams.rested(&path, now).(tryWriter)
	if !ok || path.BytesSent < c.packedAt {
		return false
	}
	c.out.frame = appendFrame(c.out.frame[:0], kindMessage, data)
	if len(waiting) > 0 {
		if ordered.TryWriteAll(waiting) != nil {
			return false
		}
		c.out.ordered.taken += len(waiting)
		c.stopHolding()
	}
	if stream.TryWriteAll(c.out.frame) != nil {
		return false
	}
	c.streams.turn(now)
	c.packedAt = path.BytesSent + uint64(len(waiting)+len(data))
	return true
}

// stopHolding needs outMu.
func (c *Conn) stopHolding() {
	if c.holding {
		c.holding = false
		c.hold.Stop()
	}
}

// write hands over one packet's worth at a time. What waits for the congestion
// window therefore waits in the outbox, where a newer message can replace it.
func (c *Conn) write() {
	var chunk []byte
	var batch []outgoing
	for range c.wake {
		select {
		case <-c.ended:
			return
		default:
		}
		c.outMu.Lock()
		c.stopHolding()
		chunk, batch, c.writing = c.out.ordered.take(chunk[:0]), c.out.take(batch[:0]), true
		if c.out.bytes() > 0 {
			c.wakeWriter()
		}
		c.outMu.Unlock()
		if err := c.writeTurn(chunk, batch); err != nil {
			// If the session has ended, the reader is about to say why.
			select {
			case <-c.ended:
			case <-time.After(linger):
				c.end(c.session.Explain(err))
			}
			return
		}
		c.outMu.Lock()
		for _, m := range batch {
			c.out.recycle(m.frame)
		}
		clear(batch)
		c.writing = false
		c.outMu.Unlock()
	}
}

func (c *Conn) writeTurn(chunk []byte, batch []outgoing) error {
	if len(chunk) == 0 && len(batch) == 0 {
		return nil
	}
	// Waiting costs a wake-up, so it is kept for a session that is falling
	// behind, and for a datagram with no stream data to bring an acknowledgement.
	sent := c.session.Path().BytesSent
	wait := sent < c.packedAt || len(chunk) == 0 && batch[0].how == transport.Datagram
	c.packedAt = sent + uint64(len(chunk))
	if len(chunk) > 0 {
		if _, err := c.session.Write(chunk); err != nil {
			return err
		}
	}
	for _, m := range batch {
		c.packedAt += uint64(m.size)
		if err := c.writeLatest(m); err != nil {
			return err
		}
	}
	return c.session.Flush(wait)
}

func (c *Conn) writeLatest(m outgoing) error {
	if m.how == transport.Datagram {
		if err := c.session.SendDatagram(m.frame[len(m.frame)-m.size:]); !errors.Is(err, ErrTooLarge) {
			return err
		}
	}
	return c.streams.send(c.session, m.frame)
}
