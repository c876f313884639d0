//go:build !js

package websocket

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	coder "github.com/coder/websocket"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
	"github.com/afterblow/afterblow/transport/quic"
)

func serve(t *testing.T, config Config) (*Listener, string) {
	l, err := NewListener(config)
	if err != nil {
		t.Fatal(err)
	}
	pages := httptest.NewServer(l)
	t.Cleanup(func() { l.Close(); pages.Close() })
	return l, "ws" + strings.TrimPrefix(pages.URL, "http")
}

func pair(t *testing.T, config Config) (client, server transport.Conn) {
	l, url := serve(t, config)
	client, err := Dial(t.Context(), url)
	if err == nil {
		server, err = l.Accept(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return client, server
}

func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("never: " + what)
		}
	}
}

func closedWith(t *testing.T, conn transport.Conn) *transport.CloseError {
	t.Helper()
	until(t, "a close", func() bool { return conn.Err() != nil })
	why, _ := errors.AsType[*transport.CloseError](conn.Err())
	return why
}

func TestEachLaneArrivesAndACloseSaysWhy(t *testing.T) {
	client, server := pair(t, Config{})
	long := strings.Repeat("x", 100_000)
	for how, text := range map[transport.Delivery]string{transport.Ordered: long, transport.Unordered: "u", transport.Latest: "l", transport.Datagram: ""} {
		server.Send(how, []byte(text))
		until(t, "a message", func() bool {
			m, ok := client.Receive()
			return ok && string(m.Data) == text && m.Ordered == (how == transport.Ordered)
		})
	}
	server.Send(transport.Ordered, []byte("last"))
	server.Close(70, "over")
	if why := closedWith(t, client); *why != (transport.CloseError{Code: 70, Reason: "over", Remote: true}) {
		t.Error(why)
	}
	if m, _ := client.Receive(); string(m.Data) != "last" || client.Stats().RTT == 0 {
		t.Errorf("the last message is %q, and the stats %+v", m.Data, client.Stats())
	}
}

func TestLimitsAreThoseOfQUIC(t *testing.T) {
	for want, abuse := range map[transport.Code]func(transport.Conn){
		transport.MessageTooLarge: func(c transport.Conn) { c.Send(transport.Unordered, make([]byte, 50_000)) },
		transport.TooFast: func(c transport.Conn) {
			for range 100 {
				c.Send(transport.Ordered, []byte("x"))
			}
		},
	} {
		client, _ := pair(t, Config{Limits: quic.Limits{MessagesPerSecond: 10}})
		if abuse(client); closedWith(t, client).Code != want {
			t.Errorf("got %v, want code %d", client.Err(), want)
		}
	}
}

func TestMalformedOrSilentPeerIsClosed(t *testing.T) {
	for m, want := range map[string]transport.Code{"": transport.Broken, "\x00": transport.Broken, "\x02\x05": transport.Broken, "\x09x": transport.Broken, "\x01x": transport.TimedOut} {
		l, url := serve(t, Config{Limits: quic.Limits{IdleTimeout: time.Second}})
		raw, _, err := coder.Dial(t.Context(), url, &coder.DialOptions{Subprotocols: []string{subprotocol}})
		if err != nil {
			t.Fatal(err)
		}
		server, _ := l.Accept(t.Context())
		if err := raw.Write(t.Context(), coder.MessageBinary, []byte(m)); err != nil || closedWith(t, server).Code != want {
			t.Errorf("%q: %v, %v", m, err, server.Err())
		}
		_ = raw.CloseNow()
	}
}

func TestOnlyListedPagesMayConnect(t *testing.T) {
	_, url := serve(t, Config{Origins: []string{"https://play.example"}})
	for page, allowed := range map[string]bool{"https://play.example": true, "https://other.example": false, "http://localhost": false} {
		raw, _, err := coder.Dial(t.Context(), url, &coder.DialOptions{Subprotocols: []string{subprotocol}, HTTPHeader: http.Header{"Origin": {page}}})
		if (err == nil) != allowed {
			t.Errorf("%s: %v", page, err)
		} else if allowed {
			_ = raw.CloseNow()
		}
	}
}

// buffered is a socket that takes any amount, as TCP seems to, and can stop delivering.
type buffered struct {
	in, out chan []byte
	stopped *sync.RWMutex
	closed  chan struct{}
}

func (b buffered) write(m []byte) error { b.out <- bytes.Clone(m); return nil }
func (b buffered) close()               { close(b.closed) }

func (b buffered) read() ([]byte, error) {
	select {
	case m := <-b.in:
		for !b.stopped.TryRLock() {
			time.Sleep(time.Millisecond)
		}
		b.stopped.RUnlock()
		return m, nil
	case <-b.closed:
		return nil, net.ErrClosed
	}
}

func TestStaleSnapshotsDoNotQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		down, up, stopped := make(chan []byte, 1000), make(chan []byte, 1000), new(sync.RWMutex)
		server := lane.New(newSession(buffered{up, down, stopped, make(chan struct{})}, time.Minute), lane.ClientLimits)
		client := lane.New(newSession(buffered{down, up, stopped, make(chan struct{})}, time.Minute), lane.ClientLimits)
		var got []byte
		for n := range byte(200) { // 64 a second, of which the link holds up two seconds' worth
			switch n {
			case 20:
				stopped.Lock()
			case 148:
				stopped.Unlock()
			}
			server.Send(transport.Latest, []byte{n})
			time.Sleep(time.Second / 64)
			for m, ok := client.Receive(); ok; m, ok = client.Receive() {
				got = append(got, m.Data[0])
			}
		}
		if stale := slices.DeleteFunc(slices.Clone(got), func(n byte) bool { return n < 20 || n >= 147 }); len(stale) > 9 || got[len(got)-1] != 199 {
			t.Errorf("it was sent %v", got)
		}
		server.Close(transport.Closed, "")
		time.Sleep(5 * time.Second)
	})
}
