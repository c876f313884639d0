//go:build !js

package queue

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"
)

func call(ctx context.Context, method, url, credential string, body []byte) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if credential != "" {
		request.Header.Set("Authorization", "Bearer "+credential)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	return response.StatusCode, reply, err
}

// unreached tells a wrong URL from a lobby that went away while it held the request.
func unreached(err error, _ time.Duration) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return !errors.Is(err, io.EOF) && (!ok || op.Op != "read")
}
