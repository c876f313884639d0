package bot

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/afterblow/afterblow/ability"
	"github.com/afterblow/afterblow/client"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/server"
)

var names = [...]string{"Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Rowan", "Willow", "Yew"}

// Name returns a name for the nth bot.
func Name(n int) string { return names[n%len(names)] + " bot" }

// Ticket returns one that no other bot has.
func Ticket(match, audience string) server.Ticket {
	return server.Ticket{Subject: arena.BotSubject + rand.Text(), Match: match, Audience: audience}
}

// Run is a render loop with no renderer. It hands each frame to play, such as
// a Bot's Play, until the connection or the context ends, and returns why. It closes the client.
func Run(ctx context.Context, c *client.Client, fps int, play func(*client.Frame) ability.Input) error {
	defer c.Close()
	ticker := time.NewTicker(time.Second / time.Duration(fps))
	defer ticker.Stop()
	var in ability.Input
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		f, err := c.Frame(in, client.View{})
		if err != nil {
			return err
		}
		in = play(f)
	}
}
