// Package queue takes a player from a lobby's URL to a seat: call [Join]. It builds for
// browsers too, and links no server.
package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/internal/base/delay"
	"github.com/afterblow/afterblow/lobby/internal/api"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/fallback"
)

const (
	// patience is how long a lobby, or one match, may go on failing.
	patience = time.Minute
	pause    = 500 * time.Millisecond
	// askFor is longer than a lobby holds a request.
	askFor, connectFor = 30 * time.Second, 10 * time.Second
	maxReply           = 64 << 10
)

// ErrRefused is a lobby's refusal, whose words follow it: a bad credential, mode or party.
var ErrRefused = errors.New("the lobby refused")

// Request says what a player asks a lobby for.
type Request struct {
	// URL is where the lobby is served, such as "https://play.example.com/lobby".
	URL string
	// Credential is sent as "Authorization: Bearer", for the lobby's Identify.
	Credential string
	// Mode may be left out if the lobby has only one.
	Mode string
	// Players who give the same Party, a code that only they know, play on one team.
	// They are grouped once PartySize of them have asked.
	Party     string
	PartySize int
	// Dial, if set, is called in place of fallback.Dial.
	Dial func(context.Context, fallback.Config) (transport.Conn, fallback.Route, error)
}

// Seat is where a player has been seated.
type Seat struct {
	*client.Client
	// Server is where to dial again, for Client.Resume. Route is how it was reached.
	Server fallback.Config
	Route  fallback.Route
}

// Join waits in a lobby's queue, and returns once the player is seated. A player whose
// match is running is sent back to it. To leave the queue, cancel the context, which bounds
// only this call. The config needs no Ticket.
//
// Once the lobby has answered, Join rides out a minute in which it is unreachable. If the
// match has ended or its server has died, Join queues again.
func Join(ctx context.Context, r Request, config client.Config) (Seat, error) {
	base, err := url.Parse(r.URL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return Seat{}, fmt.Errorf("the lobby's URL is %q, which is not an http or https URL", r.URL)
	} else if strings.ContainsFunc(r.Credential, func(c rune) bool { return c < ' ' || c > '~' }) {
		return Seat{}, errors.New("the credential is not printable ASCII")
	} else if config.Game == nil { // or a match would start for a client that cannot join it
		return Seat{}, errors.New("afterblow: no Game was given")
	}
	if r.Dial == nil {
		r.Dial = fallback.Dial
	}
	w := &wait{Request: r, base: base}
	for failing, since := "", time.Now(); ; {
		to, err := w.invitation(ctx)
		if err != nil {
			return Seat{}, err
		}
		seat, again, err := w.connect(ctx, to, config)
		if to.Match != failing {
			failing, since = to.Match, time.Now()
		}
		if err == nil || !again || time.Since(since) > patience {
			return seat, err
		} else if !delay.Sleep(ctx, pause) {
			return Seat{}, fmt.Errorf("%w; the last try: %w", context.Cause(ctx), err)
		}
	}
}

type wait struct {
	Request
	base *url.URL
	// reached is true once the URL is known to lead somewhere.
	reached bool
}

func (w *wait) invitation(ctx context.Context) (to api.Invitation, _ error) {
	body, _ := json.Marshal(api.Ask{Mode: w.Mode, Party: w.Party, PartySize: w.PartySize}) // It cannot fail.
	endpoint := w.base.JoinPath("queue")
	endpoint.RawQuery = strings.TrimPrefix(endpoint.RawQuery+"&id="+rand.Text(), "&")
	address := endpoint.String()
	var failing time.Time
	for {
		asking, cancel := context.WithTimeout(ctx, askFor)
		began := time.Now()
		status, reply, err := call(asking, "POST", address, w.Credential, body)
		cancel()
		w.reached = w.reached || err == nil || !unreached(err, time.Since(began))
		switch words := strings.TrimSpace(string(reply)); {
		case err != nil:
			err = fmt.Errorf("asking the lobby: %w", err)
		case status == 200:
			if json.Unmarshal(reply, &to) != nil || to.Ticket == "" {
				return to, fmt.Errorf("%s is not a lobby: it says %.100q", w.URL, words)
			}
			return to, nil
		case status == 202:
			failing = time.Time{}
		case status == 429 || status >= 500:
			err = fmt.Errorf("the lobby is not available: %d %.300q", status, words)
		default:
			return to, fmt.Errorf("%w: %d %.300q", ErrRefused, status, words)
		}
		if err != nil && failing.IsZero() {
			failing = time.Now()
		}
		if err != nil && ctx.Err() == nil && (!w.reached || time.Since(failing) > patience) {
			return to, err
		}
		if !delay.Sleep(ctx, pause) {
			leaving, cancel := context.WithTimeout(context.Background(), time.Second)
			_, _, _ = call(leaving, "DELETE", address, w.Credential, nil) // The lobby also sees that we hung up.
			cancel()
			return to, context.Cause(ctx)
		}
	}
}

// connect also reports whether the lobby may have a better answer in a moment.
func (w *wait) connect(ctx context.Context, to api.Invitation, config client.Config) (seat Seat, again bool, err error) {
	seat.Server = fallback.Config{Address: to.Address, Pin: to.Pin}
	if host, port, _ := net.SplitHostPort(to.Address); host == "" && port != "" {
		seat.Server.Address = net.JoinHostPort(w.base.Hostname(), port)
	}
	if to.WebSocket != "" {
		seat.Server.WebSocket = "ws" + strings.TrimPrefix(w.base.JoinPath(to.WebSocket).String(), "http")
	}
	ctx, cancel := context.WithTimeout(ctx, connectFor)
	defer cancel()
	config.Ticket, config.Resume = to.Ticket, ""
	seat.Client, err = client.Join(ctx, func(ctx context.Context) (conn transport.Conn, err error) {
		conn, seat.Route, err = w.Dial(ctx, seat.Server)
		again = err != nil
		return conn, err
	}, config)
	for _, passing := range []error{
		client.ErrNoMatch, client.ErrMatchEnded, client.ErrMatchCrashed, client.ErrShuttingDown, client.ErrTimedOut, client.ErrFull, context.DeadlineExceeded,
	} {
		again = again || errors.Is(err, passing)
	}
	return seat, again, err
}
