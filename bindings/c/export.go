package c

/*
#define AFTERBLOW_BUILDING
#include "afterblow.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/bindings/internal/session"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/transport/fallback"
)

// held is a client that C has a handle on.
type held struct {
	*session.Session
	// mu guards pinner, which keeps the last frame where C can read it.
	mu     sync.Mutex
	pinner runtime.Pinner
	pinned *byte
	closed bool
}

var (
	clients sync.Map // of *held, by C.AfterblowClient
	handles atomic.Uint32

	errHandle = errors.New("there is no such client: it was never joined, or has been closed")
)

const maxData = 1 << 30

// report returns one if err is nil, and otherwise zero.
func report(out *C.AfterblowError, err error) C.int {
	if err == nil {
		return 1
	}
	if out != nil {
		text := unsafe.Slice((*byte)(unsafe.Pointer(&out.text[0])), len(out.text))
		words := err.Error()
		text[copy(text, strings.ToValidUTF8(words[:min(len(words), len(text)-1)], ""))] = 0
	}
	return 0
}

func join(o *C.AfterblowOptions) (*session.Session, error) {
	switch {
	case loader == nil:
		return nil, errors.New("the library has no game: its main must call Register in an init function")
	case o == nil:
		return nil, errors.New("the options are NULL")
	case o.version != layout.Version:
		return nil, fmt.Errorf("the host expects layout version %d, and the library has version %d", o.version, layout.Version)
	case o.data_size > maxData || o.data == nil && o.data_size > 0:
		return nil, errors.New("the data is NULL but has a size, or is over 1 GiB")
	}
	return session.Join(loader, session.Options{
		Server: fallback.Config{Address: C.GoString(o.address), Pin: C.GoString(o.pin), WebSocket: C.GoString(o.websocket)},
		Name:   C.GoString(o.name), Ticket: C.GoString(o.ticket), Resume: C.GoString(o.resume), Data: C.GoBytes(o.data, C.int(o.data_size)),
		Spectate: o.spectate != 0,
		Lobby: queue.Request{
			URL: C.GoString(o.lobby), Credential: C.GoString(o.credential), Mode: C.GoString(o.mode), Party: C.GoString(o.party), PartySize: int(o.party_size),
		},
	})
}

//export afterblow_join
func afterblow_join(options *C.AfterblowOptions, out *C.AfterblowError) C.AfterblowClient {
	s, err := join(options)
	if report(out, err) == 0 {
		return 0
	}
	handle := C.AfterblowClient(handles.Add(1))
	clients.Store(handle, &held{Session: s})
	return handle
}

//export afterblow_frame
func afterblow_frame(handle C.AfterblowClient, input *C.AfterblowInput, out *C.AfterblowError) *C.AfterblowFrame {
	found, ok := clients.Load(handle)
	if !ok {
		report(out, errHandle)
		return nil
	} else if input == nil {
		report(out, errors.New("the input is NULL"))
		return nil
	}
	h := found.(*held)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		report(out, errHandle)
		return nil
	}
	frame := &h.Frame((*layout.Input)(unsafe.Pointer(input)))[0]
	if frame != h.pinned {
		h.pinner.Unpin()
		h.pinner.Pin(frame)
		h.pinned = frame
	}
	return (*C.AfterblowFrame)(unsafe.Pointer(frame))
}

//export afterblow_send
func afterblow_send(handle C.AfterblowClient, name, json *C.char, out *C.AfterblowError) C.int {
	found, ok := clients.Load(handle)
	if !ok {
		return report(out, errHandle)
	}
	return report(out, found.(*held).Send(C.GoString(name), C.GoString(json)))
}

//export afterblow_close
func afterblow_close(handle C.AfterblowClient, out *C.AfterblowError) C.int {
	found, ok := clients.LoadAndDelete(handle)
	if !ok {
		return report(out, errHandle)
	}
	h := found.(*held)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	h.pinner.Unpin()
	h.Close()
	return 1
}
