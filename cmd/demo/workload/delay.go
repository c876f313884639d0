package workload

import (
	"context"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/cmd/demo/internal/sim"
	"github.com/afterblow/afterblow/transport"
)

// Report is what demo sim prints.
type Report = sim.Report

// Harmless plays a minute of demo sim --harmless --fps 144 on a link.
func Harmless(link transport.Link) (Report, error) {
	return sim.Run(context.Background(), sim.Config{
		Game: arena.New(arena.Options{Harmless: true}), Link: link, Players: Squad, FPS: 144, Length: time.Minute, Seed: 1,
	})
}
