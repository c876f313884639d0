package record

import (
	"fmt"
	"io"
	"os"

	"github.com/afterblow/afterblow/internal/game/recording"
)

// ErrSlow is in the error of [Writer.Close] if the disk did not keep up. What
// it did take can be read.
var ErrSlow = recording.ErrSlow

// Writer records one match, whose Recorder it is. The match never waits for
// it: a goroutine of its own compresses and writes. If the disk falls behind
// or fails, the match logs that and plays on.
type Writer recording.Writer

// Create makes a file to record in. If the path exists, it is left alone and
// the error is fs.ErrExist.
func Create(path string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	return (*Writer)(recording.NewWriter(file, file)), nil
}

// NewWriter records to out, which it does not close. Leave out alone until
// Close has returned.
func NewWriter(out io.Writer) *Writer { return (*Writer)(recording.NewWriter(out, nil)) }

// Close ends the recording, and waits until it is written, or until the disk
// has taken nothing for ten seconds. The error is the disk's, or [ErrSlow].
//
// Any goroutine may call it, more than once, and before the match has ended. A
// file that no match began to record in is removed.
func (w *Writer) Close() error { return (*recording.Writer)(w).Close() }
