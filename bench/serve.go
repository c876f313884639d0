package main

import (
	"fmt"
	"log/slog"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport/quic"
)

// served is the whole server, with default settings, for as long as its process lasts.
type served struct {
	*server.Server
	listener *quic.Listener
	settings afterblow.Settings
}

func serve(s *setup) (role, error) {
	quiet := slog.New(slog.DiscardHandler)
	listener, err := quic.Listen("", quic.Config{Logger: quiet})
	if err != nil {
		return nil, err
	}
	srv, err := server.New(server.Config{Game: s.arena(), Open: true, Logger: quiet})
	if err != nil {
		return nil, err
	}
	go func() { _ = srv.Serve(listener) }() // the load reports a failure
	s.Addr, s.Certificate = listener.Addr().String(), listener.Pin()
	return served{srv, listener, afterblow.Settings{MaxPlayers: workload.Squad, Datagrams: s.Datagrams}}, nil
}

func (s served) sample(clients int) (sample, error) {
	for n := len(s.Matches()); n*workload.Squad < clients; n++ {
		if _, err := s.StartMatch(server.MatchConfig{ID: fmt.Sprint(n), Settings: s.settings}); err != nil {
			return sample{}, err
		}
	}
	return sample{Server: s.Stats(), Listener: s.listener.Stats()}, nil
}

func (s *setup) arena() *afterblow.Game {
	g := workload.Arena(128)
	if s.Replay {
		g.Systems = append(g.Systems, onScript(s.Scripts))
	}
	return g
}
