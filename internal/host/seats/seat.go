package seats

import (
	"errors"
	"reflect"
	"strings"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/engine"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/host/replication"
	"github.com/afterblow/afterblow/transport"
)

const (
	// messagesPerTick bounds the work that one client can ask of one tick.
	messagesPerTick = 16
	// A client may send the game's own messages at this rate a second, after a burst.
	requestRate, requestBurst = 20, 64
	// longestReason keeps a close within a packet.
	longestReason = 256
)

// seat is a player's place in the match, which outlasts a connection.
type seat struct {
	t                    *Table
	player               ecs.ID
	name, subject, token string

	conn    transport.Conn // nil while dropped
	silent  int            // ticks since the last message, or since the drop
	kicked  *string
	leaving bool
	// requests is how many of the game's messages the client may send now.
	requests float32

	replication.Peer
	commands
	revision uint32
	viewed   history.Moment // the last command's view
	credit   float32        // ticks by which the view may advance
}

func (s *seat) connect(conn transport.Conn) {
	t := s.t
	s.conn, s.silent, s.requests = conn, 0, requestBurst
	t.replicator.Connect(&s.Peer, s.player, conn)
	latest, _ := t.replicator.Latest()
	drawn := s.LastDrawn()
	s.forget()
	t.sendRevisions(conn)
	conn.Send(transport.Ordered, wire.Encode(&t.encoder, &wire.Welcome{
		Player: s.player, Resume: s.token, Snapshot: latest,
		StallLimit: uint16(t.stallLimit), MaxDelay: uint16(t.maxDelay), Datagrams: t.config.Settings.Datagrams,
		Character: drawn.Character, Teleports: drawn.Teleports, Sight: t.rules.Sight.On,
	}))
}

func (s *seat) disconnect(code transport.Code, reason string) {
	s.conn.Close(code, strings.ToValidUTF8(reason[:min(len(reason), longestReason)], ""))
	s.hangUp(&transport.CloseError{Code: code, Reason: reason})
}

func (s *seat) hangUp(why *transport.CloseError) {
	s.conn, s.silent, s.stalled = nil, 0, true
	s.Disconnect()
	s.t.config.Log.Info("connection closed", "player", s.player, "code", why.Code, "reason", why.Reason, "remote", why.Remote)
	if s.t.config.Closed != nil {
		s.t.config.Closed(why)
	}
}

// Kick implements engine.Seat.
func (s *seat) Kick(reason string) { s.kicked = &reason }

// poll reads what the client has sent, and finds out whether it is still there.
func (s *seat) poll() {
	s.lag++
	s.silent++
	if s.conn == nil {
		s.leaving = s.kicked != nil || s.silent > s.t.grace
		return
	}
	s.requests = min(s.requests+requestRate*s.t.rules.Seconds, requestBurst)
	var fault *transport.CloseError
	drained := false
	for i := 0; i < messagesPerTick && fault == nil && !drained; i++ {
		message, ok := s.conn.Receive()
		if drained = !ok; ok {
			s.silent, fault = 0, s.read(message)
		}
	}
	if s.kicked != nil {
		fault = &transport.CloseError{Code: wire.CodeKicked, Reason: *s.kicked}
	}
	if fault != nil {
		s.disconnect(fault.Code, fault.Reason)
		s.leaving = true
		return
	}
	if err := s.conn.Err(); err != nil && drained {
		why, ok := errors.AsType[*transport.CloseError](err)
		if !ok {
			why = &transport.CloseError{Code: transport.Broken, Reason: err.Error()}
		}
		s.hangUp(why)
		// A link that failed keeps its seat. A goodbye, or a broken limit, does not.
		s.leaving = why.Code != transport.TimedOut && why.Code != transport.Broken && why.Code != transport.TooSlow
	} else if s.silent > s.t.silence {
		s.disconnect(transport.TimedOut, "the client fell silent")
	}
	if s.conn == nil && !s.leaving {
		s.t.news = append(s.t.news, engine.News{Player: s.player})
	}
}

func (s *seat) read(message transport.Message) *transport.CloseError {
	var err error
	switch {
	case !message.Ordered:
		err = s.readCommands(message)
	case string(message.Data) == wire.Receipt:
		err = s.Receipt()
	case len(message.Data) > wire.MaxMessageBytes+8:
		return refusal(transport.MessageTooLarge, "a message of %d bytes is past the limit of %d", len(message.Data), wire.MaxMessageBytes)
	case s.requests < 1:
		return refusal(transport.TooFast, "more than %d messages a second", requestRate)
	default:
		s.requests--
		err = s.readRequest(message.Data)
	}
	if err != nil {
		return refusal(wire.CodeInvalid, "%v", err)
	}
	return nil
}

// readRequest takes one of the game's messages.
func (s *seat) readRequest(data []byte) error {
	var request wire.Request
	if err := wire.Decode(data, &request); err != nil {
		return err
	}
	declared := s.t.rules.Messages
	if int(request.Type) >= len(declared) || !declared[request.Type].ToServer {
		return errors.New("a message of a type that clients may not send")
	}
	m := reflect.New(declared[request.Type].Type)
	err := wire.Decode(request.Body, m.Interface())
	if err == nil {
		s.t.news = append(s.t.news, engine.News{Player: s.player, Message: m, Type: int(request.Type)})
	}
	return err
}

// RoundTrip implements engine.Seat.
func (s *seat) RoundTrip() time.Duration {
	if s.conn == nil {
		return 0
	}
	return s.conn.Stats().RTT
}
