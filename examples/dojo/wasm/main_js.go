// Dojo's client, for the page.
package main

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/bindings/wasm"
	"github.com/afterblow/afterblow/examples/dojo/game"
)

func main() { wasm.Serve(func([]byte) (*afterblow.Game, error) { return game.New() }) }
