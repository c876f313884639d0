package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/afterblow/afterblow/ecs"
)

// component numbers the types under test, in the order of the game's declaration.
type component int

const (
	parent component = iota
	small
	large
	flag
	boxed
	componentCount

	absent = -1
)

// world is what a script needs, of an ecs.World and of its model. Every
// component stands for one number.
type world interface {
	spawn() ecs.ID
	despawn(ecs.ID)
	exists(ecs.ID) bool
	get(ecs.ID, component) int
	set(ecs.ID, component, int)
	remove(ecs.ID, component)
	observe(c component, added bool, f func(ecs.ID, int))
	children(ecs.ID, func(ecs.ID) bool)
	loop(query int, sorted bool, body func(row) bool)
	lookUp(query int, id ecs.ID) row
	count(query int) int
}

type row interface {
	read() (ecs.ID, [componentCount]int)
	write(component, int)
}

// shapes restates the queries of newActual.
var shapes = []struct{ with, optional, without []component }{
	{with: []component{small}},
	{with: []component{small, large}, optional: []component{flag}},
	{with: []component{boxed}, optional: []component{small}, without: []component{flag}},
	{optional: []component{parent, small, large, flag, boxed}},
	{with: []component{parent}, optional: []component{boxed}, without: []component{large, small}},
}

// pointers is a row of any of those.
type pointers struct {
	id     ecs.ID
	parent *ecs.Parent
	small  *Small
	large  *Large
	flag   *Flag
	boxed  *Path
}

type actualRow func() pointers

func (r actualRow) read() (ecs.ID, [componentCount]int) {
	p := r()
	return p.id, [...]int{parents.read(p.parent), smalls.read(p.small), larges.read(p.large), flags.read(p.flag), paths.read(p.boxed)}
}

func (r actualRow) write(c component, value int) {
	switch p := r(); {
	case c == small && p.small != nil:
		*p.small = smalls.of(value)
	case c == large && p.large != nil:
		*p.large = larges.of(value)
	case c == boxed && p.boxed != nil:
		*p.boxed = paths.of(value)
	}
}

// codec turns a number into a component, and back.
type codec[T any] struct {
	of    func(int) T
	value func(*T) int
}

var (
	parents = codec[ecs.Parent]{func(v int) ecs.Parent { return ecs.Parent{ID: ecs.ID(v)} }, func(p *ecs.Parent) int { return int(p.ID) }}
	smalls  = codec[Small]{func(v int) Small { return Small{uint16(v)} }, func(s *Small) int { return int(s.N) }}
	larges  = codec[Large]{func(v int) Large { return Large{[9]int32{0: 1, 8: int32(v)}} }, func(l *Large) int { return int(l.N[0] * l.N[8]) }}
	flags   = codec[Flag]{func(int) Flag { return Flag{} }, func(*Flag) int { return 0 }}
	paths   = codec[Path]{func(v int) Path { return Path{Points: []int{v}} }, func(p *Path) int { return p.Points[0] }}

	codecs = [...]interface {
		get(*ecs.World, ecs.ID) int
		set(*ecs.World, ecs.ID, int)
		remove(*ecs.World, ecs.ID)
		observe(*ecs.World, bool, func(ecs.ID, int))
	}{parents, smalls, larges, flags, paths}
)

func (c codec[T]) read(p *T) int {
	if p == nil {
		return absent
	}
	return c.value(p)
}

func (c codec[T]) get(w *ecs.World, id ecs.ID) int    { return c.read(ecs.Get[T](w, id)) }
func (c codec[T]) set(w *ecs.World, id ecs.ID, v int) { ecs.Set(w, id, c.of(v)) }
func (codec[T]) remove(w *ecs.World, id ecs.ID)       { ecs.Remove[T](w, id) }

func (c codec[T]) observe(w *ecs.World, added bool, f func(ecs.ID, int)) {
	on := ecs.OnRemove[T]
	if added {
		on = ecs.OnAdd[T]
	}
	on(w, func(id ecs.ID, p *T) { f(id, c.read(p)) })
}

type query struct {
	loop   func(sorted bool, body func(row) bool)
	lookUp func(ecs.ID) row
	count  func() int
}

func queryOf[T any](w *ecs.World, fields func(*T) pointers) query {
	q := ecs.NewQuery[T](w)
	wrap := func(e *T) row { return actualRow(func() pointers { return fields(e) }) }
	return query{count: q.Count, loop: func(sorted bool, body func(row) bool) {
		all := q.All()
		if sorted {
			all = q.ByID()
		}
		all(func(e *T) bool { return body(wrap(e)) })
	}, lookUp: func(id ecs.ID) row {
		if e, ok := q.Get(id); ok {
			return wrap(&e)
		}
		return nil
	}}
}

// actual is an ecs.World, as a script sees it.
type actual struct {
	*ecs.World
	queries []query
	orders  [][]ecs.ID
}

func newActual(w *ecs.World) *actual {
	type one struct {
		ID ecs.ID
		*Small
	}
	type two struct {
		large *Large
		flag  *Flag `ecs:"optional"`
		small *Small
		id    ecs.ID
	}
	type unflagged struct {
		_     ecs.Without[Flag]
		id    ecs.ID
		small *Small `ecs:"optional"`
		path  *Path
	}
	type anything struct {
		id     ecs.ID
		parent *ecs.Parent `ecs:"optional"`
		small  *Small      `ecs:"optional"`
		large  *Large      `ecs:"optional"`
		flag   *Flag       `ecs:"optional"`
		boxed  *Path       `ecs:"optional"`
	}
	type child struct {
		id     ecs.ID
		parent *ecs.Parent
		path   *Path `ecs:"optional"`
		_      ecs.Without[Large]
		_      ecs.Without[Small]
	}
	return &actual{World: w, queries: []query{
		queryOf(w, func(e *one) pointers { return pointers{id: e.ID, small: e.Small} }),
		queryOf(w, func(e *two) pointers { return pointers{id: e.id, small: e.small, large: e.large, flag: e.flag} }),
		queryOf(w, func(e *unflagged) pointers { return pointers{id: e.id, small: e.small, boxed: e.path} }),
		queryOf(w, func(e *anything) pointers { return pointers(*e) }),
		queryOf(w, func(e *child) pointers { return pointers{id: e.id, parent: e.parent, boxed: e.path} }),
	}}
}

func (a *actual) spawn() ecs.ID                              { return a.Spawn() }
func (a *actual) despawn(id ecs.ID)                          { a.Despawn(id) }
func (a *actual) exists(id ecs.ID) bool                      { return a.Exists(id) }
func (a *actual) get(id ecs.ID, c component) int             { return codecs[c].get(a.World, id) }
func (a *actual) set(id ecs.ID, c component, v int)          { codecs[c].set(a.World, id, v) }
func (a *actual) remove(id ecs.ID, c component)              { codecs[c].remove(a.World, id) }
func (a *actual) children(id ecs.ID, body func(ecs.ID) bool) { ecs.Children(a.World, id)(body) }
func (a *actual) lookUp(q int, id ecs.ID) row                { return a.queries[q].lookUp(id) }
func (a *actual) count(q int) int                            { return a.queries[q].count() }
func (a *actual) observe(c component, added bool, f func(ecs.ID, int)) {
	codecs[c].observe(a.World, added, f)
}

func (a *actual) loop(q int, sorted bool, body func(row) bool) {
	if !sorted {
		var order []ecs.ID
		a.queries[q].loop(false, func(r row) bool {
			id, _ := r.read()
			order = append(order, id)
			return true
		})
		a.orders = append(a.orders, order)
	}
	a.queries[q].loop(sorted, body)
}

// script does random things to a world, from loops and observers too, and notes all that it sees.
type script struct {
	world
	*rand.Rand
	// ids are the entities that it may name, some of which are gone.
	ids   []ecs.ID
	depth int
	seen  []sight
}

type sight struct {
	what   string
	id     ecs.ID
	values [componentCount]int
}

func (s *script) note(what string, id ecs.ID, values ...int) {
	s.seen = append(s.seen, sight{what: what, id: id})
	copy(s.seen[len(s.seen)-1].values[:], values)
}

func (s *script) noteRow(what string, r row) ecs.ID {
	id, values := r.read()
	s.note(what, id, values[:]...)
	return id
}

func (s *script) any() ecs.ID { return s.ids[s.IntN(len(s.ids))] }

// meddle may act, most often on the entity at hand. It reports whether a loop should go on.
func (s *script) meddle(at ecs.ID, oneIn int) bool {
	for s.depth < 4 && s.IntN(oneIn*s.depth+1) == 0 {
		s.act([]ecs.ID{at, s.any()}[s.IntN(2)])
	}
	return s.IntN(40) > 0
}

func (s *script) act(id ecs.ID) {
	s.depth++
	c, q := component(s.IntN(int(componentCount))), s.IntN(len(shapes))
	switch n := s.IntN(100); {
	case id == matchID:
	case n < 14:
		s.ids[s.IntN(len(s.ids))] = s.spawn()
	case n < 18:
		s.despawn(id)
	case n < 62 && c == parent:
		s.set(id, c, int(s.any())*min(s.IntN(8), 1))
	case n < 62:
		s.set(id, c, s.IntN(60000))
	case n < 76:
		s.remove(id, c)
	case n < 82:
		s.loop(q, n%3 == 0, s.visit)
	case n < 86:
		s.children(id, func(child ecs.ID) bool { s.note("child", child, int(id)); return s.meddle(child, 1) })
	case n < 94:
		s.note("count", 0, q, s.count(q))
	default:
		if r := s.lookUp(q, id); r != nil {
			s.noteRow("found", r)
		}
	}
	s.depth--
}

func (s *script) visit(r row) bool {
	id := s.noteRow("row", r)
	more := s.meddle(id, 4)
	s.noteRow("row, later", r)
	if c := []component{small, large, boxed}[s.IntN(3)]; s.get(id, c) != absent {
		r.write(c, s.IntN(60000))
		s.note("written", id, int(c), s.get(id, c))
	}
	return more
}

// play has no observers for some seeds, and two or four of each component for others.
func play(w world, seed uint64, collect func()) []sight {
	s := &script{world: w, Rand: rand.New(rand.NewPCG(seed, 12))}
	for n := range int(seed%3) * 2 * int(componentCount) {
		what := fmt.Sprint("observer ", n)
		s.observe(component(n/2)%componentCount, n%2 == 0, func(id ecs.ID, v int) {
			s.note(what, id, v)
			s.meddle(id, 3)
		})
	}
	for range []int{3, 12, 40, 150}[seed%4] {
		s.ids = append(s.ids, s.spawn())
	}
	for step := range 600 {
		if i := s.IntN(len(s.ids)); !s.exists(s.ids[i]) {
			s.ids[i] = s.spawn()
		}
		if s.act(s.any()); step%200 == 199 {
			collect()
			s.loop(3, true, func(r row) bool { s.noteRow("audit", r); return true })
		}
	}
	return s.seen
}

func TestAWorldDoesWhatItsModelDoes(t *testing.T) {
	for seed := range uint64(60) {
		w := newActual(newMatch(t).World().Entities())
		got := play(w, seed, runtime.GC)
		m := &model{entities: map[ecs.ID]*entity{matchID: {}}, last: matchID, orders: w.orders}
		want := play(m, seed, func() {})
		if slices.Equal(got, want) && len(m.orders) == 0 && len(got) > 100 {
			continue
		}
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		t.Fatalf("seed %d, after %v:\n got %v\nwant %v", seed, got[max(at-4, 0):at], got[at:min(at+3, len(got))], want[at:min(at+3, len(want))])
	}
}
