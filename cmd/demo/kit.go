package main

import (
	"os"

	"github.com/afterblow/afterblow/cmd/demo/internal/arena"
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
