// Package child makes a game's client into a program that the C# package runs as a child
// process, since Go and .NET cannot share one. A game's main calls Serve. It needs no cgo.
// docs/clients.md is the manual.
package child

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/afterblow/afterblow"
)

// Serve runs one client for the host that started this program, and exits when that closes
// it or has gone. load runs once, with the host's data. What the game prints to os.Stdout
// goes to standard error.
func Serve(load func(data []byte) (*afterblow.Game, error)) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr, "This program is a game's client, which the game starts by itself.")
		os.Exit(2)
	}
	// The file is changed in place, for the sake of loggers that already point to it.
	replies := *os.Stdout
	*os.Stdout = *os.Stderr
	signal.Ignore(os.Interrupt) // Ctrl-C reaches the host too, and is for it to act on
	requests := &watchedInput{from: bufio.NewReader(os.Stdin)}
	go func() {
		requests.awaitEnd()
		os.Exit(0)
	}()
	if err := answer(load, requests, &replies); err != nil && err != io.EOF { //nolint:errorlint // Read returns it bare
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// watchedInput lets a second goroutine see that the host has gone, while the first is stuck
// in the game's code. Reading everything on the second would cost each frame a wake-up.
type watchedInput struct {
	mu   sync.Mutex
	from *bufio.Reader
}

func (w *watchedInput) Read(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.from.Read(p)
}

func (w *watchedInput) awaitEnd() {
	for err := error(nil); err == nil; {
		time.Sleep(time.Second)
		w.mu.Lock()
		_, err = w.from.Peek(1)
		w.mu.Unlock()
	}
}
