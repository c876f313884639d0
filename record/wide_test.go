package record_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/transport"
)

// Gauge is another type for each T.
type Gauge[T any] struct{ N int32 }

// gauge reaches one of those types. Zero stands for no component.
type gauge struct {
	typ reflect.Type
	set func(*ecs.World, ecs.ID, int32)
	get func(*ecs.World, ecs.ID) int32
}

func gaugeOf[T any]() gauge {
	return gauge{reflect.TypeFor[Gauge[T]](), func(w *ecs.World, id ecs.ID, n int32) {
		if ecs.Set(w, id, Gauge[T]{n}); n == 0 {
			ecs.Remove[Gauge[T]](w, id)
		}
	}, func(w *ecs.World, id ecs.ID) int32 {
		e, _ := ecs.NewQuery[struct{ gauge *Gauge[T] }](w).Get(id)
		if e.gauge == nil {
			return 0
		}
		return e.gauge.N
	}}
}

func times4[T any]() []gauge {
	return []gauge{gaugeOf[[0]T](), gaugeOf[[1]T](), gaugeOf[[2]T](), gaugeOf[[3]T]()}
}

func times16[T any]() []gauge {
	return slices.Concat(times4[[0]T](), times4[[1]T](), times4[[2]T](), times4[[3]T]())
}

func times64[T any]() []gauge {
	return slices.Concat(times16[[0]T](), times16[[1]T](), times16[[2]T](), times16[[3]T]())
}

var gauges = slices.Concat(times64[int8](), times64[int16](), times64[int32](), times4[int64](), times4[uint64]())

// wideGame has as many components as a game may. The last is predicted.
func wideGame() *afterblow.Game {
	g := newGame()
	for i, each := range gauges[len(g.Components):] {
		g.Components = append(g.Components, ecs.Component{Name: fmt.Sprint("gauge", i), Type: each.typ})
	}
	g.Components[199].Sync = ecs.SyncPredicted
	return g
}

func TestEveryComponentThatAGameMayHaveIsSentAndRecorded(t *testing.T) {
	type key struct {
		id    ecs.ID
		gauge int
	}
	used, stages := gauges[3:], map[uint32]map[key]int32{}
	file := film(t, gametest.Config{Game: wideGame(), Link: transport.Link{RTT: 60 * ms, Loss: 0.05}}, func(d *duel) {
		w := d.World().Entities()
		ids := []ecs.ID{w.Spawn(), d.World().Match(), d.ann.Character().ID(), d.bob.Character().ID()}
		for stage := range 4 {
			want := map[key]int32{}
			for n, id := range ids {
				for i, g := range used {
					var value int32
					if i%[]int{1, 3, 64, 196}[(stage+n)%4] == 0 || i == 196 {
						value = int32(1 + i + 1000*stage)
					}
					g.set(w, id, value)
					want[key{id, i}] = value
				}
			}
			d.Run(700 * ms)
			for k, value := range want {
				if got := used[k.gauge].get(d.ann.Frame().Entities, k.id); got != value {
					t.Fatalf("stage %d: a client has %d for %v, want %d", stage, got, k, value)
				}
			}
			stages[d.World().Tick()-4] = want
		}
	})
	r := must(open(file))
	for tick, want := range stages {
		f := frameAt(r, tick)
		for k, value := range want {
			if got, ok := f.Field(k.id, fmt.Sprint("gauge", k.gauge), "N"); got.Int != int64(value) || ok != (value != 0) {
				t.Fatalf("tick %d: the recording has %v for %v, want %d", tick, got, k, value)
			}
		}
	}

	g := wideGame()
	g.Components = append(g.Components, ecs.Server[int]("one too many"))
	if _, err := gametest.New(gametest.Config{Game: g}); err == nil || !strings.Contains(err.Error(), "at most 200") {
		t.Errorf("with 201: %v", err)
	}
}
