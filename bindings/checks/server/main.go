// This program hosts the range on loopback with 100 ms added, for as long as the command
// in its arguments runs. That is also given an address, a pin, a WebSocket URL, a ticket
// and a lobby's URL.
package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/bindings/checks/game"
	"github.com/afterblow/afterblow/lobby"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
	"github.com/afterblow/afterblow/transport/websocket"
)

const added = 100 * time.Millisecond

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	key := []byte(rand.Text() + rand.Text())
	host := must(server.New(server.Config{Game: must(game.New(nil)), TicketKey: key, Open: true, Logger: slog.New(slog.DiscardHandler)}))
	// The limits are wide, so that a busy machine is not taken for a fault.
	must(host.StartMatch(server.MatchConfig{ID: "range", Settings: afterblow.Settings{
		Rewind: systems.OnDemand, StallLimit: time.Second, RewindCap: 1800 * time.Millisecond, MaxDelay: time.Second, MaxSpectators: 1,
	}}))
	socket := transport.Impair(transport.Link{RTT: added}).Wrap(must(net.ListenPacket("udp", "127.0.0.1:0")))
	udp, sockets, tcp := must(quic.Listen("", quic.Config{PacketConn: socket})), must(websocket.NewListener(websocket.Config{})), must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { log.Fatal(host.Serve(udp)) }()
	go func() { log.Fatal(host.Serve(sockets)) }()
	go func() { log.Fatal(http.Serve(distant{tcp}, sockets)) }()

	// Only a whole party of two, with the right mode and credentials, is given a match.
	queue := httptest.NewServer(must(lobby.New(lobby.Config[struct{}, struct{}]{
		Server: server.Config{Game: must(game.New(nil)), Logger: slog.New(slog.DiscardHandler)}, Listen: "127.0.0.1:0",
		Modes: map[string]lobby.Mode{"pairs": {Teams: 1, TeamSize: 2, Rule: parties}, "other": {Teams: 9, TeamSize: 9}},
		Identify: func(r *http.Request) (lobby.Player, error) {
			if name, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer I am "); ok {
				return lobby.Player{Subject: name, Name: name}, nil
			}
			return lobby.Player{}, os.ErrPermission
		},
	})))

	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	ticket := must(server.Ticket{Subject: "ann", Name: "Ann é", Match: "range"}.Sign(key))
	client := exec.CommandContext(ctx, os.Args[1], append(os.Args[2:], udp.Addr().String(), udp.Pin(), "ws://"+tcp.Addr().String(), ticket, queue.URL)...)
	client.Stdout, client.Stderr = os.Stdout, os.Stderr
	err := client.Run()
	if cancel(); err != nil {
		log.Fatal(err)
	}
}

func parties(mode lobby.Mode, waiting []lobby.Party) []lobby.Group {
	return lobby.OldestFirst(mode, slices.DeleteFunc(waiting, func(p lobby.Party) bool { return len(p.Players) == 1 }))
}

// distant is a listener whose connections have the delay too.
type distant struct{ net.Listener }

func (d distant) Accept() (net.Conn, error) {
	raw, err := d.Listener.Accept()
	if err != nil {
		return nil, err
	}
	near, far := net.Pipe()
	go relay(far, raw)
	go relay(raw, far)
	return near, nil
}

func relay(to, from net.Conn) {
	type chunk struct {
		data []byte
		due  time.Time
	}
	line := make(chan chunk, 1024)
	go func() {
		defer to.Close()
		for c := range line {
			time.Sleep(time.Until(c.due))
			_, _ = to.Write(c.data) // a failure shows in the other relay's read
		}
	}()
	defer close(line)
	for buf := make([]byte, 4096); ; {
		n, err := from.Read(buf)
		if err != nil {
			return
		}
		line <- chunk{bytes.Clone(buf[:n]), time.Now().Add(added / 2)}
	}
}
