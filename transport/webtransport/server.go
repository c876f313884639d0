//go:build !js

package webtransport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"

	"github.com/afterblow/afterblow/internal/base/origin"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
	"github.com/afterblow/afterblow/transport/internal/overquic"
	"github.com/afterblow/afterblow/transport/quic"
)

// Config configures a server.
type Config struct {
	// Origins lists the pages that may connect, such as "https://play.example.com"
	// or "http://localhost:8080". "*" allows every page. With none listed, only
	// pages served from loopback may. A client that names no origin is not a
	// browser, and is let in like a native one.
	Origins []string
}

// NewServer returns the value for quic.Config.WebTransport. It answers at any
// path of https://host:port, and holds nothing that needs closing.
func NewServer(config Config) (*quic.Extension, error) {
	allowed, err := origin.Parse(config.Origins)
	if err != nil {
		return nil, err
	}
	return overquic.NewExtension(http3.NextProtoH3, origins{allowed}.handshake), nil
}

// sessionLimits are sent as WT_INITIAL_MAX_*, without which Safari is reported to refuse a
// session. They are wide, so that quic.Limits alone bound a client.
var sessionLimits = wt.Config{MaxIncomingStreams: 1 << 30, MaxIncomingUniStreams: 1 << 30, MaxIncomingData: 1 << 30}

type origins struct{ origin.List }

// handshake gives the connection an HTTP/3 server of its own, which ends with it.
func (o origins) handshake(ctx context.Context, conn *quicgo.Conn) (lane.Session, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	upgraded := make(chan *wt.Session)
	server := &wt.Server{H3: &http3.Server{MaxHeaderBytes: 8 << 10}, CheckOrigin: o.Allows, Config: &sessionLimits}
	server.H3.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s, err := server.Upgrade(w, r)
		if err != nil {
			fail(fmt.Errorf("page %q: %w", r.Header.Get("Origin"), err))
			w.WriteHeader(http.StatusForbidden)
			return
		}
		select {
		case upgraded <- s:
		case <-ctx.Done(): // a connection gets one session
			_ = s.CloseWithError(wt.SessionErrorCode(transport.Broken), "")
		}
	})
	go func() {
		fail(server.ServeQUICConn(conn))
		server.Close()
	}()
	select {
	case s := <-upgraded:
		ordered, err := s.AcceptStream(ctx)
		if err != nil {
			return nil, err
		}
		base, err := overquic.NewBase(conn)
		return &session{base, s, ordered}, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// session implements lane.Session on webtransport-go.
type session struct {
	overquic.Base
	session *wt.Session
	ordered *wt.Stream
}

func (s *session) Read(p []byte) (int, error)  { return s.ordered.Read(p) }
func (s *session) Write(p []byte) (int, error) { return s.ordered.Write(p) }

func (s *session) OpenStream() (io.WriteCloser, error) {
	return s.session.OpenUniStreamSync(s.session.Context())
}

func (s *session) SendStream(data []byte) error {
	return overquic.SendStream(s.session.Context(), s.session.OpenUniStreamSync, data)
}

func (s *session) SendDatagram(data []byte) error {
	return overquic.DatagramError(s.session.SendDatagram(data))
}

func (s *session) AcceptStream() (lane.Stream, error) {
	stream, err := s.session.AcceptUniStream(s.session.Context())
	return incoming{stream}, err
}

func (s *session) ReceiveDatagram() ([]byte, error) {
	return s.session.ReceiveDatagram(s.session.Context())
}

// capsuleTime lets a session's closing capsule, which is all that a page can
// see of the reason, leave before the connection closes.
const capsuleTime = 50 * time.Millisecond

func (s *session) Close(code transport.Code, reason string) {
	_ = s.session.CloseWithError(wt.SessionErrorCode(code), reason)
	select {
	case <-s.Conn.Context().Done():
	case <-time.After(capsuleTime):
	}
	_ = s.Conn.CloseWithError(quicgo.ApplicationErrorCode(http3.ErrCodeNoError), "")
}

func (s *session) Explain(err error) *transport.CloseError {
	if e, ok := errors.AsType[*wt.SessionError](err); ok && e.ErrorCode <= math.MaxUint16 {
		if e.Remote && e.ErrorCode == 0 {
			// Chromium does this to a page that it freezes, whose player may well
			// come back. A page that leaves on purpose sends a goodbye first.
			return &transport.CloseError{Code: transport.Broken, Reason: "the browser closed the session", Remote: true}
		}
		return &transport.CloseError{Code: transport.Code(e.ErrorCode), Reason: lane.ClipReason(e.Message), Remote: e.Remote}
	}
	// The session hides why the connection under it ended.
	select {
	case <-s.Conn.Context().Done():
		err = context.Cause(s.Conn.Context())
	case <-time.After(capsuleTime):
	}
	return s.Base.Explain(err)
}

type incoming struct{ *wt.ReceiveStream }

// Arrived is likely: a stream is accepted only once its first packet is in.
func (incoming) Arrived() bool { return true }

// Release has nothing to do: webtransport-go returns the credit.
func (incoming) Release() {}
