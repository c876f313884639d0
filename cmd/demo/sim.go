package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/sim"
	"github.com/afterblow/afterblow/record"
	"github.com/afterblow/afterblow/transport"
)

type simCommand struct {
	GameFlags
	MatchFlags
	Players      int           `default:"10" help:"How many bots play."`
	Seconds      float64       `default:"60" help:"How long they play."`
	RTT          time.Duration `name:"rtt" help:"Round-trip time."`
	Jitter       time.Duration `help:"How much each packet's delay varies."`
	Loss         float64       `help:"Share of packets lost in each direction, from 0 to 1."`
	Seed         uint64        `default:"1" help:"The same seed gives the same report, except with --quic."`
	FPS          int           `name:"fps" default:"60" help:"The clients' frame rate."`
	Harmless     bool          `help:"Judge hits but let nobody affect anybody, so that every correction or refusal is a fault."`
	QUIC         bool          `name:"quic" xor:"link" help:"Use real QUIC on loopback, in real time."`
	NoCongestion bool          `xor:"link" help:"Simulate a link without QUIC's congestion window."`
	Retune       string        `placeholder:"FILE" help:"A kit whose numbers are applied half-way."`
	Record       string        `placeholder:"FILE" help:"Write a recording."`
	JSON         bool          `name:"json" help:"Print one JSON object."`
}

func (c *simCommand) Validate() error {
	switch {
	case c.Players < 1 || c.Players > 200:
		return fmt.Errorf("--players must lie from 1 to 200, not %d", c.Players)
	case !(c.Seconds > 0 && c.Seconds <= 86400):
		return fmt.Errorf("--seconds must be above 0 and at most 86400, not %v", c.Seconds)
	case c.RTT < 0 || c.RTT > 2*time.Second || c.Jitter < 0 || c.Jitter > 2*time.Second:
		return errors.New("--rtt and --jitter must lie from 0 to 2s")
	case !(c.Loss >= 0 && c.Loss < 1):
		return fmt.Errorf("--loss is a share, from 0 up to 1, not %v", c.Loss)
	case c.FPS < 5 || c.FPS > 1000:
		return fmt.Errorf("--fps must lie from 5 to 1000, not %d", c.FPS)
	}
	return nil
}

func (c *simCommand) Run(ctx context.Context) (err error) {
	options, settings, err := hosted(c.GameFlags, c.MatchFlags)
	if err != nil {
		return err
	}
	options.Harmless, options.Sight = c.Harmless, c.Sight
	game, err := arena.Load(options, c.Kit)
	if err != nil {
		return err
	}
	config := sim.Config{
		Game: game, Settings: settings, Horde: options.Monsters > 0, Players: c.Players, FPS: c.FPS, Seed: c.Seed, QUIC: c.QUIC, NoCongestion: c.NoCongestion,
		Length: time.Duration(c.Seconds * float64(time.Second)), Link: transport.Link{RTT: c.RTT, Jitter: c.Jitter, Loss: c.Loss},
	}
	if c.Retune != "" {
		if config.Retune, err = arena.Load(options, c.Retune); err != nil {
			return err
		}
	}
	if c.Record != "" {
		if config.Recorder, err = record.Create(c.Record); err != nil {
			return err
		}
		// A disk that failed costs the recording, not the report.
		defer func() { err = cmp.Or(err, config.Recorder.Close()) }()
	}
	report, err := sim.Run(ctx, config)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	return report.Print(os.Stdout)
}
