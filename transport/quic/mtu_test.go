package quic

import (
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/afterblow/afterblow/transport"
)

// narrow drops what would have to be fragmented at an MTU of 1280.
type narrow struct {
	net.PacketConn
	headers int
}

func (n narrow) WriteTo(data []byte, addr net.Addr) (int, error) {
	if len(data)+n.headers > 1280 {
		return len(data), nil
	}
	return n.PacketConn.WriteTo(data, addr)
}

func TestPacketsFitAnMTUOf1280(t *testing.T) {
	for headers, ip := range map[int]net.IP{20 + 8: net.IPv4(127, 0, 0, 1), 40 + 8: net.IPv6loopback} {
		synctest.Test(t, func(t *testing.T) {
			var router simnet.PerfectRouter
			socket := func(port int) narrow {
				return narrow{simnet.NewBlockingSimConn(&net.UDPAddr{IP: ip, Port: port}, &router), headers}
			}
			_, client, server := join(t, socket(1), socket(2))
			client.Send(transport.Ordered, make([]byte, 4000))
			server.Send(transport.Datagram, make([]byte, 1230))
			time.Sleep(time.Second)
			if up, down := len(drain(server)), len(drain(client)); up != 1 || down != 1 {
				t.Errorf("%d messages went up and %d down", up, down)
			}
		})
	}
}
