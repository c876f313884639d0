package nettest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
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
