// Package recording is the format of a recording, and the recorder that a match
// drives. docs/internals/recordings.md is the specification. The order and the meaning of
// what is coded here are frozen: a change needs a new Version, and a reader for
// the old one.
package recording

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/klauspost/compress/zstd"
)

// A file is Magic, a byte for the version, and blocks. A block is a head of
// little-endian integers and, unless it is empty, a zstd frame:
//
//	kind u32 | first u32 | last u32 | shots u32 | size u32 | stored u32 |
//	CRC-32 of the frame u32 | CRC-32 of the head so far u32 | frame
const (
	Magic    = "AFTERREC"
	Version  = 8
	HeadSize = 32

	// MaxBlock bounds a block's contents, and MaxDecoded the memory made of them.
	MaxBlock   = 64 << 20
	MaxDecoded = 128 << 20
	// MaxTicks bounds a recording's length, so that its ticks can be compared.
	MaxTicks = 1<<31 - 1

	window = 256 << 10
)

// The kinds of block. A revision comes before any play that uses it.
const (
	SchemaBlock = 1 + iota
	PlayBlock
	EndBlock
	RevisionBlock
)

// Head describes a block.
type Head struct {
	Kind uint32
	// First and Last are the ticks that a block of play lies between.
	First, Last uint32
	Shots       uint32
	// Size is that of the contents, and Stored that of their frame.
	Size, Stored uint32
	Sum          uint32
}

func (h *Head) words() [7]*uint32 {
	return [...]*uint32{&h.Kind, &h.First, &h.Last, &h.Shots, &h.Size, &h.Stored, &h.Sum}
}

// Packer makes blocks, and Unpacker opens them. Recordings share neither, since
// each holds a channel, which would tie it to one testing/synctest bubble.
type (
	Packer   struct{ zstd *zstd.Encoder }
	Unpacker struct{ zstd *zstd.Decoder }
)

// NewPacker returns a Packer, which starts no goroutine.
func NewPacker() Packer {
	e, _ := zstd.NewWriter(nil, zstd.WithWindowSize(window), zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1)) // the options are valid
	return Packer{e}
}

// NewUnpacker returns an Unpacker, which starts no goroutine.
func NewUnpacker() Unpacker {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxBlock), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(1))
	return Unpacker{d}
}

// Append compresses contents, and appends them under a head.
func (p Packer) Append(out []byte, h Head, contents []byte) []byte {
	start := len(out)
	if out = append(out, make([]byte, HeadSize)...); len(contents) > 0 {
		out = p.zstd.EncodeAll(contents, out)
	}
	head, frame := out[start:start+HeadSize], out[start+HeadSize:]
	h.Size, h.Stored, h.Sum = uint32(len(contents)), uint32(len(frame)), crc32.ChecksumIEEE(frame)
	for i, w := range h.words() {
		binary.LittleEndian.PutUint32(head[4*i:], *w)
	}
	binary.LittleEndian.PutUint32(head[HeadSize-4:], crc32.ChecksumIEEE(head[:HeadSize-4]))
	return out
}

var errChecksum = errors.New("its checksum is wrong")

// ParseHead reads a block's head.
func ParseHead(b *[HeadSize]byte) (h Head, err error) {
	for i, w := range h.words() {
		*w = binary.LittleEndian.Uint32(b[4*i:])
	}
	switch {
	case crc32.ChecksumIEEE(b[:HeadSize-4]) != binary.LittleEndian.Uint32(b[HeadSize-4:]):
		return h, errChecksum
	case h.Size > MaxBlock || h.Stored > MaxBlock+MaxBlock/64:
		return h, fmt.Errorf("it is past the limit of %d MB", MaxBlock>>20)
	}
	return h, nil
}

// Unpack returns the contents of the frame that follows a head.
func (u Unpacker) Unpack(h *Head, frame []byte) ([]byte, error) {
	if crc32.ChecksumIEEE(frame) != h.Sum {
		return nil, errChecksum
	}
	contents, err := u.zstd.DecodeAll(frame, make([]byte, 0, h.Size))
	if err == nil && len(contents) != int(h.Size) {
		err = errors.New("it is shorter than its head says")
	}
	return contents, err
}
