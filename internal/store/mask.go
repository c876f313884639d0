package store

import (
	"iter"
	"math/bits"
)

// Mask is a set of components, by index.
type Mask [4]uint64

// MaskOf returns the set of some components.
func MaskOf(components ...int) (m Mask) {
	for _, i := range components {
		m = m.With(i)
	}
	return m
}

// With returns the set with one more component.
func (m Mask) With(i int) Mask {
	m[uint8(i)/64] |= 1 << (uint8(i) % 64)
	return m
}

// Has reports whether the component is in the set.
func (m *Mask) Has(i int) bool { return m[uint8(i)/64]&(1<<(uint8(i)%64)) != 0 }

// Or returns the union.
func (m Mask) Or(o Mask) Mask { return Mask{m[0] | o[0], m[1] | o[1], m[2] | o[2], m[3] | o[3]} }

// And returns the intersection.
func (m Mask) And(o Mask) Mask { return Mask{m[0] & o[0], m[1] & o[1], m[2] & o[2], m[3] & o[3]} }

// Without returns the difference.
func (m Mask) Without(o Mask) Mask {
	return Mask{m[0] &^ o[0], m[1] &^ o[1], m[2] &^ o[2], m[3] &^ o[3]}
}

// Below returns the part of the set that comes before a component.
func (m Mask) Below(i int) (below Mask) {
	copy(below[:], m[:i/64])
	if i/64 < len(m) {
		below[i/64] = m[i/64] & (1<<(i%64) - 1)
	}
	return below
}

// Empty reports whether the set has no component.
func (m Mask) Empty() bool { return m[0]|m[1]|m[2]|m[3] == 0 }

// Covers reports whether the set has all of another.
func (m Mask) Covers(o Mask) bool { return o.Without(m).Empty() }

// All visits the components in rising order.
func (m Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for at, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(at*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
