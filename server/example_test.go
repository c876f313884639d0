package server_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport/quic"
)

func Example() {
	game, secret := &afterblow.Game{Name: "duel"}, []byte("at least 32 bytes, from a secret store")
	s, err := server.New(server.Config{Game: game, TicketKey: secret, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := quic.Listen("127.0.0.1:0", quic.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if err := s.Serve(listener); err != nil {
			log.Fatal(err)
		}
	}()

	// A matchmaker starts a match, and signs a ticket for each player.
	match, err := s.StartMatch(server.MatchConfig{EmptyTimeout: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	ticket, err := server.Ticket{Subject: "account-17", Name: "Ada", Match: match.ID()}.Sign(secret)
	if err != nil {
		log.Fatal(err)
	}

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := quic.Dial(ctx, listener.Addr().String(), quic.DialConfig{Pin: listener.Pin()})
	if err != nil {
		log.Fatal(err)
	}
	c, err := client.New(conn, client.Config{Game: game, Ticket: ticket})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("joined:", c.Wait(ctx))
	c.Close()
	fmt.Println("drained:", s.Drain(ctx))
	// Output:
	// joined: <nil>
	// drained: <nil>
}
