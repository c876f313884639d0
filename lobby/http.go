package lobby

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow/lobby/internal/api"
	"github.com/afterblow/afterblow/server/allocation"
)

const (
	maxBody, maxName = 4 << 10, 128
	playerRate       = 10 // requests a second
	// holdFor is under the time after which proxies commonly give up on a request.
	holdFor, readFor = 20 * time.Second, 5 * time.Second
)

type refusal struct {
	status int
	text   string
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// rates counts each key's requests in the present second.
type rates struct {
	mu     sync.Mutex
	second int64
	counts map[string]int
}

func (r *rates) allow(key string, limit int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now := time.Now().Unix(); now != r.second {
		r.second, r.counts = now, map[string]int{}
	}
	r.counts[key]++
	return r.counts[key] <= limit
}

func (l *Lobby) route() {
	l.mux.HandleFunc("POST /queue", l.identified(l.ask))
	l.mux.HandleFunc("DELETE /queue", l.identified(l.cancel))
	l.mux.HandleFunc("OPTIONS /queue", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Methods", "POST, DELETE")
		w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
	})
	l.mux.HandleFunc("GET /socket/{match}", func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		m := l.matches[r.PathValue("match")]
		l.mu.Unlock()
		if m == nil || m.WebSocket == nil {
			l.fail(w, refuse(http.StatusNotFound, "no such match takes WebSockets"))
			return
		}
		m.WebSocket.ServeHTTP(w, r) // The server asks for the ticket.
	})
}

// ServeHTTP serves /queue and /socket/. To put those under a path, use http.StripPrefix.
// Serve it over TLS, or behind a proxy that does, since credentials and tickets travel on it.
func (l *Lobby) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 { // even a refused request's body is read
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(readFor)) // A writer that has none is not a network's.
	}
	w.Header().Set("Cache-Control", "no-store")
	if !l.origins.Allows(r) {
		l.fail(w, refuse(http.StatusForbidden, "this page's origin is not allowed"))
		return
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		w.Header().Set("Access-Control-Allow-Origin", origin)
	}
	if host, _, _ := net.SplitHostPort(r.RemoteAddr); !l.rates.allow("address "+host, l.maxRate) {
		l.fail(w, refuse(http.StatusTooManyRequests, "this address has made over %d requests in a second", l.maxRate))
		return
	}
	l.mux.ServeHTTP(w, r)
}

func (l *Lobby) fail(w http.ResponseWriter, why *refusal) {
	l.mu.Lock()
	l.stats.Refused++
	l.mu.Unlock()
	http.Error(w, why.text, why.status)
}

func (l *Lobby) identified(serve func(http.ResponseWriter, *http.Request, Player) *refusal) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var why *refusal
		if p, err := l.identify(r); err != nil {
			l.log.Debug("lobby: a request was not identified", "err", err)
			why = refuse(http.StatusUnauthorized, "the credential was refused")
		} else if _, err := l.sign(allocation.Player{Subject: p.Subject, Name: p.Name}, "any"); err != nil || len(p.Subject) > maxName {
			why = refuse(http.StatusForbidden, "a player needs a subject of 1 to 128 bytes, and a name of up to 32 that are printable")
		} else if !l.rates.allow("player "+p.Subject, playerRate) {
			why = refuse(http.StatusTooManyRequests, "this player has made over %d requests in a second", playerRate)
		} else {
			why = serve(w, r, p)
		}
		if why != nil {
			l.fail(w, why)
		}
	}
}

func (l *Lobby) read(w http.ResponseWriter, r *http.Request) (ask api.Ask, _ *refusal) {
	control := http.NewResponseController(w)
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return ask, refuse(http.StatusRequestEntityTooLarge, "a request may hold %d bytes", maxBody)
	} else if err == nil {
		_ = control.SetReadDeadline(time.Time{})
		_ = control.SetWriteDeadline(time.Now().Add(holdFor + readFor))
		err = json.Unmarshal(body, &ask)
	}
	if ask.Mode == "" && len(l.modes) == 1 {
		ask.Mode = slices.Collect(maps.Keys(l.modes))[0]
	}
	if ask.Party == "" && ask.PartySize == 0 {
		ask.PartySize = 1
	}
	switch mode, known := l.modes[ask.Mode]; {
	case err != nil:
		return ask, refuse(http.StatusBadRequest, "the request cannot be read: %v", err)
	case !known:
		return ask, refuse(http.StatusBadRequest, "there is no mode %.64q; there are %q", ask.Mode, slices.Sorted(maps.Keys(l.modes)))
	case ask.PartySize < 1 || ask.PartySize > mode.TeamSize:
		return ask, refuse(http.StatusBadRequest, "a party's size in %q is from 1 to %d, not %d", ask.Mode, mode.TeamSize, ask.PartySize)
	case ask.Party == "" && ask.PartySize > 1 || len(ask.Party) > maxName:
		return ask, refuse(http.StatusBadRequest, "a party needs a code of 1 to %d bytes", maxName)
	}
	return ask, nil
}

// ask answers with an invitation, or after holdFor with 202, for the player to ask again.
func (l *Lobby) ask(w http.ResponseWriter, r *http.Request, p Player) *refusal {
	ask, why := l.read(w, r)
	if why != nil {
		return why
	}
	m, why := l.await(r, p, ask)
	if m == nil {
		if why == nil {
			w.WriteHeader(http.StatusAccepted)
		}
		return why
	}
	seat := allocation.Player{Subject: p.Subject, Name: p.Name}
	if i := slices.IndexFunc(m.Players, func(o allocation.Player) bool { return o.Subject == p.Subject }); i >= 0 {
		seat = m.Players[i]
	}
	ticket, err := l.sign(seat, m.ID)
	if err != nil {
		return refuse(http.StatusUnprocessableEntity, "%v", err)
	}
	invitation := api.Invitation{Match: m.ID, Address: m.Address, Pin: m.Pin(), Ticket: ticket}
	if m.WebSocket != nil {
		invitation.WebSocket = "socket/" + m.ID
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(invitation) // One who missed it asks again.
	return nil
}

// await returns a player's match, or else why not, or neither if it is still in the queue.
func (l *Lobby) await(r *http.Request, p Player, ask api.Ask) (*allocation.Match, *refusal) {
	stopping := refuse(http.StatusServiceUnavailable, "the lobby is stopping")
	l.mu.Lock()
	defer l.mu.Unlock()
	if m := l.playing[p.Subject]; m != nil {
		return m, nil
	} else if l.queueing.Err() != nil {
		return nil, stopping
	}
	e, why := l.enter(p, ask)
	if why != nil {
		return nil, why
	}
	e.requests, e.hungUp, e.caller = e.requests+1, false, caller(r)
	l.mu.Unlock()
	select {
	case <-e.left:
		why = e.why
	case <-l.queueing.Done():
		why = stopping
	case <-r.Context().Done():
	case <-time.After(holdFor):
	}
	l.mu.Lock()
	e.requests, e.seen = e.requests-1, time.Now()
	e.hungUp = e.requests == 0 && r.Context().Err() != nil
	if why != nil {
		return nil, why
	}
	return l.playing[p.Subject], nil
}

// caller tells a player's waits apart, so that a late cancel does not end the next one.
func caller(r *http.Request) string { return fmt.Sprintf("%.64s", r.URL.Query().Get("id")) }

func (l *Lobby) cancel(w http.ResponseWriter, r *http.Request, p Player) *refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.playing[p.Subject] != nil {
		return refuse(http.StatusConflict, "the player's match has started")
	} else if e := l.waiting[p.Subject]; e != nil && (caller(r) == "" || caller(r) == e.caller) {
		l.remove(e, refuse(http.StatusGone, "the player has cancelled"))
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
