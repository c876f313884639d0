package main

import (
	"fmt"
	"testing"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
)

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// tick replays b.N ticks, and returns the nanoseconds that each stage took of one.
func tick(b *testing.B, r *recording) (stages [ecs.Replication + 1]float64) {
	for left := b.N; left > 0; {
		b.StopTimer()
		p := must(r.replay())(b)
		before := p.Stats().StageTime
		b.StartTimer()
		for ; left > 0 && !p.over(); left-- {
			p.step()
		}
		for s, d := range p.Stats().StageTime {
			stages[s] += float64(d-before[s]) / float64(b.N)
		}
	}
	return stages
}

// A stage cannot run without the others, so each benchmark runs whole ticks,
// and reports as ns/op the part that it is named for. Driving monsters is in none.
func BenchmarkTick(b *testing.B) {
	for _, characters := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(characters), func(b *testing.B) {
			r := must(record(crowdScene(characters)))(b)
			b.Run("whole", func(b *testing.B) {
				b.ReportAllocs()
				stages := tick(b, r)
				b.ReportMetric(sum(stages[:]), "ns/op")
			})
			for s := ecs.Input; s <= ecs.Replication; s++ {
				b.Run(s.String(), func(b *testing.B) { b.ReportMetric(tick(b, r)[s], "ns/op") })
			}
		})
	}
}

// BenchmarkArena is the match behind the figures for ten players: the one to profile.
func BenchmarkArena(b *testing.B) {
	r := must(record(arenaScene(128, afterblow.Settings{})))(b)
	b.Run("tick", func(b *testing.B) {
		b.ReportAllocs()
		for s, ns := range tick(b, r) {
			if s >= int(ecs.Input) {
				b.ReportMetric(ns, ecs.Stage(s).String()+"-ns")
			}
		}
	})
}
