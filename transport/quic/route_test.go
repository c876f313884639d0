package quic

import (
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/afterblow/afterblow/transport"
)

// routed is a socket whose sends fail while its route is gone.
type routed struct {
	net.PacketConn
	gone atomic.Bool
}

func (r *routed) WriteTo(data []byte, addr net.Addr) (int, error) {
	if r.gone.Load() {
		return 0, syscall.ENETUNREACH
	}
	return r.PacketConn.WriteTo(data, addr)
}

// join connects over the sockets given.
func join(t *testing.T, near, far net.PacketConn) (l *Listener, client, server transport.Conn) {
	t.Helper()
	l, err := Listen("", Config{PacketConn: far})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		l.Close()
		time.Sleep(time.Minute)
	})
	if client, err = Dial(t.Context(), l.Addr().String(), DialConfig{Pin: l.Pin(), PacketConn: near}); err != nil {
		t.Fatal(err)
	}
	if server, err = l.Accept(t.Context()); err != nil {
		t.Fatal(err)
	}
	return l, client, server
}

func TestARouteThatGoesForAWhileCountsAsLoss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t}
		near, far := &routed{PacketConn: r.socket()}, &routed{PacketConn: r.socket()}
		l, client, server := join(t, near, far)
		for socket, ends := range map[*routed][2]transport.Conn{near: {client, server}, far: {server, client}} {
			socket.gone.Store(true)
			ends[0].Send(transport.Ordered, []byte("hi"))
			time.Sleep(2 * time.Second)
			socket.gone.Store(false)
			time.Sleep(4 * time.Second)
			if got := drain(ends[1]); !slices.Equal(got, []string{"hi"}) || ends[0].Err() != nil {
				t.Errorf("got %q, and the sender has %v", got, ends[0].Err())
			}
		}
		none := &routed{PacketConn: r.socket()}
		none.gone.Store(true)
		if _, err := Dial(t.Context(), l.Addr().String(), DialConfig{Pin: l.Pin(), PacketConn: none}); err == nil || !strings.Contains(err.Error(), syscall.ENETUNREACH.Error()) {
			t.Errorf("a dial that never had a route: %v", err)
		}
	})
}

func TestAnUnbatchedServerCountsAFailedSendAsLoss(t *testing.T) {
	l, err := Listen("", Config{BatchPeriod: -1})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	socket, to := l.endpoint.Conn.(quicgo.OOBCapablePacketConn), l.Addr().(*net.UDPAddr)
	tooLarge := make([]byte, 1<<16)
	_, plain := socket.WriteTo(tooLarge, to)
	if _, _, err := socket.WriteMsgUDP(tooLarge, nil, to); err != nil || plain != nil || l.Stats().Unsent != 2 {
		t.Error(plain, err, l.Stats())
	}
}
