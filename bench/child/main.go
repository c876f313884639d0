// The bench's scenes as a child process, for the host in C#.
package main

import (
	"github.com/afterblow/afterblow/bench/scenes"
	"github.com/afterblow/afterblow/bindings/child"
)

func main() { child.Serve(scenes.Load) }
