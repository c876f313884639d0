package quic

import (
	"errors"
	"net"
	"testing"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/afterblow/afterblow/transport"
)

const (
	ms       = time.Millisecond
	interval = time.Second / 64
)

// rig is a listener on a simulated network, for use inside a synctest bubble,
// which fails a test that leaves a goroutine behind.
type rig struct {
	*Listener
	t      *testing.T
	router simnet.PerfectRouter
	hosts  byte
}

func newRig(t *testing.T, config Config) *rig {
	t.Helper()
	r := &rig{t: t}
	config.PacketConn = r.socket()
	var err error
	if r.Listener, err = Listen("", config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.Close()
		time.Sleep(time.Minute) // clients that did not hear time out
	})
	return r
}

func (r *rig) socket() net.PacketConn {
	r.hosts++
	return simnet.NewBlockingSimConn(&net.UDPAddr{IP: net.IPv4(127, 0, 0, r.hosts), Port: 7777}, &r.router)
}

func (r *rig) dial(config DialConfig) (transport.Conn, error) {
	config.PacketConn = r.socket()
	return Dial(r.t.Context(), r.Addr().String(), config)
}

// connect makes its handshake without loss, which could make it time out.
func (r *rig) connect(link transport.Link) (client, server transport.Conn, im *transport.Impairment) {
	r.t.Helper()
	im = transport.Impair(transport.Link{RTT: link.RTT})
	client, err := r.dial(DialConfig{Pin: r.Pin(), Impairment: im})
	if err != nil {
		r.t.Fatal(err)
	}
	if server, err = r.Accept(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
	im.SetLink(link)
	return client, server, im
}

func drain(c transport.Conn) (messages []string) {
	for m, ok := c.Receive(); ok; m, ok = c.Receive() {
		messages = append(messages, string(m.Data))
	}
	return messages
}

func wantClosed(t *testing.T, c transport.Conn, code transport.Code, remote bool) (reason string) {
	t.Helper()
	closed, ok := errors.AsType[*transport.CloseError](c.Err())
	if !ok || closed.Code != code || closed.Remote != remote {
		t.Fatalf("Err is %#v, want code %d and Remote %v", c.Err(), code, remote)
	}
	return closed.Reason
}
