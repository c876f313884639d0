// Package page shows the arena in a browser. The page is a screen and a
// keyboard: a Go client in this process plays, and the page asks it for a frame
// each time that it has drawn one.
//
//   - Serve: [Listen], then [Serve] with a [Show].
//   - Play: [Join] returns a [Seat], and [Lab] is what its page may change.
//   - Explain shots: [Casebook].
//   - Watch a recording: [NewReplay].
//
// web/types.js declares the JSON of this package's types for the scripts.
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
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

//go:embed web
var web embed.FS

// Show is what a page shows: a Seat or a Replay.
type Show interface {
	setup() setup
	// answer acts on a request, and returns the reply to it, if it has one.
	answer(*request) *reply
	// leave is called when the page has gone.
	leave()
}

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

// Serve serves the page until the context ends, and closes the listener.
func Serve(ctx context.Context, l net.Listener, show Show) error {
	files, err := fs.Sub(web, "web")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /socket", &socket{show: show})
	server := &http.Server{
		Handler: guard(mux), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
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

// socket connects the newest page to the show.
type socket struct {
	show Show

	mu   sync.Mutex
	page *websocket.Conn
}

func (s *socket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // the page has gone
	s.enter(conn)
	defer s.exit(conn)
	ctx, greeting := r.Context(), s.show.setup()
	for out := (&reply{Setup: &greeting}); out == nil || wsjson.Write(ctx, conn, out) == nil; {
		var in request
		if wsjson.Read(ctx, conn, &in) != nil {
			return
		}
		out = s.answer(conn, &in)
	}
}

func (s *socket) enter(conn *websocket.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.page != nil {
		s.show.leave()
		go s.page.Close(websocket.StatusNormalClosure, "Another tab has taken over.")
	}
	s.page = conn
}

func (s *socket) answer(conn *websocket.Conn, in *request) *reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.page != conn {
		return nil
	}
	return s.show.answer(in)
}

func (s *socket) exit(conn *websocket.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.page == conn {
		s.page = nil
		s.show.leave()
	}
}
