package agones

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	callTimeout = 2 * time.Second
	// Kubernetes stores no object over 1.5 MiB; the rest is room for escapes.
	maxGameServer = 4 << 20
)

// gameServer is the part of the sidecar's GameServer that we read. Names are
// those of the proto files, and 64-bit integers travel as strings.
type gameServer struct {
	Meta struct {
		Name        string            `json:"name"`
		Generation  int64             `json:"generation,string"`
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	} `json:"object_meta"`
	Status struct {
		State    string             `json:"state"`
		Counters map[string]counter `json:"counters"`
		Lists    map[string]list    `json:"lists"`
	} `json:"status"`

	// fresh says that it was read just now. One from the watch may have waited.
	fresh bool
}

type counter struct {
	Count    int `json:"count,string"`
	Capacity int `json:"capacity,string"`
}

type list struct {
	Capacity int      `json:"capacity,string"`
	Values   []string `json:"values"`
}

// A request is one call that changes something. It is comparable, so that a
// repeat can be told from a new one.
type request struct{ method, path, body string }

var (
	sayReady    = request{http.MethodPost, "/ready", "{}"}
	sayHealthy  = request{http.MethodPost, "/health", "{}"}
	sayShutdown = request{http.MethodPost, "/shutdown", "{}"}
)

func annotate(key, value string) request {
	return request{http.MethodPut, "/metadata/annotation", encode(map[string]string{"key": key, "value": value})}
}

// setCounter sends a count and never a difference, which could not be repeated
// after a lost reply.
func setCounter(name string, to counter) request {
	return request{http.MethodPatch, "/v1beta1/counters/" + name, encode(to)}
}

func removeValue(name, value string) request {
	return request{http.MethodPost, "/v1beta1/lists/" + name + ":removeValue", encode(map[string]string{"value": value})}
}

func encode[T counter | map[string]string](body T) string {
	text, _ := json.Marshal(body) // Neither type can fail.
	return string(text)
}

// sidecar speaks the REST API of the Agones SDK server.
type sidecar struct {
	url    string
	client *http.Client
}

func (s sidecar) open(ctx context.Context, r request) (io.ReadCloser, error) {
	return send(ctx, s.client, r.method, s.url+r.path, "", []byte(r.body))
}

// statusError is a reply that is not a success.
type statusError struct {
	code int
	text string
}

func (e *statusError) Error() string { return e.text }

// final reports whether asking again would get the same answer.
func (e *statusError) final() bool {
	return e.code/100 == 4 && e.code != http.StatusConflict && e.code != http.StatusTooManyRequests
}

// send makes a call in JSON, as the bearer of a token unless that is "", and returns the body of a successful reply.
func send(ctx context.Context, client *http.Client, method, url, token string, body []byte) (io.ReadCloser, error) {
	call, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if call.Header = (http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}); token != "" {
		call.Header.Set("Authorization", "Bearer "+token)
	}
	reply, err := client.Do(call)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode/100 != 2 {
		defer reply.Body.Close()
		reason, _ := io.ReadAll(io.LimitReader(reply.Body, 512))
		return nil, &statusError{reply.StatusCode, fmt.Sprintf("%s %s: %s: %s", call.Method, call.URL.Path, reply.Status, bytes.TrimSpace(reason))}
	}
	return reply.Body, nil
}

func (s sidecar) call(ctx context.Context, r request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := s.open(ctx, r)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(io.LimitReader(body, maxGameServer))
}

func (s sidecar) get(ctx context.Context) (*gameServer, error) {
	text, err := s.call(ctx, request{method: http.MethodGet, path: "/gameserver"})
	if err != nil {
		return nil, err
	}
	view := &gameServer{fresh: true}
	if err := json.Unmarshal(text, view); err != nil {
		return nil, fmt.Errorf("GET /gameserver: %w", err)
	}
	return view, nil
}

// watch passes on each version of the GameServer until the stream breaks. The
// stream has one object a line, holding either a result or an error.
func (s sidecar) watch(ctx context.Context, see func(*gameServer)) error {
	body, err := s.open(ctx, request{method: http.MethodGet, path: "/watch/gameserver"})
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxGameServer)
	for lines.Scan() {
		var line struct {
			Result *gameServer `json:"result"`
		}
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil || line.Result == nil {
			return errors.Join(fmt.Errorf("the stream sent %.200q", lines.Bytes()), err)
		}
		see(line.Result)
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return io.EOF
}
