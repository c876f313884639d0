package batch

import (
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	slots      = 64   // packets per system call
	packetSize = 1500 // more than quic-go reads or writes
	maxPeers   = 1 << 14
	maxSources = 4 // of our addresses that one remote address is known to write to
)

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	unix.Msghdr
	n uint32
}

// slot holds one packet, and all that its header points to.
type slot struct {
	iov     unix.Iovec
	name    unix.RawSockaddrInet6 // or an Inet4
	control [10]uint64            // a timestamp and a packet info, aligned
	data    [packetSize]byte
}

// peer is a remote address and the one of ours that it wrote to, made once so that a packet allocates nothing.
type peer struct {
	addr    net.UDPAddr
	name    unix.RawSockaddrInet6
	nameLen uint32
	// source is the control message that answers from the address that the
	// peer wrote to, which on a host with several need not be the default.
	source    [5]uint64
	sourceLen int
}

// socket implements net.PacketConn for one reader and any number of writers. It
// can write only to an address that ReadFrom has returned.
//
// Its descriptor is kept out of Go's poller, which would wake a thread for each
// packet even with no goroutine waiting. Its system calls never block, so they
// bypass the scheduler too.
type socket struct {
	local    net.Addr
	delays   *Delays
	schedule *Schedule
	timer    *time.Timer // the reader's
	deadline atomic.Pointer[time.Time]
	wake     chan struct{} // makes the reader look up

	mu    sync.RWMutex
	fd    int                        // negative once closed
	peers map[netip.AddrPort][]*peer // oldest first

	headers     [slots]mmsghdr
	slots       [slots]slot
	next, count int
	drained     time.Time

	out    outgoing
	unsent atomic.Uint64
}

func batched(conn *net.UDPConn, schedule *Schedule, delays *Delays) (net.PacketConn, error) {
	defer conn.Close()
	s := &socket{local: conn.LocalAddr(), delays: delays, wake: make(chan struct{}, 1), peers: map[netip.AddrPort][]*peer{}}
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	var failed error
	err = raw.Control(func(fd uintptr) {
		if failed = setOptions(int(fd), s.local.(*net.UDPAddr).IP); failed == nil {
			s.fd, failed = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0)
		}
	})
	if err = errors.Join(err, failed); err != nil {
		return nil, &net.OpError{Op: "listen", Net: "udp", Addr: s.local, Err: err}
	}
	for i := range s.slots {
		sl, h := &s.slots[i], &s.headers[i]
		sl.iov.Base = &sl.data[0]
		sl.iov.SetLen(packetSize)
		h.Iov, h.Name, h.Control = &sl.iov, (*byte)(unsafe.Pointer(&sl.name)), (*byte)(unsafe.Pointer(&sl.control))
		h.SetIovlen(1)
		s.rearm(i)
	}
	s.schedule, s.timer = schedule, time.NewTimer(schedule.Period)
	s.out.wake = make(chan struct{}, 1)
	go s.sendBursts()
	return s, nil
}

func setOptions(fd int, ip net.IP) error {
	err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1)
	switch {
	case err != nil || !ip.IsUnspecified():
		return err
	case ip.To4() != nil:
		return unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
	default: // also covers IPv4 on a socket for both
		return unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
	}
}

// rearm restores the lengths that the kernel overwrote.
func (s *socket) rearm(i int) {
	s.headers[i].Namelen = unix.SizeofSockaddrInet6
	s.headers[i].SetControllen(int(unsafe.Sizeof(s.slots[i].control)))
}

func (s *socket) ReadFrom(buf []byte) (int, net.Addr, error) {
	for s.next == s.count {
		if t := s.deadline.Load(); t != nil && !time.Now().Before(*t) {
			return 0, nil, os.ErrDeadlineExceeded
		}
		if s.count < slots { // otherwise more may be waiting
			s.timer.Reset(s.schedule.wait(time.Now()))
			select {
			case <-s.timer.C:
			case <-s.wake:
			}
		}
		if err := s.drain(); err != nil {
			return 0, nil, err
		}
	}
	i := s.next
	s.next++
	from := s.inspect(&s.headers[i], &s.slots[i])
	s.rearm(i)
	return copy(buf, s.slots[i].data[:s.headers[i].n]), &from.addr, nil
}

func (s *socket) drain() error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.next, s.count = 0, 0
	if s.fd < 0 {
		return net.ErrClosed
	}
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&s.headers)), slots, unix.MSG_DONTWAIT, 0, 0)
	switch errno {
	case 0:
		s.count, s.drained = int(n), time.Now()
	case unix.EAGAIN, unix.EINTR, unix.ENOMEM:
	default:
		return os.NewSyscallError("recvmmsg", errno)
	}
	return nil
}

// inspect records a packet's wait and returns its sender.
func (s *socket) inspect(h *mmsghdr, sl *slot) *peer {
	var source [5]uint64
	var sourceLen int
	control := unsafe.Slice(h.Control, h.Controllen)
	for len(control) >= unix.SizeofCmsghdr {
		header, body, rest, err := unix.ParseOneSocketControlMessage(control)
		switch {
		case err != nil:
		case header.Level == unix.SOL_SOCKET:
			s.delays.add(s.drained.Sub(time.Unix((*unix.Timespec)(unsafe.Pointer(&body[0])).Unix())))
		default:
			sourceLen = copy(unsafe.Slice((*byte)(unsafe.Pointer(&source)), unsafe.Sizeof(source)), control[:header.Len])
			// Leave the choice of interface to the routing table.
			if info := unsafe.Add(unsafe.Pointer(&source), unix.CmsgLen(0)); header.Level == unix.IPPROTO_IP {
				(*unix.Inet4Pktinfo)(info).Ifindex = 0
			} else {
				(*unix.Inet6Pktinfo)(info).Ifindex = 0
			}
		}
		control = rest
	}
	key := addrPort(&sl.name)
	known := s.peers[key] // only this goroutine writes the map
	for _, from := range known {
		if from.source == source {
			return from
		}
	}
	from := &peer{addr: *net.UDPAddrFromAddrPort(key), name: sl.name, nameLen: h.Namelen, source: source, sourceLen: sourceLen}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.peers) >= maxPeers {
		clear(s.peers) // the live ones are back with their next packet
	}
	s.peers[key] = append(known[max(len(known)+1-maxSources, 0):], from)
	return from
}

func addrPort(name *unix.RawSockaddrInet6) netip.AddrPort {
	port := binary.BigEndian.Uint16((*[2]byte)(unsafe.Pointer(&name.Port))[:])
	if name.Family == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(name)).Addr), port)
	}
	ip := netip.AddrFrom16(name.Addr)
	if name.Scope_id != 0 {
		ip = ip.WithZone(strconv.FormatUint(uint64(name.Scope_id), 10))
	}
	return netip.AddrPortFrom(ip, port)
}

func (s *socket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	s.flush()
	close(s.out.wake)
	err := unix.Close(s.fd)
	s.fd = -1
	s.wakeReader()
	return err
}

func (s *socket) wakeReader() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *socket) LocalAddr() net.Addr              { return s.local }
func (s *socket) SetDeadline(t time.Time) error    { return s.SetReadDeadline(t) }
func (s *socket) SetWriteDeadline(time.Time) error { return nil }

func (s *socket) SetReadDeadline(t time.Time) error {
	if t.IsZero() {
		s.deadline.Store(nil)
	} else {
		s.deadline.Store(&t)
	}
	s.wakeReader()
	return nil
}

// SetReadBuffer and SetWriteBuffer are how quic-go asks for larger buffers. The
// kernel grants what its settings allow.
func (s *socket) SetReadBuffer(n int) error  { return s.setOption(unix.SO_RCVBUF, n) }
func (s *socket) SetWriteBuffer(n int) error { return s.setOption(unix.SO_SNDBUF, n) }

func (s *socket) setOption(option, value int) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, option, value)
}

// Health implements [Reporter].
func (s *socket) Health() Health {
	s.mu.RLock()
	defer s.mu.RUnlock()
	read, _ := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
	write, _ := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_SNDBUF)
	return Health{ReadBuffer: read / 2, WriteBuffer: write / 2, Unsent: s.unsent.Load()} // the kernel doubles what it grants
}
