package nettest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// Each input is tried as it is, with a signature that is the fuzzer's, and with
// a true one, as from a matchmaker that signs whatever it is asked to.
func FuzzWhatATicketHolds(f *testing.F) {
	const header = `{"alg":"HS256","typ":"JWT"}`
	f.Add(header, `{"sub":"a","match":"m","exp":4e9,"name":"Zoë","team":3,"jti":"1"}`, "")
	f.Add(header, `{"sub":"a","match":"m","exp":1e300,"nbf":-1,"aud":["x"],"name":"\u001b"}`, "AAAA")
	f.Add(`{"alg":"none"}`, `{"sub":"a","match":"m","exp":4000000000}`, "")
	game, key := &afterblow.Game{TickRate: 10}, []byte(strings.Repeat("k", 32))
	rules := must(compile.New(game))
	f.Fuzz(func(t *testing.T, header, claims, signature string) {
		text := base64.RawURLEncoding.EncodeToString
		unsigned, mac := text([]byte(header))+"."+text([]byte(claims)), hmac.New(sha256.New, key)
		mac.Write([]byte(unsigned))
		synctest.Test(t, func(t *testing.T) {
			s := must(server.New(server.Config{Game: game, TicketKey: key, Logger: slog.New(slog.DiscardHandler)}))
			defer s.Close()
			m := must(s.StartMatch(server.MatchConfig{ID: "m"}))
			seated := func(ticket string) bool {
				near, far := transport.Pipe()
				near.Send(transport.Ordered, encode(wire.Hello{Protocol: wire.Protocol, Rules: rules.Hash[:], Ticket: ticket}))
				s.ServeConn(far)
				time.Sleep(200 * ms)
				return near.Err() == nil
			}
			want(t, "a ticket with no signature got in", seated(claims), false)
			want(t, "a forged ticket got in", seated(unsigned+"."+signature), false)
			seated(unsigned + "." + text(mac.Sum(nil)))
			want(t, "a ticket got in again", seated(unsigned+"."+text(mac.Sum(nil))), false)
			want(t, "the match's error", m.Do(t.Context(), func(w *systems.World) {
				for p := range w.Players() {
					want(t, "what is wrong with the name", wire.CheckName(p.Name()), nil)
				}
			}), nil)
		})
	})
}

func TestATicketSaysWhetherItsHolderPlaysOrWatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game, key := newGame(30), []byte(strings.Repeat("k", 32))
		s := must(server.New(server.Config{Game: game, TicketKey: key, Logger: slog.New(slog.DiscardHandler)}))
		defer time.Sleep(time.Second) // for the clients' timers
		defer s.Close()
		m := must(s.StartMatch(server.MatchConfig{ID: "m", Settings: afterblow.Settings{MaxPlayers: 1, MaxSpectators: 1}}))
		join := func(spectator, asks bool) (*client.Client, error) {
			near, far := transport.Pipe()
			s.ServeConn(far)
			c := must(client.New(near, client.Config{Game: game, Spectate: asks, Ticket: must(server.Ticket{Subject: "a", Match: "m", Spectator: spectator}.Sign(key))}))
			return c, c.Wait(t.Context())
		}
		_, err := join(false, true)
		want(t, "a player's ticket lets one watch", errors.Is(err, client.ErrTicket), true)
		watcher, err := join(true, false)
		want(t, "a spectator's error, in an empty match", err, nil)
		_, err = join(true, true)
		want(t, "a second spectator", errors.Is(err, client.ErrFull), true)
		_, err = join(false, false)
		want(t, "a player's error", err, nil)
		time.Sleep(time.Second)
		f := must(watcher.Frame(ability.Input{}, client.View{}))
		want(t, "spectator, players, spectators", fmt.Sprint(f.Spectator, m.Stats().Players, s.Stats().Spectators), "true 1 1")
	})
}
