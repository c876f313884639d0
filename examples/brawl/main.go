// Brawl is a top-down game for browsers. This program builds its client for
// WebAssembly, serves the page, and runs one match.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/afterblow/afterblow/bindings/ts"
	"github.com/afterblow/afterblow/examples/brawl/rules"
	"github.com/afterblow/afterblow/server"
)

const maxWalruses = 12

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "where to listen: TCP for the page, and UDP for the game")
	origins := flag.String("origins", "", "pages that may connect, with commas between (default: those on loopback)")
	walruses := flag.Int("walruses", 2, fmt.Sprintf("how many walruses, from 0 to %d", maxWalruses))
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q; see -help", flag.Arg(0))
	}
	if *walruses < 0 || *walruses > maxWalruses {
		log.Fatalf("-walruses is %d, and must be from 0 to %d", *walruses, maxWalruses)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, *addr, strings.FieldsFunc(*origins, func(r rune) bool { return r == ',' }), *walruses); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, addr string, origins []string, walruses int) error {
	tcp, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another -addr", err)
	}
	defer tcp.Close()
	listeners, err := ts.Listen(addr, origins)
	if err != nil {
		return err
	}
	defer listeners.Close()
	games, err := server.New(server.Config{Game: rules.Game(walruses), Open: true})
	if err != nil {
		return err
	}
	defer games.Close()
	match, err := games.StartMatch(server.MatchConfig{})
	if err != nil {
		return err
	}

	fmt.Println("Building the browser's client…")
	site, err := newSite(ctx, listeners)
	if err != nil {
		return err
	}
	pages := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second}
	defer pages.Close()
	failed := make(chan error, 2)
	go func() { failed <- listeners.Serve(games) }()
	go func() { failed <- pages.Serve(tcp) }()
	fmt.Printf("Play at http://%s/?name=Ann\nEach window is a player. Ctrl-C stops the server.\n", strings.NewReplacer("[::]", "localhost", "0.0.0.0", "localhost").Replace(tcp.Addr().String()))

	select {
	case <-ctx.Done():
		return nil
	case <-match.Done():
		return match.Err()
	case err := <-failed:
		return err
	}
}
