package agones_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// This file is the stand-in's API server. It keeps what Agones' real controllers were seen
// to do: a pod gets one allocation in each batch, and a list drops a repeated value in silence.

// batch is Agones' 500 ms.
const batch = period / 2

func (a *standIn) serveCluster(w http.ResponseWriter, r *http.Request) {
	switch r.Method + " " + r.URL.RequestURI() {
	case "POST /apis/allocation.agones.dev/v1/namespaces/default/gameserverallocations":
		a.serveAllocation(w, r)
	case "GET /apis/agones.dev/v1/namespaces/default/gameservers?labelSelector=agones.dev%2Ffleet%3Dafterblow":
		a.with(func() {
			a.calls["list"]++
			items := []object{{"metadata": object{"name": "afterblow-x7k2p", "annotations": a.annotations}, "status": a.status()}}
			if a.deleted {
				items = nil
			}
			_ = json.NewEncoder(w).Encode(object{"items": items})
		})
	default:
		http.Error(w, "the Role does not allow it", http.StatusForbidden)
	}
}

func (a *standIn) status() object {
	return object{
		"state": a.state, "address": "127.0.0.1", "lists": object{"matches": object{"values": a.lists["matches"].Values}},
		"addresses": []object{{"type": "PodIP", "address": "127.0.0.1"}},
		"ports":     []object{{"name": "game", "port": a.gamePort}, {"name": "websocket", "port": a.socketPort}},
	}
}

func (a *standIn) serveAllocation(w http.ResponseWriter, r *http.Request) {
	var request allocationRequest
	if err := yaml.NewDecoder(r.Body).Decode(&request); err != nil || r.Header.Get("Content-Type") != "application/json" {
		http.Error(w, "not JSON", http.StatusBadRequest)
		return
	}
	a.with(func() {
		a.calls["allocate"]++
		status := object{"state": "UnAllocated"}
		if time.Since(a.allocated) >= batch && !a.deleted && a.apply(request) {
			a.allocated, status = time.Now(), a.status()
			status["gameServerName"], status["metadata"] = "afterblow-x7k2p", object{"annotations": a.annotations}
			if a.loseReply {
				a.loseReply = false
				w.WriteHeader(http.StatusGatewayTimeout)
				return
			}
		}
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(object{"status": status})
	})
}

type allocationRequest struct {
	Spec struct {
		Selectors []struct {
			State           string                 `yaml:"gameServerState"`
			Without         []struct{ Key string } `yaml:"matchExpressions"`
			Counters, Lists map[string]struct {
				Free int `yaml:"minAvailable"`
			}
		}
		Metadata struct{ Labels, Annotations map[string]string }
		Counters map[string]struct{ Amount int }
		Lists    map[string]struct {
			Add []string `yaml:"addValues"`
		}
	}
}

func (a *standIn) apply(request allocationRequest) bool {
	fits := false
	for _, selector := range request.Spec.Selectors {
		ok := selector.State == a.state
		for _, label := range selector.Without {
			ok = ok && a.labels[label.Key] == ""
		}
		for name, needs := range selector.Counters {
			ok = ok && a.counters[name].free() >= needs.Free
		}
		for name, needs := range selector.Lists {
			ok = ok && a.lists[name].free() >= needs.Free
		}
		fits = fits || ok
	}
	if !fits {
		return false
	}
	for name, action := range request.Spec.Counters {
		a.counters[name].Count += action.Amount
	}
	for name, action := range request.Spec.Lists {
		for _, value := range action.Add {
			if !slices.Contains(a.lists[name].Values, value) {
				a.lists[name].Values = append(a.lists[name].Values, value)
			}
		}
	}
	maps.Copy(a.labels, request.Spec.Metadata.Labels)
	maps.Copy(a.annotations, request.Spec.Metadata.Annotations)
	a.state = "Allocated"
	a.changed()
	return true
}

// allocate applies docs/deploy/allocation.yaml, and reports whether it fitted.
func (a *standIn) allocate(id string) (ok bool) {
	var request allocationRequest
	text := strings.Replace(string(manifest(a.t, "allocation.yaml")), "match-1", id, 1)
	check(a.t, yaml.Unmarshal([]byte(text), &request))
	request.Spec.Metadata.Labels = map[string]string{"mode": "duel"}
	request.Spec.Metadata.Annotations = map[string]string{"for": id}
	a.with(func() { ok = a.apply(request) })
	return ok
}
