package queue

import (
	"context"
	"errors"
	"syscall/js"
	"time"
)

// call uses fetch, since net/http would add megabytes to a page.
func call(ctx context.Context, method, url, credential string, body []byte) (status int, reply []byte, err error) {
	abort, headers := js.Global().Get("AbortController").New(), map[string]any{"Content-Type": "application/json"}
	defer context.AfterFunc(ctx, func() { abort.Call("abort") })()
	if credential != "" {
		headers["Authorization"] = "Bearer " + credential
	}
	response, err := await(js.Global().Call("fetch", url, map[string]any{"method": method, "headers": headers, "body": string(body), "signal": abort.Get("signal")}))
	if err != nil {
		return 0, nil, err
	}
	text, err := await(response.Call("text"))
	if err != nil {
		return 0, nil, err
	}
	reply = []byte(text.String())
	return response.Get("status").Int(), reply[:min(len(reply), maxReply)], nil
}

func await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	kept := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer kept.Release()
	broken := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(js.Global().Call("String", args[0]).String() + " (check the URL, and the lobby's allowed origins)")
		close(settled)
		return nil
	})
	defer broken.Release()
	promise.Call("then", kept, broken)
	<-settled
	return value, err
}

// unreached goes by the time alone, since a page is not told why a request failed.
func unreached(_ error, after time.Duration) bool { return after < time.Second }
