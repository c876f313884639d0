package meshopt

import "encoding/binary"

// recent remembers the last 16 values pushed.
type recent[T any] struct {
	values [16]T
	pushes uint8
}

func (r *recent[T]) push(v T) {
	r.values[r.pushes%16] = v
	r.pushes++
}

func (r *recent[T]) back(age byte) T { return r.values[(r.pushes-1-age)%16] }

type triangleReader struct {
	stream
	table      []byte
	next, last uint32
	edges      recent[[2]uint32]
	vertices   recent[uint32]
}

func (r *triangleReader) fresh() uint32 {
	r.next++
	return r.next - 1
}

func (r *triangleReader) explicit() uint32 {
	r.last += unzigzag(r.varint())
	return r.last
}

// onEdge reads a triangle that shares an edge with a recent one.
func (r *triangleReader) onEdge(age, third byte) [3]uint32 {
	edge := r.edges.back(age)
	var c uint32
	switch third {
	case 0:
		c = r.fresh()
	case 13:
		r.last--
		c = r.last
	case 14:
		r.last++
		c = r.last
	case 15:
		c = r.explicit()
	default:
		c = r.vertices.back(third)
	}
	if third == 0 || third >= 13 {
		r.vertices.push(c)
	}
	return [3]uint32{edge[0], edge[1], c}
}

// apart reads a triangle that shares no recent edge.
func (r *triangleReader) apart(code byte) (t [3]uint32) {
	others := r.table[code]
	if code >= 14 {
		if others = r.byte(); others == 0 {
			r.next = 0
		}
	}
	sources := [3]byte{0, others >> 4, others & 15}
	if code == 15 {
		sources[0] = 15
	}
	for i, source := range sources {
		switch source {
		case 0:
			t[i] = r.fresh()
		case 15:
			t[i] = r.explicit()
		default:
			t[i] = r.vertices.back(source - 1)
		}
	}
	for i, source := range sources {
		if source == 0 || source == 15 {
			r.vertices.push(t[i])
		}
	}
	r.edges.push([2]uint32{t[1], t[0]})
	return t
}

func triangles(dst, src []byte, stride int) bool {
	count, end := len(dst)/stride/3, len(src)-16
	if end < 1+count || src[0] != 0xe1 {
		return false
	}
	r := triangleReader{stream: stream{rest: src[1+count : end]}, table: src[end:]}
	for _, code := range src[1 : 1+count] {
		var t [3]uint32
		if code < 0xf0 {
			t = r.onEdge(code>>4, code&15)
		} else {
			t = r.apart(code & 15)
		}
		r.edges.push([2]uint32{t[2], t[1]})
		r.edges.push([2]uint32{t[0], t[2]})
		for _, index := range t {
			dst = putIndex(dst, stride, index)
		}
	}
	return r.spent()
}

func indices(dst, src []byte, stride int) bool {
	if len(src) < 5 || src[0] != 0xd1 {
		return false
	}
	s := stream{rest: src[1 : len(src)-4]}
	var baselines [2]uint32
	for len(dst) > 0 && !s.broken {
		v := s.varint()
		baselines[v&1] += unzigzag(v >> 1)
		dst = putIndex(dst, stride, baselines[v&1])
	}
	return s.spent()
}

func putIndex(dst []byte, stride int, index uint32) (rest []byte) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(dst, uint16(index))
	} else {
		binary.LittleEndian.PutUint32(dst, index)
	}
	return dst[stride:]
}
