// Package replay plays a recording to a client, as a server shows a match to a spectator.
// The client may be in any language, and draws ordinary frames, of whomever it follows.
//
// It needs the game that was recorded. To read a recording without one, or to seek in it
// freely, use package record.
package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/internal/core/rules"
	"github.com/afterblow/afterblow/internal/core/wire"
	"github.com/afterblow/afterblow/internal/game/compile"
	"github.com/afterblow/afterblow/internal/host/seats"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/transport"
)

const (
	// It sends once an interval, and stays ahead of the client by lead.
	interval, lead = 50 * time.Millisecond, 500 * time.Millisecond
	greetTimeout   = 5 * time.Second
)

// Play plays a recording in real time, from some time into it, to the client at the other end
// of a connection, which it then closes. It asks for no ticket. At the end the client gets
// client.ErrMatchEnded, and Play returns nil, as it does if the client leaves.
func Play(ctx context.Context, conn transport.Conn, game *afterblow.Game, r *record.Reader, from time.Duration) error {
	code, err := play(ctx, conn, game, r, from)
	reason := ""
	if why, ok := errors.AsType[*transport.CloseError](err); ok {
		reason = why.Reason
	}
	if conn.Close(code, reason); err != nil {
		return fmt.Errorf("replay: %w", err)
	}
	return nil
}

func play(ctx context.Context, conn transport.Conn, game *afterblow.Game, r *record.Reader, from time.Duration) (transport.Code, error) {
	g, err := compile.New(game)
	if err == nil {
		err = fits(g.Rules, r)
	}
	if err == nil {
		r, err = r.For(game)
	}
	if err != nil {
		return wire.CodeRules, err
	}
	beat := time.NewTicker(interval)
	defer beat.Stop()
	var converter *converter
	for began := time.Now(); conn.Err() == nil; {
		if hello, ok := conn.Receive(); ok && converter == nil {
			if _, why := seats.Greet(g.Rules, hello); why != nil {
				return why.Code, why
			}
			conn.Send(transport.Ordered, wire.Encode(new(wire.Encoder), &wire.Welcome{Spectator: true}))
			converter, began = newConverter(g.Rules, r, from), time.Now()
		}
		if converter == nil && time.Since(began) > greetTimeout {
			return transport.TimedOut, errors.New("no hello came")
		} else if converter != nil {
			if more, err := converter.send(conn, time.Since(began)+lead); err != nil {
				return wire.CodeCrashed, err
			} else if !more {
				return wire.CodeEnded, nil
			}
		}
		select {
		case <-beat.C:
		case <-ctx.Done():
			return wire.CodeShutdown, ctx.Err()
		}
	}
	return transport.Closed, nil
}

// fits checks the names whose indices a recording holds.
func fits(g *rules.Rules, r *record.Reader) error {
	s, summary := r.Schema(), r.Summary()
	for _, same := range []struct {
		what string
		is   bool
	}{
		{"name", summary.Game == g.Name}, {"tick rate or SendEvery", summary.TickRate == g.TickRate && summary.SendEvery == g.SendEvery},
		{"kinds", slices.Equal(s.Kinds, g.Kinds.Names)}, {"tags", slices.Equal(s.Tags, g.Tags.Names)},
		{"attributes", slices.Equal(s.Attributes, g.Attributes.Names)}, {"projectiles", slices.Equal(s.Projectiles, g.Projectiles.Names)},
		{"levels", len(s.Levels) <= len(g.Levels.Names) && slices.Equal(s.Levels, g.Levels.Names[:len(s.Levels)])},
	} {
		if !same.is {
			return fmt.Errorf("the recorded game differs from this one in its %s: package record can still read it", same.what)
		}
	}
	return nil
}
