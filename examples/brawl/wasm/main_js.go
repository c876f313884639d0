// Brawl's client, for the page.
package main

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/bindings/wasm"
	"github.com/afterblow/afterblow/examples/brawl/rules"
)

func main() { wasm.Serve(func([]byte) (*afterblow.Game, error) { return rules.Game(0), nil }) }
