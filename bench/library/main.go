// The bench's scenes as a C library, for peers/frame.c.
package main

import (
	"github.com/afterblow/afterblow/bench/scenes"
	"github.com/afterblow/afterblow/bindings/c"
)

func init() { c.Register(scenes.Load) }

func main() {}
