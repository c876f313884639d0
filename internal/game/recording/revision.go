package recording

import (
	"math"

	"github.com/afterblow/afterblow/internal/core/rules"
)

// Revision is one set of a tunable game's numbers.
type Revision struct {
	Tick uint32
	// Limits has each attribute's min and max, and Flights each projectile's gravity and radius.
	Limits, Flights [][2]float32
	// Changes are from the revision before, or from zeros.
	Changes []Change
}

// Change is a number's new value.
type Change struct {
	Path  string
	Value float64
}

// Revisions codes those of one file, which share the limit on what is decoded.
type Revisions struct {
	All   []Revision // when reading
	spent int
	last  map[string]float64 // when writing
}

func (r *Revision) code(c *coder) {
	pair := func(c *coder, v *[2]float32) {
		c.float(&v[0])
		c.float(&v[1])
	}
	c.spend(256)
	list(c, "the count of attributes", &r.Limits, maxNames, pair)
	list(c, "the count of projectiles", &r.Flights, maxNames, pair)
	list(c, "the count of changes", &r.Changes, 1<<20, func(c *coder, v *Change) {
		if c.text(&v.Path); c.reading {
			v.Value = math.Float64frombits(c.next())
		} else {
			c.put(math.Float64bits(v.Value))
		}
		c.require(!math.IsNaN(v.Value-v.Value), "a float is not finite")
	})
}

// Decode reads the contents of the next RevisionBlock.
func (rs *Revisions) Decode(s *Schema, h *Head, contents []byte) error {
	r, c := Revision{Tick: h.First}, &coder{data: contents, reading: true, spent: rs.spent}
	r.code(c)
	c.require(len(c.data) == 0 && len(r.Limits) == len(s.Attributes) && len(r.Flights) == len(s.Projectiles), "the revision does not fit the schema")
	if rs.spent = c.spent; c.err == nil {
		rs.All = append(rs.All, r)
	}
	return c.err
}

// retune is a revision that waits for the disk's goroutine.
type retune struct {
	tick  uint32
	rules *rules.Rules
	named func(each func(path string, value float64))
}

// Retune records the match's newest numbers, which named visits. Unlike play, they are
// never dropped: they wait for the next block that is not.
func (w *Writer) Retune(named func(each func(path string, value float64))) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.recording() {
		w.retunes = append(w.retunes, retune{w.core.Tick, w.core.Rules.At(w.core.Rules.Revision), named})
	}
}

// encode returns the contents of the next RevisionBlock.
func (rs *Revisions) encode(t retune) ([]byte, error) {
	var r Revision
	for _, a := range t.rules.Attributes.All {
		r.Limits = append(r.Limits, [2]float32{a.Min, a.Max})
	}
	for _, p := range t.rules.Projectiles.All {
		r.Flights = append(r.Flights, [2]float32{p.Gravity, p.Radius})
	}
	if rs.last == nil {
		rs.last = map[string]float64{}
	}
	t.named(func(path string, value float64) {
		if !math.IsNaN(value-value) && value != rs.last[path] {
			rs.last[path], r.Changes = value, append(r.Changes, Change{path, value})
		}
	})
	c := coder{spent: rs.spent}
	r.code(&c)
	rs.spent = c.spent
	return c.data, c.err
}
