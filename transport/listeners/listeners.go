// Package listeners opens every way into a server at once: QUIC, WebTransport and
// WebSocket. Package transport/fallback is the client's side of it.
package listeners

import (
	"errors"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
	"github.com/afterblow/afterblow/transport/websocket"
	"github.com/afterblow/afterblow/transport/webtransport"
)

// Set is a server's listeners.
type Set struct {
	// UDP takes QUIC and WebTransport. Sockets is a handler, to be put on an HTTP server.
	UDP     *quic.Listener
	Sockets *websocket.Listener
}

// Open listens at a UDP "host:port", for native clients and for the pages that
// webtransport.Config.Origins describes. The config's Limits bound every transport.
func Open(addr string, config quic.Config, origins []string) (_ *Set, err error) {
	if config.WebTransport, err = webtransport.NewServer(webtransport.Config{Origins: origins}); err != nil {
		return nil, err
	}
	sockets, err := websocket.NewListener(websocket.Config{Origins: origins, Limits: config.Limits})
	if err != nil {
		return nil, err
	}
	udp, err := quic.Listen(addr, config)
	if err != nil {
		return nil, err
	}
	return &Set{udp, sockets}, nil
}

// Serve lets clients into a *server.Server. It returns once both listeners have ended, or
// one has failed.
func (l *Set) Serve(games interface {
	Serve(transport.Listener) error
}) error {
	ended := make(chan error, 2)
	go func() { ended <- games.Serve(l.UDP) }()
	go func() { ended <- games.Serve(l.Sockets) }()
	if err := <-ended; err != nil {
		return err
	}
	return <-ended
}

// Close closes both listeners.
func (l *Set) Close() error { return errors.Join(l.Sockets.Close(), l.UDP.Close()) }
