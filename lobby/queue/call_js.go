package queue

import (
	"context"
	"fmt"
	"syscall/js"
	"time"

	"github.com/afterblow/afterblow/internal/base/promise"
)

// call uses fetch, since net/http would add megabytes to a page.
func call(ctx context.Context, method, url, credential string, body []byte) (status int, reply []byte, err error) {
	abort, headers := js.Global().Get("AbortController").New(), map[string]any{"Content-Type": "application/json"}
	defer context.AfterFunc(ctx, func() { abort.Call("abort") })()
	if credential != "" {
		headers["Authorization"] = "Bearer " + credential
	}
	response, err := promise.Await(js.Global().Call("fetch", url, map[string]any{"method": method, "headers": headers, "body": string(body), "signal": abort.Get("signal")}))
	if err != nil {
		return 0, nil, fmt.Errorf("%w (check the URL, and the lobby's allowed origins)", err)
	}
	text, err := promise.Await(response.Call("text"))
	if err != nil {
		return 0, nil, err
	}
	reply = []byte(text.String())
	return response.Get("status").Int(), reply[:min(len(reply), maxReply)], nil
}

// unreached goes by the time alone, since a page is not told why a request failed.
func unreached(_ error, after time.Duration) bool { return after < time.Second }
