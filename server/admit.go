package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/internal/host/seats"
	"github.com/afterblow/afterblow/transport"
)

const (
	// maxGreetings bounds the connections that are open and have no seat yet,
	// and greetTimeout how long each may stay so.
	maxGreetings = 1024
	greetTimeout = 5 * time.Second
	greetPoll    = 10 * time.Millisecond
)

// Serve seats the listener's clients. It returns nil once the server has
// drained or the listener is closed, and does not close the listener.
func (s *Server) Serve(listener transport.Listener) error {
	if batched, ok := listener.(interface {
		ReadBefore(func(time.Time) time.Time)
	}); ok {
		batched.ReadBefore(s.tickAfter)
	}
	for {
		conn, err := listener.Accept(s.running)
		if err != nil {
			if s.running.Err() != nil || errors.Is(err, net.ErrClosed) {
				return nil
			}
			return err
		}
		s.ServeConn(conn)
	}
}

// ServeConn seats one client, such as the other end of a transport.Pipe, and
// owns the connection from then on. It does not wait.
func (s *Server) ServeConn(conn transport.Conn) {
	select {
	case s.greetings <- struct{}{}:
		go func() {
			defer func() { <-s.greetings }()
			if why := s.seat(conn); why != nil {
				s.refuse(conn, why)
			}
		}()
	default:
		s.refuse(conn, refusal(wire.CodeFull, "too many players are joining at once"))
	}
}

func refusal(code transport.Code, format string, args ...any) *transport.CloseError {
	return &transport.CloseError{Code: code, Reason: fmt.Sprintf(format, args...)}
}

func (s *Server) refuse(conn transport.Conn, why *transport.CloseError) {
	s.count(func(t *tally) { t.closed(why) })
	conn.Close(why.Code, why.Reason)
	s.logRefusals.Do(func() { s.log.Info("join refused", "cause", closeNames[closeIndex(why)], "reason", why.Reason) })
}

func (s *Server) seat(conn transport.Conn) *transport.CloseError {
	ctx, cancel := context.WithTimeout(s.running, greetTimeout)
	defer cancel()
	hello, why := s.greet(ctx, conn)
	switch {
	case why != nil:
		return why
	case hello.Resume != "":
		return s.seatIn(ctx, seats.ResumedMatch(hello.Resume), conn, match.Arrival{Resume: hello.Resume})
	case hello.Ticket != "":
		ticket, giveBack, err := s.tickets.redeem(hello.Ticket, time.Now())
		if err != nil {
			return refusal(wire.CodeTicket, "%v", err)
		}
		arrival := match.Arrival{Name: cmp.Or(ticket.Name, hello.Name), Subject: ticket.Subject, Team: ticket.Team, Spectator: ticket.Spectator}
		if hello.Spectate && !ticket.Spectator {
			why = refusal(wire.CodeTicket, "it is a player's ticket, not a spectator's")
		} else {
			why = s.seatIn(ctx, ticket.Match, conn, arrival)
		}
		if why != nil {
			giveBack()
		}
		return why
	case s.config.Open:
		return s.seatAnywhere(ctx, conn, match.Arrival{Name: hello.Name, Spectator: hello.Spectate})
	}
	return refusal(wire.CodeTicket, "this server needs a ticket")
}

func (s *Server) greet(ctx context.Context, conn transport.Conn) (wire.Hello, *transport.CloseError) {
	for ctx.Err() == nil {
		if first, ok := conn.Receive(); ok {
			return seats.Greet(s.game.Rules, first)
		}
		if why, ok := errors.AsType[*transport.CloseError](conn.Err()); ok {
			return wire.Hello{}, why
		}
		time.Sleep(greetPoll)
	}
	return wire.Hello{}, s.unlessDraining(refusal(transport.TimedOut, "no hello came within %v", greetTimeout))
}

func (s *Server) unlessDraining(why *transport.CloseError) *transport.CloseError {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.draining {
		return refusal(wire.CodeShutdown, "")
	}
	return why
}

func (s *Server) seatIn(ctx context.Context, id string, conn transport.Conn, a match.Arrival) *transport.CloseError {
	if m := s.Match(id); m != nil {
		return m.admit(ctx, conn, a)
	}
	return s.unlessDraining(refusal(wire.CodeNoMatch, "no match %.128q is running", id))
}

func (s *Server) seatAnywhere(ctx context.Context, conn transport.Conn, a match.Arrival) *transport.CloseError {
	why := refusal(wire.CodeNoMatch, "no match is running")
	for _, m := range s.Matches() {
		if m.draining.Load() {
			continue
		}
		if why = refusal(wire.CodeFull, "every seat is taken"); m.full.Load() && !a.Spectator {
			continue
		}
		if why = m.admit(ctx, conn, a); why == nil {
			return nil
		}
	}
	return s.unlessDraining(why)
}

func (m *Match) admit(ctx context.Context, conn transport.Conn, a match.Arrival) (why *transport.CloseError) {
	began := false
	err := m.call(ctx, func() {
		began = true
		m.inner.Retune(m.server.tuning.Load()) // an empty match has not ticked
		if why = m.inner.Admit(conn, a); why == nil {
			m.links = append(m.links, link{conn: conn})
		} else if why.Code == wire.CodeFull && !a.Spectator {
			m.fullAt = m.inner.Seats()
		}
	})
	switch {
	case began:
		// If the game's hook panicked, the match has told the player.
		return why
	case errors.Is(err, ErrMatchEnded):
		return m.ending.Load()
	}
	return m.server.unlessDraining(refusal(transport.TimedOut, "the match did not answer"))
}
