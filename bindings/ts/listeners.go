package ts

import (
	"encoding/json"
	"net"
	"net/http"
	"net/url"

	"github.com/afterblow/afterblow/transport/listeners"
	"github.com/afterblow/afterblow/transport/quic"
)

// Listeners are every way into a server for browsers and native clients.
type Listeners struct{ *listeners.Set }

// Listen opens them at a UDP "host:port", for the pages that webtransport.Config.Origins describes.
func Listen(addr string, origins []string) (*Listeners, error) {
	set, err := listeners.Open(addr, quic.Config{}, origins)
	return &Listeners{set}, err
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
