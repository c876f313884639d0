// Package page shows the arena in a browser. The page is a screen and a
// keyboard: a Go client in this process plays, and the page asks it for a frame
// each time that it has drawn one.
//
// Call [Listen], then [Serve] with a [Show]: a seat in a match, or a replay. web/types.js
// declares the JSON of the messages for the scripts.
package page

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

//go:embed web
var web embed.FS

// Listen opens the page's port. Whoever reaches it plays, so it is on loopback.
func Listen(addr string) (net.Listener, error) {
	if host, _, err := net.SplitHostPort(addr); err != nil {
		return nil, err
	} else if !isLoopback(host) {
		return nil, fmt.Errorf("%q is not a loopback address, such as 127.0.0.1:8080", addr)
	}
	return net.Listen("tcp", addr)
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// Serve serves the page until the context ends, tells the page its cause, and closes the listener.
func Serve(ctx context.Context, l net.Listener, show Show) error {
	files, err := fs.Sub(web, "web")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	socket := &socket{show: show, inspector: show.Inspector()}
	mux.Handle("GET /socket", socket)
	defer func() { socket.end(context.Cause(ctx)) }()
	server := &http.Server{Handler: guard(mux), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard keeps out other sites. Their scripts can reach a loopback port under
// their own origin, or under a name of theirs that resolves to it.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "this page answers only to a loopback host", http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
			http.Error(w, "this page answers only to its own origin", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-cache")
		next.ServeHTTP(w, r)
	})
}
