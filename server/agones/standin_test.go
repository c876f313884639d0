package agones_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

// A standIn is one GameServer, its sidecar and the allocator, on loopback. It is
// written from Agones' REST guide and proto files, shares no type with the code
// under test, and starts from the Fleet in docs/deploy.
type standIn struct {
	t    *testing.T
	port int

	mu sync.Mutex
	record
	http                 *http.Server
	watchers             map[chan string]bool
	calls                map[string]int // by route
	gamePort, socketPort int
	allocated            time.Time // when the cluster last gave it a match

	queue     []func() // changes that were answered and not yet made
	slow      bool     // changes wait in the queue
	noWatch   bool     // watches are refused
	deaf      bool     // watches stay open and hear nothing
	noPoll    bool     // GET /gameserver is refused
	deleted   bool     // the cluster no longer has the GameServer
	loseReply bool     // the next allocation works, and is answered with a timeout
}

// record is what the cluster stores, and so what outlives a sidecar.
type record struct {
	state               string
	generation          int
	labels, annotations map[string]string
	counters            map[string]*tally
	lists               map[string]*tally
}

type tally struct {
	Count, Capacity int
	Values          []string
}

func (c *tally) free() int { return c.Capacity - c.Count - len(c.Values) }

type object = map[string]any

// newStandIn picks a port, on which nothing answers until start.
func newStandIn(t *testing.T) *standIn {
	var fleet struct {
		Spec struct {
			Template struct {
				Spec struct{ Counters, Lists map[string]*tally }
			}
		}
	}
	check(t, yaml.Unmarshal(manifest(t, "fleet.yaml"), &fleet))
	spec := fleet.Spec.Template.Spec
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, socket.Close())
	a := &standIn{t: t, port: socket.Addr().(*net.TCPAddr).Port, watchers: map[chan string]bool{}, calls: map[string]int{}}
	a.record = record{
		state: "Scheduled", counters: spec.Counters, lists: spec.Lists,
		labels: map[string]string{"agones.dev/fleet": "afterblow"}, annotations: map[string]string{},
	}
	t.Cleanup(a.stop)
	return a
}

func manifest(t *testing.T, name string) []byte {
	text, err := os.ReadFile("../../docs/deploy/" + name)
	check(t, err)
	return text
}

func (a *standIn) start() {
	socket, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(a.port))
	check(a.t, err)
	sidecar := &http.Server{Handler: a}
	a.with(func() { a.http = sidecar })
	go func() { _ = sidecar.Serve(socket) }()
}

// stop kills the sidecar, and its queue with it.
func (a *standIn) stop() {
	a.with(func() {
		if a.http != nil {
			_ = a.http.Close()
		}
		a.http, a.queue, a.slow = nil, nil, false
	})
}

func (a *standIn) with(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f()
}

// json is the GameServer as the sidecar encodes it.
func (a *standIn) json() string {
	counters, lists := object{}, object{}
	for name, c := range a.counters {
		counters[name] = object{"count": strconv.Itoa(c.Count), "capacity": strconv.Itoa(c.Capacity)}
	}
	for name, l := range a.lists {
		lists[name] = object{"capacity": strconv.Itoa(l.Capacity), "values": append([]string{}, l.Values...)}
	}
	text, _ := json.Marshal(object{
		"object_meta": object{
			"name": "afterblow-x7k2p", "generation": strconv.Itoa(a.generation), "deletion_timestamp": "0",
			"labels": a.labels, "annotations": a.annotations,
		},
		"status": object{"state": a.state, "address": "127.0.0.1", "players": nil, "counters": counters, "lists": lists},
	})
	return string(text)
}

func (a *standIn) stream(line string) {
	for watcher := range a.watchers {
		if !a.deaf {
			watcher <- line
		}
	}
}

func (a *standIn) changed() {
	a.generation++
	a.stream(`{"result":` + a.json() + "}\n")
}

func (a *standIn) flush() {
	for _, change := range a.queue {
		change()
		a.changed()
	}
	a.queue = nil
}

// dropWatches ends each stream as the gateway does, and refuses new ones.
func (a *standIn) dropWatches() {
	a.stream(`{"error":{"code":14,"message":"transport is closing"}}` + "\n")
	a.stream("")
	a.noWatch = true
}

func (a *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route := r.Method + " " + r.URL.Path
	if route == "GET /watch/gameserver" {
		a.watch(w, r)
		return
	}
	var body map[string]string // An int64 sent as a number fails here.
	if err := json.NewDecoder(r.Body).Decode(&body); r.Method != http.MethodGet && err != nil {
		a.t.Logf("%s: %v", route, err)
		http.Error(w, `{"code":3}`, http.StatusBadRequest)
		return
	}
	a.with(func() {
		a.calls[route]++
		if route == "GET /gameserver" && !a.noPoll {
			fmt.Fprint(w, a.json())
			return
		}
		if route != "POST /health" {
			change := a.change(route, body)
			if change == nil {
				http.Error(w, `{"code":2}`, http.StatusInternalServerError)
				return
			}
			if a.queue = append(a.queue, change); !a.slow {
				a.flush()
			}
		}
		fmt.Fprint(w, "{}")
	})
}

// change returns nil for a request that the sidecar refuses.
func (a *standIn) change(route string, body map[string]string) func() {
	switch route {
	case "POST /ready":
		return func() { a.state = "Ready" }
	case "POST /shutdown":
		return func() { a.state = "Shutdown" }
	case "PUT /metadata/annotation":
		return func() { a.annotations["agones.dev/sdk-"+body["key"]] = body["value"] }
	case "POST /v1beta1/lists/matches:removeValue":
		if l := a.lists["matches"]; l != nil && slices.Contains(l.Values, body["value"]) {
			return func() { l.Values = slices.DeleteFunc(l.Values, func(v string) bool { return v == body["value"] }) }
		}
	}
	if name, ok := strings.CutPrefix(route, "PATCH /v1beta1/counters/"); ok {
		count, err1 := strconv.Atoi(body["count"])
		capacity, err2 := strconv.Atoi(body["capacity"])
		if c := a.counters[name]; c != nil && err1 == nil && err2 == nil && count >= 0 && count <= capacity {
			return func() { c.Count, c.Capacity = count, capacity }
		}
	}
	// These two can fail with nobody at fault.
	if route != "GET /gameserver" && route != "POST /v1beta1/lists/matches:removeValue" {
		a.t.Errorf("the sidecar refuses %s %v", route, body)
	}
	return nil
}

func (a *standIn) watch(w http.ResponseWriter, r *http.Request) {
	lines := make(chan string, 1024)
	a.with(func() {
		if a.noWatch {
			w.WriteHeader(http.StatusServiceUnavailable)
			close(lines)
			return
		}
		a.watchers[lines] = true
		lines <- `{"result":` + a.json() + "}\n"
	})
	defer a.with(func() { delete(a.watchers, lines) })
	for {
		select {
		case line := <-lines:
			if line == "" {
				return
			}
			// A chunk is not a message.
			for _, part := range []string{line[:len(line)/2], line[len(line)/2:]} {
				fmt.Fprint(w, part)
				w.(http.Flusher).Flush()
			}
		case <-r.Context().Done():
			return
		}
	}
}

// String is the GameServer in the form that tests expect.
func (a *standIn) String() (text string) {
	a.with(func() {
		text = a.state
		if c := a.counters["matches"]; c != nil {
			text += fmt.Sprintf(" %d/%d", c.Count, c.Capacity)
		}
		if l := a.lists["matches"]; l != nil {
			text += fmt.Sprint(" ", l.Values)
		}
		if c := a.counters["players"]; c != nil && c.Count > 0 {
			text += fmt.Sprintf(" players=%d", c.Count)
		}
	})
	return text
}
