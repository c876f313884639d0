package pose

import (
	"math"
	"unsafe"
)

// A packed table holds each channel of each joint as 16 bits across the range that it has in
// the clip. Where a part of the transform is still in all of a block's joints, it holds none.
const (
	// levels is how many steps lie either side of a range's middle.
	levels = math.MaxInt16
	// whole is the sum of the weights of two frames, as integers. It is negative because
	// an int16 holds -32768 and not 32768.
	whole = math.MinInt16
	// stillSlack is the share of a part's size within which a channel counts as still.
	// Exporters leave noise in every key.
	stillSlack = 4e-6
	// dust is the size under which a rotation or a translation counts as zero. The products
	// of such noise are subnormal, and take Intel processors over a hundred cycles each.
	dust = 1e-8
)

// Most clips scale nothing, and mixing one such with another is no work.
const still, unscaled = -1, -2

// parts lists the first channel of each part, and the end of the last.
var parts = [...]int{rotation, translation, scale, len(Block{})}

// ranges says how to read one block from a packed frame. A value is middle, plus step times
// the weighted sum of two frames' numbers.
type ranges struct {
	middle, step Block
	// starts has, for each part, where its numbers begin in a frame, or else still or unscaled.
	starts [len(parts) - 1]int32
	_      [5]int32 // so that no row straddles two cache lines
}

const rangesBytes = int(unsafe.Sizeof(ranges{}))

// place returns where a joint's number lies among those of a part with so many channels.
// Channels go in pairs, four joints at a time, which is how AVX2 interleaves two frames.
func place(channel, channels, lane int) int {
	if channel^1 >= channels {
		return channel*Width + lane
	}
	return channel&^1*Width + lane&4*2 + channel&1*4 + lane&3
}

// Pack makes the table about two fifths of its size. A value moves by up to 1/131,068 of its
// channel's range in the clip. Frames is then nil, and Frame must not be called.
func (t *Table) Pack() {
	t.ranges = make([]ranges, t.blocks)
	for n := range t.ranges {
		for part := range t.ranges[n].starts {
			if t.ranges[n].starts[part] = still; t.measure(n, parts[part], parts[part+1]) {
				t.ranges[n].starts[part] = int32(t.stride)
				t.stride += (parts[part+1] - parts[part]) * Width
			}
		}
		t.ranges[n].spotUnscaled(t.Frame(0)[n:])
	}
	t.numbers = make([]int16, t.stride*len(t.Times))
	for k := range t.Times {
		for n := range t.ranges {
			t.ranges[n].write(t.numbers[k*t.stride:], &t.Frame(k)[n])
		}
	}
	t.Frames = nil
}

// measure finds the ranges of some of a block's channels, and reports whether any moves.
func (t *Table) measure(n, first, end int) (moves bool) {
	r, low, high := &t.ranges[n], t.Frame(0)[n], t.Frame(0)[n]
	for i := range Width {
		size := float32(0.01)
		for c := first; c < end; c++ {
			for k := range t.Times {
				v := t.Frames[k*t.blocks+n][c][i]
				low[c][i], high[c][i], size = min(low[c][i], v), max(high[c][i], v), max(size, v, -v)
			}
		}
		for c := first; c < end; c++ {
			r.middle[c][i] = t.Frame(0)[n][c][i]
			if span := high[c][i] - low[c][i]; span > stillSlack*size {
				r.middle[c][i], r.step[c][i], moves = low[c][i]+float32(span/2), span/(2*levels*whole), true
			}
			if v := r.middle[c][i]; c < scale && max(v, -v) < dust {
				r.middle[c][i] = 0
			}
		}
	}
	return moves
}

func (r *ranges) spotUnscaled(first []Block) {
	if r.starts[2] != still {
		return
	}
	for i := range Width {
		padding := Get(first, i) == Transform{} // a joint's rotation is never zero
		for _, lanes := range r.middle[scale:] {
			if off := lanes[i] - 1; max(off, -off) > stillSlack && !padding {
				return
			}
		}
	}
	r.starts[2], r.middle[scale], r.middle[scale+1], r.middle[scale+2] = unscaled, everyJoint, everyJoint, everyJoint
}

func (r *ranges) write(frame []int16, b *Block) {
	for part, start := range r.starts {
		first, channels := parts[part], parts[part+1]-parts[part]
		for c := first; c < first+channels; c++ {
			for i, step := range r.step[c] {
				if step != 0 {
					steps := math.Round(float64((b[c][i] - r.middle[c][i]) / (step * whole)))
					frame[int(start)+place(c-first, channels, i)] = int16(min(max(steps, -levels), levels))
				}
			}
		}
	}
}

// frameWeights returns the weights of two frames, the fraction t of the way from one to the other.
func frameWeights(t float32) [2]int16 {
	to := int32(float32(t*whole) - 0.5)
	return [2]int16{int16(whole - to), int16(to)}
}

// sample reads one block of a packed input.
func (in *Input) sample(n int, out *Block) {
	r, wa, wb := &in.ranges[n], int32(in.weights[0]), int32(in.weights[1])
	*out = r.middle
	for part, start := range r.starts {
		if start < 0 {
			continue
		}
		first, channels := parts[part], parts[part+1]-parts[part]
		for c := range channels {
			for half := 0; half < Width; half += 4 {
				at := int(start) + place(c, channels, half)
				a, b := (*[4]int16)(in.from[at:]), (*[4]int16)(in.to[at:])
				v, step := (*[4]float32)(out[first+c][half:]), (*[4]float32)(r.step[first+c][half:])
				for i := range 4 {
					v[i] += float32(float32(int32(a[i])*wa+int32(b[i])*wb) * step[i])
				}
			}
		}
	}
}
