package server

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Reason is why a match ended.
type Reason string

// The reasons.
const (
	// Finished is an end by systems.World.End or [Match.End].
	Finished Reason = "finished"
	// Abandoned is a match that was empty for its EmptyTimeout.
	Abandoned Reason = "abandoned"
	// Crashed is a panic in the game's code, or a match that was stuck at a drain's deadline.
	Crashed Reason = "crashed"
	// Shutdown is an end by a drain, or by [Server.Close].
	Shutdown Reason = "shutdown"
)

// Reasons lists every Reason.
func Reasons() []Reason { return []Reason{Finished, Abandoned, Crashed, Shutdown} }

// Result is how a match ended.
type Result struct {
	// Match is the ID.
	Match  string
	Reason Reason
	// Value is what the game last gave to afterblow.SetResult, or nil.
	Value any
}

// Wait returns the match's result once it has ended. An error is the context's, and
// is never returned for a match that has a result.
func (m *Match) Wait(ctx context.Context) (Result, error) {
	select {
	case <-m.concluded:
	case <-ctx.Done():
	}
	select {
	case <-m.concluded:
		return m.result, nil
	default:
		return Result{}, ctx.Err()
	}
}

// conclude counts only once, since a match that was given up as stuck may yet finish.
func (m *Match) conclude(reason Reason, value any) {
	m.concluding.Do(func() {
		m.result = Result{m.id, reason, value}
		m.server.mu.Lock()
		m.server.ended[reason]++
		m.server.mu.Unlock()
		close(m.concluded)
		defer func() {
			if value := recover(); value != nil {
				m.log.Error("OnResult panicked", "panic", fmt.Sprint(value), "stack", string(debug.Stack()))
			}
		}()
		if hook := m.server.config.OnResult; hook != nil {
			hook(m.result)
		}
	})
}
