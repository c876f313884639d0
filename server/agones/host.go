package agones

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/afterblow/afterblow/internal/base/delay"
	"github.com/afterblow/afterblow/server"
)

// patience is how many periods a change may take to show before it is asked
// for again.
const patience = 3

// A host brings the server and the GameServer into line with each other.
//
// It acts on states, not on events. The sidecar's "OK" means only that a change
// is in its queue, which a restart loses; so a change counts as made when it
// shows in the GameServer, and every request is one that can be repeated.
type host struct {
	Config
	server     *server.Server
	sidecar    sidecar
	background sync.WaitGroup

	// The rest belongs to Run's goroutine.
	generation         int64
	matches            map[string]place      // by listed value
	asked              map[request]time.Time // sent, and yet to show
	ready              bool                  // the sidecar has taken our Ready
	retired, withdrawn bool
}

func (h *host) reconcile(ctx context.Context, view *gameServer) {
	// The watch and the poll can pass each other, and an old list would start
	// a finished match again.
	if view.Meta.Generation < h.generation {
		return
	}
	h.generation = view.Meta.Generation

	values, capacity := h.allocations(view)
	h.admit(ctx, view, values, capacity)
	running := len(h.matches) - h.count(place.free)
	idle := view.Status.State == "Allocated" && running == 0 && len(h.server.Matches()) == 0
	if !h.offers(ctx, view) || idle {
		// Lowering the list's capacity would do too, but would cut off the ID
		// of an allocation that is on its way.
		capacity = running
	}

	wanted := h.changes(view, counter{running, max(running, capacity)})
	if len(wanted) == 0 && idle {
		// Agones shows no place here and no ID that we have not seen, so no
		// allocation can come between this and Shutdown.
		h.Logger.Info("agones: no match is left")
		_ = h.server.Drain(ctx) // With no match it has nothing to cut short.
		return
	}
	// Ready comes last, so that the first allocation's reply has the pin.
	if len(wanted) == 0 && h.owesReady(view) {
		wanted = append(wanted, sayReady)
	}
	h.ask(ctx, wanted)
}

// allocations returns the orders that the GameServer has been given, and how many
// it may hold.
func (h *host) allocations(view *gameServer) (values []string, capacity int) {
	if list, ok := view.Status.Lists[matchesKey]; ok {
		return list.Values, min(cmp.Or(h.MaxMatches, list.Capacity), list.Capacity)
	}
	if view.Status.State == "Allocated" {
		return []string{view.Meta.Name}, 1
	}
	return nil, 1
}

// admit starts a match for each new order, and forgets those that are over and
// off the list.
func (h *host) admit(ctx context.Context, view *gameServer, values []string, capacity int) {
	maps.DeleteFunc(h.matches, func(value string, p place) bool { return p.free() && !slices.Contains(values, value) })
	for _, value := range values {
		if _, seen := h.matches[value]; seen {
			continue
		}
		o := readOrder(value)
		m, err := h.start(Allocation{o.ID, o.Request, maps.Clone(view.Meta.Labels), maps.Clone(view.Meta.Annotations)}, capacity)
		if err != nil {
			h.Logger.Error("agones: refused an allocation", "match", o.ID, "error", err)
		}
		p := place{match: m}
		if o.Report != "" {
			p.reported = make(chan struct{})
			h.background.Go(func() { h.report(ctx, o, p, err) })
		}
		h.matches[value] = p
	}
}

func (h *host) start(a Allocation, capacity int) (*server.Match, error) {
	if h.count(place.playing) >= capacity {
		return nil, fmt.Errorf("all %d places are taken", capacity)
	}
	// Asked first, since Match may open a recording.
	err := h.server.Ready()
	var config server.MatchConfig
	if err == nil && h.Match != nil {
		config, err = h.Match(a)
	}
	if err != nil {
		return nil, err
	}
	return h.server.StartMatch(a.Apply(a.ID, config))
}

func (h *host) count(is func(place) bool) (n int) {
	for _, p := range h.matches {
		if is(p) {
			n++
		}
	}
	return n
}

func (h *host) reporting() bool { return h.count(place.reporting) > 0 }

// offers reports whether the server wants more matches, and logs each change. A retired
// pod's empty places would otherwise count as the autoscaler's buffer, and no pod be made.
func (h *host) offers(ctx context.Context, view *gameServer) bool {
	if _, labelled := view.Meta.Labels[retiredLabel]; labelled && !h.retired {
		h.retired = true
		h.background.Go(func() {
			if delay.Sleep(ctx, h.RetireTimeout) {
				h.Logger.Warn("agones: retired for too long, and draining", "after", h.RetireTimeout)
				go h.Drain()
			}
		})
	}
	why := h.server.Ready()
	if why == nil && h.retired {
		why = errors.New("the GameServer is retired")
	}
	if why != nil && !h.withdrawn {
		h.Logger.Warn("agones: offering no places", "cause", why)
	} else if why == nil && h.withdrawn {
		h.Logger.Info("agones: offering places again")
	}
	h.withdrawn = why != nil
	return why == nil
}

// changes lists the requests that would make the GameServer true. A counter
// that the Fleet does not declare cannot be set, and is left out.
func (h *host) changes(view *gameServer, matches counter) (wanted []request) {
	if h.Pin != nil {
		if pin := h.Pin(); pin != view.Meta.Annotations[PinAnnotation] {
			wanted = append(wanted, annotate(pinKey, pin))
		}
	}
	// This can overwrite the increment of an allocation that we have yet to
	// see. The next view puts that right, and until then the list is the limit.
	if shown, ok := view.Status.Counters[matchesKey]; ok && shown != matches {
		wanted = append(wanted, setCounter(matchesKey, matches))
	}
	for _, value := range view.Status.Lists[matchesKey].Values {
		if h.matches[value].free() {
			wanted = append(wanted, removeValue(matchesKey, value))
		}
	}
	if shown, ok := view.Status.Counters[playersKey]; ok {
		if n := h.server.Stats().Players; n != shown.Count {
			wanted = append(wanted, setCounter(playersKey, counter{n, max(n, shown.Capacity)}))
		}
	}
	return wanted
}

// owesReady is careful because Ready would hand an Allocated GameServer back to
// the Fleet, to be scaled away with its players.
func (h *host) owesReady(view *gameServer) bool {
	switch view.Status.State {
	case "PortAllocation", "Creating", "Starting", "Scheduled":
		return (!h.ready || view.fresh) && h.server.Ready() == nil
	case "Ready":
		return !h.ready // The SDK server for local development starts here.
	}
	return false
}

// ask sends the requests that are new or overdue. Each costs the cluster a
// write, so one that is on its way is not repeated.
func (h *host) ask(ctx context.Context, wanted []request) {
	maps.DeleteFunc(h.asked, func(r request, at time.Time) bool {
		return !slices.Contains(wanted, r) || time.Since(at) > patience*h.period
	})
	for _, r := range wanted {
		if _, sent := h.asked[r]; sent {
			continue
		}
		h.asked[r] = time.Now()
		_, err := h.sidecar.call(ctx, r)
		switch {
		case err != nil && ctx.Err() == nil:
			h.Logger.Warn("agones: the sidecar did not take a change", "error", err)
		case err == nil && r == sayReady:
			h.ready = true
			h.Logger.Info("agones: said Ready")
		}
	}
}
