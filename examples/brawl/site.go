//go:build !js

package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/afterblow/afterblow/transport/quic"
)

//go:embed page/index.html
var page embed.FS

// newSite serves the page, the client, and where to find the game.
func newSite(ctx context.Context, game *quic.Listener) (http.Handler, error) {
	wasm, loader, err := buildClient(ctx)
	if err != nil {
		return nil, fmt.Errorf("building the client, which needs Go and Brawl's folder as the present one: %w", err)
	}
	site, built := http.NewServeMux(), time.Now()
	site.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/index.html") })
	for name, content := range map[string][]byte{"brawl.wasm": wasm, "wasm_exec.js": loader} {
		site.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-cache")
			http.ServeContent(w, r, name, built, bytes.NewReader(content))
		})
	}
	site.HandleFunc("GET /server.json", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		host := (&url.URL{Host: r.Host}).Hostname()
		_ = json.NewEncoder(w).Encode(map[string]string{"addr": reachable(game.Addr(), host), "pin": game.Pins()})
	})
	return site, nil
}

// reachable returns an address to dial: host stands in for "every interface".
func reachable(addr net.Addr, host string) string {
	ip, port, _ := net.SplitHostPort(addr.String())
	if net.ParseIP(ip).IsUnspecified() {
		return net.JoinHostPort(host, port)
	}
	return addr.String()
}

// buildClient compiles package web, and finds the script that this Go's
// programs need to run in a page.
func buildClient(ctx context.Context) (wasm, loader []byte, err error) {
	dir, err := os.MkdirTemp("", "brawl")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "brawl.wasm")
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", out, "./web")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if text, err := build.CombinedOutput(); err != nil {
		return nil, nil, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(text))
	}
	if wasm, err = os.ReadFile(out); err != nil {
		return nil, nil, err
	}
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, nil, err
	}
	loader, err = os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	return wasm, loader, err
}
