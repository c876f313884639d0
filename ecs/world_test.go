package ecs_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/internal/store"
	"github.com/afterblow/afterblow/systems"
)

type (
	Small struct{ N uint16 }
	Large struct{ N [9]int32 }
	Flag  struct{}
	Path  struct {
		Points []int
		Next   *[64]int
	}
)

// matchID is the one entity of a new match.
const matchID ecs.ID = 1

func newMatch(t *testing.T, own ...systems.System) *gametest.Match {
	t.Helper()
	m, err := gametest.New(gametest.Config{Game: &afterblow.Game{Systems: own, Components: []ecs.Component{
		ecs.Replicated[Small]("small"), ecs.Replicated[Large]("large").To(ecs.Owner), ecs.Replicated[Flag]("flag"), ecs.Server[Path]("path"),
	}}, OnMistake: t.Log})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func same[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	w := newMatch(t).World().Entities()
	for i := range 300 {
		id := w.Spawn()
		if ecs.Set(w, id, Small{1}); i%3 == 0 {
			ecs.Set(w, id, Path{})
		}
	}
	type row struct {
		id    ecs.ID
		small *Small
		Path  *Path `ecs:"optional"`
		_     ecs.Without[Large]
	}
	q, sum := ecs.NewQuery[row](w), 0
	for name, use := range map[string]func(){
		"All": func() {
			for e := range q.All() {
				sum += int(e.small.N)
			}
		},
		"ByID, after a change": func() {
			ecs.Set(w, 5, Large{})
			ecs.Remove[Large](w, 5)
			for e := range q.ByID() {
				sum += int(e.small.N)
			}
		},
		"nested, with a break": func() {
			for range q.All() {
				for e := range q.All() {
					sum += int(e.small.N)
					break
				}
			}
		},
		"changes inside": func() {
			for e := range q.All() {
				ecs.Set(w, e.id, Flag{})
				ecs.Remove[Flag](w, e.id)
				other := w.Spawn()
				ecs.Set(w, other, ecs.Parent{ID: e.id})
				w.Despawn(other)
				sum += int(e.small.N)
			}
		},
		"Get and Count": func() {
			e, _ := q.Get(5)
			sum += q.Count() * int(e.small.N)
		},
	} {
		sum = 0
		if n := testing.AllocsPerRun(9, use); n > 0 || sum != 10*300 {
			t.Errorf("%s: %v allocations, and %d visits", name, n, sum)
		}
	}
}

func TestLoopsNestToAnyDepth(t *testing.T) {
	w := newMatch(t).World().Entities()
	ecs.Set(w, w.Spawn(), Small{1})
	q := ecs.NewQuery[struct{ *Small }](w)
	var descend func(left int) int
	descend = func(left int) (sum int) {
		for e := range q.All() {
			if left > 1 {
				sum = descend(left - 1)
			}
			sum += int(e.N) * q.Count()
		}
		return sum
	}
	if got := descend(1000); got != 1000 {
		t.Errorf("the loops made %d visits", got)
	}
}

func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func refusal[T any](w *ecs.World) string { return panicOf(func() { ecs.NewQuery[T](w) }) }

func TestABadQueryIsRefusedByTheNameOfItsField(t *testing.T) {
	w := newMatch(t).World().Entities()
	for _, c := range [][2]string{
		{refusal[int](w), "a struct, and int is not one"},
		{refusal[struct{ Lost *Fuse }](w), "field Lost of the query struct { Lost *ecs_test.Fuse } names ecs_test.Fuse, which is not among"},
		{refusal[struct{ No ecs.Without[Fuse] }](w), "names ecs_test.Fuse, which is not among"},
		{refusal[struct{ Copy Small }](w), "field Copy of the query struct { Copy ecs_test.Small } must be a pointer"},
		{refusal[struct{ Any any }](w), "field Any "},
		{refusal[struct{ One, Two ecs.ID }](w), "field Two "},
		{refusal[struct {
			Typo *Small `ecs:"optinal"`
		}](w), `has the tag "optinal"`},
		{refusal[struct {
			ID ecs.ID `ecs:"optional"`
		}](w), "for a pointer"},
		{refusal[struct {
			*Small
			No ecs.Without[Small]
		}](w), "contradicts an earlier one"},
		{panicOf(func() { ecs.Get[Fuse](w, 0) }), "ecs_test.Fuse is not among"},
		{panicOf(func() { ecs.OnAdd(w, func(ecs.ID, *Fuse) {}) }), "ecs_test.Fuse is not among"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("got %q, want %q in it", c[0], c[1])
		}
	}
}

func TestAWorldOutlivesAPanicInALoop(t *testing.T) {
	w := newMatch(t).World().Entities()
	q := ecs.NewQuery[struct{ *Small }](w)
	ecs.Set(w, w.Spawn(), Small{})
	panicOf(func() { q.All()(func(*struct{ *Small }) bool { panic("in the body") }) })
	if ecs.Set(w, w.Spawn(), Small{}); q.Count() != 2 {
		t.Errorf("there are %d", q.Count())
	}
}

func TestAServerComponentLivesJustAsLongAsItIsHeld(t *testing.T) {
	w := newMatch(t).World().Entities()
	var ids []ecs.ID
	var held []weak.Pointer[[64]int]
	for i := range 90 {
		id, next := w.Spawn(), &[64]int{i}
		ecs.Set(w, id, Path{Next: next})
		ecs.Set(w, id, Small{}) // which moves it
		ids, held = append(ids, id), append(held, weak.Make(next))
	}
	for i := 0; i < len(ids); i += 3 {
		w.Despawn(ids[i])
		ecs.Remove[Path](w, ids[i+1])
	}
	runtime.GC()
	for i, id := range ids {
		next := held[i].Value()
		if kept := i%3 == 2; (next != nil) != kept || kept && (ecs.Get[Path](w, id).Next != next || next[0] != i) {
			t.Errorf("entity %d's is %p", i, next)
		}
	}
	runtime.KeepAlive(w)
}

func TestEachWorldHasOneOfAResource(t *testing.T) {
	type scores map[string]int
	one, other := newMatch(t).World().Entities(), newMatch(t).World().Entities()
	first := ecs.Resource[scores](one)
	*first = scores{"Ann": 3}
	ecs.Resource[Small](one).N = 7
	runtime.GC()
	if ecs.Resource[scores](one) != first || (*first)["Ann"] != 3 || ecs.Resource[Small](one).N != 7 {
		t.Error("a resource did not last")
	}
	if *ecs.Resource[scores](other) != nil || ecs.NewQuery[struct{ *Small }](one).Count() != 0 {
		t.Error("a resource shows in another world, or on an entity")
	}
}

func TestAChangeThatWouldBreakTheMatchIsBlamedAndNotMade(t *testing.T) {
	for want, change := range map[string]func(w *ecs.World, c *systems.Character){
		"the match or a player: use":    func(w *ecs.World, c *systems.Character) { w.Despawn(c.Player().ID()) },
		"despawned entity 1":            func(w *ecs.World, _ *systems.Character) { w.Despawn(matchID) },
		"components.Transform of":       func(w *ecs.World, c *systems.Character) { ecs.Remove[components.Transform](w, c.ID()) },
		"components.MatchState of":      func(w *ecs.World, _ *systems.Character) { ecs.Remove[components.MatchState](w, matchID) },
		"components.PlayerState of":     func(w *ecs.World, c *systems.Character) { ecs.Remove[components.PlayerState](w, c.Player().ID()) },
		"gave a Parent to entity 1":     func(w *ecs.World, c *systems.Character) { ecs.Set(w, matchID, ecs.Parent{ID: c.ID()}) },
		"its own ancestor":              func(w *ecs.World, c *systems.Character) { ecs.Set(w, c.ID(), ecs.Parent{ID: c.ID()}) },
		"systems.Character, which only": func(w *ecs.World, c *systems.Character) { ecs.Set(w, c.ID(), systems.Character{}) },
		"PoseHistory, which only":       func(w *ecs.World, c *systems.Character) { ecs.Set(w, c.ID(), components.PoseHistory{}) },
	} {
		m := newMatch(t, systems.System{Name: "vandal", Server: func(w *systems.World) func() {
			return func() {
				for c := range w.Characters() {
					change(w.Entities(), c)
				}
			}
		}})
		p := join(t, m)
		m.Run(time.Second)
		if got := m.Mistakes(); len(got) != 1 || !strings.HasPrefix(got[0], `system "vandal"`) || !strings.Contains(got[0], want) || m.Stats().Mistakes < 100 {
			t.Errorf("got %q, %d times, want %q", got, m.Stats().Mistakes, want)
		}
		if f := p.Frame(); f.Self == nil || len(f.Players) != 1 || f.Match != matchID || ecs.NewQuery[struct{ *ecs.Parent }](f.Entities).Count() > 0 {
			t.Errorf("%s: the change was made", want)
		}
	}
}

func TestObserversThatSetEachOtherOffAreCutShort(t *testing.T) {
	for want, children := range map[string]int{"256 deep": 1, "10000 times in one tick": 2} {
		m := newMatch(t, systems.System{Name: "breeder", Server: func(w *systems.World) func() {
			e := w.Entities()
			ecs.OnAdd(e, func(_ ecs.ID, s *Small) {
				for n, i := s.N, 0; i < children && (children == 1 || n < 30); i++ {
					ecs.Set(e, e.Spawn(), Small{n + 1})
				}
			})
			return nil
		}})
		w := m.World().Entities()
		q := ecs.NewQuery[struct{ *Small }](w)
		ecs.Set(w, w.Spawn(), Small{})
		first := q.Count()
		if got := m.Mistakes(); len(got) != 1 || !strings.HasPrefix(got[0], `system "breeder"`) || !strings.Contains(got[0], want) || first > 21_000 {
			t.Errorf("%d were spawned, with %q; want %q", first, got, want)
		}
		m.Run(10 * time.Millisecond)
		if ecs.Set(w, w.Spawn(), Small{}); q.Count() != 2*first {
			t.Errorf("%s: %d in one tick, and %d in the next", want, first, q.Count()-first)
		}
	}
}

func TestATickLeavesNoDespawnedEntityInTheList(t *testing.T) {
	m := newMatch(t)
	w := m.World().Entities()
	gone, kept := w.Spawn(), w.Spawn()
	w.Despawn(gone)
	m.Run(settle)
	if all := (*store.Opaque)(w).Open().Entities; len(all) != 2 || ecs.ID(all[1].ID) != kept {
		t.Errorf("there are %v", all)
	}
}
