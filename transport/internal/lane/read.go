package lane

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"time"

	"github.com/afterblow/afterblow/transport"
)

// patience is the longest that a short stream holds up the ones behind it, when
// it seemed to have arrived and had not.
const patience = time.Millisecond

// admit charges one frame to the rate limits. The caller holds inMu.
func (c *Conn) admit(size int) bool {
	if c.err.Load() != nil {
		return false
	}
	now := time.Now()
	if c.messageRate != nil && !c.messageRate.AllowN(now, 1) {
		c.Close(transport.TooFast, "too many messages per second")
		return false
	}
	if c.byteRate != nil && !c.byteRate.AllowN(now, size) {
		c.Close(transport.TooFast, "too many bytes per second")
		return false
	}
	return true
}

// admitEmpty charges what costs work and yields no message.
func (c *Conn) admitEmpty() bool {
	c.inMu.Lock()
	defer c.inMu.Unlock()
	return c.admit(0)
}

func (c *Conn) deliver(data []byte, ordered bool) {
	c.inMu.Lock()
	defer c.inMu.Unlock()
	if c.admit(len(data)) && !c.in.Put(data, ordered) {
		c.Close(transport.TooFast, "too much input is queued")
	}
}

// refuse closes the connection if err is the peer's breach of the framing.
func (c *Conn) refuse(err error) bool {
	switch {
	case errors.Is(err, errFrameTooLarge):
		c.Close(transport.MessageTooLarge, err.Error())
	case errors.Is(err, errBadFrame):
		c.Close(transport.Broken, err.Error())
	default:
		return false
	}
	return true
}

// readOrdered alone reports the end of the session, so that no ordered message
// can turn up after Err has.
func (c *Conn) readOrdered() {
	frames := frameReader{limit: c.limits.ReceiveSize}
	for {
		k, payload, err := frames.next(c.session)
		if err != nil {
			if c.refuse(err) {
				_, err = io.Copy(io.Discard, c.session)
			}
			if err == nil || errors.Is(err, io.EOF) {
				c.end(&transport.CloseError{Code: transport.Broken, Reason: "the ordered stream ended without a goodbye"})
			} else {
				c.end(c.session.Explain(err))
			}
			return
		}
		switch k {
		case kindMessage:
			c.deliver(payload, true)
		case kindGoodbye:
			code := transport.Code(binary.BigEndian.Uint16(payload))
			c.end(&transport.CloseError{Code: code, Reason: ClipReason(string(payload[2:])), Remote: true})
			return
		case kindPing, kindPong:
			if c.admitEmpty() {
				c.answer(k)
			}
		}
	}
}

func (c *Conn) answer(k kind) {
	c.outMu.Lock()
	defer c.outMu.Unlock()
	switch {
	case k == kindPing && c.out.bytes() < c.limits.QueuedOutput:
		c.out.ordered.add(kindPong, nil)
		c.wakeWriter()
	case k == kindPong && !c.pingSent.IsZero():
		// A retransmission or a frozen page can only lengthen a sample, so
		// the estimate falls at once and rises slowly.
		sample := max(time.Since(c.pingSent), time.Microsecond)
		if c.pingRTT == 0 || sample < c.pingRTT {
			c.pingRTT = sample
		} else {
			c.pingRTT += min(sample-c.pingRTT, c.pingRTT+50*time.Millisecond) / 4
		}
		c.pingSent = time.Time{}
		select {
		case c.ponged <- struct{}{}:
		default:
		}
	}
}

func (c *Conn) readDatagrams() {
	for {
		data, err := c.session.ReceiveDatagram()
		switch {
		case err != nil:
			return
		case len(data) > c.limits.ReceiveSize:
			c.refuse(errFrameTooLarge)
		default:
			c.deliver(data, false)
		}
	}
}

// shortStream is the reading of one stream, which can pass between goroutines.
type shortStream struct {
	frames    frameReader
	delivered bool
}

// readStreams reads in place each stream that has arrived whole, which is nearly
// all of them. Only one that waits for a packet gets a goroutine.
func (c *Conn) readStreams() {
	short := shortStream{frames: frameReader{limit: c.limits.ReceiveSize}}
	for c.err.Load() == nil {
		stream, err := c.session.AcceptStream()
		if err != nil {
			return
		}
		short.frames.buf, short.frames.start, short.delivered = short.frames.buf[:0], 0, false
		if stream.Arrived() {
			_ = stream.SetReadDeadline(time.Now().Add(patience))
			if c.readShort(stream, &short) {
				stream.Release()
				continue
			}
			_ = stream.SetReadDeadline(time.Time{})
		}
		if c.unfinished.Add(1) > int64(c.limits.OpenStreams) {
			c.Close(transport.TooManyStreams, "too many streams are open")
			return
		}
		go c.awaitShort(stream, short)
		short.frames.buf = nil
	}
}

func (c *Conn) awaitShort(stream Stream, short shortStream) {
	held := &heldStream{Reader: stream, conn: c, bytes: int64(len(short.frames.buf))}
	c.unfinishedBytes.Add(held.bytes)
	c.readShort(held, &short)
	c.unfinishedBytes.Add(-held.bytes)
	c.unfinished.Add(-1)
	stream.Release()
}

// readShort delivers a stream's message without waiting for the stream's end,
// and then reads that. It returns false if the deadline came first.
func (c *Conn) readShort(r io.Reader, short *shortStream) bool {
	for {
		k, payload, err := short.frames.next(r)
		switch {
		case err == nil && (k != kindMessage || short.delivered):
			c.refuse(errBadFrame)
			return true
		case err == nil:
			short.delivered = true
			c.deliver(payload, false)
		case err == io.EOF && short.delivered: //nolint:errorlint // readers return it bare
			return true
		case errors.Is(err, os.ErrDeadlineExceeded):
			return false
		default:
			if !c.refuse(err) { // empty, reset, or the session is over
				c.admitEmpty()
			}
			return true
		}
	}
}

// heldStream counts the bytes of an unfinished message as queued input.
type heldStream struct {
	io.Reader
	conn  *Conn
	bytes int64
}

func (h *heldStream) Read(p []byte) (int, error) {
	n, err := h.Reader.Read(p)
	h.bytes += int64(n)
	if h.conn.unfinishedBytes.Add(int64(n)) > int64(h.conn.limits.QueuedInput) {
		h.conn.Close(transport.TooFast, "too much input is queued")
		return 0, io.ErrShortBuffer
	}
	return n, err
}
