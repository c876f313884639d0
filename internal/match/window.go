package match

import "math/bits"

// windowSize is how many snapshots a window remembers.
const windowSize = 128

// window is a set of recent snapshots. Bit i stands for the one sent i sends ago.
type window [2]uint64

func only(age int) window { return window{1, 0}.older(age) }

// older returns the set as it is some sends later.
func (w window) older(sends int) window {
	n := uint(sends) // a shift by 64 or more, which a wrapped count is, gives zero
	return window{w[0] << n, w[1]<<n | w[0]>>(64-n) | w[0]<<(n-64)}
}

// aged is older(1), for the hot loop.
func (w window) aged() window { return window{w[0] << 1, w[1]<<1 | w[0]>>63} }

func (w window) or(o window) window  { return window{w[0] | o[0], w[1] | o[1]} }
func (w window) and(o window) window { return window{w[0] & o[0], w[1] & o[1]} }

func (w window) has(age int) bool {
	return uint(age) < windowSize && w[age/64]&(1<<(age%64)) != 0
}

// newest returns the age of the newest snapshot in the set, or windowSize.
func (w window) newest() int {
	if w[0] != 0 {
		return bits.TrailingZeros64(w[0])
	}
	return 64 + bits.TrailingZeros64(w[1])
}

// from returns every snapshot that is at least so old.
func from(age int) window { return window{1<<64 - 1, 1<<64 - 1}.older(age) }
