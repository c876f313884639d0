package page

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
)

// socket connects the newest page to the show.
type socket struct {
	show      Show
	inspector *inspector.Inspector

	mu    sync.Mutex
	page  *websocket.Conn
	ended *End
}

func (s *socket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // the page has gone
	defer s.exit(conn)
	for ctx, out := r.Context(), s.enter(conn); out == nil || wsjson.Write(ctx, conn, out) == nil && out.End == nil; {
		var in Request
		if wsjson.Read(ctx, conn, &in) != nil {
			return
		}
		out = s.answer(conn, &in)
	}
}

func (s *socket) enter(conn *websocket.Conn) *Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended != nil {
		return &Reply{End: s.ended}
	}
	if s.page != nil {
		s.show.Leave()
		go dismiss(s.page, &End{Why: "Another tab has taken over.", Reload: true})
	}
	s.page = conn
	setup := s.show.Setup()
	setup.Buttons, setup.Perks, setup.RoundsToWin = arena.Buttons, arena.Perks, arena.RoundsToWin
	return &Reply{Setup: &setup}
}

func (s *socket) answer(conn *websocket.Conn, in *Request) *Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	var out Reply
	var err error
	switch {
	case s.page != conn:
		return nil
	case in.List != nil:
		out.List, err = s.inspector.List(*in.List)
	case in.Shot != 0:
		out.Shot, err = s.inspector.Explain(in.Shot)
	default:
		if out.Frame = s.show.Answer(in); out.Frame == nil {
			return nil
		}
	}
	if err != nil {
		out.NoShots = err.Error()
	}
	return &out
}

func (s *socket) exit(conn *websocket.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.page == conn {
		s.page = nil
		s.show.Leave()
	}
}

// end returns once the page has heard why there is no more.
func (s *socket) end(cause error) {
	s.mu.Lock()
	page := s.page
	s.page, s.ended = nil, &End{Why: farewell(cause)}
	s.mu.Unlock()
	if page != nil {
		dismiss(page, s.ended)
	}
}

func dismiss(page *websocket.Conn, end *End) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = wsjson.Write(ctx, page, Reply{End: end}) // a page that does not hear finds its socket closed
	_ = page.Close(websocket.StatusNormalClosure, "")
}

func farewell(cause error) string {
	switch {
	case cause == nil, errors.Is(cause, context.Canceled):
		return "The demo was stopped."
	case errors.Is(cause, client.ErrShuttingDown):
		return "The server stopped."
	}
	words := cause.Error()
	return strings.ToUpper(words[:1]) + words[1:] + "."
}
