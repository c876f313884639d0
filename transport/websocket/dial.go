package websocket

import (
	"context"
	"fmt"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
)

// subprotocol names what is spoken.
const subprotocol = "afterblow.1"

// Dial connects to "wss://host/path", whose certificate the system's authorities must
// vouch for, or to "ws://host/path", which is not encrypted. The context bounds only the
// dial. In a browser it waits for the event loop, so inside a js.Func call it from a new
// goroutine.
func Dial(ctx context.Context, url string) (transport.Conn, error) {
	conn, err := dial(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("connect to %q: %w", url, err)
	}
	return conn, nil
}

func dial(ctx context.Context, url string) (*lane.Conn, error) {
	on, err := open(ctx, url)
	if err != nil {
		return nil, err
	}
	s := newSession(on, lane.IdleTimeout)
	defer context.AfterFunc(ctx, func() { s.end(ctx.Err()) })()
	conn := lane.New(s, lane.ClientLimits)
	return conn, conn.Greet(ctx)
}
