//go:build !js

package websocket

import (
	"context"
	"errors"
	"io"
	"time"

	coder "github.com/coder/websocket"

	"github.com/afterblow/afterblow/transport/internal/lane"
)

// native is a socket that reads messages of up to limit bytes.
type native struct {
	conn  *coder.Conn
	limit int64
}

func newNative(conn *coder.Conn, messageSize int) native {
	conn.SetReadLimit(-1)
	// The ordered stream comes in parts that are smaller than a packet.
	return native{conn, int64(max(messageSize, 1200) + 1)}
}

func open(ctx context.Context, url string) (socket, error) {
	conn, _, err := coder.Dial(ctx, url, &coder.DialOptions{Subprotocols: []string{subprotocol}})
	if err != nil {
		return nil, err
	}
	if conn.Subprotocol() == "" { // a browser checks this itself
		_ = conn.CloseNow()
		return nil, errors.New("the server does not speak " + subprotocol)
	}
	return newNative(conn, lane.ServerMessage), nil
}

func (n native) read() ([]byte, error) {
	kind, r, err := n.conn.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	m, err := io.ReadAll(io.LimitReader(r, n.limit+1))
	if kind != coder.MessageBinary {
		return nil, errMalformed
	}
	if int64(len(m)) > n.limit {
		// The lanes refuse it, and say why. The rest is passed over, within a bound.
		m[0] = latestTag
		_, _ = io.CopyN(io.Discard, r, lane.ServerMessage)
	}
	return m, err
}

func (n native) write(m []byte) error {
	return n.conn.Write(context.Background(), coder.MessageBinary, m)
}

// closeTime lets a Close frame leave. A peer that does not answer it is cut off later, by the library.
const closeTime = 100 * time.Millisecond

func (n native) close() {
	ctx, done := context.WithTimeout(context.Background(), closeTime)
	go func() {
		defer done()
		_ = n.conn.Close(coder.StatusNormalClosure, "")
	}()
	<-ctx.Done()
}
