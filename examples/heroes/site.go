package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/bindings/ts"
)

// newSite builds and serves the page, the client and, if there is one, the character.
func newSite(ctx context.Context, character string, rig *anim.Rig) (*http.ServeMux, error) {
	steps := [][]string{{"ci", "--no-audit", "--no-fund"}, {"run", "build"}}
	if _, err := os.Stat("web/node_modules"); err == nil {
		steps = steps[1:]
	}
	for _, step := range steps {
		npm := exec.CommandContext(ctx, "npm", step...)
		npm.Dir = "web"
		if text, err := npm.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("the page needs Node's npm, and examples/heroes as the present folder: %w\n%s", err, bytes.TrimSpace(text))
		}
	}
	client, err := ts.Build(ctx, "./wasm")
	if err != nil {
		return nil, err
	}
	var baked []byte
	site := http.NewServeMux()
	if rig != nil {
		if baked, err = rig.MarshalBinary(); err != nil {
			return nil, err
		}
		site.HandleFunc("GET /model/{name...}", func(w http.ResponseWriter, r *http.Request) { serveModel(w, r, character) })
	}
	site.HandleFunc("GET /rig", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(baked) })
	site.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "web/index.html") })
	site.Handle("GET /dist/", http.FileServer(http.Dir("web")))
	site.Handle("GET /afterblow/", http.StripPrefix("/afterblow", client))
	return site, nil
}

// serveModel serves a glTF file as "model/", and the buffers and pictures in its folder.
func serveModel(w http.ResponseWriter, r *http.Request, model string) {
	switch name := r.PathValue("name"); {
	case name == "":
		http.ServeFile(w, r, model)
	case slices.Contains([]string{".bin", ".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(path.Ext(name))):
		http.ServeFileFS(w, r, os.DirFS(filepath.Dir(model)), name)
	default:
		http.NotFound(w, r)
	}
}
