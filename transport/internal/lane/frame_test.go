package lane

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/afterblow/afterblow/transport"
)

const fuzzLimit = 600

func TestFramesHaveTheDocumentedBytes(t *testing.T) {
	got := appendFrame(nil, kindMessage, []byte("hi"))
	got = appendFrame(appendFrame(got, kindPing, nil), kindPong, nil)
	got = appendGoodbye(got, 70, "no")
	if want := "\x08hi\x02\x03\x11\x00\x46no"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// readAll returns the frames of r, encoded again, and its messages before any goodbye.
func readAll(t *testing.T, r io.Reader) (again []byte, messages []string, err error) {
	frames, goodbye := frameReader{limit: fuzzLimit}, false
	for {
		k, payload, err := frames.next(r)
		if len(payload) > fuzzLimit || cap(frames.buf) > 8*fuzzLimit {
			t.Fatalf("a payload of %d bytes, in a buffer of %d", len(payload), cap(frames.buf))
		}
		if err != nil {
			return again, messages, err
		}
		again, goodbye = appendFrame(again, k, payload), goodbye || k == kindGoodbye
		if k == kindMessage && !goodbye {
			messages = append(messages, string(payload))
		}
	}
}

// FuzzFraming gives the same bytes to the frame reader and to a whole Conn.
func FuzzFraming(f *testing.F) {
	f.Add([]byte("\x08hi\x02\x03\x11\x00\x46no"))
	f.Add([]byte("\x08h"))
	f.Add([]byte("\x05x"))
	f.Add([]byte("\x06x"))
	f.Add(bytes.Repeat([]byte{0xff}, 12))
	f.Add(appendFrame(nil, kindMessage, make([]byte, fuzzLimit)))
	f.Add(appendFrame(nil, kindMessage, make([]byte, fuzzLimit+1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		whole, messages, err := readAll(t, iotest.DataErrReader(bytes.NewReader(data)))
		trickled, _, _ := readAll(t, iotest.OneByteReader(bytes.NewReader(data)))
		again, _, errAgain := readAll(t, bytes.NewReader(whole))
		if !bytes.Equal(whole, trickled) || !bytes.Equal(whole, again) || !errors.Is(errAgain, io.EOF) {
			t.Fatalf("read whole %x (%v), byte by byte %x, and again %x (%v)", whole, err, trickled, again, errAgain)
		}
		synctest.Test(t, func(t *testing.T) {
			limits := ClientLimits
			limits.ReceiveSize = fuzzLimit

			c := New(newScript(bytes.NewReader(data)), limits)
			<-c.Done()
			var got []string
			for m, ok := c.Receive(); ok; m, ok = c.Receive() {
				got = append(got, string(m.Data))
			}
			if !slices.Equal(got, messages) || c.Err() == nil {
				t.Errorf("the ordered lane gave %q, want %q (%v)", got, messages, c.Err())
			}

			s := newScript(nil)
			c = New(s, limits)
			s.streams <- scriptStream{bytes.NewReader(data)}
			synctest.Wait()
			got = nil
			for m, ok := c.Receive(); ok; m, ok = c.Receive() {
				got = append(got, string(m.Data))
			}
			if len(messages) <= 256 && (len(got) > len(messages) || !slices.Equal(got, messages[:len(got)])) {
				t.Errorf("a stream of the latest lane gave %q, of %q", got, messages)
			}
			c.Close(transport.Closed, "")
			<-c.Done()
		})
	})
}

// script is a Session that reads what a test gives it and sends nowhere.
type script struct {
	ordered   io.Reader // nil waits for the end
	streams   chan Stream
	datagrams chan []byte
	sent      chan struct{} // if set, hears of each turn of the writer
	ended     chan struct{}
	once      sync.Once
}

func newScript(ordered io.Reader) *script {
	return &script{ordered: ordered, streams: make(chan Stream), datagrams: make(chan []byte), ended: make(chan struct{})}
}

func next[T any](s *script, c chan T) (v T, err error) {
	select {
	case v = <-c:
		return v, nil
	case <-s.ended:
		return v, io.ErrClosedPipe
	}
}

func (s *script) Read(p []byte) (int, error) {
	if s.ordered == nil {
		return next[int](s, nil)
	}
	return s.ordered.Read(p)
}

func (s *script) Flush(bool) error {
	if s.sent != nil {
		s.sent <- struct{}{}
	}
	return nil
}

func (s *script) Write(p []byte) (int, error)         { return len(p), nil }
func (s *script) SendStream([]byte) error             { return nil }
func (s *script) SendDatagram([]byte) error           { return nil }
func (s *script) AcceptStream() (Stream, error)       { return next(s, s.streams) }
func (s *script) ReceiveDatagram() ([]byte, error)    { return next(s, s.datagrams) }
func (s *script) Path() Path                          { return Path{Window: 40_000} }
func (s *script) Close(transport.Code, string)        { s.once.Do(func() { close(s.ended) }) }
func (s *script) Explain(error) *transport.CloseError { return &transport.CloseError{} }

type scriptStream struct{ io.Reader }

func (scriptStream) Arrived() bool                   { return true }
func (scriptStream) SetReadDeadline(time.Time) error { return nil }
func (scriptStream) Release()                        {}

func TestSteadyStateAllocatesNothingOutsideTheSession(t *testing.T) {
	s := newScript(nil)
	s.sent = make(chan struct{}, 1000)
	c := New(s, ClientLimits)
	defer s.Close(transport.Closed, "")
	data := make([]byte, 230)
	allocs := testing.AllocsPerRun(200, func() {
		c.Budget(time.Second / 64)
		c.Send(transport.Ordered, data[:20])
		c.Send(transport.Latest, data)
		<-s.sent
		s.datagrams <- data
		for _, ok := c.Receive(); ok; _, ok = c.Receive() {
		}
	})
	if allocs != 0 || c.Err() != nil {
		t.Errorf("%v allocations a send (%v)", allocs, c.Err())
	}
}
