package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/afterblow/afterblow/internal/core/wire"
)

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
	// Expires ("exp") is the last moment to join, not to play. The default is
	// five minutes from signing.
	Expires time.Time
}

type claims struct {
	jwt.RegisteredClaims
	Name  string `json:"name,omitempty"`
	Match string `json:"match"`
	Team  uint8  `json:"team,omitempty"`
}

// Validate is also called by package jwt.
func (c claims) Validate() error {
	if c.Subject == "" || c.Match == "" {
		return errors.New("a ticket needs a subject and a match")
	}
	return wire.CheckName(c.Name)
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
	c := claims{jwt.RegisteredClaims{Subject: t.Subject, ExpiresAt: jwt.NewNumericDate(t.Expires), ID: rand.Text()}, t.Name, t.Match, t.Team}
	if err := checkKey(key); err != nil {
		return "", err
	}
	if err := c.Validate(); err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(key)
}

// ticketBook verifies tickets, and remembers each until it expires.
type ticketBook struct {
	key []byte

	mu sync.Mutex
	// spent is keyed by decoded signature, which has only one spelling.
	spent   map[string]time.Time
	pruneAt int
}

// redeem spends a ticket. giveBack undoes that, for a player who got no seat.
func (b *ticketBook) redeem(text string) (_ Ticket, giveBack func(), _ error) {
	if len(b.key) == 0 {
		return Ticket{}, nil, errors.New("this server is open, and takes no tickets")
	}
	var c claims
	token, err := jwt.ParseWithClaims(text, &c, func(*jwt.Token) (any, error) { return b.key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired())
	if err != nil {
		return Ticket{}, nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	id := string(token.Signature)
	if _, used := b.spent[id]; used {
		return Ticket{}, nil, errors.New("it has been used")
	}
	if len(b.spent) >= b.pruneAt {
		now := time.Now()
		maps.DeleteFunc(b.spent, func(_ string, expires time.Time) bool { return expires.Before(now) })
		b.pruneAt = 2*len(b.spent) + 64
	}
	b.spent[id] = c.ExpiresAt.Time
	return Ticket{c.Subject, c.Name, c.Match, c.Team, c.ExpiresAt.Time}, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.spent, id)
	}, nil
}
