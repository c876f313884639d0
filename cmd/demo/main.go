// Command demo is Afterblow's arena: a match to play, to serve and to measure.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"
)

type commands struct {
	Sim simCommand `cmd:"" help:"Run a match of bots on a bad link, and report how well the two sides agreed."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	k := kong.Parse(&commands{}, kong.Name("demo"), kong.Description("Afterblow's arena."), kong.BindTo(ctx, (*context.Context)(nil)))
	k.FatalIfErrorf(k.Run())
}
