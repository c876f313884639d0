// Package netns tests a client and a server on two hosts of a real Linux network. Each test
// makes a pair of network namespaces, joined by a veth and to nothing else, which end with it.
// The tests need AFTERBLOW_LONG, iproute2 and nsenter, and are skipped where namespaces cannot be made.
package netns
