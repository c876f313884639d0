package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

// profile is the microseconds that each tick of a recording takes.
type profile struct {
	*recording
	stages [ecs.Replication + 1][]float64
	whole  []float64
}

// profiles replays the scenes in turn, several times. The stages are timed by
// the server's own wall clock, so each figure is the median of that same tick's
// replays, which leaves out the times that the machine did something else.
func profiles(scenes []scene) ([]profile, error) {
	const replays = 5
	all, laps := make([]profile, len(scenes)), make([][replays][]afterblow.Stats, len(scenes))
	for n := range replays {
		for i, s := range scenes {
			var err error
			if n == 0 {
				if all[i].recording, err = record(s); err != nil {
					return nil, err
				}
			}
			if laps[i][n], err = all[i].laps(); err != nil {
				return nil, err
			}
		}
	}
	for i := range all {
		p := &all[i]
		p.whole = make([]float64, p.ticks())
		for tick := range p.whole {
			for s := ecs.Input; s <= ecs.Replication; s++ {
				var times [replays]float64
				for n, stats := range laps[i] {
					times[n] = float64(stats[tick+1].StageTime[s]-stats[tick].StageTime[s]) / 1e3
				}
				p.stages[s] = append(p.stages[s], median(times[:]))
				p.whole[tick] += p.stages[s][tick]
			}
		}
	}
	return all, nil
}

// laps replays the match, and returns its counts before and after each tick.
func (r *recording) laps() ([]afterblow.Stats, error) {
	p, err := r.replay()
	if err != nil {
		return nil, err
	}
	stats := append(make([]afterblow.Stats, 0, r.ticks()+1), p.Stats())
	for runtime.GC(); !p.over(); stats = append(stats, p.Stats()) {
		p.step()
	}
	return stats, p.verify()
}

func tenths(v float64) string { return fmt.Sprintf("%.1f", v) }

// line returns a cell for each stage, and one for the whole tick.
func (p *profile) line(cell func([]float64) string) (cells []string) {
	for _, times := range p.stages[ecs.Input:] {
		cells = append(cells, cell(times))
	}
	return append(cells, cell(p.whole))
}

func heading(first ...string) []string {
	for s := ecs.Input; s <= ecs.Replication; s++ {
		first = append(first, s.String())
	}
	return append(first, "tick")
}

func stageTable() ([][]string, error) {
	var scenes []scene
	for _, rate := range []int{64, 128} {
		for _, mode := range []systems.RewindMode{systems.EveryNth, systems.OnDemand, systems.Capsule} {
			scenes = append(scenes, arenaScene(rate, afterblow.Settings{Rewind: mode, Every: 4}))
		}
	}
	cells := [][]string{heading("Hz", "Rewind")}
	all, err := profiles(scenes)
	for _, p := range all {
		cells = append(cells, append([]string{fmt.Sprint(p.rules.TickRate), modeName(p.settings)},
			p.line(func(times []float64) string { return tenths(mean(times)) + " / " + tenths(quantile(times, 0.99)) })...))
	}
	return cells, err
}

func playersTable() ([][]string, error) {
	var scenes []scene
	for _, players := range []int{10, 20, 40, 60, 80, 100} {
		scenes = append(scenes, crowdScene(players))
	}
	cells := [][]string{heading("Players")}
	all, err := profiles(scenes)
	for _, p := range all {
		cells = append(cells, append([]string{fmt.Sprint(p.players)}, p.line(func(times []float64) string { return tenths(mean(times)) })...))
	}
	return cells, err
}

// share returns one stage's part of the time between two readings.
func share(before, after [ecs.Replication + 1]time.Duration, stage ecs.Stage) float64 {
	var all time.Duration
	for s := range after {
		all += after[s] - before[s]
	}
	return float64(after[stage]-before[stage]) / float64(all)
}
