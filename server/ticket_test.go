package server

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/afterblow/afterblow"
)

var (
	secret = []byte("a key of thirty-two bytes, or more")
	noon   = time.Unix(1_800_000_000, 0)
)

func bookFor(t *testing.T, audience string) *ticketBook {
	s, err := New(Config{Game: &afterblow.Game{}, TicketKey: secret, TicketAudience: audience})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return &s.tickets
}

// foreignTicket is good for a minute from noon, unless edited. A nil removes a claim.
func foreignTicket(t *testing.T, header, edit jwt.MapClaims) string {
	all := jwt.MapClaims{"sub": "eve", "match": "m", "team": 2, "exp": noon.Unix() + 60}
	maps.Copy(all, edit)
	maps.DeleteFunc(all, func(_ string, v any) bool { return v == nil })
	token := jwt.NewWithClaims(jwt.SigningMethodHS256, all)
	maps.Copy(token.Header, header)
	text, err := token.SignedString(secret)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

type literal string

func (l literal) MarshalJSON() ([]byte, error) { return []byte(l), nil }

func TestATicketsClaimsMeanWhatTheStandardSays(t *testing.T) {
	type set = jwt.MapClaims
	now := noon.Unix()
	for _, c := range []struct {
		audience       string
		header, claims set
		refusal        string
	}{
		{audience: "eu", claims: set{"aud": "eu"}},
		{audience: "eu", claims: set{"aud": []string{"shop", "eu"}}},
		{audience: "eu", claims: set{"aud": "shop"}, refusal: `"aud" is ["shop"], and this server's audience is "eu"`},
		{audience: "eu", claims: set{"aud": "EU"}, refusal: "audience"},
		{audience: "eu", claims: set{"aud": "shop eu"}, refusal: "audience"},
		{audience: "eu", claims: set{"aud": 7}, refusal: "audience"},
		{audience: "eu", claims: set{"Aud": "eu"}, refusal: "audience"},
		{audience: "eu", refusal: "audience"},
		{claims: set{"aud": "shop"}},
		{claims: set{"nbf": now + 2}},
		{claims: set{"nbf": now + 10, "iat": now + 10}},
		{claims: set{"nbf": now + 11}, refusal: `"nbf" is 11s ahead of the server's clock, and 10s is allowed`},
		{claims: set{"nbf": now * 1000}, refusal: "not milliseconds"},
		{claims: set{"nbf": 1e30}, refusal: `"nbf" is 1e+30`},
		{claims: set{"exp": (now + 60) * 1000}, refusal: `"exp" is 1800000060000, which is past the year 9999: it must be in seconds since 1970, not milliseconds`},
		{claims: set{"exp": (now + 60) * 1e9}, refusal: "not milliseconds"},
		{claims: set{"exp": 253402300799}},
		{claims: set{"exp": float64(now) + 0.5}},
		{claims: set{"exp": fmt.Sprint(now + 1)}},
		{claims: set{"exp": now}, refusal: "expired"},
		{claims: set{"exp": -1e30}, refusal: "expired"},
		{claims: set{"exp": "NaN"}, refusal: `"exp" must be a number`},
		{claims: set{"exp": "2027-01-15T09:00:00Z"}, refusal: `"exp" must be a number`},
		{claims: set{"exp": nil, "EXP": now + 60}, refusal: `needs "exp"`},
		{claims: set{"ſub": "ada", "Sub": "ada", "Team": "red"}},
		{claims: set{"match": nil, "team": nil, "Match": "m", "Team": 2}},
		{claims: set{"sub": 17}, refusal: `"sub" must be a string`},
		{claims: set{"team": literal("2.0")}},
		{claims: set{"team": 2.5}, refusal: "whole number"},
		{claims: set{"team": -1}, refusal: "whole number"},
		{header: set{"kid": "1", "novel": true}},
		{header: set{"crit": []string{"novel"}, "novel": true}, refusal: `"crit": [novel]`},
		{header: set{"crit": []string{"b64"}, "b64": false}, refusal: "crit"},
		{header: set{"crit": []string{}}, refusal: "crit"},
		{header: set{"crit": nil}, refusal: "crit"},
	} {
		got, _, err := bookFor(t, c.audience).redeem(foreignTicket(t, c.header, c.claims), noon)
		if c.refusal == "" && (err != nil || got.Subject != "eve" || got.Match != "m" || got.Team != 2) ||
			c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%+v gives %+v, %v", c, got, err)
		}
	}
}

func TestSignWritesWhatAServerReads(t *testing.T) {
	want := Ticket{Subject: "ada", Name: "Ada", Match: "m", Team: 255, Expires: noon.Add(time.Minute)}
	signed := want
	signed.Audience = "eu"
	text, _ := signed.Sign(secret)
	if got, _, err := bookFor(t, "eu").redeem(text, noon); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	signed.Expires = time.Unix(noon.UnixMilli(), 0)
	if _, err := signed.Sign(secret); err == nil || !strings.Contains(err.Error(), "milliseconds") {
		t.Errorf("an expiry in milliseconds: %v", err)
	}
	if _, err := New(Config{Game: &afterblow.Game{}, Open: true, TicketAudience: "eu"}); err == nil {
		t.Error("an audience was accepted with no key")
	}
}

func TestATicketIsNeverGoodTwiceWhateverTheClockDoes(t *testing.T) {
	b, early := bookFor(t, ""), foreignTicket(t, nil, jwt.MapClaims{"nbf": noon.Unix() + 5})
	if _, _, err := b.redeem(early, noon); err != nil {
		t.Fatal(err)
	}
	for i, seconds := range []int64{0, 5, 59, 60, 61, 69, 100, 30} {
		now := noon.Add(time.Duration(seconds) * time.Second)
		b.pruneAt = 0 // so that another player's ticket makes the server prune
		if _, _, err := b.redeem(foreignTicket(t, nil, jwt.MapClaims{"jti": fmt.Sprint(i), "exp": now.Unix() + 300}), now); err != nil {
			t.Fatal(err)
		}
		if _, _, err := b.redeem(early, now); err == nil {
			t.Errorf("it is good again after %d s", seconds)
		}
	}
}
