// The range's client, as a child process.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/bindings/checks/game"
	"github.com/afterblow/afterblow/bindings/child"
)

// build is set by the linker, to tell two builds apart.
var build = "first"

func main() {
	// Neither line may be taken for a reply.
	fmt.Println("printed before Serve")
	logger := log.New(os.Stdout, "", 0)
	child.Serve(func(data []byte) (*afterblow.Game, error) {
		logger.Println("printed by the loader")
		if string(data) == "which build" {
			return nil, errors.New(build)
		}
		return game.New(data)
	})
}
