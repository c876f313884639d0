// Package prefetch asks the processor for memory that is about to be used.
//
// A server sleeps between ticks, or runs other matches, so a tick finds little of its
// state in the cache. Work that comes upon it piece by piece waits for each miss in turn,
// where a short loop that asks for every piece has many in flight at once. To follow
// pointers, use one loop for each level.
package prefetch

import "unsafe"

// Value asks for a value. It does nothing for nil.
func Value[T any](p *T) {
	if p != nil {
		lines(unsafe.Pointer(p), unsafe.Sizeof(*p))
	}
}

// Slice asks for the elements of a slice.
func Slice[T any](s []T) {
	if len(s) > 0 {
		lines(unsafe.Pointer(&s[0]), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}
