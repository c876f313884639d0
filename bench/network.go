package main

import (
	"fmt"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/workload"
)

// duel is trials of the server, each followed by one of the bare server with
// the traffic that it had.
type duel struct {
	pairs
	last    stretch
	pace    float64 // the lowest of any trial
	busiest float64 // the highest share of its core that either server used
}

// duelFor starts no round that would end after the time given.
func duelFor(limit time.Duration, s setup, clients int) (duel, error) {
	d, began := duel{pace: 1}, time.Now()
	for rounds := time.Duration(0); rounds == 0 || time.Since(began)/rounds*(rounds+1) < limit; rounds++ {
		const length = 2 * time.Second
		ours, err := once(s, clients, length)
		if err != nil {
			return d, err
		}
		bare, err := once(setup{Datagrams: s.Datagrams, Bare: ours.traffic()}, clients, length)
		if err != nil {
			return d, err
		}
		d.add(busy(ours.server), busy(bare.server))
		d.last, d.pace = ours, min(d.pace, ours.pace(), bare.pace())
		d.busiest = max(d.busiest, busy(ours.server), busy(bare.server))
	}
	return d, nil
}

func (d *duel) String() string {
	t := d.last.traffic()
	text := fmt.Sprintf("%.2f%% of a core against %.2f%%, with %d B up and %d B down", 100*median(d.over), 100*median(d.under), t.Command, t.Snapshot)
	return text + unsound(d.pace)
}

// unsound returns a warning if a load fell behind.
func unsound(pace float64) string {
	if pace >= 0.97 {
		return ""
	}
	return fmt.Sprintf(" (UNSOUND: a trial kept only %.0f%% of the rate; is the machine busy?)", 100*pace)
}

// serverCPU runs ten matches. A server with a full core does less than it is asked, so on a host
// where five take over 40% of it, it runs five.
func serverCPU(datagrams bool) (figure, error) {
	began, s := time.Now(), setup{Datagrams: datagrams, Replay: true}
	matches := 5
	d, err := duelFor(0, s, matches*workload.Squad)
	if d.busiest <= fullCore/2 && unsound(d.pace) == "" {
		matches *= 2
	}
	if err == nil {
		d, err = duelFor(38*time.Second-time.Since(began), s, matches*workload.Squad)
	}
	if err != nil {
		return figure{}, err
	}
	socket := d.last.server[1].Listener
	return noted(median(d.ratios), "%d matches: %v; the stages take %.1f%%; batching delays a command %v on average, p99 %v",
		matches, &d, 100*d.last.inStages(), socket.BatchDelayMean.Round(100*time.Microsecond), socket.BatchDelayP99), nil
}
