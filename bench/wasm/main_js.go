// The bench's scenes as WebAssembly, for peers/frame.js.
package main

import (
	"github.com/afterblow/afterblow/bench/scenes"
	"github.com/afterblow/afterblow/bindings/wasm"
)

func main() { wasm.Serve(scenes.Load) }
