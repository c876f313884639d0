package server_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func TestAServerIsNeverOpenByAccident(t *testing.T) {
	for want, config := range map[string]server.Config{"set Open": {Game: game}, "at least 32": {Game: game, TicketKey: []byte("short")}} {
		if _, err := server.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyAGoodTicketGetsASeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{})
		h.start(server.MatchConfig{ID: "a"})
		h.start(server.MatchConfig{ID: "b"})
		// As a matchmaker in another language would make them.
		foreign := func(method jwt.SigningMethod, key any, edit jwt.MapClaims) string {
			claims := jwt.MapClaims{"sub": "eve", "match": "b", "name": "Eve", "team": 2, "exp": time.Now().Unix() + 60}
			for name, value := range edit {
				if claims[name] = value; value == nil {
					delete(claims, name)
				}
			}
			text, err := jwt.NewWithClaims(method, claims).SignedString(key)
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
		hs256 := jwt.SigningMethodHS256
		good := foreign(hs256, key, nil)
		p, err := h.connect(client.Config{Ticket: good, Name: "Mallory"})
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second)
		f, _ := p.Frame(ability.Input{}, client.View{})
		if len(f.Players) != 1 || f.Players[0].Name != "Eve" || f.Players[0].Team != 2 || h.Match("b").Stats().Players != 1 {
			t.Errorf("the roster is %+v", f.Players)
		}
		bad := map[string]string{
			"none": "", "garbage": "a.b.c", "used": good,
			"respelt":    good[:len(good)-1] + string(good[len(good)-1]+1), // in bits that base64 drops
			"expired":    foreign(hs256, key, jwt.MapClaims{"exp": time.Now().Unix() - 1}),
			"endless":    foreign(hs256, key, jwt.MapClaims{"exp": nil}),
			"nobody's":   foreign(hs256, key, jwt.MapClaims{"sub": nil}),
			"no match":   foreign(hs256, key, jwt.MapClaims{"match": nil}),
			"an escape":  foreign(hs256, key, jwt.MapClaims{"name": "\x1b[2J"}),
			"team 256":   foreign(hs256, key, jwt.MapClaims{"team": 256}),
			"wrong key":  foreign(hs256, []byte("another key of thirty-two bytes.."), nil),
			"unsigned":   foreign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil),
			"other hash": foreign(jwt.SigningMethodHS384, key, nil),
		}
		for name, ticket := range bad {
			if _, err := h.connect(client.Config{Ticket: ticket}); !errors.Is(err, client.ErrTicket) {
				t.Errorf("%s: %v", name, err)
			}
		}
		if n := h.Stats().Closes["ticket"]; n != uint64(len(bad)) || p.err() != nil {
			t.Errorf("%d were counted, and the seated player has %v", n, p.err())
		}
	})
}

func TestEachWayToBeSentAwayHasItsOwnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{})
		expect := func(got, want error, counted string) {
			t.Helper()
			if !errors.Is(got, want) || h.Stats().Closes[counted] != 1 {
				t.Errorf("got %v, want %v; closes: %v", got, want, h.Stats().Closes)
			}
		}
		waiting := client.Config{Ticket: sign(t, server.Ticket{Subject: "bob", Match: "m"})}
		_, err := h.connect(waiting)
		expect(err, client.ErrNoMatch, "no_match")
		m := h.start(server.MatchConfig{ID: "m", Settings: afterblow.Settings{MaxPlayers: 1}})
		ada := h.play(m, "ada")
		_, err = h.connect(waiting)
		expect(err, client.ErrFull, "full")
		_, err = h.connect(client.Config{Game: &afterblow.Game{Name: "other"}})
		expect(err, client.ErrRules, "rules")

		again := h.play(m, "ada")
		time.Sleep(time.Second)
		expect(ada.err(), client.ErrReplaced, "replaced")
		_ = m.Do(t.Context(), func(w *systems.World) {
			for p := range w.Players() {
				p.Kick("rude")
			}
		})
		time.Sleep(time.Second)
		expect(again.err(), client.ErrKicked, "kicked")

		// A ticket that got no seat is still good.
		bob, err := h.connect(waiting)
		if err != nil {
			t.Fatal(err)
		}
		mute, far := transport.Pipe()
		h.ServeConn(far)
		time.Sleep(6 * time.Second)
		if why, _ := errors.AsType[*transport.CloseError](mute.Err()); why == nil || why.Code != transport.TimedOut {
			t.Errorf("a client that never spoke has %v", why)
		}
		h.Close()
		time.Sleep(time.Second)
		expect(bob.err(), client.ErrShuttingDown, "shutdown")
	})
}

func TestAResumeFindsItsMatchAndNeedsNoTicket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{})
		h.start(server.MatchConfig{})
		m := h.start(server.MatchConfig{ID: "eu:7"})
		p := h.play(m, "ada")
		p.conn.Close(transport.Broken, "")
		if time.Sleep(time.Second); m.Stats().Dropped != 1 {
			t.Fatalf("%+v", m.Stats())
		}
		if _, err := h.connect(client.Config{Resume: "guess:eu:7"}); !errors.Is(err, client.ErrNoMatch) {
			t.Errorf("a guessed token: %v", err)
		}
		_, err := h.connect(client.Config{Resume: p.ResumeToken()})
		if s := m.Stats(); err != nil || s.Players != 1 || s.Dropped != 0 {
			t.Errorf("%v, %+v", err, s)
		}
	})
}

func TestAnOpenServerFillsItsMatchesInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{Open: true})
		two := server.MatchConfig{Settings: afterblow.Settings{MaxPlayers: 2}}
		a, b := h.start(two), h.start(two)
		var players []player
		for i, want := range [][2]int{{1, 0}, {2, 0}, {2, 1}, {2, 2}} {
			p, err := h.connect(client.Config{})
			if got := [2]int{a.Stats().Players, b.Stats().Players}; err != nil || got != want {
				t.Fatalf("player %d: %v, %v", i, err, got)
			}
			players = append(players, p)
		}
		if _, err := h.connect(client.Config{}); !errors.Is(err, client.ErrFull) {
			t.Errorf("a fifth: %v", err)
		}
		players[0].Close()
		time.Sleep(time.Second)
		if _, err := h.connect(client.Config{}); err != nil {
			t.Errorf("a freed seat: %v", err)
		}
	})
}

func TestACrowdThatNeverSpeaksIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{Open: true})
		for range 1030 {
			near, far := transport.Pipe()
			defer near.Close(transport.Closed, "")
			h.ServeConn(far)
		}
		if n := h.Stats().Closes["full"]; n != 6 {
			t.Errorf("%d were refused", n)
		}
	})
}
