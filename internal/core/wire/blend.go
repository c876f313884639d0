package wire

import (
	"math"

	"github.com/afterblow/afterblow/geom"
	"github.com/afterblow/afterblow/internal/store"
)

// Blending is what a float reads as between two snapshots. Recordings store these numbers.
type Blending uint8

const (
	// Stepped keeps the first snapshot's value.
	Stepped Blending = iota
	Blended
	// BlendedUnlessWhole steps from one whole number to another, as a count does.
	BlendedUnlessWhole
)

// Between returns a float the fraction t of the way from x to y.
func (b Blending) Between(x, y, t float32, angle bool) float32 {
	whole := func(v float32) bool { return float64(v) == math.Trunc(float64(v)) }
	if b == Stepped || b == BlendedUnlessWhole && whole(x) && whole(y) {
		return x
	}
	d := y - x
	if angle {
		d = geom.WrapAngle(d)
	}
	return x + float32(d*t)
}

// Blends reports whether any column is interpolated.
func (l *Layout) Blends() bool { return len(l.blended) > 0 }

// Blend overwrites the interpolated floats with their values the fraction t of the way from
// row a to row b, unless a teleport lies between. It leaves a component that comes to name
// another entity, since its floats may be relative to that, as a Base's are.
func (l *Layout) Blend(p *store.Pointers, a, b []int32, t float32) {
	if l.Teleports >= 0 && a[l.Teleports] != b[l.Teleports] {
		return
	}
	var renamed store.Mask
	for _, i := range l.refs {
		if a[i] != b[i] {
			renamed = renamed.With(int(l.cells[i].component))
		}
	}
	for _, i := range l.blended {
		if k, c := &l.cells[i], l.Columns[i]; a[i] != b[i] && !renamed.Has(int(k.component)) {
			*(*float32)(k.at(p)) = c.Blending.Between(k.float(a[i]), k.float(b[i]), t, c.Angle)
		}
	}
}
