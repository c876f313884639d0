package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// sendPeriod is the time between two sends, each way, at 128 Hz.
const sendPeriod = time.Second / 64

// flow counts messages of one kind.
type flow struct{ Count, Bytes uint64 }

// load is the clients: real ones with the demo's bots, replayers, or bare connections.
type load struct {
	setup
	game    *afterblow.Game
	rules   *compile.Game
	clients int

	mu        sync.Mutex
	counted   sample
	bots      []*client.Client
	replayers []*replayer
	failed    error
}

func newLoad(s setup) (l *load, err error) {
	l = &load{setup: s, game: s.arena()}
	if s.Replay {
		l.rules, err = compile.New(l.game)
		go l.replay()
	}
	return l, err
}

func (f *flow) add(bytes int) { f.Count, f.Bytes = f.Count+1, f.Bytes+uint64(bytes) }

func (l *load) count(f *flow, bytes int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f.add(bytes)
}

func (l *load) fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failed == nil {
		l.failed = err
	}
}

func (l *load) sample(clients int) (sample, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	var joining sync.WaitGroup
	for ; l.clients < clients; l.clients++ {
		join, seed := l.joinBot, uint64(l.clients)
		if l.Bare != nil {
			join = l.joinBare
		} else if l.Replay {
			l.fail(l.joinReplayer(ctx, seed)) // one at a time, since the order gives each its script
			continue
		}
		joining.Go(func() { l.fail(join(ctx, seed)) })
		time.Sleep(3 * time.Millisecond)
	}
	joining.Wait()
	l.mu.Lock()
	now, bots, failed := l.counted, l.bots, l.failed
	l.mu.Unlock()
	if len(bots) > 0 {
		now.Snapshots.Count = 0 // only those count that a client could use
	}
	for _, c := range bots {
		stats := c.Stats()
		now.Snapshots.Count, now.Due = now.Snapshots.Count+stats.Snapshots, now.Due+uint64(stats.Newest/2)
	}
	return now, failed
}

// stagger gives a client a phase of its own, as on a machine of its own.
func stagger() { time.Sleep(rand.N(sendPeriod)) }

func (l *load) joinBot(ctx context.Context, seed uint64) error {
	conn, err := quic.Dial(ctx, l.Addr, quic.DialConfig{Pin: l.Certificate})
	if err != nil {
		return err
	}
	stagger()
	c, err := client.New(counted{conn, l}, client.Config{Game: l.game})
	if err != nil {
		return err
	}
	go func() {
		play, in := workload.Bot(seed), ability.Input{}
		for range time.Tick(time.Second / fps) {
			f, err := c.Frame(in, client.View{})
			if err != nil {
				l.fail(errors.Join(errors.New("a bot lost its connection"), err))
				return
			}
			in = play(f)
		}
	}()
	l.mu.Lock()
	l.bots = append(l.bots, c)
	l.mu.Unlock()
	return c.Wait(ctx)
}

// counted is a client's connection, whose messages go into the load's totals.
type counted struct {
	transport.Conn
	load *load
}

func (c counted) Send(how transport.Delivery, data []byte) {
	if c.Conn.Send(how, data); how != transport.Ordered {
		c.load.count(&c.load.counted.Commands, len(data))
	}
}

func (c counted) Receive() (transport.Message, bool) {
	m, ok := c.Conn.Receive()
	if m.Ordered {
		c.load.count(&c.load.counted.Events, len(m.Data))
	} else if ok {
		c.load.count(&c.load.counted.Snapshots, len(m.Data))
	}
	return m, ok
}
