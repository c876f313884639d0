package recording

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/afterblow/afterblow/geom"
)

// coder writes values or reads them, so that one function lays out each part
// of the file for both. After its first fault a reader yields zeros.
type coder struct {
	data    []byte // written so far, or still to read
	reading bool
	// format is the version of a file that is being read.
	format int
	// spent is the memory that a reader needs for it all. A writer counts it
	// too, so that it never makes a block that cannot be read.
	spent int
	err   error
	// past is for snapshots, and guessed a writer's room for one row.
	past    past
	guessed []int64
}

// since reports whether the file has what a version added.
func (c *coder) since(version int) bool { return !c.reading || c.format >= version }

func (c *coder) require(ok bool, fault string) bool {
	if !ok && c.err == nil {
		c.err = errors.New(fault)
	}
	return ok && c.err == nil
}

func (c *coder) spend(bytes int) bool {
	c.spent += bytes
	if c.spent > MaxDecoded && c.err == nil {
		c.err = fmt.Errorf("it needs more than the limit of %d MB to decode", MaxDecoded>>20)
	}
	return c.err == nil
}

func (c *coder) put(v uint64) { c.data = binary.AppendUvarint(c.data, v) }

func (c *coder) next() uint64 {
	v, n := binary.Uvarint(c.data)
	if !c.require(n > 0, "a number is cut off or too long") {
		return 0
	}
	c.data = c.data[n:]
	return v
}

func (c *coder) take(n uint64) []byte {
	if !c.require(n <= uint64(len(c.data)), "a value runs past the end") {
		return nil
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	return taken
}

func zigzag(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

// number codes a whole number from zero to a limit.
func number[T ~uint8 | ~uint16 | ~uint32 | ~int](c *coder, what string, v *T, limit T) {
	n := uint64(*v)
	if c.reading {
		n = c.next()
	} else {
		c.put(n)
	}
	if n > uint64(limit) && c.err == nil {
		c.err = fmt.Errorf("%s is %d, and the limit is %d", what, n, limit)
	}
	if c.reading && c.err == nil {
		*v = T(n)
	}
}

func word[T ~uint32](c *coder, v *T) { number(c, "a tick or an ID", v, math.MaxUint32) }

func (c *coder) signed(v *int64) {
	if c.reading {
		*v = unzigzag(c.next())
	} else {
		c.put(zigzag(*v))
	}
}

func (c *coder) flag(v *bool) {
	var n uint8
	if *v {
		n = 1
	}
	if number(c, "a flag", &n, 1); c.reading {
		*v = n == 1
	}
}

// float keeps the file's floats finite, so that a viewer need not check them.
func (c *coder) float(v *float32) {
	if !c.reading {
		x := max(-math.MaxFloat32, min(*v, math.MaxFloat32))
		if x != x {
			x = 0
		}
		c.data = binary.LittleEndian.AppendUint32(c.data, math.Float32bits(x))
	} else if b := c.take(4); b != nil {
		*v = math.Float32frombits(binary.LittleEndian.Uint32(b))
		c.require(*v >= -math.MaxFloat32 && *v <= math.MaxFloat32, "a float is not finite")
	}
}

func (c *coder) vec(v *geom.Vec3) {
	c.float(&v.X)
	c.float(&v.Y)
	c.float(&v.Z)
}

func (c *coder) bytes(v *[]byte) {
	if c.reading {
		*v = c.take(c.next())
		return
	}
	c.put(uint64(len(*v)))
	c.data = append(c.data, *v...)
}

func (c *coder) text(v *string) {
	if c.reading {
		*v = strings.ToValidUTF8(string(c.take(c.next())), "?")
	} else {
		c.put(uint64(len(*v)))
		c.data = append(c.data, *v...)
	}
	c.spend(len(*v))
}

// list codes a count, and then each item. Every item takes at least a byte.
func list[T any](c *coder, what string, items *[]T, limit int, each func(*coder, *T)) {
	n := len(*items)
	number(c, what, &n, limit)
	var item T
	if !c.spend(n * int(unsafe.Sizeof(item))) {
		return
	}
	if c.reading && n > 0 && c.require(n <= len(c.data), "a list runs past the end") {
		*items = make([]T, n)
	}
	for i := 0; i < len(*items) && c.err == nil; i++ {
		each(c, &(*items)[i])
	}
}
