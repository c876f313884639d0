package batch

import (
	"net"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// outgoing gathers a burst of packets, such as one match's snapshots. It waits
// for no timer, only for the goroutines that are ready to run.
type outgoing struct {
	wake chan struct{}

	mu      sync.Mutex // taken after socket.mu
	headers [slots]mmsghdr
	iovs    [slots]unix.Iovec
	data    [slots * packetSize]byte
	count   int
	used    int // of data
}

// WriteTo counts a packet that cannot be sent as lost, which QUIC recovers from, where
// an error would end the connection.
func (s *socket) WriteTo(data []byte, addr net.Addr) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.fd < 0 {
		return 0, net.ErrClosed
	}
	var to *peer
	for _, to = range s.peers[addr.(*net.UDPAddr).AddrPort()] {
		if addr == &to.addr { // the very value that ReadFrom returned; or else the newest
			break
		}
	}
	if to == nil || len(data) > packetSize {
		s.unsent.Add(1)
		return len(data), nil
	}
	o := &s.out
	o.mu.Lock()
	defer o.mu.Unlock()
	iov, h := &o.iovs[o.count], &o.headers[o.count]
	iov.Base = &o.data[o.used]
	iov.SetLen(copy(o.data[o.used:], data))
	h.Msghdr = unix.Msghdr{Name: (*byte)(unsafe.Pointer(&to.name)), Namelen: to.nameLen, Iov: iov, Control: (*byte)(unsafe.Pointer(&to.source))}
	h.SetIovlen(1)
	h.SetControllen(to.sourceLen)
	o.used += len(data)
	switch o.count++; o.count {
	case 1:
		select {
		case o.wake <- struct{}{}:
		default:
		}
	case slots:
		s.flush()
	}
	return len(data), nil
}

func (s *socket) sendBursts() {
	for range s.out.wake {
		runtime.Gosched()
		s.mu.RLock()
		s.out.mu.Lock()
		s.flush()
		s.out.mu.Unlock()
		s.mu.RUnlock()
	}
}

// flush needs both locks, or socket.mu for writing.
func (s *socket) flush() {
	o := &s.out
	for i := 0; i < o.count; {
		n, _, errno := unix.RawSyscall6(unix.SYS_SENDMMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&o.headers[i])), uintptr(o.count-i), unix.MSG_DONTWAIT, 0, 0)
		if errno != 0 {
			s.unsent.Add(1)
			n = 1 // the first was refused; the others go to other peers
		}
		i += int(n)
	}
	o.count, o.used = 0, 0
}
