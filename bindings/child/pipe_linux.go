package child

import (
	"os"

	"golang.org/x/sys/unix"
)

// widen asks that a pipe hold some bytes, up to the 1 MiB that Linux grants by default. If it
// is refused, long replies are only slower.
func widen(pipe *os.File, size int) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, min(size, 1<<20)) })
	}
}
