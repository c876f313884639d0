package child

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"unsafe"

	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/bindings/internal/session"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/transport/fallback"
)

// The child writes its greeting and then layout.Version, which covers this protocol too. After
// that it writes one reply to each request. A field is a length and that many bytes, and every
// number is a little-endian uint32. ChildProcess.cs is the other end.
//
//	request    its fields                                                    the reply, one field
//	join       address pin websocket name ticket resume data spectate        an error's text, or empty
//	           lobby credential mode party, and the party's size in digits
//	frame      a layout.Input                                                the frame
//	send       name json                                                     an error's text, or empty
//	leave                                                                    empty, and the child exits
//
// Every frame but the first comes without the part that never changes.
const (
	join byte = iota
	frame
	send
	leave
)

// greeting lets the host skip whatever was printed before Serve began.
const greeting = "\x00afterblow"

const maxField = 1 << 30

// usualRoom is what a pipe holds. A longer reply goes in parts, and each has to wake the host and then the child.
const usualRoom = 64 << 10

var fieldCounts = [...]int{join: 13, frame: 1, send: 2, leave: 0}

// pipe holds the buffers that each request and reply reuses.
type pipe struct {
	in     io.Reader
	out    io.Writer
	number [4]byte
	fields [13][]byte
	reply  []byte
	// room is the most that the system has been asked to let out hold.
	room int
}

func (p *pipe) read() (kind byte, err error) {
	if _, err := io.ReadFull(p.in, p.number[:1]); err != nil {
		return 0, err
	}
	if kind = p.number[0]; int(kind) >= len(fieldCounts) {
		return 0, fmt.Errorf("request %d is unknown", kind)
	}
	for i := range fieldCounts[kind] {
		if _, err := io.ReadFull(p.in, p.number[:]); err != nil {
			return 0, err
		}
		size := binary.LittleEndian.Uint32(p.number[:])
		if size > maxField {
			return 0, fmt.Errorf("a request holds %d bytes, and the limit is 1 GiB", size)
		}
		p.fields[i] = slices.Grow(p.fields[i][:0], int(size))[:size]
		if _, err := io.ReadFull(p.in, p.fields[i]); err != nil {
			return 0, err
		}
	}
	return kind, nil
}

// write sends two parts as one reply, in one system call.
func (p *pipe) write(first, second []byte) error {
	p.reply = binary.LittleEndian.AppendUint32(p.reply[:0], uint32(len(first)+len(second)))
	p.reply = append(append(p.reply, first...), second...)
	if file, ok := p.out.(*os.File); ok && len(p.reply) > max(p.room, usualRoom) {
		p.room = 2 * len(p.reply)
		widen(file, p.room)
	}
	_, err := p.out.Write(p.reply)
	return err
}

func (p *pipe) report(refusal error) error {
	if refusal == nil {
		return p.write(nil, nil)
	}
	return p.write([]byte(cmp.Or(refusal.Error(), "the game gave an error with no text")), nil)
}

func (p *pipe) text(field int) string { return string(p.fields[field]) }

// answer serves one client. If the host goes without leaving, the seat is kept for a resume.
func answer(load session.Loader, in io.Reader, out io.Writer) error {
	if _, err := out.Write(binary.LittleEndian.AppendUint32([]byte(greeting), layout.Version)); err != nil {
		return err
	}
	p := &pipe{in: in, out: out}
	if kind, err := p.read(); err != nil || kind != join {
		return cmp.Or(err, errors.New("the first request is not to join"))
	}
	size, err := strconv.Atoi(p.text(12))
	if err != nil {
		return fmt.Errorf("the party's size: %w", err)
	}
	s, err := session.Join(load, session.Options{
		Server: fallback.Config{Address: p.text(0), Pin: p.text(1), WebSocket: p.text(2)},
		Name:   p.text(3), Ticket: p.text(4), Resume: p.text(5), Data: p.fields[6], Spectate: p.text(7) != "",
		Lobby: queue.Request{URL: p.text(8), Credential: p.text(9), Mode: p.text(10), Party: p.text(11), PartySize: size},
	})
	if failed := p.report(err); failed != nil || err != nil {
		return failed
	}
	return p.play(s)
}

func (p *pipe) play(s *session.Session) error {
	const head = unsafe.Sizeof(layout.Frame{})
	var input layout.Input
	changing := uint32(head)
	for {
		kind, err := p.read()
		switch {
		case err != nil:
		case kind == frame && len(p.fields[0]) == int(unsafe.Sizeof(input)):
			copy(unsafe.Slice((*byte)(unsafe.Pointer(&input)), unsafe.Sizeof(input)), p.fields[0])
			flat := s.Frame(&input)
			err = p.write(flat[:head], flat[changing:])
			changing = (*layout.Frame)(unsafe.Pointer(&flat[0])).Fixed
		case kind == send:
			err = p.report(s.Send(p.text(0), p.text(1)))
		case kind == leave:
			s.Close()
			return p.report(nil)
		default:
			err = fmt.Errorf("request %d is out of turn, or of the wrong size", kind)
		}
		if err != nil {
			return err
		}
	}
}
