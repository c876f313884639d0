package websocket

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
)

// browser is a page's WebSocket. Its handlers run on the event loop, and so may not wait.
type browser struct {
	web js.Value
	// arrived has what the handlers have been given, until closed is true.
	arrived [][]byte
	closed  bool
	changed chan struct{}
}

var (
	uint8Array = js.Global().Get("Uint8Array")
	errClosed  = errors.New("the WebSocket closed (check the address, and the server's allowed origins)")
)

func open(ctx context.Context, url string) (_ socket, err error) {
	defer func() {
		if thrown := recover(); thrown != nil { // as for a bad address
			err = fmt.Errorf("%v", thrown)
		}
	}()
	b := &browser{web: js.Global().Get("WebSocket").New(url, subprotocol), changed: make(chan struct{}, 1)}
	var handler js.Func
	handler = js.FuncOf(func(_ js.Value, args []js.Value) any {
		switch event := args[0]; event.Get("type").String() {
		case "message":
			data := uint8Array.New(event.Get("data"))
			m := make([]byte, data.Length())
			js.CopyBytesToGo(m, data)
			b.arrived = append(b.arrived, m)
		case "close":
			b.closed = true
			handler.Release()
		}
		signal(b.changed)
		return nil
	})
	b.web.Set("binaryType", "arraybuffer")
	for _, name := range []string{"onopen", "onmessage", "onclose"} {
		b.web.Set(name, handler)
	}
	select {
	case <-b.changed:
	case <-ctx.Done():
		b.close()
		return nil, ctx.Err()
	}
	if b.closed {
		return nil, errClosed
	}
	return b, nil
}

func (b *browser) read() ([]byte, error) {
	for len(b.arrived) == 0 {
		if b.closed {
			return nil, errClosed
		}
		<-b.changed
	}
	m := b.arrived[0]
	b.arrived = b.arrived[1:]
	return m, nil
}

func (b *browser) write(m []byte) error {
	const opened = 1
	if b.web.Get("readyState").Int() != opened {
		return errClosed
	}
	data := uint8Array.New(len(m))
	js.CopyBytesToJS(data, m)
	b.web.Call("send", data)
	return nil
}

func (b *browser) close() { b.web.Call("close") }
