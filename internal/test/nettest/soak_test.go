package nettest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/systems"
	"github.com/afterblow/afterblow/transport"
)

// The soak runs in rounds. In each, three players come, drop, resume and go,
// while a fourth stays for the whole match. Between rounds all is quiet, so
// the memory and the goroutines in use can be compared.
func TestSoakKeepsMemoryFlatAndLeaksNoGoroutine(t *testing.T) {
	length, tickRate := 3*time.Minute, 30
	if os.Getenv("AFTERBLOW_SOAK") == "1" {
		length, tickRate = time.Hour, 128
	}
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	synctest.Test(t, func(t *testing.T) {
		l := newLive(t, newGame(tickRate))
		m := must(l.StartMatch(server.MatchConfig{Settings: afterblow.Settings{Silence: 2 * time.Second, Grace: 5 * time.Second}}))
		var changes [systems.TeamChanged + 1]atomic.Int32
		want(t, "Do's error", m.Do(t.Context(), func(w *systems.World) {
			w.OnRoster(func(_ *systems.Player, c systems.RosterChange) { changes[c].Add(1) })
			systems.OnMessage(w, func(_ *systems.Player, m Say) { systems.Send(w, nil, Point{At: m.About, Note: m.Text}) })
		}), nil)

		host, hosting := must(l.join(transport.Link{RTT: 100 * ms, Loss: 0.02}, "")), make(chan error)
		go func() { hosting <- host.play(2*length, 30, render) }()
		var memory, goroutines []int
		for began, round := time.Now(), uint64(0); time.Since(began) < length; round++ {
			var visits sync.WaitGroup
			for i := range uint64(3) {
				visits.Go(func() { visit(l, rand.New(rand.NewPCG(round, i)), int(round+i)) })
			}
			visits.Wait()
			time.Sleep(13 * time.Second) // the last cut connection times out
			want(t, "seats between rounds", m.Stats().Players+m.Stats().Dropped, 1)
			// Each end of the host's link keeps up to 32 streams open between two losses, each with a reader.
			memory = append(memory, liveBytes()>>10)
			stacks := make([]byte, 1<<20)
			readers := bytes.Count(stacks[:runtime.Stack(stacks, true)], []byte("lane.(*Conn).await("))
			between(t, "readers of streams", readers, 0, 64)
			goroutines = append(goroutines, runtime.NumGoroutine()-readers)
		}
		host.Close()
		want(t, "the host played to the end", errors.Is(<-hosting, client.ErrClosed), true)

		rounds, s := len(memory), m.Stats()
		t.Logf("%d rounds, %d ticks; %d joins, %d drops, %d resumes; kB in use %v; goroutines %v", rounds, s.Ticks,
			changes[systems.Joined].Load(), changes[systems.Dropped].Load(), changes[systems.Resumed].Load(), memory, goroutines)
		want(t, "joins", int(changes[systems.Joined].Load()), 3*rounds+1)
		between(t, "resumes after a drop", int(changes[systems.Resumed].Load()), rounds, 3*rounds)
		// Free lists fill in the first third.
		between(t, "kB gained since", slices.Min(memory[rounds*2/3:])-slices.Max(memory[:rounds/3]), -4096, 256)
		between(t, "goroutines gained", slices.Min(goroutines[rounds*2/3:])-slices.Min(goroutines[:rounds/3]), -4, 0)
	})
}

// visit joins, loses its link, resumes, and leaves with or without a goodbye.
func visit(l *live, random *rand.Rand, turn int) {
	t, link := l.t, transport.Link{RTT: time.Duration(20+random.IntN(200)) * ms, Jitter: 10 * ms, Loss: 0.03}
	var self ecs.ID
	play := func(p *guest) {
		want(t, "a visitor's error", p.play(time.Duration(2000+random.IntN(2000))*ms, 30, func(f *client.Frame) {
			if self == 0 {
				self = f.Self.ID()
				want(t, "Send's error", client.Send(p.Client, Say{Text: "hello", About: self}), nil)
			}
			want(t, "the character", f.Self.ID(), self)
		}), nil)
	}
	first := must(l.join(link, ""))
	play(first)
	first.link.SetLink(transport.Link{Loss: 1})
	// The server has noticed after the longer wait, and not after the shorter.
	time.Sleep([]time.Duration{100 * ms, 3 * time.Second}[turn%2])
	second := must(l.join(link, first.ResumeToken()))
	play(second)
	if turn%3 == 0 {
		second.link.SetLink(transport.Link{Loss: 1})
	} else {
		second.Close()
	}
}
