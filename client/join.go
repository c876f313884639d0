package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/afterblow/afterblow/transport"
)

// Join dials, and returns a client once it has its first snapshot. The context bounds
// only that wait.
func Join(ctx context.Context, dial func(context.Context) (transport.Conn, error), config Config) (*Client, error) {
	conn, err := dial(ctx)
	if err != nil {
		return nil, err
	}
	c, err := New(conn, config)
	if err != nil {
		return nil, err
	}
	if err := c.Wait(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Resume returns a new client in this one's seat, after [ErrTimedOut]. It tries once a
// second until the server answers, with the seat or a refusal, or else until the context
// ends. Its error then wraps the context's cause, and why the last try failed. A server
// holds a seat for its Settings.Grace. One that has restarted gives [ErrNoMatch].
func (c *Client) Resume(ctx context.Context, dial func(context.Context) (transport.Conn, error)) (*Client, error) {
	config := c.config
	config.Resume = c.ResumeToken()
	var last error
	for {
		next, err := Join(ctx, dial, config)
		if _, refused := errors.AsType[closed](err); err == nil || refused && !errors.Is(err, ErrTimedOut) {
			return next, err
		}
		if errors.Is(err, transport.ErrWrongPin) {
			return nil, fmt.Errorf("%w: another server has the address, as after a restart: %w", ErrNoMatch, err)
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w; the last try: %w", context.Cause(ctx), last)
		case <-time.After(time.Second):
		}
	}
}
