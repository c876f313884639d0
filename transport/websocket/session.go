package websocket

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
)

// Each WebSocket message is binary, and starts with one of these bytes.
const (
	orderedTag = iota // a part of the ordered stream
	latestTag         // one message of the latest lane
	ackTag            // how many of those two have been received, as a uvarint
)

// TCP would take seconds of snapshots into its buffers, where a newer one cannot replace
// them. So each side acknowledges what it reads, and a sender holds back while anything
// has been on its way for so much longer than a round trip.
const overdue = 100 * time.Millisecond

// window stands in for TCP's, which cannot be seen. The pacer goes by the delay.
const window = 64 << 10

// socket is a WebSocket, native or a browser's.
type socket interface {
	// read returns the next binary message, or if that is too large enough of it to tell.
	read() ([]byte, error)
	write([]byte) error
	close()
}

// session implements lane.Session on a socket.
type session struct {
	socket
	*io.PipeReader
	ordered *io.PipeWriter
	latest  chan []byte
	silence *time.Timer
	idle    time.Duration
	buf     []byte // the writer's

	ending       sync.Once
	ended        chan struct{}
	owing, acked chan struct{}
	received     atomic.Uint64

	mu       sync.Mutex
	path     lane.Path
	shortest time.Duration
	// unacked has the time at which each message was sent that has not been acknowledged.
	unacked []time.Time
}

var errMalformed = errors.New("a malformed WebSocket message")

func newSession(on socket, idle time.Duration) *session {
	s := &session{socket: on, latest: make(chan []byte), idle: idle, ended: make(chan struct{}), owing: make(chan struct{}, 1), acked: make(chan struct{}, 1)}
	s.PipeReader, s.ordered = io.Pipe()
	s.silence = time.AfterFunc(idle, func() { s.end(os.ErrDeadlineExceeded) })
	go func() { s.end(s.readAll()) }()
	go s.acknowledge()
	return s
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (s *session) readAll() error {
	defer s.silence.Stop()
	for {
		m, err := s.read()
		if err != nil {
			return err
		}
		s.silence.Reset(s.idle)
		s.mu.Lock()
		s.path.BytesReceived += uint64(len(m))
		s.mu.Unlock()
		switch {
		case len(m) > 1 && m[0] == ackTag:
			if !s.settle(m[1:]) {
				return errMalformed
			}
			continue
		case len(m) > 1 && m[0] == orderedTag:
			_, err = s.ordered.Write(m[1:])
		case len(m) > 0 && m[0] == latestTag:
			select {
			case s.latest <- m[1:]:
			case <-s.ended:
			}
		default:
			err = errMalformed
		}
		if err != nil {
			return err
		}
		s.received.Add(1)
		signal(s.owing)
	}
}

// settle takes an acknowledgement, which must be of something new.
func (s *session) settle(ack []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := &s.path
	count, _ := binary.Uvarint(ack)
	before := p.PacketsSent - uint64(len(s.unacked))
	if count <= before || count > p.PacketsSent {
		return false
	}
	p.LatestRTT = max(time.Since(s.unacked[count-before-1]), time.Microsecond)
	if p.RTT == 0 {
		p.RTT, p.Window, s.shortest = p.LatestRTT, window, p.LatestRTT
	}
	// The shortest creeps up, so that a longer route does not hold the sender back for ever.
	s.shortest = min(s.shortest+time.Millisecond/4, p.LatestRTT)
	p.Deviation += ((p.LatestRTT - p.RTT).Abs() - p.Deviation) / 4
	p.RTT += (p.LatestRTT - p.RTT) / 8
	s.unacked = slices.Delete(s.unacked, 0, int(count-before))
	signal(s.acked)
	return true
}

func (s *session) acknowledge() {
	var buf []byte
	for told := uint64(0); ; {
		select {
		case <-s.owing:
		case <-s.ended:
			return
		}
		if count := s.received.Load(); count > told {
			// A failure shows in the next read too.
			buf, told = binary.AppendUvarint(append(buf[:0], ackTag), count), count
			_ = s.write(buf)
		}
	}
}

func (s *session) send(tag byte, data []byte) error {
	s.buf = append(append(s.buf[:0], tag), data...)
	s.mu.Lock()
	s.unacked = append(s.unacked, time.Now())
	s.path.PacketsSent++
	s.path.BytesSent += uint64(len(s.buf))
	s.mu.Unlock()
	return s.write(s.buf)
}

func (s *session) Write(p []byte) (int, error)    { return len(p), s.send(orderedTag, p) }
func (s *session) SendDatagram(data []byte) error { return s.send(latestTag, data) }

// SendStream leaves out the frame's header, since a WebSocket message has a length.
func (s *session) SendStream(frame []byte) error {
	_, header := binary.Uvarint(frame)
	return s.send(latestTag, frame[header:])
}

// Flush waits while the peer is behind. What is sent meanwhile goes stale in the outbox.
func (s *session) Flush(bool) error {
	for {
		s.mu.Lock()
		behind := len(s.unacked) > 0 && time.Since(s.unacked[0]) > s.shortest+overdue
		s.mu.Unlock()
		if !behind {
			return nil
		}
		select {
		case <-s.acked:
		case <-s.ended:
			return net.ErrClosed
		}
	}
}

func (s *session) AcceptStream() (lane.Stream, error) { return nil, errors.ErrUnsupported }

func (s *session) ReceiveDatagram() ([]byte, error) {
	select {
	case m := <-s.latest:
		return m, nil
	case <-s.ended:
		return nil, net.ErrClosed
	}
}

func (s *session) Path() lane.Path {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.path
}

// Close has no reason to give: the goodbye on the ordered stream has that.
func (s *session) Close(transport.Code, string) { s.end(net.ErrClosed) }

func (s *session) end(why error) {
	s.ending.Do(func() {
		s.ordered.CloseWithError(why)
		close(s.ended)
		s.close()
	})
}

func (s *session) Explain(err error) *transport.CloseError {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return &transport.CloseError{Code: transport.TimedOut, Reason: "the peer fell silent"}
	}
	return &transport.CloseError{Code: transport.Broken, Reason: lane.ClipReason(err.Error())}
}
