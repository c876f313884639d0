package wire

import (
	"math"
	"math/bits"

	"github.com/afterblow/afterblow/geom"
)

// coder writes values if it has a Writer, and otherwise reads them, so that one function lays out a message for both.
type coder struct {
	w *Writer
	r *Reader
}

func whole[T ~uint8 | ~uint16 | ~uint32](c coder, v *T, order uint8) {
	if c.w != nil {
		c.w.number(uint32(*v), order)
	} else {
		*v = T(c.r.upTo(uint32(^T(0)), order, "a number"))
	}
}

func (c coder) flag(v *bool) {
	if c.w == nil {
		*v = c.r.fixed(1) == 1
	} else if *v {
		c.w.fixed(1, 1)
	} else {
		c.w.fixed(0, 1)
	}
}

// floats codes each as a zero, or as a one, a length less one, and its bits up to the last that is set.
func (c coder) floats(all ...*float32) {
	for _, v := range all {
		u := math.Float32bits(*v)
		some, n := u != 0, uint(32-bits.TrailingZeros32(u))
		switch c.flag(&some); {
		case !some:
		case c.w != nil:
			c.w.fixed(uint64(n-1)<<n|uint64(u>>(32-n)), 5+n)
		default:
			n = uint(c.r.fixed(5)) + 1
			if *v = math.Float32frombits(uint32(c.r.fixed(n)) << (32 - n)); !(math.Abs(float64(*v)) <= math.MaxFloat32) {
				c.r.Fail("a float is not finite")
			}
		}
	}
}

func (c coder) vector(v *geom.Vec3) { c.floats(&v.X, &v.Y, &v.Z) }

func (c coder) signed(v *int32, order uint8) {
	u := zigzag(*v)
	whole(c, &u, order)
	*v = unzigzag(u)
}

// count codes how many follow of something that takes at least so many bits. A reader gets none unless they fit.
func (c coder) count(n int, bits uint) int {
	u := uint32(n)
	if whole(c, &u, 0); c.w == nil && uint64(u)*uint64(bits) > uint64(c.r.end-c.r.at) {
		c.r.Fail("the message ends early")
		return 0
	}
	return int(u)
}

func octets[T ~string | ~[]byte](c coder, v *T) {
	n := c.count(len(*v), 8)
	if c.w != nil {
		for i := range n {
			c.w.fixed(uint64((*v)[i]), 8)
		}
	} else if n > 0 {
		read := make([]byte, n)
		for i := range read {
			read[i] = byte(c.r.fixed(8))
		}
		*v = T(read)
	}
}
