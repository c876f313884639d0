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
	// systems is in the order of the schedule.
	systems [][]float64
}

// profiles replays the scenes in turn, several times. The stages are timed by
// the server's own wall clock, so each figure is the median of that same tick's
// replays, which leaves out the times that the machine did something else.
func profiles(scenes []scene) ([]profile, error) {
	const replays = 5
	all, laps := make([]profile, len(scenes)), make([][replays][]lap, len(scenes))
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
		series := func(total func(*lap) time.Duration) (all []float64) {
			for tick := range p.ticks() {
				var times [replays]float64
				for n, l := range laps[i] {
					times[n] = float64(total(&l[tick+1])-total(&l[tick])) / 1e3
				}
				all = append(all, median(times[:]))
			}
			return all
		}
		p.whole = make([]float64, p.ticks())
		for s := ecs.Input; s <= ecs.Replication; s++ {
			p.stages[s] = series(func(l *lap) time.Duration { return l.stages[s] })
			for tick, took := range p.stages[s] {
				p.whole[tick] += took
			}
		}
		for s := range laps[i][0][0].systems {
			p.systems = append(p.systems, series(func(l *lap) time.Duration { return l.systems[s] }))
		}
	}
	return all, nil
}

// lap is the times so far.
type lap struct {
	stages  [ecs.Replication + 1]time.Duration
	systems []time.Duration
}

// laps replays the match, and returns its times before and after each tick. It
// allocates nothing meanwhile, which would wake the collector.
func (r *recording) laps() ([]lap, error) {
	p, err := r.replay()
	if err != nil {
		return nil, err
	}
	laps, core := make([]lap, r.ticks()+1), p.State()
	for i := range laps {
		laps[i].systems = make([]time.Duration, len(core.SystemTime))
	}
	runtime.GC()
	for i := range laps {
		if i > 0 {
			p.step()
		}
		laps[i].stages = core.StageTime
		copy(laps[i].systems, core.SystemTime)
	}
	return laps, p.verify()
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

func systemTable() ([][]string, error) {
	all, err := profiles([]scene{arenaScene(128, afterblow.Settings{})})
	if err != nil {
		return nil, err
	}
	cells := [][]string{{"System", "Mean", "p99"}}
	for name := range all[0].rules.Schedule.All() {
		times := all[0].systems[len(cells)-1]
		cells = append(cells, []string{name, fmt.Sprintf("%.2f", mean(times)), fmt.Sprintf("%.2f", quantile(times, 0.99))})
	}
	return cells, nil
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
