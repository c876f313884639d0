package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// clockLeeway is how far ahead of ours the signer's clock may be. It applies to
// "nbf" alone, so a ticket is never good for longer than it is remembered.
const clockLeeway = 10 * time.Second

// Ticket lets one connection into one match. It travels as a JWT signed with
// HS256, so a matchmaker in any language can make one: each field names its
// claim. Give each a "jti" of its own, as Sign does.
type Ticket struct {
	// Subject ("sub") is the player's account, and is required. A later ticket
	// with the same one resumes that player's seat.
	Subject string
	// Name ("name") replaces the one that the client asks for.
	Name string
	// Match ("match") is the match's ID, and is required.
	Match string
	// Team ("team") is the one that the player starts on.
	Team uint8
	// Spectator ("spectator") lets it watch, and not play.
	Spectator bool
	// Expires ("exp") is the last moment to join, not to play. The default is
	// five minutes from signing.
	Expires time.Time
	// Audience ("aud") is the server's Config.TicketAudience, if it has one.
	Audience string
}

func checkKey(key []byte) error {
	if len(key) < 32 {
		return fmt.Errorf("the ticket key has %d bytes, and needs at least 32", len(key))
	}
	return nil
}

// Sign returns the ticket as client.Config takes it. key is the server's
// Config.TicketKey.
func (t Ticket) Sign(key []byte) (string, error) {
	if t.Expires.IsZero() {
		t.Expires = time.Now().Add(5 * time.Minute)
	}
	c := jwt.MapClaims{"sub": t.Subject, "match": t.Match, "exp": float64(t.Expires.Unix()), "jti": rand.Text()}
	if t.Name != "" {
		c["name"] = t.Name
	}
	if t.Team != 0 {
		c["team"] = float64(t.Team)
	}
	if t.Spectator {
		c["spectator"] = true
	}
	if t.Audience != "" {
		c["aud"] = t.Audience
	}
	if err := checkKey(key); err != nil {
		return "", err
	}
	if _, err := readClaims(c); err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(key)
}

// ticketBook verifies tickets, and remembers each until it expires.
type ticketBook struct {
	key      []byte
	audience string

	mu sync.Mutex
	// spent is keyed by decoded signature, which has only one spelling.
	spent   map[string]time.Time
	pruneAt int
	// forgotten is the latest expiry that was pruned. A clock that is set back
	// must not make those tickets good again.
	forgotten time.Time
}

// redeem spends a ticket. giveBack undoes that, for a player who got no seat.
func (b *ticketBook) redeem(text string, now time.Time) (_ Ticket, giveBack func(), _ error) {
	c, id, err := b.verify(text)
	if err != nil {
		return Ticket{}, nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch _, used := b.spent[id]; {
	case !c.Expires.After(now) || !c.Expires.After(b.forgotten):
		return Ticket{}, nil, fmt.Errorf("it expired at %s", c.Expires.UTC().Format(time.RFC3339))
	case c.notBefore.After(now.Add(clockLeeway)):
		return Ticket{}, nil, fmt.Errorf(`it is not valid yet: "nbf" is %v ahead of the server's clock, and %v is allowed`,
			c.notBefore.Sub(now).Round(time.Millisecond), clockLeeway)
	case used:
		return Ticket{}, nil, errors.New("it has been used")
	}
	if len(b.spent) >= b.pruneAt {
		b.prune(now)
	}
	b.spent[id] = c.Expires
	return c.Ticket, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.spent, id)
	}, nil
}

// verify checks all that does not depend on the time. id is the ticket's key in spent.
func (b *ticketBook) verify(text string) (c claims, id string, _ error) {
	if len(b.key) == 0 {
		return c, "", errors.New("this server is open, and takes no tickets")
	}
	all := jwt.MapClaims{}
	token, err := jwt.ParseWithClaims(text, all, func(*jwt.Token) (any, error) { return b.key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithoutClaimsValidation())
	if err != nil {
		return c, "", err
	}
	if crit, ok := token.Header["crit"]; ok { // RFC 7515, section 4.1.11
		return c, "", fmt.Errorf(`its header has "crit": %.80v, and no extension is supported`, crit)
	}
	if b.audience != "" {
		if audience, _ := all.GetAudience(); !slices.Contains(audience, b.audience) {
			return c, "", fmt.Errorf(`its "aud" is %.80q, and this server's audience is %q`, []string(audience), b.audience)
		}
	}
	c, err = readClaims(all)
	return c, string(token.Signature), err
}

func (b *ticketBook) prune(now time.Time) {
	maps.DeleteFunc(b.spent, func(_ string, expires time.Time) bool {
		over := !expires.After(now)
		if over && expires.After(b.forgotten) {
			b.forgotten = expires
		}
		return over
	})
	b.pruneAt = 2*len(b.spent) + 64
}
