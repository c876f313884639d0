//go:build (amd64 || arm64) && !purego

package prefetch

import "unsafe"

// lines asks for each cache line of some bytes, and waits for none.
//
//go:noescape
func lines(p unsafe.Pointer, size uintptr)
