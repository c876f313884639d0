// Package ts serves a game's client to browsers: the npm package in this folder, and the
// game's WebAssembly. It needs Go and the game's source, and no Node, so it is for a
// developer's own server. A release ships the same files from anywhere.
package ts

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed src
var source embed.FS

// Build compiles a main package that calls wasm.Serve. The handler serves "client.wasm",
// Go's "wasm_exec.js" and, under "src/", the package, whose entry is "src/index.js".
func Build(ctx context.Context, mainPackage string) (http.Handler, error) {
	dir, err := os.MkdirTemp("", "afterblow")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "client.wasm")
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", out, "--", mainPackage)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if text, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building %s for WebAssembly: %w\n%s", mainPackage, err, bytes.TrimSpace(text))
	}
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	site, built := http.NewServeMux(), time.Now()
	for _, path := range []string{out, filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js")} {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		site.HandleFunc("GET /"+filepath.Base(path), func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-cache")
			http.ServeContent(w, r, path, built, bytes.NewReader(content))
		})
	}
	site.Handle("GET /src/", http.FileServerFS(source))
	return site, nil
}
