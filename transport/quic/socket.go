package quic

import (
	"errors"
	"net"
	"sync/atomic"
	"syscall"
)

// sender counts a packet that cannot be sent as lost, which QUIC recovers from. Given
// the error, quic-go would end the connection.
type sender struct {
	// dialling holds until a client's first packet has left, so that a dial with no route fails at once.
	dialling atomic.Bool
	unsent   atomic.Uint64
}

func (s *sender) excuse(err error) error {
	if err == nil {
		s.dialling.Store(false)
	} else if !s.dialling.Load() && !errors.Is(err, net.ErrClosed) {
		s.unsent.Add(1)
		return nil
	}
	return err
}

// plainSocket keeps quic-go from tuning a socket for bulk transfer, and from
// warning on standard error when it cannot have 7 MB of buffer.
type plainSocket struct {
	net.PacketConn
	*sender
}

func (plainSocket) SetReadBuffer(int) error  { return nil }
func (plainSocket) SetWriteBuffer(int) error { return nil }

func (s plainSocket) WriteTo(data []byte, addr net.Addr) (int, error) {
	_, err := s.PacketConn.WriteTo(data, addr)
	return len(data), s.excuse(err)
}

// tunedSocket is a server's unbatched socket, with which quic-go may do all that it can.
type tunedSocket struct {
	*net.UDPConn
	*sender
}

func (s tunedSocket) WriteTo(data []byte, addr net.Addr) (int, error) {
	return plainSocket{s.UDPConn, s.sender}.WriteTo(data, addr)
}

func (s tunedSocket) WriteMsgUDP(data, oob []byte, addr *net.UDPAddr) (n, oobn int, err error) {
	if _, _, err = s.UDPConn.WriteMsgUDP(data, oob, addr); !errors.Is(err, syscall.EIO) { // which turns offload off
		err = s.excuse(err)
	}
	return len(data), len(oob), err
}
