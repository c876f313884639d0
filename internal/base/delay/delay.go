// Package delay waits between tries.
package delay

import (
	"context"
	"time"
)

// Sleep waits for some time, and reports whether the context outlasted that.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
