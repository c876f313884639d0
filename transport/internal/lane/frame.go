package lane

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/afterblow/afterblow/transport"
)

// A stream holds frames:
//
//	uvarint(length<<2 | kind)  payload
//
// A stream of the latest lane holds only message frames. A datagram is a bare payload.
type kind uint8

const (
	kindMessage kind = iota
	kindGoodbye      // big-endian uint16 code, then the reason
	kindPing         // up to pingSize bytes, which mean nothing
	kindPong         // empty
)

const maxReason = 256 // bytes

// pingSize takes a ping's packet past 42 B. A restarted server sends no stateless reset for a smaller one.
const pingSize = 24

var padding [pingSize]byte

var (
	errFrameTooLarge = errors.New("message is past the size limit")
	errBadFrame      = errors.New("malformed frame")
)

func appendFrame(dst []byte, k kind, payload []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(payload))<<2|uint64(k)), payload...)
}

func appendGoodbye(dst []byte, code transport.Code, reason string) []byte {
	return appendFrame(dst, kindGoodbye, append(binary.BigEndian.AppendUint16(nil, uint16(code)), reason...))
}

// ClipReason makes a reason for closing short, valid UTF-8.
func ClipReason(reason string) string {
	return strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
}

// frameReader takes frames from a stream. It can go on after a read that timed
// out, and its buffer grows with what has arrived, not with what is announced.
type frameReader struct {
	limit int // on a message
	buf   []byte
	start int // of the next frame in buf
}

// next returns a payload that is valid until the following call. At the end of
// the stream it returns io.EOF, or errBadFrame if that falls inside a frame.
func (f *frameReader) next(r io.Reader) (kind, []byte, error) {
	for err := error(nil); ; {
		rest := f.buf[f.start:]
		header, n := binary.Uvarint(rest)
		k, size := kind(header&3), header>>2
		switch {
		case n < 0, k == kindGoodbye && (size < 2 || size > 2+maxReason), k == kindPing && size > pingSize, k == kindPong && size > 0:
			return 0, nil, errBadFrame
		case k == kindMessage && size > uint64(f.limit):
			return 0, nil, errFrameTooLarge
		case n > 0 && len(rest)-n >= int(size):
			f.start += n + int(size)
			return k, rest[n : n+int(size)], nil
		case errors.Is(err, io.EOF) && len(rest) > 0:
			return 0, nil, errBadFrame
		case err != nil:
			return 0, nil, err
		}
		if len(rest) == 0 && cap(f.buf) > maxKept { // or each open stream would keep room for its largest message
			f.buf, f.start = nil, 0
		} else if f.start > 0 {
			f.buf, f.start = append(f.buf[:0], rest...), 0
		}
		f.buf = slices.Grow(f.buf, 512)
		n, err = r.Read(f.buf[len(f.buf):cap(f.buf)])
		f.buf = f.buf[:len(f.buf)+n]
	}
}
