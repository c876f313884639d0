package store

import (
	"iter"
	"math/bits"
)

// Mask is a set of components, by index. It is a struct because Go keeps no array in registers.
type Mask struct{ w0, w1, w2, w3 uint64 }

// MaskOf returns the set of some components.
func MaskOf(components ...int) (m Mask) {
	for _, i := range components {
		m = m.With(i)
	}
	return m
}

// With returns the set with one more component. A shift by 64 or more gives zero.
func (m Mask) With(i int) Mask {
	n := uint8(i)
	return Mask{m.w0 | 1<<n, m.w1 | 1<<(n-64), m.w2 | 1<<(n-128), m.w3 | 1<<(n-192)}
}

// Has reports whether the component is in the set.
func (m Mask) Has(i int) bool {
	n := uint8(i)
	if n < 64 {
		return m.w0>>n&1 != 0
	}
	return (m.w1>>(n-64)|m.w2>>(n-128)|m.w3>>(n-192))&1 != 0
}

// Low returns a bit for each of the first 64 components, which include the built-in ones.
func (m Mask) Low() uint64 { return m.w0 }

// Or returns the union.
func (m Mask) Or(o Mask) Mask { return Mask{m.w0 | o.w0, m.w1 | o.w1, m.w2 | o.w2, m.w3 | o.w3} }

// And returns the intersection.
func (m Mask) And(o Mask) Mask { return Mask{m.w0 & o.w0, m.w1 & o.w1, m.w2 & o.w2, m.w3 & o.w3} }

// Without returns the difference.
func (m Mask) Without(o Mask) Mask {
	return Mask{m.w0 &^ o.w0, m.w1 &^ o.w1, m.w2 &^ o.w2, m.w3 &^ o.w3}
}

// Below returns the part of the set that comes before a component.
func (m Mask) Below(i int) Mask {
	from := func(first int) uint64 { return 1<<max(i-first, 0) - 1 }
	return m.And(Mask{from(0), from(64), from(128), from(192)})
}

// Empty reports whether the set has no component.
func (m Mask) Empty() bool { return m.w0|m.w1|m.w2|m.w3 == 0 }

// Covers reports whether the set has all of another.
func (m Mask) Covers(o Mask) bool { return o.Without(m).Empty() }

// All visits the components in rising order.
func (m Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for first, rest := 0, m; !rest.Empty(); first, rest = first+64, (Mask{rest.w1, rest.w2, rest.w3, 0}) {
			for word := rest.w0; word != 0; word &= word - 1 {
				if !yield(first + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
