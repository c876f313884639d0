package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/bindings/ts"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/examples/heroes/bot"
	"github.com/afterblow/afterblow/examples/heroes/rules"
	"github.com/afterblow/afterblow/importer"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/transport"
)

func serve(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("serve", flag.ContinueOnError)
	addr := flags.String("addr", "127.0.0.1:8080", "where to listen: TCP for the page, and UDP for the game")
	origins := flags.String("origins", "", "pages that may connect, with commas between (default: those on loopback)")
	character, bots := flags.String("character", "", "a glTF `file` for every hero (default: a generated figure)"), flags.Int("bots", 11, "how many, up to 12")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if flags.NArg() > 0 || *bots < 0 || *bots > 12 {
		return errors.New("serve takes only flags, and --bots from 0 to 12")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	tcp, err := net.Listen("tcp", *addr)
	if err != nil {
		return fmt.Errorf("%w; choose another --addr", err)
	}
	fmt.Fprintln(out, "Building the browser's client…")
	return host(ctx, tcp, strings.FieldsFunc(*origins, func(r rune) bool { return r == ',' }), *character, *bots, func(*server.Match) {
		fmt.Fprintf(out, "Play at http://%s/\nCtrl-C stops the server.\n", tcp.Addr())
	})
}

// host runs a match and its site until the context ends.
func host(ctx context.Context, tcp net.Listener, origins []string, character string, bots int, ready func(*server.Match)) error {
	defer tcp.Close()
	var rig *anim.Rig
	if character != "" {
		draft, err := importer.Guess(character)
		if err != nil {
			return err
		}
		rig = draft.Rig
	}
	site, err := newSite(ctx, character, rig)
	if err != nil {
		return err
	}
	listeners, err := ts.Listen(tcp.Addr().String(), origins)
	if err != nil {
		return err
	}
	defer listeners.Close()
	listeners.Mount(site)
	game := rules.Dressed(rig)
	games, err := server.New(server.Config{Game: game, Open: true})
	if err != nil {
		return err
	}
	defer games.Close()
	match, err := games.StartMatch(server.MatchConfig{})
	if err != nil {
		return err
	}
	failed := make(chan error, 2+bots)
	for i := range bots {
		go func() { failed <- playBot(games, game, i) }()
	}
	pages := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second}
	defer pages.Close()
	go func() { failed <- listeners.Serve(games) }()
	go func() { failed <- pages.Serve(tcp) }()
	ready(match)
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	}
}

func playBot(games *server.Server, game *afterblow.Game, number int) error {
	near, far := transport.Pipe()
	go games.ServeConn(far)
	c, err := client.New(near, client.Config{Game: game, Name: fmt.Sprint("Bot ", number+1)})
	var f *client.Frame
	for b, in := bot.New(uint64(number)), (ability.Input{}); err == nil; time.Sleep(time.Second / 60) {
		f, err = c.Frame(in, client.View{})
		in = b.Play(f)
	}
	return err
}
