package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/workload"
)

// duel is trials of the server, each followed by one of the bare server with
// the traffic that it had.
type duel struct {
	pairs
	last stretch
	pace float64 // the lowest of any trial
}

// duelFor takes the server's cost from each of its stretches. It starts no
// round that would end after the time given.
func duelFor(limit time.Duration, datagrams bool, clients int, cost func(*stretch) float64) (duel, error) {
	d, began := duel{pace: 1}, time.Now()
	for rounds := time.Duration(0); rounds == 0 || time.Since(began)/rounds*(rounds+1) < limit; rounds++ {
		const length = 2 * time.Second
		ours, err := once(setup{Datagrams: datagrams}, clients, length)
		if err != nil {
			return d, err
		}
		bare, err := once(setup{Datagrams: datagrams, Bare: ours.traffic()}, clients, length)
		if err != nil {
			return d, err
		}
		d.add(cost(&ours), busy(bare.server))
		d.last, d.pace = ours, min(d.pace, ours.pace(), bare.pace())
	}
	return d, nil
}

func (d *duel) String() string {
	t := d.last.traffic()
	text := fmt.Sprintf("%.2f%% of a core against %.2f%%, with %d B up and %d B down", 100*median(d.over), 100*median(d.under), t.Command, t.Snapshot)
	if d.pace < 0.97 {
		text += fmt.Sprintf(" (UNSOUND: a trial kept only %.0f%% of the rate; is the machine busy?)", 100*d.pace)
	}
	return text
}

// tickShare is the higher of the two lanes' figures.
func tickShare() (figure, error) {
	var lanes [2]duel
	for i := range lanes {
		var err error
		if lanes[i], err = duelFor(20*time.Second, i == 0, workload.Squad, (*stretch).inStages); err != nil {
			return figure{}, err
		}
	}
	datagrams, streams := median(lanes[0].ratios), median(lanes[1].ratios)
	return noted(max(datagrams, streams), "%.3f on datagrams: %v; %.3f on streams: %v", datagrams, &lanes[0], streams, &lanes[1]), nil
}

func serverCPU(datagrams bool) (figure, error) {
	d, err := duelFor(38*time.Second, datagrams, 10*workload.Squad, func(s *stretch) float64 { return busy(s.server) })
	if err != nil {
		return figure{}, err
	}
	socket := d.last.server[1].Listener
	return noted(median(d.ratios), "%v; the stages take %.1f%%; batching delays a command %v on average, p99 %v",
		&d, 100*d.last.inStages(), socket.BatchDelayMean.Round(100*time.Microsecond), socket.BatchDelayP99), nil
}

// fault returns how a stretch fell short of what players expect, or "".
func (s *stretch) fault() string {
	from, to := &s.server[0].Server, &s.server[1].Server
	skipped := to.SkippedTicks - from.SkippedTicks
	late := float64(to.LateTicks-from.LateTicks+skipped) / float64(to.Ticks-from.Ticks+skipped)
	delivered := float64(s.load[1].Snapshots.Count-s.load[0].Snapshots.Count) / float64(s.load[1].Due-s.load[0].Due)
	switch {
	case to.Players != s.clients:
		return fmt.Sprintf("%d players were missing", s.clients-to.Players)
	case !(late <= 0.01):
		return fmt.Sprintf("%.1f%% of ticks were late", 100*late)
	case !(delivered >= 0.99):
		return fmt.Sprintf("%.1f%% of snapshots were delivered", 100*delivered)
	case to.Stalls != from.Stalls:
		return fmt.Sprintf("players stalled %d times", to.Stalls-from.Stalls)
	case s.pace() < 0.97:
		return fmt.Sprintf("the load kept %.0f%% of its rate", 100*s.pace())
	}
	return ""
}

// matchesPerCore adds matches until the server fails twice running. Real clients
// cost more than their server, so they may also use the time that it leaves idle.
func matchesPerCore(datagrams bool) (figure, error) {
	t, err := startTrial(setup{Datagrams: datagrams}, spareTime)
	if err != nil {
		return figure{}, err
	}
	defer t.stop()
	var held figure
	limit := "; time ran out, so this is a lower bound"
	for matches, failures, began := 5, 0, time.Now(); time.Since(began) < 35*time.Second; {
		s, err := t.run(matches*workload.Squad, time.Second, 2500*time.Millisecond)
		if err != nil {
			return figure{}, err
		}
		server, load := busy(s.server), busy(s.load)
		machine := (server + load) / float64(runtime.NumCPU())
		if fault := s.fault(); fault == "" {
			held, failures = noted(float64(matches), "the server uses %.0f%% of its core, and the load %.0f%% of one", 100*server, 100*load), 0
			matches += min(max(int(float64(matches)*(1/max(server, machine)-1)/2), 1), 5)
		} else if failures++; failures == 2 {
			limit = fmt.Sprintf("; with %d matches %s, at %.0f%% and %.0f%%", matches, fault, 100*server, 100*load)
			if machine > 0.85 && server < 0.85 {
				limit += ": the load ran out of CPU first, so this is a lower bound"
			}
			break
		}
	}
	held.note += limit
	return held, nil
}
