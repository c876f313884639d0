package ts

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"

	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport/quic"
	"github.com/afterblow/afterblow/transport/websocket"
	"github.com/afterblow/afterblow/transport/webtransport"
)

// Listeners are every way into a server for browsers and native clients.
type Listeners struct {
	// UDP takes QUIC and WebTransport, and Sockets the WebSockets.
	UDP     *quic.Listener
	Sockets *websocket.Listener
}

// Listen opens them at a UDP "host:port", for the pages that webtransport.Config.Origins describes.
func Listen(addr string, origins []string) (*Listeners, error) {
	browsers, err := webtransport.NewServer(webtransport.Config{Origins: origins})
	if err != nil {
		return nil, err
	}
	sockets, err := websocket.NewListener(websocket.Config{Origins: origins})
	if err != nil {
		return nil, err
	}
	udp, err := quic.Listen(addr, quic.Config{WebTransport: browsers})
	return &Listeners{udp, sockets}, err
}

// Mount adds the WebSocket to a site, and "server.json", which a page can hand to Game.join.
func (l *Listeners) Mount(site *http.ServeMux) {
	site.Handle("GET /socket", l.Sockets)
	site.HandleFunc("GET /server.json", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		host, port, _ := net.SplitHostPort(l.UDP.Addr().String())
		if net.ParseIP(host).IsUnspecified() {
			host = (&url.URL{Host: r.Host}).Hostname()
		}
		_ = json.NewEncoder(w).Encode(map[string]string{"address": net.JoinHostPort(host, port), "pin": l.UDP.Pins(), "websocket": "socket"})
	})
}

// Serve lets clients into a server, until either listener fails.
func (l *Listeners) Serve(games *server.Server) error {
	failed := make(chan error, 2)
	go func() { failed <- games.Serve(l.UDP) }()
	go func() { failed <- games.Serve(l.Sockets) }()
	return <-failed
}

// Close closes both listeners.
func (l *Listeners) Close() error { return errors.Join(l.Sockets.Close(), l.UDP.Close()) }
