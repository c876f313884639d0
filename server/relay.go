package server

import (
	"context"
	"log/slog"
	"sync"
)

// maxQueuedLogs bounds what a match holds for a log that has stopped taking lines.
const maxQueuedLogs = 1024

// relay is a log handler that a tick can call, since another goroutine writes.
type relay struct {
	slog.Handler
	queue *logQueue
}

type logQueue struct {
	mu      sync.Mutex
	lines   []logLine // the first is being written
	writing sync.Mutex
}

type logLine struct {
	to     slog.Handler
	record slog.Record
}

func (r relay) WithAttrs(a []slog.Attr) slog.Handler { return relay{r.Handler.WithAttrs(a), r.queue} }
func (r relay) WithGroup(name string) slog.Handler   { return relay{r.Handler.WithGroup(name), r.queue} }

func (r relay) Handle(_ context.Context, record slog.Record) error {
	q := r.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.lines) < maxQueuedLogs {
		if q.lines = append(q.lines, logLine{r.Handler, record.Clone()}); len(q.lines) == 1 {
			go q.flush()
		}
	}
	return nil
}

// flush returns once the queue is empty.
func (q *logQueue) flush() {
	q.writing.Lock()
	defer q.writing.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.lines) > 0 {
		line := q.lines[0]
		q.mu.Unlock()
		_ = line.to.Handle(context.Background(), line.record)
		q.mu.Lock()
		q.lines = q.lines[1:]
	}
}
