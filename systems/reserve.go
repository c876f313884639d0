package systems

import (
	"slices"

	"github.com/afterblow/afterblow/geom"
)

// reserve makes room for a busy tick in a small match. The buffers grow by
// themselves, but would take minutes to meet their largest tick.
func (w *World) reserve() {
	const n = 16
	c := w.core
	w.attacks, w.swings, w.flights = slices.Grow(w.attacks, n), slices.Grow(w.swings, n), slices.Grow(w.flights, 2*n)
	w.landed, w.assists = slices.Grow(w.landed, 2*n), slices.Grow(w.assists, n)
	w.inside = [2][]contact{make([]contact, 0, n), make([]contact, 0, n)}
	w.rewind.found, w.rewind.store = make([]Hit, 0, n), make([]geom.Capsule, 0, n*n)
	c.Events, c.Launches = slices.Grow(c.Events, 2*n), slices.Grow(c.Launches, n)
	c.Bodies, c.Refs = slices.Grow(c.Bodies, 64*n), slices.Grow(c.Refs, 2*n)
}
