package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/pkg/browser"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"github.com/afterblow/afterblow/cmd/demo/internal/page"
	"github.com/afterblow/afterblow/cmd/demo/internal/seat"
)

// PageFlags say where the page is served.
type PageFlags struct {
	HTTP      string `name:"http" default:"127.0.0.1:0" placeholder:"ADDR" help:"The page's address, on loopback. The default is a free port."`
	NoBrowser bool   `help:"Print the page's URL without opening it."`
}

func (f PageFlags) listen() (net.Listener, error) {
	l, err := page.Listen(f.HTTP)
	if err != nil {
		return nil, fmt.Errorf("--http: %w", err)
	}
	return l, nil
}

// show serves the page beside some jobs. It returns the error of the first to
// fail, or nil after an interrupt, once all have stopped.
func (f PageFlags) show(ctx context.Context, l net.Listener, show page.Show, jobs ...func(context.Context) error) error {
	url := "http://" + l.Addr().String() + "/"
	fmt.Println("Open", url, "in a browser. Ctrl-C ends.")
	desktop := runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	if desktop && !f.NoBrowser {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go browser.OpenURL(url) //nolint:errcheck // the URL is on the screen if this fails
	}

	group, running := errgroup.WithContext(ctx)
	for _, job := range append(jobs, func(ctx context.Context) error { return page.Serve(ctx, l, show) }) {
		group.Go(func() error { return job(running) })
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// scoreboard returns a job that prints a seat's board: over itself each second
// on a terminal, and anew every five seconds to anything else.
func scoreboard(s *seat.Seat) func(context.Context) error {
	return func(ctx context.Context) error {
		terminal, every := term.IsTerminal(int(os.Stdout.Fd())), 5*time.Second
		if terminal {
			every = time.Second
		}
		for wait, erase := time.Second, ""; ; wait = every {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(wait):
			}
			board := "\n" + s.Board().String()
			if notice, _, _ := strings.Cut(s.Notice(), "\n"); notice != "" {
				board += fmt.Sprintf("%.79s\n", notice) // a line that wrapped would spoil the erasing
			}
			fmt.Print(erase, board)
			if terminal {
				erase = fmt.Sprintf("\x1b[%dF\x1b[J", strings.Count(board, "\n"))
			}
		}
	}
}
