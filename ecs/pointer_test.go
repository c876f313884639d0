package ecs_test

import (
	"testing"
	"time"

	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/systems"
)

func spawnSmall(w *ecs.World, n uint16) ecs.ID {
	id := w.Spawn()
	ecs.Set(w, id, Small{n})
	return id
}

func TestPointerToWhatHasGoneChangesNoOtherEntity(t *testing.T) {
	for name, lose := range map[string]func(*ecs.World, ecs.ID){"despawned": (*ecs.World).Despawn, "removed": ecs.Remove[Small]} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t)
			w := m.World().Entities()
			gone := spawnSmall(w, 1)
			spawnSmall(w, 2)
			stale := ecs.Get[Small](w, gone)
			lose(w, gone)
			// It is written in its own tick, and then each second by a system that has kept it.
			for second := range 20 {
				for range 5 * min(second, 10) {
					spawnSmall(w, 2)
				}
				stale.N = 99
				for e := range ecs.NewQuery[having[Small]](w).ByID() {
					id, small := e.ID, e.Has
					if small.N != 2 {
						t.Fatalf("after %d s entity %d holds %d", second, id, small.N)
					}
				}
				m.Run(time.Second)
			}
		})
	}
}

func TestPointerStaysWithItsEntityWhateverElseChanges(t *testing.T) {
	w := newMatch(t).World().Entities()
	first, id := spawnSmall(w, 1), spawnSmall(w, 1)
	kept := ecs.Get[Small](w, id)
	for name, change := range map[string]func(){
		"another is despawned": func() { w.Despawn(first) },
		"it gains a component": func() { ecs.Set(w, id, Large{}) },
		"its table grows": func() {
			for range 100 {
				ecs.Set(w, spawnSmall(w, 1), Large{})
			}
		},
	} {
		if change(); kept != ecs.Get[Small](w, id) {
			t.Errorf("the pointer is left behind when %s", name)
		}
	}
}

func TestEntitiesThatComeAndGoAllocateNothing(t *testing.T) {
	m := newMatch(t, systems.System{Name: "churn", Server: func(world *systems.World) func() {
		return func() {
			for w, i := world.Entities(), 0; i < 20; i++ {
				id := spawnSmall(w, 1)
				small := ecs.Get[Small](w, id)
				w.Despawn(id)
				small.N++
			}
		}
	}})
	if n := testing.AllocsPerRun(1, func() { m.Run(30 * time.Second) }); n != 0 {
		t.Errorf("half a minute made %v allocations", n)
	}
}
