// Package fallback connects by the best transport that works: QUIC, or in a browser
// WebTransport, and failing that WebSocket.
package fallback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/websocket"
)

// Config says where a server is. It needs Address, WebSocket or both.
type Config struct {
	// Address is the UDP "host:port", and Pin is as in quic.DialConfig.
	Address, Pin string
	// WebSocket is the URL of the server's websocket.Listener.
	WebSocket string
	// Patience is how long UDP has to answer, if there is a WebSocket. The default is 3 s.
	Patience time.Duration
	// UDP, if set, is the first choice's dial: for a quic.DialConfig of your own.
	UDP func(context.Context) (transport.Conn, error)
}

// Route says how a connection was made.
type Route struct {
	// Transport is "quic", "webtransport" or "websocket".
	Transport string
	// Why is what was wrong with the first choice, if it fell back.
	Why error
}

// Dial connects. The context bounds only the dial. A native client does not fall back from
// a server that has the wrong certificate.
func Dial(ctx context.Context, config Config) (transport.Conn, Route, error) {
	if config.UDP == nil {
		config.UDP = func(ctx context.Context) (transport.Conn, error) { return dialUDP(ctx, config) }
	}
	switch {
	case config.Address == "" && config.WebSocket == "":
		return nil, Route{}, errors.New("neither an address nor a WebSocket URL was given")
	case config.WebSocket == "":
		conn, err := config.UDP(ctx)
		return conn, Route{Transport: udp}, err
	}
	route := Route{Transport: "websocket"}
	if config.Address != "" {
		patient, cancel := context.WithTimeout(ctx, cmp.Or(config.Patience, 3*time.Second))
		conn, err := config.UDP(patient)
		if cancel(); err == nil || untrusted(err) {
			return conn, Route{Transport: udp}, err
		}
		route.Why = err
	}
	conn, err := websocket.Dial(ctx, config.WebSocket)
	if err != nil && route.Why != nil {
		err = fmt.Errorf("%w, after this: %w", err, route.Why)
	}
	return conn, route, err
}
