//go:build !linux

package child

import "os"

// widen does nothing: only Linux lets a pipe grow.
func widen(*os.File, int) {}
