// Package lobby is matchmaking: it queues players and parties over HTTP, groups them, starts
// their matches, and takes the results. docs/lobby.md is its manual.
//
//   - Run one: [New], then serve it as an http.Handler.
//   - Join from a game: package lobby/queue.
//   - Group by a rule of your own: Mode.Rule.
//   - Start matches in a Fleet: give Config an agones.Allocator.
//   - Watch it: [Lobby.Stats], or package lobby/metrics.
package lobby

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"

	"github.com/afterblow/afterblow/internal/base/origin"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/allocation"
	"github.com/afterblow/afterblow/transport/listeners"
	"github.com/afterblow/afterblow/transport/quic"
)

// Config describes a lobby whose matches start with an S and end with an R. Both travel as
// JSON. It needs Identify, Modes, and either Server.Game or an Allocator and Server.TicketKey.
type Config[S, R any] struct {
	// Identify says who a request is from, or refuses it. The clients send their credential
	// as "Authorization: Bearer". The error's text is not shown to them.
	Identify func(*http.Request) (Player, error)
	Modes    map[string]Mode
	// Setup, if set, returns what a match's systems get from afterblow.Setup. It may set the
	// request's Level. An error sends the group away.
	Setup func(context.Context, *allocation.Request) (S, error)
	// OnResult gets each match's result once. After an error it gets the same again,
	// a second later.
	OnResult func(context.Context, Result[R]) error

	// Server describes the lobby's own server. It is given a TicketKey if it has none.
	// With an Allocator, only its TicketKey, TicketAudience and Logger are used.
	Server server.Config
	// Listen is that server's UDP address. The default is ":7777". Players are sent to the
	// lobby's own host, unless this names another.
	Listen string
	// Match, if set, returns the settings of each of that server's matches.
	Match func(id string, r allocation.Request) (server.MatchConfig, error)
	// Allocator, if set, starts the matches in place of that server.
	Allocator allocation.Allocator

	// Origins lists the pages that may ask, as in webtransport.Config.
	Origins []string
	// MaxWaiting bounds the players in all queues. The default is 10,000.
	MaxWaiting int
	// MaxRate bounds the requests in a second from one address, which behind a proxy is all
	// of them. The default is 2,000. One player may make 10.
	MaxRate int
}

// Player is who a request is from.
type Player struct {
	// Subject is the account, in up to 128 bytes. Name, if set, replaces the one that
	// the client asks for.
	Subject, Name string
	// Rating is for a Rule of the game's own.
	Rating float64
}

// Result is how a match ended.
type Result[R any] struct {
	// Match is the ID, which no other match has.
	Match, Mode string
	Players     []allocation.Player
	Reason      server.Reason
	// Value is nil if the game set none, or if it was lost. Fault then says how.
	Value *R
	Fault string
}

// Lobby is an http.Handler. Its methods are safe from any goroutine.
type Lobby struct {
	identify  func(*http.Request) (Player, error)
	modes     map[string]Mode
	setUp     func(context.Context, *allocation.Request) error
	store     func(context.Context, *allocation.Match, allocation.Result) error
	tickets   server.Config
	allocator allocation.Allocator
	log       *slog.Logger

	mux                 http.ServeMux
	origins             origin.List
	maxWaiting, maxRate int
	rates               rates

	// own and listeners are nil with an Allocator.
	own       *server.Server
	listeners *listeners.Set

	// Matches are started until queueing ends, and waited for until following does.
	queueing, following         context.Context
	stopQueueing, stopFollowing context.CancelFunc
	starters, followers         sync.WaitGroup

	mu       sync.Mutex
	waiting  map[string]*entry // by subject
	parties  map[partyKey][]*entry
	playing  map[string]*allocation.Match // by subject
	matches  map[string]*allocation.Match // by ID
	arrivals uint64
	stats    Stats
}

// New checks the configuration, and starts the lobby's own server if it has no Allocator.
func New[S, R any](config Config[S, R]) (*Lobby, error) {
	l := &Lobby{
		identify: config.Identify, modes: maps.Clone(config.Modes), setUp: config.setUp, store: config.store,
		tickets: config.Server, allocator: config.Allocator, log: cmp.Or(config.Server.Logger, slog.Default()),
		maxWaiting: cmp.Or(config.MaxWaiting, 10_000), maxRate: cmp.Or(config.MaxRate, 2000),
		waiting: map[string]*entry{}, parties: map[partyKey][]*entry{},
		playing: map[string]*allocation.Match{}, matches: map[string]*allocation.Match{},
		stats: Stats{Results: map[server.Reason]uint64{}},
	}
	err := l.check()
	if err == nil {
		l.origins, err = origin.Parse(config.Origins)
	}
	if err == nil && l.allocator == nil {
		err = l.host(cmp.Or(config.Listen, ":7777"), config.Origins, config.Match)
	}
	if err != nil {
		return nil, fmt.Errorf("lobby: %w", err)
	}
	l.route()
	l.queueing, l.stopQueueing = context.WithCancel(context.Background())
	l.following, l.stopFollowing = context.WithCancel(context.Background())
	for _, m := range l.allocator.Inherited() {
		l.follow(m, nil)
	}
	l.starters.Go(l.run)
	return l, nil
}

func (l *Lobby) check() error {
	switch {
	case l.identify == nil:
		return errors.New("give Config an Identify, which says who a request is from")
	case len(l.modes) == 0:
		return errors.New("give Config at least one of Modes")
	case l.maxWaiting < 0 || l.maxRate < 0:
		return errors.New("MaxWaiting or MaxRate is negative")
	case l.allocator == nil && l.tickets.Game == nil:
		return errors.New("give Config a Server.Game, or an Allocator")
	}
	for _, name := range slices.Sorted(maps.Keys(l.modes)) {
		if m := l.modes[name]; m.Teams < 1 || m.Teams > 255 || m.TeamSize < 1 || m.TeamSize > 255 || m.Patience < 0 {
			return fmt.Errorf("the mode %q needs Teams and a TeamSize from 1 to 255, and no negative Patience", name)
		}
	}
	if l.allocator == nil && len(l.tickets.TicketKey) == 0 {
		l.tickets.TicketKey = []byte(rand.Text() + rand.Text())
	}
	_, err := l.sign(allocation.Player{Subject: "anyone"}, "any")
	return err
}

func (l *Lobby) sign(p allocation.Player, match string) (string, error) {
	return server.Ticket{Subject: p.Subject, Name: p.Name, Team: p.Team, Match: match, Audience: l.tickets.TicketAudience}.Sign(l.tickets.TicketKey)
}

// host starts the lobby's own server.
func (l *Lobby) host(addr string, origins []string, match func(string, allocation.Request) (server.MatchConfig, error)) (err error) {
	if l.own, err = server.New(l.tickets); err != nil {
		return err
	}
	if l.listeners, err = listeners.Open(addr, quic.Config{Logger: l.log}, origins); err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(l.listeners.UDP.Addr().String())
	if net.ParseIP(host).IsUnspecified() {
		host = ""
	}
	l.allocator = allocation.Local{Server: l.own, Address: net.JoinHostPort(host, port), Pin: l.listeners.UDP.Pins, WebSocket: l.listeners.Sockets, Match: match}
	go func() {
		if err := l.listeners.Serve(l.own); err != nil {
			l.log.Error("lobby: the server takes no more players", "err", err)
		}
	}()
	return nil
}

// Server returns the lobby's own server, or nil if it has an Allocator.
func (l *Lobby) Server() *server.Server { return l.own }

// Drain starts no more matches, and drains the lobby's own server, whose error it returns.
// It returns once OnResult has had the results. A Fleet's matches play on, for the next
// lobby to inherit; drain the server of an allocation.Local first.
// Stop the HTTP server after it, since players may need to return.
func (l *Lobby) Drain(ctx context.Context) (err error) {
	l.stopQueueing()
	l.starters.Wait()
	if l.own != nil {
		err = l.own.Drain(ctx)
		defer l.listeners.Close()
	}
	l.stopFollowing()
	l.followers.Wait()
	return err
}

// Close is Drain with no time for matches to finish.
func (l *Lobby) Close() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_ = l.Drain(ctx)
}
