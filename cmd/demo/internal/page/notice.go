package page

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/afterblow/afterblow/client"
)

// retuneShown is how long the page says that the match was retuned.
const retuneShown = 4 * time.Second

// tuning is what a seat knows of the kit.
type tuning struct {
	revision int
	retuned  time.Time
	// refused is why the last save changed nothing.
	refused error
}

// KitSaved tells the player why a save of the kit changed nothing, until it is called with nil.
func (s *Seat) KitSaved(refused error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tuning.refused = refused
}

// Notice returns what the page shows above the match, if anything.
func (s *Seat) Notice() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.notice()
}

func (s *Seat) notice() string {
	const mostLines = 5
	switch t := &s.tuning; {
	case errors.Is(s.err, client.ErrTimedOut):
		return "The connection dropped. Resuming…"
	case t.refused != nil:
		lines := strings.Split(t.refused.Error(), "\n")
		if more := len(lines) - mostLines; more > 0 {
			lines = append(lines[:mostLines], fmt.Sprintf("and %d more", more))
		}
		return "The kit was not applied: " + strings.Join(lines, "\n")
	case time.Since(t.retuned) < retuneShown:
		return fmt.Sprintf("Retuned: revision %d", t.revision)
	}
	return ""
}
