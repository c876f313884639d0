package quic

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/afterblow/afterblow/transport"
)

func TestRealSocketsCarryMessagesAndLeaveNothingBehind(t *testing.T) {
	defer goleak.VerifyNone(t)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for _, period := range []time.Duration{0, -1} {
		l, err := Listen("", Config{BatchPeriod: period})
		if err != nil {
			t.Fatal(err)
		}
		addr := l.Addr().String()
		if _, err := Listen(addr, Config{}); err == nil || !strings.Contains(err.Error(), addr) || strings.Contains(err.Error(), "\n") {
			t.Errorf("on a port in use: %v", err)
		}
		client, err := Dial(ctx, addr, DialConfig{Pin: l.Pin(), Impairment: transport.Impair(transport.Link{RTT: 2 * ms})})
		if err != nil {
			t.Fatal(err)
		}
		server, err := l.Accept(ctx)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Repeat("0123456789", 20_000)
		server.Send(transport.Ordered, []byte(want))
		for client.Err() == nil && ctx.Err() == nil {
			if m, ok := client.Receive(); ok {
				client.Send(transport.Ordered, m.Data[len(m.Data)-4000:])
				client.Close(transport.Closed, "done")
			}
			time.Sleep(ms)
		}
		<-client.(interface{ Done() <-chan struct{} }).Done()
		wantClosed(t, server, transport.Closed, true)
		if m, _ := server.Receive(); string(m.Data) != want[:4000] {
			t.Errorf("the echo has %d bytes", len(m.Data))
		}
		if measured := l.Stats().BatchDelayP99 > 0; measured != (period == 0 && runtime.GOOS == "linux") {
			t.Errorf("with period %v: %+v", period, l.Stats())
		}
		if err := l.Close(); err != nil {
			t.Error(err)
		}
		if l, err = Listen(addr, Config{}); err != nil {
			t.Fatalf("the port was not freed: %v", err)
		}
		l.Close()
	}
}
