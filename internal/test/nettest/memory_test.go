package nettest

import (
	"runtime"
	"testing"
	"time"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/host/match"
	"github.com/afterblow/afterblow/transport"
)

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func TestTenTimesTheEntitiesAfterADespawnTakeTenTimesTheMemory(t *testing.T) {
	megabytes := func(n int) float64 {
		r := newRig(t, newGame(128), match.Config{})
		r.join("Ann", transport.Link{})
		first := r.prop(geom.Vec3{}, 0)
		r.ticks(4)
		r.entities().Despawn(first)
		r.ticks(4)
		before := liveHeap()
		for i := range n {
			r.prop(geom.Vec3{X: float32(i % 100), Z: float32(i / 100)}, 1)
		}
		r.Advance(100 * time.Millisecond)
		defer runtime.KeepAlive(r)
		return (liveHeap() - before) / 1e6
	}
	// A pool that doubled would take the whole machine at the larger sizes.
	if few := megabytes(400); few > 5 {
		t.Fatalf("400 entities take %.1f MB", few)
	}
	some, many := megabytes(1000), megabytes(10_000)
	t.Logf("1,000 entities take %.1f MB, and 10,000 take %.1f MB", some, many)
	between(t, "their ratio", many/some, 6, 12)
}
