package main

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/afterblow/afterblow/bindings/ts"
	"github.com/afterblow/afterblow/examples/brawl/rules"
)

//go:embed page
var page embed.FS

// newSite serves the page, the client, and where to find the game.
func newSite(ctx context.Context, game *ts.Listeners) (http.Handler, error) {
	client, err := ts.Build(ctx, "./wasm")
	if err != nil {
		return nil, fmt.Errorf("the client needs Go, and Brawl's folder as the present one: %w", err)
	}
	files, err := fs.Sub(page, "page")
	site := http.NewServeMux()
	site.Handle("GET /", http.FileServerFS(files))
	site.Handle("GET /afterblow/", http.StripPrefix("/afterblow", client))
	site.HandleFunc("GET /rules.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]float32{
			"floe": rules.FloeRadius, "hole": rules.HoleRadius, "penguin": rules.PenguinRadius, "walrus": rules.WalrusRadius,
			"leastReach": rules.Rush{}.Reach(), "mostReach": rules.Rush{Level: 1}.Reach(), "fishToWin": rules.FishToWin,
			"maxShout": rules.MaxShout, "won": float32(rules.Won), "slam": float32(rules.Slam), "throw": float32(rules.Throw),
		})
	})
	game.Mount(site)
	return site, err
}
