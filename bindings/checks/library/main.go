// The range's client, as a C library.
package main

import (
	"github.com/afterblow/afterblow/bindings/c"
	"github.com/afterblow/afterblow/bindings/checks/game"
)

func init() { c.Register(game.New) }

func main() {}
