// Dojo is the game of docs/second-game.md. Run it in this folder.
package main

import (
	"context"
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/afterblow/afterblow/bindings/ts"
	"github.com/afterblow/afterblow/examples/dojo/game"
	"github.com/afterblow/afterblow/server"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "TCP for the page, and UDP for the game")
	flag.Parse()
	g, err := game.Hosted()
	check(err)
	games, err := server.New(server.Config{Game: g, Open: true})
	check(err)
	_, err = games.StartMatch(server.MatchConfig{})
	check(err)
	listeners, err := ts.Listen(*addr, nil)
	check(err)
	go func() { check(listeners.Serve(games)) }()

	client, err := ts.Build(context.Background(), "./wasm")
	check(err)
	site := http.NewServeMux()
	site.Handle("GET /", http.FileServer(http.Dir("page")))
	site.Handle("GET /afterblow/", http.StripPrefix("/afterblow", client))
	listeners.Mount(site)
	log.Printf("Play at http://%s", *addr)
	check((&http.Server{Addr: *addr, Handler: site, ReadHeaderTimeout: 10 * time.Second}).ListenAndServe())
}
