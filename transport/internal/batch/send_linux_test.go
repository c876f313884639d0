package batch

import (
	"net"
	"net/netip"
	"testing"

	"golang.org/x/sys/unix"
)

// Loopback never fills a UDP socket's buffer, so this fills a Unix socket's.
func TestASendThatMeetsAFullBufferIsCounted(t *testing.T) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer unix.Close(pair[1])
	to := &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1}
	s := &socket{fd: pair[0], peers: map[netip.AddrPort][]*peer{to.AddrPort(): {{}}}, out: outgoing{wake: make(chan struct{}, 1)}}
	_ = s.SetWriteBuffer(1)
	const sent = 100
	buf := make([]byte, 1000)
	for range sent {
		_, _ = s.WriteTo(buf, to)
	}
	s.Close()
	var arrived uint64
	for ; arrived < sent; arrived++ {
		if n, _, _ := unix.Recvfrom(pair[1], buf, unix.MSG_DONTWAIT); n <= 0 {
			break
		}
	}
	if unsent := s.Health().Unsent; arrived == 0 || unsent == 0 || arrived+unsent != sent {
		t.Errorf("%d arrived, and %d were counted as unsent", arrived, unsent)
	}
}
