package replication

import "math/bits"

// Remembered is how many snapshots back a window, and so a peer, reaches.
const Remembered = 128

// window is a set of recent snapshots. Bit i stands for the one sent i sends ago.
// As an array it would not be kept in registers.
type window struct{ low, high uint64 }

func only(age int) window { return window{1, 0}.older(age) }

// older returns the set as it is some sends later.
func (w window) older(sends int) window {
	n := uint(sends) // a shift by 64 or more, which a wrapped count is, gives zero
	return window{w.low << n, w.high<<n | w.low>>(64-n) | w.low<<(n-64)}
}

// since returns the 64 snapshots from an age back, with that one as bit zero.
func (w window) since(age int) uint64 {
	n := uint(age)
	return w.low>>n | w.high<<(64-n) | w.high>>(n-64)
}

// aged is older(1), for the hot loop.
func (w window) aged() window { return window{w.low << 1, w.high<<1 | w.low>>63} }

func (w window) or(o window) window  { return window{w.low | o.low, w.high | o.high} }
func (w window) and(o window) window { return window{w.low & o.low, w.high & o.high} }

func (w window) has(age int) bool { return w.and(only(age)) != window{} }

// newest returns the age of the newest snapshot in the set, or Remembered.
func (w window) newest() int {
	if w.low != 0 {
		return bits.TrailingZeros64(w.low)
	}
	return 64 + bits.TrailingZeros64(w.high)
}

// from returns every snapshot that is at least so old.
func from(age int) window { return window{1<<64 - 1, 1<<64 - 1}.older(age) }
