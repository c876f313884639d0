package lane

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"time"

	"github.com/afterblow/afterblow/transport"
)

// patience is the longest that a new stream holds up the ones behind it, when
// it seemed to have arrived and had not.
const patience = time.Millisecond

// admit charges one frame to the rate limits. The caller holds inMu.
func (c *Conn) admit(size int, now time.Time) bool {
	if c.err.Load() != nil {
		return false
	}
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
	return c.admit(0, time.Now())
}

func (c *Conn) deliver(data []byte, ordered bool) {
	c.inMu.Lock()
	defer c.inMu.Unlock()
	if now := time.Now(); c.admit(len(data), now) && !c.in.Put(data, ordered, now) {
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

// reading is the state of one stream, which can pass between goroutines.
type reading struct {
	frames    frameReader
	delivered bool
}

// readStreams reads in place each new stream that has arrived whole. One that
// stays open, or waits for a packet, gets a goroutine.
func (c *Conn) readStreams() {
	state := reading{frames: frameReader{limit: c.limits.ReceiveSize}}
	for c.err.Load() == nil {
		stream, err := c.session.AcceptStream()
		if err != nil {
			return
		}
		state.frames.buf, state.frames.start, state.delivered = state.frames.buf[:0], 0, false
		if stream.Arrived() {
			_ = stream.SetReadDeadline(time.Now().Add(patience))
			if c.readMessages(stream, &state) {
				stream.Release()
				continue
			}
			_ = stream.SetReadDeadline(time.Time{})
		}
		if c.awaited.Add(1) > int64(c.limits.OpenStreams+KeptStreams) {
			c.Close(transport.TooManyStreams, tooManyStreams)
			return
		}
		go c.await(stream, state)
		state.frames.buf = nil
	}
}

const tooManyStreams = "too many streams are open"

func (c *Conn) await(stream Stream, state reading) {
	held := &heldStream{Reader: stream, conn: c, reading: state}
	c.readMessages(held, &held.reading)
	held.hold(0)
	c.awaited.Add(-1)
	stream.Release()
}

// readMessages delivers each of a stream's messages as it comes, to the stream's end. It
// returns false if the deadline came first.
func (c *Conn) readMessages(r io.Reader, state *reading) bool {
	for c.err.Load() == nil {
		k, payload, err := state.frames.next(r)
		switch {
		case err == nil && k != kindMessage:
			c.refuse(errBadFrame)
			return true
		case err == nil:
			state.delivered = true
			c.deliver(payload, false)
		case err == io.EOF && state.delivered: //nolint:errorlint // readers return it bare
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
	return true
}

// heldStream charges the part of a message that it holds while it waits for the rest.
type heldStream struct {
	io.Reader
	reading
	conn  *Conn
	bytes int
}

func (h *heldStream) Read(p []byte) (int, error) {
	if !h.hold(len(h.frames.buf) - h.frames.start) {
		return 0, io.ErrShortBuffer
	}
	return h.Reader.Read(p)
}

// hold reports whether the connection is within its limits, with so many bytes on this stream.
func (h *heldStream) hold(bytes int) bool {
	c, before := h.conn, h.bytes
	if h.bytes = bytes; bytes == before {
		return true
	}
	messages, total := c.unfinished.Add(int64(min(bytes, 1)-min(before, 1))), c.unfinishedBytes.Add(int64(bytes-before))
	switch {
	case messages > int64(c.limits.OpenStreams):
		c.Close(transport.TooManyStreams, tooManyStreams)
	case total > int64(c.limits.QueuedInput):
		c.Close(transport.TooFast, "too much input is queued")
	default:
		return true
	}
	return false
}
