package webtransport

import (
	"errors"
	"io"
	"math"
	"sync/atomic"
	"syscall/js"
	"time"

	"github.com/afterblow/afterblow/internal/base/promise"
	"github.com/afterblow/afterblow/transport"
	"github.com/afterblow/afterblow/transport/internal/lane"
)

// browserSession implements lane.Session on a page's WebTransport object.
type browserSession struct {
	web                     js.Value
	ordered                 jsStream
	orderedOut, datagramOut js.Value // writers
	streamsIn, datagramsIn  js.Value // readers

	ended chan struct{}
	why   *transport.CloseError // set before ended closes

	writes, bytesSent, bytesReceived atomic.Uint64
}

func newBrowserSession(web js.Value) *browserSession {
	s := &browserSession{web: web, ended: make(chan struct{})}
	go func() {
		defer close(s.ended)
		info, err := promise.Await(web.Get("closed"))
		if err != nil {
			// A page is not told whether silence was the cause.
			s.why = &transport.CloseError{Code: transport.Broken, Reason: lane.ClipReason(err.Error())}
			return
		}
		s.why = &transport.CloseError{Remote: true}
		if code := info.Get("closeCode"); code.Truthy() {
			s.why.Code = transport.Code(min(code.Float(), math.MaxUint16))
		}
		if reason := info.Get("reason"); reason.Truthy() {
			s.why.Reason = lane.ClipReason(reason.String())
		}
	}()
	return s
}

func (s *browserSession) open() error {
	if _, err := promise.Await(s.web.Get("ready")); err != nil {
		return err
	}
	stream, err := promise.Await(s.web.Call("createBidirectionalStream"))
	if err != nil {
		return err
	}
	return try(func() {
		s.ordered = jsStream{reader: stream.Get("readable").Call("getReader"), session: s}
		s.orderedOut = stream.Get("writable").Call("getWriter")
		s.streamsIn = s.web.Get("incomingUnidirectionalStreams").Call("getReader")
		datagrams := s.web.Get("datagrams")
		// The default is one datagram, which a long frame would overrun. The
		// setting has had two names.
		datagrams.Set("incomingMaxBufferedDatagrams", 64)
		datagrams.Set("incomingHighWaterMark", 64)
		s.datagramsIn = datagrams.Get("readable").Call("getReader")
		out := datagrams.Get("writable")
		if out.IsUndefined() {
			out = datagrams.Call("createWritable")
		}
		s.datagramOut = out.Call("getWriter")
	})
}

func (s *browserSession) write(writer js.Value, data []byte) js.Value {
	s.writes.Add(1)
	s.bytesSent.Add(uint64(len(data)))
	return writer.Call("write", toJS(data))
}

// read returns the next chunk from a reader of bytes.
func (s *browserSession) read(reader js.Value) ([]byte, error) {
	chunk, err := next(reader)
	if err != nil {
		return nil, err
	}
	data := make([]byte, chunk.Length())
	s.bytesReceived.Add(uint64(js.CopyBytesToGo(data, chunk)))
	return data, nil
}

func (s *browserSession) Read(p []byte) (int, error) { return s.ordered.Read(p) }

func (s *browserSession) Write(p []byte) (int, error) {
	if _, err := promise.Await(s.write(s.orderedOut, p)); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (s *browserSession) SendStream(data []byte) error {
	stream, err := promise.Await(s.web.Call("createUnidirectionalStream", map[string]any{"waitUntilAvailable": true}))
	if err != nil {
		return err
	}
	writer := stream.Call("getWriter")
	written := s.write(writer, data)
	writer.Call("close").Call("catch", ignore) // it settles only on the server's acknowledgement
	_, err = promise.Await(written)
	return err
}

func (s *browserSession) SendDatagram(data []byte) error {
	if len(data) > s.web.Get("datagrams").Get("maxDatagramSize").Int() {
		return lane.ErrTooLarge
	}
	_, err := promise.Await(s.write(s.datagramOut, data))
	return err
}

// Flush has nothing to wait for: a page cannot see packets.
func (s *browserSession) Flush(bool) error { return nil }

func (s *browserSession) AcceptStream() (lane.Stream, error) {
	stream, err := next(s.streamsIn)
	if err != nil {
		return nil, err
	}
	return &jsStream{reader: stream.Call("getReader"), session: s}, nil
}

func (s *browserSession) ReceiveDatagram() ([]byte, error) { return s.read(s.datagramsIn) }

// Path counts writes and their payloads, in place of packets.
func (s *browserSession) Path() lane.Path {
	return lane.Path{Stats: transport.Stats{
		PacketsSent: s.writes.Load(), BytesSent: s.bytesSent.Load(), BytesReceived: s.bytesReceived.Load(),
	}}
}

func (s *browserSession) Close(code transport.Code, reason string) {
	_ = try(func() { s.web.Call("close", map[string]any{"closeCode": int(code), "reason": reason}) })
}

func (s *browserSession) Explain(err error) *transport.CloseError {
	select {
	case <-s.ended:
		return s.why
	case <-time.After(time.Second): // only a stream failed
		return &transport.CloseError{Code: transport.Broken, Reason: lane.ClipReason(err.Error())}
	}
}

// jsStream reads a ReadableStream of bytes.
type jsStream struct {
	reader  js.Value
	session *browserSession
	rest    []byte
}

func (s *jsStream) Read(p []byte) (n int, err error) {
	if len(s.rest) == 0 {
		s.rest, err = s.session.read(s.reader)
	}
	n = copy(p, s.rest)
	s.rest = s.rest[n:]
	return n, err
}

// Arrived is false because every read waits for a promise.
func (*jsStream) Arrived() bool                   { return false }
func (*jsStream) SetReadDeadline(time.Time) error { return errors.ErrUnsupported }
func (*jsStream) Release()                        {}

var (
	uint8Array = js.Global().Get("Uint8Array")
	ignore     = js.Global().Get("Boolean") // as good as any function that does nothing
)

func toJS(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// next returns a reader's next value, or io.EOF.
func next(reader js.Value) (js.Value, error) {
	result, err := promise.Await(reader.Call("read"))
	if err != nil {
		return result, err
	}
	if result.Get("done").Bool() {
		return result, io.EOF
	}
	return result.Get("value"), nil
}

// try returns what f throws.
func try(f func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	f()
	return nil
}
