package record_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/gametest"
	"github.com/afterblow/afterblow/history"
	"github.com/afterblow/afterblow/internal/game/recording"
	"github.com/afterblow/afterblow/record"
)

const opening = recording.Magic + string(rune(recording.Version))

var packer, unpacker = recording.NewPacker(), recording.NewUnpacker()

// block is one of a file's, and the offset at which it ends.
type block struct {
	recording.Head
	contents []byte
	end      int
}

func split(file []byte) (all []block) {
	for at := len(opening); at < len(file); {
		h := must(recording.ParseHead((*[recording.HeadSize]byte)(file[at:])))
		at += recording.HeadSize + int(h.Stored)
		all = append(all, block{h, must(unpacker.Unpack(&h, file[at-int(h.Stored):at])), at})
	}
	return all
}

func join(blocks ...block) []byte {
	file := []byte(opening)
	for _, b := range blocks {
		file = packer.Append(file, b.Head, b.contents)
	}
	return file
}

// small is a recording that is quick to open many times.
func small(t testing.TB) []byte {
	var file bytes.Buffer
	w := record.NewWriter(&file)
	m := must(gametest.New(gametest.Config{Game: &afterblow.Game{TickRate: 10}, Recorder: w}))
	must(m.Join("Ann"))
	m.Run(time.Second)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestAFileCutAtAnyByteOpensUpToItsLastWholeBlock(t *testing.T) {
	file := small(t)
	blocks := split(file)
	for size := range len(file) {
		whole, _ := slices.BinarySearchFunc(blocks, size+1, func(b block, end int) int { return b.end - end })
		// A power cut may leave zeros in place of the rest.
		for _, zeros := range []int{0, 5000} {
			r, err := open(append(file[:size:size], make([]byte, zeros)...))
			if whole == 0 && err != nil && (errors.Is(err, record.ErrCorrupt) || errors.Is(err, record.ErrNotRecording)) {
				continue
			}
			if lost := file[size:blocks[whole].end]; zeros > 0 && len(bytes.Trim(lost, "\x00")) == 0 {
				continue // the zeros have mended the block
			}
			if whole == 0 || err != nil {
				t.Fatalf("cut at byte %d with %d zeros: %v", size, zeros, err)
			}
			s := r.Summary()
			if !s.CutShort || s.Last != blocks[whole-1].Last || r.Verify() != nil || frameAt(r, s.Last).Missing != (whole == 1) {
				t.Fatalf("cut at byte %d with %d zeros: %+v, %v", size, zeros, s, r.Verify())
			}
		}
	}
}

func TestDamageToAnyByteIsReported(t *testing.T) {
	file := small(t)
	for at := range file {
		damaged := slices.Clone(file)
		damaged[at] ^= 0x10
		r, err := open(damaged)
		if err == nil {
			err = r.Verify()
		}
		want := record.ErrCorrupt
		if at < len(recording.Magic) {
			want = record.ErrNotRecording
		} else if at == len(recording.Magic) {
			want = record.ErrVersion
		}
		if !errors.Is(err, want) {
			t.Fatalf("damage to byte %d of %d gave %v", at, len(file), err)
		}
	}
}

func TestDamageSpoilsOnlyItsOwnBlock(t *testing.T) {
	file := film(t, gametest.Config{}, func(d *duel) { d.Run(2 * time.Second) })
	b := split(file)[3]
	file[b.end-9]++
	r := must(open(file))
	if _, err := r.Frame(history.Moment{Tick: b.First + 1}); !errors.Is(err, record.ErrCorrupt) {
		t.Errorf("a frame in the block gave %v", err)
	}
	var last error
	for _, last = range r.Events(0, r.Summary().Last) {
	}
	if !errors.Is(last, record.ErrCorrupt) || len(frameAt(r, b.Last).Characters) != 3 || len(frameAt(r, b.First-3).Characters) != 3 {
		t.Errorf("the events ended with %v, or the blocks beside it are lost", last)
	}
}

func TestWhatIsNotARecordingIsNamed(t *testing.T) {
	if _, err := record.Open(filepath.Join(t.TempDir(), "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file gave %v", err)
	}
	for _, path := range []string{t.TempDir(), "reader_test.go"} {
		if _, err := record.Open(path); !errors.Is(err, record.ErrNotRecording) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	if _, err := open([]byte(recording.Magic + "\x63")); !errors.Is(err, record.ErrVersion) || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("a later version gave %v", err)
	}
}

func varints(numbers ...uint64) (b []byte) {
	for _, n := range numbers {
		b = binary.AppendUvarint(b, n)
	}
	return b
}

func TestAFileWithGoodChecksumsIsStillHeldToTheLimits(t *testing.T) {
	blocks := split(small(t))
	schema, first, second := blocks[0], blocks[1], blocks[2]
	play := func(contents []byte) []byte {
		return join(schema, block{Head: recording.Head{Kind: recording.PlayBlock, Last: 1 << 20}, contents: contents})
	}
	// resize changes what a block's head says of its contents.
	resize := func(size uint32, b block) []byte {
		file := join(schema, b, blocks[len(blocks)-1])
		head := file[schema.end:][:recording.HeadSize]
		binary.LittleEndian.PutUint32(head[16:], size)
		binary.LittleEndian.PutUint32(head[28:], crc32.ChecksumIEEE(head[:28]))
		return file
	}
	// Each entity has the components in mask, and no field set.
	entities := func(n int, mask uint64) []byte {
		return slices.Concat(varints(1, 0), bytes.Repeat(varints(1, mask, 0), n), varints(0))
	}
	repeated := entities(60_000, 1)
	for tick := range uint64(1000) {
		repeated = append(repeated, varints(1, tick+1, 0)...)
	}
	for words, file := range map[string][]byte{
		"limit of 64 MB":          resize(1<<31, first),
		"size exceeds":            resize(10, block{Head: first.Head, contents: make([]byte, 1<<20)}),
		"shorter than its head":   resize(first.Size+1, first),
		"limit of 65,536":         play(entities(70_000, 1)),
		"limit of 128 MB":         play(repeated),
		"unknown component":       play(entities(1, 1<<60)),
		"too many fields":         play(varints(1, 0, 1, 1, 99, 1, 0, 0)),
		"begin with a snapshot":   play(varints(2, 0)),
		"a tick has two":          play(varints(1, 0, 0, 1, 0, 0)),
		"runs past the end":       play(varints(1, 0, 0, 2, 0, 0, 1<<40)),
		"ticks are out of order":  join(schema, second, first),
		"out of place":            join(schema, first, schema),
		"should be the schema":    join(first),
		"a rate is zero":          join(block{Head: schema.Head, contents: varints(0, 0, 0, 0, 2)}),
		"components is 100000000": join(block{Head: schema.Head, contents: varints(0, 0, 0, 60, 2, 1e8)}),
		"rig 1: not a baked rig":  join(block{Head: schema.Head, contents: varints(0, 0, 0, 60, 2, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0)}),
		"there is no level":       join(block{Head: schema.Head, contents: varints(0, 0, 0, 60, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)}),
		"a mesh's number is 1":    join(block{Head: schema.Head, contents: varints(0, 0, 0, 60, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0)}),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := open(file)
		if err == nil {
			err = r.Verify()
		}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, record.ErrCorrupt) || !strings.Contains(err.Error(), words) || used > 2*recording.MaxDecoded {
			t.Errorf("want %q; got %v, after allocating %d MB", words, err, used>>20)
		}
	}
}

type countingReader struct {
	io.ReaderAt
	bytes int
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes += len(p)
	return c.ReaderAt.ReadAt(p, offset)
}

func TestSeekingReadsLittleOfALongFile(t *testing.T) {
	file := film(t, gametest.Config{}, func(d *duel) { d.Run(30 * time.Second) })
	counted := &countingReader{ReaderAt: bytes.NewReader(file)}
	r := must(record.NewReader(counted, int64(len(file))))
	for tick := uint32(1500); tick < 1510; tick++ {
		if f := frameAt(r, tick); f.Elapsed != time.Duration(tick)*time.Second/60 || len(collect(r.Events(tick, tick+10))) == 0 {
			t.Errorf("tick %d is at %v, or has no events", tick, f.Elapsed)
		}
	}
	if counted.bytes > len(file)/8 {
		t.Errorf("%d of %d bytes were read", counted.bytes, len(file))
	}
}
