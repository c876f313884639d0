//go:build !js

package webtransport

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/testutils/simnet"
	wt "github.com/quic-go/webtransport-go"

	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
	"github.com/afterblow/afterblow/transport/internal/overquic"
	"github.com/afterblow/afterblow/transport/quic"
)

// rig is a listener on a simulated network, inside a synctest bubble.
type rig struct {
	*quic.Listener
	t      *testing.T
	router simnet.PerfectRouter
	link   *transport.Impairment
	hosts  byte
}

func newRig(t *testing.T, origins ...string) *rig {
	r := &rig{t: t, link: transport.Impair(transport.Link{RTT: 40 * time.Millisecond})}
	browsers, err := NewServer(Config{Origins: origins})
	if err != nil {
		t.Fatal(err)
	}
	if r.Listener, err = quic.Listen("", quic.Config{WebTransport: browsers, PacketConn: r.link.Wrap(r.socket())}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.Close()
		time.Sleep(time.Minute)
	})
	return r
}

func (r *rig) socket() net.PacketConn {
	r.hosts++
	return simnet.NewBlockingSimConn(&net.UDPAddr{IP: net.IPv4(127, 0, 0, r.hosts), Port: 7777}, &r.router)
}

func (r *rig) accept() transport.Conn {
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	conn, err := r.Accept(ctx)
	if err != nil {
		r.t.Fatal(err)
	}
	return conn
}

// page connects as a page from that origin would.
func (r *rig) page(origin string) (transport.Conn, error) {
	endpoint := &quicgo.Transport{Conn: r.socket()}
	r.t.Cleanup(func() { endpoint.Close() })
	var raw *quicgo.Conn
	dialer := wt.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(s tls.ConnectionState) error {
			if fmt.Sprintf("%x", sha256.Sum256(s.PeerCertificates[0].Raw)) != r.Pin() {
				return quic.ErrWrongPin
			}
			return nil
		}},
		DialAddr: func(ctx context.Context, _ string, t *tls.Config, q *quicgo.Config) (_ *quicgo.Conn, err error) {
			raw, err = endpoint.Dial(ctx, r.Addr(), t, q)
			return raw, err
		},
	}
	_, s, err := dialer.Dial(r.t.Context(), "https://"+r.Addr().String(), http.Header{"Origin": {origin}})
	if err != nil {
		return nil, err
	}
	ordered, err := s.OpenStream()
	if err != nil {
		return nil, err
	}
	base, err := overquic.NewBase(raw)
	if err != nil {
		return nil, err
	}
	conn := lane.New(&session{base, s, ordered}, lane.ClientLimits)
	<-conn.Ping()
	return conn, nil
}

func wantCode(t *testing.T, c transport.Conn, code transport.Code) {
	t.Helper()
	if why, ok := errors.AsType[*transport.CloseError](c.Err()); !ok || why.Code != code {
		t.Errorf("Err is %v, want code %d", c.Err(), code)
	}
}

func TestBrowserAndNativeClientsShareAPort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		page, err := r.page("http://localhost:8080")
		if err != nil {
			t.Fatal(err)
		}
		ends := []transport.Conn{page, r.accept()}
		native, err := quic.Dial(t.Context(), r.Addr().String(), quic.DialConfig{Pin: r.Pin(), PacketConn: r.socket()})
		if err != nil {
			t.Fatal(err)
		}
		ends = append(ends, native, r.accept())

		// 500 streams each way, which is past the credit that anyone starts with.
		const each = 250
		var got [4][4]int // by end and delivery
		for turn := range each + 30 {
			for i, c := range ends {
				for how := transport.Ordered; how <= transport.Datagram && turn < each; how++ {
					data := make([]byte, 100+turn%50/49*2000)
					data[0] = byte(how)
					c.Send(how, data)
				}
				for m, ok := c.Receive(); ok; m, ok = c.Receive() {
					got[i][m.Data[0]]++
				}
			}
			time.Sleep(time.Second / 64)
		}
		for i, c := range ends {
			if got[i] != [4]int{each, each, each, each} {
				t.Errorf("end %d received %v (%v)", i, got[i], c.Err())
			}
		}

		page.Send(transport.Ordered, make([]byte, 5000))
		time.Sleep(time.Second)
		wantCode(t, page, transport.MessageTooLarge)
		if native.Err() != nil {
			t.Error(native.Err())
		}
	})
}

func TestSilentBrowserTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		if _, err := r.page("http://127.0.0.1:1"); err != nil {
			t.Fatal(err)
		}
		server := r.accept()
		r.link.SetLink(transport.Link{Loss: 1})
		time.Sleep(12 * time.Second)
		wantCode(t, server, transport.TimedOut)
	})
}

func TestOnlyAllowedOriginsConnect(t *testing.T) {
	for _, c := range []struct {
		allowed []string
		origin  string
		want    bool
	}{
		{nil, "https://example.com", false},
		{nil, "http://localhost.example.com", false},
		{[]string{"*"}, "https://example.com", true},
		{[]string{"HTTPS://Example.com:443/"}, "https://example.com", true},
		{[]string{"https://example.com"}, "http://example.com", false},
		{[]string{"https://example.com"}, "http://localhost", false},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, c.allowed...)
			_, err := r.page(c.origin)
			time.Sleep(time.Second)
			if (err == nil) != c.want || (r.Stats().Failed == 0) != c.want {
				t.Errorf("%q among %q: %v, with %+v", c.origin, c.allowed, err, r.Stats())
			}
		})
	}
	for _, bad := range []string{"", "example.com", "localhost:8080", "https://example.com/play", "https://*.example.com"} {
		if _, err := NewServer(Config{Origins: []string{bad}}); err == nil {
			t.Errorf("origin %q was accepted", bad)
		}
	}
}

func TestProgramsLinkOnlyWhatTheyImport(t *testing.T) {
	for _, c := range []struct{ goos, goarch, pkg, banned string }{
		{"linux", "amd64", "../quic", "webtransport-go"},
		{"linux", "amd64", "../quic", "http3"},
		{"linux", "amd64", "..", "quic-go"},
		{"js", "wasm", ".", "quic-go"},
	} {
		list := exec.Command("go", "list", "-deps", c.pkg)
		list.Env = append(os.Environ(), "GOOS="+c.goos, "GOARCH="+c.goarch)
		if out, err := list.CombinedOutput(); err != nil || strings.Contains(string(out), c.banned) {
			t.Errorf("%+v: %v\n%s", c, err, out)
		}
	}
}
