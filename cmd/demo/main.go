// Command demo is Afterblow's arena: a match to play, to serve and to measure.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type commands struct {
	Play   playCommand   `cmd:"" default:"withargs" help:"Host a match with bots, and play it in a browser. This is the default."`
	Join   joinCommand   `cmd:"" help:"Play on a server or through a lobby, in a browser."`
	Replay replayCommand `cmd:"" help:"Watch a recording in a browser."`
	Serve  serveCommand  `cmd:"" help:"Host matches for other processes to join."`
	Lobby  lobbyCommand  `cmd:"" help:"Queue players, start their matches and log the results."`
	Bots   botsCommand   `cmd:"" help:"Join a server or a lobby with bots."`
	Ticket ticketCommand `cmd:"" help:"Print a join ticket, as a matchmaker would."`
	Kit    kitCommand    `cmd:"" help:"Print the arena's kit: its abilities, effects and their numbers."`
	Sim    simCommand    `cmd:"" help:"Run a match of bots on a bad link, and report how well the two sides agreed."`
}

// hurry ends at a second signal, where a command's own context ends at the first.
type hurry struct{ context.Context }

func main() {
	now, stopNow := context.WithCancel(context.Background())
	ctx, stop := context.WithCancel(now)
	k := kong.Parse(&commands{}, kong.Name("demo"), kong.Description("Afterblow's arena."),
		kong.DefaultEnvars("AFTERBLOW"), kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(hurry{now}))
	signals, ended := make(chan os.Signal, 2), make(chan error, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() { ended <- k.Run() }()
	go func() {
		<-signals
		stop()
		<-signals
		stopNow()
		time.Sleep(2 * time.Second) // at most, for a server's goodbyes to get out
		ended <- nil
	}()
	if err := <-ended; now.Err() == nil {
		k.FatalIfErrorf(err)
	} else {
		k.Fatalf("stopped at once by a second signal")
	}
}
