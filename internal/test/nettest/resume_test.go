package nettest

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/transport"
)

func TestAResumeThatRunsOutOfTimeSaysWhyItsTriesFailed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := transport.Pipe()
		c := must(client.New(near, client.Config{Game: &afterblow.Game{}}))
		defer time.Sleep(time.Second) // for its timer to see that it is closed
		defer c.Close()
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		tries, wrongPin := 0, errors.New("wrong pin")
		_, err := c.Resume(ctx, func(ctx context.Context) (transport.Conn, error) {
			if tries++; tries < 3 {
				return nil, wrongPin
			}
			<-ctx.Done()
			return nil, ctx.Err()
		})
		if !errors.Is(err, context.DeadlineExceeded) || !errors.Is(err, wrongPin) || tries != 3 {
			t.Errorf("after %d tries: %v", tries, err)
		}
	})
}

func TestAResumeGivesUpAtOnceOnARestartedServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := transport.Pipe()
		c := must(client.New(near, client.Config{Game: &afterblow.Game{}}))
		defer time.Sleep(time.Second)
		defer c.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := c.Resume(ctx, func(context.Context) (transport.Conn, error) { return nil, transport.ErrWrongPin })
		if !errors.Is(err, client.ErrNoMatch) || ctx.Err() != nil {
			t.Errorf("got %v", err)
		}
	})
}
