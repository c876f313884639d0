package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/replay"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
	"github.com/afterblow/afterblow/record"
)

type replayCommand struct {
	PageFlags
	File string `arg:"" help:"A recording, from 'serve --record' or 'sim --record'."`
	JSON bool   `name:"json" help:"Check the whole file, and print a summary as one JSON object."`
}

// replaySummary is what --json prints.
type replaySummary struct {
	Format   int     `json:"format"`
	Game     string  `json:"game"`
	Match    string  `json:"match"`
	TickRate int     `json:"tick_rate"`
	Seconds  float64 `json:"seconds"`
	Ticks    int     `json:"ticks"`
	Shots    int     `json:"shots"`
	CutShort bool    `json:"cut_short"`
	Gaps     int     `json:"gaps"`
	// These are the scores at the end, team 1's and then team 2's.
	Rounds  [2]uint8        `json:"rounds"`
	Kills   [2]uint8        `json:"kills"`
	Players []screen.Player `json:"players"`
}

func (c *replayCommand) Run(ctx context.Context) error {
	reader, err := record.Open(c.File)
	if err != nil {
		return err
	}
	defer reader.Close()
	s := reader.Summary()
	if s.CutShort {
		fmt.Fprintf(os.Stderr, "%s was cut short, after %v\n", c.File, s.Duration.Round(time.Millisecond))
	}
	show, err := replay.New(reader)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if c.JSON {
		end, err := show.Scores()
		if err = cmp.Or(reader.Verify(), err); err != nil {
			return fmt.Errorf("%s: %w", c.File, err)
		}
		return json.NewEncoder(os.Stdout).Encode(replaySummary{
			s.Format, s.Game, s.Match, s.TickRate, s.Duration.Seconds(), s.Ticks, s.Shots, s.CutShort, len(s.Gaps),
			[2]uint8(end.Rounds[1:]), [2]uint8(end.Kills[1:]), append([]screen.Player{}, end.Players...),
		})
	}
	web, err := c.listen()
	if err != nil {
		return err
	}
	return c.show(ctx, web, show)
}
