package main

import (
	"fmt"
	"runtime"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/workload"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/transport"
)

// sightCost plays the yard, where there is most to hide.
func sightCost() (figure, error) {
	var recordings [2]*recording
	for i := range recordings {
		s := arenaScene(128, afterblow.Settings{})
		s.game = workload.Yard()
		s.game.Sight.On = i == 0
		var err error
		if recordings[i], err = record(s); err != nil {
			return figure{}, err
		}
	}
	return tickRatio(recordings[0], recordings[1], 9)
}

// spectators replays one match by turns with a hundred of them, and with none.
func spectators() (figure, error) {
	const crowd = 100
	r, err := record(arenaScene(128, afterblow.Settings{MaxSpectators: crowd}))
	if err != nil {
		return figure{}, err
	}
	var p pairs
	var sent int
	for range 9 {
		without, err := r.tickCost()
		if err != nil {
			return figure{}, err
		}
		watched, err := r.replay()
		if err != nil {
			return figure{}, err
		}
		var last *onlooker
		for range crowd {
			last = &onlooker{playback: playback{host: watched.host}}
			if refusal := watched.Admit(last, match.Arrival{Spectator: true}); refusal != nil {
				return figure{}, refusal
			}
		}
		runtime.GC()
		p.add(timed(watched.finish)/float64(r.ticks()), without)
		if sent = last.bytes; watched.Stats().Spectators != crowd || sent < 100*r.ticks()/r.rules.SendEvery {
			return figure{}, fmt.Errorf("%d spectators were left, and the last was sent %d bytes", watched.Stats().Spectators, sent)
		}
	}
	return noted(median(p.ratios), "%.1f µs over %.1f µs, and %.0f kB/s each", median(p.over)/1e3, median(p.under)/1e3, float64(sent)/1e3/r.length.Seconds()), nil
}

// onlooker counts what it is sent.
type onlooker struct {
	playback
	bytes int
}

func (o *onlooker) Send(how transport.Delivery, data []byte) {
	o.playback.Send(how, data)
	o.bytes += len(data)
}
