package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/lobby"
	lobbymetrics "github.com/afterblow/afterblow/lobby/metrics"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/agones"
	"github.com/afterblow/afterblow/server/allocation"
)

type lobbyCommand struct {
	GameFlags
	MatchFlags
	HostFlags
	HTTP     string        `name:"http" default:"127.0.0.1:7780" placeholder:"ADDR" help:"The lobby's TCP address. :7780 is every interface."`
	Password string        `help:"What every player must give. By default one is made for this run."`
	TeamSize int           `default:"5" help:"Players on each side, in the queue 'teams'. The other queue is 'duel'."`
	Patience time.Duration `default:"30s" help:"How long players wait for a full match, before they start with fewer. Zero is for ever."`
	Length   time.Duration `default:"10m" help:"The longest that a match lasts."`

	Fleet     string `placeholder:"NAME" help:"Start matches in this Agones Fleet, and not in this process. It needs the next two flags, and --ticket-key-file."`
	Reports   string `placeholder:"ADDR" help:"The private TCP address that takes the Fleet's results."`
	ReportURL string `placeholder:"URL" help:"How the Fleet's pods reach that."`
}

func (c *lobbyCommand) Validate() error {
	switch {
	case c.TeamSize < 1 || c.TeamSize > 100:
		return fmt.Errorf("--team-size must lie from 1 to 100, not %d", c.TeamSize)
	case c.Length <= 0 || c.Patience < 0:
		return errors.New("--length must be above zero, and --patience not below")
	case c.Fleet != "" && (c.Reports == "" || c.ReportURL == "" || c.TicketKeyFile == ""):
		return errors.New("--fleet needs --reports, --report-url and --ticket-key-file")
	}
	return c.check()
}

func (c *lobbyCommand) Run(ctx context.Context, now hurry) error {
	log, password := c.logger(), cmp.Or(c.Password, rand.Text())
	config, err := c.config(password, log)
	if err != nil {
		return err
	}
	if c.Fleet != "" {
		fleet, err := agones.NewAllocator(ctx, agones.AllocatorConfig{Fleet: c.Fleet, ReportURL: c.ReportURL, Logger: log})
		if err != nil {
			return err
		}
		defer fleet.Close()
		reports, err := serveHTTP("--reports", c.Reports, fleet)
		if err != nil {
			return err
		}
		defer stopHTTP(reports)
		config.Allocator = fleet
	}
	l, err := lobby.New(config)
	if err != nil {
		return err
	}
	defer l.Close()
	web, err := serveHTTP("--http", c.HTTP, l)
	if err != nil {
		return err
	}
	defer stopHTTP(web)
	stopMetrics, err := c.serveMetrics(l.Server(), log, lobbymetrics.Collector(l))
	if err != nil {
		return err
	}
	defer stopMetrics()
	if c.Password != "" {
		password = "PASSWORD" // one that outlives this run stays out of the log
	}
	words := shellWord("http://"+reachable(web.Addr)) + flagWords("--password", password) + c.words()
	fmt.Printf("To play, each under a name of your own:\n  demo join %s --name Ada\nTo fill the other seats:\n  demo bots %s -n %d\n", words, words, 2*c.TeamSize-1)

	<-ctx.Done()
	draining, cancel := context.WithTimeout(now, c.DrainTimeout)
	defer cancel()
	if l.Server() != nil {
		warn(draining, l.Server(), c.DrainTimeout)
	}
	_ = l.Drain(draining) // each result says whether the deadline ended its match
	return nil
}

func (c *lobbyCommand) config(password string, log *slog.Logger) (config lobby.Config[arena.Setup, arena.Result], err error) {
	config = lobby.Config[arena.Setup, arena.Result]{
		Server: server.Config{TicketAudience: c.TicketAudience, Logger: log}, Listen: c.Listen, Origins: c.Origin,
		Modes: map[string]lobby.Mode{
			"teams": {Teams: 2, TeamSize: c.TeamSize, Patience: c.Patience},
			"duel":  {Teams: 2, TeamSize: 1},
		},
		Identify: func(r *http.Request) (lobby.Player, error) { return identify(r, password) },
		Setup: func(context.Context, *allocation.Request) (arena.Setup, error) {
			return arena.Setup{Length: c.Length}, nil
		},
		OnResult: func(_ context.Context, r lobby.Result[arena.Result]) error {
			log.Info("result", "match", r.Match, "mode", r.Mode, "reason", r.Reason, "score", r.Value, "fault", r.Fault)
			return nil
		},
	}
	options, settings, err := hosted(c.GameFlags, c.MatchFlags)
	if err != nil {
		return config, err
	}
	config.Match = func(string, allocation.Request) (server.MatchConfig, error) {
		return server.MatchConfig{Settings: settings}, nil
	}
	if c.TicketKeyFile != "" {
		if config.Server.TicketKey, err = server.ReadTicketKey(c.TicketKeyFile); err != nil {
			return config, err
		}
	}
	options.Sight, options.KillCam = c.Sight, true
	config.Server.Game, err = arena.Load(options, c.Kit)
	return config, err
}

// credential is all that the demo has for accounts: whoever knows the password may be anyone.
func credential(subject, password string) string {
	return url.QueryEscape(subject) + ":" + url.QueryEscape(password)
}

func identify(r *http.Request, password string) (lobby.Player, error) {
	subject, given, _ := strings.Cut(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), ":")
	if subtle.ConstantTimeCompare([]byte(given), []byte(url.QueryEscape(password))) != 1 {
		return lobby.Player{}, os.ErrPermission
	}
	subject, err := url.QueryUnescape(subject)
	return lobby.Player{Subject: subject}, err
}
