package main

import (
	"sync"
	"time"

	"github.com/afterblow/afterblow/cmd/demo/workload"
)

// battleScene has every player fight in one arena, and so in one view.
func battleScene(players int) scene {
	return scene{game: workload.Battle(), players: players, player: workload.Soldier, warmUp: 2 * time.Second, length: 2 * time.Second}
}

var battle = sync.OnceValues(func() (*recording, error) { return record(battleScene(100)) })

// battleTick is the milliseconds of CPU in a tick with 100 players in one view.
func battleTick() (figure, error) {
	r, err := battle()
	if err != nil {
		return figure{}, err
	}
	var costs []float64
	for range 5 {
		cost, err := r.tickCost()
		if err != nil {
			return figure{}, err
		}
		costs = append(costs, cost/1e6)
	}
	return noted(median(costs), "ms, with %.0f shots a second", float64(r.after.Shots-r.before.Shots)/r.length.Seconds()), nil
}

// battleBytes is the kB of snapshots that each of them is sent in a second.
func battleBytes() (figure, error) {
	r, err := battle()
	if err != nil {
		return figure{}, err
	}
	p, err := r.replay()
	if err != nil {
		return figure{}, err
	}
	p.sent = 0
	p.finish()
	each := 1e3 * float64(r.players) * r.length.Seconds()
	return noted(float64(r.after.SnapshotBytes-r.before.SnapshotBytes)/each, "kB/s, and %.1f with events", float64(p.sent)/each), p.verify()
}
