package agones

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow/internal/base/delay"
	"github.com/afterblow/afterblow/server"
	"github.com/afterblow/afterblow/server/allocation"
)

// longestGoodbye is how long a deleted GameServer may drain and report. One that stays
// for longer is on a node that has died.
const longestGoodbye = 11 * time.Minute

// awaited is a match whose result has yet to be acknowledged.
type awaited struct {
	order
	inherited bool
	// The Allocator's lock guards these. They are zero until Agones has answered.
	gameServer, pin string
	since           time.Time

	ending       sync.Once
	ended, taken chan struct{}
	result       allocation.Result
	err          error
}

func (w *awaited) end(result allocation.Result, err error) {
	w.ending.Do(func() {
		w.result, w.err = result, err
		close(w.ended)
	})
}

func (w *awaited) wait(ctx context.Context) (allocation.Result, error) {
	select {
	case <-w.ended:
		return w.result, w.err
	case <-ctx.Done():
		return allocation.Result{}, ctx.Err()
	}
}

func (a *Allocator) await(o order) *awaited {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.open[o.ID] = &awaited{order: o, ended: make(chan struct{}), taken: make(chan struct{})}
	return a.open[o.ID]
}

func (a *Allocator) forget(w *awaited) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.open[w.ID] == w {
		delete(a.open, w.ID)
		close(w.taken)
	}
}

// ServeHTTP takes a result from the server that was given its match's token, and answers
// once that result is acknowledged. Serve it where players cannot reach it.
func (a *Allocator) ServeHTTP(reply http.ResponseWriter, r *http.Request) {
	var result allocation.Result
	err := json.NewDecoder(http.MaxBytesReader(reply, r.Body, allocation.MaxValue+4096)).Decode(&result)
	if err != nil || r.Method != http.MethodPost || !slices.Contains(server.Reasons(), result.Reason) {
		http.Error(reply, "POST a match's result, as up to 1 MiB of JSON", http.StatusBadRequest)
		return
	}
	a.mu.Lock()
	w := a.open[result.Match]
	a.mu.Unlock()
	if w == nil {
		return // a repeat, or a match of which no player was told
	}
	if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+w.Token)) != 1 {
		http.Error(reply, "only a match's own server may report its result", http.StatusForbidden)
		return
	}
	w.end(result, nil)
	select {
	case <-w.taken:
	case <-r.Context().Done():
		http.Error(reply, "the result is not stored yet", http.StatusServiceUnavailable)
	}
}

func (a *Allocator) list(ctx context.Context) (map[string]clusterGameServer, error) {
	var reply struct{ Items []clusterGameServer }
	err := a.config.Cluster.call(ctx, http.MethodGet, "agones.dev", "gameservers?labelSelector="+url.QueryEscape("agones.dev/fleet="+a.config.Fleet), nil, &reply)
	fleet := map[string]clusterGameServer{}
	for _, pod := range reply.Items {
		fleet[pod.Metadata.Name] = pod
	}
	return fleet, err
}

// watch ends the matches that can no longer report. A server lists a match until its
// result is taken, so silence alone, as in a network's failure, ends none.
func (a *Allocator) watch(ctx context.Context) {
	reach := trouble{log: a.config.Logger, what: "reading the Fleet"}
	for delay.Sleep(ctx, 2*a.config.period) {
		asked := time.Now()
		fleet, err := a.list(ctx)
		if !reach.clear(ctx, err) {
			continue
		}
		listed := map[string]bool{}
		for _, pod := range fleet {
			for _, value := range pod.Status.Lists[matchesKey].Values {
				listed[readOrder(value).ID] = pod.Metadata.DeletionTimestamp.IsZero() || time.Since(pod.Metadata.DeletionTimestamp) < longestGoodbye
			}
		}
		a.mu.Lock()
		for id, w := range a.open {
			pod, exists := fleet[w.gameServer]
			_, named := listed[id]
			switch {
			case w.gameServer == "" || w.since.After(asked):
			case listed[id]:
				w.pin = pod.Metadata.Annotations[PinAnnotation]
			case w.inherited && exists && !named:
				w.end(allocation.Result{}, allocation.ErrNoResult)
			default:
				w.end(allocation.Result{Match: id, Reason: server.Crashed, Fault: "the GameServer " + w.gameServer + " lost the match"}, nil)
			}
		}
		a.mu.Unlock()
	}
}
