// Package long keeps "go test ./..." short, and in need of nothing but Go.
package long

import (
	"os"
	"testing"
)

// Test skips a test that takes a browser or most of a minute, unless AFTERBLOW_LONG is set.
func Test(t testing.TB) {
	t.Helper()
	if os.Getenv("AFTERBLOW_LONG") == "" {
		t.Skip("set AFTERBLOW_LONG=1 to run it")
	}
}
