// Package nettest holds only tests: those that need a match and its clients
// together, with the link between them in view.
package nettest
