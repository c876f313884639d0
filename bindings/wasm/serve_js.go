package wasm

import (
	"os"
	"syscall/js"
	"unsafe"

	"github.com/afterblow/afterblow"
	"github.com/afterblow/afterblow/bindings/internal/layout"
	"github.com/afterblow/afterblow/bindings/internal/session"
	"github.com/afterblow/afterblow/lobby/queue"
	"github.com/afterblow/afterblow/transport/fallback"
)

// Serve hands the game to the package that loaded this program, and never returns. load
// runs for each join, with the page's data, and must not wait for the event loop.
func Serve(load func(data []byte) (*afterblow.Game, error)) {
	join := js.FuncOf(func(_ js.Value, args []js.Value) any {
		text := func(key string) string { return args[0].Get(key).String() }
		data := make([]byte, args[0].Get("data").Length())
		js.CopyBytesToGo(data, args[0].Get("data"))
		s, err := session.Join(load, session.Options{
			Server: fallback.Config{Address: text("address"), Pin: text("pin"), WebSocket: text("websocket")},
			Name:   text("name"), Ticket: text("ticket"), Resume: text("resume"), Data: data, Spectate: args[0].Get("spectate").Bool(),
			Lobby: queue.Request{URL: text("lobby"), Credential: text("credential"), Mode: text("mode"), Party: text("party"), PartySize: args[0].Get("partySize").Int()},
		})
		if err != nil {
			return err.Error()
		}
		return export(s)
	})
	js.Global().Call(os.Args[1], map[string]any{"version": layout.Version, "join": join})
	select {}
}

func export(s *session.Session) map[string]any {
	var in layout.Input
	// out is the page's copy of the frame, and changing the part of it after what is fixed.
	var out, changing js.Value
	var room int
	frame := js.FuncOf(func(_ js.Value, args []js.Value) any {
		js.CopyBytesToGo(unsafe.Slice((*byte)(unsafe.Pointer(&in)), unsafe.Sizeof(in)), args[0])
		bytes := s.Frame(&in)
		head, fixed := int(unsafe.Sizeof(layout.Frame{})), int((*layout.Frame)(unsafe.Pointer(&bytes[0])).Fixed)
		if len(bytes) > room {
			room, head = 2*len(bytes)-fixed, fixed
			out = js.Global().Get("Uint8Array").New(room)
			changing = out.Call("subarray", fixed)
		}
		js.CopyBytesToJS(out, bytes[:head])
		js.CopyBytesToJS(changing, bytes[fixed:])
		return out
	})
	send := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if err := s.Send(args[0].String(), args[1].String()); err != nil {
			return err.Error()
		}
		return nil
	})
	var leave js.Func
	leave = js.FuncOf(func(js.Value, []js.Value) any {
		s.Close()
		frame.Release()
		send.Release()
		leave.Release()
		return nil
	})
	return map[string]any{"frame": frame, "send": send, "close": leave}
}
