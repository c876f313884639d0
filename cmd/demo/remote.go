package main

import (
	"context"
	"errors"
	"net"
	"strings"
	"syscall"
	"time"

	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/fallback"
	"github.com/afterblow/afterblow/transport/quic"
)

// Remote says how to reach a server or a lobby that is already running.
type Remote struct {
	Addr      string `arg:"" help:"The server's host:port, or a lobby's URL."`
	Pin       string `placeholder:"HASH" help:"The hash of the server's generated certificate, as 'serve' prints it."`
	Ticket    string `placeholder:"JWT" help:"A join ticket, for a server that is not open."`
	Websocket string `placeholder:"URL" help:"The server's WebSocket, to fall back to if UDP is blocked."`

	Password  string `help:"The lobby's, as 'lobby' prints it."`
	Queue     string `default:"teams" help:"What to ask the lobby for: teams or duel."`
	Party     string `placeholder:"CODE" help:"Play on one team with those who give the lobby the same code."`
	PartySize int    `placeholder:"N" help:"How many give that code."`
}

func (r Remote) isLobby() bool { return strings.Contains(r.Addr, "://") }

func (r Remote) request(subject string) queue.Request {
	return queue.Request{URL: r.Addr, Credential: credential(subject, r.Password), Mode: r.Queue, Party: r.Party, PartySize: r.PartySize}
}

func (r Remote) server() fallback.Config {
	return fallback.Config{Address: r.Addr, Pin: r.Pin, WebSocket: r.Websocket}
}

// dialer connects by way of a link that the lab can spoil, if there is one.
func dialer(link *transport.Impairment) func(context.Context, fallback.Config) (transport.Conn, fallback.Route, error) {
	return func(ctx context.Context, to fallback.Config) (transport.Conn, fallback.Route, error) {
		to.UDP = func(ctx context.Context) (transport.Conn, error) {
			return quic.Dial(ctx, to.Address, quic.DialConfig{Pin: to.Pin, Impairment: link, MeasureLoss: link != nil})
		}
		return fallback.Dial(ctx, to)
	}
}

func dial(to fallback.Config, link *transport.Impairment) func(context.Context) (transport.Conn, error) {
	return func(ctx context.Context) (transport.Conn, error) {
		conn, _, err := dialer(link)(ctx, to)
		return conn, err
	}
}

// gone sends the server's port one byte, and reports whether its host answers that nothing
// listens there. QUIC itself takes no notice of that answer.
func gone(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	addr, err := net.ResolveUDPAddr("udp", address) // which prefers IPv4, as quic.Dial does
	if err != nil {
		return false
	}
	conn, err := net.DialUDP("udp", nil, addr)
	if err != nil {
		return false
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	if _, err = conn.Write([]byte{0}); err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	return errors.Is(err, syscall.ECONNREFUSED)
}
