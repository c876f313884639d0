package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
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
	"github.com/afterblow/afterblow/transport/listeners"
	"github.com/afterblow/afterblow/transport/quic"
)

type serveCommand struct {
	GameFlags
	MatchFlags
	HostFlags
	Websocket      string        `placeholder:"ADDR" help:"A TCP address whose /socket takes players who have no UDP. It is not encrypted: put a proxy with TLS before it."`
	Matches        *int          `placeholder:"N" help:"How many matches to run, named 1 to N; one by default. Under Agones, the most to accept."`
	MaxPlayers     int           `default:"10" help:"Seats in each match."`
	Spectators     int           `help:"How many may watch each match. They are sent everything."`
	SpectatorDelay time.Duration `help:"How long after the players they are sent it."`

	Open bool   `help:"Let anyone in without a ticket."`
	Cert string `placeholder:"FILE" help:"A certificate chain in PEM, read again when it changes. By default one is generated, and pinned."`
	Key  string `placeholder:"FILE" help:"The certificate's key."`

	Record string `placeholder:"FILE" help:"Write a recording. With several matches, each one's ID is added to the name."`

	// chosen is the settings that the flags come to.
	chosen afterblow.Settings
}

func (c *serveCommand) Validate() error {
	switch {
	case c.Matches != nil && (*c.Matches < 1 || *c.Matches > 10000):
		return fmt.Errorf("--matches must lie from 1 to 10000, not %d", *c.Matches)
	case c.MaxPlayers < 1 || c.MaxPlayers > 200:
		return fmt.Errorf("--max-players must lie from 1 to 200, not %d", c.MaxPlayers)
	case c.TicketAudience != "" && c.Open && c.TicketKeyFile == "":
		return errors.New("--ticket-audience needs --ticket-key-file, or no --open")
	case underAgones() && !c.Open && c.TicketKeyFile == "":
		return errors.New("under Agones, give --ticket-key-file or --open")
	}
	return c.check()
}

func underAgones() bool { return os.Getenv(agones.PortVariable) != "" }

func (c *serveCommand) Run(ctx context.Context, now hurry) (err error) {
	config := server.Config{Open: c.Open, TicketAudience: c.TicketAudience, Logger: c.logger()}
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
	ways, err := listeners.Open(c.Listen, quic.Config{CertFile: c.Cert, KeyFile: c.Key, Logger: config.Logger}, c.Origin)
	if err != nil {
		return err
	}
	defer ways.Close()
	defer s.Close()
	if c.Websocket != "" {
		site := http.NewServeMux()
		site.Handle("GET /socket", ways.Sockets)
		web, err := serveHTTP("--websocket", c.Websocket, site)
		if err != nil {
			return err
		}
		defer web.Close()
		c.Websocket = web.Addr
	}
	stopMetrics, err := c.serveMetrics(s, config.Logger, listenerMetrics(ways.UDP)...)
	if err != nil {
		return err
	}
	defer stopMetrics()
	drain := func() {
		ctx, cancel := context.WithTimeout(now, c.DrainTimeout)
		defer cancel()
		warn(ctx, s, c.DrainTimeout)
		_ = s.Drain(ctx) // the log names each match that the deadline ended
	}
	context.AfterFunc(ctx, drain)
	go c.follow(ctx, options, s, func(err error) {
		if err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				config.Logger.Error("the kit was not applied", "cause", line)
			}
		}
	})
	if underAgones() {
		return c.serveFleet(s, ways, drain, config.Logger)
	}
	return c.serveAlone(s, ways, config, ownKey)
}

func makeKeyFile() (string, error) {
	file, err := os.CreateTemp("", "afterblow-*.key")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(rand.Text() + rand.Text())
	return file.Name(), cmp.Or(err, file.Close())
}

func (c *serveCommand) serveAlone(s *server.Server, ways *listeners.Set, config server.Config, ownKey bool) error {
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
	config.Logger.Info("listening", "addr", ways.UDP.Addr().String(), "matches", len(ids), "open", c.Open)
	ticket := "JWT" // a key that outlives this run signs nothing for the log
	if ownKey {
		var err error
		if ticket, err = (server.Ticket{Subject: "first", Match: ids[0], Audience: c.TicketAudience, Expires: time.Now().Add(24 * time.Hour)}).Sign(config.TicketKey); err != nil {
			return err
		}
	}
	c.invite(ways.UDP, ids, ticket)
	if err := ways.Serve(s); err != nil {
		return err
	}
	for _, m := range matches {
		if err := m.Err(); err != nil && err != server.ErrDraining { //nolint:errorlint // unless it is all that went wrong
			return fmt.Errorf("match %s: %s", m.ID(), strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
	return nil
}

func (c *serveCommand) serveFleet(s *server.Server, ways *listeners.Set, drain func(), log *slog.Logger) error {
	served := make(chan error, 1)
	go func() {
		served <- ways.Serve(s)
		s.Close()
	}()
	// Not the signal's context: Health goes on during the drain.
	err := agones.Run(context.Background(), s, agones.Config{
		Pin: ways.UDP.Pins, Drain: drain, MaxMatches: *cmp.Or(c.Matches, new(0)), Logger: log,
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
