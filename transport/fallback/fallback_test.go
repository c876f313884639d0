//go:build !js

package fallback_test

import (
	"errors"
	"net"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/transport/fallback"
	"github.com/afterblow/afterblow/transport/quic"
	"github.com/afterblow/afterblow/transport/websocket"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestDialFallsBackOnlyWhenUDPIsSilent(t *testing.T) {
	udp, sockets, silent := must(quic.Listen("", quic.Config{})), must(websocket.NewListener(websocket.Config{})), must(net.ListenPacket("udp", "127.0.0.1:0"))
	pages := httptest.NewServer(sockets)
	defer func() { udp.Close(); silent.Close(); sockets.Close(); pages.Close() }()
	url := "ws" + strings.TrimPrefix(pages.URL, "http")
	for _, test := range []struct {
		config    fallback.Config
		transport string
		why       bool
		err       error
	}{
		{fallback.Config{Address: udp.Addr().String(), Pin: udp.Pin(), WebSocket: url, Patience: time.Minute}, "quic", false, nil},
		{fallback.Config{Address: silent.LocalAddr().String(), Pin: udp.Pin(), WebSocket: url, Patience: 100 * time.Millisecond}, "websocket", true, nil},
		{fallback.Config{WebSocket: url}, "websocket", false, nil},
		{fallback.Config{Address: udp.Addr().String(), Pin: strings.Repeat("ab", 32), WebSocket: url, Patience: time.Minute}, "quic", false, quic.ErrWrongPin},
	} {
		conn, route, err := fallback.Dial(t.Context(), test.config)
		if route.Transport != test.transport || (route.Why != nil) != test.why || !errors.Is(err, test.err) {
			t.Errorf("%+v: %+v, %v", test.config, route, err)
		} else if err == nil {
			conn.Close(0, "")
		}
	}
}
