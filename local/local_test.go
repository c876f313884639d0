package local_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/local"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport/quic"
)

var game, quiet = &afterblow.Game{Name: "duel"}, slog.New(slog.DiscardHandler)

func ExampleHost() {
	session, err := local.Host(context.Background(), local.Config{Server: server.Config{Game: game, Logger: quiet}, Name: "Ada"})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	frame, err := session.Client.Frame(ability.Input{}, client.View{})
	fmt.Println(frame.Players[0].Name, err)
	// Output: Ada <nil>
}

func TestGuestsJoinTheHostsMatchOnlyIfInvited(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	host := func(open bool) (*local.Session, *quic.Listener, error) {
		guests, err := quic.Listen("", quic.Config{})
		if err != nil {
			t.Fatal(err)
		}
		s, err := local.Host(ctx, local.Config{Server: server.Config{Game: game, Open: open, Logger: quiet}, Guests: guests})
		return s, guests, err
	}
	_, guests, err := host(false)
	if _, closed := guests.Accept(ctx); err == nil || !strings.Contains(err.Error(), "Open") || !errors.Is(closed, net.ErrClosed) {
		t.Errorf("with neither tickets nor Open: %v, and the listener has %v", err, closed)
	}
	s, guests, err := host(true)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	conn, err := quic.Dial(ctx, guests.Addr().String(), quic.DialConfig{Pin: guests.Pin()})
	if err != nil {
		t.Fatal(err)
	}
	guest, _ := client.New(conn, client.Config{Game: game})
	if err := guest.Wait(ctx); err != nil {
		t.Fatal(err)
	}
	if f, _ := guest.Frame(ability.Input{}, client.View{}); len(f.Players) != 2 {
		t.Errorf("the guest sees %+v", f.Players)
	}
	s.Close()
	if _, err := guest.Frame(ability.Input{}, client.View{}); !errors.Is(err, client.ErrShuttingDown) {
		t.Errorf("the guest was told %v", err)
	}
}
