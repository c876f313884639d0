package quic

import (
	"net"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/afterblow/afterblow/transport"
)

func TestClientsHearAtOnceOfARestartedServer(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a secret that outlasts a generated certificate")
	}
	for name, c := range map[string]struct {
		down, within time.Duration
		message      []byte
	}{
		"sending":             {0, 100 * ms, make([]byte, 20)},
		"idle":                {0, 1100 * ms, nil},
		"idle through a wait": {5 * time.Second, 600 * ms, nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := &rig{t: t}
				killed := &routed{PacketConn: r.socket()}
				old, client, _ := join(t, r.socket(), killed)
				time.Sleep(100 * ms)
				killed.gone.Store(true)
				time.Sleep(c.down)
				l, err := Listen("", Config{PacketConn: simnet.NewBlockingSimConn(old.Addr().(*net.UDPAddr), &r.router)})
				if err != nil {
					t.Fatal(err)
				}
				defer l.Close()
				if c.message != nil {
					client.Send(transport.Latest, c.message)
				}
				time.Sleep(c.within)
				wantClosed(t, client, transport.Broken, true)
			})
		})
	}
}
