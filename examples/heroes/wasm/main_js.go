// The heroes' client, for the page. Its data is the server's baked rig, or nothing.
package main

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/anim"
	"github.com/afterblow/afterblow/bindings/wasm"
	"github.com/afterblow/afterblow/examples/heroes/rules"
)

func main() {
	wasm.Serve(func(baked []byte) (*afterblow.Game, error) {
		if len(baked) == 0 {
			return rules.New(), nil
		}
		rig, err := anim.Load(baked)
		return rules.Dressed(rig), err
	})
}
