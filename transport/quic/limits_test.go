package quic

import (
	"context"
	"errors"
	"math"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
)

func TestClientPastALimitIsClosedWithItsCode(t *testing.T) {
	for name, c := range map[string]struct {
		limits      Limits
		how         transport.Delivery
		count, size int
		want        transport.Code
	}{
		"large ordered":  {Limits{}, transport.Ordered, 1, 4097, transport.MessageTooLarge},
		"large stream":   {Limits{}, transport.Unordered, 1, 1 << 20, transport.MessageTooLarge},
		"large datagram": {Limits{MessageSize: 500}, transport.Datagram, 1, 501, transport.MessageTooLarge},
		"many messages":  {Limits{}, transport.Ordered, 2000, 1, transport.TooFast},
		"many bytes":     {Limits{}, transport.Unordered, 200, 4096, transport.TooFast},
		"unread input":   {Limits{}, transport.Ordered, 70, 4096, transport.TooFast},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, Config{Limits: c.limits})
				client, server, _ := r.connect(transport.Link{RTT: 10 * ms})
				bystander, _, _ := r.connect(transport.Link{})
				for range c.count {
					client.Send(c.how, make([]byte, c.size))
				}
				time.Sleep(time.Second)
				wantClosed(t, server, c.want, false)
				wantClosed(t, client, c.want, true)
				if bystander.Err() != nil {
					t.Error(bystander.Err())
				}
			})
		})
	}
}

func TestBurstAfterATwoSecondStallIsWithinTheLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server, _ := newRig(t, Config{}).connect(transport.Link{RTT: 10 * ms})
		client.Send(transport.Ordered, make([]byte, 4096))
		for range 2 * 128 {
			client.Send(transport.Ordered, make([]byte, 50))
			client.Send(transport.Unordered, make([]byte, 450))
		}
		time.Sleep(time.Second)
		if got := len(drain(server)); got != 513 || server.Err() != nil {
			t.Errorf("%d arrived (%v)", got, server.Err())
		}
	})
}

func TestClientThatTakesNoOutputIsClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, server, _ := newRig(t, Config{Limits: Limits{QueuedOutput: 100_000}}).connect(transport.Link{Loss: 1})
		for range 1000 {
			server.Send(transport.Latest, make([]byte, 2000))
			time.Sleep(5 * ms)
		}
		if server.Err() != nil {
			t.Fatalf("stale snapshots piled up: %v", server.Err())
		}
		for range 101 {
			server.Send(transport.Ordered, make([]byte, 1000))
		}
		wantClosed(t, server, transport.TooSlow, false)
	})
}

// dialBare completes QUIC's handshake and leaves the rest to the test.
func (r *rig) dialBare() *quicgo.Conn {
	endpoint := &quicgo.Transport{Conn: r.socket()}
	r.t.Cleanup(func() { endpoint.Close() })
	tlsConfig, err := clientTLS("", DialConfig{Pin: r.Pin()})
	if err != nil {
		r.t.Fatal(err)
	}
	conn, err := endpoint.Dial(r.t.Context(), r.Addr(), tlsConfig, quicConfig(lane.ClientLimits, time.Minute, r.Addr()))
	if err != nil {
		r.t.Fatal(err)
	}
	return conn
}

func TestBadStreamsCloseTheirSender(t *testing.T) {
	for name, c := range map[string]struct {
		count  int
		data   string
		finish bool
		want   transport.Code
	}{
		"never finished":  {257, "\x08h", false, transport.TooManyStreams},
		"holding much":    {70, "\x80\x80\x01" + strings.Repeat("x", 4000), false, transport.TooFast},
		"empty, and many": {2000, "", true, transport.TooFast},
		"cut short":       {1, "\x08h", true, transport.Broken},
		"with a ping":     {1, "\x04a\x02", true, transport.Broken},
		"idle, and many":  {257 + lane.KeptStreams, "\x04a", false, transport.TooManyStreams},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, Config{})
				conn := r.dialBare()
				ordered, _ := conn.OpenStream()
				_, _ = ordered.Write([]byte{2}) // a ping
				server, err := r.Accept(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				for range c.count {
					stream, err := conn.OpenUniStreamSync(t.Context())
					if err != nil {
						break
					}
					_, _ = stream.Write([]byte(c.data))
					if c.finish {
						stream.Close()
					}
					time.Sleep(50 * time.Microsecond)
				}
				time.Sleep(3 * time.Second)
				wantClosed(t, server, c.want, false)
				if why, ok := errors.AsType[*quicgo.ApplicationError](context.Cause(conn.Context())); !ok || transport.Code(why.ErrorCode) != c.want {
					t.Errorf("the client saw %v", context.Cause(conn.Context()))
				}
			})
		})
	}
}

func TestHandshakesPastTheLimitAreRefusedAndCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Config{Limits: Limits{PendingHandshakes: 2}})
		for range 3 {
			r.connect(transport.Link{}) // an accepted connection holds no place
		}
		r.dialBare()
		r.dialBare()
		if _, err := r.dial(DialConfig{Pin: r.Pin()}); err == nil {
			t.Error("a third pending handshake was let in")
		}
		time.Sleep(handshakeTimeout + time.Second)
		if stats := r.Stats(); stats.Refused == 0 || stats.Failed != 2 {
			t.Errorf("%+v", stats)
		}
		r.connect(transport.Link{})
	})
}

func TestClosingTheListenerTellsItsClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Config{})
		open, _, _ := r.connect(transport.Link{RTT: 100 * ms})
		told, server, _ := r.connect(transport.Link{RTT: 100 * ms})
		server.Close(70, "shutting down")
		if err := r.Close(); err != nil {
			t.Error(err)
		}
		wantClosed(t, open, transport.Closed, true)
		wantClosed(t, told, 70, true)
		if _, err := r.Accept(t.Context()); !errors.Is(err, net.ErrClosed) {
			t.Errorf("Accept returned %v", err)
		}
	})
}

// This one is on the real clock: quic-go's is negative in a bubble, and has room to spare.
func TestLongestIdleTimeoutNeverComes(t *testing.T) {
	l, err := Listen("", Config{Limits: Limits{IdleTimeout: math.MaxInt64}})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	client, err := Dial(ctx, l.Addr().String(), DialConfig{Pin: l.Pin(), IdleTimeout: math.MaxInt64})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close(transport.Closed, "")
	server, err := l.Accept(ctx)
	if err != nil {
		t.Fatal(err)
	}
	time.Sleep(100 * ms)
	if err := errors.Join(client.Err(), server.Err()); err != nil {
		t.Error(err)
	}
}
