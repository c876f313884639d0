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
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t}
		killed := &routed{PacketConn: r.socket()}
		old, client, _ := join(t, r.socket(), killed)
		time.Sleep(100 * ms)
		killed.gone.Store(true)
		l, err := Listen("", Config{PacketConn: simnet.NewBlockingSimConn(old.Addr().(*net.UDPAddr), &r.router)})
		if err != nil {
			t.Fatal(err)
		}
		defer l.Close()
		client.Send(transport.Latest, make([]byte, 20))
		time.Sleep(100 * ms)
		wantClosed(t, client, transport.Broken, true)
	})
}
