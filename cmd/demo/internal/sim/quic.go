package sim

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/bot"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/quic"
)

// overQUIC plays in real time on loopback. Everything has stopped by the time
// that it returns, so the witnesses and the umpire can be read.
func overQUIC(ctx context.Context, config *Config, witnesses []*witness) (stats afterblow.Stats, err error) {
	quiet := slog.New(slog.DiscardHandler)
	s, err := server.New(server.Config{Game: config.Game, Open: true, Logger: quiet})
	if err != nil {
		return stats, err
	}
	listener, err := quic.Listen("", quic.Config{Logger: quiet})
	if err != nil {
		return stats, err
	}
	var running sync.WaitGroup
	ctx, fail := context.WithCancelCause(ctx)
	defer listener.Close()
	defer running.Wait()
	defer s.Close()
	defer fail(nil)
	m, err := s.StartMatch(server.MatchConfig{Settings: config.Settings, Recorder: config.Recorder})
	if err != nil {
		return stats, err
	}
	running.Go(func() { fail(s.Serve(listener)) })

	dial := quic.DialConfig{Pin: listener.Pin(), Impairment: transport.Impair(config.Link)}
	play := func(i int, w *witness) error {
		c, err := client.Join(ctx, func(ctx context.Context) (transport.Conn, error) {
			return quic.Dial(ctx, listener.Addr().String(), dial)
		}, client.Config{Game: config.Game, Name: bot.Name(i)})
		if err != nil {
			return err
		}
		w.client = func() *client.Client { return c }
		return bot.Run(ctx, c, config.FPS, w.frame)
	}
	began := time.Now()
	for i, w := range witnesses {
		w.watch.now = func() time.Duration { return time.Since(began) }
		running.Go(func() { fail(play(i, w)) })
	}
	wait := func(d time.Duration) error {
		select {
		case <-ctx.Done():
		case <-time.After(d):
		}
		return context.Cause(ctx)
	}
	for err == nil && m.Stats().Players < len(witnesses) {
		err = wait(50 * time.Millisecond)
	}
	if err == nil {
		// The last to join still has its first commands to deliver.
		err = wait(time.Second + 2*config.Link.RTT)
	}
	if err != nil {
		return stats, err
	}
	return bout(config, witnesses, m.Stats, s.Retune, wait)
}
