// The range's client, as WebAssembly.
package main

import (
	"github.com/afterblow/afterblow/bindings/checks/game"
	"github.com/afterblow/afterblow/bindings/wasm"
)

func main() { wasm.Serve(game.New) }
