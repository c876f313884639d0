package main

import (
	"math"
	"runtime"
	"time"

	"github.com/afterblow/afterblow"
)

func tickAllocs() (figure, error) {
	s := arenaScene(128, afterblow.Settings{})
	s.warmUp, s.length = 30*time.Second, time.Minute
	r, err := record(s)
	if err != nil {
		return figure{}, err
	}
	return r.allocations()
}

// allocations takes the lowest count of three replays. The match's own are the
// same in each, and the runtime now and then adds one.
func (r *recording) allocations() (figure, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	count := uint64(math.MaxUint64)
	for range 3 {
		p, err := r.replay()
		if err != nil {
			return figure{}, err
		}
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		p.finish()
		runtime.ReadMemStats(&after)
		if err := p.verify(); err != nil {
			return figure{}, err
		}
		count = min(count, after.Mallocs-before.Mallocs)
	}
	return noted(float64(count)/float64(r.ticks()), "%d in %d ticks", count, r.ticks()), nil
}

func matchMemory() (figure, error) {
	s := arenaScene(128, afterblow.Settings{})
	s.length = 55 * time.Second
	r, err := record(s)
	if err != nil {
		return figure{}, err
	}
	return r.heap()
}

// heap is that of a replay that has reached its end.
func (r *recording) heap() (figure, error) {
	live := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // empties the pools
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	before := live()
	p, err := r.replay()
	if err != nil {
		return figure{}, err
	}
	p.finish()
	return noted((live()-before)/1e6, "MB after %v of play", r.warmUp+r.length), p.verify()
}

func scalePlayers() (figure, error) {
	small, err := record(crowdScene(10))
	if err != nil {
		return figure{}, err
	}
	large, err := record(crowdScene(100))
	if err != nil {
		return figure{}, err
	}
	return tickRatio(large, small, 9)
}

// tickRatio replays two matches by turns.
func tickRatio(large, small *recording, turns int) (figure, error) {
	var p pairs
	for range turns {
		over, err := large.tickCost()
		if err != nil {
			return figure{}, err
		}
		under, err := small.tickCost()
		if err != nil {
			return figure{}, err
		}
		p.add(over, under)
	}
	return noted(median(p.ratios), "%.1f µs over %.1f µs", median(p.over)/1e3, median(p.under)/1e3), nil
}

// tickCost replays the match, and returns its mean tick in nanoseconds of CPU.
func (r *recording) tickCost() (float64, error) {
	p, err := r.replay()
	if err != nil {
		return 0, err
	}
	runtime.GC()
	return timed(p.finish) / float64(r.ticks()), p.verify()
}
