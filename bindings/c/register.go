// Package c makes a game's client into a C library, for C and C++. A game's main
// calls Register in an init function, and is built with -buildmode=c-shared. Only that
// build needs cgo. docs/clients.md is the manual.
package c

import (
	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/bindings/internal/session"
)

var loader session.Loader

// Register gives the library its game. load runs for each join, with the host's data.
func Register(load func(data []byte) (*afterblow.Game, error)) { loader = load }
