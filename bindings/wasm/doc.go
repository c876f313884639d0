// Package wasm makes a game's client into WebAssembly, for the npm package in bindings/ts.
// A game's main calls Serve, and is built with GOOS=js GOARCH=wasm. docs/clients.md is the manual.
package wasm
