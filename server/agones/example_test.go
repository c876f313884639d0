package agones_test

import (
	"bytes"
	"context"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/agones"
	"github.com/afterblow/afterblow/server/allocation"
	"github.com/afterblow/afterblow/transport/quic"
)

// A whole server for a Fleet.
func Example() {
	key, err := os.ReadFile("/etc/afterblow/ticket.key")
	if err != nil {
		log.Fatal(err)
	}
	s, err := server.New(server.Config{Game: &afterblow.Game{}, TicketKey: bytes.TrimSpace(key)})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := quic.Listen(":7777", quic.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()
	defer s.Close()
	go func() { log.Println(s.Serve(listener)) }()

	term, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	context.AfterFunc(term, func() {
		deadline, cancel := context.WithTimeout(context.Background(), 9*time.Minute)
		defer cancel()
		_ = s.Drain(deadline)
	})

	err = agones.Run(context.Background(), s, agones.Config{
		Pin: listener.Pins,
		Match: func(a agones.Allocation) (server.MatchConfig, error) {
			var config server.MatchConfig
			if a.Mode == "ranked" {
				config.Settings.MaxSpectators = 20
			}
			return config, nil
		},
	})
	if err != nil {
		log.Println(err)
	}
}

// A backend that starts one match, and stores its result.
func ExampleAllocator() {
	ctx, store := context.Background(), func(allocation.Result) {}

	fleet, err := agones.NewAllocator(ctx, agones.AllocatorConfig{Fleet: "afterblow", ReportURL: "http://afterblow-reports:7781"})
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(http.ListenAndServe(":7781", fleet)) }()

	match, err := fleet.Allocate(ctx, allocation.Request{Mode: "duel", Setup: []byte(`{"Lives": 3}`)})
	if err != nil {
		log.Fatal(err)
	}
	// Give each player match.Address, match.Pin() and a ticket for match.ID.
	if result, err := match.Wait(ctx); err == nil {
		store(result)
		match.Acknowledge()
	}
}
