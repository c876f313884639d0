package page

import (
	"net"
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/afterblow/afterblow/cmd/demo/internal/inspector"
	"github.com/afterblow/afterblow/cmd/demo/internal/screen"
)

// blank is a show with nothing in it.
type blank struct{}

func (blank) Setup() Setup                    { return Setup{Mode: "local"} }
func (blank) Answer(*Request) *screen.Frame   { return &screen.Frame{Serial: 7} }
func (blank) Leave()                          {}
func (blank) Inspector() *inspector.Inspector { return nil }

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// serve returns the URL of a show, which is served until the test ends.
func serve(t *testing.T, show Show) string {
	l := must[net.Listener](t)(Listen("127.0.0.1:0"))
	done := make(chan error)
	go func() { done <- Serve(t.Context(), l, show) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return "http://" + l.Addr().String()
}

func TestPageListensOnlyOnLoopback(t *testing.T) {
	for addr, allowed := range map[string]bool{"127.0.0.1:0": true, "localhost:0": true, ":0": false, "0.0.0.0:0": false, "[::]:0": false, "8080": false} {
		l, err := Listen(addr)
		if err == nil {
			l.Close()
		}
		if (err == nil) != allowed {
			t.Errorf("%q: %v", addr, err)
		}
	}
}

func TestPageRefusesOtherOriginsAndHosts(t *testing.T) {
	url := serve(t, blank{})
	// Every request goes to url. Only its headers name another host.
	for _, c := range []struct {
		host, origin string
		allowed      bool
	}{
		{"", "", true},
		{"", url, true},
		{"localhost:9000", "http://localhost:9000", true},
		{"", "http://site.example", false},
		{"", "http://127.0.0.1:1", false},
		{"", "null", false},
		{"site.example", "", false},
		{"site.example", "http://site.example", false},
		{"127.0.0.1.site.example", "", false},
	} {
		get := must[*http.Request](t)(http.NewRequest(http.MethodGet, url, nil))
		if get.Host = c.host; c.origin != "" {
			get.Header.Set("Origin", c.origin)
		}
		response := must[*http.Response](t)(http.DefaultClient.Do(get))
		response.Body.Close()
		conn, _, err := websocket.Dial(t.Context(), url+"/socket", &websocket.DialOptions{Host: c.host, HTTPHeader: get.Header})
		if err == nil {
			_ = conn.CloseNow()
		}
		if (response.StatusCode == http.StatusOK) != c.allowed || (err == nil) != c.allowed {
			t.Errorf("%+v: the page answered %s, and the socket %v", c, response.Status, err)
		}
	}
}

func TestNewestPageTakesOver(t *testing.T) {
	url := serve(t, blank{})
	open := func() *websocket.Conn {
		conn, _, err := websocket.Dial(t.Context(), url+"/socket", nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.CloseNow() })
		conn.SetReadLimit(1 << 20)
		var greeting Reply
		if err := wsjson.Read(t.Context(), conn, &greeting); err != nil || greeting.Setup.Mode != "local" {
			t.Fatal(greeting, err)
		}
		return conn
	}
	first, second := open(), open()
	var got Reply
	if err := wsjson.Read(t.Context(), first, &got); err != nil || got.End == nil || !got.End.Reload {
		t.Errorf("the first page read %+v, %v", got, err)
	}
	if err := wsjson.Write(t.Context(), second, Request{Draw: true}); err != nil {
		t.Fatal(err)
	}
	if err := wsjson.Read(t.Context(), second, &got); err != nil || got.Frame.Serial != 7 {
		t.Errorf("the second page read %+v, %v", got.Frame, err)
	}
}
