// The gunfight's client as a C library, for the row binding-frame.
package main

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/bindings/c"
	"github.com/afterblow/afterblow/cmd/demo/workload"
)

func init() { c.Register(func([]byte) (*afterblow.Game, error) { return workload.Gunfight(), nil }) }

func main() {}
