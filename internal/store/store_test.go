package store

import (
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"
)

func newWorld() *World {
	return New([]reflect.Type{reflect.TypeFor[uint32](), reflect.TypeFor[int64]()})
}

// A client's entities come into view in any order.
func TestEntitiesStayInOrderHoweverTheyComeAndGo(t *testing.T) {
	random, w, want := rand.New(rand.NewPCG(5, 6)), newWorld(), map[uint32]uint64{}
	for step := range 4000 {
		id := 1 + random.Uint32N(300)*64 // so that buckets are shared
		switch h := w.Find(id); {
		case (h != nil) != (want[id] != 0):
			t.Fatalf("step %d: entity %d is %v", step, id, h)
		case h == nil:
			w.SpawnAs(id, MaskOf(0))
			want[id] = 1
		case step%5 == 0:
			w.Add(h, MaskOf(1))
			want[id] = 3
		default:
			w.Despawn(id)
			delete(want, id)
		}
		if random.IntN(4) > 0 {
			continue
		}
		w.Compact()
		if !slices.EqualFunc(w.Entities, slices.Sorted(maps.Keys(want)), func(e Entity, id uint32) bool { return e.ID == id && e.Mask == want[id] }) {
			t.Fatalf("step %d: there are %v, want %v", step, w.Entities, want)
		}
	}
}

func TestIDsWrapPastZeroAndThoseInUse(t *testing.T) {
	w := newWorld()
	w.Spawn(Mask{})
	w.last = math.MaxUint32 - 1
	if a, b := w.Spawn(Mask{}).ID, w.Spawn(Mask{}).ID; a != math.MaxUint32 || b != 2 {
		t.Errorf("got %d and %d", a, b)
	}
}

func TestAPinnedRowFollowsItsEntityAsTheTableGrows(t *testing.T) {
	type row struct{ n *uint32 }
	w := newWorld()
	w.Query(reflect.TypeFor[row](), func(*World, reflect.Type) Terms { return Terms{ID: -1, Fields: []Term{{}}} })
	var at row
	h := w.Spawn(MaskOf(0))
	Pin(w, new(Row), &at, h)
	for n := range 1000 {
		if w.Spawn(MaskOf(0)); unsafe.Pointer(at.n) != w.Get(h, 0) {
			t.Fatalf("it was left behind after %d spawns", n)
		}
	}
}

func TestNobodyHearsOfAComponentThatWentBeforeItWasAnnounced(t *testing.T) {
	w := newWorld()
	w.Observe(0, true, func(id uint32, _ unsafe.Pointer) { w.Despawn(id) })
	for _, added := range []bool{true, false} {
		w.Observe(1, added, func(uint32, unsafe.Pointer) { t.Errorf("an observer heard of it; added: %v", added) })
	}
	id := w.Spawn(MaskOf(0, 1)).ID
	if w.Announce(); w.Find(id) != nil {
		t.Error("the first observer did not run")
	}
}

func TestALoopOverChildrenEndsWithTheirParent(t *testing.T) {
	w := newWorld()
	family := func() uint32 {
		parent := w.Spawn(Mask{})
		parent.Adopt(w.Spawn(Mask{}))
		return parent.ID
	}
	parent, visits := family(), 0
	for range w.Children(parent) {
		if visits++; visits == 1 {
			w.Despawn(parent)
			family() // which reuses the handles
		}
	}
	if visits != 1 {
		t.Errorf("%d visits", visits)
	}
}
