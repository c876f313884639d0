package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/agones"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport/quic"
)

type serveCommand struct {
	GameFlags
	MatchFlags
	Listen         string        `default:"127.0.0.1:7777" placeholder:"ADDR" help:"The UDP address. :7777 is every interface."`
	Matches        *int          `placeholder:"N" help:"How many matches to run, named 1 to N; one by default. Under Agones, the most to accept."`
	MaxPlayers     int           `default:"10" help:"Seats in each match."`
	Spectators     int           `help:"How many may watch each match. They are sent everything."`
	SpectatorDelay time.Duration `help:"How long after the players they are sent it."`

	Open           bool   `help:"Let anyone in without a ticket."`
	TicketKeyFile  string `placeholder:"FILE" help:"The key that verifies tickets. With neither this nor --open, one is made for this run."`
	TicketAudience string `placeholder:"NAME" help:"Refuse any ticket whose \"aud\" does not name this."`
	Cert           string `placeholder:"FILE" help:"A certificate chain in PEM, read again when it changes. By default one is generated, and pinned."`
	Key            string `placeholder:"FILE" help:"The certificate's key."`

	Record       string        `placeholder:"FILE" help:"Write a recording. With several matches, each one's ID is added to the name."`
	Metrics      string        `placeholder:"ADDR" help:"Serve /metrics, /healthz and /readyz at this TCP address."`
	Pprof        bool          `help:"Serve /debug/pprof/ there too."`
	DrainTimeout time.Duration `default:"30s" help:"How long matches may run on after SIGTERM or Ctrl-C."`
	LogFormat    string        `default:"text" enum:"text,json" help:"The log's form: ${enum}."`

	// chosen is the settings that the flags come to.
	chosen afterblow.Settings
}

func (c *serveCommand) Validate() error {
	switch {
	case c.Matches != nil && (*c.Matches < 1 || *c.Matches > 10000):
		return fmt.Errorf("--matches must lie from 1 to 10000, not %d", *c.Matches)
	case c.MaxPlayers < 1 || c.MaxPlayers > 200:
		return fmt.Errorf("--max-players must lie from 1 to 200, not %d", c.MaxPlayers)
	case c.Pprof && c.Metrics == "":
		return errors.New("--pprof needs --metrics, the address to serve it at")
	case c.TicketAudience != "" && c.Open && c.TicketKeyFile == "":
		return errors.New("--ticket-audience needs --ticket-key-file, or no --open")
	case c.DrainTimeout < 0:
		return errors.New("--drain-timeout is negative")
	case underAgones() && !c.Open && c.TicketKeyFile == "":
		return errors.New("under Agones, give --ticket-key-file or --open")
	}
	return nil
}

func underAgones() bool { return os.Getenv(agones.PortVariable) != "" }

func (c *serveCommand) Run(ctx context.Context, now hurry) (err error) {
	config := server.Config{Open: c.Open, TicketAudience: c.TicketAudience, Logger: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	if c.LogFormat == "json" {
		config.Logger = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	options, settings, err := hosted(c.GameFlags, c.MatchFlags)
	if err != nil {
		return err
	}
	options.Sight, options.KillCam = c.Sight, true
	if config.Game, err = arena.Load(options, c.Kit); err != nil {
		return err
	}
	c.chosen = settings
	ownKey := !c.Open && c.TicketKeyFile == ""
	if ownKey {
		if c.TicketKeyFile, err = makeKeyFile(); err != nil {
			return err
		}
		defer os.Remove(c.TicketKeyFile)
	}
	if c.TicketKeyFile != "" {
		if config.TicketKey, err = server.ReadTicketKey(c.TicketKeyFile); err != nil {
			return err
		}
	}
	s, err := server.New(config)
	if err != nil {
		return err
	}
	listener, err := quic.Listen(c.Listen, quic.Config{CertFile: c.Cert, KeyFile: c.Key, Logger: config.Logger})
	if err != nil {
		return err
	}
	defer listener.Close()
	defer s.Close()
	if c.Metrics != "" {
		web, err := serveMetrics(c.Metrics, c.Pprof, s, listener, config.Logger)
		if err != nil {
			return err
		}
		defer web.Close()
	}
	context.AfterFunc(ctx, func() {
		ctx, cancel := context.WithTimeout(now, c.DrainTimeout)
		defer cancel()
		for _, m := range s.Matches() {
			go m.Do(ctx, func(w *systems.World) { arena.Warn(w, c.DrainTimeout) }) //nolint:errcheck // one that has ended needs no warning
		}
		_ = s.Drain(ctx) // the log names each match that the deadline ended
	})
	go c.follow(ctx, options, s, func(err error) {
		if err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				config.Logger.Error("the kit was not applied", "cause", line)
			}
		}
	})
	if underAgones() {
		return c.serveFleet(s, listener, config.Logger)
	}
	return c.serveAlone(s, listener, config, ownKey)
}

func makeKeyFile() (string, error) {
	file, err := os.CreateTemp("", "afterblow-*.key")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(rand.Text() + rand.Text())
	return file.Name(), cmp.Or(err, file.Close())
}

func (c *serveCommand) serveAlone(s *server.Server, listener *quic.Listener, config server.Config, ownKey bool) error {
	ids := make([]string, *cmp.Or(c.Matches, new(1)))
	for i := range ids {
		ids[i] = strconv.Itoa(i + 1)
		match, err := c.match(ids[i], len(ids) > 1)
		if err == nil {
			_, err = s.StartMatch(match)
		}
		if err != nil {
			return err
		}
	}
	matches := s.Matches()
	config.Logger.Info("listening", "addr", listener.Addr().String(), "matches", len(ids), "open", c.Open)
	ticket := "JWT" // a key that outlives this run signs nothing for the log
	if ownKey {
		var err error
		if ticket, err = (server.Ticket{Subject: "first", Match: ids[0], Audience: c.TicketAudience, Expires: time.Now().Add(24 * time.Hour)}).Sign(config.TicketKey); err != nil {
			return err
		}
	}
	c.invite(listener, ids, ticket)
	if err := s.Serve(listener); err != nil {
		return err
	}
	for _, m := range matches {
		if err := m.Err(); err != nil && err != server.ErrDraining { //nolint:errorlint // unless it is all that went wrong
			return fmt.Errorf("match %s: %s", m.ID(), strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
	return nil
}

func (c *serveCommand) serveFleet(s *server.Server, listener *quic.Listener, log *slog.Logger) error {
	served := make(chan error, 1)
	go func() {
		served <- s.Serve(listener)
		s.Close()
	}()
	// Not the signal's context: Health goes on during the drain.
	err := agones.Run(context.Background(), s, agones.Config{
		Pin: listener.Pin, MaxMatches: *cmp.Or(c.Matches, new(0)), Logger: log,
		Match: func(a agones.Allocation) (server.MatchConfig, error) { return c.match(a.ID, true) },
	})
	s.Close()
	return cmp.Or(err, <-served)
}

func (c *serveCommand) match(id string, oneOfMany bool) (config server.MatchConfig, err error) {
	config.Settings = c.chosen
	config.ID, config.Settings.MaxPlayers = id, c.MaxPlayers
	config.Settings.MaxSpectators, config.Settings.SpectatorDelay = c.Spectators, c.SpectatorDelay
	if path := c.Record; path != "" {
		if ext := filepath.Ext(path); oneOfMany {
			path = strings.TrimSuffix(path, ext) + "-" + url.QueryEscape(id) + ext
		}
		config.Recorder, err = record.Create(path)
	}
	return config, err
}
