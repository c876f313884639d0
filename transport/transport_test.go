package transport_test

import (
	"errors"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/afterblow/afterblow/transport"
)

func TestPipeKeepsOrderAcrossGoroutines(t *testing.T) {
	a, b := transport.Pipe()
	go func() {
		for i := range 5000 {
			a.Send(transport.Ordered, []byte{byte(i)})
		}
		a.Close(transport.Closed, "")
	}()
	count := 0
	for open := true; open; {
		open = b.Err() == nil
		for m, ok := b.Receive(); ok; m, ok = b.Receive() {
			if m.Data[0] != byte(count) {
				t.Fatalf("message %d holds %d", count, m.Data[0])
			}
			count++
		}
	}
	if count != 5000 {
		t.Errorf("%d messages arrived", count)
	}
}

func TestUnreadPipeIsBounded(t *testing.T) {
	a, _ := transport.Pipe()
	data := make([]byte, 1<<20)
	for range 10 {
		a.Send(transport.Latest, data)
	}
	if a.Err() != nil {
		t.Fatal(a.Err())
	}
	for range 5 {
		a.Send(transport.Ordered, data)
	}
	if why, ok := errors.AsType[*transport.CloseError](a.Err()); !ok || why.Code != transport.TooSlow {
		t.Errorf("Err is %v", a.Err())
	}
}

func TestImpairmentAppliesItsLinkBothWays(t *testing.T) {
	const ms = time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		var router simnet.PerfectRouter
		im := transport.Impair(transport.Link{})
		near := im.Wrap(simnet.NewBlockingSimConn(&net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1}, &router))
		far := simnet.NewBlockingSimConn(&net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 2}, &router)
		defer near.Close()
		defer far.Close()
		for _, c := range []struct {
			link        transport.Link
			least, most int           // arrivals, of 500 packets of 100 B
			last        time.Duration // to within 5 ms
		}{
			{transport.Link{RTT: 100 * ms}, 500, 500, 50 * ms},
			{transport.Link{RTT: 100 * ms, Jitter: 40 * ms, Loss: 0.5}, 190, 310, 70 * ms},
			{transport.Link{Duplicate: 1}, 1000, 1000, 0},
			{transport.Link{BytesPerSecond: 50_000}, 250, 252, 500 * ms},
		} {
			im.SetLink(c.link)
			for _, way := range [][2]net.PacketConn{{near, far}, {far, near}} {
				start := time.Now()
				go func() {
					for range 500 {
						_, _ = way[0].WriteTo(make([]byte, 100), way[1].LocalAddr())
					}
				}()
				_ = way[1].SetReadDeadline(start.Add(time.Second))
				count, last := 0, time.Duration(0)
				for ; ; count++ {
					if _, _, err := way[1].ReadFrom(make([]byte, 100)); err != nil {
						if way[1] == near && !errors.Is(err, os.ErrDeadlineExceeded) {
							t.Error(err)
						}
						break
					}
					last = time.Since(start)
				}
				if count < c.least || count > c.most || (last-c.last).Abs() > 5*ms {
					t.Errorf("%+v: %d arrived, the last after %v", c.link, count, last)
				}
			}
		}
	})
}
