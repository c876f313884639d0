package main

import (
	"context"
	"os"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
	"github.com/afterblow/afterblow/server"
)

type kitCommand struct {
	Schema bool `help:"Print the JSON Schema of a kit instead, for an editor."`
}

func (c *kitCommand) Run() error {
	text := arena.Kit()
	if c.Schema {
		text = arena.Loader(arena.Options{}).Schema()
	}
	_, err := os.Stdout.Write(text)
	return err
}

// follow retunes a server with each save of the kit, if there is one, until the context
// ends. It tells of each save: why it changed nothing, or nil.
func (f GameFlags) follow(ctx context.Context, options arena.Options, s *server.Server, saved func(error)) {
	if f.Kit == "" {
		return
	}
	arena.Loader(options).Watch(ctx, f.Kit, func(g *afterblow.Game, err error) {
		if err == nil {
			err = s.Retune(g)
		}
		saved(err)
	})
}
