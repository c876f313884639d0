package record

import (
	"errors"
	"fmt"
	"sort"
	"strings"
	"time"

	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/game/recording"
)

func (r *Reader) open(size int64) error {
	const opening = int64(len(recording.Magic) + 1)
	tooShort := fmt.Errorf("%w: it was cut short before the end of its schema", ErrCorrupt)
	start := make([]byte, max(min(size, opening), 0))
	if err := r.read(start, 0); err != nil {
		return err
	}
	switch magic := string(start[:min(len(start), len(recording.Magic))]); {
	case size <= 0:
		return fmt.Errorf("%w: it is empty", ErrNotRecording)
	case !strings.HasPrefix(recording.Magic, magic):
		return ErrNotRecording
	case size < opening:
		return tooShort
	}
	version := int(start[opening-1])
	if version > recording.Version {
		return fmt.Errorf("%w: its format is version %d, and this release reads up to %d", ErrVersion, version, recording.Version)
	} else if version == 0 {
		return fmt.Errorf("%w: there is no version 0", ErrCorrupt)
	}

	r.unpacker = recording.NewUnpacker()
	b, err := r.locate(opening, size)
	if err != nil {
		return err
	} else if b == nil {
		return tooShort
	} else if b.Kind != recording.SchemaBlock {
		return corrupt(b.offset, errors.New("it should be the schema"))
	}
	contents, err := r.contents(b)
	if err != nil {
		return err
	}
	if r.game, err = newGame(version, contents); err != nil {
		return corrupt(b.offset, err)
	}
	g := r.game
	if r.binding, err = g.bind(nil, nil); err != nil {
		return err
	}
	r.summary = Summary{Format: version, Game: g.Game, GameVersion: g.GameVersion, Match: g.Match, TickRate: g.TickRate, SendEvery: g.SendEvery}
	return r.scan(b.end(), size)
}

func (b *located) end() int64 { return b.offset + recording.HeadSize + int64(b.Stored) }

// locate reads the head at an offset. It returns nil if the block is not all there.
func (r *Reader) locate(offset, size int64) (*located, error) {
	var raw [recording.HeadSize]byte
	if size-offset < recording.HeadSize {
		return nil, nil
	}
	if err := r.read(raw[:], offset); err != nil {
		return nil, err
	}
	head, err := recording.ParseHead(&raw)
	if err != nil {
		if r.blank(offset+recording.HeadSize-1, size) {
			return nil, nil
		}
		return nil, corrupt(offset, err)
	}
	if b := (&located{head, offset}); b.end() <= size {
		return b, nil
	}
	return nil, nil
}

// blank reports whether a file has only zeros from an offset on. After a power
// cut, some file systems give those for what they had not yet written.
func (r *Reader) blank(offset, size int64) bool {
	if size-offset > recording.MaxBlock {
		return false
	}
	rest := make([]byte, 4096)
	for ; offset < size; offset += int64(len(rest)) {
		rest = rest[:min(int64(len(rest)), size-offset)]
		if r.read(rest, offset) != nil || len(strings.TrimLeft(string(rest), "\x00")) > 0 {
			return false
		}
	}
	return true
}

// scan indexes the blocks of play from their heads, and sums them up.
func (r *Reader) scan(offset, size int64) error {
	s := &r.summary
	for {
		b, err := r.locate(offset, size)
		if err != nil {
			return err
		}
		if s.CutShort = b == nil; s.CutShort {
			r.dropTorn(size)
			break
		}
		if offset = b.end(); b.Kind == recording.EndBlock && b.Stored == 0 && offset == size {
			break
		}
		if b.Kind == recording.RevisionBlock && r.game.Format >= 4 {
			// One that ends in the zeros of a power cut is the last, and no play uses it.
			if err := r.addRevision(b); err != nil && !r.blank(b.end()-1, size) {
				return err
			}
		} else if err := r.add(b); err != nil {
			return corrupt(b.offset, err)
		}
	}
	for i, b := range r.index {
		if i > 0 && b.First != s.Last {
			s.Gaps = append(s.Gaps, Gap{s.Last, b.First})
		}
		s.First, s.Last = r.index[0].First, b.Last
		s.Ticks += int(b.Last - b.First)
		s.Shots += int(b.Shots)
	}
	s.Duration = r.duration(s.Last - s.First)
	return nil
}

func (r *Reader) add(b *located) error {
	first, last := b.First, b.First
	if n := len(r.index); n > 0 {
		first, last = r.index[0].First, r.index[n-1].Last
	}
	switch {
	case b.Kind != recording.PlayBlock:
		return errors.New("it is out of place")
	case b.First-first < last-first || b.Last-first < b.First-first || b.Last-first > recording.MaxTicks:
		return errors.New("its ticks are out of order")
	case len(r.index) > 0 && b.First == r.index[len(r.index)-1].First:
		return errors.New("it repeats a tick")
	}
	r.index = append(r.index, *b)
	return nil
}

// dropTorn leaves out a last block that ends in the zeros of a power cut.
func (r *Reader) dropTorn(size int64) {
	if n := len(r.index) - 1; n >= 0 && r.blank(r.index[n].end()-1, size) {
		if _, err := r.contents(&r.index[n]); err != nil {
			r.index = r.index[:n]
		}
	}
}

func (r *Reader) duration(ticks uint32) time.Duration {
	return time.Duration(ticks) * time.Second / time.Duration(r.summary.TickRate)
}

// place returns how far into the recording a tick is, which may be outside it.
func (r *Reader) place(tick uint32) int { return history.Since(tick, r.summary.First) }

// blockAt returns the last block that begins at or before a tick, or else the first.
func (r *Reader) blockAt(tick uint32) int {
	return max(sort.Search(len(r.index), func(i int) bool { return r.place(r.index[i].First) > r.place(tick) })-1, 0)
}
