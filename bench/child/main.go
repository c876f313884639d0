// The gunfight's client as a child process, for the row child-frame.
package main

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/bindings/child"
	"github.com/afterblow/afterblow/cmd/demo/workload"
)

func main() { child.Serve(func([]byte) (*afterblow.Game, error) { return workload.Gunfight(), nil }) }
