package server_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

func within(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	t.Cleanup(cancel)
	return ctx
}

func TestOneMatchsTroubleCostsTheOthersNoTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{})
		matches, players := map[string]*server.Match{}, map[string]player{}
		for _, id := range []string{"panics", "stalls", "drains", "hangs", "calm"} {
			matches[id] = h.start(server.MatchConfig{ID: id})
			players[id] = h.play(matches[id], "ada")
		}
		h.seat(matches["stalls"], "frozen")
		time.Sleep(time.Second + time.Millisecond)
		ticks, snapshots := map[string]uint64{}, map[string]uint64{}
		for id, m := range matches {
			ticks[id], snapshots[id] = m.Stats().Ticks, players[id].Stats().Snapshots
		}
		began := time.Now()
		h.setMood(matches["panics"], panicking)
		h.setMood(matches["hangs"], hanging)
		if err := matches["drains"].Drain(within(t, 2*time.Second)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the drain gave %v", err)
		}
		time.Sleep(6*time.Second - time.Since(began))

		for _, id := range []string{"stalls", "calm"} {
			ran, got := matches[id].Stats().Ticks-ticks[id], players[id].Stats().Snapshots-snapshots[id]
			if err := players[id].err(); ran != 6*rate || got < 6*rate/2-1 || err != nil {
				t.Errorf("%q ran %d ticks in 6 s, and its player had %d snapshots and %v", id, ran, got, err)
			}
		}
		if stats := h.Stats(); stats.LateTicks != 0 || stats.Players != 4 || stats.MatchesCrashed != 1 || stats.Matches != 3 {
			t.Errorf("%+v", stats)
		}
		if err := players["drains"].err(); !errors.Is(err, client.ErrShuttingDown) || !errors.Is(matches["drains"].Err(), server.ErrDraining) {
			t.Errorf("the drained match ended with %v, and its player with %v", matches["drains"].Err(), err)
		}
		if err := players["panics"].err(); !errors.Is(err, client.ErrMatchCrashed) || strings.Contains(err.Error(), "secret") {
			t.Errorf("the crashed match's player was told %v", err)
		}
		if crash, ok := errors.AsType[*server.PanicError](matches["panics"].Err()); !ok || crash.System != "moody" {
			t.Errorf("the crashed match ended with %v", matches["panics"].Err())
		}
		if log := h.logged(); !strings.Contains(log, "match=panics system=moody") || !strings.Contains(log, "harness_test.go") {
			t.Errorf("the log lacks the system or the stack:\n%s", log)
		}
	})
}

func TestAPanicOutsideTheTickEndsOnlyItsMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{Open: true})
		joined, called := h.start(server.MatchConfig{}), h.start(server.MatchConfig{})
		if _, err := h.connect(client.Config{Name: "jinx"}); !errors.Is(err, client.ErrMatchCrashed) {
			t.Errorf("a hook that panicked on a join told the player %v", err)
		}
		if <-joined.Done(); joined.Err() == nil || called.Err() != nil {
			t.Errorf("the matches have %v and %v", joined.Err(), called.Err())
		}
		err := called.Do(t.Context(), func(*systems.World) { panic("oops") })
		if crash, ok := errors.AsType[*server.PanicError](err); !ok || crash.Value != "oops" {
			t.Errorf("Do gave %v", err)
		}
		if err := called.Do(t.Context(), func(*systems.World) { t.Error("it ran") }); !errors.Is(err, server.ErrMatchEnded) {
			t.Errorf("Do then gave %v", err)
		}
		s, _ := server.New(server.Config{Open: true, Logger: slog.New(slog.DiscardHandler), Game: &afterblow.Game{
			Systems: []systems.System{{Name: "broken", Server: func(*systems.World) func() { panic("early") }}},
		}})
		if _, err := s.StartMatch(server.MatchConfig{}); err == nil || !strings.Contains(err.Error(), "early") {
			t.Errorf("a constructor's panic gave %v", err)
		}
	})
}

func TestCatchingUpIsBoundedAndAStuckMatchIsUnhealthy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{})
		m := h.start(server.MatchConfig{Settings: afterblow.Settings{Silence: time.Minute}})
		h.play(m, "ada")
		before, began := m.Stats().Ticks, time.Now()
		_ = m.Do(t.Context(), func(*systems.World) { time.Sleep(200 * time.Millisecond) })
		time.Sleep(time.Second - time.Since(began))
		if s := h.Stats(); s.Ticks-before < rate-1 || s.SkippedTicks != 0 || s.LateTicks < 7 || s.LateTicks > 10 {
			t.Errorf("after a hitch of 200 ms: %d ticks, %d late, %d skipped", s.Ticks-before, s.LateTicks, s.SkippedTicks)
		}
		before = m.Stats().Ticks
		h.setMood(m, hanging)
		if time.Sleep(2 * time.Second); h.Healthy() != nil {
			t.Error("unhealthy after 2 s")
		}
		if time.Sleep(2 * time.Second); h.Healthy() == nil {
			t.Error("healthy after 4 s")
		}
		time.Sleep(7 * time.Second)
		if s := h.Stats(); h.Healthy() != nil || s.Ticks-before > rate+2 || s.SkippedTicks != 10*rate {
			t.Errorf("after a hang of 10 s: %d ticks, %d skipped, %v", s.Ticks-before, s.SkippedTicks, h.Healthy())
		}
		h.setMood(m, hanging)
		began = time.Now()
		if h.Close(); time.Since(began) > 5*time.Second {
			t.Errorf("Close waited %v for a stuck match", time.Since(began))
		}
	})
}

func TestAnOverloadedServerRefusesMatchesUntilItRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{MaxMatches: 2})
		m := h.start(server.MatchConfig{ID: "a"})
		h.play(m, "ada")
		if _, err := h.StartMatch(server.MatchConfig{ID: "a"}); !errors.Is(err, server.ErrMatchExists) {
			t.Errorf("a second match a: %v", err)
		}
		h.setMood(m, slow)
		time.Sleep(5 * time.Second)
		if _, err := h.StartMatch(server.MatchConfig{}); !errors.Is(err, server.ErrOverloaded) || h.Ready() == nil || !strings.Contains(h.logged(), "were late") {
			t.Errorf("while slow: %v, and ready: %v", err, h.Ready())
		}
		h.setMood(m, behaving)
		time.Sleep(5 * time.Second)
		h.start(server.MatchConfig{})
		if _, err := h.StartMatch(server.MatchConfig{}); !errors.Is(err, server.ErrOverloaded) || h.Stats().MatchesRefused != 3 {
			t.Errorf("past MaxMatches: %v, with %d refused", err, h.Stats().MatchesRefused)
		}
	})
}

func TestAnEmptyMatchDoesNotTickAndMayTimeOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{})
		m := h.start(server.MatchConfig{EmptyTimeout: time.Minute})
		if time.Sleep(50 * time.Second); m.Stats().Ticks != 0 || h.Healthy() != nil {
			t.Errorf("%d ticks, %v", m.Stats().Ticks, h.Healthy())
		}
		p := h.play(m, "ada")
		time.Sleep(20 * time.Second)
		p.Close()
		if time.Sleep(59 * time.Second); m.Stats().Ticks > 20*rate+5 || h.Match(m.ID()) == nil || h.Stats().Players != 0 {
			t.Errorf("%d ticks for a visit of 20 s; %d matches", m.Stats().Ticks, h.Stats().Matches)
		}
		time.Sleep(2 * time.Second)
		if s := h.Stats(); s.Matches != 0 || m.Err() != nil || s.Ticks < 20*rate || s.BytesSent == 0 || s.Closes["left"] != 1 {
			t.Errorf("after the timeout: %v, %+v", m.Err(), s)
		}
	})
}

func TestADrainLetsMatchesFinishAndClosesRecordings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, server.Config{Open: true})
		path := filepath.Join(t.TempDir(), "match.abr")
		recorder, err := record.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		empty, m := h.start(server.MatchConfig{}), h.start(server.MatchConfig{Recorder: recorder})
		p := h.play(m, "ada")
		drained := make(chan error)
		go func() { drained <- h.Drain(within(t, time.Minute)) }()
		<-empty.Done()
		if _, err := h.StartMatch(server.MatchConfig{}); !errors.Is(err, server.ErrDraining) || !errors.Is(h.Ready(), server.ErrDraining) {
			t.Errorf("a new match: %v", err)
		}
		if _, err := h.connect(client.Config{}); !errors.Is(err, client.ErrShuttingDown) {
			t.Errorf("a stranger: %v", err)
		}
		h.play(m, "invited")
		time.Sleep(3 * time.Second)
		_ = m.Do(t.Context(), (*systems.World).End)
		if err := <-drained; err != nil || m.Err() != nil {
			t.Errorf("the drain gave %v, and the match %v", err, m.Err())
		}
		<-h.Done()
		if time.Sleep(time.Second); !errors.Is(p.err(), client.ErrMatchEnded) {
			t.Errorf("the player was told %v", p.err())
		}
		r, err := record.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		if s := r.Summary(); s.CutShort || s.Ticks < 3*rate {
			t.Errorf("the recording: %+v", s)
		}
		unused := filepath.Join(t.TempDir(), "unused.abr")
		recorder, _ = record.Create(unused)
		_, _ = h.StartMatch(server.MatchConfig{Recorder: recorder})
		if _, err := os.Stat(unused); err == nil {
			t.Error("a refused match left a file")
		}
	})
}

// clogged takes nothing about players until it is closed.
type clogged chan struct{}

func (c clogged) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "player joined") {
		<-c
	}
	return io.Discard.Write(p)
}

func TestALogThatBlocksStopsNoTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		drain := make(clogged)
		defer close(drain)
		h := newHost(t, server.Config{Logger: slog.New(slog.NewTextHandler(drain, nil))})
		m := h.start(server.MatchConfig{})
		h.play(m, "ada")
		h.play(m, "bob")
		if time.Sleep(time.Second); m.Stats().Ticks < rate {
			t.Errorf("%d ticks", m.Stats().Ticks)
		}
	})
}

// batchedListener has no clients, and keeps what it is told of the ticks.
type batchedListener struct {
	transport.Listener
	next func(time.Time) time.Time
}

func (l *batchedListener) ReadBefore(next func(time.Time) time.Time)      { l.next = next }
func (l *batchedListener) Accept(context.Context) (transport.Conn, error) { return nil, net.ErrClosed }

func TestListenerIsToldWhenTheTicksFall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, l := time.Now(), &batchedListener{}
		s, err := server.New(server.Config{Game: game, Open: true})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		if err := s.Serve(l); err != nil {
			t.Fatal(err)
		}
		const tick = time.Second / rate
		for after, want := range map[time.Duration]time.Duration{0: tick, tick - 1: tick, time.Hour + 1: time.Hour + tick} {
			if got := l.next(began.Add(after)).Sub(began); got != want {
				t.Errorf("the tick after %v is at %v, not %v", after, got, want)
			}
		}
	})
}

func TestManyMatchesSendInBurstsOfTen(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	synctest.Test(t, func(t *testing.T) {
		h, l := newHost(t, server.Config{}), &batchedListener{}
		if err := h.Serve(l); err != nil {
			t.Fatal(err)
		}
		for range 25 {
			h.play(h.start(server.MatchConfig{}), "ada")
			time.Sleep(3 * time.Millisecond)
		}
		var bursts []uint64
		for end := time.Now().Add(2 * time.Second / rate); !l.next(time.Now()).After(end); {
			time.Sleep(time.Until(l.next(time.Now())) - 1)
			synctest.Wait()
			before := h.Stats().Snapshots
			time.Sleep(time.Microsecond)
			synctest.Wait()
			if sent := h.Stats().Snapshots - before; sent > 0 {
				bursts = append(bursts, sent)
			}
		}
		if slices.Sort(bursts); !slices.Equal(bursts, []uint64{5, 10, 10}) {
			t.Errorf("at the times that the listener knows of, %v matches sent", bursts)
		}
	})
}
