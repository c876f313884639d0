package quic

import (
	"context"
	"errors"
	"io"
	"math"
	"sync"
	"sync/atomic"

	quicgo "github.com/quic-go/quic-go"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
	"github.com/afterblow/afterblow/transport/internal/overquic"
)

// maxHeldCredit is how many finished streams wait for a packet to carry their
// credit back, before it goes in a packet of its own. Fewer than half as many are
// not worth a frame.
const maxHeldCredit = 16

// session implements lane.Session on raw QUIC.
type session struct {
	overquic.Base
	ordered *quicgo.Stream
	closed  func() // releases a client's socket

	sawEnd    atomic.Bool
	setSawEnd func(int64)

	mu       sync.Mutex
	finished []*quicgo.ReceiveStream
}

func newSession(conn *quicgo.Conn, ordered *quicgo.Stream) (*session, error) {
	if !conn.ConnectionState().SupportsDatagrams.Remote {
		return nil, errors.New("the peer does not support datagrams")
	}
	base, err := overquic.NewBase(conn)
	if err != nil {
		return nil, err
	}
	s := &session{Base: base, ordered: ordered, closed: func() {}}
	s.setSawEnd = func(int64) { s.sawEnd.Store(true) }
	return s, nil
}

func acceptSession(ctx context.Context, conn *quicgo.Conn) (lane.Session, error) {
	ordered, err := conn.AcceptStream(ctx)
	if err != nil {
		return nil, err
	}
	return newSession(conn, ordered)
}

func (s *session) Read(p []byte) (int, error)  { return s.ordered.Read(p) }
func (s *session) Write(p []byte) (int, error) { return s.ordered.Write(p) }
func (s *session) TryWriteAll(p []byte) error  { return s.ordered.TryWriteAll(p) }

func (s *session) OpenStream() (io.WriteCloser, error) {
	return s.Conn.OpenUniStreamSync(s.Conn.Context())
}

func (s *session) SendStream(data []byte) error {
	return overquic.SendStream(s.Conn.Context(), s.Conn.OpenUniStreamSync, data)
}

func (s *session) SendDatagram(data []byte) error {
	return overquic.DatagramError(s.Conn.SendDatagram(data))
}

func (s *session) Flush(wait bool) error {
	s.mu.Lock()
	if len(s.finished) >= maxHeldCredit/2 {
		s.returnCredit()
	}
	s.mu.Unlock()
	return s.Base.Flush(wait)
}

// returnCredit needs mu.
func (s *session) returnCredit() {
	for _, stream := range s.finished {
		stream.ReleaseStreamCredit()
	}
	clear(s.finished)
	s.finished = s.finished[:0]
}

func (s *session) AcceptStream() (lane.Stream, error) {
	stream, err := s.Conn.AcceptUniStream(context.Background())
	return incoming{stream, s}, err
}

func (s *session) ReceiveDatagram() ([]byte, error) {
	return s.Conn.ReceiveDatagram(context.Background())
}

func (s *session) Close(code transport.Code, reason string) {
	_ = s.Conn.CloseWithError(quicgo.ApplicationErrorCode(code), reason)
	s.closed()
}

func (s *session) Explain(err error) *transport.CloseError {
	if e, ok := errors.AsType[*quicgo.ApplicationError](err); ok && e.ErrorCode <= math.MaxUint16 {
		return &transport.CloseError{Code: transport.Code(e.ErrorCode), Reason: lane.ClipReason(e.ErrorMessage), Remote: e.Remote}
	}
	return s.Base.Explain(err)
}

type incoming struct {
	*quicgo.ReceiveStream
	session *session
}

// Arrived reports whether the stream's last frame has: quic-go then runs the
// callback at once.
func (in incoming) Arrived() bool {
	s := in.session
	s.sawEnd.Store(false)
	in.SetReceiveFinalSizeCallback(s.setSawEnd)
	if s.sawEnd.Load() {
		return true
	}
	in.SetReceiveFinalSizeCallback(nil)
	return false
}

func (in incoming) Release() {
	s := in.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finished = append(s.finished, in.ReceiveStream); len(s.finished) >= maxHeldCredit {
		s.returnCredit()
	}
}
