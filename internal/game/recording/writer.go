package recording

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// Up to this much waits for the disk. Past either, new blocks are dropped.
	backlogBytes  = 32 << 20
	backlogBlocks = 1024
	// patience is how long Close waits for a disk that takes nothing.
	patience = 10 * time.Second
	// syncEvery bounds what the crash of a whole machine loses.
	syncEvery = time.Second
)

// ErrSlow is record.ErrSlow.
var ErrSlow = errors.New("the disk is too slow")

// Writer records one match.
type Writer struct {
	// mu lets Close run beside the match. It is never held while writing.
	mu sync.Mutex
	capture
	closed  bool
	lost    int // ticks
	retunes []retune

	out  io.Writer
	file *os.File // out, if it is ours to sync and close
	log  *slog.Logger

	queue   chan block
	spare   chan []byte
	waiting atomic.Int64 // bytes in queue
	written atomic.Int64 // blocks
	failure atomic.Pointer[error]
	done    chan struct{}
	close   func() error
}

type block struct {
	head     Head
	contents []byte
	// retunes go before it.
	retunes []retune
}

// NewWriter returns a writer to out, which is file if that is not nil.
func NewWriter(out io.Writer, file *os.File) *Writer {
	w := &Writer{
		out: out, file: file, done: make(chan struct{}),
		queue: make(chan block, backlogBlocks+1), spare: make(chan []byte, 4), // the last block always fits
	}
	w.close = sync.OnceValue(w.finish)
	return w
}

func (w *Writer) recording() bool { return !w.closed && w.failure.Load() == nil }

// fail stops the recording, and logs the first reason.
func (w *Writer) fail(err error) {
	if w.failure.CompareAndSwap(nil, &err) {
		w.log.Error("the recording has failed, and the match goes on without it", "error", err)
	}
}

func tooLarge(contents []byte) error {
	if len(contents) > MaxBlock {
		return fmt.Errorf("it takes %d MB, and the limit is %d", len(contents)>>20, MaxBlock>>20)
	}
	return nil
}

// seal hands the open block to the disk's goroutine, or drops it.
func (w *Writer) seal(last bool) {
	contents := w.open.data
	switch err := errors.Join(w.open.err, tooLarge(contents)); {
	case err != nil:
		w.fail(fmt.Errorf("the play from tick %d does not fit: %w", w.head.First, err))
	case !last && (len(w.queue) >= backlogBlocks || w.waiting.Load() >= backlogBytes):
		if w.lost == 0 {
			w.log.Warn("the disk is too slow for the recording, which will have gaps", "tick", w.head.First)
		}
		w.lost += int(w.head.Last - w.head.First)
	default:
		w.waiting.Add(int64(cap(contents)))
		w.queue <- block{w.head, contents, w.retunes}
		w.retunes = nil
		select {
		case contents = <-w.spare:
		default:
			contents = make([]byte, 0, len(contents)+len(contents)/2)
		}
	}
	w.open = coder{data: contents[:0], guessed: w.open.guessed}
}

// drain is the disk's goroutine.
func (w *Writer) drain(describe func() ([]byte, error)) {
	defer close(w.done)
	err := w.writeAll(describe)
	if w.file != nil {
		err = errors.Join(err, w.file.Close())
	}
	if err != nil {
		w.fail(err)
	}
}

func (w *Writer) writeAll(describe func() ([]byte, error)) error {
	schema, err := describe()
	if err = errors.Join(err, tooLarge(schema)); err != nil {
		return fmt.Errorf("the game's schema, rigs and level do not fit: %w", err)
	}
	packer := NewPacker()
	if err := w.write(packer.Append(append([]byte(Magic), Version), Head{Kind: SchemaBlock}, schema), false); err != nil {
		return err
	}
	var packed []byte
	synced := time.Now()
	var revisions Revisions
	for b := range w.queue {
		packed = packed[:0]
		for _, t := range b.retunes {
			contents, err := revisions.encode(t)
			if err = errors.Join(err, tooLarge(contents)); err != nil {
				return fmt.Errorf("the game's revisions do not fit: %w", err)
			}
			packed = packer.Append(packed, Head{Kind: RevisionBlock, First: t.tick, Last: t.tick}, contents)
		}
		packed = packer.Append(packed, b.head, b.contents)
		w.waiting.Add(-int64(cap(b.contents)))
		select {
		case w.spare <- b.contents:
		default:
		}
		due := time.Since(synced) >= syncEvery
		if due {
			synced = time.Now()
		}
		if err := w.write(packed, due); err != nil {
			return err
		}
	}
	if w.failure.Load() != nil {
		return nil // with no end, the file says that it was cut short
	}
	return w.write(packer.Append(packed[:0], Head{Kind: EndBlock}, nil), true)
}

func (w *Writer) write(data []byte, sync bool) error {
	_, err := w.out.Write(data)
	if err == nil && sync && w.file != nil {
		err = w.file.Sync()
	}
	w.written.Add(1)
	return err
}

// Close is record.Writer.Close.
func (w *Writer) Close() error {
	if w.close == nil {
		return nil
	}
	return w.close()
}

func (w *Writer) finish() error {
	w.mu.Lock()
	begun := w.core != nil
	if begun && w.recording() {
		w.seal(true)
	}
	w.closed = true
	close(w.queue)
	w.mu.Unlock()

	if !begun {
		if w.file == nil {
			return nil
		}
		return errors.Join(w.file.Close(), os.Remove(w.file.Name()))
	}
	for finished := false; !finished; {
		before := w.written.Load()
		select {
		case <-w.done:
			finished = true
		case <-time.After(patience):
			if w.written.Load() == before {
				return fmt.Errorf("record: %w: it has taken nothing for %v, so the recording is cut short", ErrSlow, patience)
			}
		}
	}
	var slow, failed error
	if w.lost > 0 {
		slow = fmt.Errorf("record: %w: %d ticks are missing", ErrSlow, w.lost)
	}
	if err := w.failure.Load(); err != nil {
		failed = fmt.Errorf("record: the recording is cut short: %w", *err)
	}
	return errors.Join(failed, slow)
}
