package seats

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"strings"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/transport"
)

// Greet reads a connection's first message, and checks that the client speaks
// this protocol and plays this game. It is safe from any goroutine. The caller
// closes the connection with the refusal, if there is one.
func Greet(r *rules.Rules, m transport.Message) (wire.Hello, *transport.CloseError) {
	var version struct {
		Protocol uint32 `cbor:"0,keyasint"`
	}
	var hello wire.Hello
	if !m.Ordered || wire.Decode(m.Data, &version) != nil {
		return hello, refusal(wire.CodeInvalid, "the first message is not a hello")
	}
	if version.Protocol != wire.Protocol {
		return hello, refusal(wire.CodeProtocol, "the server speaks protocol %d, and the client %d", wire.Protocol, version.Protocol)
	}
	if err := cmp.Or(wire.Decode(m.Data, &hello), wire.CheckName(hello.Name)); err != nil {
		return hello, refusal(wire.CodeInvalid, "%v", err)
	}
	if !bytes.Equal(hello.Rules, r.Hash[:]) {
		return hello, refusal(wire.CodeRules, "the server plays %q with rules %.6x, and the client has %.6x", r.Name, r.Hash, hello.Rules)
	}
	return hello, nil
}

func refusal(code transport.Code, format string, args ...any) *transport.CloseError {
	return &transport.CloseError{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// ResumedMatch returns the ID of the match that a resume token is for.
func ResumedMatch(token string) string {
	_, id, _ := strings.Cut(token, ":")
	return id
}

// Arrival is a greeted client whose right to join has been checked.
type Arrival struct {
	// Name has passed wire.CheckName.
	Name string
	// Subject is who a ticket vouches for. If a seat has the same one, the
	// arrival resumes it.
	Subject string
	Team    uint8
	// Resume is a token, which needs no ticket.
	Resume string
	// Spectator is true for one who takes no seat.
	Spectator bool
}

// Admit seats a client, between ticks, and runs the game's roster hooks. The
// caller closes the connection with the refusal, if there is one.
func (t *Table) Admit(conn transport.Conn, a Arrival) *transport.CloseError {
	if a.Spectator {
		return t.spectate(conn, a)
	}
	for _, s := range t.seats {
		if s.kicked == nil && (subtle.ConstantTimeCompare([]byte(a.Resume), []byte(s.token)) == 1 || a.Subject != "" && a.Subject == s.subject) {
			if s.conn != nil {
				s.disconnect(wire.CodeReplaced, "the player has connected again")
			}
			s.connect(conn)
			t.config.Log.Info("player resumed", "player", s.player, "name", s.name)
			t.sim.Resume(s.player)
			return nil
		}
	}
	if a.Resume != "" {
		return refusal(wire.CodeNoMatch, "the seat is no longer held")
	}
	if len(t.seats) >= t.config.Settings.MaxPlayers {
		return refusal(wire.CodeFull, "all %d seats are taken", len(t.seats))
	}
	s := &seat{t: t, name: cmp.Or(a.Name, "player"), subject: a.Subject, token: rand.Text() + ":" + t.config.ID, revision: t.rules.Revision}
	s.commands = commands{ran: t.config.Origin * uint32(t.rules.SendEvery), lag: t.stallLimit}
	s.viewed = history.Moment{Tick: t.core.Tick}
	// Seated first, so that Close reaches it should the game's hook panic.
	s.conn, t.seats = conn, append(t.seats, s)
	s.player = t.sim.Join(s.name, a.Subject, a.Team, s)
	s.connect(conn)
	t.config.Log.Info("player joined", "player", s.player, "name", s.name)
	return nil
}

func (t *Table) spectate(conn transport.Conn, a Arrival) *transport.CloseError {
	switch most := t.config.Settings.MaxSpectators; {
	case most == 0:
		return refusal(wire.CodeFull, "the match takes no spectators: its Settings.MaxSpectators is zero")
	case t.Spectators() >= most:
		return refusal(wire.CodeFull, "all %d places for spectators are taken", most)
	}
	t.sendRevisions(conn)
	conn.Send(transport.Ordered, wire.Encode(&t.encoder, &wire.Welcome{Spectator: true}))
	t.replicator.Playbacks.Spectate(conn)
	t.config.Log.Info("spectator joined", "name", a.Name)
	return nil
}
