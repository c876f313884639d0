package webtransport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
)

// DialConfig configures a browser's connection. The zero value verifies the
// server's certificate against the browser's authorities.
type DialConfig struct {
	// Pin is the server's quic.Listener.Pins: one SHA-256, or several with
	// commas between them. If set, the server must hold a certificate with one
	// of them, and no authority is asked.
	Pin string
}

// Dial connects to "https://host:port", or "host:port". The context bounds only
// the dial. It waits for the browser's event loop, so inside a js.Func call it
// from a new goroutine.
func Dial(ctx context.Context, url string, config DialConfig) (transport.Conn, error) {
	conn, err := dial(ctx, url, config)
	if err != nil {
		return nil, fmt.Errorf("connect to %q: %w", url, err)
	}
	return conn, nil
}

func dial(ctx context.Context, url string, config DialConfig) (*lane.Conn, error) {
	class := js.Global().Get("WebTransport")
	if class.IsUndefined() {
		return nil, errors.New("this page has no WebTransport: it needs a recent browser, and https or localhost")
	}
	if !strings.Contains(url, "://") {
		url = "https://" + url
	}
	options := map[string]any{"congestionControl": "low-latency"}
	if config.Pin != "" {
		hashes, err := lane.ParsePins(config.Pin)
		if err != nil {
			return nil, err
		}
		var list []any
		for _, hash := range hashes {
			list = append(list, map[string]any{"algorithm": "sha-256", "value": toJS(hash)})
		}
		options["serverCertificateHashes"] = list
	}
	var web js.Value
	if err := try(func() { web = class.New(url, options) }); err != nil {
		return nil, err
	}
	s := newBrowserSession(web)
	stop := context.AfterFunc(ctx, func() { s.Close(transport.Closed, "") })
	defer stop()
	if err := s.open(); err != nil {
		s.Close(transport.Broken, "")
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w (check the address, the pin, and the server's allowed origins)", err))
	}
	conn := lane.New(s, lane.ClientLimits)
	return conn, conn.Greet(ctx)
}
