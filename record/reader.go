package record

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow/internal/game/recording"
)

// Why a file cannot be read.
var (
	ErrNotRecording = errors.New("not an Afterblow recording")
	ErrVersion      = errors.New("the recording is from a later release")
	// ErrCorrupt is a file that is damaged, or past one of the format's limits.
	ErrCorrupt = errors.New("the recording is corrupt")
)

// Summary describes a whole recording.
type Summary struct {
	// Format is the version of the file's format.
	Format int
	// Game and GameVersion are the Game's Name and Version, and Match is the match's ID.
	Game, GameVersion, Match string
	// There is a snapshot on every SendEvery-th tick.
	TickRate, SendEvery int

	// First is the tick at which the match stood before it ran, and Last the
	// last that was recorded. Duration is the time between them.
	First, Last uint32
	Duration    time.Duration
	// Ticks is how many were recorded, which leaves out the gaps.
	Ticks int
	// Shots is how many of the judgements are of systems.ShotAttack.
	Shots int

	// CutShort is true if the file was not finished: the server crashed, the
	// disk failed, or the match is still being recorded.
	CutShort bool
	Gaps     []Gap
}

// Gap is the ticks between two, which a slow disk lost.
type Gap struct{ From, To uint32 }

// Reader reads a recording. It keeps an index and the few blocks last used, so
// a long file costs little more than a short one. Goroutines may share it. Do
// not write to the slices that it returns.
type Reader struct {
	*source
	*binding
}

// source is an open file.
type source struct {
	file    io.ReaderAt
	closer  io.Closer
	summary Summary
	game    *game
	index   []located

	mu       sync.Mutex
	unpacker recording.Unpacker
	recent   [3]cached // the newest first
}

type located struct {
	recording.Head
	offset int64 // of the head
}

type cached struct {
	block int
	play  *recording.Play
}

// Open opens a recording. One that is still being written opens as far as it
// has got.
func Open(path string) (*Reader, error) {
	// Opening a pipe would wait for its other end.
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("record: %s: %w: it is not a regular file", path, ErrNotRecording)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	r := &Reader{source: &source{file: file, closer: file}}
	if err := r.open(info.Size()); err != nil {
		file.Close()
		return nil, fmt.Errorf("record: %s: %w", path, err)
	}
	return r, nil
}

// NewReader is Open for a recording of some size that is not in a file.
func NewReader(from io.ReaderAt, size int64) (*Reader, error) {
	r := &Reader{source: &source{file: from}}
	if err := r.open(size); err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	return r, nil
}

// Close closes the file that Open opened.
func (r *Reader) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}

// Summary returns what opening the file found.
func (r *Reader) Summary() Summary { return r.summary }

// Verify reads the whole recording, and returns its first fault. Opening a
// file checks only its schema and the heads of its blocks, so without Verify,
// damage to the rest shows when that part is asked for.
func (r *Reader) Verify() error {
	for i := range r.index {
		if _, err := r.play(i); err != nil {
			return err
		}
	}
	return nil
}

// play returns a block of the index, decoded.
func (r *Reader) play(block int) (*recording.Play, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.recent[:], func(c cached) bool { return c.play != nil && c.block == block })
	if at < 0 {
		b := &r.index[block]
		contents, err := r.contents(b)
		if err != nil {
			return nil, fmt.Errorf("record: %w", err)
		}
		play, err := recording.DecodePlay(r.game.Schema, &b.Head, contents)
		if err != nil {
			return nil, fmt.Errorf("record: %w", corrupt(b.offset, err))
		}
		at = len(r.recent) - 1
		r.recent[at] = cached{block, play}
	}
	found := r.recent[at]
	copy(r.recent[1:], r.recent[:at])
	r.recent[0] = found
	return found.play, nil
}

func (r *Reader) contents(b *located) ([]byte, error) {
	frame := make([]byte, b.Stored)
	if err := r.read(frame, b.offset+recording.HeadSize); err != nil {
		return nil, err
	}
	contents, err := r.unpacker.Unpack(&b.Head, frame)
	if err != nil {
		return nil, corrupt(b.offset, err)
	}
	return contents, nil
}

func (r *Reader) read(into []byte, offset int64) error {
	if n, err := r.file.ReadAt(into, offset); n < len(into) {
		return fmt.Errorf("reading at byte %d: %w", offset, err)
	}
	return nil
}

func corrupt(offset int64, why error) error {
	return fmt.Errorf("%w: the block at byte %d: %w", ErrCorrupt, offset, why)
}
