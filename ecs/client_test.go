package ecs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow/components"
	"github.com/afterblow/afterblow/ecs"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/systems"
)

// settle is long enough for a change to be drawn.
const settle = 200 * time.Millisecond

func join(t *testing.T, m *gametest.Match) *gametest.Player {
	t.Helper()
	p, err := m.Join("Ann")
	if err != nil {
		t.Fatal(err)
	}
	m.World().SpawnCharacter(systems.Spawn{Player: m.World().Player(p.Frame().Player)})
	m.Run(settle)
	return p
}

func spawn(w *ecs.World, n uint16, parent ecs.ID) ecs.ID {
	id := w.Spawn()
	ecs.Set(w, id, Small{n})
	ecs.Set(w, id, ecs.Parent{ID: parent})
	return id
}

// hide returns a set of entities that no player is sent.
func hide(m *gametest.Match) map[ecs.ID]bool {
	hidden := map[ecs.ID]bool{}
	m.World().OnInterest(func(_ *systems.Player, id ecs.ID) float32 {
		if hidden[id] {
			return 0
		}
		return 1
	})
	return hidden
}

func TestAQueryOnAFrameFindsWhatTheClientWasSent(t *testing.T) {
	m := newMatch(t)
	p, w := join(t, m), m.World().Entities()
	q := ecs.NewQuery[struct {
		small *Small
		large *Large             `ecs:"optional"`
		path  *Path              `ecs:"optional"`
		own   *systems.Character `ecs:"optional"`
		_     ecs.Without[Flag]
	}](p.Frame().Entities)
	found := func() (all []string) {
		m.Run(settle)
		for e := range q.ByID() {
			all = append(all, fmt.Sprint(e.small.N, e.large != nil, e.path != nil, e.own != nil))
		}
		return all
	}
	own, monster, thing := p.Character().ID(), m.World().SpawnCharacter(systems.Spawn{}).ID(), w.Spawn()
	for n, id := range []ecs.ID{own, monster, thing} {
		ecs.Set(w, id, Small{uint16(n)})
		ecs.Set(w, id, Large{})
		ecs.Set(w, id, Path{})
	}
	same(t, "at first", found(), "0 true false true", "1 false false false", "2 false false false")
	ecs.Set(w, monster, Flag{})
	ecs.Set(w, thing, components.Identity{Player: p.Frame().Player})
	ecs.Remove[Large](w, own)
	same(t, "after changes", found(), "0 false false true", "2 true false false")
	ecs.Remove[Flag](w, monster)
	w.Despawn(thing)
	w.Despawn(own)
	same(t, "after despawns", found(), "1 false false false")
}

func TestAClientsObserversHearOfEachArrivalAndDepartureWithItsValue(t *testing.T) {
	m := newMatch(t)
	p, w, hidden := join(t, m), m.World().Entities(), hide(m)
	var heard []int
	ecs.OnAdd(p.Frame().Entities, func(_ ecs.ID, s *Small) { heard = append(heard, int(s.N)) })
	ecs.OnRemove(p.Frame().Entities, func(_ ecs.ID, s *Small) { heard = append(heard, -int(s.N)) })
	expect := func(what string, want ...int) {
		t.Helper()
		m.Run(settle)
		same(t, what, heard, want...)
		heard = nil
	}
	for name, id := range map[string]ecs.ID{"a thing": w.Spawn(), "a monster": m.World().SpawnCharacter(systems.Spawn{}).ID(), "the own character": p.Character().ID()} {
		ecs.Set(w, id, Small{1})
		expect(name+" gains it", 1)
		ecs.Set(w, id, Small{2})
		ecs.Set(w, id, Flag{})
		expect(name + " changes")
		ecs.Remove[Small](w, id)
		expect(name+" loses it", -2)
		ecs.Set(w, id, Small{3})
		expect(name+" regains it", 3)
		w.Despawn(id)
		expect(name+" goes", -3)
	}
	id := spawn(w, 4, 0)
	expect("a spawn", 4)
	hidden[id] = true
	expect("out of view", -4)
	hidden[id] = false
	expect("back in view", 4)
	ecs.Set(w, m.World().SpawnCharacter(systems.Spawn{Player: m.World().Player(p.Frame().Player)}).ID(), Small{5})
	expect("a new own character", 5)
}

func TestAClientKnowsWhoseChildEachEntityIs(t *testing.T) {
	m := newMatch(t)
	p, w, hidden := join(t, m), m.World().Entities(), hide(m)
	drawn, own := p.Frame().Entities, p.Character().ID()
	expect := func(what string, parent ecs.ID, want ...ecs.ID) {
		t.Helper()
		m.Run(settle)
		same(t, what, slices.Collect(ecs.Children(drawn, parent)), want...)
	}
	cart := spawn(w, 1, 0)
	crate, flag := spawn(w, 2, cart), spawn(w, 3, cart)
	expect("at first", cart, crate, flag)

	hidden[cart] = true
	expect("of one out of view", cart)
	if parent := ecs.Get[ecs.Parent](drawn, crate); parent == nil || parent.ID != 0 {
		t.Errorf("a child in view has the parent %v", parent)
	}
	hidden[cart] = false
	expect("back in view", cart, crate, flag)

	ecs.Set(w, flag, ecs.Parent{ID: own})
	ecs.Set(w, own, ecs.Parent{ID: cart})
	expect("with a rider", cart, own, crate)
	expect("of the own character", own, flag)

	ecs.Set(w, crate, ecs.Parent{ID: matchID})
	ecs.Set(w, cart, ecs.Parent{ID: crate})
	expect("turned upside down", crate, cart)

	ecs.Remove[ecs.Parent](w, flag)
	w.Despawn(own)
	expect("without the rider", cart)
	if w.Despawn(crate); !drawn.Exists(flag) {
		t.Error("a child that was set free went with its parent")
	}
	if expect("at last", matchID); drawn.Exists(cart) {
		t.Error("a child outlived its parent")
	}
}

func TestAClientCannotChangeWhatReplicationKeeps(t *testing.T) {
	for want, change := range map[string]func(w *ecs.World, own, thing ecs.ID){
		"spawned an entity":                func(w *ecs.World, _, _ ecs.ID) { ecs.Set(w, w.Spawn(), Small{9}) },
		"despawned entity 3":               func(w *ecs.World, own, _ ecs.ID) { w.Despawn(own) },
		"despawned entity 4":               func(w *ecs.World, _, thing ecs.ID) { w.Despawn(thing) },
		"removed the ecs_test.Small":       func(w *ecs.World, _, thing ecs.ID) { ecs.Remove[Small](w, thing) },
		"removed the components.Transform": func(w *ecs.World, own, _ ecs.ID) { ecs.Remove[components.Transform](w, own) },
		"gave entity 3 a ecs_test.Small":   func(w *ecs.World, own, _ ecs.ID) { ecs.Set(w, own, Small{9}) },
		"gave entity 4 a ecs.Parent":       func(w *ecs.World, _, thing ecs.ID) { ecs.Set(w, thing, ecs.Parent{ID: 99}) },
	} {
		t.Run(want, func(t *testing.T) {
			m := newMatch(t)
			p := join(t, m)
			thing, drawn := spawn(m.World().Entities(), 1, matchID), p.Frame().Entities
			m.Run(settle)
			change(drawn, p.Character().ID(), thing)
			m.Run(settle)
			var seen []uint16
			for e := range ecs.NewQuery[having[Small]](drawn).ByID() {
				small := e.Has
				seen = append(seen, small.N)
			}
			same(t, "what the client has", seen, 1)
			if got := m.Mistakes(); len(got) != 1 || !strings.Contains(got[0], "on a client") || !strings.Contains(got[0], want) {
				t.Errorf("the mistakes are %q", got)
			}
		})
	}
}

func TestWhatAPredictedSystemSpawnsIsSeenOnce(t *testing.T) {
	m := newMatch(t, systems.System{Name: "summon", Predicted: func(w *systems.World) func(*systems.Character) {
		return func(c *systems.Character) {
			if c.Input().Pressed != 0 {
				ecs.Set(w.Entities(), w.Entities().Spawn(), Small{1})
				ecs.Set(w.Entities(), w.SpawnCharacter(systems.Spawn{}).ID(), Small{2})
			}
		}
	}})
	p := join(t, m)
	p.Press(1)
	m.Run(settle)
	var seen []uint16
	for e := range ecs.NewQuery[having[Small]](p.Frame().Entities).ByID() {
		small := e.Has
		seen = append(seen, small.N)
	}
	same(t, "what the client has", seen, 1, 2)
	same(t, "the mistakes", m.Mistakes(),
		`system "summon": on a client, where only replication may do so, it spawned an entity`,
		`system "summon": it spawned a character on a client, so that was despawned at once`)
}

// having is a query for one component.
type having[T any] struct {
	ID  ecs.ID
	Has *T
}
