package seat

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

const (
	// silentAfter is longer than any gap between snapshots that the lab's sliders make.
	silentAfter = 1500 * time.Millisecond
	// resumeFor is a server's default grace period.
	resumeFor = 30 * time.Second
	// retuneShown is how long the page says that the match was retuned.
	retuneShown = 4 * time.Second
)

var (
	errGone   = errors.New("the server stopped without warning")
	errSilent = errors.New("the server stopped answering, and the seat could not be resumed")
)

// status is what a seat knows of its server, and of the kit.
type status struct {
	stats client.Stats
	// heard is when a snapshot last came, and dropped is zero unless the connection has timed out.
	heard, dropped time.Time
	// closing is how long a server that is stopping has left.
	closing *time.Duration

	revision int
	retuned  time.Time
	// refused is why the last save of the kit changed nothing.
	refused error
}

func (s *status) note(f *client.Frame, stats client.Stats, err error) {
	if stats.Newest != s.stats.Newest || s.heard.IsZero() {
		s.heard = time.Now()
	}
	if s.stats, s.dropped = stats, (time.Time{}); errors.Is(err, client.ErrTimedOut) {
		s.dropped = time.Now()
	}
	if c := ecs.Get[arena.Closing](f.Entities, f.Match); c != nil {
		s.closing = new(max(time.Duration(c.Second)*time.Second-f.Elapsed, 0))
	}
	for _, e := range f.Events {
		if r, ok := e.(client.Retune); ok {
			s.revision, s.retuned = r.Revision, time.Now()
		}
	}
}

func (s *status) silent() bool { return !s.dropped.IsZero() || time.Since(s.heard) > silentAfter }

func (s *status) notice() string {
	const mostLines = 5
	switch {
	case !s.dropped.IsZero():
		return fmt.Sprintf("The connection dropped. Resuming, for %.0f s more…", max(resumeFor-time.Since(s.dropped), 0).Seconds())
	case s.silent():
		return fmt.Sprintf("The server has been silent for %.0f s.", time.Since(s.heard).Seconds())
	case s.closing != nil:
		return fmt.Sprintf("The server is stopping. This match ends within %.0f s.", s.closing.Seconds())
	case s.refused != nil:
		lines := strings.Split(s.refused.Error(), "\n")
		if more := len(lines) - mostLines; more > 0 {
			lines = append(lines[:mostLines], fmt.Sprintf("and %d more", more))
		}
		return "The kit was not applied: " + strings.Join(lines, "\n")
	case time.Since(s.retuned) < retuneShown:
		return fmt.Sprintf("Retuned: revision %d", s.revision)
	case s.stats.BeyondCap > 0:
		return fmt.Sprintf("High ping: your view is %d ms older than this server rewinds, so shots at moving targets will miss.", (s.stats.BeyondCap + 9*time.Millisecond).Truncate(10*time.Millisecond).Milliseconds())
	}
	return ""
}

func (s *status) net() *screen.Net {
	c, ms := &s.stats, screen.Milliseconds
	return &screen.Net{
		RTT: ms(c.RTT), SendWait: ms(c.SendWait), ServerWait: ms(c.ServerWait), DrawWait: ms(c.DrawWait), Behind: ms(c.Delay), Silent: s.silent(),
		Packets: c.PacketsSent, Lost: c.PacketsLost, Up: c.BytesSent, Down: c.BytesReceived, Corrections: c.Corrections,
	}
}

// KitSaved tells the player why a save of the kit changed nothing, until it is called with nil.
func (s *Seat) KitSaved(refused error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status.refused = refused
}

// Notice returns what the page shows above the match, if anything.
func (s *Seat) Notice() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status.notice()
}

// watchServer gives up on a silent server that is known to have stopped.
func (s *Seat) watchServer(ctx context.Context, giveUp context.CancelCauseFunc) {
	for s.config.Gone != nil {
		select {
		case <-ctx.Done():
			return
		case <-time.After(silentAfter / 2):
		}
		s.mu.Lock()
		silent := s.status.silent()
		s.mu.Unlock()
		if silent && s.config.Gone(ctx) {
			giveUp(errGone)
		}
	}
}

func (s *Seat) resume(ctx context.Context) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	defer time.AfterFunc(resumeFor, func() { giveUp(errSilent) }).Stop()
	c, err := s.client.Resume(ctx, func(ctx context.Context) (transport.Conn, error) {
		conn, err := s.config.Dial(ctx)
		if errors.Is(err, quic.ErrWrongPin) { // another has been started in its place
			giveUp(errGone)
		}
		return conn, err
	})
	if err == nil {
		return s.use(ctx, c)
	} else if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return fmt.Errorf("the connection dropped, and the server refused to resume: %w", err)
}
