package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

type Chat struct{ Text string }

type Said struct{ By, Text string }

var game = &afterblow.Game{
	Messages: []afterblow.Message{afterblow.ToServer[Chat]("chat"), afterblow.ToClient[Said]("said")},
	Systems: []systems.System{{Name: "lobby", Server: func(w *systems.World) func() {
		systems.OnMessage(w, func(from *systems.Player, m Chat) { systems.Send(w, nil, Said{from.Name(), m.Text}) })
		return nil
	}}},
}

// host stands in for a server elsewhere, and dial for quic.Dial.
func host() (dial func() transport.Conn, stop func()) {
	s, err := server.New(server.Config{Game: game, Open: true, Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = s.StartMatch(server.MatchConfig{})
	}
	if err != nil {
		log.Fatal(err)
	}
	return func() transport.Conn {
		near, far := transport.Pipe()
		s.ServeConn(far)
		return near
	}, s.Close
}

// A render loop: hand in the input, then draw the frame and play its events.
func Example() {
	dial, stop := host()
	defer stop()

	c, err := client.New(dial(), client.Config{Game: game, Name: "Ann"})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
	if err := client.Send(c, Chat{"hello"}); err != nil {
		log.Fatal(err)
	}
	var seen client.View
	for range time.Tick(time.Second / 60) {
		frame, err := c.Frame(ability.Input{Forward: 1}, seen)
		if err != nil {
			log.Fatal(err)
		}
		seen = frame.View
		for _, event := range frame.Events {
			switch e := event.(type) {
			case client.RosterChange:
				fmt.Printf("%q is here\n", e.Player.Name)
			case client.Message:
				said := e.Body.(Said)
				fmt.Printf("%q says %q\n", said.By, said.Text)
				return
			}
		}
	}
	// Output:
	// "Ann" is here
	// "Ann" says "hello"
}

// A new client takes the seat of one whose link has failed, whether or not the
// server has noticed.
func ExampleClient_ResumeToken() {
	dial, stop := host()
	defer stop()
	ctx := context.Background()
	old, err := client.New(dial(), client.Config{Game: game, Name: "Ann"})
	if err != nil || old.Wait(ctx) != nil {
		log.Fatal("not seated")
	}

	c, err := client.New(dial(), client.Config{Game: game, Resume: old.ResumeToken()})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
	if err := c.Wait(ctx); errors.Is(err, client.ErrNoMatch) {
		fmt.Println("the grace period is over")
	}

	frame, _ := c.Frame(ability.Input{}, client.View{})
	fmt.Println(len(frame.Players), frame.Players[0].Name)
	// Output: 1 Ann
}

// A render loop that outlasts a failed link.
func ExampleClient_Resume() {
	ctx, address, pin, ticket := context.Background(), "127.0.0.1:7777", "from the server", "from the matchmaker"
	var input ability.Input
	var view client.View

	dial := func(ctx context.Context) (transport.Conn, error) {
		return quic.Dial(ctx, address, quic.DialConfig{Pin: pin})
	}
	c, err := client.Join(ctx, dial, client.Config{Game: game, Ticket: ticket})
	for err == nil { // the render loop
		var frame *client.Frame
		if frame, err = c.Frame(input, view); errors.Is(err, client.ErrTimedOut) {
			c, err = c.Resume(ctx, dial) // a new client, in the same seat
		}
		view = frame.View
		time.Sleep(time.Second / 60) // in place of drawing
	}
	log.Print(err)
}
