package ecs_test

import (
	"maps"
	"slices"

	"github.com/afterblow/afterblow/ecs"
)

// model is what the package's comments promise, on maps.
type model struct {
	entities       map[ecs.ID]*entity
	last           ecs.ID
	added, removed [componentCount][]func(ecs.ID, int)
	// rows are those of the loops in progress.
	rows []*modelRow
	// orders has the order of each unsorted loop, which only the real world can say.
	// One that has the wrong entities is never taken.
	orders [][]ecs.ID
}

type entity struct {
	parts  [componentCount]*part
	parent ecs.ID
	dying  bool
}

type part struct {
	value int
	// told and warned count the observers that have heard of its arrival and its removal.
	told, warned int
	leaving      bool
}

func (m *model) spawn() ecs.ID {
	m.last++
	m.entities[m.last] = &entity{}
	return m.last
}

func (m *model) exists(id ecs.ID) bool { return m.entities[id] != nil }

func (m *model) part(id ecs.ID, c component) *part {
	if e := m.entities[id]; e != nil {
		return e.parts[c]
	}
	return nil
}

func (m *model) get(id ecs.ID, c component) int { return m.part(id, c).read() }

func (p *part) read() int {
	if p == nil {
		return absent
	}
	return p.value
}

func (m *model) observe(c component, added bool, f func(ecs.ID, int)) {
	if added {
		m.added[c] = append(m.added[c], f)
	} else {
		m.removed[c] = append(m.removed[c], f)
	}
}

// tell gives each observer the news that it has yet to hear.
func (m *model) tell(id ecs.ID, c component, p *part) {
	for p.told < len(m.added[c]) {
		p.told++
		m.added[c][p.told-1](id, p.value)
	}
	for p.leaving && p.warned < len(m.removed[c]) {
		p.warned++
		m.removed[c][p.warned-1](id, p.value)
	}
}

func (m *model) set(id ecs.ID, c component, value int) {
	e := m.entities[id]
	if e == nil || c == parent && !m.adopt(id, ecs.ID(value)) {
		return
	}
	if c == flag {
		value = 0
	}
	if p := e.parts[c]; p != nil {
		p.value = value
	} else if !e.dying {
		e.parts[c] = &part{value: value}
		for _, r := range m.rows {
			r.bind()
		}
		m.tell(id, c, e.parts[c])
	}
}

func (m *model) adopt(child, to ecs.ID) bool {
	if to == 0 {
		m.remove(child, parent)
		return false
	}
	if e := m.entities[to]; e == nil || e.dying {
		m.despawn(child)
		return false
	}
	for up := to; up != 0; up = m.entities[up].parent {
		if up == child {
			return false
		}
	}
	m.entities[child].parent = to
	return true
}

func (m *model) remove(id ecs.ID, c component) {
	e, p := m.entities[id], m.part(id, c)
	if p == nil || p.leaving {
		return
	}
	p.leaving = true
	m.tell(id, c, p)
	if e.parts[c] = nil; c == parent {
		e.parent = 0
	}
}

func (m *model) despawn(id ecs.ID) {
	e := m.entities[id]
	if e == nil || e.dying {
		return
	}
	e.dying = true
	m.children(id, func(child ecs.ID) bool {
		m.entities[child].parent = 0
		m.despawn(child)
		return true
	})
	for c := range componentCount {
		if p := e.parts[c]; p != nil {
			p.leaving = true
			m.tell(id, c, p)
		}
	}
	delete(m.entities, id)
}

// ascend visits the entities that pass a test, as the world is at each turn.
func (m *model) ascend(passes func(*entity) bool, body func(ecs.ID) bool) {
	for id := ecs.ID(1); id <= m.last; id++ {
		if e := m.entities[id]; e != nil && passes(e) && !body(id) {
			return
		}
	}
}

func (m *model) children(id ecs.ID, body func(ecs.ID) bool) {
	m.ascend(func(e *entity) bool { return id != 0 && e.parent == id }, body)
}

func (m *model) fits(q int, id ecs.ID) bool {
	has := func(c component) bool { return m.part(id, c) != nil }
	return m.exists(id) && !slices.ContainsFunc(shapes[q].without, has) &&
		!slices.ContainsFunc(shapes[q].with, func(c component) bool { return !has(c) })
}

func (m *model) fitting(q int) []ecs.ID {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.entities)), func(id ecs.ID) bool { return !m.fits(q, id) })
}

func (m *model) count(q int) int { return len(m.fitting(q)) }

func (m *model) lookUp(q int, id ecs.ID) row {
	if !m.fits(q, id) {
		return nil
	}
	r := &modelRow{entity: m.entities[id], id: id, fields: slices.Concat(shapes[q].with, shapes[q].optional)}
	r.bind()
	return r
}

func (m *model) loop(q int, sorted bool, body func(row) bool) {
	ids := m.fitting(q)
	if !sorted && len(m.orders) > 0 && slices.Equal(slices.Sorted(slices.Values(m.orders[0])), ids) {
		ids, m.orders = m.orders[0], m.orders[1:]
	}
	for _, id := range ids {
		if r := m.lookUp(q, id); r != nil {
			m.rows = append(m.rows, r.(*modelRow))
			more := body(r)
			if m.rows = m.rows[:len(m.rows)-1]; !more {
				return
			}
		}
	}
}

type modelRow struct {
	entity *entity
	id     ecs.ID
	fields []component
	parts  [componentCount]*part
}

func (r *modelRow) bind() {
	for _, c := range r.fields {
		if p := r.entity.parts[c]; p != nil {
			r.parts[c] = p
		}
	}
}

func (r *modelRow) read() (id ecs.ID, values [componentCount]int) {
	for c, p := range r.parts {
		values[c] = p.read()
	}
	return r.id, values
}

func (r *modelRow) write(c component, value int) {
	if p := r.parts[c]; p != nil {
		p.value = value
	}
}
