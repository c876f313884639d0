//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/afterblow/afterblow/internal/test/browser"
)

// TestMain lets a test run the server as a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("BRAWL_TEST_IS_THE_COMMAND") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// launch starts the server as the README does for a proxy, and returns its page's address.
func launch(t *testing.T, origin string) (*os.Process, *url.URL) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-addr", "127.0.0.1:0", "-walruses", "0", "-origins", origin)
	cmd.Env, cmd.Stderr = append(os.Environ(), "BRAWL_TEST_IS_THE_COMMAND=1"), t.Output()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if rest, ok := strings.CutPrefix(lines.Text(), "Play at http://"); ok {
			host, _, _ := strings.Cut(rest, "/")
			return cmd.Process, &url.URL{Scheme: "http", Host: host}
		}
	}
	t.Fatal("the server printed no address")
	return nil, nil
}

func TestBehindAnHTTPSProxyThePagePlaysAndSaysWhyItCannot(t *testing.T) {
	browser.Find(t)
	var backend atomic.Pointer[url.URL]
	var fault atomic.Pointer[http.ServeMux]
	fault.Store(http.NewServeMux())
	pass := &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(backend.Load())
		r.Out.Host = r.In.Host
	}}
	proxy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h, pattern := fault.Load().Handler(r); pattern != "" {
			h.ServeHTTP(w, r)
		} else {
			pass.ServeHTTP(w, r)
		}
	}))
	proxy.Config.ErrorLog = pass.ErrorLog
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	p := browser.Open(t, "about:blank")
	p.Resize(width, height)
	p.Call(proto.NetworkEnable{})
	p.Call(proto.NetworkSetCacheDisabled{CacheDisabled: true})
	p.Call(proto.SecuritySetIgnoreCertificateErrors{Ignore: true}) // the proxy's is httptest's own
	p.Prepare(`if (location.search.includes("socket")) delete window.WebTransport`)

	const shuttingDown = `^the server is shutting down. Reload to play.$`
	for i, c := range []struct {
		route  string
		signal syscall.Signal
		words  string
	}{
		{"udp", syscall.SIGTERM, shuttingDown},
		{"socket", syscall.SIGINT, shuttingDown},
		{"socket", syscall.SIGKILL, `^the server does not answer. Reload to play.$`},
	} {
		server, at := launch(t, proxy.URL)
		if backend.Store(at); i == 0 {
			failDownloads(p, proxy.URL, &fault)
		}
		p.Navigate(fmt.Sprint(proxy.URL, "/?name=", c.route, i))
		p.WaitText("#scores", c.route)
		if net := p.Text("#net"); strings.Contains(net, "WebSocket") != (c.route == "socket") {
			t.Errorf("by %s, the page says %q", c.route, net)
		}
		if err := server.Signal(c.signal); err != nil {
			t.Fatal(err)
		}
		p.WaitText("#status", c.words)
	}
}

// failDownloads has each of the page's files go missing, and the client's break off.
func failDownloads(p *browser.Page, site string, fault *atomic.Pointer[http.ServeMux]) {
	fail := func(path string, h http.HandlerFunc) {
		mux := http.NewServeMux()
		mux.Handle(path, h)
		fault.Store(mux)
		p.Navigate(site)
		p.WaitText("#status", `^The game did not load: .+ Reload to try again.$`)
	}
	for _, path := range []string{"/afterblow/client.wasm", "/afterblow/wasm_exec.js", "/afterblow/src/index.js", "/rules.json", "/main.js"} {
		fail(path, http.NotFound)
	}
	fail("/afterblow/client.wasm", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/wasm")
		w.Header().Set("Content-Length", "1000000")
		_, _ = io.WriteString(w, "\x00asm\x01\x00\x00\x00")
	})
	fault.Store(http.NewServeMux())
}
