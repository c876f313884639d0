// Package meshopt decodes buffer views that are stored with the glTF extension EXT_meshopt_compression.
package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// View is the extension's object on a buffer view.
type View struct {
	Buffer, ByteOffset, ByteLength int
	ByteStride, Count              int
	Mode, Filter                   string
}

// maxRatio bounds what a byte of any mode can decode to: a header byte covers 4 groups of 16 zero deltas.
const maxRatio = 64

var errDamaged = errors.New("its meshopt stream is damaged")

// Decode returns v.Count elements of v.ByteStride bytes. It allocates at most 64 times len(src).
func Decode(v View, src []byte) ([]byte, error) {
	if v.ByteStride < 2 || v.ByteStride > 256 || v.Count < 1 || v.Count > len(src)*maxRatio/v.ByteStride {
		return nil, fmt.Errorf("%d bytes of meshopt data cannot hold %d elements of %d bytes", len(src), v.Count, v.ByteStride)
	}
	indexSized := v.ByteStride == 2 || v.ByteStride == 4
	var decode func(dst, src []byte, stride int) bool
	switch {
	case v.Mode == "ATTRIBUTES" && v.ByteStride%4 == 0:
		decode = attributes
	case v.Mode == "TRIANGLES" && indexSized && v.Count%3 == 0:
		decode = triangles
	case v.Mode == "INDICES" && indexSized:
		decode = indices
	default:
		return nil, fmt.Errorf("meshopt mode %q is not valid for %d elements of %d bytes", v.Mode, v.Count, v.ByteStride)
	}
	dst := make([]byte, v.Count*v.ByteStride)
	if !decode(dst, src, v.ByteStride) {
		return nil, errDamaged
	}
	// The third filter, OCTAHEDRAL, holds normals and tangents, which nothing here reads.
	switch {
	case v.Filter == "" || v.Filter == "NONE":
	case v.Filter == "QUATERNION" && v.ByteStride == 8:
		unpackQuaternions(dst)
	case v.Filter == "EXPONENTIAL" && v.ByteStride%4 == 0:
		unpackExponents(dst)
	default:
		return nil, fmt.Errorf("meshopt filter %q is not supported on positions or keys of %d bytes", v.Filter, v.ByteStride)
	}
	return dst, nil
}

// stream yields zeros past its end, so that decoders check once, when they finish.
type stream struct {
	rest   []byte
	broken bool
}

func (s *stream) byte() byte {
	if len(s.rest) == 0 {
		s.broken = true
		return 0
	}
	b := s.rest[0]
	s.rest = s.rest[1:]
	return b
}

func (s *stream) varint() uint32 {
	v, n := binary.Uvarint(s.rest)
	if n <= 0 {
		s.broken = true
		return 0
	}
	s.rest = s.rest[n:]
	return uint32(v)
}

func (s *stream) spent() bool { return !s.broken && len(s.rest) == 0 }

func unzigzag[T byte | uint32](v T) T { return v>>1 ^ -(v & 1) }

// group reads 16 deltas of 0, 2, 4 or 8 bits.
func (s *stream) group(mode byte) (deltas [16]byte) {
	if mode == 0 {
		return deltas
	}
	bits := 1 << mode
	escape := byte(1<<bits - 1)
	var packed byte
	for i := range deltas {
		used := i * bits % 8
		if used == 0 {
			packed = s.byte()
		}
		deltas[i] = packed >> (8 - bits - used) & escape
	}
	for i, d := range deltas {
		if d == escape && bits < 8 {
			deltas[i] = s.byte()
		}
	}
	return deltas
}

func attributes(dst, src []byte, stride int) bool {
	tail := max(32, stride)
	if len(src) < 1+tail || src[0] != 0xa0 {
		return false
	}
	s := stream{rest: src[1 : len(src)-tail]}
	var previous [256]byte
	copy(previous[:], src[len(src)-stride:])
	for len(dst) > 0 && !s.broken {
		count := min(len(dst)/stride, 8192/stride&^15, 256)
		groups := (count + 15) / 16
		for lane := range stride {
			var modes [4]byte
			for i := range (groups + 3) / 4 {
				modes[i] = s.byte()
			}
			for g := range groups {
				deltas := s.group(modes[g/4] >> (g % 4 * 2) & 3)
				for i, d := range deltas[:min(16, count-g*16)] {
					previous[lane] += unzigzag(d)
					dst[(g*16+i)*stride+lane] = previous[lane]
				}
			}
		}
		dst = dst[count*stride:]
	}
	return s.spent()
}

func unpackQuaternions(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		tag := int16(binary.LittleEndian.Uint16(data[6:]))
		unit := math.Sqrt2 * float64(tag|3)
		var q [4]float64 // the largest component, then those that were stored
		left := 1.0
		for i := range 3 {
			c := float64(int16(binary.LittleEndian.Uint16(data[2*i:]))) / unit
			q[i+1] = max(-1, min(1, c))
			left -= float64(c * c)
		}
		q[0] = math.Sqrt(max(0, left))
		for i, c := range q {
			binary.LittleEndian.PutUint16(data[(int(tag&3)+i)%4*2:], uint16(int16(math.Round(c*32767))))
		}
	}
}

func unpackExponents(data []byte) {
	for ; len(data) >= 4; data = data[4:] {
		v := int32(binary.LittleEndian.Uint32(data))
		binary.LittleEndian.PutUint32(data, math.Float32bits(float32(math.Ldexp(float64(v<<8>>8), int(v>>24)))))
	}
}
