package navmesh

import "math"

// heap has its least entry first.
type heap []entry

// entry is the bits of a key that is not negative, which sort as it does, above an index.
type entry uint64

func (e entry) key() float32 { return math.Float32frombits(uint32(e >> 32)) }

func (h *heap) push(key float32, index int32) {
	e := entry(math.Float32bits(key))<<32 | entry(uint32(index))
	*h = append(*h, e)
	all, i := *h, len(*h)-1
	for ; i > 0 && all[(i-1)/2] > e; i = (i - 1) / 2 {
		all[i] = all[(i-1)/2]
	}
	all[i] = e
}

func (h *heap) pop() (index int32) {
	all, n := *h, len(*h)-1
	least, last, i := all[0], all[n], 0
	for child := 1; child < n; child = 2*i + 1 {
		var second int
		if all[child+1] < all[child] { // the last entry is still there to be read
			second = 1
		}
		if child += second; all[child] >= last {
			break
		}
		all[i], i = all[child], child
	}
	all[i], *h = last, all[:n]
	return int32(least)
}
